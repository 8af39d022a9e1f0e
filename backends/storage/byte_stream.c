/* Hadoop knows a text file's codec by its suffix, and any other by its class. */
#include "backends/storage/byte_stream.h"

#include <errno.h>

static const CodecName SUFFIXES[] = {{".gz", CODEC_GZIP},        {".deflate", CODEC_ZLIB},
                                     {".bz2", CODEC_BZIP2},      {".snappy", CODEC_HADOOP_SNAPPY},
                                     {".lz4", CODEC_HADOOP_LZ4}, {".zst", CODEC_ZSTD},
                                     {".lzo", CODEC_LZO},        {".lzo_deflate", CODEC_LZO},
                                     {NULL, CODEC_UNKNOWN}};

static const CodecName CLASSES[] = {{"GzipCodec", CODEC_GZIP},
                                    {"DefaultCodec", CODEC_ZLIB},
                                    {"DeflateCodec", CODEC_ZLIB},
                                    {"BZip2Codec", CODEC_BZIP2},
                                    {"SnappyCodec", CODEC_HADOOP_SNAPPY},
                                    {"Lz4Codec", CODEC_HADOOP_LZ4},
                                    {"ZStandardCodec", CODEC_ZSTD},
                                    {"LzoCodec", CODEC_LZO},
                                    {"LzopCodec", CODEC_LZO},
                                    {NULL, CODEC_UNKNOWN}};

Codec codec_of_path(const char *path)
{
    Codec codec = codec_named(SUFFIXES, str_from(strrchr(path, '.')));
    return codec != CODEC_UNKNOWN && str_ends_with(str_from(path), str_from(codec_suffix(codec)))
               ? codec
           : codec == CODEC_LZO ? codec
                                : CODEC_NONE;
}

const char *codec_suffix(Codec codec)
{
    return codec == CODEC_NONE ? "" : codec_entry(SUFFIXES, codec)->name;
}

static Str last_part(Str class_name)
{
    const char *dot = class_name.length ? memrchr(class_name.data, '.', class_name.length) : NULL;
    return str_slice(class_name, dot ? (size_t)(dot - class_name.data) + 1 : 0, class_name.length);
}

Codec codec_of_class(Str class_name)
{
    return codec_named(CLASSES, last_part(class_name));
}

Str codec_class(Arena *arena, Codec codec)
{
    return str_format(arena, "org.apache.hadoop.io.compress.%s", codec_entry(CLASSES, codec)->name);
}

Codec codec_for_output(FileWrite *write)
{
    const Ctx *cx = write->layout->cx;
    Str name = setting_text(cx, SETTING_MAPREDUCE_OUTPUT_FILEOUTPUTFORMAT_COMPRESS_CODEC);
    return setting_bool(cx, SETTING_HIVE_EXEC_COMPRESS_OUTPUT)
               ? file_choose_codec(write, CLASSES, last_part(str_trim(name)))
               : CODEC_NONE;
}

struct ByteStream {
    FileRead *read;
    uint64_t offset;
    Expander *expander;
};

ByteStream *stream_open(FileRead *read, uint64_t offset)
{
    ByteStream *stream = ARENA_NEW(read->arena, ByteStream);
    Codec codec = codec_of_path(read->path);
    *stream = (ByteStream){read, offset, NULL};
    if (codec != CODEC_NONE && file_can_expand(read, codec))
        stream->expander = expander_open(read->arena, codec, file_content(read));
    return stream;
}

size_t stream_read(ByteStream *stream, char *buffer, size_t size)
{
    int64_t count = stream->expander
                        ? expander_read(stream->expander, buffer, size)
                        : disk_read_at(stream->read->descriptor, buffer, size, stream->offset);
    if (count < 0) {
        file_fail(stream->read, "%s",
                  stream->expander ? "its compressed data is damaged or cut short"
                                   : strerror(errno));
        return 0;
    }
    stream->offset += (uint64_t)count;
    return (size_t)count;
}
