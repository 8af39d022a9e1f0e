/* Lets work that has temporary files stop in good order when it is asked to. */
#pragma once

#include <stdatomic.h>

enum { STATUS_SIGNAL = 128 };

/* From now on SIGINT, SIGTERM and SIGHUP only set the result to their number. */
atomic_int *interrupt_catch(void);
