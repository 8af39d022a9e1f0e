/* Turns plan nodes into steps, and puts an exchange wherever rows must meet. */
#include <math.h>

#include "optimizer/physical/planner.h"

/* Moving a byte to another machine costs this many times reading it. */
#define SHUFFLE_WEIGHT 4.0
/* Handling a row costs as much as reading this many bytes. */
#define ROW_WEIGHT 4.0

Operator *with_note(Ctx *cx, Operator *op, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *note = str_vformat(cx->arena, format, arguments).data;
    va_end(arguments);
    op->note = op->note ? str_format(cx->arena, "%s; %s", op->note, note).data : note;
    return op;
}

void set_rows(Ctx *cx, Operator *op, double rows)
{
    op->rows = rows;
    op->bytes = rows * estimate_width(cx, op->output);
}

static double scan_cost(Ctx *cx, const Operator *scan)
{
    const PlanScan *node = plan_as_scan(scan->plan);
    FileFormat format = node->table->storage ? node->table->storage->format : FORMAT_OTHER;
    bool is_columnar = format == FORMAT_ORC || format == FORMAT_PARQUET || format == FORMAT_RCFILE;
    return is_columnar ? scan->bytes + scan->rows : estimate_scan_bytes(cx, node);
}

Operator *new_step(Planner *planner, const Plan *plan, Phase phase, ColSet wanted,
                   Operator *const *inputs, uint32_t input_count)
{
    Ctx *cx = planner->cx;
    Operator *step = NEW(cx, Operator);
    const Estimate *estimated = estimate(cx, plan);
    step->phase = phase;
    step->plan = plan;
    step->output = colset_intersect(cx->arena, plan->output, wanted);
    step->inputs = (Operators){arena_copy(cx->arena, inputs, input_count * sizeof *inputs),
                               input_count, input_count};
    step->assumed = estimated->assumed;
    set_rows(cx, step, estimated->rows);
    bool handles_rows = plan->kind == PLAN_JOIN || plan->kind == PLAN_AGGREGATE ||
                        plan->kind == PLAN_WINDOW || plan->kind == PLAN_GENERATE ||
                        plan->kind == PLAN_TRANSFORM;
    for (uint32_t i = 0; i < input_count; i++)
        step->cost += inputs[i]->rows * (handles_rows ? ROW_WEIGHT : 0.25);
    step->cost += plan->kind == PLAN_SCAN ? scan_cost(cx, step) : handles_rows ? step->bytes : 0;
    return step;
}

Operator *new_exchange(Planner *planner, Operator *input, EdgeKind kind, Exprs partition_by,
                       SortKeys order_by)
{
    Ctx *cx = planner->cx;
    Operator *exchange = NEW(cx, Operator);
    *exchange = (Operator){.kind = OPERATOR_EXCHANGE,
                           .output = input->output,
                           .rows = input->rows,
                           .bytes = input->bytes,
                           .cost = (input->bytes + input->rows * ROW_WEIGHT) * SHUFFLE_WEIGHT,
                           .assumed = input->assumed,
                           .exchange = {kind, partition_by, order_by,
                                        !partition_by.count && kind <= EDGE_GATHER, NO_LIMIT}};
    vec_push(cx->arena, &exchange->inputs, input);
    return exchange;
}

SortKeys ascending_keys(Ctx *cx, Exprs values)
{
    SortKeys keys = {0};
    VEC_FOREACH (value, values)
        vec_push(cx->arena, &keys, (SortKey){*value, false, true});
    return keys;
}

static Operator *step_over(Planner *planner, const Plan *plan, Phase phase, ColSet wanted,
                           Operator *input)
{
    return new_step(planner, plan, phase, wanted, &input, 1);
}

static Operator *lower_window(Planner *planner, const PlanWindow *window, ColSet wanted,
                              Operator *input)
{
    SortKeys order = ascending_keys(planner->cx, window->partition_by);
    VEC_FOREACH (key, window->order_by)
        vec_push(planner->cx->arena, &order, *key);
    return step_over(planner, &window->base, PHASE_WHOLE, wanted,
                     new_exchange(planner, input, EDGE_SHUFFLE, window->partition_by, order));
}

