/* LazyBinarySerDe's values. A row is a struct. A string or a nested value begins with its size,
 * except as an RCFile's cell, where no bytes at all stand for NULL.
 *
 *   struct  for every eight fields, a byte that says which are there, then those
 *   list    the count, the bytes that say which items are there, then those; a map is alike */
#include "analyzer/types/calendar.h"
#include "analyzer/types/decimal.h"
#include "ast/base/utf8.h"
#include "backends/formats/bytes.h"
#include "backends/formats/columns.h"
#include "backends/formats/formats.h"

#define EMPTY_STRING_CELL "\xBF"

/* The nine digits of a fraction backwards, so that a round one is small. */
static int64_t reversed(int64_t digits)
{
    int64_t result = 0;
    for (int i = 0; i < 9; i++, digits /= 10)
        result = result * 10 + digits % 10;
    return result;
}

/* The low 31 bits of the seconds; if the top bit is set, the fraction; if that is inverted, the
 * other bits of the seconds. */
static Int128 take_timestamp(Input *in)
{
    uint64_t first = take_big_endian(in, 4);
    int64_t fraction = first >> 31 ? take_vlong(in) : 0;
    Int128 seconds =
        (Int128)(first & INT32_MAX) + (fraction < 0 ? (Int128)take_vlong(in) * (1LL << 31) : 0);
    Int128 timestamp = seconds * NANOS_PER_SECOND + reversed(fraction < 0 ? ~fraction : fraction);
    return input_check(in, timestamp_is_valid(timestamp)) ? timestamp : 0;
}

static void put_timestamp(Buf *out, Int128 timestamp)
{
    int64_t seconds = timestamp_seconds(timestamp);
    int64_t fraction = reversed(floor_modulo(timestamp, NANOS_PER_SECOND));
    bool is_long = seconds >> 31;
    put_big_endian(out, (uint64_t)(seconds & INT32_MAX) | (uint64_t)(is_long || fraction) << 31, 4);
    if (is_long || fraction)
        put_vlong(out, is_long ? ~fraction : fraction);
    if (is_long)
        put_vlong(out, seconds >> 31);
}

static Value take_wide(Input *in, const Type *type)
{
    if (type_is_datetime(type))
        return value_wide(take_timestamp(in));
    int64_t first = take_vlong(in);
    if (type->kind != TYPE_DECIMAL)
        return value_wide((Int128)first * NANOS_PER_SECOND + take_vlong(in));
    Decimal number = {.scale = (int)(first & INT8_MAX)};
    return big_integer_read(take_hadoop_text(in), &number.digits) && first >= 0 &&
                   first <= DECIMAL_MAX_PRECISION &&
                   decimal_fits(number.digits, DECIMAL_MAX_PRECISION)
               ? decimal_value(number, type)
               : NULL_VALUE;
}

static Value take_value(Input *in, Arena *arena, const Type *type);

/* Fields past the end are NULL. */
static Value take_struct(Input *in, Arena *arena, const Type *type)
{
    Value *items = arena_alloc_raw(arena, type->field_count * sizeof *items);
    for (uint32_t i = 0, present = 0; i < type->field_count; i++) {
        if (i % 8 == 0)
            present = input_left(in) ? take_byte(in) : 0;
        items[i] = present >> i % 8 & 1 ? take_value(in, arena, type->fields[i].type) : NULL_VALUE;
    }
    return value_list(items, type->field_count);
}

/* A value that takes all of the input. */
static Value take_whole(Input *in, Arena *arena, const Type *type)
{
    guard_check_depth(arena->guard);
    if (type->storage == STORAGE_STRING) {
        Str string = take_bytes(in, input_left(in));
        fit_strings(type, &string, 1);
        return value_string(string);
    }
    if (type->kind == TYPE_STRUCT)
        return take_struct(in, arena, type);
    if (type->kind == TYPE_UNION) {
        Value items[] = {value_integer(take_byte(in)), NULL_VALUE};
        if (!input_check(in, items[0].integer < type->field_count))
            return NULL_VALUE;
        if (input_left(in))
            items[1] = take_value(in, arena, type->fields[items[0].integer].type);
        return value_list(arena_copy(arena, items, sizeof items), COUNT_OF(items));
    }
    uint64_t count = (uint64_t)(uint32_t)take_vlong(in) * type->field_count;
    Str present = take_bytes(in, (count + 7) / 8);
    if (in->failed)
        return NULL_VALUE;
    Value *items = arena_alloc_raw(arena, count * sizeof *items);
    for (size_t i = 0; i < count; i++)
        items[i] = (uint8_t)present.data[i / 8] >> i % 8 & 1
                       ? take_value(in, arena, type->fields[i % type->field_count].type)
                       : NULL_VALUE;
    return value_list(items, count);
}

static Value take_value(Input *in, Arena *arena, const Type *type)
{
    if (type->storage >= STORAGE_STRING) {
        Input own = take_input(in, type->storage == STORAGE_LIST ? take_big_endian(in, 4)
                                                                 : (uint64_t)take_vlong(in));
        Value value = take_whole(&own, arena, type);
        return input_check(in, !own.failed) ? value : NULL_VALUE;
    }
    if (type->storage == STORAGE_WIDE)
        return take_wide(in, type);
    if (type->storage == STORAGE_REAL)
        return value_real(real_of_bits(take_big_endian(in, real_size(type)), real_size(type)));
    if (type->kind == TYPE_BOOLEAN)
        return value_boolean(take_byte(in));
    if (type->kind == TYPE_TINYINT)
        return value_integer((take_byte(in) ^ 0x80) - 0x80);
    if (type->kind == TYPE_SMALLINT)
        return value_integer((int16_t)take_big_endian(in, 2));
    return value_integer(type->kind == TYPE_BIGINT ? take_vlong(in) : (int32_t)take_vlong(in));
}

