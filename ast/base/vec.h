/* Growable arrays in an arena. Zero is an empty vector. */
#pragma once

#include "ast/base/arena.h"

#define VEC(Item)                                                                                  \
    struct {                                                                                       \
        __typeof__(Item) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

static inline void *vec_enlarge(Arena *arena, void *items, uint32_t count, uint32_t *capacity,
                                size_t item_size)
{
    if (count > UINT32_MAX / 2)
        guard_fail(arena->guard, GUARD_OUT_OF_MEMORY);
    uint32_t larger = count < 4 ? 4 : count * 2;
    items = arena_grow(arena, items, count * item_size, larger * item_size);
    *capacity = larger; /* not before: the vector may outlive a failure */
    return items;
}

/* Appends an item. `vec` is a pointer and is evaluated more than once; the item, once and first. */
#define vec_push(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__);                                         \
        if ((vec)->count >= (vec)->capacity)                                                       \
            (vec)->items =                                                                         \
                vec_enlarge(arena, (vec)->items, (vec)->count, &(vec)->capacity, sizeof pushed_);  \
        (vec)->items[(vec)->count++] = pushed_;                                                    \
    } while (0)

/* Declares `item` as a pointer to each element in turn. `vec` is the vector, not a pointer. */
#define VEC_FOREACH(item, vec)                                                                     \
    for (__typeof__((vec).items[0]) *(item) = (vec).items;                                         \
         (item) && (item) < (vec).items + (vec).count; (item)++)
