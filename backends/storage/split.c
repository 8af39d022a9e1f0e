/* Reads a split, and adds to each batch what the files do not hold: the partition's values and the
 * virtual columns. */
#include "backends/storage/split.h"

#include "analyzer/plan/columns.h"
#include "backends/storage/scan.h"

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

bool scan_each_batch(Ctx *cx, const Scan *scan, bool (*take)(void *data, const Batch *batch),
                     void *data)
{
    if (!scan)
        return false;
    Arena *for_split = arena_inside(cx->arena), *for_batch = arena_inside(cx->arena);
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
