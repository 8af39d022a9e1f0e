/* Hashes of values: our own for hash tables, and the two that decide Hive's buckets. */
#include <math.h>

#include "analyzer/types/calendar.h"
#include "analyzer/types/decimal.h"

static uint64_t mix(uint64_t a, uint64_t b)
{
    UInt128 product = (UInt128)(a ^ 0x2D358DCCAA6C78A5) * (b ^ 0x8BB84B93962EACC9);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t double_bits(double real)
{
    return (uint64_t)value_real(isnan(real) ? NAN : real).integer;
}

static uint32_t float_bits(double real)
{
    union {
        float real;
        uint32_t bits;
    } number = {isnan(real) ? NAN : (float)real};
    return number.bits;
}

uint64_t value_hash(const Type *type, Value value)
{
    if (value.is_null)
        return 0x9E3779B97F4A7C15;
    switch (type->storage) {
    case STORAGE_INTEGER:
        return mix((uint64_t)value.integer, 0);
    case STORAGE_REAL:
        return mix(mix(double_bits(value.real + 0.0), 0), 0);
    case STORAGE_WIDE:
        return mix((uint64_t)value.wide, (uint64_t)(value.wide >> 64));
    case STORAGE_STRING:
        return str_hash(value.string);
    case STORAGE_LIST:
        break;
    }
    uint64_t hash = value.list.count;
    for (size_t i = 0; i < value.list.count; i++) {
        uint64_t item = value_hash(value_item_type(type, value.list, i), value.list.items[i]);
        hash = type->kind == TYPE_MAP ? hash + mix(item, i % 2) : mix(hash, item);
    }
    return hash;
}

typedef int32_t (*HiveHash)(const Type *type, Value value);

static int32_t hash_complex(const Type *type, ValueList list, HiveHash hash_item)
{
    int32_t hash = 0;
    for (size_t i = type->kind == TYPE_UNION; i < list.count; i++) {
        int32_t item = hash_item(value_item_type(type, list, i), list.items[i]);
        /* Hive takes the old hash of a map's values in either version. */
        if (type->kind == TYPE_MAP)
            hash += item ^ value_hive_hash(type_value(type), list.items[++i]);
        else
            hash = 31 * hash + item;
    }
    return hash;
}

static int32_t fold(uint64_t bits)
{
    return (int32_t)(bits ^ bits >> 32);
}

static int32_t hash_bytes(int32_t hash, Str text)
{
    for (size_t i = 0; i < text.length; i++)
        hash = 31 * hash + (signed char)text.data[i];
    return hash;
}

/* That of Java's BigDecimal. */
static int32_t hash_decimal(Decimal number)
{
    int32_t hash = 0;
    for (int shift = 96; shift >= 0; shift -= 32)
        hash = 31 * hash + (int32_t)(wide_abs(number.digits) >> shift);
    return 31 * (number.digits < 0 ? -hash : hash) + number.scale;
}

int32_t value_hive_hash(const Type *type, Value value)
{
    if (value.is_null)
        return 0;
    if (type->storage == STORAGE_LIST)
        return hash_complex(type, value.list, value_hive_hash);
    if (type->storage == STORAGE_STRING)
        return hash_bytes(type->kind != TYPE_STRING, value.string);
    switch (type->kind) {
    case TYPE_BIGINT:
        return fold((uint64_t)value.integer);
    case TYPE_FLOAT:
        return (int32_t)float_bits(value.real);
    case TYPE_DOUBLE:
        return fold(double_bits(value.real));
    case TYPE_DECIMAL:
        return hash_decimal(decimal_normalize(decimal_of(type, value)));
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMP_LOCAL:
        return fold((uint64_t)timestamp_seconds(value.wide) << 30 |
                    (uint64_t)floor_modulo(value.wide, NANOS_PER_SECOND));
    case TYPE_INTERVAL_DAY_TIME: {
        int64_t seconds = (int64_t)(value.wide / NANOS_PER_SECOND);
        return (17 * 37 + (int32_t)(seconds ^ seconds >> 32)) * 37 +
               (int32_t)(value.wide % NANOS_PER_SECOND);
    }
    default:
        return (int32_t)value.integer;
    }
}

static uint32_t rotate(uint32_t bits, int count)
{
    return bits << count | bits >> (32 - count);
}

static uint32_t murmur_scramble(uint32_t block)
{
    return rotate(block * 0xCC9E2D51, 15) * 0x1B873593;
}

/* MurmurHash3 with Hive's seed. As in Hive, the bytes after the last full block are signed. */
static int32_t murmur(const void *data, size_t length)
{
    const unsigned char *bytes = data;
    uint32_t hash = 104729, tail = 0;
    size_t i = 0;
    for (; i + 4 <= length; i += 4) {
        uint32_t block =
            bytes[i] | bytes[i + 1] << 8 | bytes[i + 2] << 16 | (uint32_t)bytes[i + 3] << 24;
        hash = rotate(hash ^ murmur_scramble(block), 13) * 5 + 0xE6546B64;
    }
    for (; i < length; i++)
        tail ^= (uint32_t)(bytes[i] < 0x80 ? bytes[i] : bytes[i] - 0x100) << (i % 4 * 8);
    hash ^= murmur_scramble(tail) ^ (uint32_t)length;
    hash = (hash ^ hash >> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35;
    return (int32_t)(hash ^ hash >> 16);
}

static size_t put_big_endian(unsigned char *out, Int128 number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = (unsigned char)(number >> (size - 1 - i) * 8);
    return size;
}

static int32_t murmur_number(Int128 number, size_t size)
{
    unsigned char bytes[sizeof number];
    return murmur(bytes, put_big_endian(bytes, number, size));
}

/* Hadoop's variable-length integer. */
static size_t put_variable(unsigned char *out, int64_t number)
{
    if (number >= -112 && number <= 127)
        return put_big_endian(out, number, 1);
    int64_t size = number < 0 ? ~number : number;
    int count = (71 - __builtin_clzll((uint64_t)size)) / 8;
    out[0] = (unsigned char)((number < 0 ? -120 : -112) - count);
    return 1 + put_big_endian(out + 1, size, (size_t)count);
}

/* Over Hive's stored form: 31 bits of seconds, the nanoseconds with their digits reversed, and
 * the rest of the seconds. */
static int32_t murmur_timestamp(Int128 timestamp)
{
    int64_t seconds = timestamp_seconds(timestamp), reversed = 0;
    int64_t nanos = floor_modulo(timestamp, NANOS_PER_SECOND);
    for (int i = 0; i < 9; i++, nanos /= 10)
        reversed = reversed * 10 + nanos % 10;
    bool long_seconds = seconds < 0 || seconds > INT32_MAX, more = long_seconds || reversed;
    unsigned char bytes[24];
    size_t length = put_big_endian(bytes, (seconds & INT32_MAX) | (int64_t)more << 31, 4);
    if (more)
        length += put_variable(bytes + length, long_seconds ? -reversed - 1 : reversed);
    if (long_seconds)
        length += put_variable(bytes + length, seconds >> 31);
    return murmur(bytes, length);
}

static int32_t murmur_decimal(Decimal number)
{
    size_t size = 1;
    while (number.digits >> (size * 8 - 1) != -(number.digits < 0))
        size++;
    return murmur_number(number.digits, size);
}

int32_t value_murmur_hash(const Type *type, Value value)
{
    if (value.is_null)
        return 0;
    if (type->storage == STORAGE_LIST)
        return hash_complex(type, value.list, value_murmur_hash);
    if (type->storage == STORAGE_STRING)
        return murmur(value.string.data, value.string.length);
    switch (type->kind) {
    case TYPE_BOOLEAN:
    case TYPE_TINYINT:
        return (int32_t)value.integer;
    case TYPE_SMALLINT:
        return murmur_number(value.integer, 2);
    case TYPE_BIGINT:
        return murmur_number(value.integer, 8);
    /* Hive hashes a float's bits after converting them, as an integer, to a float again. */
    case TYPE_FLOAT:
        return murmur_number(float_bits((float)(int32_t)float_bits(value.real)), 4);
    case TYPE_DOUBLE:
        return murmur_number(double_bits((double)(int64_t)double_bits(value.real)), 8);
    case TYPE_DECIMAL:
        return murmur_decimal(decimal_normalize(decimal_of(type, value)));
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMP_LOCAL:
        return murmur_timestamp(value.wide);
    default:
        return murmur_number(value_hive_hash(type, value), 4);
    }
}
