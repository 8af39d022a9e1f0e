/* Finding things in the catalog. */
#include "analyzer/catalog/catalog.h"

#include "analyzer/catalog/settings.h"
#include "ast/base/suggest.h"

void catalog_attach(Ctx *cx, const Catalog *base)
{
    Catalog *catalog = cx->catalog = ARENA_NEW(cx->script_arena, Catalog);
    if (!base) {
        Database *database = ARENA_NEW(cx->script_arena, Database);
        *database = (Database){.name = name_from("default"),
                               .comment = STR("Default Hive database"),
                               .owner = STR("public"),
                               .owner_kind = STR("ROLE")};
        overlay_put(cx->script_arena, &catalog->databases, name_str(database->name), database);
        catalog->current_database = database->name;
        return;
    }
    *catalog = *base;
    catalog->databases = overlay_on(&base->databases);
    catalog->tables = overlay_on(&base->tables);
    catalog->dropped_tables = overlay_on(&base->dropped_tables);
    catalog->witnessed = (__typeof__(catalog->witnessed)){0};
    catalog->temporary_tables = overlay_on(&base->temporary_tables);
    catalog->materialized_views = overlay_on(&base->materialized_views);
    for (int kind = 0; kind < CATALOG_KIND_COUNT; kind++)
        catalog->objects[kind] = overlay_on(&base->objects[kind]);
}

void catalog_lose_track(Ctx *cx)
{
    Catalog *catalog = cx->catalog;
    if (!catalog->open_world)
        return;
    VEC_FOREACH (presumed, catalog->witnessed)
        **presumed = true;
    catalog->witnessed.count = 0;
    catalog->dropped_tables = (Overlay){0};
}

Name table_full_name(Arena *arena, Name database, Name name)
{
    Buf full = buf_new(arena);
    buf_name(&full, database);
    buf_char(&full, '.');
    buf_name(&full, name);
    return name_from(buf_view(&full).data);
}

TableName table_name_of(const AstQualifiedName *name)
{
    Name database = name->database ? name->database->name : (Name){0};
    return (TableName){database, name->name->name, name->span,
                       name_has_placeholder(database) || name_has_placeholder(name->name->name)};
}

static Name database_or_current(const Ctx *cx, Name database)
{
    return database.text ? database : cx->catalog->current_database;
}

Table *table_new(Ctx *cx, Name database, Name name)
{
    static const TableStorage UNKNOWN_STORAGE = {.format = FORMAT_OTHER};
    Table *table = NEW(cx, Table);
    table->database = database_or_current(cx, database);
    table->name = name;
    table->full_name = table_full_name(cx->arena, table->database, name);
    table->storage = &UNKNOWN_STORAGE;
    table->stats = BASIC_STATS_UNKNOWN;
    return table;
}

Table *table_new_undefined(Ctx *cx, Name database, Name name)
{
    Table *table = table_new(cx, database, name);
    table->open = table->undefined = table->partitions_open = table->presumed = true;
    return table;
}

Origin origin_of(Ctx *cx, Span span)
{
    Location location = span_locate(&cx->sources, span);
    return (Origin){location.path, location.line, location.column};
}

const Database *catalog_find_database(const Ctx *cx, Name name)
{
    const Catalog *catalog = cx->catalog;
    name = database_or_current(cx, name);
    const MapEntry *entry = overlay_find(&catalog->databases, name_str(name), name.hash);
    if (entry)
        return entry->value;
    const CatalogResolver *resolver = &catalog->resolver;
    return resolver->find_database ? resolver->find_database(resolver->data, name) : NULL;
}

const Table *catalog_find_permanent_table(const Ctx *cx, Name full_name)
{
    const Catalog *catalog = cx->catalog;
    const MapEntry *entry = overlay_find(&catalog->tables, name_str(full_name), full_name.hash);
    if (entry)
        return entry->value;
    const CatalogResolver *resolver = &catalog->resolver;
    return resolver->find_table ? resolver->find_table(resolver->data, full_name) : NULL;
}

const Table *catalog_find_namesake(const Ctx *cx, const Table *table)
{
    if (table->temporary)
        return overlay_get(&cx->catalog->temporary_tables, name_str(table->full_name));
    return catalog_find_permanent_table(cx, table->full_name);
}

const Table *catalog_find_table(Ctx *cx, Name database, Name name)
{
    Name full_name = table_full_name(cx->arena, database_or_current(cx, database), name);
    const Table *temporary = overlay_get(&cx->catalog->temporary_tables, name_str(full_name));
    return temporary ? temporary : catalog_find_permanent_table(cx, full_name);
}

static bool was_dropped(Ctx *cx, TableName name)
{
    Name full_name = table_full_name(cx->arena, database_or_current(cx, name.database), name.name);
    return overlay_get(&cx->catalog->dropped_tables, name_str(full_name)) != NULL;
}

