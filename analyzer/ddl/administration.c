/* Locks, transactions, replication, connectors, catalogs, scheduled queries and indexes. */
#include <ctype.h>

#include "analyzer/bind/bind.h"
#include "analyzer/ddl/internal.h"

static Str locked_name(Ddl *ddl, const AstLock *lock)
{
    if (lock->object == OBJECT_DATABASE) {
        const Database *database = ddl_resolve_database(ddl, lock->name->name, false);
        return database ? name_str(database->name) : (Str){0};
    }
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, lock->name);
    if (!table || !ddl_bind_spec(ddl, table, lock->partition))
        return (Str){0};
    if (!lock->partition)
        return name_str(table->full_name);
    if (!ddl_find_partitions(ddl, table, DIAG_UNKNOWN_OBJECT, false))
        return (Str){0};
    return str_format(ddl->cx->arena, "%s@%s", table->full_name.text,
                      ddl->result->partitions.items[0]->name.data);
}

static void lock_or_unlock(Ddl *ddl, const AstLock *lock)
{
    Ctx *cx = ddl->cx;
    Str name = locked_name(ddl, lock);
    if (setting_was_set(cx, SETTING_HIVE_TXN_MANAGER) && catalog_supports_acid(cx))
        ddl_fail(ddl, DIAG_EXPLICIT_LOCK_UNSUPPORTED, lock->span,
                 "the transaction manager takes its own locks, and no others");
    if (!name.data)
        return;
    if (lock->unlock) {
        ddl_drop_object(ddl, CATALOG_LOCK, name, lock->name->span, false);
        return;
    }
    const CatalogObject *held = catalog_find_object(cx, CATALOG_LOCK, name);
    if (held && (lock->exclusive || str_equal(held->text, STR("EXCLUSIVE"))))
        ddl_fail(ddl, DIAG_INVALID_DDL, lock->span, "`%.*s` is locked already", STR_ARG(name));
    CatalogObject *object = ddl_new_object(ddl, CATALOG_LOCK, name, lock->span);
    object->text = lock->exclusive ? STR("EXCLUSIVE") : STR("SHARED");
    object->temporary = true;
    change_object(cx, ddl->change, NULL, object);
}

static void check_url(Ddl *ddl, const AstLiteral *url, Span span)
{
    if (url && url->has_placeholder)
        return;
    if (!url || !isalpha((unsigned char)url->text.data[0]) || !strchr(url->text.data, ':'))
        ddl_fail(ddl, DIAG_INVALID_PATH, url ? url->span : span,
                 "a connector needs a URL with a scheme, such as jdbc:");
}

static void create_connector(Ddl *ddl, const AstCreateConnector *create)
{
    const AstName *name = create->name;
    CatalogObject *connector =
        ddl_new_object(ddl, CATALOG_CONNECTOR, name_str(name->name), name->span);
    connector->text = ddl_text(create->url);
    connector->properties = ddl_properties(ddl, create->properties);
    check_url(ddl, create->url, create->span);
    ddl_create_object(ddl, connector, name->span, create->if_not_exists);
}

static void create_catalog(Ddl *ddl, const AstCreateCatalog *create)
{
    const AstName *name = create->name;
    CatalogObject *catalog = ddl_new_object(ddl, CATALOG_CATALOG, name_str(name->name), name->span);
    catalog->text = create->location->text;
    ddl_create_object(ddl, catalog, name->span, create->if_not_exists);
}

static void schedule_query(Ddl *ddl, const AstScheduledQuery *query)
{
    const AstName *name = query->name;
    if (query->alter)
        ddl_need_object(ddl, CATALOG_SCHEDULED_QUERY, name_str(name->name), name->span);
    else
        ddl_create_object(
            ddl, ddl_new_object(ddl, CATALOG_SCHEDULED_QUERY, name_str(name->name), name->span),
            name->span, false);
    const AstSchedule *schedule = query->schedule;
    int64_t count;
    if (schedule && schedule->unit == UNIT_DAY && schedule->count &&
        ast_integer(schedule->count, &count) && count != 1)
        ddl_refuse(ddl, DIAG_INVALID_DDL, schedule->span,
                   "a schedule can say EVERY DAY, but not "
                   "every several days");
    if (!query->statement || ddl->options.skips_queries)
        return;
    if (bind_accepts(query->statement))
        bind_statement(ddl->cx, query->statement, (AstList){0});
    else
        ddl_compile(ddl->cx, query->statement, (DdlOptions){.explained = true});
}

static Str index_name(Ddl *ddl, const Table *table, const AstName *name)
{
    return str_format(ddl->cx->arena, "%s.%s", table->full_name.text, name->name.text);
}

