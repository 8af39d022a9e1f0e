/* All the state of one script on one thread. Threads with separate contexts are independent. */
#pragma once

#include "ast/base/buffer.h"
#include "ast/base/diag.h"
#include "ast/base/version.h"

struct Ctx {
    Arena *arena;        /* trees, plans and diagnostics: reset for each statement */
    Arena *script_arena; /* catalog, settings and sources: lives as long as the context */
    Guard guard;
    HiveVersions version;
    Sources sources;
    Diags diags;

    /* Filled by the layers above. */
    struct Settings *settings;
    struct Catalog *catalog;
    struct Columns *columns; /* the current statement's column ids */

    Arena statement_memory, script_memory;
};

/* A context must not move after this call. */
void ctx_init(Ctx *cx, HiveVersions version);
void ctx_release(Ctx *cx);
/* Drops the last statement's trees and diagnostics. */
void ctx_begin_statement(Ctx *cx);

/* Calls work(data). If memory or stack runs out, drops everything in the statement arena, reports
 * that at `span` and returns false. */
bool ctx_protect(Ctx *cx, Span span, void (*work)(void *data), void *data);

static inline bool ctx_has(const Ctx *cx, Behaviour behaviour)
{
    return cx->version & behaviour;
}

static inline void ctx_check_depth(Ctx *cx)
{
    guard_check_depth(&cx->guard);
}

#define NEW(cx, Type) ARENA_NEW((cx)->arena, Type)
#define NEW_ARRAY(cx, Type, count) ARENA_ARRAY((cx)->arena, Type, count)
