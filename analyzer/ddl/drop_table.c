/* DROP TABLE, DROP VIEW and DROP MATERIALIZED VIEW. */
#include "analyzer/ddl/internal.h"

static bool is_of_kind(const Table *table, AstObjectKind object)
{
    if (table->undefined)
        return true;
    if (table->kind == TABLE_MATERIALIZED_VIEW)
        return object == OBJECT_MATERIALIZED_VIEW;
    return object == (table_is_view(table) ? OBJECT_VIEW : OBJECT_TABLE);
}

static void check_dependents(Ddl *ddl, const Table *table, Span span)
{
    Ctx *cx = ddl->cx;
    OverlayEntries views = overlay_list_unsorted(cx->arena, &cx->catalog->materialized_views);
    VEC_FOREACH (entry, views) {
        const Table *view = entry->value;
        if (!table->temporary && !table_is_view(table) &&
            ddl_names_have(view->view_reads, table->full_name))
            ddl_fail(ddl, DIAG_INVALID_DDL, span,
                     "`%s` cannot be dropped while the materialized view `%s` reads it",
                     table->full_name.text, view->full_name.text);
    }
}

void ddl_drop_table(Ddl *ddl, const AstDrop *drop)
{
    const Table *table = ddl_ignores_missing(ddl, drop->if_exists) || drop->replication
                             ? catalog_lookup_table(ddl->cx, table_name_of(drop->name))
                             : ddl_resolve_table(ddl, drop->name);
    if (!table)
        return;
    ddl->lenient = table->presumed;
    if (!is_of_kind(table, drop->object)) {
        if (!drop->if_exists)
            ddl_fail(ddl, DIAG_INVALID_DDL, drop->name->span, "DROP %s cannot drop `%s`, a %s",
                     AST_ENUM_TEXT(AstObjectKind, drop->object), table->full_name.text,
                     ddl_noun(table));
        return;
    }
    check_dependents(ddl, table, drop->name->span);
    ddl->result->table = table;
    change_table(ddl->cx, ddl->change, table, NULL);
}
