/* Correlated predicates rise through filters, projections and joins as they are. To pass a
 * grouping, a window or a limit they must be equalities, whose inner sides become extra keys. Any
 * other predicate is first applied to the distinct outer values (the domain), which leaves an
 * equality. */
#include "optimizer/rules/correlation.h"

#include "analyzer/plan/evaluate.h"

typedef struct {
    Optimizer *optimizer;
    Ctx *cx;
    const Plan *outer;
} Lifter;

static ColSet columns_of(Ctx *cx, Exprs exprs)
{
    ColSet columns = {0};
    VEC_FOREACH (expr, exprs)
        columns = colset_union(cx->arena, columns, (*expr)->columns);
    return columns;
}

/* The distinct values of some outer columns, under new ids, paired with the outer rows. */
static Lifted domain_of(const Lifter *lifter, ColSet columns, ColumnMap *to_domain, Span span)
{
    Ctx *cx = lifter->cx;
    ColumnMap renamed = {0};
    const Plan *copy = plan_copy(cx, lifter->outer, &renamed);
    Lifted domain = {0};
    ColSet keys = {0};
    COLSET_FOREACH (id, columns) {
        const Expr *inner = column_map_get(&renamed, id);
        column_map_put(cx, to_domain, id, inner);
        keys = colset_union(cx->arena, keys, inner->columns);
        const Expr *same =
            expr_call(cx, FN_NULL_SAFE_EQ, EXPRS(inner, expr_column(cx, id, span)), span);
        if (!same) {
            diag_report(cx, DIAG_UNSUPPORTED, span,
                        "this subquery is correlated through a value that cannot be compared");
            lifter->optimizer->failed = true;
            continue;
        }
        vec_push(cx->arena, &domain.predicates, same);
    }
    domain.plan = plan_group(cx, copy, keys, (AggregateCalls){0}, span);
    return domain;
}

static const Plan *join_for_subquery(Ctx *cx, JoinKind kind, const Plan *left, const Plan *right,
                                     const Expr *condition, Span span)
{
    PlanJoin like = {PLAN_BASE(JOIN, span), .cause = JOIN_FOR_SUBQUERY};
    return plan_join_like(cx, &like, kind, left, right, condition);
}

static Lifted through_domain(const Lifter *lifter, Lifted lifted, ColSet also, ColumnMap *to_domain)
{
    Ctx *cx = lifter->cx;
    Span span = lifted.plan->span;
    ColSet read = colset_union(cx->arena, also, columns_of(cx, lifted.predicates));
    Lifted domain = domain_of(lifter, colset_intersect(cx->arena, read, lifter->outer->output),
                              to_domain, span);
    const Expr *condition = expr_substitute(cx, expr_and(cx, lifted.predicates), to_domain);
    domain.plan = join_for_subquery(cx, JOIN_INNER, lifted.plan, domain.plan, condition, span);
    return domain;
}

/* Makes each predicate an equality with an inner column, or one on the outer row alone. */
static Lifted as_equalities(const Lifter *lifter, Lifted lifted, ColSet *keys)
{
    Ctx *cx = lifter->cx;
    Lifted result = {lifted.plan, {0}};
    *keys = (ColSet){0};
    VEC_FOREACH (predicate, lifted.predicates) {
        const Expr *kept = *predicate;
        JoinKey key;
        if (join_key_of(kept, lifted.plan->output, lifter->outer->output, &key)) {
            if (key.left->kind != EXPR_COLUMN) {
                key.left = add_column(cx, &result.plan, key.left);
                kept =
                    expr_call(cx, kept->call->function->id, EXPRS(key.left, key.right), kept->span);
            }
            *keys = colset_union(cx->arena, *keys, key.left->columns);
        } else if (colset_overlaps(kept->columns, lifted.plan->output)) {
            return as_equalities(
                lifter, through_domain(lifter, lifted, (ColSet){0}, &(ColumnMap){0}), keys);
        }
        vec_push(cx->arena, &result.predicates, kept);
    }
    return result;
}