static void create_index(Ddl *ddl, const AstCreateIndex *create)
{
    const Table *table = ddl_resolve_table(ddl, create->table);
    if (!table)
        return;
    AST_FOREACH (AstName, column, create->columns)
        if (!ddl_is_data_column(table, column->name))
            ddl_report_column(ddl, ddl_fail, DIAG_INVALID_DDL, table, column);
    if (table_is_view(table) || table->temporary)
        ddl_fail(ddl, DIAG_INVALID_DDL, create->table->span, "only a lasting table has indexes");
    else if (!create->deferred_rebuild)
        ddl_fail(ddl, DIAG_INVALID_DDL, create->span, "an index needs WITH DEFERRED REBUILD");
    Span span = create->name->span;
    ddl_create_object(
        ddl, ddl_new_object(ddl, CATALOG_INDEX, index_name(ddl, table, create->name), span), span,
        false);
}

static bool kind_of(AstObjectKind object, CatalogKind *kind)
{
    *kind = object == OBJECT_CONNECTOR ? CATALOG_CONNECTOR
            : object == OBJECT_CATALOG ? CATALOG_CATALOG
            : object == OBJECT_INDEX   ? CATALOG_INDEX
                                       : CATALOG_SCHEDULED_QUERY;
    return *kind != CATALOG_SCHEDULED_QUERY || object == OBJECT_SCHEDULED_QUERY;
}

/* Absent if it is an index of a table that is missing. */
static Str object_name(Ddl *ddl, const AstQualifiedName *name, const AstQualifiedName *indexed)
{
    if (!indexed)
        return name_str(name->name->name);
    const Table *table = ddl_resolve_table(ddl, indexed);
    return table ? index_name(ddl, table, name->name) : (Str){0};
}

static bool alter_object(Ddl *ddl, const AstAlter *alter)
{
    CatalogKind kind;
    if (!kind_of(alter->object, &kind))
        return false;
    Str name = object_name(ddl, alter->name, alter->table);
    if (!name.data || (kind == CATALOG_CATALOG && str_equal(name, STR("hive"))))
        return true;
    const CatalogObject *object = ddl_need_object(ddl, kind, name, alter->name->span);
    const AstSetLocation *location = AST_AS(AstSetLocation, alter->action);
    if (location && kind == CATALOG_CONNECTOR)
        check_url(ddl, location->location, location->span);
    if (object && location)
        ddl_alter_object(ddl, object)->text = location->location->text;
    return true;
}

static bool drop_object(Ddl *ddl, const AstDrop *drop)
{
    CatalogKind kind;
    if (!kind_of(drop->object, &kind))
        return false;
    Str name = object_name(ddl, drop->name, drop->table);
    if (name.data)
        ddl_drop_object(ddl, kind, name, drop->name->span,
                        kind == CATALOG_INDEX ? ddl_ignores_missing(ddl, drop->if_exists)
                                              : drop->if_exists);
    return true;
}

/* A replica may hold any table. */
static void replicate(Ddl *ddl, const AstRepl *repl)
{
    const AstName *name = repl->into ? repl->into : repl->scope ? repl->scope->database : NULL;
    if (repl->action != REPL_LOAD || !name)
        return;
    const Database *before = catalog_find_database(ddl->cx, name->name);
    Database *database = NEW(ddl->cx, Database);
    *database = before ? *before : (Database){.name = name->name};
    database->open = true;
    change_database(ddl->cx, ddl->change, before, database);
}

bool ddl_administration(Ddl *ddl, const Ast *statement)
{
    switch (statement->kind) {
    case AST_LOCK:
        lock_or_unlock(ddl, AST_TO(AstLock, statement));
        return true;
    case AST_CREATE_CONNECTOR:
        create_connector(ddl, AST_TO(AstCreateConnector, statement));
        return true;
    case AST_CREATE_CATALOG:
        create_catalog(ddl, AST_TO(AstCreateCatalog, statement));
        return true;
    case AST_SCHEDULED_QUERY:
        schedule_query(ddl, AST_TO(AstScheduledQuery, statement));
        return true;
    case AST_CREATE_INDEX:
        create_index(ddl, AST_TO(AstCreateIndex, statement));
        return true;
    case AST_REPL:
        replicate(ddl, AST_TO(AstRepl, statement));
        return true;
    case AST_ALTER:
        return alter_object(ddl, AST_TO(AstAlter, statement));
    case AST_DROP:
        return drop_object(ddl, AST_TO(AstDrop, statement));
    case AST_TRANSACTION:
    case AST_ABORT:
    case AST_RELOAD_FUNCTIONS:
        return true;
    default:
        return false;
    }
}
