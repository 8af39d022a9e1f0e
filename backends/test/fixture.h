/* A test's rows: between bars in the test file, or in a CSV or TSV file. */
#pragma once

#include "ast/base/buffer.h"

typedef struct FixtureRow {
    uint32_t line;
    StrVec cells; /* as many as the header has; an absent one is NULL */
} FixtureRow;

typedef struct Fixture {
    const char *path;
    char separator; /* of a file; else 0 */
    uint32_t header_line;
    StrVec header;
    VEC(FixtureRow) rows;
} Fixture;

/* Appends "path:line: error: ..." as a line that is safe on a terminal. Line 0 is not shown. */
void complain(Buf *out, const char *path, uint32_t line, const char *format, ...) PRINTF_LIKE(4, 5);

/* A file's text in UTF-8. Returns 0 or an errno value, which fixture_error puts in words. */
int fixture_load(Arena *arena, const char *path, const char *encoding, Str *text);
const char *fixture_error(int error);

/* Both add to `problems` what is malformed. The first row is the header. */
void fixture_add_line(Arena *arena, Fixture *fixture, Str line, uint32_t number, Buf *problems);
void fixture_read(Arena *arena, Fixture *fixture, Str text, Buf *problems);

/* Writes the header and rows so that they read back the same. Between bars, each line starts with
 * `indent` and, if there are `marks`, the row's own. */
void fixture_print(Buf *out, const Fixture *fixture, Str indent, const char *marks, Str line_end);
