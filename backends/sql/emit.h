/* A plan as HiveQL, so that a cluster can run it. */
#pragma once

#include "backends/session/session.h"

/* Appends the statement with the plan in place of its query, and a semicolon. One without a plan,
 * or whose plan HiveQL cannot say, is written as it was, after a comment that says why. */
void emit_statement(Ctx *cx, Buf *out, const Outcome *outcome);
