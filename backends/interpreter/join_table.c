/* Builds and probes join tables. */
#include "backends/interpreter/join_table.h"

enum { DIRECT_SLOTS_ALWAYS = 1 << 17, DIRECT_SLOTS_PER_ROW = 8, MOST_KEY_BITS = 1 << 26 };

static bool has_null_key(const JoinTable *table, const Vector *keys, size_t row)
{
    for (uint32_t k = 0; k < table->key_types.count; k++)
        if (!table->null_safe[k] && keys[k].nulls && keys[k].nulls[row])
            return true;
    return false;
}

static void survey_integer_key(Arena *arena, JoinTable *table)
{
    const Vector *key = table->keys;
    size_t rows = table->rows.rows;
    table->least = INT64_MAX;
    table->greatest = INT64_MIN;
    for (size_t row = 0; row < rows; row++) {
        if (vector_is_null(key, row))
            continue;
        table->least = key->integers[row] < table->least ? key->integers[row] : table->least;
        table->greatest =
            key->integers[row] > table->greatest ? key->integers[row] : table->greatest;
    }
    if (table->least > table->greatest)
        table->least = table->greatest = 0;
    uint64_t span = (uint64_t)table->greatest - (uint64_t)table->least;
    if (span >= MOST_KEY_BITS)
        return;
    table->is_direct = span < DIRECT_SLOTS_ALWAYS || span < rows * DIRECT_SLOTS_PER_ROW;
    table->mask = span;
    table->present = ARENA_ARRAY(arena, uint64_t, span / 64 + 1);
    for (size_t row = 0; row < rows; row++) {
        uint64_t offset = (uint64_t)key->integers[row] - (uint64_t)table->least;
        if (!vector_is_null(key, row))
            table->present[offset / 64] |= (uint64_t)1 << offset % 64;
    }
}

void join_table_index(Arena *arena, JoinTable *table)
{
    size_t rows = table->rows.rows;
    if (table->key_types.count == 1 && table->key_types.items[0]->storage == STORAGE_INTEGER &&
        !table->null_safe[0])
        survey_integer_key(arena, table);
    if (!table->is_direct) {
        for (table->mask = 15; table->mask < rows * 2;)
            table->mask = table->mask * 2 + 1;
        table->hashes = hash_rows(arena, table->keys, table->key_types, rows);
    }
    table->heads = ARENA_ARRAY(arena, uint32_t, table->mask + 1);
    table->next = rows_new(arena, rows);
    for (size_t row = rows; row-- > 0;) {
        if (has_null_key(table, table->keys, row))
            continue;
        uint64_t slot = table->is_direct
                            ? (uint64_t)table->keys->integers[row] - (uint64_t)table->least
                            : table->hashes[row] & table->mask;
        table->next[row] = table->heads[slot];
        table->heads[slot] = (uint32_t)row + 1;
    }
}

uint32_t *join_table_probe(Arena *arena, const JoinTable *table, const Vector *keys, size_t rows,
                           const uint64_t **hashes)
{
    uint32_t *restrict links = rows_new(arena, rows);
    const uint32_t *heads = table->heads;
    uint64_t mask = table->mask, least = (uint64_t)table->least;
    *hashes = NULL;
    if (table->is_direct) {
        for (size_t row = 0; row < rows; row++) {
            uint64_t slot = (uint64_t)keys->integers[row] - least;
            links[row] = slot <= mask ? heads[slot] : 0;
        }
        for (size_t row = 0; keys->nulls && row < rows; row++)
            links[row] = keys->nulls[row] ? 0 : links[row];
        return links;
    }
    const uint64_t *own = *hashes = hash_rows(arena, keys, table->key_types, rows);
    /* Loading every head first lets the cache misses overlap. */
    for (size_t row = 0; row < rows; row++)
        links[row] = heads[own[row] & mask];
    for (size_t row = 0; row < rows; row++)
        links[row] = join_table_match(table, links[row], keys, own, row);
    return links;
}

typedef struct {
    const JoinTable *table;
    uint32_t position;
    struct {
        uint64_t seen, kept;
        char padding[48]; /* keeps the lanes off one another's cache lines */
    } * lanes;
} KeyTest;

typedef struct {
    Stage base;
    Types types;
    VEC(KeyTest) tests;
} KeyFiltering;

static Selection select_present(Arena *arena, const JoinTable *table, const Vector *key,
                                Selection selection)
{
    const uint64_t *present = table->present;
    uint64_t least = (uint64_t)table->least, span = (uint64_t)table->greatest - least;
    uint32_t *restrict rows = rows_new(arena, selection.count);
    size_t count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        uint32_t row = rows[count] = selection_row(selection, i);
        uint64_t offset = (uint64_t)key->integers[row] - least;
        bool is_inside = offset <= span;
        offset = is_inside ? offset : 0;
        count += is_inside & (present[offset / 64] >> offset % 64 & 1);
    }
    return (Selection){rows, count};
}

/* A NULL key may slip through; the join itself drops it. */
static bool push_key_filtered(Stage *stage, Lane *lane, const Batch *batch)
{
    enum { TRIAL_ROWS = 8 * BATCH_ROWS };
    KeyFiltering *filtering = (KeyFiltering *)stage;
    Arena *scratch = stage_begin_batch(stage, lane);
    Selection selection = {NULL, batch->rows};
    VEC_FOREACH (test, filtering->tests) {
        __typeof__(test->lanes) own = &test->lanes[lane->index];
        const Vector *key = &batch->columns[test->position];
        bool is_useless = own->seen > TRIAL_ROWS && own->kept > own->seen / 10 * 9;
        if (key->constant || !selection.count || is_useless)
            continue;
        own->seen += selection.count;
        selection = select_present(scratch, test->table, key, selection);
        own->kept += selection.count;
    }
    if (selection.count == batch->rows)
        return stage_pass(stage, lane, batch);
    lane->join_rows += selection.count;
    Batch out =
        selection.count ? batch_gather(scratch, batch, filtering->types, selection) : (Batch){0};
    return stage_pass(stage, lane, &out);
}

Stage *key_filter_stage(Run *run, const KeyFilter *filters, ColSet columns, Stage *next)
{
    Ctx *cx = run->cx;
    if (!filters)
        return next;
    Layout layout = layout_of(cx, columns);
    KeyFiltering *filtering = NEW(cx, KeyFiltering);
    for (const KeyFilter *filter = filters; filter; filter = filter->next) {
        if (!colset_has(columns, filter->column))
            continue;
        KeyTest test = {filter->table, layout_position(&layout, filter->column),
                        arena_alloc(cx->arena, run->lane_count * sizeof *test.lanes)};
        vec_push(cx->arena, &filtering->tests, test);
    }
    filtering->base = stage_new(run, push_key_filtered, next, (Span){0});
    filtering->types = layout.types;
    return filtering->tests.count ? &filtering->base : next;
}
