/* The columns are those of all the files, by name. Statistics come from reading every row, since
 * footers do not count distinct values. */
#include "backends/metadata/infer.h"

#include <ctype.h>
#include <errno.h>

#include "analyzer/catalog/change.h"
#include "analyzer/catalog/partition_spec.h"
#include "analyzer/catalog/type_syntax.h"
#include "backends/metadata/statistics_text.h"
#include "backends/storage/file_format.h"
#include "backends/storage/scan.h"
#include "backends/storage/tally.h"

typedef struct Inference {
    Ctx *cx;
    Table *table;
    TableStorage storage;
    Map columns;    /* their types, by name */
    Map partitions; /* DiskEntries by the partition's name, which is empty if there are none */
    Tally *all, *part;
} Inference;

/* "Sales 2024.parquet" gives sales_2024. */
static Name name_from_path(Arena *arena, const char *path)
{
    const char *base = path_base(path_resolve(arena, path));
    Buf name = buf_new(arena);
    for (const char *at = base; *at && (*at != '.' || at == base); at++)
        buf_char(&name, isalnum((unsigned char)*at) ? *at : '_');
    return name_make(arena, buf_view(&name));
}

static bool add_columns(Inference *inference, const DiskEntry *file)
{
    Ctx *cx = inference->cx;
    FileFormat format;
    const char *why;
    const Type *row = file_row_type(cx, file, &format, &why);
    if (row && inference->storage.input_format.data && format != inference->storage.format)
        why = str_format(cx->arena, "it is in %s format, unlike the files before it",
                         format_name(format))
                  .data;
    for (uint32_t i = 0; !why && i < row->field_count; i++) {
        const Field *field = &row->fields[i];
        const Type *known = map_get_name(&inference->columns, field->name);
        if (type_has_unknown(field->type) || (known && !type_equal(known, field->type)))
            why = str_format(cx->arena, "its column `%s` is of type %s, %s%s", field->name.text,
                             type_name(cx->arena, field->type),
                             known ? "and in the files before it of " : "which Hive lacks",
                             known ? type_name(cx->arena, known) : "")
                      .data;
        if (!known)
            map_put_name(cx->arena, &inference->columns, field->name, field->type);
    }
    if (why)
        diag_report(cx, DIAG_FILE_ERROR, (Span){0}, "cannot take a schema from `%s`: %s",
                    file->path, why);
    else
        storage_set_format(cx, &inference->storage,
                           str_lower(cx->arena, str_from(format_name(format))));
    return !why;
}

/* Also notes the partition columns, which the first file sets. */
static bool add_to_partition(Inference *inference, const char *root, const DiskEntry *file)
{
    Ctx *cx = inference->cx;
    TableColumns *known = &inference->table->partition_columns;
    const char *start = file->path + strlen(root), *at = start += strspn(start, "/");
    uint32_t count = 0;
    bool fits = true;
    for (size_t key; (key = strcspn(at, "=/"), at[key] == '=' && strchr(at, '/'));
         at = strchr(at, '/') + 1) {
        Name name = name_make(cx->arena, partition_unescape(cx->arena, (Str){at, key}));
        if (!inference->partitions.entries.count)
            vec_push(cx->arena, known, (TableColumn){name, .type = T_STRING});
        fits &= count < known->count && name_equal(known->items[count++].name, name);
    }
    if (!fits || count != known->count) {
        diag_report(cx, DIAG_FILE_ERROR, (Span){0},
                    "`%s` is not partitioned as the files before it are", file->path);
        return false;
    }
    Str name = {start, count ? (size_t)(at - start) - 1 : 0};
    DiskEntries *files = MAP_ENSURE(cx->arena, &inference->partitions, name, DiskEntries);
    vec_push(cx->arena, files, *file);
    return true;
}

static void print_columns(Buf *out, TableColumns columns)
{
    VEC_FOREACH (column, columns) {
        buf_format(out, "%s\n  %s ", column == columns.items ? "(" : ",",
                   quoted_name(out->arena, name_str(column->name)).data);
        type_print_quoted(out, column->type);
    }
    buf_text(out, "\n)");
}

static Str count_text(Arena *arena, int64_t count)
{
    return count < 0 ? (Str){0} : str_format(arena, "%lld", (long long)count);
}

static void print_sizes(Buf *out, Str target, const Tally *tally)
{
    Property values[] = {
        {STR("numRows"), count_text(out->arena, tally_rows(tally))},
        {STR("rawDataSize"), count_text(out->arena, tally_raw_bytes(tally, FORMAT_ORC))}};
    print_statistics(out, target, (Str){0}, values, COUNT_OF(values));
}

