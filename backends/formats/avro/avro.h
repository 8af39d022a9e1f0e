/* Avro's container files.
 *
 *   file   "Obj" 1, a map with the schema and the codec, a marker, blocks
 *   block  the number of rows, the size, the rows one after another, the marker */
#pragma once

#include "analyzer/catalog/avro_schema.h"
#include "backends/formats/blocks.h"

#define AVRO_MAGIC "Obj\001"

extern const CodecName AVRO_CODECS[];

/* The table's avro.schema.literal, or else one made from its columns. Absent, with *refused set, if
 * Avro cannot hold one of their types. */
Str avro_table_schema(Arena *arena, const FileLayout *layout, const Type **refused);
/* What follows a block that snappy compressed. */
uint32_t avro_checksum(Str bytes);
