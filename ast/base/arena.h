/* Memory that belongs to a lifetime. Allocation never returns NULL: it leaves through the guard. */
#pragma once

#include <stddef.h>
#include <string.h>

#include "ast/base/guard.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#define ARENA_RED_ZONE 16
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ARENA_RED_ZONE 0
#endif

#define ARENA_ALIGNMENT 16
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A cap on the memory that several arenas hold together, on any threads. */
typedef struct MemoryBudget {
    _Atomic size_t used;
    size_t limit;
} MemoryBudget;

typedef struct Arena {
    char *next, *end;
    struct ArenaChunk *chunks;
    struct ArenaCleanup *cleanups;
    size_t reserved; /* bytes held from the system */
    Guard *guard;
    MemoryBudget *budget; /* or NULL */
} Arena;

void arena_init(Arena *arena, Guard *guard);
/* Runs the cleanups and forgets every allocation, but keeps a chunk for the next use. */
void arena_reset(Arena *arena);
/* Runs the cleanups and gives all memory back. The arena stays usable. */
void arena_release(Arena *arena);
/* Calls cleanup(data) at the next reset or release, latest first. */
void arena_defer(Arena *arena, void (*cleanup)(void *data), void *data);
/* An arena that can be reset by itself, and is released with the outer one. */
Arena *arena_inside(Arena *outer);

void *arena_alloc_in_new_chunk(Arena *arena, size_t size);

static inline size_t arena_footprint(size_t size)
{
    return (size + ARENA_RED_ZONE + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

/* Uninitialized bytes. */
static inline void *arena_alloc_raw(Arena *arena, size_t size)
{
    size_t room = (size_t)(arena->end - arena->next);
    if (__builtin_expect(size >= room || arena_footprint(size) > room, 0))
        return arena_alloc_in_new_chunk(arena, size);
    void *memory = arena->next;
    arena->next += arena_footprint(size);
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

/* Zeroed bytes. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    return memset(arena_alloc_raw(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc_raw(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

/* Enlarges an allocation, in place if it was the last one. The new bytes are uninitialized. */
void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc(arena, sizeof(Type) * (size_t)(count)))
