/* The stages around the DAG or the jobs: fetching a result, or moving files and gathering
 * statistics. */
#include "backends/explain/hive_layout.h"
#include "backends/report/safe_text.h"

void hive_line(HiveWriter *writer, const char *format, ...)
{
    enum { DEEPEST_INDENT = 400 };
    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(writer->cx->arena, format, arguments);
    va_end(arguments);
    buf_repeat(writer->out, ' ', writer->indent < DEEPEST_INDENT ? writer->indent : DEEPEST_INDENT);
    terminal_write(writer->out, text, false);
    buf_char(writer->out, '\n');
}

static void write_column(const ExprPrinter *printer, ColumnId id)
{
    const ColumnInfo *info = column_info(printer->cx, id);
    if (info->name.text)
        buf_name(printer->out, info->name);
    else
        buf_format(printer->out, "_col%u", id);
}

static const char *spark_edge_name(Ctx *cx, const Edge *edge)
{
    if (edge->kind > EDGE_GATHER)
        return edge->kind == EDGE_CONTAINS ? "UNION" : "HASH TABLE";
    const Operator *exchange = edge->from->last;
    bool is_total =
        exchange && exchange->exchange.to_one_reducer && exchange->exchange.order_by.count;
    bool is_grouping = !exchange || !exchange->exchange.order_by.count ||
                       exchange->inputs.items[0]->phase == PHASE_PARTIAL;
    return str_format(cx->arena, "%s, %.0f",
                      is_grouping ? "GROUP"
                      : is_total  ? "SORT"
                                  : "PARTITION-LEVEL SORT",
                      edge->to->tasks)
        .data;
}

static void write_edges(HiveWriter *writer, const Physical *physical)
{
    Ctx *cx = writer->cx;
    Buf *sources = NEW_ARRAY(cx, Buf, physical->vertices.count);
    VEC_FOREACH (edge, physical->edges) {
        /* Hive shows a union as the target of its inputs, from their side. */
        bool is_contained = edge->kind == EDGE_CONTAINS;
        Buf *list = &sources[(is_contained ? edge->from : edge->to)->number - 1];
        list->arena = cx->arena;
        buf_format(list, "%s%s (%s)", list->length ? ", " : "",
                   (is_contained ? edge->to : edge->from)->name,
                   physical->engine == ENGINE_SPARK ? spark_edge_name(cx, edge)
                                                    : edge_kind_name(edge->kind));
    }
    writer->indent = 6;
    if (physical->edges.count)
        hive_line(writer, "Edges:");
    writer->indent = 8;
    for (uint32_t i = 0; i < physical->vertices.count; i++)
        if (sources[i].length)
            hive_line(writer, "%s <- %s", physical->vertices.items[i]->name,
                      buf_view(&sources[i]).data);
}

static void begin_stage(HiveWriter *writer, uint32_t number, const char *kind)
{
    writer->indent = 2;
    hive_line(writer, "Stage: Stage-%u", number);
    writer->indent = 4;
    hive_line(writer, "%s", kind);
    writer->indent = 6;
}

static void write_vertex(HiveWriter *writer, const Vertex *vertex, unsigned indent)
{
    static const char *const TREES[] = {
        "Map Operator Tree:", "Reduce Operator Tree:", "Operator Tree:"};
    writer->indent = indent;
    hive_line(writer, "%s", TREES[vertex->kind]);
    writer->indent += vertex->kind == VERTEX_MAP ? 4 : 2;
    if (vertex->last) {
        hive_write_operators(writer, vertex->last);
        return;
    }
    hive_line(writer, "Group By Operator");
    hive_line(writer, "  purpose: %s", vertex->purpose);
}

static void write_jobs(HiveWriter *writer, const Physical *physical, uint32_t first_stage)
{
    VEC_FOREACH (job, physical->jobs) {
        begin_stage(writer, first_stage + (*job)->number - 1, "Map Reduce");
        if ((*job)->purpose)
            hive_line(writer, "purpose: %s", (*job)->purpose);
        for (int reduces = 0; reduces < 2; reduces++)
            VEC_FOREACH (vertex, physical->vertices)
                if ((*vertex)->job == *job && ((*vertex)->kind == VERTEX_REDUCER) == reduces)
                    write_vertex(writer, *vertex, 6);
        buf_char(writer->out, '\n');
    }
}

static void write_dag(HiveWriter *writer, const Physical *physical, uint32_t number)
{
    if (physical->engine == ENGINE_MR) {
        write_jobs(writer, physical, number);
        return;
    }
    begin_stage(writer, number, physical->engine == ENGINE_SPARK ? "Spark" : "Tez");
    write_edges(writer, physical);
    writer->indent = 6;
    hive_line(writer, "Vertices:");
    VEC_FOREACH (vertex, physical->vertices) {
        writer->indent = 8;
        hive_line(writer, "%s", (*vertex)->name);
        write_vertex(writer, *vertex, 12);
    }
    buf_char(writer->out, '\n');
}

