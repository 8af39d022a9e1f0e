/* SequenceFiles. Hive ignores the keys, and gives each value to the SerDe as a line.
 *
 *   record  its size, the key's size, the key, the value, which may be compressed
 *   block   a marker, the number of records, then compressed: key sizes, keys, value sizes, values
 */
#include "analyzer/catalog/settings.h"
#include "backends/formats/formats.h"
#include "backends/formats/hadoop/header.h"
#include "backends/storage/byte_stream.h"
#include "backends/storage/lines.h"

#define TEXT_CLASS "org.apache.hadoop.io.Text"
#define BYTES_CLASS "org.apache.hadoop.io.BytesWritable"

/* An empty BytesWritable. */
enum { KEY_BYTES = 4 };

typedef struct SequenceReader {
    Blocks blocks;
    HadoopHeader header;
    LineParser *parser;
    uint64_t records_left, offset; /* of the block */
    Input sizes, values;
} SequenceReader;

static void *open_reader(FileRead *read)
{
    SequenceReader *reader = ARENA_NEW(read->arena, SequenceReader);
    reader->blocks = blocks_open(read);
    Str class = (reader->header = hadoop_take_header(&reader->blocks)).value_class;
    if (!str_equal(class, STR(TEXT_CLASS)) && !str_equal(class, STR(BYTES_CLASS)))
        file_fail(read, "its values are of the Java class `%.*s`", STR_ARG(class));
    reader->parser = line_parser_open(read);
    return reader;
}

static void open_block(SequenceReader *reader)
{
    Blocks *blocks = &reader->blocks;
    reader->offset = blocks_offset(blocks);
    reader->records_left = (uint64_t)take_vlong(&blocks->in);
    take_hadoop_text(&blocks->in);
    take_hadoop_text(&blocks->in);
    reader->sizes = blocks_expand(blocks, take_hadoop_text(&blocks->in));
    reader->values = blocks_expand(blocks, take_hadoop_text(&blocks->in));
}

/* False at the end. */
static bool take_value(SequenceReader *reader, Input *value)
{
    Blocks *blocks = &reader->blocks;
    if (reader->header.has_compressed_blocks) {
        while (!reader->records_left && hadoop_next_record(blocks))
            open_block(reader);
        if (!reader->records_left)
            return false;
        reader->records_left--;
        *value = take_input(&reader->values, (uint64_t)take_vlong(&reader->sizes));
        return true;
    }
    if (!hadoop_next_record(blocks))
        return false;
    reader->offset = blocks_offset(blocks);
    uint64_t size = take_big_endian(&blocks->in, 4), key_size = take_big_endian(&blocks->in, 4);
    take_bytes(&blocks->in, key_size);
    *value = blocks_expand(blocks, take_bytes(&blocks->in, size - key_size));
    return true;
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    SequenceReader *reader = data;
    FileRead *read = reader->blocks.read;
    bool is_text = str_equal(reader->header.value_class, STR(TEXT_CLASS));
    Str *lines = arena_alloc_raw(arena, BATCH_ROWS * sizeof(Str));
    size_t rows = 0;
    if (!reader->records_left)
        arena_reset(reader->blocks.arena);
    for (Input value; rows < BATCH_ROWS && !read->error && take_value(reader, &value);) {
        lines[rows] =
            is_text ? take_hadoop_text(&value) : take_bytes(&value, take_big_endian(&value, 4));
        file_check(read, !value.failed && !reader->blocks.in.failed);
        file_note_block(read, reader->offset, rows++, 1);
        if (reader->header.has_compressed_blocks && !reader->records_left)
            break;
    }
    return line_parser_run(reader->parser, arena, lines, rows, columns);
}

typedef struct SequenceWriter {
    FileWrite *write;
    HadoopHeader header;
    Codec codec;
    Str marker;
    LinePrinter *printer;
} SequenceWriter;

static bool is_compression_type(const Ctx *cx, const char *type)
{
    return setting_is(cx, SETTING_MAPREDUCE_OUTPUT_FILEOUTPUTFORMAT_COMPRESS_TYPE, type) ||
           setting_is(cx, SETTING_IO_SEQFILE_COMPRESSION_TYPE, type);
}

static void *open_writer(FileWrite *write)
{
    const Ctx *cx = write->layout->cx;
    SequenceWriter *writer = ARENA_NEW(write->arena, SequenceWriter);
    Codec codec = is_compression_type(cx, "none") ? CODEC_NONE : codec_for_output(write);
    bool is_binary = line_codec_for(write->layout->storage) == &lazy_binary_codec;
    *writer = (SequenceWriter){
        write,
        {is_binary ? STR(BYTES_CLASS) : STR(TEXT_CLASS),
         .has_compressed_blocks = codec != CODEC_NONE && is_compression_type(cx, "block")},
        codec,
        .printer = line_printer_open(write)};
    writer->marker = hadoop_put_header(write, writer->header, codec);
    return writer;
}

static void put_block(SequenceWriter *writer, Arena *scratch, size_t rows, Buf *sizes, Buf *values)
{
    Buf key_sizes = buf_new(scratch), keys = buf_new(scratch);
    buf_repeat(&key_sizes, KEY_BYTES, rows);
    buf_repeat(&keys, 0, rows * KEY_BYTES);
    Buf *parts[] = {&key_sizes, &keys, sizes, values};
    put_vlong(writer->write->out, (int64_t)rows);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        put_hadoop_text(writer->write->out,
                        compressed(writer->write, scratch, writer->codec, buf_view(parts[i])));
}

static void write_rows(void *data, Arena *scratch, const Vector *columns, size_t rows)
{
    SequenceWriter *writer = data;
    FileWrite *write = writer->write;
    Buf line = buf_new(scratch), sizes = buf_new(scratch), values = buf_new(scratch);
    if (rows)
        hadoop_put_marker(write->out, writer->marker);
    for (size_t row = 0; row < rows && !write->error; row++) {
        size_t start = values.length;
        line.length = 0;
        line_printer_run(writer->printer, &line, scratch, columns, row);
        if (str_equal(writer->header.value_class, STR(TEXT_CLASS)))
            put_vlong(&values, (int64_t)line.length);
        else
            put_big_endian(&values, line.length, 4);
        buf_str(&values, buf_view(&line));
        put_vlong(&sizes, (int64_t)(values.length - start));
        if (writer->header.has_compressed_blocks)
            continue;
        Str value = compressed(write, scratch, writer->codec, buf_view(&values));
        put_big_endian(write->out, KEY_BYTES + value.length, 4);
        put_big_endian(write->out, KEY_BYTES, 4);
        buf_repeat(write->out, 0, KEY_BYTES);
        buf_str(write->out, value);
        values.length = 0;
    }
    if (rows && writer->header.has_compressed_blocks)
        put_block(writer, scratch, rows, &sizes, &values);
}

const FileReader sequence_reader = {open_reader, read_rows, NULL};
const FileWriter sequence_writer = {open_writer, write_rows, NULL};
