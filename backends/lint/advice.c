/* Looks for costly steps. Those that hold of any large table are spared only where statistics show
 * a small one; skew and missed map joins are found only with statistics. */
#include "backends/lint/advice.h"

#include "analyzer/catalog/settings.h"
#include "analyzer/plan/nulls.h"
#include "ast/base/map.h"
#include "optimizer/cost/estimate.h"
#include "optimizer/physical/physical.h"

/* Rows that one reducer takes in its stride. */
#define FEW_ROWS 1e6
/* The share of the rows from which one key is a hot one. */
#define HOT_SHARE 0.2
/* How far over the threshold a table may be for raising it to be reasonable. */
#define NEAR_THRESHOLD 4

typedef struct Adviser {
    Ctx *cx;
    const Statement *bound;
    const Optimized *optimized;
    void (*check_plan)(struct Adviser *adviser, const Plan *plan);
    Advices found;
    Map seen; /* operators */
} Adviser;

PRINTF_LIKE(4, 5)
static void note(Adviser *adviser, Span span, const char *hint, const char *format, ...)
{
    va_list rest;
    va_start(rest, format);
    const char *message = str_vformat(adviser->cx->arena, format, rest).data;
    va_end(rest);
    vec_push(adviser->cx->arena, &adviser->found,
             (Advice){span.source ? span : adviser->bound->span, message, hint});
}

static bool is_large(Ctx *cx, const Plan *plan)
{
    return estimate_rows(cx, plan) > FEW_ROWS;
}

static bool narrows(const Expr *conjunct)
{
    const Expr *test = expr_is_call(conjunct, FN_NOT) ? conjunct->args[0] : NULL;
    if (test)
        return !expr_is_call(test, FN_IS_NULL) && !expr_is_call(test, FN_EQ) &&
               !expr_is_call(test, FN_IN);
    bool compares_columns = conjunct->arg_count == 2 &&
                            !colset_is_empty(conjunct->args[0]->columns) &&
                            !colset_is_empty(conjunct->args[1]->columns);
    return !expr_is_call(conjunct, FN_IS_NOT_NULL) && !expr_is_call(conjunct, FN_NE) &&
           !(expr_is_call(conjunct, FN_EQ) && compares_columns);
}

static void check_scan(Adviser *adviser, const Plan *plan)
{
    const PlanScan *scan = plan_as_scan(plan);
    if (!scan || !scan->partitions)
        return;
    Exprs conjuncts = scan->partitions->filter
                          ? expr_conjuncts(adviser->cx, scan->partitions->filter)
                          : (Exprs){0};
    VEC_FOREACH (conjunct, conjuncts)
        if (narrows(*conjunct))
            return;
    note(adviser, plan->span, "compare the partition column with a value or a range",
         "every partition of `%s` is read, or nearly", scan->table->full_name.text);
}

static bool is_declared_skewed(const ColumnInfo *info)
{
    for (uint32_t i = 0; info->table && i < info->table->skew.columns.count; i++)
        if (name_equal(info->table->skew.columns.items[i], info->name))
            return true;
    return false;
}

static bool filters_out_nulls(Ctx *cx, const Plan *plan, const Expr *key)
{
    for (; plan->input_count == 1; plan = plan_input(plan))
        if (plan->kind == PLAN_FILTER &&
            expr_rejects_nulls(cx, plan_as_filter(plan)->predicate, key->columns))
            return true;
    return false;
}

static void check_key(Adviser *adviser, const Plan *input, const Expr *key, bool nulls_travel,
                      Span span)
{
    if (key->kind != EXPR_COLUMN)
        return;
    const ColumnInfo *info = column_info(adviser->cx, key->column);
    const ColumnEstimate *column = estimate_column(adviser->cx, key->column);
    const char *name = info->name.text ? info->name.text : "this key";
    if (column->from_statistics && nulls_travel && column->null_share >= HOT_SHARE &&
        !filters_out_nulls(adviser->cx, input, key))
        note(adviser, span,
             "handle the rows with a NULL key apart, and add them back with UNION ALL",
             "%.0f%% of `%s` is NULL, and all those rows go to one reducer",
             100 * column->null_share, name);
    else if (column->from_statistics && column->distinct <= 1 / HOT_SHARE)
        note(adviser, span, "add a column with more values to the key",
             "`%s` has only %.0f values, so no more reducers than that have work", name,
             column->distinct);
    else if (is_declared_skewed(info))
        note(adviser, span, "set hive.optimize.skewjoin.compiletime=true",
             "`%s` is declared skewed, so one reducer gets most of the rows", name);
}

