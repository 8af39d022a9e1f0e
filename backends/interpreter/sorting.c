/* A merge sort of row numbers. Each carries a word that orders as its first key does, so that most
 * comparisons touch no column. */
#include "backends/interpreter/sorting.h"

#include <math.h>

enum { MOST_KEYS_IN_TURN = 32 };

typedef struct {
    uint64_t prefix;
    uint32_t row;
} Entry;

static int compare_cells(const SortKey *key, const Vector *column, uint32_t a, uint32_t b)
{
    const Type *type = key->value->type;
    if (type->storage == STORAGE_INTEGER)
        return ORDER_OF(column->integers[a], column->integers[b]);
    if (type->storage == STORAGE_STRING)
        return str_compare(column->strings[a], column->strings[b]);
    return (key->nulls_first == key->descending ? value_compare_nulls_last : value_compare)(
        type, vector_get(column, type->storage, a), vector_get(column, type->storage, b));
}

int ordering_compare(const Ordering *ordering, uint32_t a, uint32_t b)
{
    for (uint32_t k = 0; k < ordering->keys.count; k++) {
        const SortKey *key = &ordering->keys.items[k];
        const Vector *column = &ordering->columns[k];
        int a_is_null = column->nulls && column->nulls[a],
            b_is_null = column->nulls && column->nulls[b];
        if (a_is_null != b_is_null)
            return key->nulls_first ? b_is_null - a_is_null : a_is_null - b_is_null;
        int order = a_is_null ? 0 : compare_cells(key, column, a, b);
        if (order)
            return (order < 0) == key->descending ? 1 : -1;
    }
    return 0;
}

static uint64_t ascending_prefix(const Vector *column, Storage storage, size_t row)
{
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t word = 0;
    if (storage == STORAGE_INTEGER)
        return (uint64_t)column->integers[row] ^ sign;
    if (storage == STORAGE_STRING) {
        Str text = column->strings[row];
        for (size_t i = 0; i < sizeof word; i++)
            word = word << 8 | (i < text.length ? (unsigned char)text.data[i] : 0);
        return word;
    }
    if (storage == STORAGE_LIST)
        return 0;
    double real = storage == STORAGE_REAL ? column->reals[row] + 0.0 : (double)column->wides[row];
    memcpy(&word, &real, sizeof word);
    return isnan(real) ? UINT64_MAX : word & sign ? ~word : word | sign;
}

static uint64_t prefix_of(const Ordering *ordering, size_t row)
{
    const SortKey *key = ordering->keys.items;
    if (vector_is_null(ordering->columns, row))
        return key->nulls_first ? 0 : UINT64_MAX;
    uint64_t word = ascending_prefix(ordering->columns, key->value->type->storage, row);
    return key->descending ? ~word : word;
}

static inline bool goes_after(const Ordering *ordering, Entry a, Entry b)
{
    return a.prefix != b.prefix ? a.prefix > b.prefix
                                : ordering_compare(ordering, a.row, b.row) > 0;
}

/* Only the first `wanted` entries of the result are in their places. */
static void merge_sort(const Ordering *ordering, Entry *entries, Entry *spare, size_t count,
                       size_t wanted)
{
    if (count < 2)
        return;
    size_t half = count / 2, left_count = half < wanted ? half : wanted,
           right_end = count - half < wanted ? count : half + wanted;
    merge_sort(ordering, entries, spare, half, wanted);
    merge_sort(ordering, entries + half, spare, count - half, wanted);
    if (left_count == half && !goes_after(ordering, entries[half - 1], entries[half]))
        return;
    memcpy(spare, entries, left_count * sizeof *entries);
    size_t left = 0, right = half;
    for (size_t at = 0; at < wanted && (left < left_count || (right < right_end && at < right));
         at++) {
        bool takes_right = left == left_count ||
                           (right < right_end && goes_after(ordering, spare[left], entries[right]));
        entries[at] = takes_right ? entries[right++] : spare[left++];
    }
}

static bool agree_on_first_key(const Ordering *ordering, const Entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!cells_equal(ordering->keys.items->value->type, ordering->columns, entries->row,
                         ordering->columns, entries[i].row))
            return false;
    return true;
}

/* Sorts by the first key's prefix alone, and then each run of equal values by the keys that follow.
 */
static void sort_by_keys(Ordering ordering, Entry *entries, Entry *spare, size_t count)
{
    enum { SHORT_RUN = 4 };
    for (size_t i = 0; i < count; i++)
        entries[i].prefix = prefix_of(&ordering, entries[i].row);
    bool is_last =
        ordering.keys.count == 1 || ordering.keys.count > MOST_KEYS_IN_TURN || count <= SHORT_RUN;
    merge_sort(is_last ? &ordering : &(Ordering){0}, entries, spare, count, count);
    Ordering rest = {{ordering.keys.items + 1, ordering.keys.count - 1, 0}, ordering.columns + 1};
    for (size_t first = 0, end = 0; !is_last && first < count; first = end) {
        while (end < count && entries[end].prefix == entries[first].prefix)
            end++;
        if (end - first > 1 && agree_on_first_key(&ordering, entries + first, end - first))
            sort_by_keys(rest, entries + first, spare, end - first);
        else
            merge_sort(&ordering, entries + first, spare, end - first, end - first);
    }
}

uint32_t *ordering_sort(Arena *arena, const Ordering *ordering, size_t rows, size_t wanted)
{
    wanted = wanted < rows ? wanted : rows;
    Entry *entries = arena_alloc_raw(arena, rows * sizeof *entries);
    Entry *spare = arena_alloc_raw(arena, (rows / 2 + 1) * sizeof *entries);
    bool is_top = wanted < rows && ordering->keys.count;
    for (size_t row = 0; row < rows; row++)
        entries[row] = (Entry){is_top ? prefix_of(ordering, row) : 0, (uint32_t)row};
    if (is_top && wanted)
        merge_sort(ordering, entries, spare, rows, wanted);
    else if (ordering->keys.count && wanted)
        sort_by_keys(*ordering, entries, spare, rows);
    uint32_t *order = rows_new(arena, wanted);
    for (size_t i = 0; i < wanted; i++)
        order[i] = entries[i].row;
    return order;
}
