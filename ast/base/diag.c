/* Collects a statement's diagnostics. */
#include "ast/base/diag.h"

#include "ast/base/ctx.h"
#include "ast/base/limits.h"

static const struct {
    const char *rule;
    Severity severity;
    int hive_code;
} CODES[] = {
#define DIAGNOSTIC(code, rule, severity, hive_code) {rule, SEVERITY_##severity, hive_code},
#include "ast/base/diagnostics.def"
#undef DIAGNOSTIC
};

static bool is_reported(const Ctx *cx, const Diag *diag)
{
    VEC_FOREACH (earlier, cx->diags) {
        const Diag *other = *earlier;
        if (other->code == diag->code && memcmp(&other->span, &diag->span, sizeof(Span)) == 0 &&
            strcmp(other->message, diag->message) == 0)
            return true;
    }
    return false;
}

Diag *diag_report(Ctx *cx, DiagCode code, Span span, const char *format, ...)
{
    Diag *diag = ARENA_NEW(cx->arena, Diag);
    va_list arguments;
    va_start(arguments, format);
    diag->message = str_vformat(cx->arena, format, arguments).data;
    va_end(arguments);
    diag->code = code;
    diag->severity = CODES[code].severity;
    diag->hive_code = CODES[code].hive_code;
    diag->span = span;

    /* One piece of text may be compiled twice, as a CTE is. The limit never hides a refusal. */
    bool has_room = cx->diags.count < LIMIT_STATEMENT_DIAGNOSTICS ||
                    (diag->severity == SEVERITY_ERROR && !diag_first_error(cx, 0));
    if (has_room && !is_reported(cx, diag))
        vec_push(cx->arena, &cx->diags, diag);
    return diag;
}

void diag_hint(Ctx *cx, Diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag->hint = str_vformat(cx->arena, format, arguments).data;
    va_end(arguments);
}

const Diag *diag_first_error(const Ctx *cx, uint32_t mark)
{
    for (uint32_t i = mark; i < cx->diags.count; i++)
        if (cx->diags.items[i]->severity == SEVERITY_ERROR)
            return cx->diags.items[i];
    return NULL;
}

void diag_rewind(Ctx *cx, uint32_t mark)
{
    cx->diags.count = mark;
}

const char *diag_rule(DiagCode code)
{
    return CODES[code].rule;
}

int diag_hive_code(DiagCode code)
{
    return CODES[code].hive_code;
}

const char *severity_name(Severity severity)
{
    static const char *const NAMES[] = {"note", "warning", "error"};
    return NAMES[severity];
}
