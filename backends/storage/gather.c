/* Tight loops over the two widths of payload. */
#include "backends/storage/gather.h"

Vector vector_gather(Arena *arena, const Vector *vector, Storage storage, Selection selection)
{
    const uint32_t *rows = selection.rows;
    size_t count = selection.count;
    if (!rows || vector->constant)
        return *vector;
    Vector out = {.data = arena_alloc_raw(arena, count * storage_size(storage))};
    if (storage <= STORAGE_REAL) {
        const int64_t *restrict from = vector->integers;
        for (size_t i = 0; i < count; i++)
            out.integers[i] = from[rows[i]];
    } else {
        for (size_t i = 0; i < count; i++)
            memcpy(out.wides + i, vector->wides + rows[i], sizeof(Int128));
    }
    if (!vector->nulls)
        return out;
    const uint8_t *restrict from = vector->nulls;
    uint8_t *restrict nulls = arena_alloc_raw(arena, count), any = 0;
    for (size_t i = 0; i < count; i++)
        any |= nulls[i] = from[rows[i]];
    out.nulls = any ? nulls : NULL;
    return out;
}
