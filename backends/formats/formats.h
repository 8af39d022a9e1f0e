/* The binary file formats. */
#pragma once

#include "backends/storage/line_codec.h"

extern const FileReader orc_reader, parquet_reader, avro_reader, sequence_reader, rc_reader;
extern const FileWriter orc_writer, parquet_writer, avro_writer, sequence_writer, rc_writer;

/* LazyBinarySerDe, and as cells LazyBinaryColumnarSerDe. */
extern const LineCodec lazy_binary_codec;

/* Appends, in the arena, the rows that a file of a delete delta names. */
void orc_read_deletes(FileRead *read, Arena *arena, DeletedRows *deleted);