const Table *catalog_lookup_table(Ctx *cx, TableName name)
{
    const Table *table = catalog_find_table(cx, name.database, name.name);
    if (table || (was_dropped(cx, name) && !name.has_variable))
        return table;
    const Database *database = catalog_find_database(cx, name.database);
    if (name.has_variable || cx->catalog->open_world || (database && database->open))
        return table_new_undefined(cx, name.database, name.name);
    return NULL;
}

/* In no order. */
static OverlayEntries visible_tables(Ctx *cx)
{
    Overlay all = overlay_on(&cx->catalog->tables);
    OverlayEntries temporary = overlay_list_unsorted(cx->arena, &cx->catalog->temporary_tables);
    VEC_FOREACH (entry, temporary)
        overlay_put(cx->arena, &all, entry->key, entry->value);
    return overlay_list_unsorted(cx->arena, &all);
}

static void hint_missing_table(Ctx *cx, Diag *diag, TableName name)
{
    Name database = database_or_current(cx, name.database);
    if (was_dropped(cx, name)) {
        diag_hint(cx, diag, "an earlier statement dropped or renamed it");
        return;
    }
    Suggestion suggestion = suggestion_for(name_str(name.name));
    const Table *namesake = NULL;
    OverlayEntries tables = visible_tables(cx);
    VEC_FOREACH (entry, tables) {
        const Table *table = entry->value;
        if (name_equal(table->database, database))
            suggestion_consider(&suggestion, name_str(table->name));
        else if (name_equal(table->name, name.name))
            namesake = table;
    }
    if (namesake)
        diag_hint(cx, diag, "did you mean `%s`?", namesake->full_name.text);
    else if (!suggestion_hint(cx, &suggestion, diag) && !catalog_find_database(cx, database))
        diag_hint(cx, diag, "there is no database `%s`", database.text);
    else if (!tables.count)
        diag_hint(cx, diag, "no table is defined yet; pass the DDL with -i FILE");
}

const Table *catalog_resolve_table(Ctx *cx, TableName name)
{
    const Table *table = catalog_lookup_table(cx, name);
    if (table)
        return table;
    Diag *diag = diag_report(cx, DIAG_UNKNOWN_TABLE, name.span, "no table `%s` in database `%s`",
                             name.name.text, database_or_current(cx, name.database).text);
    hint_missing_table(cx, diag, name);
    return NULL;
}

const CatalogObject *catalog_find_object(const Ctx *cx, CatalogKind kind, Str name)
{
    const Catalog *catalog = cx->catalog;
    const MapEntry *entry = overlay_find(&catalog->objects[kind], name, (uint32_t)str_hash(name));
    if (entry)
        return entry->value;
    const CatalogResolver *resolver = &catalog->resolver;
    return resolver->find_object ? resolver->find_object(resolver->data, kind, name) : NULL;
}

const CatalogObject *catalog_find_macro(const Ctx *cx, Name name)
{
    return catalog_find_object(cx, CATALOG_MACRO, name_str(name));
}

const CatalogObject *catalog_find_function(Ctx *cx, Name name)
{
    const CatalogObject *function = catalog_find_object(cx, CATALOG_FUNCTION, name_str(name));
    if (function || strchr(name.text, '.'))
        return function;
    Name full_name = table_full_name(cx->arena, cx->catalog->current_database, name);
    return catalog_find_object(cx, CATALOG_FUNCTION, name_str(full_name));
}

bool catalog_supports_acid(const Ctx *cx)
{
    if (cx->catalog->open_world && !setting_was_set(cx, SETTING_HIVE_TXN_MANAGER))
        return true;
    return !str_ends_with(setting_text(cx, SETTING_HIVE_TXN_MANAGER), STR(".DummyTxnManager"));
}

void catalog_report_no_acid(Ctx *cx, const Table *table, Span span)
{
    Diag *diag = diag_report(cx, DIAG_NEEDS_ACID_MANAGER, span,
                             "`%s` is transactional, and the session has no transaction manager",
                             table->full_name.text);
    diag_hint(cx, diag,
              "SET hive.support.concurrency=true; "
              "SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;");
}

Tables catalog_list_tables(Ctx *cx, Name database)
{
    OverlayEntries entries = visible_tables(cx);
    uint32_t kept = 0;
    VEC_FOREACH (entry, entries)
        if (!database.text || name_equal(((const Table *)entry->value)->database, database))
            entries.items[kept++] = *entry;
    entries.count = kept;
    overlay_sort(entries);
    Tables tables = {0};
    VEC_FOREACH (entry, entries)
        vec_push(cx->arena, &tables, (const Table *)entry->value);
    return tables;
}
