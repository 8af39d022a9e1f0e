/* Directed graphs, as DOT through cgraph and as pictures through gvc.
 *
 * A graph is plain data until it is written, so that no allocation happens under Graphviz's lock.
 */
#pragma once

#include "ast/base/buffer.h"
#include "ast/base/vec.h"

typedef enum { GRAPH_DOT, GRAPH_SVG, GRAPH_PNG } GraphFormat;

/* Labels are plain text with line feeds. Colours are literals, like "#ffeecc"; NULL is the default.
 */
typedef struct GraphNode {
    Str label;
    const char *fill, *border;
    uint32_t cluster; /* an index into `clusters`, plus one; or zero */
    const char *link; /* in SVG; NULL for none */
} GraphNode;

typedef struct GraphEdge {
    uint32_t from, to;
    Str label;
    double width; /* zero is the default */
    bool dashed;
} GraphEdge;

typedef struct Graph {
    const char *direction; /* "BT" or "LR" */
    VEC(GraphNode) nodes;
    VEC(GraphEdge) edges;
    StrVec clusters;
} Graph;

/* Returns NULL, or why the graph could not be written. Safe on any thread. */
const char *graph_write(Buf *out, const Graph *graph, GraphFormat format);
