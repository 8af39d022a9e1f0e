/* The plan validator. */
#include "analyzer/plan/validate.h"

typedef struct {
    Ctx *cx;
    const char *problem;
} Validation;

static bool is_predicate(const Expr *expr)
{
    return expr->type->kind == TYPE_BOOLEAN || type_is_unknown(expr->type);
}

static bool sources_are_present(const PlanSetOperation *set)
{
    for (uint32_t i = 0; i < set->base.input_count; i++)
        for (uint32_t c = 0; c < set->columns.count; c++)
            if (!colset_has(set->base.inputs[i]->output, set->sources[i * set->columns.count + c]))
                return false;
    return true;
}

static const char *node_problem(Ctx *cx, const Plan *plan)
{
    const PlanFilter *filter = plan_as_filter(plan);
    const PlanJoin *join = plan_as_join(plan);
    const PlanProject *project = plan_as_project(plan);
    const PlanSetOperation *set = plan_as_set_operation(plan);
    const PlanReference *reference = plan_as_reference(plan);
    if ((filter && !is_predicate(filter->predicate)) || (join && !is_predicate(join->condition)))
        return "a predicate is not boolean";
    if (join && colset_overlaps(plan->inputs[0]->output, plan->inputs[1]->output))
        return "both sides of a join define one column";
    if (set && !sources_are_present(set))
        return "an input of a set operation lacks a column";
    for (uint32_t i = 0; project && i < project->items.count; i++) {
        const Assignment *item = &project->items.items[i];
        if (colset_has(plan_input(plan)->output, item->id))
            return "a column is defined twice";
        if (!type_equal(column_type(cx, item->id), item->value->type))
            return "a column and its value differ in type";
    }
    for (uint32_t i = 0; reference && i < reference->sources.count; i++)
        if (!colset_has(reference->shared->plan->output, reference->sources.items[i]))
            return "a shared plan lacks a column";
    return NULL;
}

static WalkAction validate_node(void *data, const Plan *plan)
{
    Validation *validation = data;
    validation->problem = node_problem(validation->cx, plan);
    return validation->problem ? WALK_STOP : WALK_CONTINUE;
}

const char *statement_validate(Ctx *cx, const Statement *statement)
{
    VEC_FOREACH (shared, statement->shared)
        if (!colset_is_empty((*shared)->plan->outer))
            return "a shared plan reads a column that nothing defines";
    VEC_FOREACH (sink, statement->sinks) {
        if (!colset_is_empty(sink->plan->outer))
            return "a plan reads a column that nothing defines";
        if (!colset_is_subset(sink_reads(cx, sink), sink->plan->output))
            return "a sink lacks a column";
    }
    Validation validation = {cx, NULL};
    statement_walk(cx, statement, validate_node, &validation);
    return validation.problem;
}
