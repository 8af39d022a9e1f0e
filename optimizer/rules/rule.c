/* Small constructions that several rules use. */
#include "optimizer/rules/rule.h"

typedef struct {
    Optimizer *optimizer;
    const Plan *(*rule)(Optimizer *optimizer, const Plan *plan);
} Application;

static const Plan *apply(void *data, const Plan *plan)
{
    const Application *application = data;
    return application->rule(application->optimizer, plan);
}

const Plan *rewrite_inputs(Optimizer *optimizer, const Plan *plan,
                           const Plan *(*rule)(Optimizer *optimizer, const Plan *plan))
{
    return plan_map_inputs(optimizer->cx, plan, apply, &(Application){optimizer, rule});
}

const Expr *add_aggregate(Ctx *cx, AggregateCalls *calls, FunctionId function, Exprs args,
                          Span span)
{
    const Expr *call = expr_call(cx, function, args, span);
    if (!call)
        return NULL;
    ColumnId id = column_new(cx, (Name){0}, call->type);
    vec_push(cx->arena, calls, (AggregateCall){.id = id, .call = call});
    return expr_column(cx, id, span);
}

const Expr *add_column(Ctx *cx, const Plan **plan, const Expr *value)
{
    Assignments items = {0};
    ColumnId id = column_new(cx, (Name){0}, value->type);
    vec_push(cx->arena, &items, (Assignment){id, value});
    *plan = plan_project(cx, *plan, items);
    return expr_column(cx, id, value->span);
}
