/* Cuts the operators into vertices at exchanges and unions, and numbers them as Hive does: from the
 * first table onwards to the end, and then from each further table until a numbered vertex. */
#include <math.h>

#include "optimizer/physical/planner.h"

const char *edge_kind_name(EdgeKind kind)
{
    static const char *const NAMES[] = {
        [EDGE_SHUFFLE] = "SIMPLE_EDGE",      [EDGE_GATHER] = "CUSTOM_SIMPLE_EDGE",
        [EDGE_BROADCAST] = "BROADCAST_EDGE", [EDGE_BUCKET] = "CUSTOM_EDGE",
        [EDGE_CROSS] = "XPROD_EDGE",         [EDGE_CONTAINS] = "CONTAINS",
    };
    return NAMES[kind];
}

static bool is_union(const Operator *op)
{
    return op->kind == OPERATOR_STEP && op->plan->kind == PLAN_SET_OPERATION;
}

static bool feeds_hash_table(const Operator *op)
{
    return op->kind == OPERATOR_EXCHANGE &&
           (op->exchange.kind == EDGE_BROADCAST || op->exchange.kind == EDGE_BUCKET);
}

/* The input whose rows the operator's own task streams. */
static const Operator *streamed_input(const Operator *op)
{
    VEC_FOREACH (input, op->inputs)
        if (!feeds_hash_table(*input))
            return *input;
    return NULL;
}

static double reducer_count(Ctx *cx, const Operator *consumer)
{
    double bytes = 0;
    VEC_FOREACH (input, consumer->inputs) {
        if ((*input)->kind == OPERATOR_EXCHANGE && (*input)->exchange.to_one_reducer)
            return 1;
        bytes += (*input)->bytes;
    }
    int64_t fixed = setting_int(cx, SETTING_MAPREDUCE_JOB_REDUCES);
    if (fixed > 0)
        return (double)fixed;
    double wanted = ceil(
        bytes / fmax(1, (double)setting_int(cx, SETTING_HIVE_EXEC_REDUCERS_BYTES_PER_REDUCER)));
    return fmax(1, fmin(wanted, (double)setting_int(cx, SETTING_HIVE_EXEC_REDUCERS_MAX)));
}

static double mapper_count(Ctx *cx, const Operator *leaf)
{
    enum { USUAL_SPLIT_BYTES = 256000000 };
    const PlanScan *scan = plan_as_scan(leaf->plan);
    double bytes = scan ? estimate_scan_bytes(cx, scan) : leaf->bytes;
    int64_t split = setting_int(cx, SETTING_MAPREDUCE_INPUT_FILEINPUTFORMAT_SPLIT_MAXSIZE);
    return fmax(1, ceil(bytes / (double)(split > 0 ? split : USUAL_SPLIT_BYTES)));
}

double task_count(Ctx *cx, const Operator *op)
{
    ctx_check_depth(cx);
    for (;;) {
        if (op->kind == OPERATOR_EXCHANGE)
            return reducer_count(cx, &(Operator){.inputs = {(Operator **)&op, 1, 0}});
        const Operator *input = streamed_input(op);
        if (!input)
            return mapper_count(cx, op);
        if (input->kind == OPERATOR_EXCHANGE)
            return reducer_count(cx, op);
        if (is_union(op))
            break;
        op = input;
    }
    double tasks = 0;
    VEC_FOREACH (input, op->inputs)
        tasks += task_count(cx, *input);
    return tasks;
}

typedef struct {
    Ctx *cx;
    Physical *physical;
    VEC(Vertex *) leaves;
} Cutter;

static void place(Cutter *cutter, Operator *op, Vertex *vertex);

static void add_edge(Cutter *cutter, const Vertex *from, const Vertex *to, EdgeKind kind,
                     const Operator *data)
{
    vec_push(cutter->cx->arena, &cutter->physical->edges,
             (Edge){from, to, kind, data ? data->rows : 1, data ? data->bytes : 0});
}

