/* One column of a batch: a flat array of the type's storage class. The row count and the type are
 * kept beside it. Vectors are immutable once filled, so they may share arrays. */
#pragma once

#include "analyzer/types/value.h"

typedef struct Vector {
    /* The payload of a NULL row may be read but means nothing. */
    union {
        void *data;
        int64_t *integers;
        double *reals;
        Int128 *wides;
        Str *strings;
        ValueList *lists;
    };
    uint8_t *nulls; /* 1 for a NULL row and 0 for another; may itself be NULL if none is NULL */
    bool constant;  /* holds one row, which stands for all */
} Vector;

static inline size_t storage_size(Storage storage)
{
    return storage <= STORAGE_REAL ? sizeof(int64_t) : sizeof(Int128);
}

/* Uninitialized rows, none of them NULL. */
static inline Vector vector_new(Arena *arena, const Type *type, size_t rows)
{
    return (Vector){.data = arena_alloc_raw(arena, rows * storage_size(type->storage))};
}

static inline bool vector_is_null(const Vector *vector, size_t row)
{
    return vector->nulls && vector->nulls[vector->constant ? 0 : row];
}

static inline Value vector_get(const Vector *vector, Storage storage, size_t row)
{
    size_t at = vector->constant ? 0 : row;
    Value value = {.is_null = vector->nulls && vector->nulls[at]};
    if (storage <= STORAGE_REAL)
        memcpy(&value.integer, vector->integers + at, sizeof value.integer);
    else
        memcpy(&value.wide, vector->wides + at, sizeof value.wide);
    return value;
}

/* Fills a row, once, of a new vector of `rows` rows. Borrows what the value points to. */
static inline void vector_set(Arena *arena, Vector *vector, Storage storage, size_t rows,
                              size_t row, Value value)
{
    if (value.is_null) {
        if (!vector->nulls)
            vector->nulls = arena_alloc(arena, rows);
        vector->nulls[row] = 1;
    }
    if (storage <= STORAGE_REAL)
        memcpy(vector->integers + row, &value.integer, sizeof value.integer);
    else
        memcpy(vector->wides + row, &value.wide, sizeof value.wide);
}

static inline Vector vector_constant(Arena *arena, const Type *type, Value value)
{
    Vector vector = vector_new(arena, type, 1);
    vector_set(arena, &vector, type->storage, 1, 0, value);
    vector.constant = true;
    return vector;
}
