/* The side of a join that is held in memory. Rows with one key are chained in their order. */
#pragma once

#include "backends/interpreter/operators.h"

typedef struct JoinTable {
    Batch rows; /* its columns, and then its keys */
    Types key_types;
    const Vector *keys;
    const bool *null_safe;  /* for each key */
    uint32_t *heads, *next; /* row numbers plus one */
    uint64_t *hashes, mask;

    /* One integer key in a short range indexes `heads` itself. */
    bool is_direct;
    /* With one integer key: its range, and if that is not too long, a bit for each value. */
    int64_t least, greatest;
    uint64_t *present;
} JoinTable;

/* Fills in everything after `null_safe`. */
void join_table_index(Arena *arena, JoinTable *table);
/* For each row of the keys, its first match plus one, or zero. `hashes` receives what
 * join_table_next needs. */
uint32_t *join_table_probe(Arena *arena, const JoinTable *table, const Vector *keys, size_t rows,
                           const uint64_t **hashes);

/* The first match from `link` on. */
static inline uint32_t join_table_match(const JoinTable *table, uint32_t link, const Vector *keys,
                                        const uint64_t *hashes, size_t row)
{
    while (hashes && link &&
           (table->hashes[link - 1] != hashes[row] ||
            !keys_equal(table->key_types, table->keys, link - 1, keys, row)))
        link = table->next[link - 1];
    return link;
}

static inline uint32_t join_table_next(const JoinTable *table, uint32_t link, const Vector *keys,
                                       const uint64_t *hashes, size_t row)
{
    return join_table_match(table, table->next[link - 1], keys, hashes, row);
}

/* A stage that drops rows by those of the filters that are on its columns; or `next` itself. */
Stage *key_filter_stage(Run *run, const KeyFilter *filters, ColSet columns, Stage *next);