static void start_vertex(Cutter *cutter, Operator *last, Vertex *next, EdgeKind kind)
{
    Vertex *vertex = last->same_input_as ? last->same_input_as->vertex : NULL;
    if (vertex) {
        last->vertex = vertex;
    } else {
        vertex = NEW(cutter->cx, Vertex);
        *vertex = (Vertex){.last = last, .next = next};
        last->same_input_as = NULL;
        place(cutter, last, vertex);
    }
    last->consumer = next;
    if (next)
        add_edge(cutter, vertex, next, kind, last);
}

static void place(Cutter *cutter, Operator *op, Vertex *vertex)
{
    Ctx *cx = cutter->cx;
    ctx_check_depth(cx);
    op->vertex = vertex;
    const Operator *streamed = streamed_input(op);
    if (!streamed)
        vec_push(cx->arena, &cutter->leaves, vertex);
    if (!vertex->tasks && (!streamed || is_union(op) || streamed->kind == OPERATOR_EXCHANGE)) {
        vertex->kind = !streamed ? VERTEX_MAP : is_union(op) ? VERTEX_UNION : VERTEX_REDUCER;
        vertex->tasks = vertex->kind == VERTEX_REDUCER ? reducer_count(cx, op) : task_count(cx, op);
    }
    VEC_FOREACH (input, op->inputs) {
        if ((*input)->kind == OPERATOR_EXCHANGE)
            start_vertex(cutter, *input, vertex, (*input)->exchange.kind);
        else if (is_union(op))
            start_vertex(cutter, *input, vertex, EDGE_CONTAINS);
        else
            place(cutter, *input, vertex);
    }
}

static void number_vertex(Ctx *cx, Physical *physical, Vertex *vertex)
{
    static const char *const KINDS[] = {"Map ", "Reducer ", "Union "};
    vec_push(cx->arena, &physical->vertices, vertex);
    vertex->number = physical->vertices.count;
    Buf name = buf_new(cx->arena);
    buf_text(&name, KINDS[vertex->kind]);
    buf_int(&name, vertex->number);
    vertex->name = buf_view(&name).data;
}

/* A reducer that sums up what another vertex puts out. */
static Vertex *add_summary(Cutter *cutter, const Vertex *source, EdgeKind kind, const char *purpose)
{
    Vertex *vertex = NEW(cutter->cx, Vertex);
    *vertex = (Vertex){.kind = VERTEX_REDUCER, .tasks = 1, .purpose = purpose};
    number_vertex(cutter->cx, cutter->physical, vertex);
    add_edge(cutter, source, vertex, kind, NULL);
    return vertex;
}

void assign_vertices(Planner *planner)
{
    Ctx *cx = planner->cx;
    Physical *physical = planner->physical;
    Cutter cutter = {cx, physical, {0}};
    VEC_FOREACH (root, physical->roots)
        start_vertex(&cutter, *root, NULL, EDGE_CONTAINS);
    VEC_FOREACH (leaf, cutter.leaves)
        for (Vertex *vertex = *leaf; vertex && !vertex->number; vertex = vertex->next)
            number_vertex(cx, physical, vertex);
    for (uint32_t i = 0; i < physical->edges.count; i++)
        for (Vertex *vertex = (Vertex *)physical->edges.items[i].to; vertex && !vertex->number;
             vertex = vertex->next)
            number_vertex(cx, physical, vertex);
    VEC_FOREACH (root, physical->roots)
        if (planner->predicts_hive && gathers_column_statistics(cx, (*root)->sink))
            add_summary(&cutter, (*root)->vertex,
                        (*root)->sink->table->partition_columns.count ? EDGE_SHUFFLE : EDGE_GATHER,
                        "gathers column statistics, by hive.stats.column.autogather");
    VEC_FOREACH (reduction, planner->reductions) {
        if (!reduction->source->vertex || !reduction->scan->vertex)
            continue;
        Vertex *filter = add_summary(&cutter, reduction->source->vertex, EDGE_GATHER,
                                     "merges a join key's Bloom filter and range");
        filter->next = reduction->scan->vertex;
        add_edge(&cutter, filter, filter->next, EDGE_BROADCAST, NULL);
    }
}
