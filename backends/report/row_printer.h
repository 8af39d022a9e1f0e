/* Rows of text cells, in the formats of `hqlc run`. An absent cell is NULL. */
#pragma once

#include "ast/base/buffer.h"

typedef enum {
    ROWS_HIVE,  /* tabs between the cells, and nothing escaped */
    ROWS_TABLE, /* in a frame; the first rows decide the widths */
    ROWS_CSV,
    ROWS_TSV,  /* with \t, \n, \r and \\ escaped, and \N for NULL */
    ROWS_JSON, /* arrays with commas between, for a record's `rows` */
} RowFormat;

/* The caller fills in the first group. */
typedef struct RowPrinter {
    RowFormat format;
    Buf *out;
    Arena *arena; /* lasts until the last row */
    StrVec labels;
    const bool *is_number;  /* for each column */
    bool with_header;       /* for ROWS_HIVE; the others but JSON always have one */
    bool escapes_line_ends; /* for ROWS_HIVE */
    bool for_terminal;      /* control characters are made visible */

    uint64_t rows;
    Buf cell;
    VEC(Str *) held; /* a table's first rows */
    size_t *widths;
} RowPrinter;

void row_printer_begin(RowPrinter *printer);
void row_printer_add(RowPrinter *printer, const Str *cells);
void row_printer_end(RowPrinter *printer);