static Lifted group_by_outer_row(const Lifter *lifter, Lifted lifted, PlanAggregate grouping)
{
    Ctx *cx = lifter->cx;
    ColSet keys;
    lifted = as_equalities(lifter, lifted, &keys);
    VEC_FOREACH (key, grouping.keys)
        keys = colset_minus(cx->arena, keys, colset_of(key->id));
    grouping.keys.capacity = 0;
    COLSET_FOREACH (id, keys)
        vec_push(cx->arena, &grouping.keys,
                 (Assignment){id, expr_column(cx, id, grouping.base.span)});
    lifted.plan = plan_over(cx, &grouping, lifted.plan);
    return lifted;
}

const Expr *value_over_no_rows(Ctx *cx, const AggregateCall *call)
{
    const Expr *column = expr_column(cx, call->id, call->call->span);
    Value empty = aggregate_of_no_rows(cx, call->call);
    if (empty.is_null)
        return column;
    const Expr *otherwise = expr_constant(cx, column->type, empty, column->span);
    return expr_call(cx, FN_COALESCE, EXPRS(column, otherwise), column->span);
}

/* An aggregate with no keys gives a row even where there were none, so the domain must supply it.
 */
static Lifted lift_global_aggregate(const Lifter *lifter, Lifted input, PlanAggregate aggregate)
{
    Ctx *cx = lifter->cx;
    AggregateCalls calls = aggregate.calls;
    Assignments results = {0};
    aggregate.calls = (AggregateCalls){0};
    VEC_FOREACH (call, calls) {
        AggregateCall inner = *call;
        inner.id = column_clone(cx, call->id);
        vec_push(cx->arena, &aggregate.calls, inner);
        vec_push(cx->arena, &results, (Assignment){call->id, value_over_no_rows(cx, &inner)});
    }
    Lifted grouped = group_by_outer_row(lifter, input, aggregate);
    ColumnMap to_domain = {0};
    Span span = aggregate.base.span;
    ColSet read = columns_of(cx, grouped.predicates);
    Lifted domain = domain_of(lifter, colset_intersect(cx->arena, read, lifter->outer->output),
                              &to_domain, span);
    const Expr *condition = expr_substitute(cx, expr_and(cx, grouped.predicates), &to_domain);
    domain.plan = join_for_subquery(cx, JOIN_LEFT, domain.plan, grouped.plan, condition, span);
    domain.plan = plan_project(cx, domain.plan, results);
    return domain;
}

static void partition_by(Ctx *cx, PlanWindow *window, ColSet keys)
{
    window->partition_by.capacity = 0;
    COLSET_FOREACH (id, keys)
        vec_push(cx->arena, &window->partition_by, expr_column(cx, id, window->base.span));
}

/* A limit for each outer row is a filter on a row number. */
static Lifted lift_limit(const Lifter *lifter, Lifted input, const PlanLimit *limit)
{
    Ctx *cx = lifter->cx;
    Span span = limit->base.span;
    ColSet keys;
    input = as_equalities(lifter, input, &keys);
    PlanWindow window = {PLAN_BASE(WINDOW, span)};
    partition_by(cx, &window, keys);
    const PlanSort *sort = plan_as_sort(plan_input(&limit->base));
    if (sort)
        window.order_by = sort->keys;
    AggregateCalls calls = {0};
    const Expr *number = add_aggregate(cx, &calls, FN_ROW_NUMBER, (Exprs){0}, span);
    vec_push(cx->arena, &window.calls,
             (WindowCall){calls.items[0], {false, -FRAME_UNBOUNDED, FRAME_UNBOUNDED}, false});
    const Expr *first = expr_integer(cx, T_BIGINT, limit->offset + 1, span);
    const Expr *last = expr_integer(cx, T_BIGINT, limit->offset + limit->count, span);
    input.plan = plan_filter(cx, plan_over(cx, &window, input.plan),
                             expr_call(cx, FN_BETWEEN, EXPRS(number, first, last), span));
    return input;
}

/* Moves the conjuncts that read the outer row to `lifted`, and returns the rest. */
static const Expr *split_correlated(const Lifter *lifter, const Expr *predicate, Lifted *lifted)
{
    Ctx *cx = lifter->cx;
    Exprs local = {0}, conjuncts = expr_conjuncts(cx, predicate);
    VEC_FOREACH (conjunct, conjuncts) {
        bool is_correlated = colset_overlaps((*conjunct)->columns, lifter->outer->output);
        vec_push(cx->arena, is_correlated ? &lifted->predicates : &local, *conjunct);
    }
    return expr_and(cx, local);
}

