/* The edges of a lineage that are shown, in each format. */
#pragma once

#include "backends/lineage/lineage.h"
#include "backends/report/graph.h"

void lineage_write_text(Buf *out, const Lineage *lineage);
void lineage_write_json(Buf *out, const Lineage *lineage);
/* A line for each step that writes: an OpenLineage JobEvent, with the facet for columns. */
void lineage_write_openlineage(Buf *out, const Lineage *lineage, const char *name_space);
/* Of columns, grouped by table, if any is shown; otherwise of tables. */
Graph lineage_as_graph(const Lineage *lineage);
