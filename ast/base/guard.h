/* The one non-local exit: exhausted memory or stack unwinds to the nearest guard_run. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { GUARD_OK, GUARD_OUT_OF_MEMORY, GUARD_TOO_DEEP } GuardResult;

/* Belongs to one thread at a time. Zero is a valid initial state. */
typedef struct Guard {
    jmp_buf *target;
    uintptr_t stack_floor;
    GuardResult result;
} Guard;

/* Calls work(data) and says how it ended. Calls nest. No lock or library frame may lie between
 * this call and an allocation. */
GuardResult guard_run(Guard *guard, void (*work)(void *data), void *data);

/* Leaves the innermost guard_run; outside of any, aborts. */
_Noreturn void guard_fail(Guard *guard, GuardResult result);

/* Every function that recurses on users' input calls this first. */
static inline void guard_check_depth(Guard *guard)
{
    if ((uintptr_t)__builtin_frame_address(0) < guard->stack_floor)
        guard_fail(guard, GUARD_TOO_DEEP);
}
