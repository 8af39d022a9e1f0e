/* What NULLs do to an expression. */
#pragma once

#include "analyzer/plan/expr.h"

/* Whether the predicate is never true when all the columns are NULL. */
bool expr_rejects_nulls(Ctx *cx, const Expr *predicate, ColSet columns);
/* The same as far as Hive's optimizer can tell: it knows operators, but not functions or IN. */
bool hive_sees_null_rejection(Ctx *cx, const Expr *predicate, ColSet columns);
