/* Chosen rows of a vector. */
#pragma once

#include "analyzer/types/vector.h"

/* Some rows of a batch, in order. No `rows` means the first `count`. */
typedef struct Selection {
    const uint32_t *rows;
    size_t count;
} Selection;

/* Borrows what the values point to. */
Vector vector_gather(Arena *arena, const Vector *vector, Storage storage, Selection selection);
