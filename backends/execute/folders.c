/* The disk's side of DDL: folders are made, moved and removed as the catalog's edits say.
 *
 * A new table's location is fixed here, so that later changes to its database leave it alone. A
 * partition without a location of its own lies under its table's. */
#include <time.h>

#include "backends/execute/work.h"

static const char *real_path(Work *work, Str location)
{
    return warehouse_cluster_path(work->warehouse, work->cx->arena, location);
}

static const char *folder_of(Work *work, const Table *table, const Partition *partition)
{
    return table_folder(work->cx, work->warehouse, table, partition);
}

static bool has_folder(const Table *table)
{
    return !table_is_view(table) && !table->storage_handler.data;
}

/* Whether its files go when it does. */
static bool owns_files(const Table *table)
{
    return has_folder(table) && (table->kind != TABLE_EXTERNAL ||
                                 properties_is_true(table->properties, "external.table.purge"));
}

static void set_location(Work *work, Table *table, Str location)
{
    TableStorage *storage = storage_draft(work->cx, table->storage);
    storage->location = location;
    table->storage = storage;
}

static void count_found_files(Work *work, const char *folder, BasicStats *stats)
{
    count_files(work->cx, folder, stats);
    if (!stats->file_bytes && setting_bool(work->cx, SETTING_HIVE_STATS_AUTOGATHER))
        stats->rows = stats->raw_bytes = 0;
}

/* Data that a user expects at a LOCATION is not seen unless it lies under the root. */
static void note_unseen_folder(Work *work, Str location, const char *folder)
{
    const char *local = warehouse_local_path(work->warehouse, work->cx->arena, location);
    DiskEntries entries = {0};
    if (work->warehouse->root_is_users || work->warehouse->is_confined || disk_exists(folder) ||
        disk_list(work->cx->arena, local, false, &entries) != 0 || !entries.count)
        return;
    Diag *diag = diag_report(work->cx, DIAG_UNSEEN_FOLDER, work->span,
                             "`%.*s` is a path of the cluster, so the files in `%s` are not read",
                             STR_ARG(location), local);
    diag_hint(work->cx, diag, "to read them, pass a folder above them as --fs-root");
}

static bool create_table(Work *work, Table *table)
{
    Arena *arena = work->cx->arena;
    table->owner = work_user(work);
    table->properties = properties_with(arena, table->properties, "transient_lastDdlTime",
                                        str_format(arena, "%lld", (long long)time(NULL)));
    if (!has_folder(table))
        return true;
    if (table->storage->location.data)
        note_unseen_folder(work, table->storage->location, folder_of(work, table, NULL));
    else
        set_location(work, table,
                     table->temporary ? str_from(warehouse_scratch_path(work->warehouse, arena))
                                      : default_table_location(work->cx, table));
    const char *folder = folder_of(work, table, NULL);
    if (!table->partition_columns.count)
        count_found_files(work, folder, &table->stats);
    if (work->ddl->query && table->stats.file_bytes > 0) {
        diag_report(work->cx, DIAG_CTAS_OVER_DATA, work->span,
                    "the new table's folder `%s` has files in it", folder);
        return false;
    }
    return transaction_make_folder(work->transaction, folder);
}

static bool drop_table(Work *work, const Table *table)
{
    if (!owns_files(table))
        return true;
    Partitions partitions = table_partitions(work->cx->arena, table);
    VEC_FOREACH (partition, partitions)
        if ((*partition)->location.data &&
            !transaction_remove(work->transaction, folder_of(work, table, *partition)))
            return false;
    return transaction_remove(work->transaction, folder_of(work, table, NULL));
}

static void move_partition(Work *work, const Table *owner, const Partition *partition, Str location)
{
    Partition *draft = partition_draft(work->cx, partition);
    draft->location = location;
    change_partition(work->cx, &work->change, owner, partition, draft);
}

static bool move_if_there(Work *work, const char *from, const char *to)
{
    return !disk_exists(from) || strcmp(from, to) == 0 ||
           transaction_move(work->transaction, from, to);
}

/* A managed table in its default place follows its name. */
static bool rename_table(Work *work, const Table *before, Table *after)
{
    const char *old_folder = folder_of(work, before, NULL);
    if (before->kind == TABLE_EXTERNAL ||
        strcmp(old_folder, real_path(work, default_table_location(work->cx, before))) != 0)
        return true;
    set_location(work, after, default_table_location(work->cx, after));
    Partitions partitions = table_partitions(work->cx->arena, before);
    VEC_FOREACH (partition, partitions) {
        const char *folder = (*partition)->location.data ? folder_of(work, before, *partition) : "";
        if (path_is_within(folder, old_folder))
            move_partition(work, after, *partition,
                           str_format(work->cx->arena, "%s%s", after->storage->location.data,
                                      folder + strlen(old_folder)));
    }
    return move_if_there(work, old_folder, folder_of(work, after, NULL));
}

