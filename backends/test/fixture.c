/* Spreadsheets quote cells as they please, so in a file quotes mean nothing but "one cell". Between
 * bars they also keep the word NULL a word. */
#include "backends/test/fixture.h"

#include <ctype.h>
#include <errno.h>

#include "ast/base/file.h"
#include "ast/base/utf8.h"
#include "backends/report/safe_text.h"
#include "backends/session/encoding.h"

void complain(Buf *out, const char *path, uint32_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(out->arena, format, arguments);
    va_end(arguments);
    terminal_write(out, str_from(path), false);
    if (line)
        buf_format(out, ":%u", line);
    buf_text(out, ": error: ");
    terminal_write(out, message, false);
    buf_char(out, '\n');
}

int fixture_load(Arena *arena, const char *path, const char *encoding, Str *text)
{
    int error = file_read(arena, path, text);
    if (error)
        return error;
    if (str_starts_with(*text, STR("\xFF\xFE")) || str_starts_with(*text, STR("\xFE\xFF")))
        encoding = "UTF-16";
    if (encoding)
        *text = encoding_convert(arena, *text, encoding, "UTF-8");
    return text->data && utf8_is_valid(*text) && !memchr(text->data, 0, text->length) ? 0 : EILSEQ;
}

const char *fixture_error(int error)
{
    return error == EILSEQ
               ? "it is not text in UTF-8: save it so, or name its encoding with --encoding"
               : strerror(error);
}

static const char SEPARATORS[] = ",\t;|";

typedef struct Cutter {
    Arena *arena;
    Str rest;
    char separator;
    uint32_t line;
    bool is_unclosed;
} Cutter;

static bool ends_cell(const Cutter *cutter, size_t at)
{
    return at == cutter->rest.length || cutter->rest.data[at] == cutter->separator ||
           cutter->rest.data[at] == '\n' || cutter->rest.data[at] == '\r';
}

static void advance(Cutter *cutter, size_t count)
{
    cutter->rest = str_slice(cutter->rest, count, cutter->rest.length);
}

static Str take_quoted(Cutter *cutter)
{
    Buf cell = buf_new(cutter->arena);
    for (advance(cutter, 1); cutter->rest.length;) {
        if (str_take_prefix(&cutter->rest, STR("\"")) && !str_starts_with(cutter->rest, STR("\"")))
            return buf_view(&cell);
        if (!str_starts_with(cutter->rest, STR("\r\n")))
            buf_char(&cell, cutter->rest.data[0]);
        cutter->line += cutter->rest.data[0] == '\n';
        advance(cutter, 1);
    }
    cutter->is_unclosed = true;
    return buf_view(&cell);
}

static Str take_cell(Cutter *cutter, bool quotes_matter)
{
    while (!ends_cell(cutter, 0) && (cutter->rest.data[0] == ' ' || cutter->rest.data[0] == '\t'))
        advance(cutter, 1);
    Str quoted = str_starts_with(cutter->rest, STR("\"")) ? take_quoted(cutter) : (Str){0};
    size_t end = 0;
    while (!ends_cell(cutter, end))
        end++;
    Str cell = str_trim(str_slice(cutter->rest, 0, end));
    advance(cutter, end);
    cutter->is_unclosed |= quoted.data && cell.length;
    cell = quoted.data ? quoted : cell;
    bool is_null = str_equal(cell, STR("NULL")) || str_equal(cell, STR("\\N"));
    return is_null && !(quoted.data && quotes_matter) ? (Str){0} : cell;
}

static bool is_blank(Str cell)
{
    return cell.data && !cell.length;
}

static void take_row(Cutter *cutter, Fixture *fixture, Buf *problems)
{
    FixtureRow row = {.line = cutter->line};
    do
        vec_push(cutter->arena, &row.cells, take_cell(cutter, !fixture->separator));
    while (str_take_prefix(&cutter->rest, (Str){&cutter->separator, 1}));
    str_take_prefix(&cutter->rest, STR("\r"));
    str_take_prefix(&cutter->rest, STR("\n"));
    cutter->line++;
    uint32_t written = row.cells.count, width = fixture->header.count;
    while (row.cells.count && is_blank(row.cells.items[row.cells.count - 1]))
        row.cells.count--;
    if (cutter->is_unclosed) {
        complain(problems, fixture->path, row.line,
                 "a quote does not end its cell; write one inside quotes as two");
    } else if (!width) {
        fixture->header = row.cells;
        fixture->header_line = row.line;
    } else if (row.cells.count > width || (!fixture->separator && written != width)) {
        complain(problems, fixture->path, row.line,
                 "the row has %u cells, and the header, in line %u, has %u",
                 fixture->separator ? row.cells.count : written, fixture->header_line, width);
    } else if (row.cells.count || !fixture->separator) {
        while (row.cells.count < width)
            vec_push(cutter->arena, &row.cells, STR(""));
        vec_push(cutter->arena, &fixture->rows, row);
    }
}

