/* Builds plan nodes and derives their properties. */
#include "analyzer/plan/plan.h"

#include "analyzer/plan/walk.h"

static const size_t NODE_SIZES[] = {
#define PLAN_NODE(KIND, Struct, accessor) sizeof(Struct),
#include "analyzer/plan/plans.def"
#undef PLAN_NODE
};

static ColSet set_of(Ctx *cx, ColumnIds ids)
{
    return colset_from(cx->arena, ids.items, ids.count);
}

static ColSet project_output(Ctx *cx, const PlanProject *project)
{
    ColSetBuilder output = {0};
    colset_add_all(cx->arena, &output, plan_input(&project->base)->output);
    VEC_FOREACH (item, project->items)
        colset_add_all(cx->arena, &output, colset_of(item->id));
    return colset_finish(&output);
}

static ColSet aggregate_output(Ctx *cx, const PlanAggregate *aggregate)
{
    ColSetBuilder output = {0};
    VEC_FOREACH (key, aggregate->keys)
        colset_add_all(cx->arena, &output, colset_of(key->id));
    VEC_FOREACH (call, aggregate->calls)
        colset_add_all(cx->arena, &output, colset_of(call->id));
    if (aggregate->grouping_id)
        colset_add_all(cx->arena, &output, colset_of(aggregate->grouping_id));
    return colset_finish(&output);
}

static ColSet window_output(Ctx *cx, const PlanWindow *window)
{
    ColSet output = plan_input(&window->base)->output;
    VEC_FOREACH (call, window->calls)
        output = colset_union(cx->arena, output, colset_of(call->function.id));
    return output;
}

static ColSet derive_output(Ctx *cx, const Plan *plan)
{
    switch (plan->kind) {
    case PLAN_SCAN:
        return plan_as_scan(plan)->columns;
    case PLAN_VALUES:
        return set_of(cx, plan_as_values(plan)->columns);
    case PLAN_REFERENCE:
        return set_of(cx, plan_as_reference(plan)->columns);
    case PLAN_SET_OPERATION:
        return set_of(cx, plan_as_set_operation(plan)->columns);
    case PLAN_TRANSFORM:
        return set_of(cx, plan_as_transform(plan)->columns);
    case PLAN_PROJECT:
        return project_output(cx, plan_as_project(plan));
    case PLAN_AGGREGATE:
        return aggregate_output(cx, plan_as_aggregate(plan));
    case PLAN_WINDOW:
        return window_output(cx, plan_as_window(plan));
    case PLAN_GENERATE:
        return colset_union(cx->arena, plan_input(plan)->output,
                            set_of(cx, plan_as_generate(plan)->columns));
    case PLAN_JOIN:
        if (join_outputs_right(plan_as_join(plan)->kind))
            return colset_union(cx->arena, plan->inputs[0]->output, plan->inputs[1]->output);
        break;
    case PLAN_FILTER:
    case PLAN_SORT:
    case PLAN_LIMIT:
        break;
    }
    return plan_input(plan)->output;
}

typedef struct {
    Ctx *cx;
    Plan *plan;
} Derivation;

static void derive_from_expr(void *data, const Expr *expr)
{
    const Derivation *derivation = data;
    Plan *plan = derivation->plan;
    Arena *arena = derivation->cx->arena;
    plan->has_subquery |= expr->has_subquery;
    ColSet outside = expr->columns;
    for (uint32_t i = 0; i < plan->input_count && !colset_is_empty(outside); i++)
        outside = colset_minus(arena, outside, plan->inputs[i]->output);
    if (!colset_is_empty(outside))
        plan->outer = colset_union(arena, plan->outer, outside);
}

const Plan *plan_build(Ctx *cx, const Plan *node, const Plan *const *inputs, uint32_t input_count)
{
    Plan *plan = arena_copy(cx->arena, node, NODE_SIZES[node->kind]);
    *plan = (Plan){.kind = node->kind, .span = node->span, .input_count = input_count};
    plan->inputs = arena_copy(cx->arena, inputs, input_count * sizeof *inputs);
    for (uint32_t i = 0; i < input_count; i++) {
        plan->has_subquery |= inputs[i]->has_subquery;
        if (!colset_is_empty(inputs[i]->outer))
            plan->outer = colset_union(cx->arena, plan->outer, inputs[i]->outer);
    }
    plan_each_expr(plan, derive_from_expr, &(Derivation){cx, plan});
    plan->output = derive_output(cx, plan);
    return plan;
}

