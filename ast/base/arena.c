/* Chunks and cleanups behind arena.h. */
#include "ast/base/arena.h"

#include <stdlib.h>

/* For the tests that fail each allocation, each is a call of malloc. */
#ifdef ARENA_WITHOUT_CHUNKS
enum { FIRST_CHUNK_BYTES = 1, LARGEST_CHUNK_BYTES = 1 };
#else
enum { FIRST_CHUNK_BYTES = 16 << 10, LARGEST_CHUNK_BYTES = 1 << 20 };
#endif

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) char bytes[];
} ArenaChunk;

typedef struct ArenaCleanup {
    struct ArenaCleanup *previous;
    void (*run)(void *data);
    void *data;
} ArenaCleanup;

void arena_init(Arena *arena, Guard *guard)
{
    *arena = (Arena){.guard = guard};
}

static void run_cleanups(Arena *arena)
{
    while (arena->cleanups) {
        ArenaCleanup *cleanup = arena->cleanups;
        arena->cleanups = cleanup->previous;
        cleanup->run(cleanup->data);
        free(cleanup);
    }
}

static void free_chunks(Arena *arena, ArenaChunk *chunk)
{
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        if (arena->budget)
            arena->budget->used -= chunk->size;
        free(chunk);
        chunk = previous;
    }
}

static void open_chunk(Arena *arena, ArenaChunk *chunk)
{
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
}

void arena_release(Arena *arena)
{
    run_cleanups(arena);
    free_chunks(arena, arena->chunks);
    *arena = (Arena){.guard = arena->guard, .budget = arena->budget};
}

void arena_reset(Arena *arena)
{
    ArenaChunk *kept = arena->chunks;
    if (!kept || kept->size > LARGEST_CHUNK_BYTES) {
        arena_release(arena);
        return;
    }
    run_cleanups(arena);
    free_chunks(arena, kept->previous);
    kept->previous = NULL;
    arena->reserved = kept->size;
    open_chunk(arena, kept);
}

void arena_defer(Arena *arena, void (*cleanup)(void *data), void *data)
{
    ArenaCleanup *entry = malloc(sizeof *entry);
    if (!entry) {
        cleanup(data);
        guard_fail(arena->guard, GUARD_OUT_OF_MEMORY);
    }
    *entry = (ArenaCleanup){arena->cleanups, cleanup, data};
    arena->cleanups = entry;
}

void *arena_alloc_in_new_chunk(Arena *arena, size_t size)
{
    if (size > PTRDIFF_MAX / 2)
        guard_fail(arena->guard, GUARD_OUT_OF_MEMORY);
    size_t usual = FIRST_CHUNK_BYTES;
    while (usual <= arena->reserved && usual < LARGEST_CHUNK_BYTES)
        usual *= 2;
    size_t needed = arena_footprint(size);
    size_t chunk_size = needed > usual ? needed : usual;
    MemoryBudget *budget = arena->budget;
    ArenaChunk *chunk = budget && budget->used + chunk_size > budget->limit
                            ? NULL
                            : malloc(sizeof *chunk + chunk_size);
    if (!chunk)
        guard_fail(arena->guard, GUARD_OUT_OF_MEMORY);
    if (budget)
        budget->used += chunk_size;
    chunk->size = chunk_size;
    arena->reserved += chunk_size;

    /* An oversized block goes behind the current chunk, whose free room stays in use. */
    if (needed > usual && arena->chunks) {
        chunk->previous = arena->chunks->previous;
        arena->chunks->previous = chunk;
        return chunk->bytes;
    }
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    open_chunk(arena, chunk);
    arena->next += needed;
    ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, size);
    return chunk->bytes;
}

void *arena_grow(Arena *arena, void *memory, size_t old_size, size_t new_size)
{
    char *start = memory;
    bool is_last = start && start + arena_footprint(old_size) == arena->next;
    if (is_last && new_size < (size_t)(arena->end - start) &&
        arena_footprint(new_size) <= (size_t)(arena->end - start)) {
        arena->next = start + arena_footprint(new_size);
        ASAN_UNPOISON_MEMORY_REGION(start, new_size);
        return start;
    }
    void *larger = arena_alloc_raw(arena, new_size);
    return start && old_size ? memcpy(larger, start, old_size) : larger;
}

static void release_arena(void *arena)
{
    arena_release(arena);
}

Arena *arena_inside(Arena *outer)
{
    Arena *arena = ARENA_NEW(outer, Arena);
    arena_init(arena, outer->guard);
    arena->budget = outer->budget;
    arena_defer(outer, release_arena, arena);
    return arena;
}
