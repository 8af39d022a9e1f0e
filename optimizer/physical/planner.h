/* What the parts of the physical planner share. */
#pragma once

#include "analyzer/catalog/settings.h"
#include "optimizer/cost/estimate.h"
#include "optimizer/physical/physical.h"

/* A scan that is filtered by the keys of a join's other side. */
typedef struct Reduction {
    const Operator *source, *scan;
} Reduction;

typedef struct Planner {
    Ctx *cx;
    bool predicts_hive;
    Engine engine;
    Physical *physical;
    const Sink *sink; /* the one being planned, or NULL */
    VEC(Reduction) reductions;
} Planner;

Engine engine_of(const Ctx *cx);
/* Adds to the operator's note, and returns the operator. */
Operator *with_note(Ctx *cx, Operator *op, const char *format, ...) PRINTF_LIKE(3, 4);

/* lower.c: `wanted` are the columns that the consumer reads. */
Operator *lower(Planner *planner, const Plan *plan, ColSet wanted);
Operator *new_step(Planner *planner, const Plan *plan, Phase phase, ColSet wanted,
                   Operator *const *inputs, uint32_t input_count);
Operator *new_exchange(Planner *planner, Operator *input, EdgeKind kind, Exprs partition_by,
                       SortKeys order_by);
/* Ascending, as a shuffle for a join or a grouping sorts. */
SortKeys ascending_keys(Ctx *cx, Exprs values);
void set_rows(Ctx *cx, Operator *op, double rows);
/* How many tasks run the operator. */
double task_count(Ctx *cx, const Operator *op);

/* join.c, aggregate.c, sink.c, fetch.c */
Operator *lower_join(Planner *planner, const PlanJoin *join, ColSet wanted, ColSet needed);
Operator *lower_aggregate(Planner *planner, const PlanAggregate *aggregate, ColSet wanted,
                          ColSet needed);
Operator *lower_sink(Planner *planner, const Sink *sink);
bool is_fetch_only(Ctx *cx, const Statement *statement);
bool gathers_column_statistics(const Ctx *cx, const Sink *sink);
/* These two need the vertices. */
bool merges_small_files(const Ctx *cx, const Operator *root);
void note_files_written(Ctx *cx, Operator *root);

/* map_join.c */
typedef struct MapJoinChoice {
    uint32_t build;
    double bytes;
    const char *obstacle; /* NULL for a map join */
    uint32_t conditional_jobs;
} MapJoinChoice;

/* Each task holds only one of `buckets` parts. */
MapJoinChoice choose_map_join(Planner *planner, JoinKind kind, Operator *const *inputs,
                              uint32_t smaller, uint32_t buckets);
/* What became of the join's hints, or NULL. */
const char *hint_note(const Planner *planner, Operator *const *inputs, const MapJoinChoice *choice);
bool can_be_held(JoinKind kind, uint32_t side);
bool is_map_join(const Operator *op);
double hash_table_bytes(const Operator *input);
/* Through filters and projections only; otherwise NULL. */
const PlanScan *scan_beneath(const Operator *op);

/* reuse.c */
typedef struct Bucketing {
    const PlanScan *scan;
    uint32_t count; /* 0 unless every bucket column is among the keys */
    bool is_exact;  /* and there is no other key */
    bool is_sorted; /* by the keys */
} Bucketing;

Bucketing bucketing_on(Planner *planner, Operator *input, Exprs keys);
/* The exchange beneath that can be made to serve these keys too, or NULL. */
Operator *reusable_shuffle(Planner *planner, Operator *input, Exprs keys, bool needs_one_reducer);
bool is_grouped_by(Planner *planner, Operator *input, Exprs keys);
bool is_joined_on(Planner *planner, Operator *input, Exprs keys);
Exprs sort_values(Ctx *cx, SortKeys keys);

/* run_time_pruning.c, sharing.c, jobs.c */
void plan_run_time_pruning(Planner *planner, Operator *join);
void find_shared_work(Ctx *cx, Physical *physical);
void chain_jobs(Ctx *cx, Physical *physical);

/* vertices.c */
void assign_vertices(Planner *planner);
