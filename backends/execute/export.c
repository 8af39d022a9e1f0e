/* EXPORT and IMPORT. An export is a folder with `_metadata`, and the files in `data` or in a folder
 * for each partition. The metadata is hqlc's own: a line that names the format, then catalog edits.
 */
#include "ast/base/file.h"
#include "backends/execute/work.h"
#include "backends/storage/catalog_json.h"
#include "backends/storage/schema_files.h"

static const char *data_folder(Work *work, const char *export, const Partition *partition)
{
    return path_join(work->cx->arena, export, partition ? partition->name.data : "data");
}

static bool copy_contents(Work *work, const char *from, const char *to)
{
    DiskEntries entries = {0};
    int error = disk_list(work->cx->arena, from, false, &entries);
    if (error)
        return transaction_fail(work->transaction, "read", from, error);
    VEC_FOREACH (entry, entries)
        if (!transaction_copy(work->transaction, entry->path,
                              path_join(work->cx->arena, to, entry->name)))
            return false;
    return transaction_make_folder(work->transaction, to);
}

static bool export_files(Work *work, const char *export, const Partition *partition)
{
    return copy_contents(work, table_folder(work->cx, work->warehouse, work->ddl->table, partition),
                         data_folder(work, export, partition));
}

bool run_export(Work *work, const AstExport *export)
{
    Ctx *cx = work->cx;
    const Table *table = work->ddl->table;
    if (!table)
        return true;
    bool has_files = !export->replication || !export->replication->metadata;
    const char *folder = warehouse_cluster_path(work->warehouse, cx->arena, export->path->text);
    if (!disk_is_empty(folder)) {
        diag_report(cx, DIAG_INVALID_PATH, export->path->span,
                    "an export needs a new or empty folder, and `%s` is neither", folder);
        return false;
    }
    CatalogChange edits = {0};
    change_table(cx, &edits, NULL, table);
    VEC_FOREACH (partition, work->ddl->partitions) {
        change_partition(cx, &edits, table, NULL, *partition);
        if (has_files && !export_files(work, folder, *partition))
            return false;
    }
    Buf metadata = buf_new(cx->arena);
    buf_text(&metadata, EXPORT_HEADER);
    json_append(&metadata, change_to_json(cx, edits, true), JSON_COMPACT);
    return (table->partition_columns.count || !has_files || export_files(work, folder, NULL)) &&
           transaction_write(work->transaction, path_join(cx->arena, folder, "_metadata"),
                             buf_view(&metadata));
}

static bool import_files(Work *work, const char *export, const Table *table, Partition *partition)
{
    Ctx *cx = work->cx;
    const char *folder = table_folder(cx, work->warehouse, table, partition);
    Table *draft = partition ? NULL : table_draft(cx, table);
    BasicStats *stats = partition ? &partition->stats : &draft->stats;
    count_files(cx, folder, stats);
    if (stats->files) {
        diag_report(cx, DIAG_IMPORT_OVER_DATA, work->span, "`%s` has data in `%s` already",
                    table->full_name.text, folder);
        return false;
    }
    if (!copy_contents(work, data_folder(work, export, partition), folder))
        return false;
    *stats = BASIC_STATS_UNKNOWN;
    count_files(cx, folder, stats);
    if (draft) {
        draft->last_write_id += work->ddl->source->last_write_id;
        change_table(cx, &work->change, table, draft);
    }
    return true;
}

bool run_import(Work *work, const AstImport *import)
{
    const Table *table = work->ddl->table;
    const char *export =
        warehouse_cluster_path(work->warehouse, work->cx->arena, import->path->text);
    CatalogChange edits = work->outcome->change;
    if (!follow_edits(work, edits))
        return false;
    VEC_FOREACH (edit, edits)
        if (edit->kind == EDIT_PARTITION &&
            !import_files(work, export, table, (Partition *)edit->partition.after))
            return false;
    return table->partition_columns.count || import_files(work, export, table, NULL);
}
