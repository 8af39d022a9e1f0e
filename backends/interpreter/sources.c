/* Where rows come from: tables, VALUES, shared plans and scripts. */
#include "backends/interpreter/join_table.h"
#include "backends/interpreter/operators.h"
#include "backends/interpreter/script.h"
#include "optimizer/rules/ranges.h"

static bool push_batch(void *data, Lane *lane, size_t part, Stage *consumer)
{
    const Batch *batch = &((const Batches *)data)->items[part];
    lane->reducer = 0;
    return !batch->rows || consumer->push(consumer, lane, batch);
}

bool replay_batches(Run *run, Batches batches, Stage *consumer)
{
    double rows = 0;
    VEC_FOREACH (batch, batches)
        rows += (double)batch->rows;
    return run_source(run, batches.count, rows, push_batch, &batches, consumer);
}

typedef struct {
    Stage base;
    VEC(uint32_t) positions;
} Arrangement;

static bool push_arranged(Stage *stage, Lane *lane, const Batch *batch)
{
    const Arrangement *arrangement = (const Arrangement *)stage;
    Batch out = {batch->rows, arena_alloc_raw(stage_begin_batch(stage, lane),
                                              arrangement->positions.count * sizeof(Vector))};
    for (uint32_t i = 0; i < arrangement->positions.count; i++)
        out.columns[i] = batch->columns[arrangement->positions.items[i]];
    return stage_pass(stage, lane, &out);
}

Stage *arrange_stage(Run *run, ColumnIds listed, const Operator *op, Stage *next)
{
    Ctx *cx = run->cx;
    Arrangement *arrangement = NEW(cx, Arrangement);
    arrangement->base = stage_new(run, push_arranged, next, op->plan->span);
    ColumnMap places = {0};
    VEC_FOREACH (id, listed)
        if (*id)
            column_map_put(cx, &places, *id, id);
    COLSET_FOREACH (id, op->output)
        vec_push(cx->arena, &arrangement->positions,
                 (uint32_t)((const ColumnId *)column_map_get(&places, id) - listed.items));
    return &arrangement->base;
}

bool produce_reference(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanReference *reference = plan_as_reference(op->plan);
    const SharedRows *shared = column_map_get(&run->shared, reference->shared->index + 1);
    Layout stored = layout_of(cx, shared->columns);
    ColumnIds listed = {NEW_ARRAY(cx, ColumnId, stored.types.count), stored.types.count, 0};
    for (uint32_t i = 0; i < reference->columns.count; i++)
        listed.items[layout_position(&stored, reference->sources.items[i])] =
            reference->columns.items[i];
    Stage *consumer = key_filter_stage(run, demand.filters, op->output, demand.consumer);
    return replay_batches(run, shared->collector->batches,
                          arrange_stage(run, listed, op, consumer));
}

typedef struct {
    const PlanValues *values;
    Program **cells; /* NULL for a constant */
    Types types;
    Arena *memory;
    Batch rows;
} Cells;

static void fill_values(void *data, Lane *lane)
{
    Cells *table = data;
    const PlanValues *values = table->values;
    Arena *arena = lane->eval.arena = &table->memory[0];
    uint32_t width = values->columns.count;
    table->rows = (Batch){values->row_count, ARENA_ARRAY(arena, Vector, width)};
    for (uint32_t c = 0; c < width; c++) {
        Storage storage = table->types.items[c]->storage;
        table->rows.columns[c] = vector_new(arena, table->types.items[c], values->row_count);
        for (size_t row = 0; row < values->row_count; row++) {
            Program *program = table->cells[row * width + c];
            Vector computed =
                program ? program_run(program, lane, &(Batch){1, NULL}, (Selection){NULL, 1})
                        : (Vector){0};
            Value value = program ? vector_get(&computed, storage, 0)
                                  : *values->cells[row * width + c]->value;
            vector_set(arena, &table->rows.columns[c], storage, values->row_count, row, value);
        }
    }
}

bool produce_values(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanValues *values = plan_as_values(op->plan);
    size_t cell_count = (size_t)values->row_count * values->columns.count;
    Cells table = {.values = values,
                   .cells = NEW_ARRAY(cx, Program *, cell_count),
                   .memory = lane_arenas_new(run)};
    VEC_FOREACH (id, values->columns)
        vec_push(cx->arena, &table.types, column_type(cx, *id));
    for (size_t i = 0; i < cell_count; i++)
        if (values->cells[i]->kind != EXPR_CONSTANT)
            table.cells[i] = program_new(run, values->cells[i], NULL);
    return run_alone(run, fill_values, &table) &&
           replay(run,
                  (Replay){.rows = table.rows, .types = table.types, .count = values->row_count},
                  arrange_stage(run, values->columns, op, demand.consumer));
}

