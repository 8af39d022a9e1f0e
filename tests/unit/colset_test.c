/* Sets of columns, against an array of flags. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "analyzer/plan/colset.h"

enum { MOST_IDS = 400, ROUNDS = 300 };

/* Ids lie in a random stretch, so that sets of one word and of several both occur. */
static ColSet random_set(Arena *arena, unsigned *seed, bool flags[MOST_IDS])
{
    ColSet set = {0};
    ColumnId first = 1 + (ColumnId)rand_r(seed) % (MOST_IDS / 2),
             width = 1 + (ColumnId)rand_r(seed) % (MOST_IDS / 2 - 1);
    for (int count = rand_r(seed) % 12; count > 0; count--) {
        ColumnId id = first + (ColumnId)rand_r(seed) % width;
        flags[id] = true;
        set = colset_union(arena, set, colset_of(id));
    }
    return set;
}

Test(colset, agrees_with_flags)
{
    Guard guard = {0};
    Arena arena;
    arena_init(&arena, &guard);
    unsigned seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        bool in_a[MOST_IDS] = {0}, in_b[MOST_IDS] = {0}, overlaps = false, is_subset = true;
        ColSet a = random_set(&arena, &seed, in_a), b = random_set(&arena, &seed, in_b);
        ColSet both = colset_intersect(&arena, a, b), either = colset_union(&arena, a, b);
        uint32_t count = 0;
        for (ColumnId id = 1; id < MOST_IDS; id++) {
            cr_assert_eq(colset_has(both, id), in_a[id] && in_b[id]);
            cr_assert_eq(colset_has(either, id), in_a[id] || in_b[id]);
            overlaps |= in_a[id] && in_b[id];
            is_subset &= !in_a[id] || in_b[id];
            count += in_a[id];
        }
        cr_assert_eq(colset_overlaps(a, b), overlaps);
        cr_assert_eq(colset_is_subset(a, b), is_subset);
        COLSET_FOREACH (id, a)
            count -= in_a[id];
        cr_assert_eq(count, 0);
    }
    arena_release(&arena);
}
