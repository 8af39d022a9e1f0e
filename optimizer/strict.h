/* The strict checks that Hive makes on the optimized plan. */
#pragma once

#include "optimizer/rules/rule.h"

/* Reports each scan without a partition filter. Hive looks right after pruning, and so also at
 * scans that LIMIT 0 or an empty join partner later removes. */
void check_partition_filters(const Optimizer *optimizer);
/* Reports each join without a key, and each OFFSET without an order. */
void check_final_plan(Ctx *cx, const Statement *statement);
bool statement_has_cross_product(Ctx *cx, const Statement *statement);
/* Its data is the context. */
PlanVisitor stop_at_cross_product;
