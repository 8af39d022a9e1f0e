/* Exports, Avro schemas, and the files of CREATE TABLE LIKE FILE. */
#include "backends/storage/schema_files.h"

#include "ast/base/file.h"
#include "ast/base/json.h"
#include "backends/storage/catalog_json.h"
#include "backends/storage/file_format.h"
#include "backends/storage/warehouse.h"

static const Table *table_of_edits(Ctx *cx, json_t *edits)
{
    Edit edit;
    if (!edit_from_json(cx, json_array_get(edits, 0), NULL, &edit) || edit.kind != EDIT_TABLE ||
        !edit.table.after)
        return NULL;
    Table *table = table_draft(cx, edit.table.after);
    for (size_t i = 1; i < json_array_size(edits); i++) {
        if (!edit_from_json(cx, json_array_get(edits, i), table, &edit) ||
            edit.kind != EDIT_PARTITION || !edit.partition.after)
            return NULL;
        overlay_put(cx->arena, &table->partitions, edit.partition.after->name,
                    edit.partition.after);
    }
    return table;
}

static const Table *read_export(void *warehouse, Ctx *cx, Str path, Span span)
{
    const char *file =
        path_join(cx->arena, warehouse_cluster_path(warehouse, cx->arena, path), "_metadata");
    Str text;
    int error = file_read(cx->arena, file, &text);
    json_t *edits = !error && str_take_prefix(&text, STR(EXPORT_HEADER))
                        ? json_parse(cx->arena, text, JSON_ALLOW_NUL, NULL)
                        : NULL;
    const Table *table = edits ? table_of_edits(cx, edits) : NULL;
    if (!table)
        diag_report(cx, DIAG_INVALID_PATH, span, "cannot import from `%s`: %s", file,
                    error ? strerror(error) : "it is not an export of this version of hqlc");
    return table;
}

static Str read_text(void *warehouse, Ctx *cx, Str path, Span span)
{
    const char *file = warehouse_cluster_path(warehouse, cx->arena, path);
    Str text = {0};
    int error = file_read(cx->arena, file, &text);
    if (error)
        diag_hint(
            cx,
            diag_report(cx, DIAG_INVALID_PATH, span, "cannot read `%s`: %s", file, strerror(error)),
            "--fs-root names the folder that stands for the cluster's /");
    str_take_prefix(&text, STR("\xEF\xBB\xBF"));
    return error ? (Str){0} : text;
}

static const Type *read_row_type(void *warehouse, Ctx *cx, Str path, Span span, FileFormat format)
{
    const char *file = warehouse_cluster_path(warehouse, cx->arena, path);
    DiskEntries found = {0};
    int error = disk_list_files(cx->arena, file, &found);
    const char *why = error ? strerror(error) : "there is no such file";
    FileFormat own;
    const Type *type = found.count ? file_row_type(cx, &found.items[0], &own, &why) : NULL;
    if (type && own == format)
        return type;
    diag_report(cx, DIAG_INVALID_PATH, span, "cannot take a schema from `%s`: %s", file,
                type ? str_format(cx->arena, "it is in %s format", format_name(own)).data : why);
    return NULL;
}

const DdlFiles warehouse_files = {read_export, read_text, read_row_type};
