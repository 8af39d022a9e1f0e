/* Diagnostics are data: a code, a place, a message and perhaps a hint. Report once, where the
 * problem is understood, then return NULL or false. */
#pragma once

#include "ast/base/source.h"

typedef struct Ctx Ctx;

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

typedef enum {
#define DIAGNOSTIC(code, rule, severity, hive_code) DIAG_##code,
#include "ast/base/diagnostics.def"
#undef DIAGNOSTIC
    DIAG_CODE_COUNT
} DiagCode;

typedef struct Diag {
    DiagCode code;
    Severity severity; /* an error means that Hive refuses the statement */
    int hive_code;     /* Hive's error number, or 0; starts as the code's own */
    Span span;
    const char *message; /* lower case first, no full stop, users' names in `backticks` */
    const char *hint;    /* how to mend it, or NULL */
    /* A certain fix: this text in place of that span. No text, no fix. */
    Span fix_span;
    const char *fix_text;
} Diag;
typedef VEC(Diag *) Diags;

/* Adds a diagnostic to the current statement. The caller may still adjust it. */
Diag *diag_report(Ctx *cx, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);
void diag_hint(Ctx *cx, Diag *diag, const char *format, ...) PRINTF_LIKE(3, 4);

/* The first error since `mark`, a count of cx->diags taken earlier (0: all), or NULL. */
const Diag *diag_first_error(const Ctx *cx, uint32_t mark);
/* Forgets what was reported since the mark, after an attempt that may fail. */
void diag_rewind(Ctx *cx, uint32_t mark);

/* The lint rule that a code belongs to, such as "compile-error". */
const char *diag_rule(DiagCode code);
int diag_hive_code(DiagCode code);
const char *severity_name(Severity severity);
