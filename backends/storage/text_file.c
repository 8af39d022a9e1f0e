/* Text files: finding their lines as Hadoop does, and handing them to the SerDe.
 *
 * A line ends at LF, CR or CR LF. A split has the lines that begin in it, so a reader that does not
 * start the file begins one byte early and drops its first line. */
#include <errno.h>
#include <iconv.h>

#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/setting_table.h"
#include "ast/base/limits.h"
#include "backends/storage/byte_stream.h"
#include "backends/storage/line_codec.h"

enum { BUFFER_BYTES = 256 << 10 };

const LineCodec *line_codec_for(const TableStorage *storage)
{
    switch (serde_kind(storage->serde)) {
    case SERDE_LAZY_SIMPLE:
    case SERDE_COLUMN_SET:
    case SERDE_MULTI_DELIMIT:
    case SERDE_CONTRIB_MULTI_DELIMIT:
        return &delimited_codec;
    case SERDE_CSV:
        return &csv_codec;
    case SERDE_REGEX:
    case SERDE_CONTRIB_REGEX:
        return &regex_codec;
    case SERDE_JSON:
    case SERDE_HCATALOG_JSON:
        return &json_codec;
    default:
        return NULL;
    }
}

static int64_t lines_to_skip(const FileLayout *layout, const char *key)
{
    int64_t count;
    return setting_parse_long(serde_property(layout->table, layout->storage, key), &count) &&
                   count > 0
               ? count
               : 0;
}

static Str record_delimiter(const FileLayout *layout)
{
    Str own = serde_property(layout->table, layout->storage, "textinputformat.record.delimiter");
    return own.length ? own : setting_text(layout->cx, SETTING_TEXTINPUTFORMAT_RECORD_DELIMITER);
}

bool text_can_split(const FileLayout *layout, const char *path)
{
    return compression_of_path(path) == CODEC_NONE && !record_delimiter(layout).length &&
           !lines_to_skip(layout, "skip.header.line.count") &&
           !lines_to_skip(layout, "skip.footer.line.count");
}

/* serialization.encoding */

static void close_converter(void *converter)
{
    iconv_close(converter);
}

static bool is_converter(iconv_t converter)
{
    return (intptr_t)converter != -1;
}

/* NULL for UTF-8, and after an error. */
static iconv_t open_converter(Arena *arena, const FileLayout *layout, bool reads,
                              const char **error)
{
    Str name = serde_property(layout->table, layout->storage, "serialization.encoding");
    if (!name.length || str_equal_nocase(name, STR("utf-8")) || str_equal_nocase(name, STR("utf8")))
        return NULL;
    char *spelling = (char *)str_copy(arena, name).data;
    if (str_starts_with_nocase(name, STR("ISO8859_")))
        spelling[strlen("ISO8859")] = '-';
    iconv_t converter = reads ? iconv_open("UTF-8", spelling) : iconv_open(spelling, "UTF-8");
    if (!is_converter(converter)) {
        *error = str_format(arena, "there is no encoding `%s`", spelling).data;
        return NULL;
    }
    arena_defer(arena, close_converter, converter);
    return converter;
}

/* Appends the text. What cannot be converted becomes the replacement, as in Java. */
static void convert(iconv_t converter, Buf *out, Str text, bool reads)
{
    char *in = (char *)text.data;
    while (text.length) {
        size_t room = text.length * 4 + 16;
        char *start = buf_reserve(out, room), *end = start;
        bool is_stuck =
            iconv(converter, &in, &text.length, &end, &room) == (size_t)-1 && errno != E2BIG;
        out->length += (size_t)(end - start);
        if (!is_stuck)
            continue;
        buf_text(out, reads ? "\xEF\xBF\xBD" : "?");
        do {
            in++;
            text.length--;
        } while (!reads && text.length && (*in & 0xC0) == 0x80);
    }
}

/* Lines. */

typedef struct LineReader {
    FileRead *read;
    ByteStream *stream;
    Str delimiter;
    char *buffer;
    size_t capacity, length, at;
    uint64_t buffer_offset; /* of its first byte, in the file */
    bool has_ended, has_carriage_return;
} LineReader;

