/* Goes from the last vertices to their inputs, so what feeds only folded inputs is not drawn
 * either. */
#include "backends/explain/stage_graph.h"

#include <math.h>
#include <stdlib.h>

enum { LABEL_LINES = 3, TITLE_BYTES = 30, MOST_INPUTS = 12 };

typedef VEC(const Edge *) Edges;

typedef struct Stage {
    Edges inputs;
    bool has_output;
    uint32_t node; /* in the graph, plus one; or zero */
} Stage;

typedef struct Painter {
    Ctx *cx;
    const StageBox *boxes;
    Stage *stages;
    double most_bytes;
    Graph graph;
} Painter;

static Str label_of(Arena *arena, const Vertex *vertex, const StageBox *box)
{
    Buf label = buf_new(arena);
    buf_text(&label, vertex->name);
    unsigned lines = 0, joins = 0;
    VEC_FOREACH (item, box->nodes) {
        const ViewNode *node = *item;
        joins += node->role == ROLE_JOIN;
        bool is_named = node->role == ROLE_SOURCE && node->detail.length;
        if ((is_named || node->role == ROLE_SINK) && lines++ < LABEL_LINES)
            buf_format(&label, "\n%.*s",
                       is_named ? (int)strcspn(node->detail.data, " ") : TITLE_BYTES,
                       is_named ? node->detail.data : node->title);
    }
    if (joins)
        buf_format(&label, "\n%u %s", joins, joins == 1 ? "join" : "joins");
    return buf_view(&label);
}

static void add_edge(Painter *painter, uint32_t from, uint32_t to, double bytes, bool is_broadcast)
{
    Buf label = buf_new(painter->cx->arena);
    print_bytes(&label, bytes);
    double width = 0.7 + 4.3 * sqrt(fmin(1, bytes / painter->most_bytes));
    vec_push(painter->cx->arena, &painter->graph.edges,
             (GraphEdge){from, to, buf_view(&label), width, is_broadcast});
}

static int largest_first(const void *first, const void *second)
{
    const Edge *a = *(const Edge *const *)first, *b = *(const Edge *const *)second;
    return a->bytes != b->bytes ? (a->bytes < b->bytes) - (a->bytes > b->bytes) : (a > b) - (a < b);
}

static uint32_t add_stage(Painter *painter, const Vertex *vertex);

static void add_inputs(Painter *painter, Edges inputs, uint32_t to)
{
    bool folds = inputs.count > MOST_INPUTS;
    if (folds)
        qsort(inputs.items, inputs.count, sizeof *inputs.items, largest_first);
    uint32_t folded = 0;
    double folded_bytes = 0;
    for (uint32_t i = 0; i < inputs.count; i++) {
        const Edge *edge = inputs.items[i];
        if (folds && i >= MOST_INPUTS / 2 && !painter->boxes[edge->from->number - 1].is_marked) {
            folded++;
            folded_bytes += edge->bytes;
        } else {
            add_edge(painter, add_stage(painter, edge->from), to, edge->bytes,
                     edge->kind == EDGE_BROADCAST);
        }
    }
    if (!folded)
        return;
    Arena *arena = painter->cx->arena;
    add_edge(painter, painter->graph.nodes.count, to, folded_bytes, false);
    vec_push(arena, &painter->graph.nodes,
             (GraphNode){.label = str_format(arena, "%u more inputs", folded)});
}

static uint32_t add_stage(Painter *painter, const Vertex *vertex)
{
    Arena *arena = painter->cx->arena;
    const StageBox *box = &painter->boxes[vertex->number - 1];
    Stage *stage = &painter->stages[vertex->number - 1];
    ctx_check_depth(painter->cx);
    if (!stage->node) {
        vec_push(arena, &painter->graph.nodes,
                 (GraphNode){label_of(arena, vertex, box), box->is_marked ? "#fde7e5" : NULL,
                             box->is_marked ? "#d0342c" : NULL, 0, box->link});
        stage->node = painter->graph.nodes.count;
        add_inputs(painter, stage->inputs, stage->node - 1);
    }
    return stage->node - 1;
}

Graph stages_as_graph(Ctx *cx, const Physical *physical, const StageBox *boxes)
{
    Stage *stages = NEW_ARRAY(cx, Stage, physical->vertices.count);
    Painter painter = {cx, boxes, stages, 1, {.direction = "LR"}};
    VEC_FOREACH (edge, physical->edges) {
        vec_push(cx->arena, &stages[edge->to->number - 1].inputs, edge);
        stages[edge->from->number - 1].has_output = true;
        painter.most_bytes = fmax(painter.most_bytes, edge->bytes);
    }
    VEC_FOREACH (vertex, physical->vertices)
        if (!stages[(*vertex)->number - 1].has_output)
            add_stage(&painter, *vertex);
    return painter.graph;
}
