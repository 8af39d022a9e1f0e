/* The strict checks that Hive makes on the optimized plan. */
#pragma once

#include "optimizer/rules/rule.h"

/* Reports each scan of a partitioned table without a partition filter, and each join without a key.
 */
void check_strict_mode(const Optimizer *optimizer);
bool statement_has_cross_product(Ctx *cx, const Statement *statement);
