/* The life cycle of a context. */
#include "ast/base/ctx.h"

void ctx_init(Ctx *cx, HiveVersions version)
{
    *cx = (Ctx){.version = version};
    cx->arena = &cx->statement_memory;
    cx->script_arena = &cx->script_memory;
    arena_init(cx->arena, &cx->guard);
    arena_init(cx->script_arena, &cx->guard);
    cx->sources.arena = cx->script_arena;
}

void ctx_release(Ctx *cx)
{
    arena_release(&cx->statement_memory);
    arena_release(&cx->script_memory);
}

void ctx_begin_statement(Ctx *cx)
{
    cx->arena = &cx->statement_memory;
    arena_reset(cx->arena);
    cx->diags = (Diags){0};
    cx->columns = NULL;
}

bool ctx_protect(Ctx *cx, Span span, void (*work)(void *data), void *data)
{
    GuardResult result = guard_run(&cx->guard, work, data);
    if (result == GUARD_OK)
        return true;
    ctx_begin_statement(cx);
    if (result == GUARD_TOO_DEEP)
        diag_report(cx, DIAG_LIMIT_EXCEEDED, span, "the statement is nested too deeply");
    else
        diag_report(cx, DIAG_OUT_OF_MEMORY, span, "out of memory");
    return false;
}