bool produce_transform(Run *run, const Operator *op, Demand demand)
{
    const PlanTransform *transform = plan_as_transform(op->plan);
    if (!transform->syntax)
        return run_fail(run, transform->base.span, "hqlc cannot run the table function `%.*s`",
                        STR_ARG(transform->script));
    Collector *input = collect_values(run, operator_input(op, 0), transform->args,
                                      (Demand){.observes_order = true});
    Batches output = {0};
    if (!input || !run_script(run->cx, run->how, transform, input->batches, &output))
        return run_abandon(run);
    collector_release(run, input);
    return replay_batches(run, output, arrange_stage(run, transform->columns, op, demand.consumer));
}

typedef struct {
    const Scan *scan;
    Stage own;
    Arena *readers;
} Scanning;

static bool push_split(void *data, Lane *lane, size_t split, Stage *consumer)
{
    Scanning *scanning = data;
    Arena *arena = &scanning->readers[lane->index];
    arena_reset(arena);
    SplitReader *reader = split_open(scanning->scan, split, arena);
    lane->reducer = 0;
    for (Batch batch; split_read(reader, stage_begin_batch(&scanning->own, lane), &batch);)
        if (!lane_is_fine(lane, scanning->own.span) ||
            (batch.rows && !consumer->push(consumer, lane, &batch)))
            return false;
    return !split_error(reader) ||
           run_fail(lane->run, scanning->own.span, "%s", split_error(reader));
}

typedef VEC(ScanRange) ScanRanges;

static ScanRanges ranges_of(Ctx *cx, const Layout *layout, Demand demand)
{
    ScanRanges ranges = {0};
    Exprs conjuncts = demand.predicate ? expr_conjuncts(cx, demand.predicate) : (Exprs){0};
    VEC_FOREACH (conjunct, conjuncts) {
        ColumnRange range;
        if (range_of(*conjunct, &range))
            vec_push(cx->arena, &ranges,
                     (ScanRange){layout_position(layout, range.column->column),
                                 range.low.value ? *range.low.value->value : NULL_VALUE,
                                 range.high.value ? *range.high.value->value : NULL_VALUE});
    }
    for (const KeyFilter *filter = demand.filters; filter; filter = filter->next)
        if (colset_has(layout->columns, filter->column))
            vec_push(cx->arena, &ranges,
                     (ScanRange){layout_position(layout, filter->column),
                                 value_integer(filter->table->least),
                                 value_integer(filter->table->greatest)});
    return ranges;
}

static void apply_sample(ScanRequest *request, const ScanSample *sample)
{
    if (sample->kind == SAMPLE_PERCENT)
        request->sample_percent = sample->amount;
    else
        *(sample->kind == SAMPLE_ROWS ? &request->sample_rows : &request->sample_bytes) =
            (int64_t)sample->amount;
}

static bool reads_zoned_values(Types types)
{
    VEC_FOREACH (type, types)
        if (type_contains(*type, TYPE_TIMESTAMP_LOCAL) || type_contains(*type, TYPE_TIMESTAMP))
            return true;
    return false;
}

bool produce_scan(Run *run, const Operator *op, Demand demand)
{
    enum { USUAL_ROW_BYTES = 16 };
    Ctx *cx = run->cx;
    const PlanScan *scan = plan_as_scan(op->plan);
    if (scan->table->open && colset_has(op->output, scan_virtual_column(scan, VIRTUAL_REST)))
        return run_fail(run, scan->base.span,
                        "the columns of `%s` come from a Java class, so hqlc cannot read it",
                        scan->table->full_name.text);
    if (scan->sample && scan->sample->amount == 0)
        return true;
    Layout layout = layout_of(cx, op->output);
    VEC(uint32_t) positions = {0};
    COLSET_FOREACH (id, op->output)
        vec_push(cx->arena, &positions, id - scan->first_column);
    ScanRanges ranges = scan->sample ? (ScanRanges){0} : ranges_of(cx, &layout, demand);
    ScanRequest request = {.table = scan->table,
                           .positions = positions.items,
                           .column_count = positions.count,
                           .ranges = ranges.items,
                           .range_count = ranges.count,
                           .span = scan->base.span};
    if (scan->partitions)
        request.partitions = scan->partitions->known;
    if (scan->sample)
        apply_sample(&request, scan->sample);
    if (reads_zoned_values(layout.types)) {
        Eval eval;
        eval_init(&eval, cx);
        request.zone = eval_zone(&eval);
    }
    Scanning scanning = {scan_plan(cx, run->how->warehouse, &request),
                         stage_new(run, NULL, NULL, scan->base.span), lane_arenas_new(run)};
    if (!scanning.scan)
        return run_abandon(run);
    bool succeeded = run_source(
        run, scan_split_count(scanning.scan), (double)scan_bytes(scanning.scan) / USUAL_ROW_BYTES,
        push_split, &scanning, key_filter_stage(run, demand.filters, op->output, demand.consumer));
    lane_arenas_release(run, scanning.readers);
    lane_arenas_release(run, scanning.own.scratch);
    return succeeded;
}
