/* Each kind of operator runs by pushing its rows, laid out by Operator.output, into a consumer. All
 * of these return false after a failure. */
#pragma once

#include "backends/interpreter/program.h"

/* The keys of a join's hash table, offered to the scans beneath its other side so that they can
 * drop rows that will find no partner. */
typedef struct KeyFilter {
    const struct KeyFilter *next;
    ColumnId column;
    const struct JoinTable *table;
} KeyFilter;

typedef struct Demand {
    Stage *consumer;
    const KeyFilter *filters;
    const Expr *predicate; /* for a scan, the filter right above it */
    bool observes_order;   /* something above takes the first rows, or lists them */
} Demand;

/* The rows of a shared plan, which has run. */
typedef struct SharedRows {
    ColSet columns;
    Collector *collector;
} SharedRows;

typedef bool Producer(Run *run, const Operator *op, Demand demand);
/* Calls the producer for the operator's kind. */
Producer produce;

/* Runs an operator through some expressions, and keeps their values. NULL after a failure. */
Collector *collect_values(Run *run, const Operator *op, Exprs values, Demand demand);
/* A stage that computes expressions of its input. */
Stage *compute_stage(Run *run, ColSet input, Exprs values, Stage *next, Span span);
Exprs columns_as_exprs(Ctx *cx, ColSet columns, Span span);

Producer produce_scan;
Producer produce_values;
Producer produce_reference;
Producer produce_filter;
Producer produce_project;
Producer produce_union;
Producer produce_limit;
Producer produce_join;
Producer produce_aggregate;
Producer produce_window;
Producer produce_sort;
Producer produce_generate;
Producer produce_transform;

/* Pushes batches that are at hand. */
bool replay_batches(Run *run, Batches batches, Stage *consumer);
/* A stage that turns batches with the listed columns, in that order, into the operator's layout. */
Stage *arrange_stage(Run *run, ColumnIds listed, const Operator *op, Stage *next);
