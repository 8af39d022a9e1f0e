/* RCFiles: groups of rows, each column of which is a run of cells that the SerDe reads.
 *
 *   group  its size, the key's size, the key's stored size, the key, each column's stored cells
 *   key    the number of rows; for each column its stored size, its size, and its cells' lengths
 *
 * A negative length, inverted, says how often the one before comes again.
 *
 * Binary cells do not tell their type, so after a column's type has changed Hive misreads them. The
 * files that hqlc writes record their types, and are converted as text would be. */
#include "analyzer/catalog/type_syntax.h"
#include "backends/formats/formats.h"
#include "backends/formats/hadoop/header.h"
#include "backends/storage/byte_stream.h"

typedef struct Cells {
    Str stored;
    uint64_t size;
    Input lengths, bytes;
    int64_t length, repeats;
} Cells;

typedef struct RcReader {
    Blocks blocks;
    HadoopHeader header;
    const LineCodec *codec;
    void *state;
    const Type *row; /* as it was written, or NULL */
    VEC(Cells) columns;
    uint64_t rows_left, offset;
} RcReader;

static void *open_reader(FileRead *read)
{
    RcReader *reader = ARENA_NEW(read->arena, RcReader);
    reader->blocks = blocks_open(read);
    reader->header = hadoop_take_header(&reader->blocks);
    if (reader->header.value_class.data &&
        !str_ends_with(reader->header.value_class, STR("ValueBuffer")))
        file_fail(read, "it is a SequenceFile, and no RCFile");
    reader->codec = line_codec_for(read->layout->storage);
    if (reader->codec == &lazy_binary_codec && reader->header.row_type.data)
        reader->row = type_parse(read->arena, reader->header.row_type);
    reader->state = reader->codec->prepare(read->arena, read->layout, &read->error);
    return reader;
}

static Str take_cell(Cells *cells)
{
    if (cells->repeats) {
        cells->repeats--;
    } else {
        int64_t number = take_vlong(&cells->lengths);
        cells->repeats = number < 0 ? ~number - 1 : 0;
        cells->length = number < 0 ? cells->length : number;
    }
    return take_bytes(&cells->bytes, (uint64_t)cells->length);
}

/* Whether the lengths are of that many cells and add up to the column's size. */
static bool has_rows(Cells cells, uint64_t rows)
{
    uint64_t length = 0;
    while (input_left(&cells.lengths)) {
        int64_t number = take_vlong(&cells.lengths);
        uint64_t count = number < 0 ? (uint64_t)~number : 1;
        length = number < 0 ? length : (uint64_t)number;
        if (!count || count > rows)
            return false;
        rows -= count;
        cells.size -= count * length;
    }
    return !rows && !cells.size && !cells.lengths.failed;
}

static void open_group(RcReader *reader)
{
    Blocks *blocks = &reader->blocks;
    FileRead *read = blocks->read;
    Input *in = &blocks->in;
    arena_reset(blocks->arena);
    reader->offset = blocks_offset(blocks);
    take_big_endian(in, 8);
    Input key = blocks_expand(blocks, take_bytes(in, take_big_endian(in, 4)));
    reader->rows_left = (uint64_t)take_vlong(&key);
    input_check(&key, reader->rows_left <= INT32_MAX && reader->header.column_count);
    reader->columns.count = 0;
    while (reader->columns.count < reader->header.column_count && !key.failed) {
        Cells cells = {.stored = take_bytes(in, (uint64_t)take_vlong(&key))};
        cells.size = (uint64_t)take_vlong(&key);
        cells.lengths = input_of(take_hadoop_text(&key));
        input_check(&key, reader->columns.count || has_rows(cells, reader->rows_left));
        vec_push(read->arena, &reader->columns, cells);
    }
    for (uint32_t i = 0; i < read->count && input_check(in, !key.failed); i++) {
        if (read->positions[i] >= reader->columns.count)
            continue;
        Cells *cells = &reader->columns.items[read->positions[i]];
        cells->bytes = cells->size ? blocks_expand(blocks, cells->stored) : input_of(STR(""));
        input_check(in, input_left(&cells->bytes) == cells->size &&
                            has_rows(*cells, reader->rows_left));
    }
    file_check(read, !in->failed && !key.failed);
}

