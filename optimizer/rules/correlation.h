/* Lifts the references to an enclosing query out of a subquery's plan. */
#pragma once

#include "optimizer/rules/rule.h"

/* A plan that reads nothing from outside, and the predicates that pair its rows with outer rows. */
typedef struct Lifted {
    const Plan *plan;
    Exprs predicates;
} Lifted;

/* `outer` is the plan whose columns the subquery reads. Reports what it cannot lift. */
Lifted lift_correlation(Optimizer *optimizer, const Plan *outer, const Plan *subquery);

/* Groups lifted rows by `keys` and by the outer row that they belong to, so that each outer row
 * pairs with one result row for each key, and with none if it had no rows. */
Lifted group_lifted(Optimizer *optimizer, const Plan *outer, Lifted lifted, PlanAggregate grouping);

/* The value of an aggregate's column for an outer row that paired with no group. */
const Expr *value_over_no_rows(Ctx *cx, const AggregateCall *call);
