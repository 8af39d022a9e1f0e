/* What an EXPLAIN statement prints. */
#pragma once

#include "backends/session/session.h"

/* For an outcome that compiled. Without `explain` in it, as for a plain EXPLAIN. Reports a form
 * that hqlc cannot give. */
void explain_statement(Ctx *cx, Buf *out, const Outcome *outcome);
