/* The statements for which no job runs: the client reads the files, or only the statistics. */
#include "optimizer/physical/planner.h"

static bool is_simple_enough(Ctx *cx, const Plan *plan, const PlanScan *scan, bool is_minimal)
{
    if (plan->kind == PLAN_LIMIT)
        return !plan_as_limit(plan)->offset ||
               !setting_exists(cx, SETTING_HIVE_STRICT_CHECKS_OFFSET_NO_ORDERBY);
    if (plan->kind == PLAN_PROJECT || plan->kind == PLAN_GENERATE)
        return !is_minimal;
    if (plan->kind != PLAN_FILTER)
        return false;
    return !is_minimal || (scan && colset_is_subset(plan_as_filter(plan)->predicate->columns,
                                                    scan_partition_columns(cx, scan)));
}

static bool is_read_by_client(Ctx *cx, const Plan *root)
{
    const Plan *leaf = root;
    while (leaf->input_count == 1)
        leaf = plan_input(leaf);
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

/* Statistics that were set by hand come without a count of files, and Hive does not answer from
 * them. */
static bool is_gathered(BasicStats stats)
{
    return stats.rows >= 0 && stats.files >= 0;
}

static bool has_statistics(const PlanScan *scan, Name column)
{
    const Table *table = scan->table;
    if (!scan->partitions)
        return is_gathered(table->stats) && (!column.text || table_column_stats(table, column));
    VEC_FOREACH (partition, scan->partitions->known)
        if (!is_gathered((*partition)->stats) ||
            (column.text && !partition_column_stats(*partition, column)))
            return false;
    return !table->partitions_open && !scan->partitions->uncertain;
}

static bool statistics_answer(Ctx *cx, const PlanScan *scan, const AggregateCall *aggregate)
{
    const Expr *call = aggregate->call, *arg = call->arg_count == 1 ? call->args[0] : NULL;
    bool counts = expr_is_call(call, FN_COUNT);
    if (aggregate->distinct)
        return false;
    if ((counts && !call->arg_count) ||
        (arg && arg->kind == EXPR_CONSTANT && (counts || expr_is_call(call, FN_SUM))))
        return has_statistics(scan, (Name){0});
    const TableColumn *column =
        arg && arg->kind == EXPR_COLUMN ? column_origin(cx, arg->column) : NULL;
    bool has_range =
        column && ((type_is_numeric(column->type) && column->type->kind != TYPE_DECIMAL) ||
                   column->type->kind == TYPE_DATE);
    return column &&
           (counts || (has_range && (expr_is_call(call, FN_MIN) || expr_is_call(call, FN_MAX)))) &&
           has_statistics(scan, column->name);
}

static bool is_answered_from_statistics(Ctx *cx, const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_LIMIT)
        plan = plan_input(plan);
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if (!aggregate || aggregate->keys.count ||
        !setting_bool(cx, SETTING_HIVE_COMPUTE_QUERY_USING_STATS))
        return false;
    const PlanFilter *filter = plan_as_filter(plan_input(plan));
    const PlanScan *scan = plan_as_scan(filter ? plan_input(&filter->base) : plan_input(plan));
    if (!scan || scan->sample || scan->table->kind == TABLE_EXTERNAL ||
        scan->table->storage_handler.data ||
        (filter && !colset_is_subset(filter->predicate->columns, scan_partition_columns(cx, scan))))
        return false;
    VEC_FOREACH (call, aggregate->calls)
        if (!statistics_answer(cx, scan, call))
            return false;
    return true;
}

bool is_fetch_only(Ctx *cx, const Statement *statement)
{
    if (statement->sinks.count != 1 || statement->sinks.items[0].kind != SINK_RESULT ||
        statement->shared.count)
        return false;
    const Plan *root = statement->sinks.items[0].plan;
    return plan_is_empty(root) || is_read_by_client(cx, root) ||
           is_answered_from_statistics(cx, root);
}
