/* Immutable sets of column ids: bitsets that store only the words from their first id to their
 * last, and a single word in place. Zero is the empty set. */
#pragma once

#include "ast/base/arena.h"

/* Unique within a statement. Zero is no column. */
typedef uint32_t ColumnId;

typedef struct ColSet {
    uint32_t first_word, word_count; /* the first and the last word are never zero */
    union {
        uint64_t word;
        const uint64_t *words;
    };
} ColSet;

static inline uint64_t colset_word(const ColSet *set, uint32_t index)
{
    uint32_t offset = index - set->first_word;
    if (offset >= set->word_count)
        return 0;
    return set->word_count == 1 ? set->word : set->words[offset];
}

static inline ColSet colset_of(ColumnId id)
{
    return (ColSet){id / 64, 1, {.word = (uint64_t)1 << id % 64}};
}

static inline bool colset_has(ColSet set, ColumnId id)
{
    return colset_word(&set, id / 64) >> id % 64 & 1;
}

static inline bool colset_is_empty(ColSet set)
{
    return set.word_count == 0;
}

ColSet colset_from(Arena *arena, const ColumnId *ids, uint32_t count);
ColSet colset_range(Arena *arena, ColumnId first, uint32_t count);
ColSet colset_union(Arena *arena, ColSet a, ColSet b);
ColSet colset_intersect(Arena *arena, ColSet a, ColSet b);
ColSet colset_minus(Arena *arena, ColSet a, ColSet b);
bool colset_is_subset(ColSet part, ColSet whole);
bool colset_overlaps(ColSet a, ColSet b);
/* The least member above `after`, or zero. */
ColumnId colset_next(ColSet set, ColumnId after);

/* The only member, or zero. */
static inline ColumnId colset_single(ColSet set)
{
    if (set.word_count != 1 || (set.word & (set.word - 1)))
        return 0;
    return set.first_word * 64 + (uint32_t)__builtin_ctzll(set.word);
}

#define COLSET_FOREACH(id, set)                                                                    \
    for (ColumnId id = colset_next(set, 0); id; (id) = colset_next(set, id))

/* Gathers many sets without a new allocation for each. Zero is empty. */
typedef struct ColSetBuilder {
    uint64_t *words;
    uint32_t first_word, word_count;
} ColSetBuilder;

void colset_add_all(Arena *arena, ColSetBuilder *builder, ColSet set);
/* The builder must not be used afterwards. */
ColSet colset_finish(const ColSetBuilder *builder);
