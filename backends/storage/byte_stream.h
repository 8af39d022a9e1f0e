/* Hadoop's codecs, and a text file's bytes, expanded if its name says so. */
#pragma once

#include "backends/storage/file_format.h"

Codec codec_of_path(const char *path);
const char *codec_suffix(Codec codec);
/* By the last part of the Java class's name. */
Codec codec_of_class(Str class_name);
Str codec_class(Arena *arena, Codec codec);
/* What hive.exec.compress.output and the codec setting ask for. May set the error. */
Codec codec_for_output(FileWrite *write);

typedef struct ByteStream ByteStream;

/* A compressed file is always read from its start. */
ByteStream *stream_open(FileRead *read, uint64_t offset);
/* Gives 0 at the end, and after setting the FileRead's error. */
size_t stream_read(ByteStream *stream, char *buffer, size_t size);
