/* Partition filters after push-down, and cartesian products after join ordering. */
#include "optimizer/strict.h"

#include "analyzer/plan/strict_hint.h"

/* Before Hive 4, and without its cost-based optimizer, Hive is content with a partition column in
 * one arm of an OR. */
static bool mentions_partitions(Ctx *cx, const Expr *predicate, ColSet columns)
{
    ctx_check_depth(cx);
    if (!expr_is_call(predicate, FN_AND) && !expr_is_call(predicate, FN_OR) &&
        !expr_is_call(predicate, FN_NOT))
        return !colset_is_empty(predicate->columns) &&
               colset_is_subset(predicate->columns, columns) && !predicate->varies;
    for (uint32_t i = 0; i < predicate->arg_count; i++)
        if (mentions_partitions(cx, predicate->args[i], columns))
            return true;
    return false;
}

static bool is_filtered(const Optimizer *optimizer, const PlanScan *scan)
{
    Ctx *cx = optimizer->cx;
    const ScanPartitions *partitions = scan->partitions;
    const Expr *filter = partitions->filter;
    if (filter && (!colset_is_empty(filter->columns) || filter->has_opaque))
        return true;
    if (partitions->predicate && expr_is_call(partitions->predicate, FN_AND) &&
        !ctx_has(cx, BEHAVIOUR_FINDS_MENTION_IN_CONJUNCTION))
        return false;
    return partitions->predicate && !checks_partitions_in_cbo(optimizer) &&
           mentions_partitions(cx, partitions->predicate, scan_partition_columns(cx, scan));
}

static void report_unfiltered_scan(const Optimizer *optimizer, const PlanScan *scan)
{
    Ctx *cx = optimizer->cx;

    const char *table = scan->table->full_name.text,
               *column = scan->table->partition_columns.items[0].name.text;
    if (optimizer->over_budget) {
        diag_report(cx, DIAG_NOT_CHECKED, scan->base.span,
                    "not checked: whether a partition filter reaches `%s` through CTEs or views "
                    "too large to expand",
                    table);
        return;
    }
    const Expr *predicate = scan->partitions->predicate;
    bool is_mentioned =
        predicate && colset_overlaps(predicate->columns, scan_partition_columns(cx, scan));
    Diag *diag = diag_report(cx, DIAG_NO_PARTITION_FILTER, scan->base.span,
                             "strict mode refuses to read every partition of `%s`: %s", table,
                             is_mentioned ? "its condition can hold in any of them"
                                          : "no condition on a partition column reaches it");
    if (!ctx_has(cx, BEHAVIOUR_NUMBERED_PARTITION_ERROR))
        diag->hive_code = 0;
    Str remedy = str_format(cx->arena,
                            is_mentioned ? "compare `%s` with a constant, in every arm of an OR"
                                         : "filter on `%s`",
                            column);
    strict_hint(cx, diag, STRICT_NO_PARTITION_FILTER, remedy.data);
}

static bool is_cross_product(Ctx *cx, const Plan *plan)
{
    return plan->kind == PLAN_JOIN && !join_keys(cx, plan_as_join(plan), NULL).count;
}

static void report_cross_product(Ctx *cx, const PlanJoin *join)
{
    const char *why = "no equality ties this table to the others",
               *remedy = "add a condition such as a.id = b.id";
    if (join->cause == JOIN_FOR_NOT_IN) {
        why = "Hive joins every row with the subquery's counts to decide this test";
        remedy = "use NOT EXISTS, or a LEFT JOIN and IS NULL";
    } else if (join->cause == JOIN_FOR_SUBQUERY || join->cause == JOIN_FOR_SCALAR_SUBQUERY) {
        why = "Hive joins every row with this subquery's result";
        remedy = "tie the subquery to the outer query by an equality, or compute it beforehand";
    } else if (join->cause == JOIN_OF_CONSTANT_KEYS) {
        why =
            "the join's keys are one constant on both sides, so Hive drops them and has none left";
    } else if (plan_has_at_most_one_row(join->base.inputs[0]) ||
               plan_has_at_most_one_row(join->base.inputs[1])) {
        why = "Hive counts a join without a key as one even if a side has a single row";
    } else if (expr_is_call(join->condition, FN_OR)) {
        why = "an OR of equalities is no join key";
        remedy = "join once for each arm, and UNION the results";
    }
    Diag *diag = diag_report(cx, DIAG_CARTESIAN_PRODUCT, join->base.span,
                             "strict mode refuses this cartesian product: %s", why);
    strict_hint(cx, diag, STRICT_CARTESIAN_PRODUCT, remedy);
}

