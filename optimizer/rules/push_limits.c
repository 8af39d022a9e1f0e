/* Let a sort keep only the rows that a LIMIT will take.
 *
 *   Limit(n, Project(Sort(A)))  =>  Limit(n, Project(Sort(top n, A)))
 *
 * The offset counts too: its rows are sorted, and then skipped. */
#include "optimizer/rules/rule.h"

static const Plan *keep_top(Ctx *cx, const Plan *plan, int64_t rows)
{
    ctx_check_depth(cx);
    if (plan->kind == PLAN_PROJECT)
        return plan_with_input(cx, plan, keep_top(cx, plan_input(plan), rows));
    const PlanSort *sort = plan_as_sort(plan);
    if (!sort || !sort->keys.count)
        return plan;
    PlanSort top = *sort;
    top.top = rows;
    return plan_over(cx, &top, plan_input(plan));
}

const Plan *rule_push_limits(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    plan = rewrite_inputs(optimizer, plan, rule_push_limits);
    const PlanLimit *limit = plan_as_limit(plan);
    if (!limit || limit->unknown)
        return plan;
    return plan_with_input(cx, plan, keep_top(cx, plan_input(plan), limit->count + limit->offset));
}
