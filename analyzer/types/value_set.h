/* A hash set of values of one type that keeps the order in which they came. Zero is empty. */
#pragma once

#include "analyzer/types/value.h"

typedef struct ValueSet {
    VEC(Value) values;
    uint32_t *slots; /* an index into values, plus one */
    uint32_t slot_count;
} ValueSet;

/* The value's position, or -1. */
int64_t value_set_find(const ValueSet *set, const Type *type, Value value);
/* The value's position, which is the last if it was new. Borrows the value. */
uint32_t value_set_add(Arena *arena, ValueSet *set, const Type *type, Value value);

/* A map of keys and values given in turn. A repeated key keeps its first place and its last
 * value. Borrows what they point to. */
Value map_from_pairs(Arena *arena, const Type *key, const Value *pairs, size_t count);
