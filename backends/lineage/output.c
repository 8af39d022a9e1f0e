/* Text, JSON, OpenLineage and graphs. */
#include "backends/lineage/output.h"

#include <time.h>

#include "ast/base/json.h"
#include "backends/report/safe_text.h"

#define PRODUCER "urn:hqlc:" HQLC_VERSION
#define EVENT_SCHEMA "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/JobEvent"
#define FACET_SCHEMA                                                                               \
    "https://openlineage.io/spec/facets/1-2-0/ColumnLineageDatasetFacet.json#/$defs/"              \
    "ColumnLineageDatasetFacet"

enum { JSON_VERSION = 1 };

/* A step's names are interned. */
static bool starts_target(const LineageEdge *edge, const LineageEdge *previous)
{
    return !previous || edge->target.table.text != previous->target.table.text ||
           edge->target.column.text != previous->target.column.text;
}

void lineage_write_text(Buf *out, const Lineage *lineage)
{
    Buf line = buf_new(out->arena);
    VEC_FOREACH (item, lineage->steps) {
        const LineageEdge *previous = NULL;
        VEC_FOREACH (edge, (*item)->edges) {
            if (!edge->is_shown)
                continue;
            line.length = 0;
            if (!previous)
                buf_format(&line, "%s:%u", (*item)->path, (*item)->line);
            terminal_write(out, buf_view(&line), false);
            line.length = 0;
            if (!starts_target(edge, previous)) {
                buf_text(out, ", ");
            } else {
                buf_text(out, edge->target.column.text ? "\n    " : "\n  ");
                buf_format(&line, "%s %s ",
                           edge->target.column.text ? edge->target.column.text
                                                    : edge->target.table.text,
                           edge->is_copy ? "=" : "<-");
            }
            buf_str(&line, edge->source.table.text ? lineage_name(out->arena, edge->source)
                                                   : STR("constants"));
            terminal_write(out, buf_view(&line), false);
            previous = edge;
        }
        buf_text(out, previous ? "\n" : "");
    }
}

static json_t *name_of(Arena *arena, ColumnPath path)
{
    return json_text(arena, lineage_name(arena, path));
}

static json_t *step_as_json(Arena *arena, const LineageStep *step)
{
    json_t *tables = json_owned(arena, json_array()), *columns = json_owned(arena, json_array()),
           *sources = NULL;
    const LineageEdge *previous = NULL;
    VEC_FOREACH (edge, step->edges) {
        if (!edge->is_shown)
            continue;
        if (starts_target(edge, previous)) {
            json_t *entry = json_pack("{so so}", "target", name_of(arena, edge->target), "sources",
                                      sources = json_array());
            if (edge->target.column.text)
                json_object_set_new(entry, "copy", json_boolean(edge->is_copy));
            json_array_append_new(edge->target.column.text ? columns : tables, entry);
        }
        if (edge->source.table.text)
            json_array_append_new(sources, name_of(arena, edge->source));
        previous = edge;
    }
    if (!previous && !step->is_reader)
        return NULL;
    json_t *reads = json_owned(arena, json_array());
    VEC_FOREACH (path, step->reads)
        json_array_append_new(reads, name_of(arena, *path));
    return json_pack("{so sI sO sO sO}", "file", json_text(arena, str_from(step->path)), "line",
                     (json_int_t)step->line, "tables", tables, "columns", columns, "reads", reads);
}

void lineage_write_json(Buf *out, const Lineage *lineage)
{
    Arena *scratch = ARENA_NEW(out->arena, Arena);
    arena_init(scratch, out->arena->guard);
    buf_format(out, "{\"version\": %d, \"statements\": [", JSON_VERSION);
    const char *separator = "\n  ";
    VEC_FOREACH (step, lineage->steps) {
        json_t *entry = step_as_json(scratch, *step);
        if (entry) {
            buf_text(out, separator);
            json_append(out, json_owned(scratch, entry), 0);
            separator = ",\n  ";
        }
        arena_reset(scratch);
    }
    arena_release(scratch);
    buf_text(out, "\n]}\n");
}

/* The member of that name, made with `fresh` if it is missing. */
static json_t *member(Arena *arena, json_t *object, Name name, json_t *fresh)
{
    const char *key = json_string_value(json_owned(arena, json_text(arena, name_str(name))));
    if (!json_object_get(object, key))
        json_object_set(object, key, fresh);
    json_decref(fresh);
    return json_object_get(object, key);
}

static json_t *dataset(Arena *arena, json_t *datasets, json_t *name_space, Name table)
{
    return member(
        arena, datasets, table,
        json_pack("{sO so}", "namespace", name_space, "name", json_text(arena, name_str(table))));
}