static void write_fetch(HiveWriter *writer, const Physical *physical, const Sink *sink,
                        uint32_t number)
{
    const PlanLimit *limit = plan_as_limit(sink->plan);
    begin_stage(writer, number, "Fetch Operator");
    hive_line(writer, "limit: %lld", limit && !limit->unknown ? (long long)limit->count : -1LL);
    hive_line(writer, "Processor Tree:");
    writer->indent = 8;
    writer->is_fetch = physical->is_fetch_only;
    if (writer->is_fetch)
        hive_write_operators(writer, physical->roots.items[0]);
    else
        hive_line(writer, "ListSink");
    buf_char(writer->out, '\n');
}

static void write_move(HiveWriter *writer, const Sink *sink, uint32_t number)
{
    begin_stage(writer, number, "Move Operator");
    hive_line(writer, sink->table ? "tables:" : "files:");
    writer->indent = 10;
    if (!sink->table) {
        hive_line(writer, "hdfs directory: %s", sink->destination->local ? "false" : "true");
        hive_line(writer, "destination: %.*s", STR_ARG(sink->destination->directory->text));
    } else {
        TableColumns columns = sink->table->partition_columns;
        if (columns.count)
            hive_line(writer, "partition:");
        for (uint32_t i = 0; i < columns.count; i++)
            hive_line(writer, "  %s %.*s", columns.items[i].name.text,
                      STR_ARG(i < sink->static_partition.count ? sink->static_partition.items[i]
                                                               : STR("")));
        hive_line(writer, "replace: %s", sink->overwrite ? "true" : "false");
        hive_write_table(writer, sink->table);
    }
    buf_char(writer->out, '\n');
}

static bool moves_files(const Sink *sink)
{
    return sink->kind != SINK_RESULT && sink->kind != SINK_CHECK;
}

static void write_job_dependencies(HiveWriter *writer, const Job *job, uint32_t first_stage)
{
    Buf earlier = buf_new(writer->cx->arena);
    VEC_FOREACH (other, job->waits_for)
        buf_format(&earlier, "%sStage-%u", earlier.length ? ", " : " depends on stages: ",
                   first_stage + (*other)->number - 1);
    hive_line(writer, "Stage-%u%s", first_stage + job->number - 1,
              earlier.length        ? buf_view(&earlier).data
              : job->is_conditional ? " is conditional"
                                    : " is a root stage");
}

/* Each sink has the stage of its own index, the DAG or the jobs the next, and the rest follow. */
static void write_dependencies(HiveWriter *writer, const Physical *physical, uint32_t last_work,
                               bool has_moves)
{
    const Statement *statement = physical->statement;
    uint32_t first_work = statement->sinks.count, next = last_work + 2;
    VEC_FOREACH (job, physical->jobs)
        write_job_dependencies(writer, *job, first_work);
    if (!physical->jobs.count)
        hive_line(writer, "Stage-%u is a root stage", first_work);
    if (has_moves)
        hive_line(writer, "Stage-%u depends on stages: Stage-%u", last_work + 1, last_work);
    for (uint32_t i = 0; i < first_work; i++) {
        const Sink *sink = &statement->sinks.items[i];
        if (sink->kind != SINK_CHECK)
            hive_line(writer, "Stage-%u depends on stages: Stage-%u", i,
                      last_work + moves_files(sink));
        if (moves_files(sink) && sink->table)
            hive_line(writer, "Stage-%u depends on stages: Stage-%u", next++, i);
    }
}

void hive_write_stages(Ctx *cx, Buf *out, const Physical *physical, bool extended)
{
    HiveWriter writer = {
        .cx = cx, .out = out, .line = buf_new(cx->arena), .indent = 2, .extended = extended};
    writer.printer = (ExprPrinter){cx, &writer.line, write_column, NULL, .brackets = true};
    const Statement *statement = physical->statement;
    uint32_t dag = statement->sinks.count,
             last_work = dag + (physical->jobs.count ? physical->jobs.count - 1 : 0),
             next = last_work + 2;
    bool has_moves = false;
    VEC_FOREACH (sink, statement->sinks)
        has_moves |= moves_files(sink);

    buf_text(out, "STAGE DEPENDENCIES:\n");
    if (physical->is_fetch_only)
        hive_line(&writer, "Stage-0 is a root stage");
    else
        write_dependencies(&writer, physical, last_work, has_moves);
    buf_text(out, "\nSTAGE PLANS:\n");
    if (!physical->is_fetch_only)
        write_dag(&writer, physical, dag);
    if (has_moves) {
        begin_stage(&writer, last_work + 1, "Dependency Collection");
        buf_char(out, '\n');
    }
    for (uint32_t i = 0; i < dag; i++) {
        const Sink *sink = &statement->sinks.items[i];
        if (sink->kind == SINK_RESULT)
            write_fetch(&writer, physical, sink, i);
        if (moves_files(sink))
            write_move(&writer, sink, i);
        if (moves_files(sink) && sink->table) {
            begin_stage(&writer, next++, "Stats Work");
            hive_line(&writer, "Basic Stats Work:");
            buf_char(out, '\n');
        }
    }
}
