/* Cuts a table's files into splits, and adds to each batch what the files do not hold: the
 * partition's values and the virtual columns. */
#include "backends/storage/scan.h"

#include <ctype.h>
#include <stdlib.h>

#include "analyzer/plan/columns.h"
#include "analyzer/types/zone.h"
#include "backends/formats/formats.h"

enum { SPLIT_BYTES = 4 << 20, MOST_SPLITS = 64, FIRST_BUCKET_ID = 1 << 29, BUCKET_SHIFT = 16 };

/* The files of an unpartitioned table, or of one partition. */
typedef struct Folder {
    FileLayout layout;
    Value *partition_values;
    DeletedRows deleted;
} Folder;

typedef struct Split {
    const Folder *folder;
    const char *path;
    uint64_t size, start, end;
    RowSource source;
} Split;

struct Scan {
    ScanRequest request;
    VEC(Split) splits;
    uint64_t bytes;
    bool counts_rows, needs_offsets;
    VEC(uint32_t) data_positions;
    uint32_t *data_index; /* for each requested data column, its place among those */
    VEC(ScanRange) ranges;
};

int32_t bucket_of_file(const char *name)
{
    Str text = str_from(name);
    str_take_prefix(&text, STR("bucket_"));
    return isdigit((unsigned char)text.data[0]) ? (int32_t)(strtol(text.data, NULL, 10) & INT32_MAX)
                                                : -1;
}

RowSource *row_sources(Arena *arena, DiskEntries files)
{
    enum { BUCKET_MASK = 0xFFF };
    RowSource *sources = ARENA_ARRAY(arena, RowSource, files.count);
    Map uses = {0};
    for (uint32_t i = 0; i < files.count; i++) {
        int32_t bucket = bucket_of_file(files.items[i].name);
        RowSource *source = &sources[i];
        source->write_id = acid_folder_of(files.items[i].path).first;
        source->bucket_id = FIRST_BUCKET_ID | (bucket < 0 ? 0 : bucket & BUCKET_MASK)
                                                  << BUCKET_SHIFT;
        Str key = {arena_copy(arena, source, sizeof *source), sizeof *source};
        const RowSource *last = map_get(&uses, key);
        if (last)
            source->bucket_id = last->bucket_id + 1;
        map_put(arena, &uses, key, source);
    }
    return sources;
}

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
    Arena *arena = files.count ? arena_within(cx) : NULL;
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

struct SplitReader {
    const Scan *scan;
    const Split *split;
    FileRead read;
    const FileReader *format;
    void *state;
    int64_t rows_before, rows_wanted;
    const char *error;
};

static void open_file(SplitReader *reader)
{
    FileRead *read = &reader->read;
    Str head = file_open(read);
    if (!read->error &&
        (reader->format = format_for_reading(read->arena, read->layout, head, &read->error)))
        reader->state = reader->format->open(read);
}

static void begin_split(SplitReader *reader, const Split *split, Arena *arena)
{
    const Scan *scan = reader->scan;
    reader->split = split;
    reader->read = (FileRead){
        .layout = &split->folder->layout,
        .path = split->path,
        .size = split->size,
        .start = split->start,
        .end = split->end,
        .positions = scan->data_positions.items,
        .count = scan->data_positions.count,
        .ranges = scan->ranges.items,
        .range_count = scan->ranges.count,
        .deleted = split->folder->deleted,
        .write_id = acid_folder_of(split->path).first,
        .offsets = scan->needs_offsets ? ARENA_ARRAY(arena, int64_t, BATCH_ROWS) : NULL,
        .arena = arena,
    };
    reader->rows_before = 0;
    open_file(reader);
}

SplitReader *split_open(const Scan *scan, size_t index, Arena *arena)
{
    SplitReader *reader = ARENA_NEW(arena, SplitReader);
    reader->scan = scan;
    reader->rows_wanted = scan->request.sample_rows ? scan->request.sample_rows : INT64_MAX;
    begin_split(reader, &scan->splits.items[index], arena);
    return reader;
}

