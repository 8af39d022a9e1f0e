/* Jump targets and the stack bound behind guard.h. */
#include "ast/base/guard.h"

#include <pthread.h>
#include <stdlib.h>

#include "ast/base/limits.h"

static uintptr_t thread_stack_floor(void)
{
    /* Asking costs a read of /proc on the main thread, so each thread asks once. */
    static _Thread_local uintptr_t floor;
    pthread_attr_t attributes;
    if (floor || pthread_getattr_np(pthread_self(), &attributes) != 0)
        return floor;
    void *lowest;
    size_t size;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    floor = (uintptr_t)lowest + LIMIT_STACK_RESERVE_BYTES;
    return floor;
}

GuardResult guard_run(Guard *guard, void (*work)(void *data), void *data)
{
    jmp_buf target;
    jmp_buf *outer = guard->target;
    guard->stack_floor = thread_stack_floor();
    guard->target = &target;
    if (setjmp(target) == 0) {
        work(data);
        guard->result = GUARD_OK;
    }
    guard->target = outer;
    return guard->result;
}

void guard_fail(Guard *guard, GuardResult result)
{
    if (!guard || !guard->target)
        abort();
    guard->result = result;
    longjmp(*guard->target, 1);
}
