/* Plain, gzip, deflate and bzip2 streams. */
#include "backends/storage/byte_stream.h"

#include <bzlib.h>
#include <errno.h>
#include <zlib.h>

#include "analyzer/catalog/settings.h"
#include "backends/storage/disk.h"

enum { INPUT_BYTES = 64 << 10, LARGEST_STEP = 1 << 30, GZIP_WINDOW = 16, ANY_HEADER_WINDOW = 32 };

static const struct {
    const char *suffix, *codec_class;
    Compression compression;
} CODECS[] = {
    {"", "", CODEC_NONE},
    {".gz", ".GzipCodec", CODEC_GZIP},
    {".deflate", ".DefaultCodec", CODEC_DEFLATE},
    {".bz2", ".BZip2Codec", CODEC_BZIP2},
    {".snappy", "", CODEC_UNSUPPORTED},
    {".lz4", "", CODEC_UNSUPPORTED},
    {".lzo", "", CODEC_UNSUPPORTED},
    {".zst", "", CODEC_UNSUPPORTED},
};

Compression compression_of_path(const char *path)
{
    for (size_t i = 1; i < COUNT_OF(CODECS); i++)
        if (str_ends_with(str_from(path), str_from(CODECS[i].suffix)))
            return CODECS[i].compression;
    return CODEC_NONE;
}

Compression compression_for_output(const Ctx *cx)
{
    Str codec = setting_text(cx, SETTING_MAPREDUCE_OUTPUT_FILEOUTPUTFORMAT_COMPRESS_CODEC);
    if (setting_bool(cx, SETTING_HIVE_EXEC_COMPRESS_OUTPUT))
        for (Compression known = CODEC_GZIP; known < CODEC_UNSUPPORTED; known++)
            if (str_ends_with(codec, str_from(CODECS[known].codec_class)))
                return known;
    return CODEC_NONE;
}

const char *compression_suffix(Compression compression)
{
    return CODECS[compression].suffix;
}

Str compress_bytes(Arena *arena, Compression compression, Str bytes)
{
    if (compression == CODEC_NONE)
        return bytes;
    if (bytes.length > LARGEST_STEP)
        return (Str){0};
    unsigned size = (unsigned)(bytes.length + bytes.length / 50 + 1024);
    char *out = arena_alloc_raw(arena, size);
    char *in = bytes.data ? (char *)bytes.data : out;
    if (compression == CODEC_BZIP2)
        return BZ2_bzBuffToBuffCompress(out, &size, in, (unsigned)bytes.length, 9, 0, 0) == BZ_OK
                   ? (Str){out, size}
                   : (Str){0};
    z_stream zlib = {.next_in = (Bytef *)in,
                     .avail_in = (uInt)bytes.length,
                     .next_out = (Bytef *)out,
                     .avail_out = size};
    if (deflateInit2(&zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                     MAX_WBITS + (compression == CODEC_GZIP ? GZIP_WINDOW : 0), 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return (Str){0};
    int status = deflate(&zlib, Z_FINISH);
    deflateEnd(&zlib);
    return status == Z_STREAM_END ? (Str){out, zlib.total_out} : (Str){0};
}

struct ByteStream {
    FileRead *read;
    Compression compression;
    uint64_t offset;
    char *input;
    Str pending;       /* input that the library has not taken */
    bool is_in_member; /* the library is set up, and its stream has not ended */
    z_stream zlib;
    bz_stream bzip;
};

static void end_member(void *data)
{
    ByteStream *stream = data;
    if (stream->is_in_member && stream->compression == CODEC_BZIP2)
        BZ2_bzDecompressEnd(&stream->bzip);
    else if (stream->is_in_member)
        inflateEnd(&stream->zlib);
    stream->is_in_member = false;
}

ByteStream *stream_open(FileRead *read, uint64_t offset)
{
    ByteStream *stream = ARENA_NEW(read->arena, ByteStream);
    *stream = (ByteStream){read, compression_of_path(read->path), offset, .input = NULL};
    if (stream->compression == CODEC_UNSUPPORTED) {
        file_fail(read, "hqlc reads text compressed with gzip, deflate or bzip2 only");
    } else if (stream->compression != CODEC_NONE) {
        stream->input = arena_alloc_raw(read->arena, INPUT_BYTES);
        arena_defer(read->arena, end_member, stream);
    }
    return stream;
}

static size_t read_plain(ByteStream *stream, char *buffer, size_t size)
{
    int64_t count = disk_read_at(stream->read->descriptor, buffer, size, stream->offset);
    if (count < 0) {
        file_fail(stream->read, "%s", strerror(errno));
        return 0;
    }
    stream->offset += (uint64_t)count;
    return (size_t)count;
}

/* One call of the library. Gives the bytes that it made. */
static size_t decompress(ByteStream *stream, char *buffer, unsigned size)
{
    bool has_ended, is_sound;
    size_t left, made;
    if (stream->compression == CODEC_BZIP2) {
        bz_stream *bzip = &stream->bzip;
        stream->is_in_member = stream->is_in_member || BZ2_bzDecompressInit(bzip, 0, 0) == BZ_OK;
        bzip->next_in = (char *)stream->pending.data;
        bzip->avail_in = (unsigned)stream->pending.length;
        bzip->next_out = buffer;
        bzip->avail_out = size;
        int status = stream->is_in_member ? BZ2_bzDecompress(bzip) : BZ_MEM_ERROR;
        has_ended = status == BZ_STREAM_END;
        is_sound = status == BZ_OK;
        left = bzip->avail_in;
        made = size - bzip->avail_out;
    } else {
        z_stream *zlib = &stream->zlib;
        stream->is_in_member =
            stream->is_in_member || inflateInit2(zlib, MAX_WBITS + ANY_HEADER_WINDOW) == Z_OK;
        zlib->next_in = (Bytef *)stream->pending.data;
        zlib->avail_in = (uInt)stream->pending.length;
        zlib->next_out = (Bytef *)buffer;
        zlib->avail_out = size;
        int status = stream->is_in_member ? inflate(zlib, Z_NO_FLUSH) : Z_MEM_ERROR;
        has_ended = status == Z_STREAM_END;
        is_sound = status == Z_OK;
        left = zlib->avail_in;
        made = size - zlib->avail_out;
    }
    bool is_stuck = !made && !stream->pending.length;
    stream->pending =
        str_slice(stream->pending, stream->pending.length - left, stream->pending.length);
    if (has_ended)
        end_member(stream);
    else if (!is_sound || is_stuck)
        file_fail(stream->read, "its compressed data is damaged or cut short");
    return made;
}

size_t stream_read(ByteStream *stream, char *buffer, size_t size)
{
    if (stream->compression == CODEC_NONE)
        return read_plain(stream, buffer, size);
    while (!stream->read->error) {
        if (!stream->pending.length)
            stream->pending = (Str){stream->input, read_plain(stream, stream->input, INPUT_BYTES)};
        if (!stream->pending.length && !stream->is_in_member)
            break;
        size_t made =
            decompress(stream, buffer, size < LARGEST_STEP ? (unsigned)size : LARGEST_STEP);
        if (made)
            return made;
    }
    return 0;
}