static void print_column(Buf *out, Str table, Name column, const ColumnStats *stats)
{
    Arena *arena = out->arena;
    Property values[] = {{STR("numDVs"), count_text(arena, stats->distinct)},
                         {STR("numNulls"), count_text(arena, stats->nulls)},
                         {STR("lowValue"), stats->low_text},
                         {STR("highValue"), stats->high_text},
                         {STR("avgColLen"), stats->average_length < 0
                                                ? (Str){0}
                                                : str_format(arena, "%.2f", stats->average_length)},
                         {STR("maxColLen"), count_text(arena, stats->max_length)},
                         {STR("numTrues"), count_text(arena, stats->trues)},
                         {STR("numFalses"), count_text(arena, stats->falses)}};
    print_statistics(out, table, name_str(column), values, COUNT_OF(values));
}

static bool count_batch(void *data, const Batch *batch)
{
    Inference *inference = data;
    tally_add(inference->all, batch->columns, batch->rows);
    tally_add(inference->part, batch->columns, batch->rows);
    return true;
}

static bool print_measures(Inference *inference, Str name, Buf *out)
{
    Ctx *cx = inference->cx;
    Table *flat = table_draft(cx, inference->table);
    flat->partition_columns = (TableColumns){0};
    table_index_columns(cx->arena, flat);
    ScanRequest request = scan_request_for(cx, flat, (Span){0});
    inference->all = tally_new(cx->arena, flat->columns, true);
    VEC_FOREACH (entry, inference->partitions.entries) {
        inference->part = tally_new(cx->arena, flat->columns, false);
        if (!scan_each_batch(cx, scan_plan_files(cx, &request, NULL, *(DiskEntries *)entry->value),
                             count_batch, inference))
            return false;
        if (entry->key.length && partition_can_be_named(entry->key))
            print_sizes(out,
                        str_format(cx->arena, "%s %s", name.data,
                                   partition_clause(cx->arena, entry->key).data),
                        inference->part);
    }
    print_sizes(out, name, inference->all);
    for (uint32_t i = 0; i < flat->columns.count; i++) {
        const ColumnStats *stats = tally_column(inference->all, i);
        if (stats)
            print_column(out, name, flat->columns.items[i].name, stats);
    }
    return true;
}

static bool survey(Inference *inference, const char *path)
{
    Ctx *cx = inference->cx;
    DiskEntries files = {0};
    int error = disk_exists(path) ? disk_list_files(cx->arena, path, &files) : ENOENT;
    VEC_FOREACH (file, files)
        if (file->size && !str_ends_with(str_from(file->name), STR("_flush_length")) &&
            (!add_columns(inference, file) || !add_to_partition(inference, path, file)))
            return false;
    if (!inference->columns.entries.count)
        diag_report(cx, DIAG_FILE_ERROR, (Span){0}, "cannot take a schema from `%s`: %s", path,
                    error ? strerror(error) : "it has no file with columns");
    return inference->columns.entries.count;
}

bool catalog_infer(Ctx *cx, const char *path, const char *name, bool with_statistics, Buf *out)
{
    Arena *arena = cx->arena;
    Inference inference = {
        cx, .table = table_new(cx, name_from("default"), name_from_path(arena, path))};
    Table *table = inference.table;
    if (!survey(&inference, path))
        return false;
    VEC_FOREACH (column, table->partition_columns)
        map_put_name(arena, &inference.columns, column->name, NULL);
    VEC_FOREACH (entry, inference.columns.entries)
        if (entry->value)
            vec_push(arena, &table->columns,
                     (TableColumn){name_make(arena, entry->key), .type = entry->value});
    table->storage = &inference.storage;
    settings_put(cx, str_from(setting_name(SETTING_ORC_FORCE_POSITIONAL_EVOLUTION)), STR("false"));

    Str quoted = name ? str_from(name) : quoted_name(arena, name_str(table->name));
    buf_format(out, "CREATE EXTERNAL TABLE %s ", quoted.data);
    print_columns(out, table->columns);
    if (table->partition_columns.count) {
        buf_text(out, " PARTITIONED BY ");
        print_columns(out, table->partition_columns);
    }
    buf_format(out, " STORED AS %s;\n", format_name(inference.storage.format));
    StrVec names = {0};
    VEC_FOREACH (entry, inference.partitions.entries)
        if (entry->key.length)
            vec_push(arena, &names, entry->key);
    print_partitions(out, quoted, names);
    return !with_statistics || print_measures(&inference, quoted, out);
}
