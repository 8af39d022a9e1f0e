/* Grouping: a hash aggregate in each task, a shuffle on the keys, and a merge; with a second
 * shuffle where skew, DISTINCT or many grouping sets call for one, and none where rows lie together
 * already. */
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

typedef struct {
    Exprs values; /* a DISTINCT aggregate's cannot be merged, so they travel as further keys */
    uint32_t calls, counts;
    bool share_arguments;
} Distincts;

static Distincts distincts_of(Ctx *cx, const PlanAggregate *aggregate)
{
    ExprSet values = {0};
    Distincts distincts = {.share_arguments = true};
    VEC_FOREACH (call, aggregate->calls) {
        if (!call->distinct)
            continue;
        for (uint32_t i = 0; i < call->call->arg_count; i++)
            if (expr_set_add(cx, &values, call->call->args[i]) && distincts.calls)
                distincts.share_arguments = false;
        distincts.calls++;
        distincts.counts += expr_is_call(call->call, FN_COUNT);
    }
    distincts.values = values.list;
    return distincts;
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

/* How often Hive spreads the rows over reducers and merges them there before the last shuffle. */
static uint32_t spreading_rounds(const Planner *planner, const PlanAggregate *aggregate,
                                 Distincts distincts, const char **why)
{
    const Ctx *cx = planner->cx;
    bool has_keys = aggregate->keys.count,
         all_distinct = distincts.calls && distincts.calls == aggregate->calls.count;
    bool is_rewritten = all_distinct && !aggregate->sets.count && planner->engine != ENGINE_MR &&
                        !planner->physical->statement->bypasses_cbo &&
                        setting_bool(cx, SETTING_HIVE_OPTIMIZE_DISTINCT_REWRITE);
    if (setting_bool(cx, SETTING_HIVE_GROUPBY_SKEWINDATA)) {
        *why = "hive.groupby.skewindata spreads each key over the reducers first";
        return is_rewritten
                   ? 2 + has_keys
                   : has_keys || distincts.calls || !setting_bool(cx, SETTING_HIVE_MAP_AGGR);
    }
    *why = "the distinct values are found on many reducers first";
    if (is_rewritten &&
        (distincts.share_arguments ? !has_keys : distincts.counts == distincts.calls))
        return 1;
    if (distincts.calls == 1 && distincts.counts == 1 && distincts.values.count == 1 && !has_keys &&
        planner->engine == ENGINE_TEZ && setting_bool(cx, SETTING_HIVE_OPTIMIZE_COUNTDISTINCT))
        return 1;
    *why = "there are more grouping sets than hive.new.job.grouping.set.cardinality";
    return aggregate->sets.count > setting_int(cx, SETTING_HIVE_NEW_JOB_GROUPING_SET_CARDINALITY);
}

/* Why the rows of each group lie together already, or NULL. */
static const char *why_no_shuffle(Planner *planner, const PlanAggregate *aggregate, Operator *input,
                                  Distincts distincts)
{
    Ctx *cx = planner->cx;
    if (aggregate->sets.count || distincts.calls || !aggregate->keys.count ||
        setting_bool(cx, SETTING_HIVE_GROUPBY_SKEWINDATA))
        return NULL;
    Exprs keys = key_columns(cx, aggregate, true);
    Bucketing bucketing = bucketing_on(planner, input, keys);
    if (bucketing.is_sorted && !bucketing.scan->table->partition_columns.count &&
        setting_bool(cx, SETTING_HIVE_MAP_GROUPBY_SORTED))
        return "no shuffle: the table's buckets are sorted by these keys";
    return reusable_shuffle(planner, input, keys, false)
               ? "no shuffle: the one before has the same keys"
               : NULL;
}

Operator *lower_aggregate(Planner *planner, const PlanAggregate *aggregate, ColSet wanted,
                          ColSet needed)
{
    Ctx *cx = planner->cx;
    const Plan *plan = &aggregate->base;
    Operator *input = lower(planner, plan_input(plan), needed);
    Distincts distincts = distincts_of(cx, aggregate);
    const char *why = planner->physical->is_fetch_only
                          ? "answered from statistics: no file is read"
                          : why_no_shuffle(planner, aggregate, input, distincts);
    if (why)
        return with_note(cx, new_step(planner, plan, PHASE_WHOLE, wanted, &input, 1), "%s", why);

    Exprs distinct = distincts.values;
    bool is_split = setting_bool(cx, SETTING_HIVE_MAP_AGGR);
    if (is_split)
        input = partial_step(planner, aggregate, input, distinct);
    for (uint32_t rounds = spreading_rounds(planner, aggregate, distincts, &why); rounds;
         rounds--) {
        Exprs spread = distinct;
        if (!spread.count)
            vec_push(cx->arena, &spread, expr_call(cx, FN_RAND, (Exprs){0}, plan->span));
        input = with_note(
            cx, shuffle(planner, input, spread, key_columns(cx, aggregate, !is_split), distinct),
            "%s", why);
        input = partial_step(planner, aggregate, input, (Exprs){0});
        distinct = (Exprs){0};
        is_split = true;
    }
    Exprs keys = key_columns(cx, aggregate, !is_split);
    input = shuffle(planner, input, keys, keys, distinct);
    if (!setting_bool(cx, SETTING_HIVE_MAP_AGGR))
        with_note(cx, input, "every row is shuffled: hive.map.aggr is false");
    return new_step(planner, plan, is_split ? PHASE_FINAL : PHASE_WHOLE, wanted, &input, 1);
}
