/* Thrift's binary and compact protocols. A struct is read whole into a tree, and written field by
 * field. The fields' numbers are the caller's to know. */
#pragma once

#include "backends/formats/bytes.h"

typedef enum { THRIFT_BINARY, THRIFT_COMPACT } ThriftProtocol;

/* Numbered as in the binary protocol. */
typedef enum {
    THRIFT_ABSENT = 0,
    THRIFT_BOOL = 2,
    THRIFT_BYTE = 3,
    THRIFT_DOUBLE = 4,
    THRIFT_I16 = 6,
    THRIFT_I32 = 8,
    THRIFT_I64 = 10,
    THRIFT_STRING = 11,
    THRIFT_STRUCT = 12,
    THRIFT_MAP = 13,
    THRIFT_SET = 14,
    THRIFT_LIST = 15,
} ThriftType;

/* The members that do not belong to its type are zero, so a value of the wrong type is harmless. */
typedef struct Thrift Thrift;
struct Thrift {
    ThriftType type;
    int32_t id;      /* of a field */
    int64_t integer; /* a bool, an integer, or a double's bits */
    Str string;
    VEC(Thrift) parts; /* a struct's fields, a list's items, a map's keys and values in turn */
};

/* Borrows the input's bytes. The input fails if they are malformed or cut short. */
Thrift thrift_take_struct(Arena *arena, Input *in, ThriftProtocol protocol);
/* Never NULL: a missing field is THRIFT_ABSENT. */
const Thrift *thrift_field(const Thrift *parent, int32_t id);

static inline int64_t thrift_integer(const Thrift *parent, int32_t id)
{
    return thrift_field(parent, id)->integer;
}

static inline Str thrift_string(const Thrift *parent, int32_t id)
{
    return thrift_field(parent, id)->string;
}

static inline bool thrift_has(const Thrift *parent, int32_t id)
{
    return thrift_field(parent, id)->type != THRIFT_ABSENT;
}

/* Writes the fields of one struct. (ThriftOut){out, protocol} begins the outermost. */
typedef struct ThriftOut {
    Buf *out;
    ThriftProtocol protocol;
    int32_t last_id;
} ThriftOut;

/* In place of a field's number: the next item of the list or map that was begun last. */
enum { THRIFT_ITEM = -1 };

/* For a bool, a byte or an integer. */
void thrift_put_integer(ThriftOut *to, int32_t id, ThriftType type, int64_t number);
void thrift_put_double(ThriftOut *to, int32_t id, double real);
void thrift_put_string(ThriftOut *to, int32_t id, Str string);
/* Exactly `count` items, or pairs of them, must follow. */
void thrift_put_list(ThriftOut *to, int32_t id, ThriftType item, size_t count);
void thrift_put_map(ThriftOut *to, int32_t id, ThriftType key, ThriftType value, size_t count);
/* Its fields go to the result, until thrift_end. */
ThriftOut thrift_put_struct(ThriftOut *to, int32_t id);
void thrift_end(ThriftOut *to);

static inline void thrift_put_i32(ThriftOut *to, int32_t id, int64_t number)
{
    thrift_put_integer(to, id, THRIFT_I32, number);
}

static inline void thrift_put_i64(ThriftOut *to, int32_t id, int64_t number)
{
    thrift_put_integer(to, id, THRIFT_I64, number);
}
