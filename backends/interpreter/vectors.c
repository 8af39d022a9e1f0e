/* Tight loops over the two widths of payload. */
#include "backends/interpreter/vectors.h"

Vector vector_gather_padded(Arena *arena, const Vector *vector, Storage storage,
                            Selection selection)
{
    Vector out = {.data = arena_alloc_raw(arena, selection.count * storage_size(storage))};
    for (size_t i = 0; i < selection.count; i++) {
        uint32_t row = selection_row(selection, i);
        vector_set(arena, &out, storage, selection.count, i,
                   row == NO_ROW ? NULL_VALUE : vector_get(vector, storage, row));
    }
    return out;
}

/* Fills rows of a vector that has `total`. */
static void copy_rows(Arena *arena, Vector *out, size_t total, size_t at, const Vector *from,
                      Storage storage, size_t rows)
{
    size_t size = storage_size(storage);
    char *first = (char *)out->data + at * size;
    if (!from->constant)
        memcpy(first, from->data, rows * size);
    for (size_t i = 0; from->constant && i < rows; i++)
        memcpy(first + i * size, from->data, size);
    if (!from->nulls)
        return;
    if (!out->nulls)
        out->nulls = arena_alloc(arena, total);
    if (from->constant)
        memset(out->nulls + at, from->nulls[0], rows);
    else
        memcpy(out->nulls + at, from->nulls, rows);
}

static Vector copy_vector(Arena *arena, const Vector *vector, Storage storage, size_t rows)
{
    Vector out = {.data = arena_alloc_raw(arena, rows * storage_size(storage))};
    copy_rows(arena, &out, rows, 0, vector, storage, rows);
    return out;
}

Vector vector_flatten(Arena *arena, const Vector *vector, Storage storage, size_t rows)
{
    return vector->constant ? copy_vector(arena, vector, storage, rows) : *vector;
}

Vector vector_slice(Vector vector, Storage storage, size_t first)
{
    if (vector.constant)
        return vector;
    vector.data = (char *)vector.data + first * storage_size(storage);
    vector.nulls = vector.nulls ? vector.nulls + first : NULL;
    return vector;
}

static Batch batch_new(Arena *arena, Types types, size_t rows)
{
    return (Batch){rows, arena_alloc_raw(arena, types.count * sizeof(Vector))};
}

Batch batch_slice(Arena *arena, const Batch *batch, Types types, size_t first, size_t count)
{
    Batch out = batch_new(arena, types, count);
    for (uint32_t c = 0; c < types.count; c++)
        out.columns[c] = vector_slice(batch->columns[c], types.items[c]->storage, first);
    return out;
}

Batch batch_gather(Arena *arena, const Batch *batch, Types types, Selection selection)
{
    Batch out = batch_new(arena, types, selection.count);
    for (uint32_t c = 0; c < types.count; c++)
        out.columns[c] =
            vector_gather(arena, &batch->columns[c], types.items[c]->storage, selection);
    return out;
}

static void keep_strings(Arena *arena, Vector *vector, size_t rows)
{
    size_t total = 0;
    for (size_t i = 0; i < rows; i++) {
        if (vector->nulls && vector->nulls[i])
            vector->strings[i].length = 0;
        total += vector->strings[i].length;
    }
    char *next = arena_alloc_raw(arena, total);
    for (Str *text = vector->strings; text < vector->strings + rows; text++) {
        if (text->length)
            memcpy(next, text->data, text->length);
        text->data = next;
        next += text->length;
    }
}

static Vector keep_vector(Arena *arena, const Vector *vector, const Type *type, size_t rows)
{
    rows = vector->constant ? 1 : rows;
    Vector out = copy_vector(arena, vector, type->storage, rows);
    if (type->storage == STORAGE_STRING)
        keep_strings(arena, &out, rows);
    for (size_t i = 0; type->storage == STORAGE_LIST && i < rows; i++)
        out.lists[i] = vector_is_null(&out, i)
                           ? (ValueList){0}
                           : value_copy(arena, type, vector_get(&out, STORAGE_LIST, i)).list;
    out.constant = vector->constant;
    return out;
}

Batch batch_keep(Arena *arena, const Batch *batch, Types types)
{
    Batch out = batch_new(arena, types, batch->rows);
    for (uint32_t c = 0; c < types.count; c++)
        out.columns[c] = keep_vector(arena, &batch->columns[c], types.items[c], batch->rows);
    return out;
}

Batch batches_join(Arena *arena, Batches batches, Types types)
{
    size_t total = 0;
    VEC_FOREACH (batch, batches)
        total += batch->rows;
    if (total >= NO_ROW)
        guard_fail(arena->guard, GUARD_OUT_OF_MEMORY);
    Batch out = batch_new(arena, types, total);
    for (uint32_t c = 0; c < types.count; c++) {
        out.columns[c] = vector_new(arena, types.items[c], total);
        size_t at = 0;
        VEC_FOREACH (batch, batches) {
            copy_rows(arena, &out.columns[c], total, at, &batch->columns[c],
                      types.items[c]->storage, batch->rows);
            at += batch->rows;
        }
    }
    return out;
}

static inline uint64_t mix(uint64_t hash, uint64_t more)
{
    UInt128 product = (UInt128)(hash ^ more) * 0x9E3779B97F4A7C15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t cell_hash(const Vector *key, const Type *type, Storage storage, size_t row)
{
    switch (storage) {
    case STORAGE_INTEGER:
        return (uint64_t)key->integers[row];
    case STORAGE_WIDE:
        return (uint64_t)key->wides[row] + (uint64_t)(key->wides[row] >> 64) * 31;
    case STORAGE_STRING:
        return str_hash(key->strings[row]);
    case STORAGE_REAL:
    case STORAGE_LIST:
        break;
    }
    return value_hash(type, vector_get(key, storage, row));
}

static inline __attribute__((always_inline)) void hash_column(uint64_t *restrict hashes,
                                                              const Vector *key, const Type *type,
                                                              Storage storage, size_t rows)
{
    enum { NULL_HASH = 0x5BD1E995 };
    const Vector own = *key;
    for (size_t row = 0; row < rows; row++)
        hashes[row] =
            mix(hashes[row],
                own.nulls && own.nulls[row] ? NULL_HASH : cell_hash(&own, type, storage, row));
}

uint64_t *hash_rows(Arena *arena, const Vector *keys, Types types, size_t rows)
{
    uint64_t *hashes = arena_alloc_raw(arena, rows * sizeof *hashes);
    memset(hashes, 0x6A, rows * sizeof *hashes);
    for (uint32_t k = 0; k < types.count; k++) {
        const Type *type = types.items[k];
        if (type->storage == STORAGE_INTEGER)
            hash_column(hashes, &keys[k], type, STORAGE_INTEGER, rows);
        else
            hash_column(hashes, &keys[k], type, type->storage, rows);
    }
    return hashes;
}