static void put_value(Buf *out, const Type *type, Value value);

static void put_presence(Buf *out, ValueList list, size_t first)
{
    unsigned present = 0;
    for (size_t i = first; i < first + 8 && i < list.count; i++)
        present |= (unsigned)!list.items[i].is_null << i % 8;
    buf_char(out, (char)present);
}

static void put_whole(Buf *out, const Type *type, Value value)
{
    guard_check_depth(out->arena->guard);
    if (type->storage == STORAGE_STRING) {
        buf_str(out, value.string);
        buf_repeat(out, ' ',
                   type->kind == TYPE_CHAR ? type->length - utf8_length(value.string) : 0);
        return;
    }
    ValueList list = value.list;
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_MAP) {
        put_vlong(out, (int64_t)(list.count / type->field_count));
        for (size_t i = 0; i < list.count; i += 8)
            put_presence(out, list, i);
    }
    for (size_t i = 0; i < list.count; i++) {
        if (type->kind == TYPE_STRUCT && i % 8 == 0)
            put_presence(out, list, i);
        if (!list.items[i].is_null)
            put_value(out, value_item_type(type, list, i), list.items[i]);
    }
}

static void put_wide(Buf *out, const Type *type, Int128 wide)
{
    if (type_is_datetime(type)) {
        put_timestamp(out, wide);
    } else if (type->kind == TYPE_DECIMAL) {
        Decimal number = decimal_normalize((Decimal){wide, type->scale});
        put_vlong(out, number.scale);
        put_vlong(out, (int64_t)big_integer_size(number.digits));
        put_big_integer(out, number.digits, big_integer_size(number.digits));
    } else {
        put_vlong(out, (int64_t)(wide / NANOS_PER_SECOND));
        put_vlong(out, (int64_t)(wide % NANOS_PER_SECOND));
    }
}

static void put_value(Buf *out, const Type *type, Value value)
{
    if (type->storage == STORAGE_STRING) {
        put_vlong(out, (int64_t)(value.string.length +
                                 (type->kind == TYPE_CHAR ? type->length - utf8_length(value.string)
                                                          : 0)));
        put_whole(out, type, value);
    } else if (type->storage == STORAGE_LIST) {
        put_big_endian(out, 0, 4);
        size_t start = out->length;
        put_whole(out, type, value);
        uint32_t size = htobe32((uint32_t)(out->length - start));
        memcpy(out->data + start - sizeof size, &size, sizeof size);
    } else if (type->storage == STORAGE_WIDE) {
        put_wide(out, type, value.wide);
    } else if (type->storage == STORAGE_REAL) {
        put_big_endian(out, bits_of_real(value.real, real_size(type)), real_size(type));
    } else if (type->kind <= TYPE_SMALLINT) {
        put_big_endian(out, (uint64_t)value.integer, type->kind == TYPE_SMALLINT ? 2 : 1);
    } else {
        put_vlong(out, value.integer);
    }
}

static void *prepare(Arena *arena, const FileLayout *layout, const char **error)
{
    (void)error;
    return (void *)layout_row_type(arena, layout);
}

static void parse(void *state, FileRead *read, Arena *arena, const Str *lines, size_t rows,
                  Vector *columns)
{
    const Type *type = state;
    for (size_t row = 0; row < rows; row++) {
        Input in = input_of(lines[row]);
        const Value *values = take_struct(&in, arena, type).list.items;
        if (in.failed)
            file_fail(read, "a row does not have the types of the table's columns");
        for (uint32_t i = 0; i < read->count; i++)
            vector_set(arena, &columns[i], type->fields[read->positions[i]].type->storage, rows,
                       row, values[read->positions[i]]);
    }
}

static const char *print(void *state, Buf *out, Arena *scratch, const Value *row)
{
    (void)scratch;
    const Type *type = state;
    put_whole(out, type, value_list(row, type->field_count));
    return NULL;
}

static bool parse_cell(void *state, Arena *arena, const Type *type, Str cell, Value *value)
{
    (void)state;
    bool is_empty = type->kind == TYPE_STRING && str_equal(cell, STR(EMPTY_STRING_CELL));
    Input in = input_of(is_empty ? STR("") : cell);
    *value = cell.length
                 ? (type->storage >= STORAGE_STRING ? take_whole : take_value)(&in, arena, type)
                 : NULL_VALUE;
    return !in.failed && (!input_left(&in) || type->kind == TYPE_STRUCT);
}

static const char *print_cell(void *state, Buf *out, const Type *type, Value value)
{
    (void)state;
    if (value.is_null)
        return NULL;
    if (type->kind == TYPE_BINARY && !value.string.length)
        return "LazyBinaryColumnarSerDe cannot tell an empty binary value from NULL";
    if (type->kind == TYPE_STRING && !value.string.length)
        buf_text(out, EMPTY_STRING_CELL);
    (type->storage >= STORAGE_STRING ? put_whole : put_value)(out, type, value);
    return NULL;
}

const LineCodec lazy_binary_codec = {prepare, parse, print, parse_cell, print_cell};
