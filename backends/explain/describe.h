/* The words for each kind of node. */
#pragma once

#include "backends/explain/expr_text.h"
#include "backends/explain/view.h"

typedef struct Describer {
    Ctx *cx;
    Buf text;
    ExprPrinter printer;
    ColumnMap names; /* of the columns that have none of their own */
    uint32_t unnamed_count;
    ColSet joined; /* what the condition of the join at hand reads */
} Describer;

/* A describer must not move. */
void describer_init(Describer *describer, Ctx *cx);

/* Fills in the title, the detail and the note. `op` may be NULL. False if the node is not worth a
 * line: it only renames columns, or only drops NULL keys. Inputs must be described first. */
bool describe_plan(Describer *describer, const Plan *plan, const Operator *op, ViewNode *node);
void describe_exchange(Describer *describer, const Operator *exchange, ViewNode *node);
void describe_sink(Describer *describer, const Sink *sink, ViewNode *node);
void describe_shared(const SharedPlan *shared, ViewNode *node);
