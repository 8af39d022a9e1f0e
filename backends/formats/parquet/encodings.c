/* Parquet packs bits from the lowest up. */
#include "backends/formats/parquet/encodings.h"

#include "analyzer/types/decimal.h"
#include "ast/base/limits.h"
#include "backends/formats/columns.h"

static void begin_run(Runs *runs)
{
    Input *in = &runs->in;
    uint64_t head = take_varint(in) & UINT32_MAX;
    runs->left = head >> 1;
    runs->packed = NULL;
    if (head & 1) {
        /* Some writers leave out the padding of the last group. */
        uint64_t size = runs->left * runs->width;
        size = size < input_left(in) ? size : input_left(in);
        runs->left = runs->width ? size * 8 / runs->width : runs->left * 8;
        runs->packed = (const uint8_t *)take_bytes(in, size).data;
        runs->bit = 0;
    } else {
        runs->value = (uint32_t)take_little_endian(in, (runs->width + 7) / 8);
    }
    if (in->failed)
        *runs = (Runs){*in, .left = UINT64_MAX};
}

void runs_read(Runs *runs, uint32_t *numbers, size_t count)
{
    for (size_t taken; count; numbers += taken, count -= taken, runs->left -= taken) {
        if (!runs->left)
            begin_run(runs);
        taken = runs->left < count ? runs->left : count;
        const uint8_t *packed = runs->packed;
        uint64_t bit = runs->bit, width = runs->width, mask = (UINT64_C(1) << width) - 1;
        uint32_t value = runs->value;
        for (size_t i = 0; !packed && i < taken; i++)
            numbers[i] = value;
        for (size_t i = 0; packed && i < taken; i++, bit += width) {
            uint64_t word;
            memcpy(&word, packed + bit / 8, sizeof word);
            numbers[i] = (uint32_t)(word >> bit % 8 & mask);
        }
        runs->bit = bit;
    }
}

static size_t repeats_at(const int64_t *numbers, size_t count)
{
    size_t length = 1;
    while (length < count && numbers[length] == numbers[0])
        length++;
    return length;
}

void runs_put(Buf *out, const int64_t *numbers, size_t count, unsigned width)
{
    enum { GROUP = 8, MOST_GROUPS = 63 };
    for (size_t at = 0, length; at < count; at += length) {
        length = repeats_at(numbers + at, count - at);
        if (length >= GROUP || at + length == count) {
            put_varint(out, length << 1);
            put_little_endian(out, (uint64_t)numbers[at], (width + 7) / 8);
            continue;
        }
        for (length = GROUP; at + length < count && length < GROUP * MOST_GROUPS; length += GROUP)
            if (repeats_at(numbers + at + length, count - at - length) >= 2 * GROUP)
                break;
        put_varint(out, length / GROUP << 1 | 1);
        uint64_t bits = 0;
        for (size_t i = at, held = 0; i < at + length; i++) {
            bits |= (i < count ? (uint64_t)numbers[i] : 0) << held;
            for (held += width; held >= 8; held -= 8, bits >>= 8)
                buf_char(out, (char)bits);
        }
    }
}

static inline int64_t integer_at(const LeafFormat *format, const char *bytes, size_t index)
{
    int32_t narrow;
    int64_t wide;
    if (format->size == sizeof wide) {
        memcpy(&wide, bytes + index * sizeof wide, sizeof wide);
        return wide;
    }
    memcpy(&narrow, bytes + index * sizeof narrow, sizeof narrow);
    return narrow;
}

static void read_from_integers(const LeafFormat *format, Input *in, Vector values, size_t count)
{
    const char *bytes = take_bytes(in, count * format->size).data;
    const Type *type = format->type;
    for (size_t i = 0; i < count && !in->failed; i++) {
        int64_t number = integer_at(format, bytes, i);
        if (type->kind == TYPE_INT || type->kind == TYPE_BIGINT)
            values.integers[i] = number;
        else if (type->kind == TYPE_DATE)
            values.integers[i] = clock_date(&format->clock, (int32_t)number);
        else if (type->storage == STORAGE_INTEGER)
            values.integers[i] =
                type->kind == TYPE_TINYINT ? ((number & 0xFF) ^ 0x80) - 0x80 : (int16_t)number;
        else if (type->storage == STORAGE_REAL)
            values.reals[i] = real_of_bits((uint64_t)number, format->size);
        else if (type->kind == TYPE_DECIMAL)
            values.wides[i] = number;
        else
            values.wides[i] =
                clock_wall_time(&format->clock, (Int128)number * format->nanos_per_unit);
    }
}

static Int128 take_int96(const LeafFormat *format, Input *in)
{
    int64_t nanos = (int64_t)take_little_endian(in, 8);
    int64_t days = (int64_t)(int32_t)take_little_endian(in, 4) - JULIAN_DAY_OF_1970;
    return clock_wall_time(&format->clock, timestamp_from_hybrid(timestamp_of_days(days) + nanos));
}