static LineReader open_lines(FileRead *read)
{
    uint64_t offset = read->start ? read->start - 1 : 0;
    bool is_small = read->size < BUFFER_BYTES && compression_of_path(read->path) == CODEC_NONE;
    size_t capacity = is_small ? read->size + 1 : BUFFER_BYTES;
    return (LineReader){read,
                        stream_open(read, offset),
                        record_delimiter(read->layout),
                        arena_alloc_raw(read->arena, capacity + LINE_PADDING),
                        capacity,
                        .buffer_offset = offset};
}

/* Keeps the unread bytes and reads more, which moves every line given so far. */
static void refill(LineReader *lines)
{
    size_t kept = lines->length - lines->at;
    char *buffer = lines->buffer;
    if (kept > lines->capacity / 2 && kept <= LIMIT_LINE_BYTES) {
        lines->capacity = lines->capacity * 2 + 1;
        buffer = arena_alloc_raw(lines->read->arena, lines->capacity + LINE_PADDING);
    } else if (kept > LIMIT_LINE_BYTES) {
        file_fail(lines->read, "a line is longer than %u MB", LIMIT_LINE_BYTES >> 20);
    }
    lines->buffer = memmove(buffer, lines->buffer + lines->at, kept);
    lines->buffer_offset += lines->at;
    lines->at = 0;
    lines->length = kept;
    while (!lines->has_ended && lines->length < lines->capacity) {
        size_t count = lines->read->error ? 0
                                          : stream_read(lines->stream, buffer + lines->length,
                                                        lines->capacity - lines->length);
        lines->length += count;
        lines->has_ended = count == 0;
    }
    memset(buffer + lines->length, 0, LINE_PADDING);
    lines->has_carriage_return = memchr(buffer, '\r', lines->length) != NULL;
}

/* Where the line ends, with the length of its ending; NULL if the buffer does not show that yet. */
static const char *find_ending(const LineReader *lines, const char *start, size_t rest,
                               size_t *length)
{
    *length = lines->delimiter.length;
    if (*length)
        return memmem(start, rest, lines->delimiter.data, *length);
    *length = 1;
    if (!lines->has_carriage_return)
        return memchr(start, '\n', rest);
    for (const char *at = start, *end = start + rest; at < end; at++) {
        if (*at == '\r' && at + 1 == end && !lines->has_ended)
            return NULL;
        if (*at == '\r' || *at == '\n') {
            *length += *at == '\r' && at[1] == '\n';
            return at;
        }
    }
    return NULL;
}

/* The next line that is whole in the buffer. */
static bool take_line(LineReader *lines, Str *line)
{
    const char *start = lines->buffer + lines->at;
    size_t rest = lines->length - lines->at, ending;
    const char *end = find_ending(lines, start, rest, &ending);
    if (!end && (!lines->has_ended || !rest))
        return false;
    *line = (Str){start, end ? (size_t)(end - start) : rest};
    bool starts_file = lines->buffer_offset + lines->at == 0;
    lines->at += line->length + (end ? ending : 0);
    if (starts_file)
        str_take_prefix(line, STR("\xEF\xBB\xBF"));
    return true;
}

static bool next_line(LineReader *lines, Str *line)
{
    while (!take_line(lines, line)) {
        if (lines->has_ended)
            return false;
        refill(lines);
    }
    return true;
}

/* Reading. */

typedef struct TextReader {
    LineReader lines;
    FileRead own; /* the wanted columns that the files have */
    uint64_t end;
    int64_t rows_left;
    iconv_t converter;
    const LineCodec *codec;
    void *state;
} TextReader;

static int64_t count_lines(FileRead *read)
{
    LineReader lines = open_lines(read);
    int64_t count = 0;
    for (Str line; next_line(&lines, &line);)
        count++;
    return count;
}

