/* Statistics of rows as they pass. */
#pragma once

#include "backends/storage/storage.h"

typedef struct Tally Tally;

/* `with_columns` also gathers each primitive column's statistics. */
Tally *tally_new(Arena *arena, TableColumns columns, bool with_columns);
void tally_add(Tally *tally, const Vector *columns, size_t rows);

int64_t tally_rows(const Tally *tally);
/* Hive's rawDataSize for the rows in a binary format; a text file's is that of its lines. */
int64_t tally_raw_bytes(const Tally *tally, FileFormat format);
/* NULL for a column that has none. */
ColumnStats *tally_column(const Tally *tally, uint32_t index);

/* Statistics of two sets of rows together. The distinct values are those of the richer set. */
ColumnStats *column_stats_merge(Arena *arena, const ColumnStats *a, const ColumnStats *b);
