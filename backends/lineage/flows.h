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

/* What one statement or view writes and reads. Views are not entered. */
typedef struct StatementFlows {
    ColumnFlows flows;
    Tables tables;
    ColumnPaths tables_read;  /* the same, as paths without a column */
    ColumnPaths columns_read; /* at all: in a filter or a join too */
} StatementFlows;

/* `statement` is the outcome's bound one, or its view's query. */
StatementFlows statement_flows(Ctx *cx, const Outcome *outcome, const Statement *statement);
/* Of a view among the statement's shared plans. */
StatementFlows view_flows(Ctx *cx, const SharedPlan *view);

/* "database.table.column" */
Str column_path(Arena *arena, ColumnPath path);
