/* Diagnostics as a person reads them:
 *
 *   q.hql:3:8: error: no column `nmae` [compile-error, Hive error 10004]
 *       3 | SELECT nmae FROM t
 *         |        ^^^^
 *         = did you mean `name`?
 */
#pragma once

#include "ast/base/ctx.h"

/* A diagnostic with its place in a file worked out. */
typedef struct Finding {
    const char *rule;
    Severity severity;
    int hive_code;
    const char *message, *hint;
    Location place;
    size_t column_offset; /* the bytes of place.line_text before the place */
} Finding;

/* Borrows from the diagnostic and the sources. */
Finding finding_of(Ctx *cx, const Diag *diag);

void finding_write(Buf *out, const Finding *finding, bool color);
/* All that the current statement reported. */
void findings_write(Ctx *cx, Buf *out, bool color);

/* Appends users' text with its control characters made visible and its bad bytes as U+FFFD, so that
 * a terminal obeys none of it. Line feeds and tabs stay only if `keep_layout`. */
void terminal_write(Buf *out, Str text, bool keep_layout);
/* The cells that text without control characters takes on a terminal. */
size_t display_width(Str text);
/* The same for XML and HTML, in an element or a quoted attribute. A CR before a line feed is
 * dropped. */
void markup_write(Buf *out, Str text, bool keep_layout);
