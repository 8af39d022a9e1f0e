/* Recording edits, and applying them to a session's catalog. */
#include "analyzer/catalog/change.h"

#include "analyzer/catalog/keep.h"
#include "analyzer/catalog/partition_summary.h"

void change_use(Ctx *cx, CatalogChange *change, Name database)
{
    vec_push(cx->arena, change, (Edit){.kind = EDIT_USE, .use = database});
}

void change_database(Ctx *cx, CatalogChange *change, const Database *before, const Database *after)
{
    vec_push(cx->arena, change, (Edit){.kind = EDIT_DATABASE, .database = {before, after}});
}

void change_table(Ctx *cx, CatalogChange *change, const Table *before, const Table *after)
{
    vec_push(cx->arena, change, (Edit){.kind = EDIT_TABLE, .table = {before, after}});
}

void change_partition(Ctx *cx, CatalogChange *change, const Table *owner, const Partition *before,
                      const Partition *after)
{
    vec_push(cx->arena, change,
             (Edit){.kind = EDIT_PARTITION, .owner = owner, .partition = {before, after}});
}

void change_column_stats(Ctx *cx, CatalogChange *change, const Table *owner,
                         const Partition *partition, Name column, const ColumnStats *stats)
{
    vec_push(
        cx->arena, change,
        (Edit){.kind = EDIT_COLUMN_STATS, .owner = owner, .stats = {partition, column, stats}});
}

void change_object(Ctx *cx, CatalogChange *change, const CatalogObject *before,
                   const CatalogObject *after)
{
    vec_push(cx->arena, change, (Edit){.kind = EDIT_OBJECT, .object = {before, after}});
}

void change_open_partitions(Ctx *cx, CatalogChange *change, const Table *table)
{
    if (table->partitions_open || !table->partition_columns.count)
        return;
    Table *draft = table_draft(cx, table);
    draft->partitions_open = true;
    change_table(cx, change, table, draft);
}

CatalogChange change_to_database(Ctx *cx, const char *name)
{
    Database *database = NEW(cx, Database);
    *database = (Database){.name = name_make(cx->arena, str_from(name)), .presumed = true};
    CatalogChange change = {0};
    if (!catalog_find_database(cx, database->name))
        change_database(cx, &change, NULL, database);
    change_use(cx, &change, database->name);
    return change;
}

Table *table_draft(Ctx *cx, const Table *table)
{
    return arena_copy(cx->arena, table, sizeof *table);
}

Partition *partition_draft(Ctx *cx, const Partition *partition)
{
    return arena_copy(cx->arena, partition, sizeof *partition);
}

TableStorage *storage_draft(Ctx *cx, const TableStorage *storage)
{
    return arena_copy(cx->arena, storage, sizeof *storage);
}

/* Puts a table, or with NULL nothing, in the place of `like`. */
static void put_table(Ctx *cx, const Table *like, const Table *table)
{
    Catalog *catalog = cx->catalog;
    Str key = name_str(like->full_name);
    overlay_put(cx->script_arena, like->temporary ? &catalog->temporary_tables : &catalog->tables,
                key, table);
    if (!table && !like->temporary)
        overlay_put(cx->script_arena, &catalog->dropped_tables, key, catalog);
    bool is_materialized = table && table->kind == TABLE_MATERIALIZED_VIEW;
    if (is_materialized || (!like->temporary && overlay_get(&catalog->materialized_views, key)))
        overlay_put(cx->script_arena, &catalog->materialized_views, key,
                    is_materialized ? table : NULL);
}

/* What a session made itself it may go on writing to; anything else it must lie over. */
static Overlay inherit(const Ctx *cx, const Catalog *writer, const Overlay *overlay)
{
    return writer == cx->catalog ? *overlay : overlay_on(overlay);
}

static Table *writable_table(Ctx *cx, const Table *table)
{
    const Table *current = catalog_find_namesake(cx, table);
    if (!current || current->writer == cx->catalog)
        return (Table *)current;
    Table *copy = arena_copy(cx->script_arena, current, sizeof *current);
    copy->partitions = overlay_on(&current->partitions);
    copy->column_stats = overlay_on(&current->column_stats);
    copy->held_columns = copy->held_constraints = copy->held_properties = NULL;
    copy->writer = cx->catalog;
    put_table(cx, copy, copy);
    return copy;
}

static void witness(Ctx *cx, bool *presumed)
{
    *presumed |= cx->catalog->presumes;
    if (!*presumed && cx->catalog->open_world)
        vec_push(cx->script_arena, &cx->catalog->witnessed, presumed);
}

