/* Drop what can give no rows.
 *
 *   Filter(FALSE, A), LIMIT 0  =>  Empty
 *   Join(Empty, B)             =>  Empty, unless B's rows are preserved
 *   A UNION ALL Empty          =>  A
 *
 * An aggregate with no keys still gives its row, and a script still runs. */
#include "optimizer/rules/rule.h"

static const Plan *padded_with_nulls(Ctx *cx, const Plan *kept, const Plan *empty)
{
    Assignments nulls = {0};
    COLSET_FOREACH (id, empty->output)
        vec_push(cx->arena, &nulls,
                 (Assignment){id, expr_null(cx, column_type(cx, id), empty->span)});
    return plan_project(cx, kept, nulls);
}

/* NULL if the join is empty. */
static const Plan *simplify_join(Ctx *cx, const PlanJoin *join)
{
    const Plan *left = join->base.inputs[0], *right = join->base.inputs[1];
    if (plan_is_empty(left))
        return join_pads_left(join->kind) && !plan_is_empty(right)
                   ? padded_with_nulls(cx, right, left)
                   : NULL;
    if (!plan_is_empty(right))
        return &join->base;
    if (join->kind == JOIN_ANTI)
        return left;
    return join_pads_right(join->kind) ? padded_with_nulls(cx, left, right) : NULL;
}

static const Plan *simplify_union(Ctx *cx, const PlanSetOperation *set)
{
    uint32_t width = set->columns.count;
    Plans inputs = {0};
    ColumnIds sources = {0};
    for (uint32_t i = 0; i < set->base.input_count; i++) {
        if (plan_is_empty(set->base.inputs[i]))
            continue;
        vec_push(cx->arena, &inputs, set->base.inputs[i]);
        for (uint32_t c = 0; c < width; c++)
            vec_push(cx->arena, &sources, set->sources[i * width + c]);
    }
    if (!inputs.count || inputs.count == set->base.input_count)
        return inputs.count ? &set->base : NULL;
    if (inputs.count > 1) {
        PlanSetOperation fewer = *set;
        fewer.sources = sources.items;
        return plan_build(cx, &fewer.base, inputs.items, inputs.count);
    }
    Assignments items = {0};
    for (uint32_t c = 0; c < width; c++) {
        const Expr *source = expr_column(cx, sources.items[c], set->base.span);
        if (!type_equal(source->type, column_type(cx, set->columns.items[c])))
            return &set->base; /* one of the types is unknown */
        vec_push(cx->arena, &items, (Assignment){set->columns.items[c], source});
    }
    return plan_project(cx, inputs.items[0], items);
}

static bool has_empty_set(const PlanAggregate *aggregate)
{
    VEC_FOREACH (set, aggregate->sets)
        if ((uint32_t)__builtin_popcountll(*set) == aggregate->keys.count)
            return true;
    return !aggregate->keys.count;
}

static bool gives_no_rows(const Plan *plan)
{
    const PlanFilter *filter = plan_as_filter(plan);
    const PlanLimit *limit = plan_as_limit(plan);
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if ((filter && expr_is_boolean(filter->predicate, false)) || (limit && !limit->count))
        return true;
    if (plan->kind == PLAN_TRANSFORM || (aggregate && has_empty_set(aggregate)))
        return false;
    return plan->input_count && plan_is_empty(plan_input(plan));
}

const Plan *rule_remove_empty(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    plan = rewrite_inputs(optimizer, plan, rule_remove_empty);
    const Plan *simpler = plan;
    if (plan->kind == PLAN_JOIN)
        simpler = simplify_join(cx, plan_as_join(plan));
    else if (plan->kind == PLAN_SET_OPERATION)
        simpler = simplify_union(cx, plan_as_set_operation(plan));
    else if (gives_no_rows(plan))
        simpler = NULL;
    return simpler ? simpler : plan_empty(cx, plan->output, plan->span);
}