static void add_input_field(Arena *arena, json_t *output, json_t *name_space,
                            const LineageEdge *edge)
{
    json_t *facets = member(arena, output, name_from("facets"),
                            json_pack("{s{ss ss s{}}}", "columnLineage", "_producer", PRODUCER,
                                      "_schemaURL", FACET_SCHEMA, "fields"));
    json_t *field =
        member(arena, json_object_get(json_object_get(facets, "columnLineage"), "fields"),
               edge->target.column, json_pack("{s[]}", "inputFields"));
    if (edge->source.table.text)
        json_array_append_new(json_object_get(field, "inputFields"),
                              json_pack("{sO so so s[{ss ss}]}", "namespace", name_space, "name",
                                        json_text(arena, name_str(edge->source.table)), "field",
                                        json_text(arena, name_str(edge->source.column)),
                                        "transformations", "type", "DIRECT", "subtype",
                                        edge->is_copy ? "IDENTITY" : "TRANSFORMATION"));
}

static json_t *values_of(json_t *object)
{
    json_t *values = json_array();
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
        json_array_append(values, json_object_iter_value(at));
    return values;
}

static json_t *step_as_event(Arena *arena, const LineageStep *step, json_t *name_space,
                             const char *now)
{
    json_t *inputs = json_owned(arena, json_object()), *outputs = json_owned(arena, json_object());
    VEC_FOREACH (edge, step->edges) {
        if (!edge->is_shown)
            continue;
        json_t *output = dataset(arena, outputs, name_space, edge->target.table);
        if (edge->source.table.text)
            dataset(arena, inputs, name_space, edge->source.table);
        if (edge->target.column.text && !name_is(edge->target.column, "*") &&
            !name_is(edge->source.column, "*"))
            add_input_field(arena, output, name_space, edge);
    }
    if (!json_object_size(outputs))
        return NULL;
    return json_pack("{ss ss ss s{sO so} so so}", "eventTime", now, "producer", PRODUCER,
                     "schemaURL", EVENT_SCHEMA, "job", "namespace", name_space, "name",
                     json_text(arena, str_format(arena, "%s:%u", step->path, step->line)), "inputs",
                     values_of(inputs), "outputs", values_of(outputs));
}

void lineage_write_openlineage(Buf *out, const Lineage *lineage, const char *name_space)
{
    char now[32];
    strftime(now, sizeof now, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    json_t *space = json_owned(out->arena, json_text(out->arena, str_from(name_space)));
    Arena *scratch = ARENA_NEW(out->arena, Arena);
    arena_init(scratch, out->arena->guard);
    VEC_FOREACH (step, lineage->steps) {
        json_t *event = step_as_event(scratch, *step, space, now);
        if (event) {
            json_append(out, json_owned(scratch, event), 0);
            buf_char(out, '\n');
        }
        arena_reset(scratch);
    }
    arena_release(scratch);
}

typedef struct Drawing {
    Arena *arena;
    Graph graph;
    Map nodes, clusters, edges;
} Drawing;

/* A key's place among those that the map has seen, in order. */
static uint32_t number_of(Arena *arena, Map *map, Str key)
{
    const MapEntry *entry = map_insert(arena, map, key, (uint32_t)str_hash(key));
    return (uint32_t)(entry - map->entries.items);
}

static uint32_t node_for(Drawing *d, ColumnPath path)
{
    uint32_t node = number_of(d->arena, &d->nodes, lineage_name(d->arena, path));
    if (node < d->graph.nodes.count)
        return node;
    uint32_t cluster =
        path.column.text ? number_of(d->arena, &d->clusters, name_str(path.table)) + 1 : 0;
    if (cluster > d->graph.clusters.count)
        vec_push(d->arena, &d->graph.clusters, name_str(path.table));
    vec_push(
        d->arena, &d->graph.nodes,
        (GraphNode){.label = name_str(cluster ? path.column : path.table), .cluster = cluster});
    return node;
}

Graph lineage_as_graph(const Lineage *lineage)
{
    Drawing d = {.arena = lineage->arena, .graph.direction = "LR"};
    bool has_columns = false;
    VEC_FOREACH (step, lineage->steps)
        VEC_FOREACH (edge, (*step)->edges)
            has_columns |= edge->is_shown && edge->target.column.text;
    VEC_FOREACH (step, lineage->steps) {
        VEC_FOREACH (edge, (*step)->edges) {
            if (!edge->is_shown || has_columns != (edge->target.column.text != NULL))
                continue;
            uint32_t to = node_for(&d, edge->target),
                     from = edge->source.table.text ? node_for(&d, edge->source) : to;
            if (edge->source.table.text &&
                number_of(d.arena, &d.edges, str_format(d.arena, "%u %u", from, to)) ==
                    d.graph.edges.count)
                vec_push(
                    d.arena, &d.graph.edges,
                    (GraphEdge){.from = from, .to = to, .dashed = has_columns && !edge->is_copy});
        }
    }
    return d.graph;
}
