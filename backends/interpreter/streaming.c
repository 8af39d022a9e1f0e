/* The operators that keep no more than a batch: filters, projections and unions; and LIMIT. */
#include "backends/interpreter/operators.h"

typedef struct {
    Stage base;
    Program *predicate; /* or NULL */
    Programs values;
} Compute;

static bool push_computed(Stage *stage, Lane *lane, const Batch *batch)
{
    const Compute *compute = (const Compute *)stage;
    Arena *scratch = stage_begin_batch(stage, lane);
    Selection selection = {NULL, batch->rows};
    if (compute->predicate)
        selection = program_select(compute->predicate, lane, batch, selection);
    Batch out = {selection.count, arena_alloc_raw(scratch, compute->values.count * sizeof(Vector))};
    for (uint32_t i = 0; selection.count && i < compute->values.count; i++)
        out.columns[i] = program_run(compute->values.items[i], lane, batch, selection);
    return stage_pass(stage, lane, &out);
}

static Stage *filtering_stage(Run *run, ColSet input, const Expr *predicate, Exprs values,
                              Stage *next, Span span)
{
    Layout layout = layout_of(run->cx, input);
    Compute *compute = NEW(run->cx, Compute);
    *compute = (Compute){stage_new(run, push_computed, next, span),
                         predicate ? program_new(run, predicate, &layout) : NULL,
                         programs_new(run, values, &layout)};
    return &compute->base;
}

Stage *compute_stage(Run *run, ColSet input, Exprs values, Stage *next, Span span)
{
    return filtering_stage(run, input, NULL, values, next, span);
}

Exprs columns_as_exprs(Ctx *cx, ColSet columns, Span span)
{
    Exprs exprs = {0};
    COLSET_FOREACH (id, columns)
        vec_push(cx->arena, &exprs, expr_column(cx, id, span));
    return exprs;
}

static bool produce_through(Run *run, const Operator *input, Stage *stage, Demand demand)
{
    demand.consumer = stage;
    bool succeeded = produce(run, input, demand);
    lane_arenas_release(run, stage->scratch);
    return succeeded;
}

Collector *collect_values(Run *run, const Operator *op, Exprs values, Demand demand)
{
    Span span = op->plan->span;
    Collector *collector = collector_new(run, types_of(run->cx, values), span);
    Stage *stage = compute_stage(run, op->output, values, &collector->base, span);
    return produce_through(run, op, stage, demand) ? collector : NULL;
}

bool produce_filter(Run *run, const Operator *op, Demand demand)
{
    const Operator *input = operator_input(op, 0);
    const Expr *predicate = plan_as_filter(op->plan)->predicate;
    Exprs columns = columns_as_exprs(run->cx, op->output, predicate->span);
    Stage *stage =
        filtering_stage(run, input->output, predicate, columns, demand.consumer, predicate->span);
    demand.predicate = input->plan->kind == PLAN_SCAN ? predicate : NULL;
    return produce_through(run, input, stage, demand);
}

/* The operator's columns, spelt out in terms of its input's. */
static Exprs outputs_as(Ctx *cx, const Operator *op, const ColumnMap *definitions)
{
    Exprs values = columns_as_exprs(cx, op->output, op->plan->span);
    VEC_FOREACH (value, values)
        *value = expr_substitute(cx, *value, definitions);
    return values;
}

/* The filters, for an input that has their columns under other ids. */
static const KeyFilter *renamed_filters(Ctx *cx, const KeyFilter *filters,
                                        const ColumnMap *definitions)
{
    const KeyFilter *renamed = NULL;
    for (const KeyFilter *filter = filters; filter; filter = filter->next) {
        const Expr *value = column_map_get(definitions, filter->column);
        if (!value || value->kind == EXPR_COLUMN)
            renamed = arena_copy(
                cx->arena,
                &(KeyFilter){renamed, value ? value->column : filter->column, filter->table},
                sizeof *filter);
    }
    return renamed;
}

static bool produce_defined(Run *run, const Operator *op, const Operator *input,
                            const ColumnMap *definitions, Demand demand)
{
    Stage *stage = compute_stage(run, input->output, outputs_as(run->cx, op, definitions),
                                 demand.consumer, op->plan->span);
    demand.filters = renamed_filters(run->cx, demand.filters, definitions);
    return produce_through(run, input, stage, demand);
}

bool produce_project(Run *run, const Operator *op, Demand demand)
{
    ColumnMap definitions = {0};
    VEC_FOREACH (item, plan_as_project(op->plan)->items)
        column_map_put(run->cx, &definitions, item->id, item->value);
    return produce_defined(run, op, operator_input(op, 0), &definitions, demand);
}

bool produce_union(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanSetOperation *set = plan_as_set_operation(op->plan);
    for (uint32_t i = 0; i < op->inputs.count; i++) {
        ColumnMap sources = {0};
        for (uint32_t c = 0; c < set->columns.count; c++)
            column_map_put(
                cx, &sources, set->columns.items[c],
                expr_column(cx, set->sources[i * set->columns.count + c], set->base.span));
        if (!produce_defined(run, op, operator_input(op, i), &sources, demand))
            return false;
    }
    return true;
}

/* The rows from `first` on, at most `count` of them. */
static Batches rows_between(Ctx *cx, const Collector *collector, size_t first, size_t count)
{
    Batches kept = {0};
    VEC_FOREACH (batch, collector->batches) {
        size_t skipped = first < batch->rows ? first : batch->rows;
        size_t taken = batch->rows - skipped < count ? batch->rows - skipped : count;
        if (taken)
            vec_push(cx->arena, &kept,
                     batch_slice(cx->arena, batch, collector->types, skipped, taken));
        first -= skipped;
        count -= taken;
    }
    return kept;
}

bool produce_limit(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanLimit *limit = plan_as_limit(op->plan);
    if (!limit->count)
        return true;
    const Operator *input = operator_input(op, 0);
    Exprs columns = columns_as_exprs(cx, op->output, limit->base.span);
    Collector *collector = collector_new(run, types_of(cx, columns), limit->base.span);
    collector->most_rows = (size_t)(limit->count + limit->offset);
    Stage *stage = compute_stage(run, input->output, columns, &collector->base, limit->base.span);
    bool succeeded =
        produce_through(run, input, stage, (Demand){.observes_order = true}) &&
        replay_batches(run,
                       rows_between(cx, collector, (size_t)limit->offset, (size_t)limit->count),
                       demand.consumer);
    collector_release(run, collector);
    return succeeded;
}
