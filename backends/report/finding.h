/* Diagnostics as a person reads them:
 *
 *   q.hql:3:8: error: no column `nmae` [compile-error, Hive error 10004]
 *       3 | SELECT nmae FROM t
 *         |        ^^^^
 *         = did you mean `name`?
 */
#pragma once

#include "ast/base/ctx.h"
#include "backends/report/safe_text.h"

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
