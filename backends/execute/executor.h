/* Carries out compiled statements against a warehouse: the part of a SESSION_RUN session that
 * touches data. Each statement is one transaction. */
#pragma once

#include <stdatomic.h>

#include "backends/session/session.h"
#include "backends/storage/warehouse.h"

typedef struct ResultColumn {
    Str name, label; /* the label is the header that Hive's CLI prints */
    const Type *type;
} ResultColumn;
typedef VEC(ResultColumn) ResultColumns;

/* Takes the rows of queries, SHOW, DESCRIBE and the like, as they come. A statement may still fail
 * after some. The columns last until the statement ends, a row only during the call. */
typedef struct ResultListener {
    void (*begin)(void *data, Session *session, ResultColumns columns);
    /* Each cell is the text that Hive's CLI prints, or absent for NULL. False stops the statement.
     */
    bool (*row)(void *data, Session *session, const Str *cells);
    void *data;
} ResultListener;

extern const ResultListener RESULTS_IGNORED;

typedef struct Executor {
    ResultListener results;
    unsigned threads;            /* 0: one for each core */
    size_t memory_limit;         /* 0: most of the machine's */
    bool allow_exec;             /* `!` and TRANSFORM may start programs */
    bool no_rewrites;            /* queries run with as little optimizing as can be */
    bool analyzes;               /* every statement runs as under EXPLAIN ANALYZE */
    const atomic_int *cancelled; /* may be NULL */

    Warehouse warehouse;   /* opened and closed by the owner */
    uint64_t join_rows;    /* of the last statement */
    uint64_t changed_rows; /* likewise: those inserted, updated or deleted */
} Executor;

/* What SHOW CREATE TABLE prints. */
Str table_definition(Ctx *cx, const Table *table);

/* For SessionConfig's execute. */
bool executor_execute(Executor *executor, Session *session, Outcome *outcome);
