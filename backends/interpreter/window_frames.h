/* One partition of a window, and the rows that a frame covers in it. */
#pragma once

#include "backends/interpreter/pipeline.h"

/* Rows are numbered in sorted order, across partitions. */
typedef struct WindowPartition {
    size_t first, end;
    const uint32_t *peer_starts, *peer_ends; /* for each row, those with its ORDER BY keys */
    const SortKey *key; /* the first ORDER BY key, for RANGE offsets; or NULL */
    const Vector *key_values;
    bool presumes_nulls_last; /* hive.default.nulls.last */
} WindowPartition;

/* May be empty, but never ends before it starts. */
RowRange frame_rows(const WindowPartition *partition, WindowFrame frame, size_t row);

/* One call of a window node. */
typedef struct WindowWork {
    const WindowCall *call;
    const Vector *args; /* in sorted order */
    Lane *lane;
    CallSite *site;
    Arena *arena;           /* for the result */
    Arena *scratch, *frame; /* may be reset for each partition, and for each row */
    size_t total_rows;
    Vector *result;
} WindowWork;

static inline void window_set(const WindowWork *work, size_t row, Value value)
{
    vector_set(work->arena, work->result, work->call->function.call->type->storage,
               work->total_rows, row, value);
}

/* Fills the partition's rows of the result of an aggregate function. */
void window_aggregate(const WindowWork *work, const WindowPartition *partition);
