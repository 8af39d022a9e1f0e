/* From the streams of one ORC stripe to vectors. Failures are set on the FileRead. */
#pragma once

#include "backends/formats/old_time.h"
#include "backends/formats/orc/orc.h"
#include "backends/storage/file_format.h"

typedef struct OrcStripe {
    FileRead *read;
    Codec codec;
    size_t block_size;
    bool is_hybrid;
    Arena *arena; /* reset with each stripe */
    const Orc__StripeFooter *footer;
    Str (*streams)[ORC_STREAM_COUNT]; /* by column, as stored */
    uint64_t expanded_bytes;
    Str zone_name; /* of the zone that was looked up last */
    const Zone *zone;
} OrcStripe;

/* In the stripe's arena, or borrowed. Eight bytes past its end are readable. */
Str orc_expand(OrcStripe *stripe, Str stored);

typedef struct OrcDecoder OrcDecoder;

/* For the column of that number and those beneath it. `ends` gives for each column the number that
 * follows the last one beneath it. */
OrcDecoder *orc_decoder_open(OrcStripe *stripe, const Type *type, uint32_t column,
                             const uint32_t *ends);
Vector orc_decode(OrcDecoder *decoder, Arena *arena, size_t rows);
