/* Where a statement's rows end: fetched by the client, or written, perhaps after a last shuffle. */
#include "optimizer/physical/planner.h"

static bool is_simple_enough(Ctx *cx, const Plan *plan, const PlanScan *scan, bool is_minimal)
{
    if (plan->kind == PLAN_LIMIT)
        return true;
    if (plan->kind == PLAN_PROJECT)
        return !is_minimal;
    if (plan->kind == PLAN_GENERATE)
        return !is_minimal;
    if (plan->kind != PLAN_FILTER)
        return false;
    return !is_minimal || (scan && colset_is_subset(plan_as_filter(plan)->predicate->columns,
                                                    scan_partition_columns(cx, scan)));
}

bool is_fetch_only(Ctx *cx, const Statement *statement)
{
    if (statement->sinks.count != 1 || statement->sinks.items[0].kind != SINK_RESULT ||
        statement->shared.count)
        return false;
    const Plan *root = statement->sinks.items[0].plan, *leaf = root;
    while (leaf->input_count == 1)
        leaf = plan_input(leaf);
    if (plan_is_empty(root))
        return true;
    if (leaf->input_count || setting_is(cx, SETTING_HIVE_FETCH_TASK_CONVERSION, "none"))
        return false;
    const PlanScan *scan = plan_as_scan(leaf);
    bool is_minimal = setting_is(cx, SETTING_HIVE_FETCH_TASK_CONVERSION, "minimal"),
         filters_rows = false;
    for (const Plan *plan = root; plan != leaf; plan = plan_input(plan)) {
        if (!is_simple_enough(cx, plan, scan, is_minimal) ||
            (plan->kind == PLAN_LIMIT && plan != root))
            return false;
        filters_rows |= plan->kind != PLAN_LIMIT && !is_simple_enough(cx, plan, scan, true);
    }
    /* The client must not grind through a large table alone, unless it only copies rows. */
    int64_t threshold = setting_int(cx, SETTING_HIVE_FETCH_TASK_CONVERSION_THRESHOLD);
    return !scan || !filters_rows || threshold < 0 || estimate(cx, leaf)->assumed ||
           estimate_scan_bytes(cx, scan) <= (double)threshold;
}

static Exprs bucket_keys(Ctx *cx, const Sink *sink)
{
    Exprs keys = {0};
    if (sink->kind == SINK_DELETE)
        vec_push(cx->arena, &keys, expr_column(cx, sink->columns.items[0].id, sink->span));
    if (sink->kind != SINK_INSERT || !sink->is_fitted)
        return keys;
    VEC_FOREACH (name, sink->table->buckets.columns)
        vec_push(cx->arena, &keys,
                 expr_column(cx, sink->columns.items[table_find_column(sink->table, *name)].id,
                             sink->span));
    return keys;
}

Operator *lower_sink(Planner *planner, const Sink *sink)
{
    Ctx *cx = planner->cx;
    planner->sink = sink;
    Operator *input = lower(planner, sink->plan, sink_reads(cx, sink));
    Exprs keys = bucket_keys(cx, sink);
    if (keys.count)
        input = new_exchange(planner, input, EDGE_SHUFFLE, keys, ascending_keys(cx, keys));
    return input;
}
