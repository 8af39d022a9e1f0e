/* The two protocols differ in how they write integers, sizes and the heads of fields and lists. */
#include "backends/formats/thrift.h"

#include "ast/base/limits.h"

enum { COMPACT_TRUE = 1, COMPACT_FALSE = 2, LONG_FORM = 15 };

/* By the compact protocol's numbers. */
static const ThriftType COMPACT_TYPES[16] = {
    THRIFT_ABSENT, THRIFT_BOOL,   THRIFT_BOOL, THRIFT_BYTE, THRIFT_I16, THRIFT_I32,   THRIFT_I64,
    THRIFT_DOUBLE, THRIFT_STRING, THRIFT_LIST, THRIFT_SET,  THRIFT_MAP, THRIFT_STRUCT};

static size_t integer_size(ThriftType type)
{
    return type == THRIFT_I64 ? 8 : type == THRIFT_I32 ? 4 : type == THRIFT_I16 ? 2 : 1;
}

typedef struct Reader {
    Arena *arena;
    Input *in;
    bool is_compact;
    unsigned depth;
} Reader;

static int64_t take_integer(Reader *reader, ThriftType type)
{
    size_t size = integer_size(type), spare = 64 - 8 * size;
    if (reader->is_compact && size > 1)
        return take_zigzag(reader->in);
    return (int64_t)(take_big_endian(reader->in, size) << spare) >> spare;
}

static uint64_t take_size(Reader *reader)
{
    return reader->is_compact ? take_varint(reader->in) : take_big_endian(reader->in, 4);
}

static Thrift take_value(Reader *reader, ThriftType type);

static void take_fields(Reader *reader, Thrift *value)
{
    int32_t id = 0;
    for (uint8_t head; (head = take_byte(reader->in));) {
        bool is_compact = reader->is_compact;
        ThriftType type = is_compact ? COMPACT_TYPES[head & 15] : head;
        id = (int16_t)(is_compact && head >> 4 ? id + (head >> 4)
                                               : take_integer(reader, THRIFT_I16));
        Thrift field = is_compact && type == THRIFT_BOOL
                           ? (Thrift){type, .integer = (head & 15) == COMPACT_TRUE}
                           : take_value(reader, type);
        field.id = id;
        vec_push(reader->arena, &value->parts, field);
    }
}

static void take_items(Reader *reader, Thrift *value)
{
    Input *in = reader->in;
    bool is_map = value->type == THRIFT_MAP;
    ThriftType types[2];
    uint64_t count;
    if (!reader->is_compact) {
        types[0] = take_byte(in);
        types[1] = is_map ? take_byte(in) : types[0];
        count = take_size(reader);
    } else if (is_map) {
        count = take_size(reader);
        uint8_t both = count ? take_byte(in) : 0;
        types[0] = COMPACT_TYPES[both >> 4];
        types[1] = COMPACT_TYPES[both & 15];
    } else {
        uint8_t head = take_byte(in);
        types[0] = types[1] = COMPACT_TYPES[head & 15];
        count = head >> 4 == LONG_FORM ? take_size(reader) : head >> 4;
    }
    input_check(in, count <= input_left(in));
    for (uint64_t i = 0; i < count << is_map && !in->failed; i++)
        vec_push(reader->arena, &value->parts, take_value(reader, types[i % 2]));
}

static Thrift take_value(Reader *reader, ThriftType type)
{
    Thrift value = {.type = type};
    Input *in = reader->in;
    input_check(in, ++reader->depth <= LIMIT_THRIFT_DEPTH);
    if (type == THRIFT_BOOL)
        value.integer = take_byte(in) == 1;
    else if (type == THRIFT_BYTE || type == THRIFT_I16 || type == THRIFT_I32 || type == THRIFT_I64)
        value.integer = take_integer(reader, type);
    else if (type == THRIFT_DOUBLE)
        value.integer = (int64_t)(reader->is_compact ? take_little_endian : take_big_endian)(in, 8);
    else if (type == THRIFT_STRING)
        value.string = take_bytes(in, take_size(reader));
    else if (type == THRIFT_STRUCT)
        take_fields(reader, &value);
    else if (input_check(in, type >= THRIFT_MAP && type <= THRIFT_LIST))
        take_items(reader, &value);
    reader->depth--;
    return value;
}

