/* Parquet's encodings of levels and values. A failure fails the input. */
#pragma once

#include "backends/formats/parquet/parquet.h"

/* Repeats and bit-packed groups in turn. Eight bytes past the input's end must be readable. */
typedef struct Runs {
    Input in;
    unsigned width; /* at most 32 */
    uint64_t left;
    const uint8_t *packed; /* NULL in a repeat */
    uint64_t bit;
    uint32_t value;
} Runs;

void runs_read(Runs *runs, uint32_t *numbers, size_t count);
void runs_put(Buf *out, const int64_t *numbers, size_t count, unsigned width);

/* Not for booleans. Fills that many rows of the vector. */
void plain_read(const LeafFormat *format, Input *in, Vector values, size_t count);
void plain_put(const LeafFormat *format, Buf *out, Value value);

/* Turns a page in one of the delta encodings, or with split bytes, into a plain one. */
Input plain_from(Arena *arena, const LeafFormat *format, int64_t encoding, Input in, size_t most);