/* The partitions stay where they are. */
static void relocate_table(Work *work, const Table *before, Table *after)
{
    Partitions partitions = table_partitions(work->cx->arena, before);
    VEC_FOREACH (partition, partitions)
        if (!(*partition)->location.data)
            move_partition(work, after, *partition,
                           partition_location(work->cx, before, *partition));
    after->stats = BASIC_STATS_UNKNOWN;
    if (!after->partition_columns.count)
        count_found_files(work, folder_of(work, after, NULL), &after->stats);
}

/* Hive 4's metastore made the table external from the start, with its files still its own. */
static void keep_owning_files(Work *work, Table *table)
{
    Ctx *cx = work->cx;
    if (!ctx_has(cx, BEHAVIOUR_MANAGED_TABLES_ARE_TRANSLATED) || table->temporary ||
        !str_trim(setting_text(cx, SETTING_METASTORE_METADATA_TRANSFORMER_CLASS)).length ||
        properties_get(table->properties, "external.table.purge").data)
        return;
    table->properties =
        properties_with(cx->arena, table->properties, "external.table.purge", STR("TRUE"));
    Diag *diag =
        diag_report(cx, DIAG_STILL_PURGED, work->span,
                    "on Hive 4, dropping `%s` will still delete its files", table->full_name.text);
    diag_hint(cx, diag, "set 'external.table.purge'='false' too");
}

/* An edit's `after` is the statement's own draft, which its plans refer to as well. */
static bool follow_table(Work *work, const Table *before, Table *after)
{
    if (!before)
        return create_table(work, after);
    if (!after)
        return drop_table(work, before);
    if (!has_folder(before))
        return true;
    if (before->kind == TABLE_MANAGED && after->kind == TABLE_EXTERNAL)
        keep_owning_files(work, after);
    if (!name_equal(before->full_name, after->full_name))
        return rename_table(work, before, after);
    if (!str_equal(before->storage->location, after->storage->location))
        relocate_table(work, before, after);
    return true;
}

/* Removes the folders between the table's and the partition's too, if nothing is left in them. */
static bool drop_partition(Work *work, const Table *table, const Partition *partition)
{
    const char *folder = folder_of(work, table, partition), *top = folder_of(work, table, NULL);
    do {
        if (!transaction_remove(work->transaction, folder))
            return false;
        folder = path_parent(work->cx->arena, folder);
    } while (path_is_within(folder, top) && strcmp(folder, top) != 0 && disk_is_empty(folder));
    return true;
}

static bool follow_partition(Work *work, const Table *table, const Partition *before,
                             Partition *after)
{
    if (!has_folder(table))
        return true;
    if (!after)
        return !owns_files(table) || drop_partition(work, table, before);
    if (before && !str_equal(before->name, after->name)) {
        after->location =
            table->kind == TABLE_EXTERNAL ? partition_location(work->cx, table, before) : (Str){0};
        return move_if_there(work, folder_of(work, table, before), folder_of(work, table, after));
    }
    if (before && str_equal(before->location, after->location))
        return true;
    const char *folder = folder_of(work, table, after);
    if (after->location.data)
        note_unseen_folder(work, after->location, folder);
    after->stats = BASIC_STATS_UNKNOWN;
    count_found_files(work, folder, &after->stats);
    return before || transaction_make_folder(work->transaction, folder);
}

/* What is left in a dropped database's folder is some external table's, or a stranger's. */
static bool follow_database(Work *work, const Database *before, Database *after)
{
    const char *folder = real_path(work, database_location(work->cx, after ? after : before));
    if (!before) {
        after->owner = work_user(work);
        after->owner_kind = STR("USER");
        return transaction_make_folder(work->transaction, folder);
    }
    return after || !disk_is_empty(folder) ||
           !warehouse_may_change(work->warehouse, work->cx->arena, folder, false) ||
           transaction_remove(work->transaction, folder);
}

static bool exchange_partitions(Work *work, CatalogChange edits)
{
    work->change = edits;
    VEC_FOREACH (edit, edits) {
        const Partition *moved = edit->kind == EDIT_PARTITION ? edit->partition.after : NULL;
        const Table *source = work->ddl->source;
        if (moved && has_folder(source) &&
            !move_if_there(work, folder_of(work, source, table_find_partition(source, moved->name)),
                           folder_of(work, edit->owner, moved)))
            return false;
    }
    return true;
}

bool follow_edits(Work *work, CatalogChange edits)
{
    if (work->ddl->source && edits.count && edits.items[0].kind == EDIT_PARTITION &&
        !edits.items[0].partition.after)
        return exchange_partitions(work, edits);
    VEC_FOREACH (edit, edits) {
        vec_push(work->cx->arena, &work->change, *edit);
        bool succeeded = true;
        if (edit->kind == EDIT_TABLE)
            succeeded = follow_table(work, edit->table.before, (Table *)edit->table.after);
        else if (edit->kind == EDIT_PARTITION)
            succeeded = follow_partition(work, edit->owner, edit->partition.before,
                                         (Partition *)edit->partition.after);
        else if (edit->kind == EDIT_DATABASE)
            succeeded =
                follow_database(work, edit->database.before, (Database *)edit->database.after);
        if (!succeeded)
            return false;
    }
    return true;
}
