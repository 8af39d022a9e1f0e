/* One client's connection. */
#pragma once

#include "backends/server/engine.h"
#include "backends/server/passwords.h"

/* Answers until the connection ends or breaks a rule. Its sessions and operations end with it. The
 * socket stays open. */
void service_run(Engine *engine, const Passwords *passwords, int socket);
