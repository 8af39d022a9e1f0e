/* A plan as a graph: a box for each node, a frame for each vertex, and edges as wide as their data.
 */
#pragma once

#include "backends/explain/view.h"
#include "backends/report/graph.h"

Graph view_as_graph(Ctx *cx, const PlanView *view);
