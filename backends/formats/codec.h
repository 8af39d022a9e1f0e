/* Compression, from the libraries. Those of snappy, LZ4 and zstd are loaded on first use. */
#pragma once

#include "ast/base/buffer.h"

typedef enum {
    CODEC_NONE,
    CODEC_GZIP,
    CODEC_ZLIB,
    CODEC_DEFLATE, /* without zlib's header and checksum */
    CODEC_BZIP2,
    CODEC_ZSTD,
    CODEC_SNAPPY,
    CODEC_LZ4,
    CODEC_HADOOP_SNAPPY, /* in blocks that start with their sizes */
    CODEC_HADOOP_LZ4,
    /* Known only so as to be refused by name. */
    CODEC_LZO,
    CODEC_BROTLI,
    CODEC_XZ,
    CODEC_UNKNOWN,
} Codec;

/* What a file format calls a codec. A list of these ends with a NULL name. */
typedef struct CodecName {
    const char *name;
    Codec codec;
} CodecName;

/* In any letter case. CODEC_UNKNOWN if the list lacks it. */
Codec codec_named(const CodecName *names, Str name);
const CodecName *codec_entry(const CodecName *names, Codec codec);

/* NULL if it can be used; else why not. */
const char *codec_fault(Arena *arena, Codec codec);

/* Both append to `out`, and are false on failure. Compressed streams may follow one another. */
bool codec_compress(Codec codec, Str bytes, Buf *out);
/* Also false if that makes more than `most` bytes. Takes memory only as the data bears out. */
bool codec_expand(Codec codec, Str bytes, size_t most, Buf *out);

/* Expands piece by piece; not for bare snappy and LZ4, which have no pieces. */
typedef struct Expander Expander;
Expander *expander_open(Arena *arena, Codec codec, Str bytes);
/* Gives how many bytes it made: 0 at the end, and -1 if the data is damaged or cut short. */
int64_t expander_read(Expander *expander, char *buffer, size_t size);
