/* Leave UNION ALL as the only set operation, as Hive does.
 *
 *   A UNION B       =>  Group(A UNION ALL B)
 *   A INTERSECT B   =>  the rows of Group(A) UNION ALL Group(B) that occur twice
 *   A EXCEPT B      =>  those that came from A alone
 *
 * With ALL, each row is then repeated as often as the inputs' counts say. Grouping treats NULLs as
 * equal, as set operations do; a join would not. */
#include "optimizer/rules/rule.h"

static const Expr *bigint(Ctx *cx, int64_t number, Span span)
{
    return expr_integer(cx, T_BIGINT, number, span);
}

/* Every distinct row of each input with its count, which is negative for a subtracted input. */
static const Plan *union_of_counts(Ctx *cx, const PlanSetOperation *set, const Expr **count)
{
    Span span = set->base.span;
    uint32_t width = set->columns.count, input_count = set->base.input_count;
    const Plan **inputs = NEW_ARRAY(cx, const Plan *, input_count);
    ColumnId *sources = NEW_ARRAY(cx, ColumnId, (size_t)input_count * (width + 1));
    for (uint32_t i = 0; i < input_count; i++) {
        const ColumnId *own = set->sources + (size_t)i * width;
        AggregateCalls calls = {0};
        const Expr *rows = add_aggregate(cx, &calls, FN_COUNT, (Exprs){0}, span);
        inputs[i] =
            plan_group(cx, set->base.inputs[i], colset_from(cx->arena, own, width), calls, span);
        if (set->op == SET_EXCEPT && i > 0)
            rows = add_column(cx, &inputs[i],
                              expr_call(cx, FN_SUBTRACT, EXPRS(bigint(cx, 0, span), rows), span));
        memcpy(sources + (size_t)i * (width + 1), own, width * sizeof *own);
        sources[(size_t)i * (width + 1) + width] = rows->column;
    }
    PlanSetOperation all = {PLAN_BASE(SET_OPERATION, span), SET_UNION, true, set->columns, sources};
    *count = expr_column(cx, column_new(cx, (Name){0}, T_BIGINT), span);
    all.columns.capacity = 0;
    vec_push(cx->arena, &all.columns, (*count)->column);
    return plan_build(cx, &all.base, inputs, input_count);
}

static const Plan *repeat_rows(Ctx *cx, const Plan *input, const Expr *times)
{
    PlanGenerate generate = {
        PLAN_BASE(GENERATE, times->span),
        .call = expr_call(cx, FN_REPLICATE_ROWS, EXPRS(times, times), times->span)};
    for (int i = 0; i < 2; i++)
        vec_push(cx->arena, &generate.columns, column_new(cx, (Name){0}, times->type));
    return plan_over(cx, &generate, input);
}

static const Plan *lower_by_counting(Ctx *cx, const PlanSetOperation *set)
{
    Span span = set->base.span;
    const Expr *count, *keep, *times = NULL;
    const Plan *counted = union_of_counts(cx, set, &count);
    AggregateCalls calls = {0};
    if (set->op == SET_INTERSECT) {
        const Expr *inputs = add_aggregate(cx, &calls, FN_COUNT, (Exprs){0}, span);
        keep = expr_call(cx, FN_EQ, EXPRS(inputs, bigint(cx, set->base.input_count, span)), span);
        if (set->all)
            times = add_aggregate(cx, &calls, FN_MIN, EXPRS(count), span);
    } else {
        times = add_aggregate(cx, &calls, set->all ? FN_SUM : FN_MIN, EXPRS(count), span);
        keep = expr_call(cx, FN_GT, EXPRS(times, bigint(cx, 0, span)), span);
    }
    const Plan *plan =
        plan_filter(cx, plan_group(cx, counted, set->base.output, calls, span), keep);
    return set->all ? repeat_rows(cx, plan, times) : plan;
}

const Plan *rule_lower_set_operations(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    plan = rewrite_inputs(optimizer, plan, rule_lower_set_operations);
    const PlanSetOperation *set = plan_as_set_operation(plan);
    if (!set || (set->op == SET_UNION && set->all))
        return plan;
    if (set->op != SET_UNION)
        return lower_by_counting(cx, set);
    PlanSetOperation all = *set;
    all.all = true;
    return plan_group(cx, plan_build(cx, &all.base, plan->inputs, plan->input_count), plan->output,
                      (AggregateCalls){0}, plan->span);
}
