/* Between lines and vectors, for the formats whose records are lines: the table's SerDe, its
 * serialization.encoding, and the change from a partition's types to the table's. */
#pragma once

#include "backends/storage/line_codec.h"

typedef struct LineParser LineParser;

LineParser *line_parser_open(FileRead *read);
/* As a FileReader's `read`. May change the lines. */
size_t line_parser_run(LineParser *parser, Arena *arena, Str *lines, size_t rows, Vector *columns);

typedef struct LinePrinter LinePrinter;

LinePrinter *line_printer_open(FileWrite *write);
/* Appends one row, without a line ending. May set the FileWrite's error. */
void line_printer_run(LinePrinter *printer, Buf *out, Arena *scratch, const Vector *columns,
                      size_t row);
