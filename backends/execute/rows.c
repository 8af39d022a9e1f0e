/* Queries and DML: the interpreter makes the rows, and each sink's go to the listener, to a table
 * or to a directory. */
#include "analyzer/types/zone.h"
#include "backends/execute/work.h"
#include "backends/explain/statement.h"
#include "backends/interpreter/interpreter.h"
#include "backends/storage/row_deleter.h"
#include "backends/storage/scan.h"
#include "backends/storage/table_writer.h"

/* What takes one sink's rows. With none of these, they are dropped. */
typedef struct Outlet {
    ResultColumns result;
    TableWriter *writer;
    bool deletes, counts_deletions;
} Outlet;

typedef struct Flow {
    Work *work;
    Outlet *outlets;
    Arena *scratch;
    const Zone *zone;
    /* One for all the sinks of a MERGE: a file's rows are numbered anew once it is rewritten. */
    RowDeleter *deleter;
} Flow;

static bool show_rows(Flow *flow, ResultColumns columns, const Batch *batch)
{
    Str *cells = ARENA_ARRAY(flow->scratch, Str, columns.count);
    for (size_t row = 0; row < batch->rows && !flow->work->is_stopped; row++) {
        for (uint32_t c = 0; c < columns.count; c++) {
            const Type *type = columns.items[c].type;
            Value value = vector_get(&batch->columns[c], type->storage, row);
            Buf text = buf_new(flow->scratch);
            if (!value.is_null)
                value_print(&text, type, value, flow->zone);
            cells[c] = value.is_null ? (Str){0} : buf_view(&text);
        }
        result_row(flow->work, cells);
    }
    arena_reset(flow->scratch);
    return !flow->work->is_stopped;
}

static bool take_rows(void *data, uint32_t sink, uint32_t reducer, const Batch *batch)
{
    Flow *flow = data;
    const Outlet *outlet = &flow->outlets[sink];
    if (outlet->writer || outlet->counts_deletions)
        flow->work->executor->changed_rows += batch->rows;
    if (outlet->writer)
        return table_writer_add(outlet->writer, reducer, batch);
    if (outlet->deletes)
        row_deleter_add(flow->deleter, batch);
    return !outlet->result.count || show_rows(flow, outlet->result, batch);
}

static void open_result(Flow *flow, const Sink *sink, Outlet *outlet)
{
    Ctx *cx = flow->work->cx;
    VEC_FOREACH (column, sink->columns) {
        const Type *type = column_type(cx, column->id);
        if (type_contains(type, TYPE_TIMESTAMP_LOCAL))
            flow->zone = zone_of_session(cx->arena, cx->settings, cx->version);
        vec_push(cx->arena, &outlet->result,
                 (ResultColumn){name_str(column->name), output_label(cx, column), type});
    }
    result_begin(flow->work, outlet->result);
}

static WriteTarget directory_target(Work *work, const Sink *sink)
{
    Ctx *cx = work->cx;
    const AstDestination *destination = sink->destination;
    Table *layout = table_new(cx, (Name){0}, name_make(cx->arena, destination->directory->text));
    layout->storage = ddl_directory_storage(cx, destination);
    VEC_FOREACH (column, sink->columns)
        vec_push(cx->arena, &layout->columns,
                 (TableColumn){column->name, column_type(cx, column->id), {0}});
    return (WriteTarget){.table = layout,
                         .overwrite = true,
                         .directory =
                             (destination->local ? warehouse_local_path : warehouse_cluster_path)(
                                 work->warehouse, cx->arena, destination->directory->text),
                         .is_local = destination->local,
                         .span = sink->span};
}

static bool open_outlet(Flow *flow, const Sink *sink, Outlet *outlet)
{
    Work *work = flow->work;
    WriteTarget target = {sink->table, sink->static_partition, sink->overwrite, .span = sink->span};
    switch (sink->kind) {
    case SINK_RESULT:
        if (!work->outcome->explain && !work->executor->analyzes && !work->result_width)
            open_result(flow, sink, outlet);
        return true;
    case SINK_DELETE:
        outlet->counts_deletions = !sink->is_reinserted;
        outlet->deletes = true;
        if (!flow->deleter)
            flow->deleter = row_deleter_open(&work->ledger, sink->table, sink->span);
        return true;
    case SINK_CHECK:
        return true;
    case SINK_DIRECTORY:
        target = directory_target(work, sink);
        break;
    case SINK_INSERT:
        if (sink->table->storage_handler.data)
            return work_unsupported(work, "a write to a table that is STORED BY a handler");
        if (sink->if_not_exists &&
            table_find_partition(
                sink->table, partition_name(work->cx->arena, sink->table, sink->static_partition)))
            return true;
        break;
    }
    outlet->writer =
        diag_first_error(work->cx, 0) ? NULL : table_writer_open(&work->ledger, &target);
    return outlet->writer != NULL;
}

bool run_rows(Work *work, const Statement *bound)
{
    Ctx *cx = work->cx;
    Executor *executor = work->executor;
    Flow flow = {work, NEW_ARRAY(cx, Outlet, bound->sinks.count),
                 .scratch = arena_inside(cx->arena)};
    for (uint32_t i = 0; i < bound->sinks.count; i++)
        if (!open_outlet(&flow, &bound->sinks.items[i], &flow.outlets[i]))
            return false;
    Interpretation how = {
        .warehouse = work->warehouse,
        .threads = executor->threads,
        .memory_limit = executor->memory_limit,
        .allow_exec = executor->allow_exec,
        .no_rewrites = executor->no_rewrites,
        .analyzed = work->outcome->explain || executor->analyzes ? work->outcome->optimized : NULL,
        .cancelled = executor->cancelled,
        .emit = take_rows,
        .data = &flow};
    bool succeeded = interpret_statement(cx, bound, &how);
    executor->join_rows = how.join_rows;
    succeeded = succeeded && (!flow.deleter || row_deleter_finish(flow.deleter));
    for (uint32_t i = 0; succeeded && i < bound->sinks.count; i++)
        succeeded = !flow.outlets[i].writer || table_writer_finish(flow.outlets[i].writer);
    return succeeded;
}

void show_explanation(Work *work)
{
    Buf text = buf_new(work->cx->arena);
    explain_statement(work->cx, &text, work->outcome);
    result_begin_text(work, "Explain");
    result_lines(work, buf_view(&text));
}