typedef struct {
    const Optimizer *optimizer;
    ColumnMap filtered; /* by first column: the branches of a multi-insert share their scan */
} ScanCheck;

static WalkAction note_filtered_scan(void *data, const Plan *plan)
{
    ScanCheck *check = data;
    const PlanScan *scan = plan_as_scan(plan);
    if (scan && scan->partitions && is_filtered(check->optimizer, scan))
        column_map_put(check->optimizer->cx, &check->filtered, scan->first_column, scan);
    return WALK_CONTINUE;
}

static WalkAction check_scan(void *data, const Plan *plan)
{
    const ScanCheck *check = data;
    const PlanScan *scan = plan_as_scan(plan);
    const PlanLimit *limit = plan_as_limit(plan);
    bool reads_nothing = limit && !limit->count && plan_input(plan)->kind == PLAN_SCAN;
    if (reads_nothing && !checks_partitions_in_cbo(check->optimizer) &&
        !predicts_old_planner(check->optimizer))
        return WALK_SKIP_CHILDREN;
    if (scan && scan->partitions && !column_map_get(&check->filtered, scan->first_column))
        report_unfiltered_scan(check->optimizer, scan);
    return WALK_CONTINUE;
}

void check_partition_filters(const Optimizer *optimizer)
{
    Ctx *cx = optimizer->cx;
    if (!strict_check_is_on(cx, STRICT_NO_PARTITION_FILTER) ||
        (optimizer->options.defines_view && !checks_partitions_in_cbo(optimizer)))
        return;
    ScanCheck check = {optimizer, {0}};
    statement_walk(cx, optimizer->statement, note_filtered_scan, &check);
    statement_walk(cx, optimizer->statement, check_scan, &check);
}

static WalkAction check_join(void *data, const Plan *plan)
{
    const PlanJoin *join = plan_as_join(plan);
    bool is_scalar =
        join && join->cause == JOIN_FOR_SCALAR_SUBQUERY &&
        ctx_has(data, BEHAVIOUR_SCALAR_SUBQUERY_IS_PRODUCT) &&
        (plan_has_at_most_one_row(plan->inputs[0]) || plan_has_at_most_one_row(plan->inputs[1]));
    if (is_scalar || is_cross_product(data, plan))
        report_cross_product(data, join);
    return WALK_CONTINUE;
}

/* Hive's optimizer sorts groups by their keys when a LIMIT follows them directly. */
static bool is_ordered(const Ctx *cx, const Plan *plan)
{
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if (aggregate)
        return aggregate->keys.count && aggregate->calls.count &&
               setting_bool(cx, SETTING_HIVE_CBO_ENABLE);
    while (plan->kind == PLAN_PROJECT)
        plan = plan_input(plan);
    return plan->kind == PLAN_SORT && plan_as_sort(plan)->global;
}

static WalkAction check_offset(void *data, const Plan *plan)
{
    Ctx *cx = data;
    const PlanLimit *limit = plan_as_limit(plan);
    if (limit && limit->offset && !is_ordered(cx, plan_input(plan)))
        strict_hint(
            cx,
            diag_report(
                cx, DIAG_OFFSET_WITHOUT_ORDER, plan->span,
                "strict mode refuses OFFSET without ORDER BY: the rows skipped would be arbitrary"),
            STRICT_OFFSET_WITHOUT_ORDER, "add an ORDER BY");
    return WALK_CONTINUE;
}

