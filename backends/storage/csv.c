/* OpenCSVSerde. Every column is a string, and a record never spans lines. Its dialect is opencsv's:
 * a backslash escapes a quote or itself, and a quote in the middle of a field is kept. */
#include "analyzer/catalog/formats.h"
#include "ast/base/utf8.h"
#include "backends/storage/line_codec.h"

typedef struct Csv {
    const FileLayout *layout;
    char separator, quote;
    char escape; /* for writing; the usual one, a quote, means a backslash to the reader */
    bool quotes_all;
} Csv;

static char character_option(const FileLayout *layout, const char *key, char usual)
{
    Str text = serde_property(layout->table, layout->storage, key);
    return (char)(text.length ? text.data[0] : usual);
}

static void *prepare(Arena *arena, const FileLayout *layout, const char **error)
{
    Csv *csv = ARENA_NEW(arena, Csv);
    *csv = (Csv){layout, character_option(layout, "separatorChar", ','),
                 character_option(layout, "quoteChar", '"'),
                 character_option(layout, "escapeChar", '"'),
                 ascii_lower(character_option(layout, "applyQuotesToAll", 't')) == 't'};
    if ((csv->separator | csv->quote | csv->escape) & 0x80)
        *error = "hqlc reads CSV with a separator, a quote and an escape in ASCII only";
    return csv;
}

static bool is_blank(const Buf *text)
{
    return !str_trim((Str){text->data, text->length}).length;
}

/* Reads the field at *at and moves past its separator. False if its quote is never closed. */
static bool read_field(const Csv *csv, Str line, size_t *at, Buf *field)
{
    char escape = (char)(csv->escape == '"' ? '\\' : csv->escape);
    bool in_quotes = false, in_field = false;
    size_t i = *at;
    for (; i < line.length && (in_quotes || line.data[i] != csv->separator); i++) {
        char c = line.data[i], next = (char)(i + 1 < line.length ? line.data[i + 1] : '\n');
        bool is_inside = in_quotes || in_field;
        if (c == escape) {
            in_field = true;
            if (next == csv->quote || next == escape || next == csv->separator)
                buf_char(field, line.data[++i]);
        } else if (c != csv->quote) {
            buf_char(field, c);
            in_field = true;
        } else if (is_inside && next == csv->quote) {
            buf_char(field, line.data[++i]);
            in_field = !in_field;
        } else {
            in_quotes = !in_quotes;
            if (i > 2 && line.data[i - 1] != csv->separator && next != csv->separator &&
                i + 1 < line.length) {
                if (field->length && is_blank(field))
                    field->length = 0;
                else
                    buf_char(field, c);
            }
            in_field = !in_field;
        }
    }
    *at = i + 1;
    return !in_quotes;
}

static void parse(void *state, FileRead *read, Arena *arena, const Str *lines, size_t rows,
                  Vector *columns)
{
    const Csv *csv = state;
    uint32_t width = csv->layout->columns.count;
    Str *fields = ARENA_ARRAY(arena, Str, width);
    for (size_t row = 0; row < rows; row++) {
        uint32_t count = 0;
        for (size_t at = 0; lines[row].length && at <= lines[row].length; count++) {
            Buf field = buf_new(arena);
            if (!read_field(csv, lines[row], &at, &field)) {
                file_fail(read, "a quoted field does not end on its line: %.*s",
                          STR_ARG(utf8_prefix(lines[row], 80)));
                return;
            }
            if (count < width)
                fields[count] = buf_view(&field);
        }
        for (uint32_t i = 0; i < read->count; i++) {
            uint32_t position = read->positions[i];
            const Type *type = csv->layout->columns.items[position].type;
            vector_set(arena, &columns[i], type->storage, rows, row,
                       position < count ? value_parse(type, fields[position], NULL) : NULL_VALUE);
        }
    }
}

static const char *print(void *state, Buf *out, Arena *scratch, const Value *row)
{
    const Csv *csv = state;
    TableColumns columns = csv->layout->columns;
    for (uint32_t i = 0; i < columns.count; i++) {
        if (i)
            buf_char(out, csv->separator);
        Str text = value_as_text(scratch, columns.items[i].type, row[i], csv->layout->zone);
        if (!text.data)
            continue;
        bool is_quoted = csv->quotes_all;
        for (size_t j = 0; j < text.length; j++)
            is_quoted |= text.data[j] == csv->quote || text.data[j] == csv->escape ||
                         text.data[j] == csv->separator || text.data[j] == '\n' ||
                         text.data[j] == '\r';
        buf_repeat(out, csv->quote, is_quoted);
        for (size_t j = 0; j < text.length; j++) {
            if (text.data[j] == csv->quote || text.data[j] == csv->escape)
                buf_char(out, csv->escape);
            buf_char(out, text.data[j]);
        }
        buf_repeat(out, csv->quote, is_quoted);
    }
    return NULL;
}

const LineCodec csv_codec = {prepare, parse, print, NULL, NULL};
