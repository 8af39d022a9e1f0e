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

bool produce(Run *run, const Operator *op, Demand demand);
/* The input that does the work: exchanges and partial steps are skipped. */
const Operator *input_of(const Operator *op, uint32_t index);

/* Runs an operator through some expressions, and keeps their values. NULL after a failure. */
Collector *collect_values(Run *run, const Operator *op, Exprs values, Demand demand);
/* A stage that computes expressions of its input. */
Stage *compute_stage(Run *run, ColSet input, Exprs values, Stage *next, Span span);
Exprs columns_as_exprs(Ctx *cx, ColSet columns, Span span);

bool produce_scan(Run *run, const Operator *op, Demand demand);
bool produce_values(Run *run, const Operator *op, Demand demand);
bool produce_reference(Run *run, const Operator *op, Demand demand);
bool produce_filter(Run *run, const Operator *op, Demand demand);
bool produce_project(Run *run, const Operator *op, Demand demand);
bool produce_union(Run *run, const Operator *op, Demand demand);
bool produce_limit(Run *run, const Operator *op, Demand demand);
bool produce_join(Run *run, const Operator *op, Demand demand);
bool produce_aggregate(Run *run, const Operator *op, Demand demand);
bool produce_window(Run *run, const Operator *op, Demand demand);
bool produce_sort(Run *run, const Operator *op, Demand demand);
bool produce_generate(Run *run, const Operator *op, Demand demand);
bool produce_transform(Run *run, const Operator *op, Demand demand);

/* Pushes batches that are at hand. */
bool replay_batches(Run *run, Batches batches, Stage *consumer);
/* A stage that turns batches with the listed columns, in that order, into the operator's layout. */
Stage *arrange_stage(Run *run, ColumnIds listed, const Operator *op, Stage *next);
