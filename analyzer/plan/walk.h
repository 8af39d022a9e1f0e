/* The one walker and the one rewriter of plans. A pass handles its own kinds and delegates the
 * rest. */
#pragma once

#include "analyzer/plan/plan.h"

typedef const Plan *PlanMapper(void *data, const Plan *plan);

/* These return the node itself if nothing changed. */
const Plan *plan_with_inputs(Ctx *cx, const Plan *plan, const Plan *const *inputs);
const Plan *plan_with_input(Ctx *cx, const Plan *plan, const Plan *input);
const Plan *plan_map_inputs(Ctx *cx, const Plan *plan, PlanMapper *map, void *data);
/* Replaces the plans of the subqueries in the node's own expressions. */
const Plan *plan_map_subqueries(Ctx *cx, const Plan *plan, PlanMapper *map, void *data);
/* Replaces each of the node's own expressions. */
const Plan *plan_map_exprs(Ctx *cx, const Plan *plan, ExprMapper *map, void *data);

/* Visits each of the node's own expressions. */
void plan_each_expr(const Plan *plan, void (*visit)(void *data, const Expr *expr), void *data);
/* The columns that the node itself reads. */
ColSet plan_reads(Ctx *cx, const Plan *plan);

typedef WalkAction PlanVisitor(void *data, const Plan *plan);

/* Visits the node and then all beneath it, subqueries included, but not the plans behind
 * references. Returns false if the visitor stopped. */
bool plan_walk(Ctx *cx, const Plan *plan, PlanVisitor *visit, void *data);
/* A visitor that stops at the first node of a kind; its data is that PlanKind. */
PlanVisitor plan_stop_at_kind;

/* A copy in which every column that the plan defines has a fresh id. `renamed` starts empty, and
 * then maps each old id to an expression of the new one. */
const Plan *plan_copy(Ctx *cx, const Plan *plan, ColumnMap *renamed);
ColumnId column_renamed(const ColumnMap *renamed, ColumnId id);
