/* One operation in its turn: the statement's way through the client's session.  */
#pragma once

#include "backends/server/engine.h"

SessionConfig statement_config(Client *client);

/* Fills in the operation's rows, log and failure; or finds that it needs to be alone, and does
 * nothing. */
void statement_run(Operation *operation);

/* For Operation.work: carries out the configuration of a new session, which the parts of a JDBC URL
 * become. The data is a StrVec of names and values in turn. */
void statement_configure(Operation *operation, Ctx *cx);

/* A guess, as a handle must say whether rows will come while its statement may still be waiting. */
bool statement_seems_a_query(Str statement);
