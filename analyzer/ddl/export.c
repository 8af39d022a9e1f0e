/* EXPORT and IMPORT. Without data, an export is remembered for an IMPORT of the same script. */
#include "analyzer/ddl/internal.h"

static Str export_name(const AstLiteral *path)
{
    Str name = path->text;
    while (name.length > 1 && name.data[name.length - 1] == '/')
        name.length--;
    return name;
}

void ddl_export(Ddl *ddl, const AstExport *export)
{
    Ctx *cx = ddl->cx;
    const Table *table = export->replication
                             ? catalog_lookup_table(cx, table_name_of(export->table))
                             : ddl_resolve_table(ddl, export->table);
    ddl->result->table = table;
    ddl_check_location(ddl, export->path, false);
    if (!table || !ddl_bind_spec(ddl, table, export->partition))
        return;
    if (table->kind == TABLE_VIEW || table->kind == TABLE_MATERIALIZED_VIEW)
        ddl_refuse(ddl, DIAG_INVALID_DDL, export->table->span, "a %s cannot be exported",
                   ddl_noun(table));
    else if (table->storage_handler.data && !export->replication)
        ddl_refuse(ddl, DIAG_EXPORT_NON_NATIVE, export->table->span,
                   "a table that is STORED BY a handler cannot be exported");
    ddl->result->partitions = partition_spec_matches(cx, table, &ddl->result->spec);
    Table *exported = table_draft(cx, table);
    exported->partitions = (Overlay){0};
    VEC_FOREACH (partition, ddl->result->partitions)
        overlay_put(cx->arena, &exported->partitions, (*partition)->name, *partition);
    CatalogObject *object =
        ddl_new_object(ddl, CATALOG_EXPORT, export_name(export->path), export->span);
    object->table = exported;
    object->temporary = true;
    change_object(cx, ddl->change, NULL, object);
}

static const char *import_difference(const Table *table, const Table *source,
                                     const AstImport *import)
{
    if (table->open || source->open)
        return NULL;
    if (import->external && !table->partition_columns.count)
        return "being there before an external import";
    if (!table_columns_equal(table->columns, source->columns))
        return "its columns";
    if (!table_columns_equal(table->partition_columns, source->partition_columns))
        return "its partition columns";
    if (!str_equal(table->storage->input_format, source->storage->input_format) ||
        !str_equal(table->storage->serde, source->storage->serde))
        return "its format";
    if (table->buckets.columns.count != source->buckets.columns.count ||
        table->buckets.sorted_by.count != source->buckets.sorted_by.count)
        return "its buckets";
    return NULL;
}

static Table *imported_table(Ddl *ddl, const Table *source, const Table *named,
                             const AstImport *import)
{
    Ctx *cx = ddl->cx;
    Table *table = table_draft(cx, source);
    table->database = named->database;
    table->name = named->name;
    table->full_name = named->full_name;
    table->origin = origin_of(cx, import->span);
    table->temporary = false;
    table->partitions = table->column_stats = (Overlay){0};
    table->constraints = (Constraints){0};
    table->stats = BASIC_STATS_UNKNOWN;
    TableStorage *storage = storage_draft(cx, source->storage);
    storage->location = ddl_text(import->location);
    table->storage = storage;
    table->properties = properties_without(cx->arena, table->properties, STR("EXTERNAL"));
    if (import->external) {
        table->properties = properties_without(cx->arena, table->properties, STR("transactional"));
        table->properties = properties_with(cx->arena, table->properties, "EXTERNAL", STR("TRUE"));
    }
    ddl_set_table_properties(ddl, table, (Properties){0});
    return table;
}

static void import_partitions(Ddl *ddl, const Table *table, const Table *source,
                              const AstImport *import)
{
    Ctx *cx = ddl->cx;
    if (!ddl_bind_spec(ddl, source, import->partition))
        return;
    if (import->partition)
        ddl_find_partitions(ddl, source, DIAG_UNKNOWN_PARTITION, true);
    else
        ddl->result->partitions = table_partitions(cx->arena, source);
    if (source->partitions_open)
        change_open_partitions(cx, ddl->change, table);
    VEC_FOREACH (item, ddl->result->partitions) {
        if (table_find_partition(table, (*item)->name) && !table->presumed)
            ddl_refuse(ddl, DIAG_PARTITION_EXISTS, import->span,
                       "`%s` has the partition `%s` already", table->full_name.text,
                       (*item)->name.data);
        Partition *partition = partition_draft(cx, *item);
        partition->location = (Str){0};
        partition->stats = BASIC_STATS_UNKNOWN;
        change_partition(cx, ddl->change, table, NULL, partition);
    }
}

/* An export that another script made may hold any table. */
static void import_unknown(Ddl *ddl, const AstImport *import)
{
    Ctx *cx = ddl->cx;
    if (import->table) {
        const Table *named = ddl_new_table(ddl, import->table);
        const Table *existing = catalog_find_table(cx, named->database, named->name);
        if (existing)
            change_open_partitions(cx, ddl->change, existing);
        else
            ddl_add_table(ddl, table_new_undefined(cx, named->database, named->name));
        return;
    }
    const Database *database = catalog_find_database(cx, (Name){0});
    if (database) {
        Database *opened = arena_copy(cx->arena, database, sizeof *database);
        opened->open = true;
        change_database(cx, ddl->change, database, opened);
    }
}

void ddl_import(Ddl *ddl, const AstImport *import)
{
    Ctx *cx = ddl->cx;
    const CatalogObject *export =
        catalog_find_object(cx, CATALOG_EXPORT, export_name(import->path));
    const Table *source = export ? export->table : NULL;
    if (ddl->options.files && !(source = ddl->options.files->exported_table(
                                    ddl->options.data, cx, import->path->text, import->path->span)))
        return;
    if (!source) {
        import_unknown(ddl, import);
        return;
    }
    ddl->result->source = source;
    const Table *named =
        import->table ? ddl_new_table(ddl, import->table) : table_new(cx, (Name){0}, source->name);
    const Table *table = ddl->result->table = ddl_existing_table(ddl, named);
    const char *difference = table ? import_difference(table, source, import) : NULL;
    if (difference) {
        ddl_refuse(ddl, DIAG_IMPORT_INCOMPATIBLE, import->span,
                   "`%s` does not fit the export, because of %s", table->full_name.text,
                   difference);
        return;
    }
    if (!table)
        ddl_add_table(ddl, table = imported_table(ddl, source, named, import));
    import_partitions(ddl, table, source, import);
}