static Lifted refuse(const Lifter *lifter, const Plan *plan, const char *place)
{
    diag_report(lifter->cx, DIAG_SUBQUERY_NOT_PLANNED, plan->span,
                "a subquery cannot read the enclosing query's columns %s", place);
    lifter->optimizer->failed = true;
    return (Lifted){plan_empty(lifter->cx, plan->output, plan->span), {0}};
}

static Lifted lift(const Lifter *lifter, const Plan *plan);

static Lifted lift_join(const Lifter *lifter, const PlanJoin *join)
{
    Ctx *cx = lifter->cx;
    Lifted left = lift(lifter, join->base.inputs[0]), right = lift(lifter, join->base.inputs[1]);
    bool reads_outer = colset_overlaps(join->condition->columns, lifter->outer->output);
    if ((left.predicates.count && join_pads_left(join->kind)) ||
        (join->kind != JOIN_INNER && (right.predicates.count || reads_outer)))
        return refuse(lifter, &join->base, "in an outer or a semi join");
    VEC_FOREACH (predicate, right.predicates)
        vec_push(cx->arena, &left.predicates, *predicate);
    const Expr *condition = split_correlated(lifter, join->condition, &left);
    left.plan = plan_join_like(cx, join, join->kind, left.plan, right.plan, condition);
    return left;
}

typedef struct {
    Ctx *cx;
    ColumnMap replacements;
} Substitution;

static const Expr *substitute(void *data, const Expr *expr)
{
    Substitution *substitution = data;
    return expr_substitute(substitution->cx, expr, &substitution->replacements);
}

static Lifted lift_above(const Lifter *lifter, const Plan *plan, Lifted input)
{
    Ctx *cx = lifter->cx;
    switch (plan->kind) {
    case PLAN_AGGREGATE:
        if (plan_as_aggregate(plan)->sets.count)
            return refuse(lifter, plan, "beneath grouping sets");
        if (!plan_as_aggregate(plan)->keys.count)
            return lift_global_aggregate(lifter, input, *plan_as_aggregate(plan));
        return group_by_outer_row(lifter, input, *plan_as_aggregate(plan));
    case PLAN_WINDOW: {
        ColSet keys;
        PlanWindow window = *plan_as_window(plan);
        input = as_equalities(lifter, input, &keys);
        partition_by(cx, &window, keys);
        input.plan = plan_over(cx, &window, input.plan);
        return input;
    }
    case PLAN_LIMIT:
        return lift_limit(lifter, input, plan_as_limit(plan));
    case PLAN_SORT:
        return input;
    case PLAN_PROJECT:
    case PLAN_GENERATE:
        input.plan = plan_over(cx, plan, input.plan);
        return input;
    default:
        return refuse(lifter, plan, "here");
    }
}

static Lifted lift(const Lifter *lifter, const Plan *plan)
{
    Ctx *cx = lifter->cx;
    ctx_check_depth(cx);
    if (colset_is_empty(plan->outer))
        return (Lifted){plan, {0}};
    if (plan->kind == PLAN_JOIN)
        return lift_join(lifter, plan_as_join(plan));
    if (plan->input_count != 1)
        return refuse(lifter, plan, "here");

    Lifted input = lift(lifter, plan_input(plan));
    if (plan->kind == PLAN_FILTER) {
        const Expr *local = split_correlated(lifter, plan_as_filter(plan)->predicate, &input);
        input.plan = plan_filter(cx, input.plan, local);
        return input;
    }
    ColSet read = colset_intersect(cx->arena, plan_reads(cx, plan), lifter->outer->output);
    if (!colset_is_empty(read)) {
        Substitution to_domain = {cx, {0}};
        input = through_domain(lifter, input, read, &to_domain.replacements);
        plan = plan_map_exprs(cx, plan, substitute, &to_domain);
    }
    return lift_above(lifter, plan, input);
}

Lifted lift_correlation(Optimizer *optimizer, const Plan *outer, const Plan *subquery)
{
    return lift(&(Lifter){optimizer, optimizer->cx, outer}, subquery);
}

Lifted group_lifted(Optimizer *optimizer, const Plan *outer, Lifted lifted, PlanAggregate grouping)
{
    return group_by_outer_row(&(Lifter){optimizer, optimizer->cx, outer}, lifted, grouping);
}