static void apply_table(Ctx *cx, Keeper *keeper, const Table *before, const Table *after)
{
    const Table *current = before ? catalog_find_namesake(cx, before) : NULL;
    Table *kept = after ? keep_table(keeper, after, current) : NULL;
    if (before)
        put_table(cx, before, NULL);
    if (current)
        release_table(keeper, current);
    if (!kept)
        return;
    if (current) {
        /* A view without partitions can be given other partition columns. */
        if (table_partition_count(current))
            kept->partitions = inherit(cx, current->writer, &current->partitions);
        kept->column_stats = inherit(cx, current->writer, &current->column_stats);
    }
    kept->writer = cx->catalog;
    witness(cx, &kept->presumed);
    kept->partitions_open |= cx->catalog->open_world;
    put_table(cx, kept, kept);
}

static void apply_partition(Ctx *cx, Keeper *keeper, const Edit *edit)
{
    Table *table = writable_table(cx, edit->owner);
    const Partition *before = edit->partition.before, *after = edit->partition.after;
    if (!table)
        return;
    const Partition *current = before ? table_find_partition(table, before->name) : NULL;
    const Partition old = current ? *current : (Partition){0};
    bool stays = current && after && str_equal(after->name, old.name);
    if (current && !stays)
        table_drop_partition(cx->script_arena, table, current);
    if (after) {
        Partition kept = keep_partition(keeper, after, current, table);
        if (current)
            kept.column_stats = inherit(cx, old.writer, &current->column_stats);
        kept.writer = cx->catalog;
        if (stays && old.writer == cx->catalog)
            table_overwrite_partition(cx->script_arena, table, (Partition *)current, &kept);
        else
            table_put_partition(cx->script_arena, table,
                                arena_copy(cx->script_arena, &kept, sizeof kept));
    }
    release_partition(keeper, &old);
}

static Partition *writable_partition(Ctx *cx, Table *table, Str name)
{
    const Partition *current = table_find_partition(table, name);
    if (!current || current->writer == cx->catalog)
        return (Partition *)current;
    Partition *copy = arena_copy(cx->script_arena, current, sizeof *current);
    copy->column_stats = overlay_on(&current->column_stats);
    copy->held_columns = NULL;
    copy->writer = cx->catalog;
    table_put_partition(cx->script_arena, table, copy);
    return copy;
}

static void apply_column_stats(Ctx *cx, Keeper *keeper, const Edit *edit)
{
    Table *table = writable_table(cx, edit->owner);
    if (!table)
        return;
    Overlay *home = &table->column_stats;
    if (edit->stats.partition) {
        Partition *partition = writable_partition(cx, table, edit->stats.partition->name);
        if (!partition)
            return;
        home = &partition->column_stats;
    }
    const ColumnStats *kept = edit->stats.after ? keep_stats(keeper, edit->stats.after) : NULL;
    overlay_put(cx->script_arena, home, name_str(edit->stats.column), kept);
}

static void apply_database(Ctx *cx, Keeper *keeper, const Database *before, const Database *after)
{
    Database *kept = after ? keep_database(keeper, after) : NULL;
    if (kept)
        witness(cx, &kept->presumed);
    Name name = after ? after->name : before->name;
    overlay_put(cx->script_arena, &cx->catalog->databases, name_str(name), kept);
}

static void apply_object(Ctx *cx, Keeper *keeper, const CatalogObject *before,
                         const CatalogObject *after)
{
    CatalogObject *kept = after ? keep_object(keeper, after) : NULL;
    if (before)
        overlay_put(cx->script_arena, &cx->catalog->objects[before->kind], before->name, NULL);
    if (!kept)
        return;
    witness(cx, &kept->presumed);
    overlay_put(cx->script_arena, &cx->catalog->objects[kept->kind], kept->name, kept);
}

void catalog_apply(Ctx *cx, CatalogChange change)
{
    Keeper keeper = {.arena = cx->script_arena, .scratch = cx->arena, .writer = cx->catalog};
    VEC_FOREACH (edit, change) {
        switch (edit->kind) {
        case EDIT_USE:
            cx->catalog->current_database = name_copy(cx->script_arena, edit->use);
            break;
        case EDIT_DATABASE:
            apply_database(cx, &keeper, edit->database.before, edit->database.after);
            break;
        case EDIT_TABLE:
            apply_table(cx, &keeper, edit->table.before, edit->table.after);
            break;
        case EDIT_PARTITION:
            apply_partition(cx, &keeper, edit);
            break;
        case EDIT_COLUMN_STATS:
            apply_column_stats(cx, &keeper, edit);
            break;
        case EDIT_OBJECT:
            apply_object(cx, &keeper, edit->object.before, edit->object.after);
            break;
        }
    }
}
