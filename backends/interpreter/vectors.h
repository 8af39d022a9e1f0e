/* Moving, hashing and comparing whole columns. */
#pragma once

#include "backends/storage/gather.h"
#include "backends/storage/storage.h"

/* In a list of rows to gather, stands for a NULL. */
#define NO_ROW UINT32_MAX

typedef VEC(const Type *) Types;
typedef VEC(Batch) Batches;

static inline uint32_t selection_row(Selection selection, size_t index)
{
    return selection.rows ? selection.rows[index] : (uint32_t)index;
}

static inline uint32_t *rows_new(Arena *arena, size_t count)
{
    return arena_alloc_raw(arena, count * sizeof(uint32_t));
}

/* These two borrow what the values point to. */
Vector vector_gather_padded(Arena *arena, const Vector *vector, Storage storage,
                            Selection selection);
/* One that is not constant. */
Vector vector_flatten(Arena *arena, const Vector *vector, Storage storage, size_t rows);

Vector vector_slice(Vector vector, Storage storage, size_t first);
Batch batch_slice(Arena *arena, const Batch *batch, Types types, size_t first, size_t count);
Batch batch_gather(Arena *arena, const Batch *batch, Types types, Selection selection);
/* A copy that borrows nothing. */
Batch batch_keep(Arena *arena, const Batch *batch, Types types);
/* One batch, of any length and with no constants, that borrows from them all. */
Batch batches_join(Arena *arena, Batches batches, Types types);

typedef struct RowRange {
    size_t first, end;
} RowRange;

/* A hash of each row that agrees with keys_equal. */
uint64_t *hash_rows(Arena *arena, const Vector *keys, Types types, size_t rows);

static inline bool cells_equal(const Type *type, const Vector *a, size_t i, const Vector *b,
                               size_t j)
{
    bool a_is_null = a->nulls && a->nulls[i], b_is_null = b->nulls && b->nulls[j];
    if (a_is_null || b_is_null)
        return a_is_null == b_is_null;
    switch (type->storage) {
    case STORAGE_INTEGER:
        return a->integers[i] == b->integers[j];
    case STORAGE_WIDE:
        return a->wides[i] == b->wides[j];
    case STORAGE_STRING:
        return str_equal(a->strings[i], b->strings[j]);
    case STORAGE_REAL:
    case STORAGE_LIST:
        break;
    }
    return value_equal(type, vector_get(a, type->storage, i), vector_get(b, type->storage, j));
}

/* Of vectors that are not constant. NULL equals NULL. */
static inline bool keys_equal(Types types, const Vector *a, size_t i, const Vector *b, size_t j)
{
    for (uint32_t k = 0; k < types.count; k++)
        if (!cells_equal(types.items[k], &a[k], i, &b[k], j))
            return false;
    return true;
}
