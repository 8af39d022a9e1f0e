/* The generator that java.util.Random specifies, so that a seed gives Hive's numbers. */
#pragma once

#include <stdint.h>

static inline uint64_t java_random_seed(int64_t seed)
{
    return (uint64_t)seed ^ 0x5DEECE66D;
}

static inline uint64_t java_random_bits(uint64_t *state, int count)
{
    *state = (*state * 0x5DEECE66D + 11) & ((UINT64_C(1) << 48) - 1);
    return *state >> (48 - count);
}

static inline double java_random_double(uint64_t *state)
{
    uint64_t high = java_random_bits(state, 26);
    return (double)(high << 27 | java_random_bits(state, 27)) * 0x1p-53;
}
