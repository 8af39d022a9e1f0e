/* Simplify every expression.
 *
 *   NOT (a < 1 OR 1 = 0)  =>  a >= 1
 *
 * Only in a filter or a join may NULL be taken for FALSE: `x = x` is `x IS NOT NULL` there, and
 * nowhere else. */
#include "optimizer/rules/rule.h"
#include "optimizer/rules/simplify.h"

static const Expr *fold_value(void *data, const Expr *expr)
{
    return simplify_value(data, expr);
}

static const Expr *fold_predicate(void *data, const Expr *expr)
{
    return simplify_predicate(data, expr);
}

const Plan *rule_fold_constants(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    plan = rewrite_inputs(optimizer, plan, rule_fold_constants);
    bool holds_predicate = plan->kind == PLAN_FILTER || plan->kind == PLAN_JOIN;
    return plan_map_exprs(cx, plan, holds_predicate ? fold_predicate : fold_value, cx);
}
