/* SerDes see UTF-8, whatever the files are in. */
#include "backends/storage/lines.h"

#include <errno.h>
#include <iconv.h>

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

struct LineParser {
    FileRead *read;
    FileRead own; /* the wanted columns that the files have */
    iconv_t converter;
    const LineCodec *codec;
    void *state;
};

LineParser *line_parser_open(FileRead *read)
{
    const FileLayout *layout = read->layout;
    LineParser *parser = ARENA_NEW(read->arena, LineParser);
    *parser = (LineParser){read, *read, open_converter(read->arena, layout, true, &read->error),
                           line_codec_for(layout->storage), NULL};
    parser->state = parser->codec->prepare(read->arena, layout, &read->error);
    uint32_t *positions = ARENA_ARRAY(read->arena, uint32_t, read->count);
    parser->own.positions = positions;
    parser->own.count = 0;
    for (uint32_t i = 0; i < read->count; i++)
        if (read->positions[i] < layout->columns.count)
            positions[parser->own.count++] = read->positions[i];
    return parser;
}

size_t line_parser_run(LineParser *parser, Arena *arena, Str *lines, size_t rows, Vector *columns)
{
    FileRead *read = parser->read;
    const FileLayout *layout = read->layout;
    if (!rows || read->error)
        return 0;
    for (size_t i = 0; parser->converter && i < rows; i++) {
        Buf text = buf_new(arena);
        convert(parser->converter, &text, lines[i], true);
        memset(buf_reserve(&text, LINE_PADDING), 0, LINE_PADDING);
        lines[i] = (Str){text.data, text.length};
    }
    Vector *parsed = ARENA_ARRAY(arena, Vector, parser->own.count);
    for (uint32_t i = 0; i < parser->own.count; i++)
        parsed[i] = vector_new(arena, layout->columns.items[parser->own.positions[i]].type, rows);
    parser->codec->parse(parser->state, &parser->own, arena, lines, rows, parsed);
    if ((read->error = parser->own.error))
        return 0;
    for (uint32_t i = 0; i < read->count; i++) {
        uint32_t position = read->positions[i];
        const Type *type = wanted_column(read, i)->type;
        columns[i] = position < layout->columns.count
                         ? vector_adapt(arena, layout, ADAPT_AS_CAST,
                                        layout->columns.items[position].type, type, *parsed++, rows)
                         : vector_constant(arena, type, NULL_VALUE);
    }
    return rows;
}

struct LinePrinter {
    FileWrite *write;
    iconv_t converter;
    const LineCodec *codec;
    Value *row;
    void *state;
};

LinePrinter *line_printer_open(FileWrite *write)
{
    const FileLayout *layout = write->layout;
    LinePrinter *printer = ARENA_NEW(write->arena, LinePrinter);
    *printer = (LinePrinter){write, open_converter(write->arena, layout, false, &write->error),
                             line_codec_for(layout->storage),
                             ARENA_ARRAY(write->arena, Value, layout->columns.count), NULL};
    printer->state = printer->codec->prepare(write->arena, layout, &write->error);
    return printer;
}

void line_printer_run(LinePrinter *printer, Buf *out, Arena *scratch, const Vector *columns,
                      size_t row)
{
    TableColumns layout = printer->write->layout->columns;
    for (uint32_t i = 0; i < layout.count; i++)
        printer->row[i] = vector_get(&columns[i], layout.items[i].type->storage, row);
    Buf line = buf_new(scratch);
    printer->write->error = printer->codec->print(printer->state, printer->converter ? &line : out,
                                                  scratch, printer->row);
    if (printer->converter)
        convert(printer->converter, out, buf_view(&line), false);
}