const Plan *plan_filter(Ctx *cx, const Plan *input, const Expr *predicate)
{
    if (expr_is_true(predicate))
        return input;
    return plan_over(cx, &(PlanFilter){PLAN_BASE(FILTER, predicate->span), predicate, FILTER_OTHER},
                     input);
}

const Plan *plan_project(Ctx *cx, const Plan *input, Assignments items)
{
    if (!items.count)
        return input;
    return plan_over(cx, &(PlanProject){PLAN_BASE(PROJECT, items.items[0].value->span), items},
                     input);
}

const Plan *plan_join_like(Ctx *cx, const PlanJoin *join, JoinKind kind, const Plan *left,
                           const Plan *right, const Expr *condition)
{
    PlanJoin node = {PLAN_BASE(JOIN, join->base.span), kind, join->cause, condition};
    return plan_build(cx, &node.base, (const Plan *[]){left, right}, 2);
}

const Plan *plan_join(Ctx *cx, JoinKind kind, const Plan *left, const Plan *right,
                      const Expr *condition, Span span)
{
    return plan_join_like(cx, &(PlanJoin){PLAN_BASE(JOIN, span)}, kind, left, right, condition);
}

const Plan *plan_group(Ctx *cx, const Plan *input, ColSet keys, AggregateCalls calls, Span span)
{
    PlanAggregate aggregate = {PLAN_BASE(AGGREGATE, span), .calls = calls};
    COLSET_FOREACH (id, keys)
        vec_push(cx->arena, &aggregate.keys, (Assignment){id, expr_column(cx, id, span)});
    return plan_over(cx, &aggregate, input);
}

const Plan *plan_empty(Ctx *cx, ColSet columns, Span span)
{
    PlanValues values = {PLAN_BASE(VALUES, span)};
    COLSET_FOREACH (id, columns)
        vec_push(cx->arena, &values.columns, id);
    return plan_leaf(cx, &values);
}

const Plan *plan_one_row(Ctx *cx, Span span)
{
    return plan_leaf(cx, &(PlanValues){PLAN_BASE(VALUES, span), .row_count = 1});
}

bool plan_is_empty(const Plan *plan)
{
    const PlanValues *values = plan_as_values(plan);
    return values && !values->row_count;
}

bool plan_has_at_most_one_row(const Plan *plan)
{
    for (;;) {
        const PlanAggregate *aggregate = plan_as_aggregate(plan);
        const PlanLimit *limit = plan_as_limit(plan);
        switch (plan->kind) {
        case PLAN_VALUES:
            return plan_as_values(plan)->row_count <= 1;
        case PLAN_REFERENCE:
            plan = plan_as_reference(plan)->shared->plan;
            continue;
        case PLAN_AGGREGATE:
            if (aggregate->sets.count > 1 || !aggregate->keys.count)
                return aggregate->sets.count <= 1;
            break;
        case PLAN_LIMIT:
            if (limit->count <= 1 && !limit->unknown)
                return true;
            break;
        case PLAN_JOIN:
            if (join_outputs_right(plan_as_join(plan)->kind))
                return false;
            break;
        case PLAN_FILTER:
        case PLAN_PROJECT:
        case PLAN_WINDOW:
        case PLAN_SORT:
            break;
        case PLAN_SCAN:
        case PLAN_SET_OPERATION:
        case PLAN_GENERATE:
        case PLAN_TRANSFORM:
            return false;
        }
        plan = plan_input(plan);
    }
}

bool join_key_of(const Expr *conjunct, ColSet left, ColSet right, JoinKey *key)
{
    bool null_safe = expr_is_call(conjunct, FN_NULL_SAFE_EQ);
    if (!null_safe && !expr_is_call(conjunct, FN_EQ))
        return false;
    for (int first = 0; first < 2; first++) {
        const Expr *a = conjunct->args[first], *b = conjunct->args[1 - first];
        if (!colset_is_empty(a->columns) && colset_is_subset(a->columns, left) &&
            !colset_is_empty(b->columns) && colset_is_subset(b->columns, right)) {
            *key = (JoinKey){a, b, null_safe};
            return true;
        }
    }
    return false;
}

JoinKeys join_keys(Ctx *cx, const PlanJoin *join, Exprs *rest)
{
    JoinKeys keys = {0};
    Exprs conjuncts = expr_conjuncts(cx, join->condition);
    VEC_FOREACH (conjunct, conjuncts) {
        JoinKey key;
        if (join_key_of(*conjunct, join->base.inputs[0]->output, join->base.inputs[1]->output,
                        &key))
            vec_push(cx->arena, &keys, key);
        else if (rest)
            vec_push(cx->arena, rest, *conjunct);
    }
    return keys;
}
