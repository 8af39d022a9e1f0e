/* Prints rows as they come. */
#include "backends/report/row_printer.h"

#include "ast/base/json.h"
#include "backends/report/safe_text.h"

enum { ROWS_THAT_SIZE_A_TABLE = 1000 };

static void write_escaped(Buf *out, Str text, const char *escaped)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (c && strchr(escaped, c)) {
            buf_char(out, '\\');
            c = (char)(c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c);
        }
        buf_char(out, c);
    }
}

/* A spreadsheet would run it. */
static bool is_formula(Str text)
{
    bool is_number = text.length > 1;
    for (size_t i = 1; i < text.length; i++)
        is_number &= text.data[i] && strchr("0123456789.E", text.data[i]);
    return text.length && text.data[0] && strchr(is_number ? "=@\t\r" : "=+-@\t\r", text.data[0]);
}

/* NULL is nothing at all, and the empty string is a pair of quotes. */
static void write_csv(Buf *out, Str text, bool is_number)
{
    bool needs_mark = !is_number && is_formula(text), is_quoted = text.data && !text.length;
    for (size_t i = 0; i < text.length; i++)
        is_quoted |= strchr(",\"\r\n", text.data[i]) != NULL;
    buf_repeat(out, '"', is_quoted);
    buf_repeat(out, '\'', needs_mark);
    for (size_t i = 0; i < text.length; i++)
        buf_repeat(out, text.data[i], text.data[i] == '"' ? 2 : 1);
    buf_repeat(out, '"', is_quoted);
}

static void write_cell(const RowPrinter *printer, Buf *out, Str text, bool is_number)
{
    if (printer->format == ROWS_CSV)
        write_csv(out, text, is_number);
    else if (!text.data)
        buf_text(out, printer->format == ROWS_TSV ? "\\N" : "NULL");
    else if (printer->format == ROWS_TSV || printer->escapes_line_ends)
        write_escaped(out, text, printer->format == ROWS_TSV ? "\t\n\r\\" : "\n\r");
    else
        buf_str(out, text);
}

static void write_separated(RowPrinter *printer, const Str *cells, bool is_header)
{
    for (uint32_t i = 0; i < printer->labels.count; i++) {
        buf_repeat(printer->out, printer->format == ROWS_CSV ? ',' : '\t', i > 0);
        printer->cell.length = 0;
        write_cell(printer, printer->for_terminal ? &printer->cell : printer->out, cells[i],
                   !is_header && printer->is_number[i]);
        if (printer->for_terminal)
            terminal_write(printer->out, buf_view(&printer->cell), true);
    }
    buf_char(printer->out, '\n');
}

static void write_json(RowPrinter *printer, const Str *cells)
{
    json_t *row = json_array();
    for (uint32_t i = 0; i < printer->labels.count; i++)
        json_array_append_new(row, json_text(printer->arena, cells[i]));
    buf_text(printer->out, printer->rows ? ", " : "");
    json_append(printer->out, row, 0);
    json_decref(row);
}

static Str visible(RowPrinter *printer, Str text)
{
    printer->cell.length = 0;
    terminal_write(&printer->cell, text.data ? text : STR("NULL"), false);
    return buf_view(&printer->cell);
}

static void write_rule(const RowPrinter *printer)
{
    for (uint32_t i = 0; i < printer->labels.count; i++) {
        buf_char(printer->out, '+');
        buf_repeat(printer->out, '-', printer->widths[i] + 2);
    }
    buf_text(printer->out, "+\n");
}

static void write_framed(RowPrinter *printer, const Str *cells)
{
    for (uint32_t i = 0; i < printer->labels.count; i++) {
        Str text = visible(printer, cells[i]);
        size_t width = display_width(text);
        size_t padding = width < printer->widths[i] ? printer->widths[i] - width : 0;
        buf_text(printer->out, "| ");
        buf_repeat(printer->out, ' ', printer->is_number[i] ? padding : 0);
        buf_str(printer->out, text);
        buf_repeat(printer->out, ' ', printer->is_number[i] ? 1 : padding + 1);
    }
    buf_text(printer->out, "|\n");
}

static void hold(RowPrinter *printer, const Str *cells)
{
    Str *copy = ARENA_ARRAY(printer->arena, Str, printer->labels.count);
    for (uint32_t i = 0; i < printer->labels.count; i++) {
        copy[i] = str_copy(printer->arena, cells[i]);
        size_t width = display_width(visible(printer, cells[i]));
        printer->widths[i] = width > printer->widths[i] ? width : printer->widths[i];
    }
    vec_push(printer->arena, &printer->held, copy);
}

/* The labels are the first of the rows that are held. */
static void release_held(RowPrinter *printer)
{
    for (uint32_t i = 0; i < printer->held.count; i++) {
        if (i == 0)
            write_rule(printer);
        write_framed(printer, printer->held.items[i]);
        if (i == 0)
            write_rule(printer);
    }
    printer->held.count = 0;
}

void row_printer_begin(RowPrinter *printer)
{
    printer->cell = buf_new(printer->arena);
    printer->widths = ARENA_ARRAY(printer->arena, size_t, printer->labels.count);
    if (printer->format == ROWS_TABLE)
        hold(printer, printer->labels.items);
    else if (printer->format == ROWS_HIVE ? printer->with_header : printer->format != ROWS_JSON)
        write_separated(printer, printer->labels.items, true);
}

void row_printer_add(RowPrinter *printer, const Str *cells)
{
    if (printer->format == ROWS_JSON) {
        write_json(printer, cells);
    } else if (printer->format != ROWS_TABLE) {
        write_separated(printer, cells, false);
    } else if (printer->rows < ROWS_THAT_SIZE_A_TABLE) {
        hold(printer, cells);
    } else {
        release_held(printer);
        write_framed(printer, cells);
    }
    printer->rows++;
}

void row_printer_end(RowPrinter *printer)
{
    if (printer->format != ROWS_TABLE)
        return;
    release_held(printer);
    if (printer->rows)
        write_rule(printer);
}
