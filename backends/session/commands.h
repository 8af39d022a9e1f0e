/* What Hive's client handles itself: SET, RESET, ADD, `source`, dfs and the like. */
#pragma once

#include "backends/session/session.h"

bool is_command(const Ast *statement);

/* Checks a command and lets it take effect on the session. Those that need the world, dfs and `!`,
 * are left to the executor. For `source`, gives the text to go through next. */
void command_compile(Session *session, Outcome *outcome, SourceId *sourced);