void plain_read(const LeafFormat *format, Input *in, Vector values, size_t count)
{
    const Type *type = format->type;
    bool has_bytes = format->physical >= PHYSICAL_BYTES;
    if (!has_bytes && format->physical != PHYSICAL_INT96)
        read_from_integers(format, in, values, count);
    for (size_t i = 0; format->physical == PHYSICAL_INT96 && i < count; i++)
        values.wides[i] = take_int96(format, in);
    for (size_t i = 0; has_bytes && i < count; i++) {
        Str bytes = take_bytes(in, format->size ? format->size : take_little_endian(in, 4));
        if (type->kind == TYPE_DECIMAL)
            input_check(in, big_integer_read(bytes, &values.wides[i]));
        else
            values.strings[i] = bytes;
    }
    for (size_t i = 0; type->kind == TYPE_DECIMAL && i < count && !in->failed; i++)
        input_check(in, decimal_fits(values.wides[i], type->precision));
    fit_strings(type, values.strings, count);
}

void plain_put(const LeafFormat *format, Buf *out, Value value)
{
    if (format->physical == PHYSICAL_BYTES) {
        put_little_endian(out, value.string.length, 4);
        buf_str(out, value.string);
    } else if (format->physical == PHYSICAL_FIXED) {
        put_big_integer(out, value.wide, format->size);
    } else if (format->physical == PHYSICAL_INT96) {
        put_little_endian(out, (uint64_t)floor_modulo(value.wide, NANOS_PER_DAY), 8);
        put_little_endian(
            out, (uint64_t)(days_to_hybrid(timestamp_days(value.wide)) + JULIAN_DAY_OF_1970), 4);
    } else if (format->nanos_per_unit) {
        put_little_endian(out, (uint64_t)floor_divide(value.wide, format->nanos_per_unit), 8);
    } else if (format->type->storage == STORAGE_REAL) {
        put_little_endian(out, bits_of_real(value.real, format->size), format->size);
    } else {
        put_little_endian(out, (uint64_t)value.integer, format->size);
    }
}

typedef VEC(uint64_t) Numbers;

/* A first number, then blocks of differences: their least, and the rest packed in several parts. */
static Numbers take_deltas(Arena *arena, Input *in, size_t most)
{
    uint64_t block = take_varint(in), parts = take_varint(in), count = take_varint(in);
    uint64_t number = (uint64_t)take_zigzag(in);
    Numbers numbers = {0};
    if (!count ||
        !input_check(in, count <= most && parts && block / parts && block <= LIMIT_BLOCK_VALUES))
        return numbers;
    vec_push(arena, &numbers, number);
    while (numbers.count < count && !in->failed) {
        uint64_t least = (uint64_t)take_zigzag(in);
        for (Input widths = take_input(in, parts); input_left(&widths) && numbers.count < count;) {
            unsigned width = take_byte(&widths);
            Str bytes = take_bytes(in, (block / parts * width + 7) / 8);
            for (uint64_t i = 0;
                 i < block / parts && numbers.count < count && input_check(in, width <= 64); i++) {
                UInt128 word = 0;
                memcpy(&word, bytes.data + i * width / 8, (i * width % 8 + width + 7) / 8);
                number += least + (uint64_t)(word >> i * width % 8 & (((UInt128)1 << width) - 1));
                vec_push(arena, &numbers, number);
            }
        }
    }
    return numbers;
}

/* Each string may begin with a part of the one before. */
static void unfold_strings(const LeafFormat *format, Input *in, Numbers prefixes, Numbers lengths,
                           Buf *out)
{
    size_t last = 0, last_length = 0;
    for (uint32_t i = 0; i < lengths.count; i++) {
        size_t prefix = i < prefixes.count ? (uint32_t)prefixes.items[i] : 0;
        Str suffix = take_bytes(in, (uint32_t)lengths.items[i]);
        if (!input_check(in, prefix <= last_length && out->length <= LIMIT_BLOCK_BYTES))
            return;
        last_length = prefix + suffix.length;
        if (!format->size)
            put_little_endian(out, last_length, 4);
        char *at = buf_reserve(out, prefix);
        memcpy(at, out->data + last, prefix);
        last = out->length;
        out->length += prefix;
        buf_str(out, suffix);
    }
}

Input plain_from(Arena *arena, const LeafFormat *format, int64_t encoding, Input in, size_t most)
{
    Buf out = buf_new(arena);
    size_t size = format->size;
    if (encoding == ENCODING_DELTA && input_check(&in, size == 4 || size == 8)) {
        Numbers numbers = take_deltas(arena, &in, most);
        VEC_FOREACH (number, numbers)
            put_little_endian(&out, *number, size);
    } else if (encoding == ENCODING_SPLIT_BYTES && input_check(&in, size)) {
        size_t count = input_left(&in) / size;
        for (size_t i = 0; i < count * size; i++)
            buf_char(&out, (char)in.at[i % size * count + i / size]);
    } else if (input_check(&in, encoding == ENCODING_DELTA_LENGTHS ||
                                    encoding == ENCODING_DELTA_PREFIXES)) {
        Numbers prefixes =
            encoding == ENCODING_DELTA_PREFIXES ? take_deltas(arena, &in, most) : (Numbers){0};
        unfold_strings(format, &in, prefixes, take_deltas(arena, &in, most), &out);
    }
    Input plain = input_of(buf_view(&out));
    input_check(&plain, !in.failed);
    return plain;
}
