/* Runs a statement's plans, and hands over the rows of each sink. It writes no table itself. */
#pragma once

#include <stdatomic.h>

#include "analyzer/plan/statement.h"
#include "backends/storage/storage.h"

typedef struct Interpretation {
    Warehouse *warehouse;
    unsigned threads;    /* 0: one for each core */
    size_t memory_limit; /* 0: most of the machine's */
    bool allow_exec;     /* TRANSFORM may start its script */
    bool no_rewrites;    /* PROFILE_MINIMAL in place of PROFILE_BEST */
    /* If given, this plan runs, and its operators receive their actual rows and times. */
    const struct Optimized *analyzed;
    const atomic_int *cancelled; /* may be NULL */
    /* Called on the caller's thread with the Sink's columns, reducer by reducer. The batch need
     * only last for the call. False stops the statement; the callee has reported why. */
    bool (*emit)(void *data, uint32_t sink, uint32_t reducer, const Batch *batch);
    void *data;

    uint64_t join_rows; /* out: the rows that all joins put out */
} Interpretation;

/* Optimizes the bound statement and runs it. False if it failed, which is reported, or was stopped.
 */
bool interpret_statement(Ctx *cx, const Statement *bound, Interpretation *how);
