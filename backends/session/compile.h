/* From one parsed statement to its plans and its change to the catalog. */
#pragma once

#include "backends/session/session.h"
#include "grammar/parser.h"

ParseOptions session_parse_options(const Session *session);

/* Fills in the outcome of anything but a command. What is wrong is in cx->diags. */
void compile_statement(Session *session, Outcome *outcome);

/* Whether the statement is carried out: an EXPLAIN is not, unless it is EXPLAIN ANALYZE. */
bool outcome_takes_effect(const Outcome *outcome);

/* Its bound statement, or else the body of the view that it defines; or NULL. */
static inline const Statement *outcome_query(const Outcome *outcome)
{
    return !outcome->bound && outcome->ddl ? outcome->ddl->view_query : outcome->bound;
}
