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

/* For inserts, updates, CREATE TABLE AS and views. Results and directories have no flows. A view
 * that is read stands for its own sources. */
ColumnFlows outcome_flows(Ctx *cx, const Outcome *outcome);

/* What one statement or view writes and reads. Views are not entered. */
typedef struct StatementFlows {
    ColumnFlows flows;
    Tables tables;
    ColumnPaths tables_read;  /* the same, as paths without a column */
    ColumnPaths columns_read; /* at all: in a filter or a join too */
} StatementFlows;

/* The outcome must have a bound statement, or define a view. */
StatementFlows statement_flows(Ctx *cx, const Outcome *outcome);
/* Of a view among the statement's shared plans. */
StatementFlows view_flows(Ctx *cx, const SharedPlan *view);

/* "database.table.column" */
Str column_path(Arena *arena, ColumnPath path);
