/* Evaluates an expression on one row, at compile time, with the interpreter's own kernels. */
#pragma once

#include "analyzer/functions/eval.h"
#include "analyzer/plan/expr.h"

/* The constant that a deterministic call of constants gives; anything else as it is. A call that
 * fails stays too, and `error`, if given, receives why. */
const Expr *expr_fold(Ctx *cx, const Expr *expr, const char **error);

/* An expression made ready for many rows. It may hold only constants, columns, calls and casts. */
typedef struct RowProgram RowProgram;
RowProgram *row_program_new(Ctx *cx, Eval *eval, const Expr *expr, ColumnId first_column);
/* row[i] is the value of column first_column + i. A failure is left in the Eval. */
Value row_program_run(RowProgram *program, const Value *row);

/* What a call of an aggregate gives for no input: 0 for a count. */
Value aggregate_of_no_rows(Ctx *cx, const Expr *call);
