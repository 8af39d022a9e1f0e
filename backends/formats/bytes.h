/* Numbers and strings in binary formats. Nothing that is read is trusted: an Input that runs out,
 * or fails a check, stays failed and gives zeros, so that callers need look only once. */
#pragma once

#include <endian.h>

#include "analyzer/types/value.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

/* Two words that are moved and added at once. */
typedef uint64_t WordPair __attribute__((vector_size(16), aligned(8), may_alias));

typedef struct Input {
    const uint8_t *at, *end;
    bool failed;
} Input;

static inline Input input_of(Str bytes)
{
    const uint8_t *start = (const uint8_t *)(bytes.data ? bytes.data : "");
    return (Input){start, start + bytes.length, false};
}

static inline size_t input_left(const Input *in)
{
    return (size_t)(in->end - in->at);
}

/* Fails the input unless the condition holds. Says whether it is still sound. */
static inline bool input_check(Input *in, bool condition)
{
    if (!condition) {
        in->failed = true;
        in->at = in->end;
    }
    return !in->failed;
}

static inline Str take_bytes(Input *in, uint64_t count)
{
    if (!input_check(in, count <= input_left(in)))
        count = 0;
    in->at += count;
    return (Str){(const char *)in->at - count, count};
}

/* The next bytes as an input of their own, which has failed if this one has. */
static inline Input take_input(Input *in, uint64_t count)
{
    Input part = input_of(take_bytes(in, count));
    part.failed = in->failed;
    return part;
}

static inline uint8_t take_byte(Input *in)
{
    return input_check(in, in->at < in->end) ? *in->at++ : 0;
}

/* Unsigned, of 1 to 8 bytes. */
static inline uint64_t take_little_endian(Input *in, size_t size)
{
    uint64_t number = 0;
    Str bytes = take_bytes(in, size);
    if (!in->failed)
        memcpy(&number, bytes.data, size);
    return number;
}

static inline uint64_t take_big_endian(Input *in, size_t size)
{
    return be64toh(take_little_endian(in, size)) >> (64 - 8 * size);
}

/* Seven bits a byte, lowest first. */
static inline uint64_t take_varint(Input *in)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        uint8_t byte = *in->at++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
    return input_check(in, false);
}

static inline int64_t zigzag_decode(uint64_t bits)
{
    return (int64_t)((bits >> 1) ^ -(bits & 1));
}

static inline uint64_t zigzag_encode(int64_t number)
{
    return ((uint64_t)number << 1) ^ (uint64_t)(number >> 63);
}

static inline int64_t take_zigzag(Input *in)
{
    return zigzag_decode(take_varint(in));
}

/* A float or a double from its bits, and back. */
static inline double real_of_bits(uint64_t bits, size_t size)
{
    float narrow;
    double wide;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return size == sizeof narrow ? narrow : wide;
}

static inline uint64_t bits_of_real(double real, size_t size)
{
    float narrow = size == sizeof narrow ? (float)real : 0;
    uint64_t bits = 0;
    memcpy(&bits, size == sizeof narrow ? (void *)&narrow : &real, size);
    return bits;
}

static inline size_t real_size(const Type *type)
{
    return type->kind == TYPE_FLOAT ? sizeof(float) : sizeof(double);
}

/* How many bits the number needs; zero needs none. */
static inline unsigned bit_width(uint64_t number)
{
    return number ? 64 - (unsigned)__builtin_clzll(number) : 0;
}

static inline void put_little_endian(Buf *out, uint64_t number, size_t size)
{
    memcpy(buf_reserve(out, sizeof number), &number, sizeof number);
    out->length += size;
}

static inline void put_big_endian(Buf *out, uint64_t number, size_t size)
{
    put_little_endian(out, htobe64(number << (64 - 8 * size)), size);
}

static inline void put_varint(Buf *out, UInt128 number)
{
    for (; number >= 0x80; number >>= 7)
        buf_char(out, (char)(number | 0x80));
    buf_char(out, (char)number);
}

static inline void put_zigzag(Buf *out, int64_t number)
{
    put_varint(out, zigzag_encode(number));
}

/* Hadoop's VLong, whose first byte is the number or else its sign and size; and Hadoop's Text. */
int64_t take_vlong(Input *in);
void put_vlong(Buf *out, int64_t number);
Str take_hadoop_text(Input *in);
void put_hadoop_text(Buf *out, Str text);

/* Big-endian two's complement, as Java's BigInteger has it. False if it needs over 16 bytes. */
bool big_integer_read(Str bytes, Int128 *number);
/* The fewest bytes that hold it. */
size_t big_integer_size(Int128 number);
void put_big_integer(Buf *out, Int128 number, size_t size);
