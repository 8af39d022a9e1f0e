/* Where the columns that one statement writes come from. */
#pragma once

#include "backends/session/session.h"

/* A column of a table or a view. "*" is all the unlisted columns of an open one. */
typedef struct ColumnPath {
    Name table, column; /* the table's full name */
} ColumnPath;
typedef VEC(ColumnPath) ColumnPaths;

typedef struct ColumnFlow {
    ColumnPath target;
    ColumnPaths sources; /* those that its values are computed from */
    bool is_copy;        /* it is one source column's values, unchanged */
} ColumnFlow;
typedef VEC(ColumnFlow) ColumnFlows;

/* Whether a view is a source itself, or stands for its own sources. */
typedef enum { STOP_AT_VIEWS, THROUGH_VIEWS } ViewTreatment;

/* For inserts, updates, CREATE TABLE AS and views. Results and directories have no flows. */
ColumnFlows outcome_flows(Ctx *cx, const Outcome *outcome, ViewTreatment views);

/* Every column that the statement reads at all, in a filter or a join too. Views are not entered.
 */
ColumnPaths statement_columns_read(Ctx *cx, const Statement *statement);

/* "database.table.column" */
Str column_path(Arena *arena, ColumnPath path);
