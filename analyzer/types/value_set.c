/* Open addressing, at most half full. */
#include "analyzer/types/value_set.h"

static uint32_t *slot_for(const ValueSet *set, const Type *type, Value value)
{
    for (uint64_t at = value_hash(type, value);; at++) {
        uint32_t *slot = &set->slots[at & (set->slot_count - 1)];
        if (!*slot || value_equal(type, set->values.items[*slot - 1], value))
            return slot;
    }
}

int64_t value_set_find(const ValueSet *set, const Type *type, Value value)
{
    return set->slot_count ? (int64_t)*slot_for(set, type, value) - 1 : -1;
}

uint32_t value_set_add(Arena *arena, ValueSet *set, const Type *type, Value value)
{
    if (set->values.count >= set->slot_count / 2) {
        set->slot_count = set->slot_count ? set->slot_count * 2 : 8;
        set->slots = ARENA_ARRAY(arena, uint32_t, set->slot_count);
        for (uint32_t i = 0; i < set->values.count; i++)
            *slot_for(set, type, set->values.items[i]) = i + 1;
    }
    uint32_t *slot = slot_for(set, type, value);
    if (!*slot) {
        vec_push(arena, &set->values, value);
        *slot = set->values.count;
    }
    return *slot - 1;
}

Value map_from_pairs(Arena *arena, const Type *key, const Value *pairs, size_t count)
{
    ValueSet keys = {0};
    Value *items = arena_alloc_raw(arena, count * sizeof(Value));
    for (size_t i = 0; i < count; i += 2)
        memcpy(&items[2 * (size_t)value_set_add(arena, &keys, key, pairs[i])], &pairs[i],
               2 * sizeof(Value));
    return value_list(items, 2 * (size_t)keys.values.count);
}
