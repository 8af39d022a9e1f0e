/* The two halves of predicate push-down: joins, and everything else. */
#pragma once

#include "optimizer/rules/rule.h"

/* Applies the predicates to the plan, as far down as they go.
 *
 * With `facts`, it also sinks the plan's own filters, and adds to `facts` predicates that hold for
 * every row that comes out. Without, the plan has been through that before. */
const Plan *push_down(Optimizer *optimizer, const Plan *plan, Exprs predicates, Exprs *facts);
const Plan *push_into_join(Optimizer *optimizer, const PlanJoin *join, Exprs predicates,
                           Exprs *facts);

/* Puts the predicates in a filter right above the plan. */
const Plan *filter_here(Ctx *cx, const Plan *plan, Exprs predicates, Exprs *facts);
void add_all(Ctx *cx, Exprs *list, Exprs more);
/* What an OR implies about some columns, or NULL. */
const Expr *inferred_from_or(const Optimizer *optimizer, const Expr *predicate, ColSet columns);
