/* Views and materialized views. A view keeps its text and is bound wherever it is used. */
#include "analyzer/bind/bind.h"
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/internal.h"
#include "grammar/parser.h"

static const Table *table_by_full_name(Ddl *ddl, Name full_name)
{
    const Table *temporary = overlay_get(&ddl->cx->catalog->temporary_tables, name_str(full_name));
    return temporary ? temporary : catalog_find_permanent_table(ddl->cx, full_name);
}

static void keep_query(Ddl *ddl, Table *view, const AstQuery *query, const QuerySchema *schema)
{
    Ctx *cx = ddl->cx;
    view->view_text = span_text(&cx->sources, query->span);
    view->view_database = cx->catalog->current_database;
    view->view_reads = schema->bound ? statement_reads(cx, schema->bound) : (NameVec){0};
    VEC_FOREACH (name, view->view_reads) {
        const Table *read = table_by_full_name(ddl, *name);
        if (read && (read->temporary || read->kind == TABLE_MATERIALIZED_VIEW))
            ddl_refuse(ddl, DIAG_INVALID_DDL, query->span, "a view cannot read the %s `%s`",
                       read->temporary ? "temporary table" : "materialized view", name->text);
    }
}

/* Views that read one another many times over are still searched once each. */
static bool reads(Ddl *ddl, const Table *view, Name target, Map *searched)
{
    ctx_check_depth(ddl->cx);
    VEC_FOREACH (name, view->view_reads) {
        if (name_equal(*name, target))
            return true;
        const Table *read = table_by_full_name(ddl, *name);
        if (!read || !table_is_view(read) || map_get_name(searched, *name))
            continue;
        map_put_name(ddl->cx->arena, searched, *name, read);
        if (reads(ddl, read, target, searched))
            return true;
    }
    return false;
}

static void impose_columns(Ddl *ddl, Table *view, AstList written, Span query)
{
    if (written.count != view->columns.count && !view->open) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, query, "the view names %u columns, and its query has %u",
                   written.count, view->columns.count);
        return;
    }
    TableColumns columns = {0};
    Map seen = {0};
    AST_FOREACH (AstColumn, column, written) {
        Name name = column->name->name;
        const Type *type = view->open ? T_UNKNOWN : view->columns.items[columns.count].type;
        if (map_get_name(&seen, name))
            ddl_fail(ddl, DIAG_COLUMN_DEFINED_TWICE, column->span,
                     "the column `%s` is defined twice", name.text);
        map_put_name(ddl->cx->arena, &seen, name, column);
        vec_push(ddl->cx->arena, &columns, (TableColumn){name, type, ddl_text(column->comment)});
    }
    view->columns = columns;
    view->open = false;
}

/* A view's partition columns are the last of its query's, in their order. */
static void split_off_partitions(Ddl *ddl, Table *view, AstList names)
{
    view->partition_columns = (TableColumns){0};
    if (!names.count || view->open)
        return;
    if (names.count >= view->columns.count) {
        ddl_refuse(ddl,
                   names.count == view->columns.count ? DIAG_VIEW_ONLY_PARTITIONS
                                                      : DIAG_VIEW_PARTITION_ORDER,
                   names.items[0]->span, "a view needs a column that is not a partition column");
        return;
    }
    view->columns.count -= names.count;
    view->columns.capacity = view->columns.count;
    const TableColumn *column = &view->columns.items[view->columns.count];
    AST_FOREACH (AstName, name, names) {
        if (!name_equal(name->name, column->name)) {
            ddl_refuse(ddl, DIAG_VIEW_PARTITION_ORDER, name->span,
                       "PARTITIONED ON must name the view's last columns in order: here `%s`",
                       column->name.text);
            return;
        }
        vec_push(ddl->cx->arena, &view->partition_columns, *column++);
    }
}

static NameVec star_names(Ctx *cx, const QuerySchema *schema)
{
    NameVec names = {0};
    if (!schema->bound || schema->open)
        return names;
    bool has_star = false;
    VEC_FOREACH (output, schema->bound->sinks.items[0].columns) {
        has_star |= output->from_star;
        vec_push(cx->arena, &names, output->from_star ? output->name : name_from(""));
    }
    return has_star ? names : (NameVec){0};
}

static bool define_view(Ddl *ddl, Table *view, const AstQuery *query, AstList columns,
                        AstList partition_names)
{
    QuerySchema schema;
    if (!ddl_query_schema(ddl, query, false, &schema))
        return false;
    ddl->result->view_query = schema.bound;
    view->columns = schema.columns;
    view->open = schema.open;
    view->view_stars = star_names(ddl->cx, &schema);
    if (columns.count)
        impose_columns(ddl, view, columns, query->span);
    split_off_partitions(ddl, view, partition_names);
    table_index_columns(ddl->cx->arena, view);
    keep_query(ddl, view, query, &schema);
    return true;
}

