/* Table functions: each input row, joined with the rows that the call makes of it. */
#include "backends/interpreter/operators.h"

typedef struct {
    Stage base;
    Stage emitting; /* only its scratch arenas, for each batch that goes out */
    const PlanGenerate *plan;
    Programs args;
    CallSite *sites;
    Types input_types, types; /* the latter of the generated columns */
} Generation;

/* The rows made so far of one input batch. */
typedef struct {
    Generation *generation;
    Lane *lane;
    const Batch *input;
    uint32_t row, *parents;
    Vector *columns;
    size_t count, total;
    bool is_stopped;
} Output;

static void begin_output(Output *output)
{
    Generation *generation = output->generation;
    Arena *arena = &generation->emitting.scratch[output->lane->index];
    arena_reset(arena);
    output->count = 0;
    output->parents = rows_new(arena, BATCH_ROWS);
    output->columns = arena_alloc_raw(
        arena, (generation->input_types.count + generation->types.count) * sizeof(Vector));
    for (uint32_t c = 0; c < generation->types.count; c++)
        output->columns[generation->input_types.count + c] =
            vector_new(arena, generation->types.items[c], BATCH_ROWS);
}

static void flush(Output *output)
{
    Generation *generation = output->generation;
    Lane *lane = output->lane;
    Arena *results = lane->eval.arena;
    Batch parents =
        batch_gather(&generation->emitting.scratch[lane->index], output->input,
                     generation->input_types, (Selection){output->parents, output->count});
    memcpy(output->columns, parents.columns, generation->input_types.count * sizeof(Vector));
    output->is_stopped =
        !stage_pass(&generation->base, lane, &(Batch){output->count, output->columns});
    lane->eval.arena = results;
    begin_output(output);
}

/* No row stands for one of NULLs. */
static void add_row(void *data, const Value *row)
{
    Output *output = data;
    const Generation *generation = output->generation;
    if (output->is_stopped)
        return;
    for (uint32_t c = 0; c < generation->types.count; c++)
        vector_set(&generation->emitting.scratch[output->lane->index],
                   &output->columns[generation->input_types.count + c],
                   generation->types.items[c]->storage, BATCH_ROWS, output->count,
                   row ? row[c] : NULL_VALUE);
    output->parents[output->count++] = output->row;
    output->total++;
    if (output->count == BATCH_ROWS)
        flush(output);
}

static bool push_expanded(Stage *stage, Lane *lane, const Batch *batch)
{
    Generation *generation = (Generation *)stage;
    const Expr *call = generation->plan->call;
    Arena *scratch = stage_begin_batch(stage, lane);
    const Vector *args = programs_run(generation->args, lane, batch, false);
    Output output = {.generation = generation, .lane = lane, .input = batch};
    begin_output(&output);
    for (; output.row < batch->rows && !output.is_stopped; output.row++) {
        Value *values = arena_alloc_raw(scratch, call->arg_count * sizeof *values);
        for (uint32_t i = 0; i < call->arg_count; i++)
            values[i] = vector_get(&args[i], call->args[i]->type->storage, output.row);
        size_t before = output.total;
        call_table(&generation->sites[lane->index], values, add_row, &output);
        if (generation->plan->outer && output.total == before)
            add_row(&output, NULL);
    }
    if (!output.is_stopped)
        flush(&output);
    return !output.is_stopped;
}

bool produce_generate(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanGenerate *plan = plan_as_generate(op->plan);
    const Operator *input = operator_input(op, 0);
    Layout layout = layout_of(cx, input->output);
    ColumnIds listed = {0};
    Generation generation = {.emitting = stage_new(run, NULL, NULL, plan->base.span),
                             .plan = plan,
                             .input_types = layout.types,
                             .args = programs_new(run, expr_args(plan->call), &layout),
                             .sites = call_sites_new(run, plan->call)};
    COLSET_FOREACH (id, input->output)
        vec_push(cx->arena, &listed, id);
    VEC_FOREACH (id, plan->columns) {
        vec_push(cx->arena, &listed, *id);
        vec_push(cx->arena, &generation.types, column_type(cx, *id));
    }
    generation.base = stage_new(run, push_expanded, arrange_stage(run, listed, op, demand.consumer),
                                plan->base.span);
    demand.consumer = &generation.base;
    return produce(run, input, demand);
}
