/* A plan as a graph with one box for each vertex. */
#pragma once

#include "backends/explain/view.h"
#include "backends/report/graph.h"

typedef struct StageBox {
    VEC(const ViewNode *) nodes; /* that run in it */
    const char *link;
    bool is_marked;
} StageBox;

/* `boxes` has one for each vertex. Of very many inputs of a vertex, as a long UNION ALL has, only
 * the marked and the largest are drawn, and one box stands for the rest. */
Graph stages_as_graph(Ctx *cx, const Physical *physical, const StageBox *boxes);
