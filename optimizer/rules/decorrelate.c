/* Turn each subquery into joins, in the shapes that Hive gives them.
 *
 *   WHERE x IN (q), WHERE EXISTS (q)   =>  a semi join
 *   WHERE NOT EXISTS (q)               =>  an anti join
 *   (q) as a value                     =>  a left join, which checks for a second row if it must
 *   x IN (q) anywhere else             =>  a left join with q's distinct values; where NULL and
 *                                          FALSE differ, also one with q's counts of rows and NULLs
 *   x > ALL (q), x > ANY (q)           =>  a join with q's extreme value and its counts
 *
 * The join with the counts has no key, which is why strict mode calls NOT IN a cartesian product.
 */
#include "optimizer/rules/correlation.h"
#include "optimizer/rules/simplify.h"

typedef struct {
    Optimizer *optimizer;
    Ctx *cx;
    const Plan *rows;   /* the node's input, before any join: what subqueries are correlated to */
    const Plan *joined; /* the same with the joins made so far */
} Unnester;

static void join_with(Unnester *unnester, JoinKind kind, JoinCause cause, Lifted lifted, Span span)
{
    PlanJoin like = {PLAN_BASE(JOIN, span), .cause = cause};
    unnester->joined = plan_join_like(unnester->cx, &like, kind, unnester->joined, lifted.plan,
                                      expr_and(unnester->cx, lifted.predicates));
}

static Lifted lift(const Unnester *unnester, const Plan *subquery)
{
    return lift_correlation(unnester->optimizer, unnester->rows, subquery);
}

static const Plan *beneath_projects(const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_SORT)
        plan = plan_input(plan);
    return plan;
}

/* The aggregate of a subquery like SELECT 2 * max(x) FROM ..., which has exactly one row. */
static const PlanAggregate *sole_row_aggregate(const Plan *plan)
{
    const PlanAggregate *aggregate = plan_as_aggregate(beneath_projects(plan));
    return aggregate && !aggregate->keys.count && !aggregate->sets.count ? aggregate : NULL;
}

/* Joins each outer row with its aggregates, and maps their columns to their values. */
static void join_aggregates(Unnester *unnester, Lifted input, const PlanAggregate *aggregate,
                            JoinCause cause, ColumnMap *values)
{
    Ctx *cx = unnester->cx;
    bool is_correlated = input.predicates.count;
    Lifted grouped = group_lifted(unnester->optimizer, unnester->rows, input, *aggregate);
    join_with(unnester, is_correlated ? JOIN_LEFT : JOIN_INNER, cause, grouped,
              aggregate->base.span);
    for (uint32_t i = 0; is_correlated && i < aggregate->calls.count; i++)
        column_map_put(cx, values, aggregate->calls.items[i].id,
                       value_over_no_rows(cx, &aggregate->calls.items[i]));
}

static const Expr *unnest_scalar(Unnester *unnester, const Subquery *subquery, Span span)
{
    Ctx *cx = unnester->cx;
    const Expr *value = expr_column(cx, subquery->column, span);
    const Plan *plan = subquery->plan;
    const PlanAggregate *aggregate = sole_row_aggregate(plan);
    if (!aggregate || colset_overlaps(plan_reads(cx, &aggregate->base), unnester->rows->output)) {
        JoinKind kind = plan_has_at_most_one_row(plan) ? JOIN_LEFT : JOIN_SINGLE;
        join_with(unnester, kind, JOIN_FOR_SCALAR_SUBQUERY, lift(unnester, plan), span);
        return value;
    }

    /* What is computed from the aggregates moves above the join, where a missing count is 0. */
    for (; plan != &aggregate->base; plan = plan_input(plan)) {
        ColumnMap computed = {0};
        for (uint32_t i = 0; plan->kind == PLAN_PROJECT && i < plan_as_project(plan)->items.count;
             i++) {
            const Assignment *item = &plan_as_project(plan)->items.items[i];
            column_map_put(cx, &computed, item->id, item->value);
        }
        value = expr_substitute(cx, value, &computed);
    }
    PlanAggregate placed = *aggregate;
    placed.base.span = span;
    ColumnMap values = {0};
    join_aggregates(unnester, lift(unnester, plan_input(plan)), &placed, JOIN_FOR_SCALAR_SUBQUERY,
                    &values);
    return expr_substitute(cx, value, &values);
}

