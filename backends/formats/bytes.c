/* Hadoop's and Java's ways to write a number. */
#include "backends/formats/bytes.h"

enum { VLONG_POSITIVE = -112, VLONG_NEGATIVE = -120 };

int64_t take_vlong(Input *in)
{
    int first = take_byte(in);
    first -= first > INT8_MAX ? 256 : 0;
    if (first >= VLONG_POSITIVE)
        return first;
    bool is_negative = first < VLONG_NEGATIVE;
    uint64_t bits =
        take_big_endian(in, (size_t)((is_negative ? VLONG_NEGATIVE : VLONG_POSITIVE) - first));
    return (int64_t)(is_negative ? ~bits : bits);
}

void put_vlong(Buf *out, int64_t number)
{
    if (number >= VLONG_POSITIVE && number <= INT8_MAX) {
        buf_char(out, (char)number);
        return;
    }
    uint64_t bits = (uint64_t)(number < 0 ? ~number : number);
    int size = (int)(bit_width(bits) + 7) / 8;
    buf_char(out, (char)((number < 0 ? VLONG_NEGATIVE : VLONG_POSITIVE) - size));
    put_big_endian(out, bits, (size_t)size);
}

Str take_hadoop_text(Input *in)
{
    return take_bytes(in, (uint64_t)take_vlong(in));
}

void put_hadoop_text(Buf *out, Str text)
{
    put_vlong(out, (int64_t)text.length);
    buf_str(out, text);
}

bool big_integer_read(Str bytes, Int128 *number)
{
    Int128 sum = bytes.length && (uint8_t)bytes.data[0] >= 0x80 ? -1 : 0;
    for (size_t i = 0; i < bytes.length; i++) {
        if (sum >> 119 != sum >> 127)
            return false;
        sum = sum * 256 + (uint8_t)bytes.data[i];
    }
    *number = sum;
    return true;
}

size_t big_integer_size(Int128 number)
{
    size_t size = 1;
    while (number >> (8 * size - 1) != number >> 127)
        size++;
    return size;
}

void put_big_integer(Buf *out, Int128 number, size_t size)
{
    while (size--)
        buf_char(out, (char)(number >> 8 * size));
}
