/* One operation in its turn: the statement's way through the client's session. For engine.c. */
#pragma once

#include "backends/server/engine.h"

SessionConfig statement_config(Client *client);

/* Fills in the operation's rows, log and failure; or finds that it needs to be alone, and does
 * nothing. */
void statement_run(Operation *operation);
