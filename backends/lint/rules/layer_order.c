/* layer-order. Tests: tests/cases/lint/team.test */
#include "analyzer/bind/bind.h"
#include "backends/lint/plans.h"
#include "backends/repository/config.h"

/* A table is in the layer that its database is named for, or that its own name starts with. */
static bool is_in_layer(Name full_name, Str layer)
{
    const char *dot = strchr(full_name.text, '.');
    Str database = {full_name.text, dot ? (size_t)(dot - full_name.text) : 0},
        table = str_from(dot ? dot + 1 : full_name.text);
    bool suffixed = str_ends_with(database, layer) &&
                    (database.length == layer.length ||
                     database.data[database.length - layer.length - 1] == '_');
    return suffixed || (str_starts_with(table, layer) && table.data[layer.length] == '_');
}

typedef struct Layer {
    Str name; /* absent: none */
    int level;
} Layer;

static Layer layer_of(Arena *arena, Str layers, Name table)
{
    char *rest = (char *)str_copy(arena, str_lower(arena, layers)).data;
    for (int level = 0; rest; level++) {
        StrVec names = config_list(arena, str_from(strsep(&rest, ">")));
        VEC_FOREACH (name, names)
            if (is_in_layer(table, *name))
                return (Layer){*name, level};
    }
    return (Layer){0};
}

/* Without a `may-read` of its own, a layer reads itself, its level and those before. */
static bool may_read(Lint *lint, Layer writer, Layer source)
{
    StrVec values = lint_option(lint, "may-read");
    bool is_listed = false;
    VEC_FOREACH (value, values) {
        Str layer;
        StrVec allowed = config_headed_list(lint->cx->arena, *value, &layer);
        is_listed |= str_equal(layer, writer.name);
        VEC_FOREACH (name, allowed)
            if (str_equal(layer, writer.name) && str_equal(*name, source.name))
                return true;
    }
    return is_listed ? str_equal(writer.name, source.name) : source.level <= writer.level;
}

static void check_target(Lint *lint, Str layers, const Table *target, Span span)
{
    Arena *arena = lint->cx->arena;
    Layer writer = layer_of(arena, layers, target->full_name);
    NameVec reads = writer.name.data ? statement_reads(lint->cx, lint->bound) : (NameVec){0};
    VEC_FOREACH (read, reads) {
        Layer source = layer_of(arena, layers, *read);
        if (source.name.data && !may_read(lint, writer, source))
            lint_report(lint, span, "`%s` is in the layer %s, which may not read `%s` in %s",
                        target->full_name.text, writer.name.data, read->text, source.name.data)
                ->hint = "`layers` and `may-read` in hqlc.ini say what each layer may read";
    }
}

static void check(Lint *lint, const Statement *statement)
{
    StrVec values = lint_option(lint, "layers");
    const DdlResult *ddl = lint->outcome->ddl;
    if (!values.count)
        return;
    Str layers = values.items[values.count - 1];
    if (ddl && ddl->table && statement == ddl->view_query)
        check_target(lint, layers, ddl->table, lint->outcome->span);
    VEC_FOREACH (sink, statement->sinks)
        if (sink->kind == SINK_INSERT)
            check_target(lint, layers, sink->table, sink->span);
}

static const char *check_layers(Arena *arena, Str value)
{
    (void)arena;
    return strchr(value.data, '>') ? NULL : "write the layers in order, with > between them";
}

static const char *check_may_read(Arena *arena, Str value)
{
    Str layer;
    return config_headed_list(arena, value, &layer).count ? NULL
                                                          : "write it as LAYER: LAYER, LAYER";
}

const LintRule LINT_layer_order = {
    .name = "layer-order",
    .severity = SEVERITY_ERROR,
    .finds = "A table or view that is made from one in a layer that it may not read. A table is in "
             "the layer `dwd` if its database is `dwd` or ends in `_dwd`, or if its name starts "
             "with `dwd_`.",
    .why = "Data is meant to flow one way. A read against the flow makes a cycle, or ties a "
           "cleaned layer to a report.",
    .example = "INSERT OVERWRITE TABLE dwd.orders SELECT * FROM ads.top_orders",
    .instead = "INSERT OVERWRITE TABLE dwd.orders SELECT * FROM ods.orders",
    .options =
        {{"layers", "ods > dim, dwd > dws > dwt > ads",
          "The layers in the order that data flows. Each may read those before it and beside it.",
          check_layers},
         {"may-read", "ads: dim, dws, dwt",
          "The only other layers that one may read, in place of that.", check_may_read}},
    .check_bound = check,
};