static void *open_reader(FileRead *read)
{
    const FileLayout *layout = read->layout;
    TextReader *reader = ARENA_NEW(read->arena, TextReader);
    int64_t header = lines_to_skip(layout, "skip.header.line.count");
    int64_t footer = lines_to_skip(layout, "skip.footer.line.count");
    reader->rows_left = footer ? count_lines(read) - footer - header : INT64_MAX;
    reader->lines = open_lines(read);
    reader->end = read->end >= read->size ? UINT64_MAX : read->end;
    Str line;
    for (int64_t skipped = read->start ? -1 : 0;
         skipped < header && next_line(&reader->lines, &line);)
        skipped++;
    reader->converter = open_converter(read->arena, layout, true, &read->error);
    reader->codec = line_codec_for(layout->storage);
    reader->state = reader->codec->prepare(read->arena, layout, &read->error);

    uint32_t *positions = ARENA_ARRAY(read->arena, uint32_t, read->count);
    reader->own = *read;
    reader->own.positions = positions;
    reader->own.count = 0;
    for (uint32_t i = 0; i < read->count; i++)
        if (read->positions[i] < layout->columns.count)
            positions[reader->own.count++] = read->positions[i];
    return reader;
}

static size_t gather_lines(TextReader *reader, Arena *arena, Str *found)
{
    LineReader *lines = &reader->lines;
    size_t rows = 0;
    for (; rows < BATCH_ROWS && reader->rows_left > 0; rows++, reader->rows_left--) {
        uint64_t offset = lines->buffer_offset + lines->at;
        if (offset >= reader->end || !(rows ? take_line : next_line)(lines, &found[rows]))
            break;
        if (lines->read->offsets)
            lines->read->offsets[rows] = (int64_t)offset;
        if (reader->converter) {
            Buf text = buf_new(arena);
            convert(reader->converter, &text, found[rows], true);
            memset(buf_reserve(&text, LINE_PADDING), 0, LINE_PADDING);
            found[rows] = (Str){text.data, text.length};
        }
    }
    return rows;
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    TextReader *reader = data;
    FileRead *read = reader->lines.read;
    const FileLayout *layout = read->layout;
    Str *lines = arena_alloc_raw(arena, BATCH_ROWS * sizeof(Str));
    size_t rows = gather_lines(reader, arena, lines);
    if (!rows || read->error)
        return 0;
    Vector *parsed = ARENA_ARRAY(arena, Vector, reader->own.count);
    for (uint32_t i = 0; i < reader->own.count; i++)
        parsed[i] = vector_new(arena, layout->columns.items[reader->own.positions[i]].type, rows);
    reader->codec->parse(reader->state, &reader->own, arena, lines, rows, parsed);
    if ((read->error = reader->own.error))
        return 0;
    for (uint32_t i = 0; i < read->count; i++) {
        uint32_t position = read->positions[i];
        const Type *type = layout->table->columns.items[position].type;
        columns[i] = position < layout->columns.count
                         ? vector_adapt(arena, layout, ADAPT_AS_CAST,
                                        layout->columns.items[position].type, type, *parsed++, rows)
                         : vector_constant(arena, type, NULL_VALUE);
    }
    return rows;
}

/* Writing. */

typedef struct TextWriter {
    FileWrite *write;
    iconv_t converter;
    const LineCodec *codec;
    void *state;
} TextWriter;

static void *open_writer(FileWrite *write)
{
    TextWriter *writer = ARENA_NEW(write->arena, TextWriter);
    writer->write = write;
    writer->converter = open_converter(write->arena, write->layout, false, &write->error);
    writer->codec = line_codec_for(write->layout->storage);
    writer->state = writer->codec->prepare(write->arena, write->layout, &write->error);
    return writer;
}

static void write_rows(void *data, Arena *scratch, const Vector *columns, size_t rows)
{
    TextWriter *writer = data;
    FileWrite *write = writer->write;
    TableColumns layout = write->layout->columns;
    Value *row = ARENA_ARRAY(scratch, Value, layout.count);
    Buf line = buf_new(scratch);
    for (size_t r = 0; r < rows && !write->error; r++) {
        for (uint32_t c = 0; c < layout.count; c++)
            row[c] = vector_get(&columns[c], layout.items[c].type->storage, r);
        size_t start = write->out->length;
        line.length = 0;
        write->error = writer->codec->print(writer->state, writer->converter ? &line : write->out,
                                            scratch, row);
        if (writer->converter)
            convert(writer->converter, write->out, buf_view(&line), false);
        write->raw_bytes += write->out->length - start;
        buf_char(write->out, '\n');
    }
}

const FileFormatOps text_format = {open_reader, read_rows, open_writer, write_rows, NULL};
