/* A compiled query or DML statement: plans, and where their rows go. */
#pragma once

#include "analyzer/plan/walk.h"

/* Whether there are columns among them that cannot be listed. */
bool outputs_are_open(const Ctx *cx, OutputColumns columns);
/* The header that Hive's CLI prints. */
Str output_label(Ctx *cx, const OutputColumn *column);

typedef enum {
    SINK_RESULT,
    SINK_DIRECTORY,
    SINK_INSERT, /* the table's columns in their types, then its dynamic partition columns */
    SINK_DELETE, /* ROW__ID, then the partition columns; an UPDATE is this and an insert */
    SINK_CHECK,  /* its rows go nowhere: computing them fails if a MERGE matches a row twice */
} SinkKind;

typedef struct Sink {
    SinkKind kind;
    Span span;
    const Plan *plan;
    OutputColumns columns;
    OutputColumns selected; /* an INSERT's select list, before it was fitted to the table */

    const Table *table;
    StrVec static_partition; /* the values of the first partition columns; may hold placeholders */
    uint32_t dynamic_count;  /* how many partition columns follow those */
    bool overwrite, if_not_exists;
    bool is_reinserted; /* it deletes the old versions of updated rows */
    bool is_fitted; /* false if the table or the query is open, so that columns cannot be paired */
    const AstDestination *destination; /* NULL for UPDATE, DELETE, MERGE and CREATE ... AS */
} Sink;

typedef struct Statement {
    Span span;
    VEC(Sink) sinks;
    SharedPlans shared; /* each after those that it references */
    VEC(const AstHint *) hints;
    bool bypasses_cbo; /* Hive plans it without its cost-based optimizer */
    bool has_unknowns; /* it reads an open table, an unknown function or a valueless variable */
} Statement;

/* Walks the shared plans, once each, and then the sinks' plans. */
bool statement_walk(Ctx *cx, const Statement *statement, PlanVisitor *visit, void *data);
ColSet sink_reads(Ctx *cx, const Sink *sink);
