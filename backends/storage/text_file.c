/* Text files: finding their lines as Hadoop does, and handing them to the SerDe.
 *
 * A line ends at LF, CR or CR LF. A split has the lines that begin in it, so a reader that does not
 * start the file begins one byte early and drops its first line. */
#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/setting_table.h"
#include "ast/base/limits.h"
#include "backends/storage/byte_stream.h"
#include "backends/storage/lines.h"

enum { BUFFER_BYTES = 256 << 10 };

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
    return codec_of_path(path) == CODEC_NONE && !record_delimiter(layout).length &&
           !lines_to_skip(layout, "skip.header.line.count") &&
           !lines_to_skip(layout, "skip.footer.line.count");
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
    bool is_small = read->size < BUFFER_BYTES && codec_of_path(read->path) == CODEC_NONE;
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
    uint64_t end;
    int64_t rows_left;
    LineParser *parser;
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
    reader->parser = line_parser_open(read);
    return reader;
}

static size_t gather_lines(TextReader *reader, Str *found)
{
    LineReader *lines = &reader->lines;
    size_t rows = 0;
    for (; rows < BATCH_ROWS && reader->rows_left > 0; rows++, reader->rows_left--) {
        uint64_t offset = lines->buffer_offset + lines->at;
        if (offset >= reader->end || !(rows ? take_line : next_line)(lines, &found[rows]))
            break;
        file_note_block(lines->read, offset, rows, 1);
    }
    return rows;
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    TextReader *reader = data;
    Str *lines = arena_alloc_raw(arena, BATCH_ROWS * sizeof(Str));
    return line_parser_run(reader->parser, arena, lines, gather_lines(reader, lines), columns);
}

/* Writing. */

typedef struct TextWriter {
    FileWrite *write;
    LinePrinter *printer;
} TextWriter;

static void *open_writer(FileWrite *write)
{
    TextWriter writer = {write, line_printer_open(write)};
    return arena_copy(write->arena, &writer, sizeof writer);
}

static void write_rows(void *data, Arena *scratch, const Vector *columns, size_t rows)
{
    TextWriter *writer = data;
    FileWrite *write = writer->write;
    for (size_t row = 0; row < rows && !write->error; row++) {
        size_t start = write->out->length;
        line_printer_run(writer->printer, write->out, scratch, columns, row);
        write->raw_bytes += write->out->length - start;
        buf_char(write->out, '\n');
    }
}

const FileReader text_reader = {open_reader, read_rows, NULL};
const FileWriter text_writer = {open_writer, write_rows, NULL};
