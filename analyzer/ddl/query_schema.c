/* The columns that a query gives to a view or to a new table. */
#include "analyzer/bind/bind.h"
#include "analyzer/ddl/internal.h"

static void add_column(Ddl *ddl, QuerySchema *schema, Name name, const Type *type, Span span)
{
    vec_push(ddl->cx->arena, &schema->columns, (TableColumn){name, type, {0}});
    vec_push(ddl->cx->arena, &schema->spans, span);
}

static const AstSelect *first_select(const Ast *body)
{
    for (;;) {
        if (body->kind == AST_QUERY)
            body = AST_TO(AstQuery, body)->body;
        else if (body->kind == AST_SET_OPERATION)
            body = AST_TO(AstSetOperation, body)->inputs.items[0];
        else
            return AST_AS(AstSelect, body);
    }
}

static Name written_name(const AstSelectItem *item)
{
    if (item->alias)
        return item->alias->name;
    if (item->value->kind == AST_IDENTIFIER)
        return AST_TO(AstIdentifier, item->value)->name;
    const AstDot *dot = AST_AS(AstDot, item->value);
    return dot ? dot->field->name : (Name){0};
}

/* Without binding, only the select list tells anything. */
static void read_select_list(Ddl *ddl, const AstQuery *query, QuerySchema *schema)
{
    const AstSelect *select = first_select(query->body);
    schema->open = !select || select->transform;
    if (schema->open)
        return;
    AST_FOREACH (AstSelectItem, item, select->items) {
        Name name = written_name(item);
        if (name.text && !name_has_placeholder(name) && name.text[0] != '`')
            add_column(ddl, schema, name, T_UNKNOWN, item->span);
        else
            schema->open = true;
    }
}

static Name unused_name(Ddl *ddl, const Map *seen, Name name)
{
    for (unsigned number = 1;; number++) {
        Name other = name_from(str_format(ddl->cx->arena, "%s_%u", name.text, number).data);
        if (!map_get_name(seen, other))
            return other;
    }
}

/* Hive 4's optimizer numbers a table's repeated names, unless they come from different tables. */
static void add_output(Ddl *ddl, QuerySchema *schema, const OutputColumn *output, Map *seen,
                       bool is_table, Span query)
{
    Ctx *cx = ddl->cx;
    Name name = output->name;
    Span span = output->span.source ? output->span : query;
    const OutputColumn *earlier = map_get_name(seen, name);
    bool numbers = is_table && ctx_has(cx, BEHAVIOUR_CTAS_NUMBERS_REPEATED_NAMES);
    if (earlier && numbers && setting_bool(cx, SETTING_HIVE_CBO_ENABLE) &&
        (!earlier->qualifier.text || !output->qualifier.text ||
         name_equal(earlier->qualifier, output->qualifier)))
        name = unused_name(ddl, seen, name);
    else if (earlier)
        diag_hint(cx,
                  ddl_refuse(ddl, numbers ? DIAG_CTAS_AMBIGUOUS_COLUMN : DIAG_COLUMN_DEFINED_TWICE,
                             span, "the query has two columns named `%s`", name.text),
                  "give one of them an alias");
    map_put_name(cx->arena, seen, name, output);
    add_column(ddl, schema, name, column_type(cx, output->id), span);
}

bool ddl_query_schema(Ddl *ddl, const AstQuery *query, bool is_table, QuerySchema *schema)
{
    Ctx *cx = ddl->cx;
    *schema = (QuerySchema){0};
    if (ddl->options.skips_queries) {
        read_select_list(ddl, query, schema);
        return true;
    }
    schema->bound = bind_query(cx, query);
    if (!schema->bound)
        return false;
    OutputColumns outputs = schema->bound->sinks.items[0].columns;
    schema->open = outputs_are_open(cx, outputs);
    Map seen = {0};
    VEC_FOREACH (output, outputs) {
        schema->open |= name_has_placeholder(output->name);
        if (!column_is_rest(cx, output->id))
            add_output(ddl, schema, output, &seen, is_table, query->span);
    }

    return true;
}

static void split_off_partitions(Ddl *ddl, Table *table, const QuerySchema *schema, AstList names)
{
    Arena *arena = ddl->cx->arena;
    table->columns = schema->columns;
    table_index_columns(arena, table);
    if (!names.count)
        return;
    TableColumns partition_columns = {0};
    AST_FOREACH (AstName, name, names) {
        int32_t position = table_find_column(table, name->name);
        TableColumn column = {name->name, T_UNKNOWN, {0}};
        if (position >= 0)
            column = schema->columns.items[position];
        else if (!schema->open)
            ddl_hint_column(ddl,
                            ddl_refuse(ddl, DIAG_INVALID_DDL, name->span,
                                       "the query has no column `%s` to partition by",
                                       name->name.text),
                            table, name->name);
        ddl_check_partition_type(ddl, &column, name->span);
        vec_push(arena, &partition_columns, column);
    }
    NameVec partition_names = ddl_names(ddl, names);
    table->columns = (TableColumns){0};
    VEC_FOREACH (column, schema->columns)
        if (!ddl_names_have(partition_names, column->name))
            vec_push(arena, &table->columns, *column);
    if (!table->columns.count && !schema->open)
        ddl_refuse(ddl, DIAG_INVALID_DDL, names.items[0]->span,
                   "at least one of the query's columns must not be a partition column");
    table->partition_columns = partition_columns;
    table->partitions_open = !ddl->options.has_data;
    table_index_columns(arena, table);
}

void ddl_fill_from_query(Ddl *ddl, Table *table, const QuerySchema *schema, AstList partition_names)
{
    for (uint32_t i = 0; i < schema->columns.count; i++) {
        const TableColumn *column = &schema->columns.items[i];
        if (column->type->kind == TYPE_VOID)
            diag_hint(ddl->cx,
                      ddl_refuse(ddl, DIAG_CTAS_VOID_COLUMN, schema->spans.items[i],
                                 "the column `%s` is a bare NULL, which has no type to store",
                                 column->name.text),
                      "write CAST(NULL AS STRING), or another type");
    }
    table->open = schema->open;
    split_off_partitions(ddl, table, schema, partition_names);
}

void ddl_write_query(Ddl *ddl, const Table *table, Statement *bound)
{
    if (bound && !ddl_is_refused(ddl) && bind_into_new_table(ddl->cx, bound, table))
        ddl->result->query = bound;
}
