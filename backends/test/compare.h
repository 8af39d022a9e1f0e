/* Expected rows against those that a query gave. */
#pragma once

#include "backends/execute/executor.h"
#include "backends/test/cell.h"
#include "backends/test/fixture.h"

typedef struct FoundRows {
    ResultColumns columns;
    VEC(const Str *) rows; /* as Hive prints them */
} FoundRows;

/* For each name in the header, its place among the columns; NULL after adding to `problems`. */
uint32_t *fixture_positions(Arena *arena, const Fixture *fixture, ResultColumns columns,
                            Str subject, Buf *problems);
/* Reads a cell, or adds to `problems`. */
bool fixture_cell(Arena *arena, const Fixture *fixture, const FixtureRow *row, uint32_t index,
                  const Type *type, const Zone *zone, Value *value, Buf *problems);

typedef enum { ROWS_AGREE, ROWS_DIFFER, ROWS_MISSTATED } RowsVerdict;

/* Only the header's columns count; with no header, all do and no row is expected. Appends a diff or
 * what is misstated to `report`. If the rows differ, *found is what would have been right. */
RowsVerdict compare_rows(Arena *arena, const Fixture *expected, const FoundRows *actual,
                         Str subject, bool is_ordered, Fixture *found, Buf *report);
