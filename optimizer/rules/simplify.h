/* Simplifies expressions. Constructors fold calls of constants already; this handles logic. */
#pragma once

#include "analyzer/plan/calls.h"

const Expr *simplify_value(Ctx *cx, const Expr *expr);
/* For a filter or a join, where NULL acts as FALSE. */
const Expr *simplify_predicate(Ctx *cx, const Expr *expr);

/* Predicates that all must hold: drops repeats and applies each `column = constant` to the others.
 * If they cannot all hold, the result is FALSE alone. */
Exprs simplify_conjuncts(Ctx *cx, Exprs conjuncts);
bool conjuncts_are_false(Exprs conjuncts);

/* If the predicate is `column = constant` and equal values cannot be told apart, maps the column to
 * the constant. */
bool note_constant_column(Ctx *cx, const Expr *predicate, ColumnMap *constants);

/* What the predicate implies about some columns alone, or NULL: of `(a AND x) OR (b AND y)`,
 * `a OR b`. With `known_only`, it also leaves out what cannot be evaluated at compile time. */
const Expr *implied_for(Ctx *cx, const Expr *predicate, ColSet columns, bool known_only);
