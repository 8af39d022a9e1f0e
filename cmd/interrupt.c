/* A handler can reach nothing but a global. */
#include "cmd/interrupt.h"

#include <signal.h>
#include <stddef.h>

_Static_assert(ATOMIC_INT_LOCK_FREE == 2, "a handler may touch only lock-free atomics");
static atomic_int interrupted;

static void note_signal(int number)
{
    interrupted = number;
}

atomic_int *interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = note_signal};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, NULL);
    return &interrupted;
}
