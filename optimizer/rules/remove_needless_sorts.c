/* Drop what a sort cannot change.
 *
 *   Sort(by 1 + 1, x)             =>  Sort(by x)
 *   Sort(Group(no keys, A))       =>  Group(no keys, A)
 *
 * A key that varies, such as rand(), reads no column either, but does order the rows. */
#include "optimizer/rules/rule.h"

static bool is_constant(const Plan *input, const Expr *key)
{
    for (; key->kind == EXPR_COLUMN && input->kind == PLAN_PROJECT; input = plan_input(input))
        VEC_FOREACH (item, plan_as_project(input)->items)
            if (key->kind == EXPR_COLUMN && item->id == key->column)
                key = item->value;
    return key->kind == EXPR_CONSTANT;
}

const Plan *rule_remove_needless_sorts(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    plan = rewrite_inputs(optimizer, plan, rule_remove_needless_sorts);
    const PlanSort *sort = plan_as_sort(plan);
    if (!sort || !sort->global || predicts_old_planner(optimizer))
        return plan;
    PlanSort fewer = *sort;
    fewer.keys = (SortKeys){0};
    VEC_FOREACH (key, sort->keys)
        if (!is_constant(plan_input(plan), key->value))
            vec_push(cx->arena, &fewer.keys, *key);
    if (!fewer.keys.count || plan_has_at_most_one_row(plan_input(plan)))
        return plan_input(plan);
    return fewer.keys.count == sort->keys.count ? plan : plan_over(cx, &fewer, plan_input(plan));
}
