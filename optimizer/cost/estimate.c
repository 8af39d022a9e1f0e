/* Row counts, operator by operator. */
#include "optimizer/cost/estimate.h"

#include <math.h>

#define MOST_ROWS 1e18
enum { ASSUMED_ROWS_PER_CALL = 5 };

static void define(Ctx *cx, ColumnId id, ColumnEstimate column, double rows)
{
    column.source_rows = fmax(1, rows);
    column.distinct = fmin(column.distinct, column.source_rows);
    column.domain = fmin(column.domain, column.source_rows);
    *estimate_column(cx, id) = column;
}

static void define_unique(Ctx *cx, ColumnId id, double rows)
{
    define(cx, id, *estimate_column(cx, id), rows);
}

static void define_computed(Ctx *cx, Assignments items)
{
    VEC_FOREACH (item, items)
        *estimate_column(cx, item->id) = estimate_value(cx, item->value);
}

static double filter_rows(Ctx *cx, const PlanFilter *filter, double rows)
{
    const PlanScan *scan = plan_as_scan(plan_input(&filter->base));
    Exprs conjuncts = expr_conjuncts(cx, filter->predicate);
    double share = scan && scan->partitions ? 1 : predicate_selectivity(cx, filter->predicate);
    VEC_FOREACH (conjunct, conjuncts) {
        if (scan && scan->partitions && !is_applied_by_pruning(cx, scan, *conjunct))
            share *= predicate_selectivity(cx, *conjunct);
        narrow_column(cx, *conjunct);
    }
    return rows * share;
}

static double matched_share(Ctx *cx, JoinKeys keys, double pairs, double left_rows,
                            double right_rows)
{
    double right_values = 1;
    VEC_FOREACH (key, keys)
        right_values *= estimate_value(cx, key->right).distinct;
    double matches_per_row = pairs / fmax(1, left_rows),
           repeats = right_rows / fmin(fmax(1, right_rows), right_values);
    return fmin(1, keys.count ? matches_per_row / fmax(1, repeats) : matches_per_row);
}

static double join_rows(Ctx *cx, const PlanJoin *join)
{
    double left = estimate_rows(cx, join->base.inputs[0]),
           right = estimate_rows(cx, join->base.inputs[1]);
    Exprs rest = {0};
    JoinKeys keys = join_keys(cx, join, &rest);
    double pairs = left * right * key_selectivity(cx, keys, left, right);
    VEC_FOREACH (conjunct, rest)
        pairs *= residual_selectivity(cx, *conjunct);
    switch (join->kind) {
    case JOIN_INNER:
        return pairs;
    case JOIN_LEFT:
        return fmax(pairs, left);
    case JOIN_RIGHT:
        return fmax(pairs, right);
    case JOIN_FULL:
        return fmax(pairs, left) + fmax(0, right - pairs);
    case JOIN_SEMI:
        return left * matched_share(cx, keys, pairs, left, right);
    case JOIN_ANTI:
        return left * fmax(0.1, 1 - matched_share(cx, keys, pairs, left, right));
    case JOIN_SINGLE:
        break;
    }
    return left;
}

/* Keys from one table have no more combinations than it has rows. */
static double group_count(Ctx *cx, const PlanAggregate *aggregate, uint64_t absent, double rows)
{
    double groups = 1, run = 1, run_rows = 0;
    for (uint32_t k = 0; k < aggregate->keys.count; k++) {
        if (absent && absent >> (aggregate->keys.count - 1 - k) & 1)
            continue;
        const ColumnEstimate *key = estimate_column(cx, aggregate->keys.items[k].id);
        if (key->source_rows != run_rows) {
            groups = fmin(groups * run, MOST_ROWS);
            run = 1;
            run_rows = key->source_rows;
        }
        run = fmin(run * key->distinct, fmax(run_rows, key->distinct));
    }
    return fmin(groups * run, rows);
}

static double aggregate_rows(Ctx *cx, const PlanAggregate *aggregate, double rows)
{
    enum { MOST_SETS_COUNTED = 64 };
    define_computed(cx, aggregate->keys);
    uint32_t sets = aggregate->sets.count,
             counted = sets < MOST_SETS_COUNTED ? sets : MOST_SETS_COUNTED;
    double groups = sets ? 0 : aggregate->keys.count ? group_count(cx, aggregate, 0, rows) : 1;
    for (uint32_t i = 0; i < counted; i++)
        groups += group_count(cx, aggregate, aggregate->sets.items[i], rows) * sets / counted;
    VEC_FOREACH (key, aggregate->keys)
        if (key->value->kind != EXPR_COLUMN || key->value->column != key->id)
            define_unique(cx, key->id, groups);
    VEC_FOREACH (call, aggregate->calls)
        define_unique(cx, call->id, groups);
    if (sets)
        define_unique(cx, aggregate->grouping_id, sets);
    return groups;
}

