/* Running bound calls. Constant folding, partition pruning and the interpreter all come here. */
#pragma once

#include "analyzer/functions/function.h"
#include "analyzer/types/value_text.h"

/* One thread's surroundings. A copy with other arenas and another seed serves another thread. */
typedef struct Eval {
    Arena *arena;       /* results; may be reset between batches */
    Arena *state_arena; /* what call sites and aggregates keep; outlives them */
    HiveVersions version;
    const struct Settings *settings;
    /* The caller fills these three before it runs a FUNCTION_QUERY_CONSTANT. */
    Int128 now; /* nanoseconds since 1970 in UTC; eval_init reads hive.test.currenttimestamp */
    Str database, user;
    uint64_t random;  /* the state behind rand() with no seed, and uuid() */
    const Zone *zone; /* use eval_zone */
    bool zone_found;
    /* The first run-time error, in state_arena, or NULL. After one, results mean nothing. */
    const char *error;
} Eval;

/* With both arenas cx->arena, the database "default" and no clock read. Cheap. */
void eval_init(Eval *eval, Ctx *cx);
/* The session's time zone, found on first use. */
const Zone *eval_zone(Eval *eval);
/* Records a run-time error, unless there is one, and returns NULL_VALUE. */
Value eval_fail(Eval *eval, const char *format, ...) PRINTF_LIKE(2, 3);

/* One call in one thread. Start it as {eval, call} and keep it between rows and batches. */
struct CallSite {
    Eval *eval;
    const BoundCall *call;
    void *state; /* a compiled pattern, say */
};

/* A scalar call. The arguments have the call's parameter types; the result may point into them. */
Value call_value(CallSite *site, const Value *args);
Vector call_batch(CallSite *site, const Vector *args, size_t rows);
/* A table function on one input row. */
void call_table(CallSite *site, const Value *args, RowSink emit, void *data);

/* A group's state starts as state_size zero bytes, aligned to 16, and may be moved. What more it
 * needs comes from the Eval's state_arena. DISTINCT is the caller's job. */
struct Aggregate {
    size_t state_size;
    /* Adds each row to the state at states[row] + offset. */
    void (*update)(CallSite *site, const Vector *args, size_t rows, char *const *states,
                   size_t offset);
    /* Adds the rows of `from`, which follow those of `into`. May borrow from its arena. */
    void (*merge)(CallSite *site, void *into, const void *from);
    /* The result so far; more rows may follow, as in a growing window. */
    Value (*finish)(CallSite *site, void *state);
};
