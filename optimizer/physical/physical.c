/* Plans the stages of a whole statement. */
#include "optimizer/physical/planner.h"

static void add_root(Planner *planner, Operator *input, const Sink *sink, const SharedPlan *shared)
{
    Ctx *cx = planner->cx;
    Operator *root = NEW(cx, Operator);
    *root = (Operator){.kind = OPERATOR_SINK,
                       .sink = sink,
                       .shared = shared,
                       .output = input->output,
                       .rows = input->rows,
                       .bytes = input->bytes,
                       .cost = sink && sink->kind == SINK_RESULT ? 0 : 2 * input->bytes,
                       .assumed = input->assumed};
    vec_push(cx->arena, &root->inputs, input);
    vec_push(cx->arena, &planner->physical->roots, root);
}

static void sum_costs(Ctx *cx, Physical *physical, const Operator *op)
{
    ctx_check_depth(cx);
    physical->cost += op->cost;
    if (!physical->costliest || op->cost > physical->costliest->cost)
        physical->costliest = op;
    VEC_FOREACH (input, op->inputs)
        sum_costs(cx, physical, *input);
}

typedef struct {
    Ctx *cx;
    ColSetBuilder *wanted; /* by SharedPlan.index */
} Wants;

static WalkAction note_wanted(void *data, const Plan *plan)
{
    const Wants *wants = data;
    const PlanReference *reference = plan_as_reference(plan);
    for (uint32_t i = 0; reference && i < reference->sources.count; i++)
        colset_add_all(wants->cx->arena, &wants->wanted[reference->shared->index],
                       colset_of(reference->sources.items[i]));
    return WALK_CONTINUE;
}

static void plan_shared(Planner *planner, const Statement *statement)
{
    Ctx *cx = planner->cx;
    uint32_t limit = 0;
    VEC_FOREACH (shared, statement->shared)
        limit = (*shared)->index >= limit ? (*shared)->index + 1 : limit;
    Wants wants = {cx, NEW_ARRAY(cx, ColSetBuilder, limit)};
    if (limit)
        statement_walk(cx, statement, note_wanted, &wants);
    VEC_FOREACH (shared, statement->shared)
        add_root(planner,
                 lower(planner, (*shared)->plan, colset_finish(&wants.wanted[(*shared)->index])),
                 NULL, *shared);
}

const Physical *plan_stages(Ctx *cx, const Statement *statement, Profile profile)
{
    Physical *physical = NEW(cx, Physical);
    Planner planner = {cx, profile, physical, NULL};
    physical->statement = statement;
    physical->is_fetch_only = is_fetch_only(cx, statement);
    plan_shared(&planner, statement);
    VEC_FOREACH (sink, statement->sinks)
        add_root(&planner, lower_sink(&planner, sink), sink, NULL);
    VEC_FOREACH (root, physical->roots)
        sum_costs(cx, physical, *root);
    if (!physical->is_fetch_only)
        assign_vertices(cx, physical);
    return physical;
}