static void check_keys(Adviser *adviser, const Plan *plan)
{
    Ctx *cx = adviser->cx;
    const PlanJoin *join = plan_as_join(plan);
    const PlanWindow *window = plan_as_window(plan);
    JoinKeys keys = join && is_large(cx, plan->inputs[0]) && is_large(cx, plan->inputs[1])
                        ? join_keys(cx, join, NULL)
                        : (JoinKeys){0};
    if (keys.count == 1) {
        check_key(adviser, plan->inputs[0], keys.items[0].left, join_pads_right(join->kind),
                  plan->span);
        check_key(adviser, plan->inputs[1], keys.items[0].right, join_pads_left(join->kind),
                  plan->span);
    }
    if (window && window->partition_by.count == 1 && is_large(cx, plan_input(plan)))
        check_key(adviser, plan_input(plan), window->partition_by.items[0], true,
                  window->calls.items[0].function.call->span);
}

static void check_window(Adviser *adviser, const Plan *plan)
{
    const PlanWindow *window = plan_as_window(plan);
    if (!window || !window->calls.count || !is_large(adviser->cx, plan_input(plan)))
        return;
    VEC_FOREACH (key, window->partition_by)
        if (!colset_is_empty((*key)->columns) || (*key)->varies)
            return;
    note(adviser, window->calls.items[0].function.call->span,
         "add PARTITION BY, or cut the rows down first",
         "a window without PARTITION BY sends every row to one reducer");
}

static void check_distinct(Adviser *adviser, const Plan *plan)
{
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if (!aggregate || aggregate->keys.count || !is_large(adviser->cx, plan_input(plan)))
        return;
    VEC_FOREACH (item, aggregate->calls) {
        if (item->distinct) {
            note(adviser, item->call->span, "group by the column in a subquery, and aggregate that",
                 "DISTINCT without GROUP BY sends every value to one reducer");
            return;
        }
    }
}

static void check_operator(Adviser *adviser, const Operator *step)
{
    Ctx *cx = adviser->cx;
    Str key = {arena_copy(cx->arena, &step, sizeof step), sizeof step};
    if (map_get(&adviser->seen, key))
        return;
    map_put(cx->arena, &adviser->seen, key, step);
    ctx_check_depth(cx);
    VEC_FOREACH (input, step->inputs)
        check_operator(adviser, *input);
    const PlanJoin *join = step->kind == OPERATOR_STEP ? plan_as_join(step->plan) : NULL;
    if (!join || step->join.strategy != STRATEGY_SHUFFLE || !step->join.reason ||
        !step->join.keys.count || join->kind == JOIN_FULL)
        return;
    uint32_t smaller = step->join.smaller;
    const Operator *small = step->inputs.items[smaller], *large = step->inputs.items[!smaller];
    double threshold =
        (double)setting_size(cx, SETTING_HIVE_AUTO_CONVERT_JOIN_NOCONDITIONALTASK_SIZE);
    bool can_be_held = join->kind == JOIN_INNER || smaller == (join->kind != JOIN_RIGHT);
    if (can_be_held && !small->assumed && small->bytes <= threshold * NEAR_THRESHOLD &&
        large->rows > FEW_ROWS)
        note(adviser, step->plan->span,
             "keep hive.auto.convert.join on, and raise "
             "hive.auto.convert.join.noconditionaltask.size if need be",
             "both sides are shuffled though one has only %.0f MB: %s", small->bytes / (1 << 20),
             step->join.reason);
}

static void check_joins(Adviser *adviser)
{
    if (adviser->optimized->physical)
        VEC_FOREACH (root, adviser->optimized->physical->roots)
            check_operator(adviser, *root);
}