static Operator *lower_sort(Planner *planner, const PlanSort *sort, ColSet wanted, Operator *input)
{
    Operator *earlier = reusable_shuffle(planner, input,
                                         sort->keys.count ? sort_values(planner->cx, sort->keys)
                                                          : sort->distribute_by,
                                         sort->global);
    if (earlier) {
        earlier->exchange.to_one_reducer |= sort->global;
        return with_note(planner->cx, step_over(planner, &sort->base, PHASE_WHOLE, wanted, input),
                         "no shuffle: the one before has the same keys");
    }
    Operator *exchange = new_exchange(planner, input, sort->keys.count ? EDGE_SHUFFLE : EDGE_GATHER,
                                      sort->distribute_by, sort->keys);
    exchange->exchange.to_one_reducer = sort->global;
    exchange->exchange.top = sort->top;
    if (sort->top != NO_LIMIT) {
        double rows = fmin(input->rows, (double)sort->top * task_count(planner->cx, input));
        exchange->cost = input->rows * ROW_WEIGHT + exchange->cost * rows / fmax(1, input->rows);
        set_rows(planner->cx, exchange, rows);
    }
    return step_over(planner, &sort->base, PHASE_WHOLE, wanted, exchange);
}

static bool is_in_one_task(const Operator *op)
{
    while (op->kind == OPERATOR_STEP && op->inputs.count == 1)
        op = op->inputs.items[0];
    return op->kind == OPERATOR_EXCHANGE && op->exchange.to_one_reducer;
}

static bool is_sorted_in_parts(const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT)
        plan = plan_input(plan);
    return plan->kind == PLAN_SORT && plan_as_sort(plan)->keys.count;
}

/* Each task keeps its first rows, and one reducer the first of those. For a plain result the client
 * just stops fetching. */
static Operator *lower_limit(Planner *planner, const PlanLimit *limit, ColSet wanted,
                             Operator *input)
{
    const Sink *sink = planner->sink;
    bool client_stops = sink && sink->kind == SINK_RESULT && sink->plan == &limit->base &&
                        !limit->offset && !is_sorted_in_parts(plan_input(&limit->base));
    if (client_stops || is_in_one_task(input) || planner->physical->is_fetch_only)
        return step_over(planner, &limit->base, PHASE_WHOLE, wanted, input);
    Operator *partial = step_over(planner, &limit->base, PHASE_PARTIAL, input->output, input);
    set_rows(
        planner->cx, partial,
        fmin(input->rows, (double)(limit->count + limit->offset) * task_count(planner->cx, input)));
    return step_over(planner, &limit->base, PHASE_FINAL, wanted,
                     new_exchange(planner, partial, EDGE_GATHER, (Exprs){0}, (SortKeys){0}));
}

Operator *lower(Planner *planner, const Plan *plan, ColSet wanted)
{
    Ctx *cx = planner->cx;
    ctx_check_depth(cx);
    ColSet needed = plan_reads(cx, plan);
    if (plan_passes_input(plan))
        needed = colset_union(cx->arena, needed, wanted);
    if (plan->kind == PLAN_JOIN)
        return lower_join(planner, plan_as_join(plan), wanted, needed);
    if (plan->kind == PLAN_AGGREGATE)
        return lower_aggregate(planner, plan_as_aggregate(plan), wanted, needed);

    Operator **inputs = NEW_ARRAY(cx, Operator *, plan->input_count);
    for (uint32_t i = 0; i < plan->input_count; i++)
        inputs[i] = lower(planner, plan->inputs[i], needed);
    if (plan->kind == PLAN_WINDOW)
        return lower_window(planner, plan_as_window(plan), wanted, inputs[0]);
    if (plan->kind == PLAN_SORT)
        return lower_sort(planner, plan_as_sort(plan), wanted, inputs[0]);
    if (plan->kind == PLAN_LIMIT)
        return lower_limit(planner, plan_as_limit(plan), wanted, inputs[0]);
    return new_step(planner, plan, PHASE_WHOLE, wanted, inputs, plan->input_count);
}