static bool same_partitioning(const Table *a, const Table *b)
{
    if (a->partition_columns.count != b->partition_columns.count)
        return false;
    for (uint32_t i = 0; i < a->partition_columns.count; i++)
        if (!name_equal(a->partition_columns.items[i].name, b->partition_columns.items[i].name))
            return false;
    return true;
}

static void replace_view(Ddl *ddl, const Table *old, const Table *view, Span span)
{
    if (old->kind == TABLE_MATERIALIZED_VIEW)
        ddl_refuse(ddl, DIAG_REPLACED_IS_MATERIALIZED, span,
                   "a view cannot replace the materialized view `%s`", old->full_name.text);
    else if (!table_is_view(old))
        ddl_refuse(ddl, DIAG_REPLACED_IS_NOT_VIEW, span, "a view cannot replace the table `%s`",
                   old->full_name.text);
    else if (table_partition_count(old) && !same_partitioning(old, view))
        ddl_refuse(ddl, DIAG_REPLACED_VIEW_HAS_PARTITIONS, span,
                   "`%s` has partitions, so its partition columns cannot change",
                   old->full_name.text);
    else if (reads(ddl, view, view->full_name, &(Map){0}))
        ddl_refuse(ddl, DIAG_INVALID_DDL, span, "the view `%s` would read itself",
                   view->full_name.text);
    change_table(ddl->cx, ddl->change, old, view);
    ddl->result->table = view;
}

static void check_rewriting(Ddl *ddl, const Table *view, Span span)
{
    VEC_FOREACH (name, view->view_reads) {
        const Table *read = table_by_full_name(ddl, *name);
        if (!read || read->undefined || read->acid || table_is_view(read) || table_is_iceberg(read))
            continue;
        if (read->kind == TABLE_MANAGED && ddl->cx->catalog->open_world)
            continue; /* a cluster may make every managed table transactional */
        if (!ctx_has(ddl->cx, BEHAVIOUR_REWRITING_NEEDS_ACID))
            return;
        Diag *diag = ddl_refuse(ddl, DIAG_INVALID_DDL, span,
                                "queries cannot be rewritten to use a materialized view over `%s`, "
                                "which is not transactional",
                                name->text);
        diag_hint(ddl->cx, diag, "write DISABLE REWRITE");
    }
}

static void set_organization(Ddl *ddl, Table *view, AstList names, const char *property)
{
    if (!names.count)
        return;
    Buf list = buf_new(ddl->cx->arena);
    AST_FOREACH (AstName, name, names) {
        if (!ddl_is_data_column(view, name->name))
            ddl_hint_column(ddl,
                            ddl_refuse(ddl, DIAG_INVALID_DDL, name->span,
                                       "the view has no data column `%s`", name->name.text),
                            view, name->name);
        buf_format(&list, "%s\"%s\"", list.length ? "," : "[", name->name.text);
    }
    buf_char(&list, ']');
    view->properties = properties_with(ddl->cx->arena, view->properties, property, buf_view(&list));
}

static void add_reads_through_views(Ddl *ddl, Table *view)
{
    for (uint32_t i = 0; i < view->view_reads.count; i++) {
        const Table *read = table_by_full_name(ddl, view->view_reads.items[i]);
        for (uint32_t j = 0; read && j < read->view_reads.count; j++)
            if (!ddl_names_have(view->view_reads, read->view_reads.items[j]))
                vec_push(ddl->cx->arena, &view->view_reads, read->view_reads.items[j]);
    }
}

static bool define_materialized_view(Ddl *ddl, Table *view, const AstCreateView *create)
{
    QuerySchema schema;
    if (!ddl_query_schema(ddl, create->query, false, &schema))
        return false;
    ddl_fill_from_query(ddl, view, &schema, create->partitioned_on);
    bool is_clustered = create->clustered_on.count;
    set_organization(ddl, view, is_clustered ? create->clustered_on : create->distributed_on,
                     "materializedview.distribute.columns");
    set_organization(ddl, view, is_clustered ? create->clustered_on : create->sorted_on,
                     "materializedview.sort.columns");
    keep_query(ddl, view, create->query, &schema);
    add_reads_through_views(ddl, view);
    view->rewrite_enabled = !create->disable_rewrite;
    if (schema.bound && !view->view_reads.count)
        ddl_refuse(ddl, DIAG_INVALID_DDL, create->query->span,
                   "a materialized view must read a table");
    if (view->rewrite_enabled)
        check_rewriting(ddl, view, create->name->span);
    if (view->rewrite_enabled && ctx_has(ddl->cx, BEHAVIOUR_REWRITING_NEEDS_ACID) &&
        !setting_bool(ddl->cx, SETTING_HIVE_CBO_ENABLE))
        ddl_refuse(ddl, DIAG_INVALID_DDL, create->name->span,
                   "a materialized view needs hive.cbo.enable=true, or DISABLE REWRITE");
    ddl_add_default_properties(ddl, view, false);
    ddl_write_query(ddl, view, schema.bound);
    return true;
}

