/* Checks the invariants of plans. Debug builds do so after binding and after every rule. */
#pragma once

#include "analyzer/plan/statement.h"

/* What is wrong, or NULL: every column that is read comes from an input or an enclosing query,
 * predicates are boolean, the sides of a join share no id, and each sink finds its columns. */
const char *statement_validate(Ctx *cx, const Statement *statement);