static void check_partition_counts(Adviser *adviser)
{
    Ctx *cx = adviser->cx;
    int64_t limit = setting_int(cx, SETTING_HIVE_EXEC_MAX_DYNAMIC_PARTITIONS);
    VEC_FOREACH (sink, adviser->optimized->statement->sinks) {
        if (sink->kind != SINK_INSERT || !sink->dynamic_count || !sink->is_fitted)
            continue;
        double count = 1, rows = estimate_rows(cx, sink->plan);
        for (uint32_t i = sink->columns.count - sink->dynamic_count; i < sink->columns.count; i++) {
            const ColumnEstimate *column = estimate_column(cx, sink->columns.items[i].id);
            count *= column->from_statistics ? column->distinct : 1;
        }
        count = count < rows ? count : rows;
        if (count > (double)limit)
            note(
                adviser, sink->span, "partition by something coarser, and bucket by the rest",
                "this makes about %.0f partitions, and hive.exec.max.dynamic.partitions allows %ld",
                count, (long)limit);
    }
}

static bool is_distributed(const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER || plan->kind == PLAN_LIMIT)
        plan = plan_input(plan);
    return plan->kind == PLAN_SORT || plan->kind == PLAN_VALUES;
}

static void check_files(Adviser *adviser)
{
    Ctx *cx = adviser->cx;
    bool tez = setting_is(cx, SETTING_HIVE_EXECUTION_ENGINE, "tez");
    if (setting_bool(cx, tez ? SETTING_HIVE_MERGE_TEZFILES : SETTING_HIVE_MERGE_MAPREDFILES) ||
        setting_bool(cx, SETTING_HIVE_OPTIMIZE_SORT_DYNAMIC_PARTITION) ||
        setting_int(cx, SETTING_HIVE_OPTIMIZE_SORT_DYNAMIC_PARTITION_THRESHOLD) > 0)
        return;
    VEC_FOREACH (sink, adviser->bound->sinks)
        if (sink->kind == SINK_INSERT && sink->destination && sink->dynamic_count &&
            !sink->table->buckets.count && !is_distributed(sink->plan))
            note(adviser, sink->span,
                 "add DISTRIBUTE BY the partition columns, or turn on the merging of files",
                 "each task may write a file into each partition of `%s`",
                 sink->table->full_name.text);
}

static WalkAction find_shuffle(void *data, const Plan *plan)
{
    (void)data;
    return plan->kind == PLAN_JOIN || plan->kind == PLAN_AGGREGATE || plan->kind == PLAN_WINDOW
               ? WALK_STOP
               : WALK_CONTINUE;
}

static void check_ctes(Adviser *adviser)
{
    int64_t threshold = setting_int(adviser->cx, SETTING_HIVE_OPTIMIZE_CTE_MATERIALIZE_THRESHOLD);
    VEC_FOREACH (item, adviser->bound->shared) {
        const SharedPlan *cte = *item;
        if (cte->kind == SHARED_CTE && !cte->in_view && cte->reference_count > 1 &&
            (threshold < 0 || cte->reference_count < threshold) &&
            !plan_walk(adviser->cx, cte->plan, find_shuffle, NULL))
            note(adviser, cte->span,
                 "put it in a temporary table, or lower hive.optimize.cte.materialize.threshold",
                 "`%s` may be computed %u times, once for each use", cte->name.text,
                 cte->reference_count);
    }
}

static WalkAction visit(void *data, const Plan *plan)
{
    Adviser *adviser = data;
    adviser->check_plan(adviser, plan);
    return WALK_CONTINUE;
}

Advices advise(Ctx *cx, const Statement *bound, const Optimized *optimized, AdviceKind kind)
{
    static const struct {
        void (*of_plan)(Adviser *adviser, const Plan *plan);
        void (*of_statement)(Adviser *adviser);
    } CHECKS[ADVICE_KIND_COUNT] = {
        [ADVICE_FULL_SCAN] = {check_scan, NULL},
        [ADVICE_SKEWED_KEY] = {check_keys, NULL},
        [ADVICE_UNPARTITIONED_WINDOW] = {check_window, NULL},
        [ADVICE_SINGLE_REDUCER_DISTINCT] = {check_distinct, NULL},
        [ADVICE_MISSED_MAP_JOIN] = {NULL, check_joins},
        [ADVICE_PARTITION_EXPLOSION] = {NULL, check_partition_counts},
        [ADVICE_SMALL_FILES] = {NULL, check_files},
        [ADVICE_REPEATED_CTE] = {NULL, check_ctes},
    };
    Adviser adviser = {cx, bound, optimized, .check_plan = CHECKS[kind].of_plan};
    if (adviser.check_plan)
        statement_walk(cx, optimized->statement, visit, &adviser);
    else
        CHECKS[kind].of_statement(&adviser);
    return adviser.found;
}
