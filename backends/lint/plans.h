/* What several rules ask of a bound plan. */
#pragma once

#include "backends/lint/rule.h"

typedef void PlanCheck(Lint *lint, const Plan *plan);
typedef void ExprCheck(Lint *lint, const Expr *expr);

/* These visit what the statement's own text says: the bodies of views are checked where they are
 * defined. */
void each_written_plan(Lint *lint, const Statement *statement, PlanCheck *check);
void each_written_expr(Lint *lint, const Statement *statement, ExprCheck *check);

/* Without the casts that the compiler added. */
const Expr *without_conversions(const Expr *expr);
/* The text of the expression, shortened to fit in a message. */
const char *quoted_text(Lint *lint, Span span);

/* The column that this one merely carries on, out of a CTE, a view or a grouping; or zero. */
ColumnId column_source(Lint *lint, ColumnId id);
/* The scan's column at the end of that chain, or zero. */
ColumnId scanned_column(Lint *lint, ColumnId id);
/* The same for an expression that is only a column, and only if it is a partition column. */
ColumnId partition_column_of(Lint *lint, const Expr *expr);

/* The columns that an insert fills, in the order of its select list; empty if unknown. */
TableColumns insert_targets(Ctx *cx, const Sink *sink);
