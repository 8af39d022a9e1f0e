/* The header that SequenceFiles and RCFiles share, and the escape before their later markers. */
#pragma once

#include "backends/formats/blocks.h"

#define SEQUENCE_MAGIC "SEQ"
#define RC_MAGIC "RCF"

typedef struct HadoopHeader {
    Str value_class; /* absent in a new RCFile */
    bool has_compressed_blocks;
    uint32_t column_count; /* of an RCFile */
    Str row_type;          /* which only hqlc records there */
} HadoopHeader;

/* Also sets the codec, and moves to the split's first record. */
HadoopHeader hadoop_take_header(Blocks *blocks);
/* Takes a marker if one is next, and says whether a record follows. */
bool hadoop_next_record(Blocks *blocks);

/* Gives the marker. */
Str hadoop_put_header(FileWrite *write, HadoopHeader header, Codec codec);
void hadoop_put_marker(Buf *out, Str marker);
