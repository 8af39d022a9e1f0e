/* Group before a join, where that leaves the join far fewer rows.
 *
 *   Group(name; sum(x), Join(sales, people))
 *       =>  Group(name; sum(s), Join(Group(person; s := sum(x), sales), people))
 *
 * The early grouping keeps every column that the join or the late keys read, so rows of one early
 * group share their fate. */
#include "optimizer/cost/estimate.h"
#include "optimizer/rules/rule.h"

/* Grouping must shrink the rows by this much, and the join must keep this share of them: otherwise
 * the join is the cheaper way to be rid of rows. */
#define LEAST_SHRINKING 4.0
#define LEAST_KEPT 0.5
#define LEAST_ROWS 1e4

/* The aggregate that merges results of this one, or FN_OTHER. Sums of doubles are left alone, since
 * their last digits depend on the order. */
static FunctionId merger_of(const AggregateCall *item)
{
    const Expr *call = item->call;
    if (item->distinct || call->varies || call->kind != EXPR_CALL)
        return FN_OTHER;
    FunctionId id = call->call->function->id;
    if (id == FN_COUNT || (id == FN_SUM && call->type->kind != TYPE_DOUBLE))
        return FN_SUM;
    return id == FN_MIN || id == FN_MAX ? id : FN_OTHER;
}

const Plan *merge_aggregates(Ctx *cx, const PlanAggregate *like, Assignments keys, Exprs partials,
                             const Plan *input)
{
    PlanAggregate late = *like;
    Assignments results = {0};
    late.keys = keys;
    late.calls = (AggregateCalls){0};
    for (uint32_t i = 0; i < like->calls.count; i++) {
        const AggregateCall *item = &like->calls.items[i];
        Span span = item->call->span;
        const Expr *merged =
            add_aggregate(cx, &late.calls, merger_of(item), EXPRS(partials.items[i]), span);
        if (expr_is_call(item->call, FN_COUNT) && !keys.count)
            merged = expr_call(cx, FN_COALESCE, EXPRS(merged, expr_integer(cx, T_BIGINT, 0, span)),
                               span);
        vec_push(cx->arena, &results,
                 (Assignment){item->id, expr_assign(cx, merged, item->call->type)});
    }
    return plan_project(cx, plan_over(cx, &late, input), results);
}

bool aggregates_can_merge(const PlanAggregate *aggregate)
{
    VEC_FOREACH (item, aggregate->calls)
        if (merger_of(item) == FN_OTHER)
            return false;
    return !aggregate->sets.count;
}

static bool can_be_keys(Ctx *cx, ColSet columns)
{
    COLSET_FOREACH (id, columns) {
        const Type *type = column_type(cx, id);
        if (!type_is_primitive(type) || type->kind == TYPE_DOUBLE || type->kind == TYPE_FLOAT)
            return false;
    }
    return !colset_is_empty(columns);
}

typedef struct {
    Ctx *cx;
    const PlanAggregate *aggregate;
    ColSet arguments;
    Exprs partials;
} Pushing;

static const Plan *group_early(Pushing *pushing, const Plan *input, ColSet keys)
{
    Ctx *cx = pushing->cx;
    AggregateCalls calls = {0};
    pushing->partials.count = 0;
    VEC_FOREACH (item, pushing->aggregate->calls) {
        ColumnId id = column_clone(cx, item->id);
        vec_push(cx->arena, &calls, (AggregateCall){id, item->call, false});
        vec_push(cx->arena, &pushing->partials, expr_column(cx, id, item->call->span));
    }
    return plan_group(cx, input, keys, calls, pushing->aggregate->base.span);
}

/* The join with a grouping somewhere beneath it, as deep as pays; or NULL. */
static const Plan *push_beneath(Pushing *pushing, const Plan *plan, ColSet needed)
{
    Ctx *cx = pushing->cx;
    ctx_check_depth(cx);
    const PlanJoin *join = plan_as_join(plan);
    if (!join || join->kind != JOIN_INNER || join->condition->varies)
        return NULL;
    uint32_t side = estimate_rows(cx, plan->inputs[1]) > estimate_rows(cx, plan->inputs[0]);
    const Plan *inputs[2] = {plan->inputs[0], plan->inputs[1]}, *input = inputs[side];
    const Estimate *size = estimate(cx, input);
    if (!colset_is_subset(pushing->arguments, input->output) || size->assumed ||
        size->rows < LEAST_ROWS || estimate_rows(cx, plan) < LEAST_KEPT * size->rows)
        return NULL;
    ColSet keys = colset_intersect(
        cx->arena, colset_union(cx->arena, needed, join->condition->columns), input->output);
    inputs[side] = push_beneath(pushing, input, keys);
    if (!inputs[side] && can_be_keys(cx, keys)) {
        const Plan *grouped = group_early(pushing, input, keys);
        inputs[side] = estimate_rows(cx, grouped) * LEAST_SHRINKING <= size->rows ? grouped : NULL;
    }
    return inputs[side] ? plan_with_inputs(cx, plan, inputs) : NULL;
}

const Plan *rule_aggregate_early(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    plan = rewrite_inputs(optimizer, plan, rule_aggregate_early);
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if (!aggregate || plan_input(plan)->kind != PLAN_JOIN || !aggregates_can_merge(aggregate))
        return plan;
    Pushing pushing = {.cx = cx, .aggregate = aggregate};
    ColSet keys = {0};
    VEC_FOREACH (item, aggregate->calls)
        pushing.arguments = colset_union(cx->arena, pushing.arguments, item->call->columns);
    VEC_FOREACH (key, aggregate->keys) {
        if (key->value->varies)
            return plan;
        keys = colset_union(cx->arena, keys, key->value->columns);
    }
    const Plan *input = push_beneath(&pushing, plan_input(plan), keys);
    return input ? merge_aggregates(cx, aggregate, aggregate->keys, pushing.partials, input) : plan;
}
