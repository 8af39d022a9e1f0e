/* What the parts of the physical planner share. */
#pragma once

#include "analyzer/catalog/settings.h"
#include "optimizer/cost/estimate.h"
#include "optimizer/physical/physical.h"

typedef struct Planner {
    Ctx *cx;
    Profile profile;
    Physical *physical;
    const Sink *sink; /* the one being planned, or NULL */
} Planner;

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

/* join.c, aggregate.c, sink.c */
Operator *lower_join(Planner *planner, const PlanJoin *join, ColSet wanted, ColSet needed);
Operator *lower_aggregate(Planner *planner, const PlanAggregate *aggregate, ColSet wanted,
                          ColSet needed);
Operator *lower_sink(Planner *planner, const Sink *sink);
bool is_fetch_only(Ctx *cx, const Statement *statement);

/* vertices.c */
void assign_vertices(Ctx *cx, Physical *physical);
