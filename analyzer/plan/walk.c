/* Walks and rewrites plans through their slots. */
#include "analyzer/plan/walk.h"

#include "analyzer/plan/slots.h"

const Plan *plan_with_inputs(Ctx *cx, const Plan *plan, const Plan *const *inputs)
{
    for (uint32_t i = 0; i < plan->input_count; i++)
        if (inputs[i] != plan->inputs[i])
            return plan_build(cx, plan, inputs, plan->input_count);
    return plan;
}

const Plan *plan_with_input(Ctx *cx, const Plan *plan, const Plan *input)
{
    return input == plan_input(plan) ? plan : plan_over(cx, plan, input);
}

const Plan *plan_map_inputs(Ctx *cx, const Plan *plan, PlanMapper *map, void *data)
{
    ctx_check_depth(cx);
    const Plan *few[2];
    const Plan **inputs =
        plan->input_count <= COUNT_OF(few) ? few : NEW_ARRAY(cx, const Plan *, plan->input_count);
    for (uint32_t i = 0; i < plan->input_count; i++)
        inputs[i] = map(data, plan->inputs[i]);
    return plan_with_inputs(cx, plan, inputs);
}

typedef struct {
    ExprMapper *map;
    void *data;
    bool changed;
} SlotMapping;

static void map_slot(void *data, const Expr **slot)
{
    SlotMapping *mapping = data;
    const Expr *mapped = mapping->map(mapping->data, *slot);
    mapping->changed |= mapped != *slot;
    *slot = mapped;
}

const Plan *plan_map_exprs(Ctx *cx, const Plan *plan, ExprMapper *map, void *data)
{
    AnyPlan copy;
    SlotMapping mapping = {map, data, false};
    plan_detach(cx, plan, &copy);
    plan_expr_slots(&copy, map_slot, &mapping);
    return mapping.changed ? plan_build(cx, &copy.base, plan->inputs, plan->input_count) : plan;
}

typedef struct {
    Ctx *cx;
    PlanMapper *map;
    void *data;
} SubqueryMapping;

static const Expr *map_subqueries_in(void *data, const Expr *expr)
{
    SubqueryMapping *mapping = data;
    if (!expr->has_subquery)
        return expr;
    expr = expr_map_args(mapping->cx, expr, map_subqueries_in, data);
    if (expr->kind != EXPR_SUBQUERY)
        return expr;
    Subquery subquery = *expr->subquery;
    subquery.plan = mapping->map(mapping->data, subquery.plan);
    if (subquery.plan == expr->subquery->plan)
        return expr;
    return expr_subquery(mapping->cx, subquery, expr->arg_count ? expr->args[0] : NULL, expr->span);
}

const Plan *plan_map_subqueries(Ctx *cx, const Plan *plan, PlanMapper *map, void *data)
{
    if (!plan->has_subquery)
        return plan;
    return plan_map_exprs(cx, plan, map_subqueries_in, &(SubqueryMapping){cx, map, data});
}

typedef struct {
    void (*visit)(void *data, const Expr *expr);
    void *data;
} SlotReading;

static void read_slot(void *data, const Expr **slot)
{
    const SlotReading *reading = data;
    reading->visit(reading->data, *slot);
}

void plan_each_expr(const Plan *plan, void (*visit)(void *data, const Expr *expr), void *data)
{
    plan_expr_slots((AnyPlan *)plan, read_slot, &(SlotReading){visit, data});
}

typedef struct {
    Arena *arena;
    ColSetBuilder columns;
} Reads;

static void add_reads(void *data, const Expr *expr)
{
    Reads *reads = data;
    colset_add_all(reads->arena, &reads->columns, expr->columns);
}

ColSet plan_reads(Ctx *cx, const Plan *plan)
{
    const PlanSetOperation *set = plan_as_set_operation(plan);
    if (set)
        return colset_from(cx->arena, set->sources, set->columns.count * plan->input_count);
    Reads reads = {cx->arena, {0}};
    plan_each_expr(plan, add_reads, &reads);
    return colset_finish(&reads.columns);
}

typedef struct {
    Ctx *cx;
    PlanVisitor *visit;
    void *data;
    bool stopped;
} SubqueryWalk;

static void walk_subqueries_in(void *data, const Expr *expr)
{
    SubqueryWalk *walk = data;
    if (!expr->has_subquery || walk->stopped)
        return;
    ctx_check_depth(walk->cx);
    if (expr->kind == EXPR_SUBQUERY)
        walk->stopped = !plan_walk(walk->cx, expr->subquery->plan, walk->visit, walk->data);
    for (uint32_t i = 0; i < expr->arg_count; i++)
        walk_subqueries_in(data, expr->args[i]);
}

bool plan_walk(Ctx *cx, const Plan *plan, PlanVisitor *visit, void *data)
{
    ctx_check_depth(cx);
    WalkAction action = visit(data, plan);
    if (action != WALK_CONTINUE)
        return action != WALK_STOP;
    for (uint32_t i = 0; i < plan->input_count; i++)
        if (!plan_walk(cx, plan->inputs[i], visit, data))
            return false;
    SubqueryWalk walk = {cx, visit, data, false};
    if (plan->has_subquery)
        plan_each_expr(plan, walk_subqueries_in, &walk);
    return !walk.stopped;
}

WalkAction plan_stop_at_kind(void *data, const Plan *plan)
{
    return plan->kind == *(const PlanKind *)data ? WALK_STOP : WALK_CONTINUE;
}
