/* The interactive shell of `hqlc run`: line editing, history and completion. */
#pragma once

#include <stdatomic.h>

#include "cmd/script_options.h"

/* Reads statements from the terminal and runs them in the open driver's session, until the input
 * ends or one quits. `interrupted` is cleared before each. False if there is no line editor. */
bool shell_run(Cli *cli, Driver *driver, atomic_int *interrupted);
