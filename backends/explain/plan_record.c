/* Plans as JSON. */
#include "backends/explain/plan_record.h"

#include <math.h>

#include "analyzer/ddl/ddl.h"
#include "ast/base/json.h"
#include "backends/explain/reads.h"
#include "backends/lineage/flows.h"

static json_t *add_array(json_t *object, const char *key)
{
    json_t *array = json_array();
    json_object_set_new(object, key, array);
    return array;
}

static json_t *add_object(json_t *array)
{
    json_t *object = json_object();
    json_array_append_new(array, object);
    return object;
}

static void add_text(Ctx *cx, json_t *object, const char *key, Str text)
{
    json_object_set_new(object, key, json_text(cx->arena, text));
}

static void add_columns(Ctx *cx, json_t *record, const Sink *sink)
{
    json_t *columns = add_array(record, "columns");
    VEC_FOREACH (column, sink->columns) {
        json_t *entry = add_object(columns);
        add_text(cx, entry, "name", name_str(column->name));
        add_text(cx, entry, "label", output_label(cx, column));
        add_text(cx, entry, "type", str_from(type_name(cx->arena, column_type(cx, column->id))));
    }
}

static void add_reads(Ctx *cx, json_t *record, const Outcome *outcome)
{
    json_t *reads = add_array(record, "reads");
    TableReads tables = statement_table_reads(
        cx, outcome->bound, outcome->optimized ? outcome->optimized->statement : NULL);
    VEC_FOREACH (read, tables) {
        json_t *entry = add_object(reads);
        add_text(cx, entry, "table", name_str((*read)->table->full_name));
        json_t *partitions = add_array(entry, "partitions");
        VEC_FOREACH (partition, (*read)->partitions.entries)
            json_array_append_new(partitions, json_text(cx->arena, partition->key));
        if ((*read)->is_partly_known)
            json_object_set_new(entry, "partitions_uncertain", json_true());
    }
}

static void add_lineage(Ctx *cx, json_t *record, const Outcome *outcome)
{
    ColumnFlows flows = outcome_flows(cx, outcome);
    json_t *lineage = flows.count ? add_array(record, "lineage") : NULL;
    VEC_FOREACH (flow, flows) {
        json_t *entry = add_object(lineage);
        add_text(cx, entry, "target", column_path(cx->arena, flow->target));
        json_t *sources = add_array(entry, "sources");
        VEC_FOREACH (source, flow->sources)
            json_array_append_new(sources, json_text(cx->arena, column_path(cx->arena, *source)));
    }
}

static void add_edges(Ctx *cx, json_t *record, const Physical *physical)
{
    json_object_set_new(record, "jobs", json_integer(physical->jobs.count));
    json_t *edges = add_array(record, "edges");
    for (uint32_t i = 0; physical->engine != ENGINE_MR && i < physical->edges.count; i++) {
        const Edge *edge = &physical->edges.items[i];
        json_t *entry = add_object(edges);
        add_text(cx, entry, "from", str_from(edge->from->name));
        add_text(cx, entry, "to", str_from(edge->to->name));
        add_text(cx, entry, "type", str_from(edge_kind_name(edge->kind)));
    }
}

void record_add_plan(Ctx *cx, json_t *record, const Outcome *outcome)
{
    if (outcome->ok)
        add_lineage(cx, record, outcome);
    if (!outcome->bound)
        return;
    const Sink *first = outcome->bound->sinks.items;
    if (first && first->kind == SINK_RESULT && !json_object_get(record, "columns"))
        add_columns(cx, record, first);
    add_reads(cx, record, outcome);
    const Optimized *optimized = outcome->optimized;
    if (optimized && optimized->physical)
        add_edges(cx, record, optimized->physical);
    if (optimized)
        json_object_set_new(record, "cross_product", json_boolean(optimized->has_cross_product));
}

static json_int_t add_node(Ctx *cx, json_t *nodes, const ViewNode *node)
{
    ctx_check_depth(cx);
    json_t *inputs = json_owned(cx->arena, json_array());
    VEC_FOREACH (child, node->children)
        json_array_append_new(inputs, json_integer(add_node(cx, nodes, *child)));
    json_int_t id = (json_int_t)json_array_size(nodes);
    json_t *entry = add_object(nodes);
    json_object_set_new(entry, "id", json_integer(id));
    add_text(cx, entry, "operator", str_from(node->title));
    add_text(cx, entry, "detail", node->detail);
    if (node->note.data)
        add_text(cx, entry, "note", node->note);
    json_object_set(entry, "inputs", inputs);
    Location place = span_locate(&cx->sources, node->span);
    if (place.path)
        json_object_set_new(entry, "line", json_integer(place.line));
    if (!node->op)
        return id;
    json_object_set_new(entry, "rows", json_real(round(node->op->rows)));
    json_object_set_new(entry, "bytes", json_real(round(node->op->bytes)));
    json_object_set_new(entry, "assumed", json_boolean(node->op->assumed));
    json_object_set_new(entry, "costliest", json_boolean(node->is_costliest));
    if (node->op->actual.is_known) {
        json_object_set_new(entry, "actual_rows", json_real(node->op->actual.rows));
        json_object_set_new(entry, "actual_ms", json_real(node->op->actual.ms));
    }
    if (node->op->vertex)
        add_text(cx, entry, "vertex", str_from(node->op->vertex->name));
    return id;
}

void record_add_view(Ctx *cx, json_t *record, const PlanView *view)
{
    json_t *nodes = add_array(record, "plan");
    VEC_FOREACH (root, view->roots)
        add_node(cx, nodes, *root);
}
