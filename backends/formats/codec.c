/* Stream codecs (zlib, bzip2, zstd), block codecs (snappy, LZ4), and Hadoop's framing of those. */
#include "backends/formats/codec.h"

#include <bzlib.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

#include "ast/base/library.h"
#include "backends/formats/bytes.h"

#define SNAPPY(function) LIBRARY_FUNCTION("libsnappy.so.1", function)
#define LZ4(function) LIBRARY_FUNCTION("liblz4.so.1", function)
#define ZSTD(function) LIBRARY_FUNCTION("libzstd.so.1", function)

enum {
    LARGEST_STEP = 1 << 30,
    HADOOP_BLOCK_BYTES = 128 << 10,
    GZIP_HEADER = 16,
    ANY_HEADER = 32,
    BEST_BLOCK_RATIO = 255, /* no block codec can shrink data more */
};

Codec codec_named(const CodecName *names, Str name)
{
    while (names->name && !str_equal_nocase(str_from(names->name), name))
        names++;
    return names->name ? names->codec : CODEC_UNKNOWN;
}

const CodecName *codec_entry(const CodecName *names, Codec codec)
{
    while (names->name && names->codec != codec)
        names++;
    return names;
}

static bool is_hadoop(Codec codec)
{
    return codec == CODEC_HADOOP_SNAPPY || codec == CODEC_HADOOP_LZ4;
}

static Codec unframed(Codec codec)
{
    return codec == CODEC_HADOOP_SNAPPY ? CODEC_SNAPPY
           : codec == CODEC_HADOOP_LZ4  ? CODEC_LZ4
                                        : codec;
}

const char *codec_fault(Arena *arena, Codec codec)
{
    static const char *const REFUSED[] = {"LZO", "Brotli", "xz", "such"};
    if (codec >= CODEC_LZO)
        return str_format(arena, "hqlc has no %s codec", REFUSED[codec - CODEC_LZO]).data;
    codec = unframed(codec);
    if (codec == CODEC_SNAPPY && !SNAPPY(snappy_compress))
        return "the snappy library is not installed";
    if (codec == CODEC_LZ4 && !LZ4(LZ4_compress_default))
        return "the LZ4 library is not installed";
    return codec == CODEC_ZSTD && !ZSTD(ZSTD_compress) ? "the zstd library is not installed" : NULL;
}

static int window_bits(Codec codec, int header)
{
    return codec == CODEC_DEFLATE ? -MAX_WBITS : MAX_WBITS + header;
}

