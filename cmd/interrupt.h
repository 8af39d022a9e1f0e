/* Lets work that has temporary files stop in good order when it is asked to. */
#pragma once

#include <signal.h>

enum { STATUS_SIGNAL = 128 };

/* From now on SIGINT, SIGTERM and SIGHUP only set the result to their number. */
volatile sig_atomic_t *interrupt_catch(void);