typedef struct {
    Ctx *cx;
    bool found;
} Search;

/* A column that any of several open tables may hold, or a variable that may be a whole condition.
 */
static void find_unplaced(void *data, const Expr *expr)
{
    Search *search = data;
    ctx_check_depth(search->cx);
    search->found |= expr->kind == EXPR_UNLISTED && expr->arg_count > 1;
    bool is_logic = expr_is_call(expr, FN_AND) || expr_is_call(expr, FN_OR);
    for (uint32_t i = 0; i < expr->arg_count; i++) {
        search->found |=
            is_logic && expr->args[i]->has_opaque && colset_is_empty(expr->args[i]->columns);
        find_unplaced(data, expr->args[i]);
    }
}

static WalkAction find_unknown_condition(void *data, const Plan *plan)
{
    Search *search = data;
    const Expr *condition = plan->kind == PLAN_FILTER ? plan_as_filter(plan)->predicate
                            : plan->kind == PLAN_JOIN ? plan_as_join(plan)->condition
                                                      : NULL;
    if (condition) {
        search->found |= condition->has_opaque && colset_is_empty(condition->columns);
        find_unplaced(search, condition);
    }
    return search->found ? WALK_STOP : WALK_CONTINUE;
}

/* The test, with the values that the projections and the one listed row beneath give its columns.
 */
static const Expr *with_known_values(Ctx *cx, const Expr *test, const Plan *plan)
{
    for (; plan->kind == PLAN_PROJECT; plan = plan_input(plan)) {
        ColumnMap values = {0};
        VEC_FOREACH (item, plan_as_project(plan)->items)
            if (item->value->kind != EXPR_CALL)
                column_map_put(cx, &values, item->id, item->value);
        test = expr_substitute(cx, test, &values);
    }
    const PlanValues *row = plan_as_values(plan);
    ColumnMap cells = {0};
    for (uint32_t i = 0; row && row->row_count == 1 && i < row->columns.count; i++)
        column_map_put(cx, &cells, row->columns.items[i], row->cells[i]);
    return expr_substitute(cx, test, &cells);
}

/* Hive folds the test of a constraint, so one that constants break fails to compile. */
static void check_constraints(Ctx *cx, const Sink *sink)
{
    const PlanFilter *filter = plan_as_filter(sink->plan);
    const Expr *call = filter ? filter->predicate : NULL;
    if (!call || call->kind != EXPR_CALL ||
        !str_equal(call->call->function->name, STR("enforce_constraint")))
        return;
    Exprs tests = expr_conjuncts(cx, with_known_values(cx, call->args[0], plan_input(sink->plan)));
    VEC_FOREACH (test, tests) {
        if (expr_is_boolean(*test, false)) {
            diag_report(cx, DIAG_INVALID_QUERY, sink->span,
                        "these rows break a NOT NULL or CHECK constraint of `%s`",
                        sink->table->full_name.text);
            return;
        }
    }
}

void check_final_plan(Ctx *cx, const Statement *statement)
{
    VEC_FOREACH (sink, statement->sinks)
        if (sink->table && sink->table->constraints.count)
            check_constraints(cx, sink);
    if (strict_check_is_on(cx, STRICT_OFFSET_WITHOUT_ORDER))
        statement_walk(cx, statement, check_offset, cx);
    if (strict_check_is_on(cx, STRICT_CARTESIAN_PRODUCT) &&
        (!statement->has_unknowns ||
         statement_walk(cx, statement, find_unknown_condition, &(Search){cx, false})))
        statement_walk(cx, statement, check_join, cx);
}

WalkAction stop_at_cross_product(void *data, const Plan *plan)
{
    return is_cross_product(data, plan) ? WALK_STOP : WALK_CONTINUE;
}

bool statement_has_cross_product(Ctx *cx, const Statement *statement)
{
    return !statement_walk(cx, statement, stop_at_cross_product, cx);
}
