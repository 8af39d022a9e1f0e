/* LOAD DATA. Files are put into the table as they are, unless their rows have to be dealt out to
 * partitions or buckets; from Hive 3 on, those are read and inserted. */
#include <fcntl.h>
#include <unistd.h>

#include "analyzer/catalog/formats.h"
#include "backends/execute/work.h"
#include "backends/storage/file_format.h"
#include "backends/storage/scan.h"
#include "backends/storage/table_writer.h"

bool take_from_cluster(Work *work, const char *from, const char *to)
{
    /* The only copy of a user's file must not end with a temporary warehouse. */
    const Warehouse *warehouse = work->warehouse;
    bool would_be_lost = !warehouse->is_kept &&
                         warehouse_found_there(warehouse, work->cx->arena, from) &&
                         path_is_within(to, warehouse->folder);
    return (would_be_lost ? transaction_copy : transaction_move)(work->transaction, from, to);
}

static bool find_files(Work *work, const AstLoad *load, DiskEntries *files)
{
    Ctx *cx = work->cx;
    const char *pattern = (load->local ? warehouse_local_path : warehouse_cluster_path)(
        work->warehouse, cx->arena, load->path->text);
    DiskEntries matches = {0};
    if (!transaction_glob(work->transaction, pattern, &matches))
        return false;
    if (!matches.count) {
        Diag *diag =
            diag_report(cx, DIAG_INVALID_PATH, load->path->span, "no file matches `%s`", pattern);
        if (!load->local)
            diag_hint(cx, diag, "a file on this machine needs LOAD DATA LOCAL");
        return false;
    }
    VEC_FOREACH (match, matches) {
        int error = matches.count > 1 && name_is_hidden(match->name)
                        ? 0
                        : disk_list_files(cx->arena, match->path, files);
        if (error)
            return transaction_fail(work->transaction, "read", match->path, error);
    }
    return true;
}

static bool check_format(Work *work, const Place *place, const DiskEntry *file, Span span)
{
    Ctx *cx = work->cx;
    char head[FILE_HEAD_BYTES];
    int descriptor = file->size ? open(file->path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return true;
    int64_t length = disk_read_at(descriptor, head, sizeof head, 0);
    close(descriptor);
    const Table *table = place->table;
    FileLayout layout = {cx, table, place->storage, table->columns, NULL};
    const char *error = NULL;
    if (length < 0 || place->storage->format == FORMAT_TEXT ||
        place->storage->format == FORMAT_OTHER ||
        format_for_reading(cx->arena, &layout, (Str){head, (size_t)length}, &error))
        return true;
    diag_report(cx, DIAG_WRONG_FILE_FORMAT, span, "cannot load `%s` into `%s`: %s", file->path,
                table->full_name.text, error);
    return false;
}

static bool is_one_file_a_bucket(Work *work, const Table *table, DiskEntries files)
{
    Map seen = {0};
    VEC_FOREACH (file, files) {
        int32_t bucket = bucket_of_file(file->name);
        Str key = str_format(work->cx->arena, "%d", bucket);
        if (bucket < 0 || bucket >= table->buckets.count || map_get(&seen, key))
            return false;
        map_put(work->cx->arena, &seen, key, file);
    }
    return true;
}

static bool must_be_inserted(Work *work, DiskEntries files)
{
    const Table *table = work->ddl->table;
    if (!ctx_has(work->cx, BEHAVIOUR_LOAD_REWRITES_AS_INSERT))
        return false;
    if (!partition_spec_is_full(&work->ddl->spec))
        return true;
    return table->buckets.count > 0 && (strict_check_is_on(work->cx, STRICT_BUCKETING) ||
                                        !is_one_file_a_bucket(work, table, files));
}

static bool insert_batch(void *writer, const Batch *batch)
{
    return table_writer_add(writer, 0, batch);
}

/* The files hold the partition columns that have no value after the others. */
static const Table *table_of_files(Work *work, const AstLoad *load)
{
    Ctx *cx = work->cx;
    const Table *table = work->ddl->table;
    Table *source = table_draft(cx, table);
    source->partition_columns = source->columns = (TableColumns){0};
    for (uint32_t i = 0; i < table_column_count(table); i++)
        if (i < table->columns.count || i >= table->columns.count + work->ddl->spec.given)
            vec_push(cx->arena, &source->columns, *table_column(table, i));
    if (load->input_format) {
        TableStorage *storage = storage_draft(cx, table->storage);
        storage->input_format = load->input_format->text;
        storage->format = format_of_input_class(storage->input_format);
        storage->serde = load->serde->text;
        source->storage = storage;
    }
    return source;
}

static bool insert_files(Work *work, const AstLoad *load, DiskEntries files)
{
    WriteTarget target = {
        .table = work->ddl->table,
        .static_partition = {work->ddl->spec.values.items, work->ddl->spec.given, 0},
        .overwrite = load->overwrite,
        .span = work->span};
    ScanRequest request = scan_request_for(work->cx, table_of_files(work, load), load->path->span);
    TableWriter *writer = table_writer_open(&work->ledger, &target);
    return writer &&
           scan_each_batch(work->cx, scan_plan_files(work->cx, &request, NULL, files), insert_batch,
                           writer) &&
           table_writer_finish(writer);
}

/* The files are first taken aside, since they may lie in the very folder that is overwritten. */
static bool place_files(Work *work, const AstLoad *load, DiskEntries files)
{
    Ctx *cx = work->cx;
    Place *place =
        ledger_place(&work->ledger, work->ddl->table, work->ddl->spec.values, load->overwrite);
    const char *stage = transaction_stage(work->transaction, place->folder);
    bool stays_on_cluster = !path_is_within(place->folder, work->warehouse->folder);
    for (uint32_t i = 0; stage && i < files.count; i++) {
        const DiskEntry *file = &files.items[i];
        const char *staged = str_format(cx->arena, "%s/%u", stage, i).data;
        if (!check_format(work, place, file, load->path->span) ||
            !(load->local        ? transaction_copy(work->transaction, file->path, staged)
              : stays_on_cluster ? transaction_move(work->transaction, file->path, staged)
                                 : take_from_cluster(work, file->path, staged)))
            return false;
    }
    if (!stage || (load->overwrite && !place_clear(&work->ledger, place)))
        return false;
    place->has_lost_track = true;
    for (uint32_t i = 0; i < files.count; i++)
        if (!transaction_move(work->transaction, str_format(cx->arena, "%s/%u", stage, i).data,
                              place_new_path(&work->ledger, place, files.items[i].name)))
            return false;
    return true;
}

bool run_load(Work *work, const AstLoad *load)
{
    DiskEntries files = {0};
    if (work->ddl->table->storage_handler.data)
        return work_unsupported(work, "LOAD into a table that is STORED BY a handler");
    if (!find_files(work, load, &files))
        return false;
    return (must_be_inserted(work, files) ? insert_files : place_files)(work, load, files);
}
