/* ORC's numbers, and its run-length encodings.
 *
 *   file    "ORC", stripes, the stripes' statistics, footer, postscript, the postscript's size
 *   stripe  index streams, a few data streams for each column, a footer that lists them
 *
 * Every node of the row's type is a column, numbered parents first. */
#pragma once

#include <orc.pb-c.h>

#include "analyzer/types/calendar.h"
#include "backends/formats/bytes.h"
#include "backends/formats/codec.h"

#define ORC_MAGIC "ORC"
/* Timestamps count from 2015. */
#define ORC_EPOCH_SECONDS INT64_C(1420070400)

/* Both by ORC's numbers. */
enum { ORC_KIND_COUNT = 19, ORC_CODEC_COUNT = 7 };
extern const TypeKind ORC_KINDS[ORC_KIND_COUNT];
extern const CodecName ORC_CODECS[ORC_CODEC_COUNT + 1];

enum { ORC_PRESENT, ORC_DATA, ORC_LENGTH, ORC_DICTIONARY, ORC_SECONDARY = 5, ORC_STREAM_COUNT };
/* The bits of a column's encoding. */
enum { ORC_HAS_DICTIONARY = 1, ORC_HAS_VERSION_2 = 2 };
enum { ORC_HYBRID_CALENDAR = 1, ORC_PROLEPTIC_CALENDAR };
enum { ORC_LONGEST_RUN = 512 };

typedef struct ByteRuns {
    Input in;
    uint32_t left;
    bool repeats;
    uint8_t value;
    uint8_t bits, bits_left; /* of the byte that booleans are being taken from */
} ByteRuns;

uint8_t byte_runs_next(ByteRuns *runs);
/* Gives 1 for each false boolean and 0 for each true one, and says how many were true. */
size_t byte_runs_read_falses(ByteRuns *runs, uint8_t *falses, size_t count);
void byte_runs_put(Buf *out, Str bytes);

/* Eight bytes past the input's end must be readable. */
typedef struct IntegerRuns {
    Input in;
    bool is_signed, is_version_2;
    uint32_t given, count;
    int64_t run[ORC_LONGEST_RUN];
} IntegerRuns;

void integer_runs_read(IntegerRuns *runs, int64_t *numbers, size_t count);
/* In version 2. */
void integer_runs_put(Buf *out, const int64_t *numbers, size_t count, bool is_signed);
