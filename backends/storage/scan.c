/* Lists a table's files, and cuts them into splits. */
#include "backends/storage/scan.h"

#include "analyzer/plan/columns.h"
#include "analyzer/types/zone.h"
#include "backends/formats/formats.h"
#include "backends/storage/split.h"

enum { SPLIT_BYTES = 4 << 20, MOST_SPLITS = 64 };

static Scan *scan_new(Ctx *cx, const ScanRequest *request)
{
    Scan *scan = NEW(cx, Scan);
    const Table *table = request->table;
    scan->request = *request;
    scan->counts_rows = request->sample_rows > 0;
    scan->data_index = NEW_ARRAY(cx, uint32_t, request->column_count);
    uint32_t *seen = NEW_ARRAY(cx, uint32_t, table->columns.count);
    for (uint32_t i = 0; i < request->column_count; i++) {
        uint32_t position = request->positions[i], virtual = position - table_column_count(table);
        scan->counts_rows |= virtual == VIRTUAL_ROW_ID;
        scan->needs_offsets |= virtual == VIRTUAL_BLOCK_OFFSET;
        if (position >= table->columns.count)
            continue;
        if (!seen[position]) {
            vec_push(cx->arena, &scan->data_positions, position);
            seen[position] = scan->data_positions.count;
        }
        scan->data_index[i] = seen[position] - 1;
    }
    for (uint32_t i = 0; i < request->range_count && !scan->counts_rows; i++) {
        ScanRange range = request->ranges[i];
        if (request->positions[range.column] < table->columns.count)
            vec_push(cx->arena, &scan->ranges,
                     (ScanRange){scan->data_index[range.column], range.low, range.high});
    }
    return scan;
}

static Folder *folder_new(Ctx *cx, const ScanRequest *request, const Partition *partition)
{
    const Table *table = request->table;
    Folder *folder = NEW(cx, Folder);
    folder->layout = (FileLayout){cx, table, partition ? partition->storage : table->storage,
                                  partition ? partition->columns : table->columns, request->zone};
    folder->partition_values = NEW_ARRAY(cx, Value, table->partition_columns.count);
    for (uint32_t i = 0; i < table->partition_columns.count; i++)
        folder->partition_values[i] = partition
                                          ? value_parse(table->partition_columns.items[i].type,
                                                        partition->values.items[i], request->zone)
                                          : NULL_VALUE;
    return folder;
}

static bool read_deletes(Ctx *cx, const Scan *scan, Folder *folder, DiskEntries files)
{
    Arena *arena = files.count ? arena_inside(cx->arena) : NULL;
    VEC_FOREACH (file, files) {
        FileRead *read = ARENA_NEW(arena, FileRead);
        *read = (FileRead){&folder->layout, file->path, .size = file->size, .end = file->size,
                           .arena = arena};
        if (file->size && file_check(read, format_of_head(file_open(read)) == FORMAT_ORC))
            orc_read_deletes(read, cx->arena, &folder->deleted);
        if (read->error) {
            diag_report(cx, DIAG_FILE_ERROR, scan->request.span, "cannot read `%s`: %s", file->path,
                        read->error);
            return false;
        }
        arena_reset(arena);
    }
    deleted_rows_sort(&folder->deleted);
    return true;
}

static bool add_files(Ctx *cx, Scan *scan, const Partition *partition, DiskEntries files)
{
    Folder *folder = folder_new(cx, &scan->request, partition);
    DiskEntries deletes = {0};
    /* Hive's reader of ORC heeds these folders in any table. */
    if (folder->layout.table->acid || folder->layout.storage->format == FORMAT_ORC)
        files = acid_current_files(cx->arena, files, &deletes);
    const RowSource *sources = scan->counts_rows ? row_sources(cx->arena, files) : NULL;
    for (uint32_t i = 0; i < files.count; i++) {
        const DiskEntry *file = &files.items[i];
        bool splits = file->size > SPLIT_BYTES && !scan->counts_rows &&
                      (folder->layout.storage->format != FORMAT_TEXT ||
                       text_can_split(&folder->layout, file->path));
        /* Every split of a binary file reads its footer or header. */
        uint64_t share =
            folder->layout.storage->format == FORMAT_TEXT ? 0 : file->size / MOST_SPLITS;
        uint64_t step = !splits ? file->size : share > SPLIT_BYTES ? share : SPLIT_BYTES;
        for (uint64_t start = 0; start < file->size; start += step)
            vec_push(cx->arena, &scan->splits,
                     (Split){folder, file->path, file->size, start,
                             file->size - start < step ? file->size : start + step,
                             sources ? sources[i] : (RowSource){0}});
        scan->bytes += file->size;
    }
    return read_deletes(cx, scan, folder, deletes);
}

static void keep_sample(Scan *scan)
{
    const ScanRequest *request = &scan->request;
    if (request->sample_percent <= 0 && request->sample_bytes <= 0)
        return;
    double wanted = request->sample_bytes ? (double)request->sample_bytes
                                          : (double)scan->bytes * request->sample_percent / 100;
    uint32_t count = 0;
    for (scan->bytes = 0; count < scan->splits.count && (double)scan->bytes < wanted; count++)
        scan->bytes += scan->splits.items[count].end - scan->splits.items[count].start;
    scan->splits.count = count;
}

const Scan *scan_plan(Ctx *cx, Warehouse *warehouse, const ScanRequest *request)
{
    Scan *scan = scan_new(cx, request);
    const Table *table = request->table;
    if (table->storage_handler.data) {
        diag_report(cx, DIAG_UNSUPPORTED, request->span,
                    "cannot read `%s`: it needs the Java class `%s`", table->full_name.text,
                    table->storage_handler.data);
        return NULL;
    }
    uint32_t count = table->partition_columns.count ? request->partitions.count : 1;
    for (uint32_t i = 0; i < count; i++) {
        const Partition *partition =
            table->partition_columns.count ? request->partitions.items[i] : NULL;
        const char *path = table_folder(cx, warehouse, table, partition);
        DiskEntries files = {0};
        int error = disk_list_files(cx->arena, path, &files);
        if (error) {
            diag_report(cx, DIAG_FILE_ERROR, request->span, "cannot read `%s`: %s", path,
                        strerror(error));
            return NULL;
        }
        if (!add_files(cx, scan, partition, files))
            return NULL;
    }
    keep_sample(scan);
    return scan;
}

const Scan *scan_plan_files(Ctx *cx, const ScanRequest *request, const Partition *partition,
                            DiskEntries files)
{
    Scan *scan = scan_new(cx, request);
    return add_files(cx, scan, partition, files) ? scan : NULL;
}

ScanRequest scan_request_for(Ctx *cx, const Table *table, Span span)
{
    uint32_t *positions = NEW_ARRAY(cx, uint32_t, table->columns.count);
    for (uint32_t i = 0; i < table->columns.count; i++)
        positions[i] = i;
    return (ScanRequest){.table = table,
                         .positions = positions,
                         .column_count = table->columns.count,
                         .zone = zone_for_table(cx, table),
                         .span = span};
}

const Zone *zone_for_table(Ctx *cx, const Table *table)
{
    for (uint32_t i = 0; i < table_column_count(table); i++)
        if (type_contains(table_column(table, i)->type, TYPE_TIMESTAMP_LOCAL))
            return zone_of_session(cx->arena, cx->settings, cx->version);
    return NULL;
}

size_t scan_split_count(const Scan *scan)
{
    return scan->request.sample_rows && scan->splits.count ? 1 : scan->splits.count;
}

uint64_t scan_bytes(const Scan *scan)
{
    return scan->bytes;
}