/* Gives the size, or 0 on failure. */
static size_t compress_into(Codec codec, char *bytes, size_t length, char *out, size_t room)
{
    if (codec == CODEC_SNAPPY)
        return SNAPPY(snappy_compress)(bytes, length, out, &room) == SNAPPY_OK ? room : 0;
    if (codec == CODEC_LZ4)
        return (size_t)LZ4(LZ4_compress_default)(bytes, out, (int)length, (int)room);
    if (codec == CODEC_ZSTD) {
        size_t size = ZSTD(ZSTD_compress)(out, room, bytes, length, 1);
        return size <= room ? size : 0;
    }
    if (codec == CODEC_BZIP2) {
        unsigned size = (unsigned)room;
        int status = BZ2_bzBuffToBuffCompress(out, &size, bytes, (unsigned)length, 9, 0, 0);
        return status == BZ_OK ? size : 0;
    }
    z_stream zlib = {.next_in = (Bytef *)bytes,
                     .avail_in = (uInt)length,
                     .next_out = (Bytef *)out,
                     .avail_out = (uInt)room};
    if (deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED,
                     window_bits(codec, codec == CODEC_GZIP ? GZIP_HEADER : 0), 8,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return 0;
    int status = deflate(&zlib, Z_FINISH);
    deflateEnd(&zlib);
    return status == Z_STREAM_END ? zlib.total_out : 0;
}

static bool compress_in_blocks(Codec codec, Str bytes, Buf *out)
{
    if (!bytes.length)
        put_big_endian(out, 0, 4);
    for (Input in = input_of(bytes); input_left(&in);) {
        Str block = take_bytes(&in, input_left(&in) < HADOOP_BLOCK_BYTES ? input_left(&in)
                                                                         : HADOOP_BLOCK_BYTES);
        put_big_endian(out, (uint64_t)block.length << 32, 8);
        size_t start = out->length;
        if (!codec_compress(codec, block, out))
            return false;
        uint32_t size = htobe32((uint32_t)(out->length - start));
        memcpy(out->data + start - sizeof size, &size, sizeof size);
    }
    return true;
}

bool codec_compress(Codec codec, Str bytes, Buf *out)
{
    if (codec == CODEC_NONE) {
        buf_str(out, bytes);
        return true;
    }
    if (is_hadoop(codec))
        return compress_in_blocks(unframed(codec), bytes, out);
    if (bytes.length > LARGEST_STEP)
        return false;
    size_t room = bytes.length + bytes.length / 5 + 1024;
    char *at = buf_reserve(out, room);
    size_t size =
        compress_into(codec, bytes.data ? (char *)bytes.data : at, bytes.length, at, room);
    out->length += size;
    return size;
}

static bool expand_block(Codec codec, Str bytes, size_t most, Buf *out)
{
    size_t size = bytes.length * BEST_BLOCK_RATIO;
    most = most < LARGEST_STEP ? most : LARGEST_STEP;
    most = most < size ? most : size;
    if (codec == CODEC_LZ4) {
        int made = LZ4(LZ4_decompress_safe)(bytes.data, buf_reserve(out, most),
                                            (int)(bytes.length & INT32_MAX), (int)most);
        out->length += made > 0 ? (size_t)made : 0;
        return made >= 0;
    }
    Input head = input_of(bytes);
    size = take_varint(&head);
    if (size > most || SNAPPY(snappy_uncompress)(bytes.data, bytes.length, buf_reserve(out, size),
                                                 &size) != SNAPPY_OK)
        return false;
    out->length += size;
    return true;
}

struct Expander {
    Codec codec;
    Input in;
    bool is_in_member; /* the library is set up, and its stream has not ended */
    z_stream zlib;
    bz_stream bzip;
    ZSTD_DStream *zstd;
    Buf block; /* Hadoop's, of which `given` bytes are used up */
    size_t given;
};

static void end_member(void *data)
{
    Expander *expander = data;
    if (expander->is_in_member && expander->codec == CODEC_BZIP2)
        BZ2_bzDecompressEnd(&expander->bzip);
    else if (expander->is_in_member && expander->codec == CODEC_ZSTD)
        ZSTD(ZSTD_freeDStream)(expander->zstd);
    else if (expander->is_in_member)
        inflateEnd(&expander->zlib);
    expander->is_in_member = false;
}

static bool begin_member(Expander *expander)
{
    if (expander->codec == CODEC_BZIP2)
        return BZ2_bzDecompressInit(&expander->bzip, 0, 0) == BZ_OK;
    if (expander->codec == CODEC_ZSTD)
        return (expander->zstd = ZSTD(ZSTD_createDStream)()) != NULL;
    return inflateInit2(&expander->zlib, window_bits(expander->codec, ANY_HEADER)) == Z_OK;
}

Expander *expander_open(Arena *arena, Codec codec, Str bytes)
{
    Expander *expander = ARENA_NEW(arena, Expander);
    *expander = (Expander){codec, input_of(bytes), .block = buf_new(arena)};
    arena_defer(arena, end_member, expander);
    return expander;
}

typedef enum { STEP_GOES_ON, STEP_ENDED, STEP_FAILED } Step;

/* One call of the library, which leaves in the two sizes what it did not use. */
static Step step(Expander *expander, unsigned *input_size, char *buffer, unsigned *size)
{
    char *input = (char *)expander->in.at;
    if (expander->codec == CODEC_ZSTD) {
        ZSTD_inBuffer from = {input, *input_size, 0};
        ZSTD_outBuffer to = {buffer, *size, 0};
        size_t status = ZSTD(ZSTD_decompressStream)(expander->zstd, &to, &from);
        *input_size -= (unsigned)from.pos;
        *size -= (unsigned)to.pos;
        return !status ? STEP_ENDED : ZSTD(ZSTD_isError)(status) ? STEP_FAILED : STEP_GOES_ON;
    }
    if (expander->codec == CODEC_BZIP2) {
        bz_stream *bzip = &expander->bzip;
        bzip->next_in = input;
        bzip->avail_in = *input_size;
        bzip->next_out = buffer;
        bzip->avail_out = *size;
        int status = BZ2_bzDecompress(bzip);
        *input_size = bzip->avail_in;
        *size = bzip->avail_out;
        return status == BZ_STREAM_END ? STEP_ENDED : status == BZ_OK ? STEP_GOES_ON : STEP_FAILED;
    }
    z_stream *zlib = &expander->zlib;
    zlib->next_in = (Bytef *)input;
    zlib->avail_in = *input_size;
    zlib->next_out = (Bytef *)buffer;
    zlib->avail_out = *size;
    int status = inflate(zlib, Z_NO_FLUSH);
    *input_size = zlib->avail_in;
    *size = zlib->avail_out;
    return status == Z_STREAM_END ? STEP_ENDED : status == Z_OK ? STEP_GOES_ON : STEP_FAILED;
}

static size_t read_stream(Expander *expander, char *buffer, size_t size)
{
    Input *in = &expander->in;
    expander->is_in_member = expander->is_in_member || begin_member(expander);
    unsigned offered = input_left(in) < LARGEST_STEP ? (unsigned)input_left(in) : LARGEST_STEP;
    unsigned room = size < LARGEST_STEP ? (unsigned)size : LARGEST_STEP;
    unsigned unread = offered, unused = room;
    Step outcome = expander->is_in_member ? step(expander, &unread, buffer, &unused) : STEP_FAILED;
    in->at += offered - unread;
    if (outcome != STEP_ENDED) {
        input_check(in, outcome == STEP_GOES_ON && (unread < offered || unused < room));
    } else {
        end_member(expander);
        /* Python's Avro leaves a part of zlib's checksum behind. */
        if (expander->codec == CODEC_DEFLATE)
            in->at = in->end;
    }
    return room - unused;
}

static size_t read_blocks(Expander *expander, char *buffer, size_t size)
{
    Input *in = &expander->in;
    Buf *block = &expander->block;
    if (expander->given == block->length) {
        expander->given = block->length = 0;
        for (size_t wanted = take_big_endian(in, 4); block->length < wanted && !in->failed;) {
            Str piece = take_bytes(in, take_big_endian(in, 4));
            input_check(in, piece.length && expand_block(unframed(expander->codec), piece,
                                                         wanted - block->length, block));
        }
    }
    size = size < block->length - expander->given ? size : block->length - expander->given;
    memcpy(buffer, buf_view(block).data + expander->given, size);
    expander->given += size;
    return size;
}

int64_t expander_read(Expander *expander, char *buffer, size_t size)
{
    size_t made = 0;
    while (!made && !expander->in.failed &&
           (input_left(&expander->in) || expander->is_in_member ||
            expander->given < expander->block.length))
        made = (is_hadoop(expander->codec) ? read_blocks : read_stream)(expander, buffer, size);
    return expander->in.failed ? -1 : (int64_t)made;
}

bool codec_expand(Codec codec, Str bytes, size_t most, Buf *out)
{
    if (codec == CODEC_NONE)
        return bytes.length <= most && codec_compress(codec, bytes, out);
    if (codec == CODEC_SNAPPY || codec == CODEC_LZ4)
        return expand_block(codec, bytes, most, out);
    Expander *expander = expander_open(out->arena, codec, bytes);
    size_t start = out->length, guess = 4 * bytes.length + 1024;
    int64_t made;
    do {
        size_t done = out->length - start, room = done < guess ? guess - done : done;
        room = room <= most - done ? room : most - done + 1;
        made = expander_read(expander, buf_reserve(out, room), room);
        out->length += made > 0 ? (size_t)made : 0;
    } while (made > 0 && out->length - start <= most);
    end_member(expander);
    return made == 0;
}