static Table *begin_view(Ddl *ddl, const AstCreateView *create)
{
    Table *view = ddl_new_table(ddl, create->name);
    view->kind = create->materialized ? TABLE_MATERIALIZED_VIEW : TABLE_VIEW;
    if (create->materialized)
        ddl_storage(ddl, create->storage, view);
    const Table *old = ddl_existing_table(ddl, view);
    if (old && create->or_replace)
        view->properties = old->properties;
    Properties properties = ddl_properties(ddl, create->storage->properties);
    if (create->comment)
        vec_push(ddl->cx->arena, &properties, (Property){STR("comment"), create->comment->text});
    ddl_set_table_properties(ddl, view, properties);
    return view;
}

void ddl_create_view(Ddl *ddl, const AstCreateView *create)
{
    if (create->or_replace && create->if_not_exists)
        ddl_refuse(ddl, DIAG_INVALID_DDL, create->name->span,
                   "OR REPLACE and IF NOT EXISTS exclude each other");
    Table *view = begin_view(ddl, create);
    const Table *old = ddl_existing_table(ddl, view);
    if (old && create->materialized && create->if_not_exists)
        return;
    if (!(create->materialized
              ? define_materialized_view(ddl, view, create)
              : define_view(ddl, view, create->query, create->columns, create->partitioned_on)))
        return;
    if (old && !create->or_replace)
        ddl->result->view_query = NULL;
    if (!old)
        ddl_add_table(ddl, view);
    else if (create->or_replace)
        replace_view(ddl, old, view, create->name->span);
    else if (!create->if_not_exists)
        ddl_fail(ddl, DIAG_TABLE_EXISTS, create->name->span, "the %s `%s` exists already",
                 ddl_noun(old), old->full_name.text);
}

void ddl_alter_view_query(Ddl *ddl, const AstAlter *alter)
{
    const Table *old = catalog_lookup_table(ddl->cx, table_name_of(alter->name));
    Table *view = ddl_new_table(ddl, alter->name);
    view->kind = TABLE_VIEW;
    const AstQuery *query = AST_TO(AstSetQuery, alter->action)->query;
    if (!define_view(ddl, view, query, (AstList){0}, (AstList){0}))
        return;
    if (!old) {
        ddl_refuse(ddl, DIAG_NO_VIEW_TO_ALTER, alter->name->span, "no view `%s` to alter",
                   view->full_name.text);
    } else if (old->undefined) {
        ddl_add_table(ddl, view);
    } else {
        view->properties = old->properties;
        replace_view(ddl, old, view, alter->name->span);
    }
}

typedef struct DatabaseSwitch {
    Ctx *cx;
    const AstQuery *query;
    Statement *bound;
} DatabaseSwitch;

static void bind_switched(void *data)
{
    DatabaseSwitch *work = data;
    work->bound = bind_query(work->cx, work->query);
}

/* The view's text names tables as its own database saw them. */
static Statement *bind_view_text(Ddl *ddl, const Table *view, Span place)
{
    Ctx *cx = ddl->cx;
    Span text = source_add_stored(&cx->sources, view->view_text, place);
    DatabaseSwitch work = {cx, parse_query(cx, text, (ParseOptions){0}), NULL};
    if (!work.query)
        return NULL;
    Name current = cx->catalog->current_database;
    cx->catalog->current_database = view->view_database;
    GuardResult result = guard_run(&cx->guard, bind_switched, &work);
    cx->catalog->current_database = current;
    if (result != GUARD_OK)
        guard_fail(&cx->guard, result);
    return work.bound;
}

void ddl_alter_materialized_view(Ddl *ddl, const AstAlter *alter, AstSimpleAction action)
{
    const Table *view = ddl->result->table = ddl_resolve_table(ddl, alter->name);
    if (!view || view->undefined)
        return;
    if (view->kind != TABLE_MATERIALIZED_VIEW) {
        ddl_refuse(ddl, action == ACTION_REBUILD ? DIAG_REBUILD_NOT_MATERIALIZED : DIAG_INVALID_DDL,
                   alter->name->span, "`%s` is a %s, not a materialized view", view->full_name.text,
                   ddl_noun(view));
    } else if (action == ACTION_REBUILD) {
        if (!ddl->options.skips_queries)
            ddl_write_query(ddl, view, bind_view_text(ddl, view, alter->name->span));
    } else {
        Table *draft = table_draft(ddl->cx, view);
        draft->rewrite_enabled = action == ACTION_ENABLE_REWRITE;
        if (draft->rewrite_enabled)
            check_rewriting(ddl, view, alter->name->span);
        change_table(ddl->cx, ddl->change, view, draft);
    }
}
