/* Where each kind of node keeps its expressions and its column ids. The walker, the rewriter and
 * the copier all derive from these two lists. */
#pragma once

#include "analyzer/plan/plan.h"

/* Room for a node of any kind. */
typedef union AnyPlan {
    Plan base;
#define PLAN_NODE(KIND, Struct, accessor) Struct accessor;
#include "analyzer/plan/plans.def"
#undef PLAN_NODE
} AnyPlan;

/* Copies the node and its arrays, so that its slots can be written. */
void plan_detach(Ctx *cx, const Plan *plan, AnyPlan *copy);

/* Visits the place of each expression. A visitor may write only to a detached node. */
void plan_expr_slots(AnyPlan *node, void (*visit)(void *data, const Expr **slot), void *data);
/* Visits the place of each id that the node defines, but for a scan's. */
void plan_defined_slots(AnyPlan *node, void (*visit)(void *data, ColumnId *slot), void *data);