/* A sample of rows goes on into the next file. */
static size_t read_stored(SplitReader *reader, Arena *arena, Vector *stored)
{
    const Scan *scan = reader->scan;
    while (!reader->read.error && reader->rows_wanted > 0) {
        size_t rows = reader->format->read(reader->state, arena, stored);
        if (rows)
            return (int64_t)rows < reader->rows_wanted ? rows : (size_t)reader->rows_wanted;
        if (reader->read.error || !scan->request.sample_rows ||
            reader->split == &scan->splits.items[scan->splits.count - 1])
            break;
        file_close(&reader->read);
        begin_split(reader, reader->split + 1, reader->read.arena);
    }
    return 0;
}

static Vector row_ids(const SplitReader *reader, Arena *arena, size_t rows)
{
    enum { PARTS = 3 };
    Vector vector = {.lists = ARENA_ARRAY(arena, ValueList, rows)};
    Value *parts = ARENA_ARRAY(arena, Value, rows * PARTS);
    for (size_t i = 0; i < rows; i++, parts += PARTS) {
        parts[0] = value_integer(reader->split->source.write_id);
        parts[1] = value_integer(reader->split->source.bucket_id);
        parts[2] = value_integer(reader->rows_before + (int64_t)i);
        vector.lists[i] = (ValueList){parts, PARTS};
    }
    return vector;
}

static Vector virtual_column(const SplitReader *reader, Arena *arena, VirtualColumn column,
                             size_t rows)
{
    switch (column) {
    case VIRTUAL_FILE_NAME:
        return vector_constant(arena, T_STRING,
                               value_string(str_format(arena, "file:%s", reader->split->path)));
    case VIRTUAL_BLOCK_OFFSET:
        return (Vector){.integers =
                            arena_copy(arena, reader->read.offsets, rows * sizeof(int64_t))};
    case VIRTUAL_ROW_ID:
        return row_ids(reader, arena, rows);
    case VIRTUAL_ROW_OFFSET:
    case VIRTUAL_RAW_DATA_SIZE:
    case VIRTUAL_ROW_IS_DELETED:
        return vector_constant(arena, T_BIGINT, value_integer(0));
    case VIRTUAL_REST:
    case VIRTUAL_COUNT:
        break;
    }
    return vector_constant(arena, T_UNKNOWN, NULL_VALUE);
}

bool split_read(SplitReader *reader, Arena *arena, Batch *batch)
{
    const Scan *scan = reader->scan;
    const ScanRequest *request = &scan->request;
    const Table *table = request->table;
    FileRead *read = &reader->read;
    Vector *stored = ARENA_ARRAY(arena, Vector, read->count);
    size_t rows = read_stored(reader, arena, stored);
    if (read->error)
        reader->error = str_format(read->arena, "cannot read `%s` of `%s`: %s", read->path,
                                   table->full_name.text, read->error)
                            .data;
    if (!rows || read->error)
        return false;
    reader->rows_wanted -= (int64_t)rows;
    *batch = (Batch){rows, ARENA_ARRAY(arena, Vector, request->column_count)};
    for (uint32_t i = 0; i < request->column_count; i++) {
        uint32_t position = request->positions[i];
        if (position < table->columns.count)
            batch->columns[i] = stored[scan->data_index[i]];
        else if (position < table_column_count(table))
            batch->columns[i] = vector_constant(
                arena, table_column(table, position)->type,
                reader->split->folder->partition_values[position - table->columns.count]);
        else
            batch->columns[i] =
                virtual_column(reader, arena, position - table_column_count(table), rows);
    }
    reader->rows_before += (int64_t)rows;
    return true;
}

const char *split_error(const SplitReader *reader)
{
    return reader->error;
}

Arena *arena_within(Ctx *cx)
{
    return arena_inside(cx->arena);
}

bool scan_each_batch(Ctx *cx, const Scan *scan, bool (*take)(void *data, const Batch *batch),
                     void *data)
{
    if (!scan)
        return false;
    Arena *for_split = arena_within(cx), *for_batch = arena_within(cx);
    bool goes_on = true;
    for (size_t i = 0; i < scan_split_count(scan) && goes_on; i++) {
        SplitReader *reader = split_open(scan, i, for_split);
        for (Batch batch; goes_on && split_read(reader, for_batch, &batch); arena_reset(for_batch))
            goes_on = take(data, &batch);
        if (reader->error) {
            diag_report(cx, DIAG_FILE_ERROR, scan->request.span, "%s", reader->error);
            goes_on = false;
        }
        arena_reset(for_split);
    }
    arena_release(for_split);
    arena_release(for_batch);
    return goes_on;
}
