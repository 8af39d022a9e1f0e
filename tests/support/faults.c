/* Linked into faulty_hqlc, between hqlc and the C library. HQLC_FAULT says what goes wrong:
 *
 *   memory N   the Nth allocation fails, be it from an arena or jansson's
 *   disk N     the disk is full from the Nth operation on
 *   kill N     the process gets SIGKILL at the Nth operation on the disk
 *
 * With N = 0 nothing does, and the number of chances is the last line of standard error. */
#include <errno.h>
#include <jansson.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { FAULT_NONE, FAULT_MEMORY, FAULT_DISK, FAULT_KILL } Fault;

static Fault fault;
static long chosen;
static _Atomic long chances;

/* Declares both ends of the linker's --wrap. */
#define WRAPPED(Result, name, ...)                                                                 \
    Result real_##name(__VA_ARGS__) __asm__("__real_" #name);                                      \
    Result faulty_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                    \
    Result faulty_##name(__VA_ARGS__)

static bool lacks_memory(void)
{
    if (fault != FAULT_MEMORY || ++chances != chosen)
        return false;
    errno = ENOMEM;
    return true;
}

static void may_be_killed(void)
{
    if (fault == FAULT_KILL && ++chances == chosen)
        raise(SIGKILL);
}

static bool lacks_room(void)
{
    may_be_killed();
    if (fault != FAULT_DISK || ++chances < chosen || !chosen)
        return false;
    errno = ENOSPC;
    return true;
}

WRAPPED(void *, malloc, size_t size)
{
    return lacks_memory() ? NULL : real_malloc(size);
}

WRAPPED(void *, calloc, size_t count, size_t size)
{
    return lacks_memory() ? NULL : real_calloc(count, size);
}

/* Writes come in parts, so that a fault can leave half a record. */
WRAPPED(ssize_t, write, int descriptor, const void *data, size_t size)
{
    enum { SMALLEST_PART = 64 };
    return lacks_room() ? -1 : real_write(descriptor, data, size > SMALLEST_PART ? size / 2 : size);
}

WRAPPED(int, fsync, int descriptor)
{
    return lacks_room() ? -1 : real_fsync(descriptor);
}

WRAPPED(int, mkdir, const char *path, mode_t mode)
{
    return lacks_room() ? -1 : real_mkdir(path, mode);
}

WRAPPED(int, rename, const char *from, const char *to)
{
    return lacks_room() ? -1 : real_rename(from, to);
}

WRAPPED(int, remove, const char *path)
{
    may_be_killed();
    return real_remove(path);
}

WRAPPED(int, unlink, const char *path)
{
    may_be_killed();
    return real_unlink(path);
}

__attribute__((constructor)) static void choose_fault(void)
{
    const char *text = getenv("HQLC_FAULT"), *number = text ? strchr(text, ' ') : NULL;
    if (!number)
        return;
    fault = text[0] == 'm' ? FAULT_MEMORY : text[0] == 'd' ? FAULT_DISK : FAULT_KILL;
    chosen = strtol(number, NULL, 10);
    json_set_alloc_funcs(malloc, free); /* so that they are the ones above */
}

__attribute__((destructor)) static void tell_chances(void)
{
    if (fault && !chosen)
        fprintf(stderr, "%ld\n", (long)chances);
}
