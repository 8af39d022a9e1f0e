/* A text file's bytes, decompressed if its name says so, as Hadoop decides it. */
#pragma once

#include "backends/storage/file_format.h"

typedef enum { CODEC_NONE, CODEC_GZIP, CODEC_DEFLATE, CODEC_BZIP2, CODEC_UNSUPPORTED } Compression;

Compression compression_of_path(const char *path);
/* What hive.exec.compress.output and the codec setting ask for, if hqlc can write it. */
Compression compression_for_output(const Ctx *cx);
const char *compression_suffix(Compression compression);
/* One whole stream; several in a row make a valid file. Absent if the library fails. */
Str compress_bytes(Arena *arena, Compression compression, Str bytes);

typedef struct ByteStream ByteStream;

/* A compressed file is always read from its start. */
ByteStream *stream_open(FileRead *read, uint64_t offset);
/* Gives 0 at the end, and after setting the FileRead's error. */
size_t stream_read(ByteStream *stream, char *buffer, size_t size);
