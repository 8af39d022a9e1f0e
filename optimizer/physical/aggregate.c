/* Grouping: a hash aggregate in each task, a shuffle on the keys, and a merge. */
#include <math.h>

#include "analyzer/plan/calls.h"
#include "optimizer/physical/planner.h"

static Exprs key_columns(Ctx *cx, const PlanAggregate *aggregate, bool before_grouping)
{
    Exprs keys = {0};
    VEC_FOREACH (key, aggregate->keys)
        vec_push(cx->arena, &keys,
                 before_grouping ? key->value : expr_column(cx, key->id, key->value->span));
    if (aggregate->grouping_id && !before_grouping)
        vec_push(cx->arena, &keys, expr_column(cx, aggregate->grouping_id, aggregate->base.span));
    return keys;
}

/* A DISTINCT aggregate's values cannot be merged, so they travel as further keys. */
static Exprs distinct_values(Ctx *cx, const PlanAggregate *aggregate)
{
    ExprSet values = {0};
    VEC_FOREACH (call, aggregate->calls)
        for (uint32_t i = 0; call->distinct && i < call->call->arg_count; i++)
            expr_set_add(cx, &values, call->call->args[i]);
    return values.list;
}

static Operator *partial_step(Planner *planner, const PlanAggregate *aggregate, Operator *input,
                              Exprs distinct)
{
    Ctx *cx = planner->cx;
    Operator *partial =
        new_step(planner, &aggregate->base, PHASE_PARTIAL, aggregate->base.output, &input, 1);
    double groups = partial->rows;
    VEC_FOREACH (value, distinct)
        groups *= estimate_value(cx, *value).distinct;
    set_rows(cx, partial,
             fmin(input->rows * fmax(1, aggregate->sets.count), groups * task_count(cx, input)));
    return partial;
}

static Operator *shuffle(Planner *planner, Operator *input, Exprs partition_by, Exprs keys,
                         Exprs distinct)
{
    SortKeys order = ascending_keys(planner->cx, keys);
    VEC_FOREACH (value, distinct)
        vec_push(planner->cx->arena, &order, (SortKey){*value, false, true});
    return new_exchange(planner, input, order.count ? EDGE_SHUFFLE : EDGE_GATHER, partition_by,
                        order);
}

Operator *lower_aggregate(Planner *planner, const PlanAggregate *aggregate, ColSet wanted,
                          ColSet needed)
{
    Ctx *cx = planner->cx;
    const Plan *plan = &aggregate->base;
    Operator *input = lower(planner, plan_input(plan), needed);
    Exprs distinct = distinct_values(cx, aggregate);
    bool is_split = setting_bool(cx, SETTING_HIVE_MAP_AGGR);
    if (is_split)
        input = partial_step(planner, aggregate, input, distinct);
    Exprs keys = key_columns(cx, aggregate, !is_split);

    /* Against skew, rows are first spread at random, or by their distinct values, and merged there.
     */
    if (setting_bool(cx, SETTING_HIVE_GROUPBY_SKEWINDATA) &&
        (keys.count || distinct.count || !is_split)) {
        Exprs spread = distinct;
        if (!spread.count)
            vec_push(cx->arena, &spread, expr_call(cx, FN_RAND, (Exprs){0}, plan->span));
        input = partial_step(planner, aggregate, shuffle(planner, input, spread, keys, distinct),
                             (Exprs){0});
        keys = key_columns(cx, aggregate, false);
        distinct = (Exprs){0};
        is_split = true;
    }
    input = shuffle(planner, input, keys, keys, distinct);
    return new_step(planner, plan, is_split ? PHASE_FINAL : PHASE_WHOLE, wanted, &input, 1);
}