void fixture_add_line(Arena *arena, Fixture *fixture, Str line, uint32_t number, Buf *problems)
{
    line = str_slice(line, 1, line.length - (line.length > 1 && str_ends_with(line, STR("|"))));
    bool is_rule = !fixture->rows.count && memmem(line.data, line.length, "---", 3) &&
                   strspn(line.data, "-|: ") >= line.length;
    if (!is_rule)
        take_row(&(Cutter){arena, line, '|', number, false}, fixture, problems);
}

/* Excel's own way to name the separator. */
static bool names_separator(Str text)
{
    size_t at = strlen("sep=");
    unsigned char c = text.length > at ? (unsigned char)text.data[at] : 0;
    return str_starts_with_nocase(text, STR("sep=")) &&
           (isblank(c) || (ispunct(c) && c != '"' && c != '\\'));
}

void fixture_read(Arena *arena, Fixture *fixture, Str text, Buf *problems)
{
    Cutter cutter = {arena, text, .line = 1};
    str_take_prefix(&cutter.rest, STR("\xEF\xBB\xBF"));
    if (names_separator(cutter.rest)) {
        advance(&cutter, strlen("sep="));
        cutter.separator = cutter.rest.data[0];
    } else {
        const char *header = cutter.rest.data + strspn(cutter.rest.data, " \r\n");
        if (*header == '"') { /* a separator within the first cell's quotes is text */
            Cutter past = {
                arena,
                str_slice(cutter.rest, (size_t)(header - cutter.rest.data), cutter.rest.length),
                .line = 1};
            take_quoted(&past);
            header = past.rest.data;
        }
        size_t first = strcspn(header, SEPARATORS);
        cutter.separator = first < strcspn(header, "\r\n")                       ? header[first]
                           : str_ends_with(str_from(fixture->path), STR(".tsv")) ? '\t'
                                                                                 : ',';
    }
    fixture->separator = cutter.separator;
    for (size_t before = problems->length; cutter.rest.length && problems->length == before;)
        take_row(&cutter, fixture, problems);
}

/* No separator means between bars. `hides_separators` is for a cell from which a reader could take
 * the wrong one, or a mark of the whole file. */
static Str as_written(Arena *arena, Str cell, char separator, bool hides_separators)
{
    if (!cell.data)
        return STR("NULL");
    bool is_plain = str_trim(cell).length == cell.length && !str_starts_with(cell, STR("\"")) &&
                    !str_equal(cell, STR("NULL")) && !str_equal(cell, STR("\\N"));
    for (size_t i = 0; i < cell.length; i++)
        is_plain &= !separator ? cell.data[i] != '|'
                               : !strchr((char[]){separator, '"', '\n', '\r', 0}, cell.data[i]);
    for (size_t i = 0; hides_separators && i < cell.length; i++)
        is_plain &= !strchr(SEPARATORS, cell.data[i]);
    is_plain &= !hides_separators || (!str_starts_with(cell, STR("\xEF\xBB\xBF")) &&
                                      !str_starts_with_nocase(cell, STR("sep=")));
    if (is_plain)
        return cell;
    Buf out = buf_new(arena);
    buf_char(&out, '"');
    for (size_t i = 0; i < cell.length; i++)
        buf_repeat(&out, cell.data[i], 1 + (cell.data[i] == '"'));
    buf_char(&out, '"');
    return buf_view(&out);
}

void fixture_print(Buf *out, const Fixture *fixture, Str indent, const char *marks, Str line_end)
{
    size_t width = fixture->header.count, count = (fixture->rows.count + 1) * width;
    Str *cells = ARENA_ARRAY(out->arena, Str, count);
    size_t *widths = ARENA_ARRAY(out->arena, size_t, width);
    for (size_t i = 0; i < count; i++) {
        const StrVec *row =
            i < width ? &fixture->header : &fixture->rows.items[i / width - 1].cells;
        cells[i] = as_written(out->arena, row->items[i % width], fixture->separator,
                              fixture->separator && (i == 0 || width == 1));
        if (marks) {
            Buf safe = buf_new(out->arena);
            terminal_write(&safe, cells[i], false);
            cells[i] = buf_view(&safe);
        }
        if (display_width(cells[i]) > widths[i % width])
            widths[i % width] = display_width(cells[i]);
    }
    if (fixture->separator && !marks && !strchr(SEPARATORS, fixture->separator))
        buf_format(out, "sep=%c%.*s", fixture->separator, STR_ARG(line_end));
    for (size_t i = 0; i < count; i++) {
        if (i % width == 0)
            buf_str(out, indent);
        if (i % width == 0 && marks)
            buf_format(out, "%c ", i ? marks[i / width - 1] : ' ');
        if (!fixture->separator)
            buf_text(out, i % width ? " " : "| ");
        else if (i % width)
            buf_char(out, fixture->separator);
        buf_str(out, cells[i]);
        if (!fixture->separator) {
            buf_repeat(out, ' ', widths[i % width] - display_width(cells[i]));
            buf_text(out, " |");
        }
        if (i % width == width - 1)
            buf_str(out, line_end);
    }
}
