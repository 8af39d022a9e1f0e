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

static void start_vertex(Cutter *cutter, Operator *last, Vertex *next, EdgeKind kind)
{
    Ctx *cx = cutter->cx;
    Vertex *vertex = NEW(cx, Vertex);
    *vertex = (Vertex){.last = last, .next = next};
    place(cutter, last, vertex);
    if (next)
        vec_push(cx->arena, &cutter->physical->edges,
                 (Edge){vertex, next, kind, last->rows, last->bytes});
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

void assign_vertices(Ctx *cx, Physical *physical)
{
    static const char *const KINDS[] = {"Map ", "Reducer ", "Union "};
    Cutter cutter = {cx, physical, {0}};
    VEC_FOREACH (root, physical->roots)
        start_vertex(&cutter, *root, NULL, EDGE_CONTAINS);
    VEC_FOREACH (leaf, cutter.leaves) {
        for (Vertex *vertex = *leaf; vertex && !vertex->number; vertex = vertex->next) {
            vec_push(cx->arena, &physical->vertices, vertex);
            vertex->number = physical->vertices.count;
            Buf name = buf_new(cx->arena);
            buf_text(&name, KINDS[vertex->kind]);
            buf_int(&name, vertex->number);
            vertex->name = buf_view(&name).data;
        }
    }
}