/* Left-joins one row for each distinct `key` that matches, and returns whether there was one. */
static const Expr *join_for_match(Unnester *unnester, Lifted lifted, const Expr *key,
                                  const Expr *operand, Span span)
{
    Ctx *cx = unnester->cx;
    PlanAggregate distinct = {PLAN_BASE(AGGREGATE, span)};
    if (!key)
        key = add_column(cx, &lifted.plan, expr_boolean(cx, true, span));
    vec_push(cx->arena, &distinct.keys, (Assignment){key->column, key});
    lifted = group_lifted(unnester->optimizer, unnester->rows, lifted, distinct);
    if (operand)
        vec_push(cx->arena, &lifted.predicates, expr_call(cx, FN_EQ, EXPRS(operand, key), span));
    join_with(unnester, JOIN_LEFT, JOIN_FOR_SUBQUERY, lifted, span);
    return expr_is_not_null(cx, key);
}

/* EXISTS looks only at whether there are rows. */
static const Plan *rows_of(const Plan *plan)
{
    for (;;) {
        const PlanLimit *limit = plan_as_limit(plan = beneath_projects(plan));
        if (!limit || !limit->count || limit->offset)
            return plan;
        plan = plan_input(plan);
    }
}

static const Expr *unnest_exists(Unnester *unnester, const Subquery *subquery, Span span)
{
    const Plan *plan = rows_of(subquery->plan);
    if (sole_row_aggregate(plan))
        return expr_boolean(unnester->cx, true, span);
    return join_for_match(unnester, lift(unnester, plan), NULL, NULL, span);
}

/* What decides ANY where no value is known to match. */
typedef struct {
    const Expr *is_empty, *has_null, *extreme;
} Summary;

static Summary join_summary(Unnester *unnester, const Subquery *subquery, FunctionId extreme,
                            Span span)
{
    Ctx *cx = unnester->cx;
    ColumnMap renamed = {0}, values = {0};
    Lifted input = lift(unnester, plan_copy(cx, subquery->plan, &renamed));
    const Expr *column = column_map_get(&renamed, subquery->column);
    PlanAggregate aggregate = {PLAN_BASE(AGGREGATE, span)};
    const Expr *rows = add_aggregate(cx, &aggregate.calls, FN_COUNT, (Exprs){0}, span);
    const Expr *present = add_aggregate(cx, &aggregate.calls, FN_COUNT, EXPRS(column), span);
    Summary summary = {0};
    if (extreme != FN_OTHER)
        summary.extreme = add_aggregate(cx, &aggregate.calls, extreme, EXPRS(column), span);
    join_aggregates(unnester, input, &aggregate, JOIN_FOR_NOT_IN, &values);
    rows = expr_substitute(cx, rows, &values);
    present = expr_substitute(cx, present, &values);
    summary.is_empty =
        expr_call(cx, FN_EQ, EXPRS(rows, expr_integer(cx, rows->type, 0, span)), span);
    summary.has_null = expr_call(cx, FN_LT, EXPRS(present, rows), span);
    return summary;
}

/* `only_truth` says that the consumer treats NULL as FALSE. */
static const Expr *unnest_any(Unnester *unnester, const Subquery *subquery, FunctionId comparison,
                              const Expr *operand, bool only_truth, Span span)
{
    Ctx *cx = unnester->cx;
    if (sole_row_aggregate(subquery->plan))
        return expr_call(cx, comparison, EXPRS(operand, unnest_scalar(unnester, subquery, span)),
                         span);

    Summary summary = {0};
    const Expr *matches;
    if (comparison == FN_EQ) {
        if (!only_truth)
            summary = join_summary(unnester, subquery, FN_OTHER, span);
        matches = join_for_match(unnester, lift(unnester, subquery->plan),
                                 expr_column(cx, subquery->column, span), operand, span);
    } else {
        bool wants_least = comparison == FN_GT || comparison == FN_GE;
        summary = join_summary(unnester, subquery, wants_least ? FN_MIN : FN_MAX, span);
        matches = expr_call(cx, comparison, EXPRS(operand, summary.extreme), span);
    }
    if (only_truth)
        return matches;
    const Expr *no = expr_boolean(cx, false, span), *unknown = expr_null(cx, no->type, span);
    const Expr *is_open =
        expr_or(cx, EXPRS(expr_call(cx, FN_IS_NULL, EXPRS(operand), span), summary.has_null));
    return expr_call(
        cx, FN_WHEN,
        EXPRS(summary.is_empty, no, matches, expr_boolean(cx, true, span), is_open, unknown, no),
        span);
}

static const Expr *unnest(Unnester *unnester, const Expr *expr, bool only_truth);

static const Expr *unnest_value(void *data, const Expr *expr)
{
    return unnest(data, expr, false);
}

static const Expr *unnest_truth(void *data, const Expr *expr)
{
    return unnest(data, expr, true);
}