Thrift thrift_take_struct(Arena *arena, Input *in, ThriftProtocol protocol)
{
    return take_value(&(Reader){arena, in, protocol == THRIFT_COMPACT, 0}, THRIFT_STRUCT);
}

const Thrift *thrift_field(const Thrift *parent, int32_t id)
{
    static const Thrift ABSENT = {0};
    for (uint32_t i = 0; parent->type == THRIFT_STRUCT && i < parent->parts.count; i++)
        if (parent->parts.items[i].id == id)
            return &parent->parts.items[i];
    return &ABSENT;
}

static int code_of(const ThriftOut *to, ThriftType type)
{
    int code = 0;
    while (COMPACT_TYPES[code] != type)
        code++;
    return to->protocol == THRIFT_COMPACT ? code : (int)type;
}

static void put_head(ThriftOut *to, int32_t id, int code)
{
    if (id == THRIFT_ITEM)
        return;
    int32_t step = id - to->last_id;
    to->last_id = id;
    bool is_short = to->protocol == THRIFT_COMPACT && step > 0 && step <= LONG_FORM;
    buf_char(to->out, (char)(is_short ? step << 4 | code : code));
    if (!is_short)
        thrift_put_integer(to, THRIFT_ITEM, THRIFT_I16, id);
}

static void put_size(ThriftOut *to, size_t size)
{
    if (to->protocol == THRIFT_COMPACT)
        put_varint(to->out, size);
    else
        put_big_endian(to->out, size, 4);
}

void thrift_put_integer(ThriftOut *to, int32_t id, ThriftType type, int64_t number)
{
    bool is_compact = to->protocol == THRIFT_COMPACT;
    if (is_compact && type == THRIFT_BOOL) {
        number = number ? COMPACT_TRUE : COMPACT_FALSE;
        put_head(to, id, (int)number);
        if (id != THRIFT_ITEM)
            return;
    }
    put_head(to, id, code_of(to, type));
    if (is_compact && integer_size(type) > 1)
        put_zigzag(to->out, number);
    else
        put_big_endian(to->out, (uint64_t)number, integer_size(type));
}

void thrift_put_double(ThriftOut *to, int32_t id, double real)
{
    put_head(to, id, code_of(to, THRIFT_DOUBLE));
    (to->protocol == THRIFT_COMPACT ? put_little_endian : put_big_endian)(to->out,
                                                                          bits_of_real(real, 8), 8);
}

void thrift_put_string(ThriftOut *to, int32_t id, Str string)
{
    put_head(to, id, code_of(to, THRIFT_STRING));
    put_size(to, string.length);
    buf_str(to->out, string);
}

void thrift_put_list(ThriftOut *to, int32_t id, ThriftType item, size_t count)
{
    put_head(to, id, code_of(to, THRIFT_LIST));
    int size = to->protocol == THRIFT_BINARY ? 0 : count < LONG_FORM ? (int)count : LONG_FORM;
    buf_char(to->out, (char)(size << 4 | code_of(to, item)));
    if (to->protocol == THRIFT_BINARY || size == LONG_FORM)
        put_size(to, count);
}

void thrift_put_map(ThriftOut *to, int32_t id, ThriftType key, ThriftType value, size_t count)
{
    put_head(to, id, code_of(to, THRIFT_MAP));
    if (to->protocol == THRIFT_BINARY)
        put_big_endian(to->out, key << 8 | value, 2);
    put_size(to, count);
    if (to->protocol == THRIFT_COMPACT && count)
        buf_char(to->out, (char)(code_of(to, key) << 4 | code_of(to, value)));
}

ThriftOut thrift_put_struct(ThriftOut *to, int32_t id)
{
    put_head(to, id, code_of(to, THRIFT_STRUCT));
    return (ThriftOut){to->out, to->protocol, 0};
}

void thrift_end(ThriftOut *to)
{
    buf_char(to->out, THRIFT_ABSENT);
}
