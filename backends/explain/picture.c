/* Exchanges become the labels of edges between vertices. */
#include "backends/explain/picture.h"

#include <math.h>

enum { LINE_BYTES = 44, MOST_LINES = 6 };

typedef struct {
    Ctx *cx;
    Graph graph;
    Map shared; /* the node of each shared plan, by its name */
} Painter;

/* Breaks at spaces, and ends in "…" where there is more than a box should hold. */
static void add_wrapped(Buf *label, Str text)
{
    size_t line_start = 0;
    unsigned lines = 1;
    buf_text(label, text.length ? "\n" : "");
    for (size_t i = 0; i < text.length; i++) {
        bool is_character_start = (text.data[i] & 0xC0) != 0x80;
        bool breaks = (text.data[i] == ' ' && i - line_start >= LINE_BYTES - 12) ||
                      (is_character_start && i - line_start >= 2 * (size_t)LINE_BYTES);
        if (breaks && ++lines > MOST_LINES) {
            buf_text(label, " …");
            return;
        }
        if (breaks) {
            buf_char(label, '\n');
            line_start = i;
        }
        if (!breaks || text.data[i] != ' ')
            buf_char(label, text.data[i]);
    }
}

static GraphEdge edge_from(Ctx *cx, const ViewNode *node)
{
    GraphEdge edge = {0};
    Buf label = buf_new(cx->arena);
    if (node->role == ROLE_EXCHANGE) {
        buf_format(&label, " %s", node->title);
        add_wrapped(&label, node->detail);
        buf_text(&label, node->is_costliest ? "\n◀ costliest\n" : "\n");
        edge.dashed = node->op->exchange.kind == EDGE_BROADCAST;
    }
    if (node->op) {
        buf_text(&label, node->op->assumed ? " ~" : " ");
        print_count(&label, node->op->rows);
        buf_text(&label, " rows, ");
        print_bytes(&label, node->op->bytes);
        edge.width = fmin(8, fmax(1, log10(fmax(1, node->op->bytes)) - 3.5));
    }
    edge.label = buf_view(&label);
    return edge;
}

static void link_to_shared(Painter *painter, const ViewNode *node, uint32_t index)
{
    Ctx *cx = painter->cx;
    if (node->role == ROLE_SINK)
        map_put(cx->arena, &painter->shared, node->detail,
                arena_copy(cx->arena, &index, sizeof index));
    const uint32_t *source =
        strcmp(node->title, "Read") == 0 ? map_get(&painter->shared, node->detail) : NULL;
    if (source)
        vec_push(cx->arena, &painter->graph.edges,
                 (GraphEdge){.from = *source, .to = index, .dashed = true});
}

static uint32_t add_node(Painter *painter, const ViewNode *node)
{
    static const char *const FILLS[] = {
        [ROLE_SOURCE] = "#dff3e0", [ROLE_JOIN] = "#dcecfb", [ROLE_SINK] = "#eee2f7"};
    Ctx *cx = painter->cx;
    ctx_check_depth(cx);
    Buf label = buf_new(cx->arena);
    buf_text(&label, node->title);
    add_wrapped(&label, node->detail);
    add_wrapped(&label, node->note);
    uint32_t index = painter->graph.nodes.count;
    vec_push(cx->arena, &painter->graph.nodes,
             (GraphNode){buf_view(&label), FILLS[node->role], node->is_costliest ? "#d0342c" : NULL,
                         node->op && node->op->vertex ? node->op->vertex->number : 0, NULL});
    VEC_FOREACH (child, node->children) {
        GraphEdge edge = edge_from(cx, *child);
        edge.from = add_node(painter, (*child)->role == ROLE_EXCHANGE ? (*child)->children.items[0]
                                                                      : *child);
        edge.to = index;
        vec_push(cx->arena, &painter->graph.edges, edge);
    }
    link_to_shared(painter, node, index);
    return index;
}

Graph view_as_graph(Ctx *cx, const PlanView *view)
{
    Painter painter = {.cx = cx, .graph = {.direction = "BT"}};
    for (uint32_t i = 0; view->physical && i < view->physical->vertices.count; i++)
        vec_push(cx->arena, &painter.graph.clusters,
                 str_from(view->physical->vertices.items[i]->name));
    VEC_FOREACH (root, view->roots)
        add_node(&painter, *root);
    return painter.graph;
}