static const Expr *unnest(Unnester *unnester, const Expr *expr, bool only_truth)
{
    Ctx *cx = unnester->cx;
    if (!expr->has_subquery)
        return expr;
    bool passes_truth =
        only_truth && (expr_is_call(expr, FN_AND) ||
                       (expr_is_call(expr, FN_OR) && !predicts_hive(unnester->optimizer)));
    expr = expr_map_args(cx, expr, passes_truth ? unnest_truth : unnest_value, unnester);
    if (expr->kind != EXPR_SUBQUERY)
        return expr;
    const Subquery *subquery = expr->subquery;
    switch (subquery->kind) {
    case SUBQUERY_SCALAR:
        return unnest_scalar(unnester, subquery, expr->span);
    case SUBQUERY_EXISTS:
        return unnest_exists(unnester, subquery, expr->span);
    case SUBQUERY_ANY:
        return unnest_any(unnester, subquery, subquery->comparison, expr->args[0], only_truth,
                          expr->span);
    case SUBQUERY_ALL:
        break;
    }
    return expr_not(cx, unnest_any(unnester, subquery, comparison_negated(subquery->comparison),
                                   expr->args[0], false, expr->span));
}

/* Applies a whole conjunct of a filter as a semi or an anti join, if it is one. */
static bool join_as_filter(Unnester *unnester, const Expr *conjunct)
{
    Ctx *cx = unnester->cx;
    bool negated = expr_is_call(conjunct, FN_NOT);
    const Expr *test = negated ? conjunct->args[0] : conjunct;
    if (test->kind != EXPR_SUBQUERY)
        return false;
    const Subquery *subquery = test->subquery;
    bool is_in = subquery->kind == SUBQUERY_ANY && subquery->comparison == FN_EQ && !negated &&
                 !test->args[0]->has_subquery;
    if (!is_in && subquery->kind != SUBQUERY_EXISTS)
        return false;
    const Plan *plan = is_in ? subquery->plan : rows_of(subquery->plan);
    if (sole_row_aggregate(plan))
        return false;
    Lifted lifted = lift(unnester, plan);
    if (is_in)
        vec_push(cx->arena, &lifted.predicates,
                 expr_call(cx, FN_EQ,
                           EXPRS(test->args[0], expr_column(cx, subquery->column, test->span)),
                           test->span));
    join_with(unnester, negated ? JOIN_ANTI : JOIN_SEMI, JOIN_FOR_SUBQUERY, lifted, test->span);
    return true;
}

static const Plan *unnest_filter(Optimizer *optimizer, const PlanFilter *filter)
{
    Ctx *cx = optimizer->cx;
    Exprs plain = {0}, remaining = {0}, conjuncts = expr_conjuncts(cx, filter->predicate);
    bool stays_whole = filter->predicate->varies && stops_at_varying_filter(optimizer);
    VEC_FOREACH (conjunct, conjuncts)
        if (!(*conjunct)->has_subquery && !stays_whole &&
            colset_is_subset((*conjunct)->columns, filter->base.output))
            vec_push(cx->arena, &plain, *conjunct);
        else if (!(*conjunct)->has_subquery)
            vec_push(cx->arena, &remaining, *conjunct);

    const Plan *rows = plan_filter(cx, plan_input(&filter->base), expr_and(cx, plain));
    if (rows->kind == PLAN_FILTER &&
        expr_is_boolean(simplify_predicate(cx, plan_as_filter(rows)->predicate), false))
        return rows;
    Unnester unnester = {optimizer, cx, rows, rows};
    VEC_FOREACH (conjunct, conjuncts)
        if ((*conjunct)->has_subquery && !join_as_filter(&unnester, *conjunct))
            vec_push(cx->arena, &remaining, unnest(&unnester, *conjunct, true));
    return plan_filter(cx, unnester.joined, expr_and(cx, remaining));
}

static const Plan *decorrelate_subquery(void *data, const Plan *plan)
{
    return rule_decorrelate(data, plan);
}

const Plan *rule_decorrelate(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    if (!plan->has_subquery)
        return plan;
    plan = rewrite_inputs(optimizer, plan, rule_decorrelate);
    plan = plan_map_subqueries(cx, plan, decorrelate_subquery, optimizer);
    if (!plan->has_subquery)
        return plan;
    if (plan->kind == PLAN_FILTER)
        return unnest_filter(optimizer, plan_as_filter(plan));

    /* The binder allows subqueries only in nodes with one input. */
    Unnester unnester = {optimizer, cx, plan_input(plan), plan_input(plan)};
    plan = plan_map_exprs(cx, plan, unnest_value, &unnester);
    return plan_with_input(cx, plan, unnester.joined);
}