static Vector read_column(RcReader *reader, Arena *arena, uint32_t position, size_t rows)
{
    FileRead *read = reader->blocks.read;
    const FileLayout *layout = read->layout;
    const TableColumn *wanted = &layout->table->columns.items[position];
    if (position >= reader->columns.count || position >= layout->columns.count)
        return vector_constant(arena, wanted->type, NULL_VALUE);
    const Type *declared = layout->columns.items[position].type;
    const Type *type = reader->row && position < reader->row->field_count
                           ? reader->row->fields[position].type
                           : declared;
    Cells *cells = &reader->columns.items[position];
    Vector vector = vector_new(arena, type, rows);
    for (size_t row = 0; row < rows; row++) {
        Value value = NULL_VALUE;
        if (!reader->codec->parse_cell(reader->state, arena, type, take_cell(cells), &value))
            file_fail(read,
                      "what it has for `%s` is not of type %s; was it written with another type, "
                      "or by ColumnarSerDe?",
                      wanted->name.text, type_name(arena, type));
        vector_set(arena, &vector, type->storage, rows, row, value);
    }
    file_check(read, !cells->bytes.failed);
    vector = vector_adapt(arena, layout, ADAPT_AS_TEXT, type, declared, vector, rows);
    return vector_adapt(arena, layout, ADAPT_AS_CAST, declared, wanted->type, vector, rows);
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    RcReader *reader = data;
    FileRead *read = reader->blocks.read;
    while (!reader->rows_left && hadoop_next_record(&reader->blocks))
        open_group(reader);
    size_t rows = reader->rows_left < BATCH_ROWS ? reader->rows_left : BATCH_ROWS;
    reader->rows_left -= rows;
    for (uint32_t i = 0; rows && i < read->count && !read->error; i++)
        columns[i] = read_column(reader, arena, read->positions[i], rows);
    file_note_block(read, reader->offset, 0, rows);
    return read->error ? 0 : rows;
}

typedef struct RcWriter {
    FileWrite *write;
    Codec compression;
    Str marker;
    const LineCodec *codec;
    void *state;
} RcWriter;

static void *open_writer(FileWrite *write)
{
    const FileLayout *layout = write->layout;
    RcWriter *writer = ARENA_NEW(write->arena, RcWriter);
    *writer = (RcWriter){write, codec_for_output(write), .codec = line_codec_for(layout->storage)};
    writer->state = writer->codec->prepare(write->arena, layout, &write->error);
    Buf row_type = buf_new(write->arena);
    type_print_quoted(&row_type, layout_row_type(write->arena, layout));
    HadoopHeader header = {.column_count = layout->columns.count, .row_type = buf_view(&row_type)};
    writer->marker = hadoop_put_header(write, header, writer->compression);
    return writer;
}

static void put_column(RcWriter *writer, const Type *type, const Vector *column, size_t rows,
                       Buf *key, Buf *values)
{
    Buf bytes = buf_new(key->arena), lengths = buf_new(key->arena);
    int64_t last = -1, repeats = 0;
    for (size_t row = 0; row < rows && !writer->write->error; row++) {
        size_t start = bytes.length;
        writer->write->error = writer->codec->print_cell(writer->state, &bytes, type,
                                                         vector_get(column, type->storage, row));
        int64_t length = (int64_t)(bytes.length - start);
        repeats += length == last;
        if (repeats && (length != last || row + 1 == rows))
            put_vlong(&lengths, ~repeats);
        if (length != last) {
            put_vlong(&lengths, last = length);
            repeats = 0;
        }
    }
    Str stored = compressed(writer->write, key->arena, writer->compression, buf_view(&bytes));
    buf_str(values, stored);
    put_vlong(key, (int64_t)stored.length);
    put_vlong(key, (int64_t)bytes.length);
    put_hadoop_text(key, buf_view(&lengths));
}

static void write_rows(void *data, Arena *scratch, const Vector *columns, size_t rows)
{
    RcWriter *writer = data;
    FileWrite *write = writer->write;
    if (!rows)
        return;
    Buf key = buf_new(scratch), values = buf_new(scratch);
    put_vlong(&key, (int64_t)rows);
    VEC_FOREACH (column, write->layout->columns)
        put_column(writer, column->type, columns++, rows, &key, &values);
    Str stored_key = compressed(write, scratch, writer->compression, buf_view(&key));
    hadoop_put_marker(write->out, writer->marker);
    put_big_endian(write->out, key.length + values.length, 4);
    put_big_endian(write->out, key.length, 4);
    put_big_endian(write->out, stored_key.length, 4);
    buf_str(write->out, stored_key);
    buf_str(write->out, buf_view(&values));
}

const FileReader rc_reader = {open_reader, read_rows, NULL};
const FileWriter rc_writer = {open_writer, write_rows, NULL};