static double union_rows(Ctx *cx, const PlanSetOperation *set)
{
    double rows = 0;
    for (uint32_t i = 0; i < set->base.input_count; i++)
        rows += estimate_rows(cx, set->base.inputs[i]);
    for (uint32_t c = 0; c < set->columns.count; c++) {
        ColumnEstimate column = *estimate_column(cx, set->sources[c]);
        for (uint32_t i = 1; i < set->base.input_count; i++) {
            const ColumnEstimate *other =
                estimate_column(cx, set->sources[i * set->columns.count + c]);
            column.distinct =
                other->distinct == 1 ? column.distinct + 1 : fmax(column.distinct, other->distinct);
            column.domain = fmax(fmax(column.domain, other->domain), column.distinct);
            column.width = fmax(column.width, other->width);
        }
        define(cx, set->columns.items[c], column, rows);
    }
    return rows;
}

static Estimate reference_estimate(Ctx *cx, const PlanReference *reference)
{
    Estimate shared = *estimate(cx, reference->shared->plan);
    for (uint32_t i = 0; i < reference->columns.count; i++)
        *estimate_column(cx, reference->columns.items[i]) =
            *estimate_column(cx, reference->sources.items[i]);
    return shared;
}

static double define_all(Ctx *cx, ColumnIds columns, double rows)
{
    VEC_FOREACH (id, columns)
        define_unique(cx, *id, rows);
    return rows;
}

static double rows_of(Ctx *cx, const Plan *plan, double input)
{
    switch (plan->kind) {
    case PLAN_VALUES:
        return define_all(cx, plan_as_values(plan)->columns, plan_as_values(plan)->row_count);
    case PLAN_FILTER:
        return filter_rows(cx, plan_as_filter(plan), input);
    case PLAN_PROJECT:
        define_computed(cx, plan_as_project(plan)->items);
        break;
    case PLAN_JOIN:
        return join_rows(cx, plan_as_join(plan));
    case PLAN_AGGREGATE:
        return aggregate_rows(cx, plan_as_aggregate(plan), input);
    case PLAN_WINDOW:
        VEC_FOREACH (call, plan_as_window(plan)->calls)
            define_unique(cx, call->function.id, input);
        break;
    case PLAN_SORT:
        return plan_as_sort(plan)->top == NO_LIMIT ? input
                                                   : fmin(input, (double)plan_as_sort(plan)->top);
    case PLAN_LIMIT:
        return plan_as_limit(plan)->unknown ? input
                                            : fmin(input, (double)plan_as_limit(plan)->count);
    case PLAN_SET_OPERATION:
        return union_rows(cx, plan_as_set_operation(plan));
    case PLAN_GENERATE:
        return define_all(cx, plan_as_generate(plan)->columns, input * ASSUMED_ROWS_PER_CALL);
    case PLAN_TRANSFORM:
        return define_all(cx, plan_as_transform(plan)->columns, input);
    case PLAN_SCAN:
    case PLAN_REFERENCE:
        break;
    }
    return input;
}

const Estimate *estimate(Ctx *cx, const Plan *plan)
{
    if (plan->estimate)
        return plan->estimate;
    ctx_check_depth(cx);
    Estimate *result = NEW(cx, Estimate);
    if (plan->kind == PLAN_SCAN)
        *result = estimate_scan(cx, plan_as_scan(plan));
    else if (plan->kind == PLAN_REFERENCE)
        *result = reference_estimate(cx, plan_as_reference(plan));
    for (uint32_t i = 0; i < plan->input_count; i++)
        result->assumed |= estimate(cx, plan->inputs[i])->assumed;
    double input = plan->input_count ? estimate_rows(cx, plan_input(plan)) : result->rows;
    double rows = fmin(rows_of(cx, plan, input), MOST_ROWS);
    result->rows = rows > 0 ? fmax(1, rows) : 0;
    return ((Plan *)plan)->estimate = result;
}
