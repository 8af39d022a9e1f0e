/* Orders the rows of a long batch. */
#pragma once

#include "analyzer/plan/plan.h"
#include "backends/interpreter/vectors.h"

typedef struct Ordering {
    SortKeys keys;         /* their types and directions */
    const Vector *columns; /* their values; none is constant */
} Ordering;

int ordering_compare(const Ordering *ordering, uint32_t a, uint32_t b);
/* The numbers of the first `wanted` rows, in order. Equal rows keep their order. */
uint32_t *ordering_sort(Arena *arena, const Ordering *ordering, size_t rows, size_t wanted);
