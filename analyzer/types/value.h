/* One value. It does not know its type: the type is always at hand beside it. */
#pragma once

#include "analyzer/types/type.h"

typedef __int128 Int128;
typedef unsigned __int128 UInt128;

typedef struct Value Value;

/* An array's elements; a map's keys and values in turn, so `count` is twice its size; a struct's
 * fields; a union's tag (an integer) and then its value. */
typedef struct ValueList {
    const Value *items;
    size_t count;
} ValueList;

struct Value {
    union {
        /* Booleans as 0 or 1, integers, dates as days since 1970, year-month intervals as months.
         * Void and unknown types count as integers. */
        int64_t integer;
        /* Doubles, and floats, which are always rounded to what a float holds. */
        double real;
        /* Decimals times ten to their type's scale. Day-time intervals as nanoseconds. Timestamps
         * as nanoseconds since 1970: on the wall clock, or in UTC if with local time zone. */
        Int128 wide;
        /* Strings, varchars, binaries, and chars without their trailing spaces. */
        Str string;
        ValueList list;
    };
    bool is_null;
};

#define NULL_VALUE ((Value){.is_null = true})

static inline Value value_integer(int64_t integer)
{
    return (Value){.integer = integer};
}

static inline Value value_boolean(bool truth)
{
    return (Value){.integer = truth};
}

static inline Value value_real(double real)
{
    return (Value){.real = real};
}

static inline Value value_wide(Int128 wide)
{
    return (Value){.wide = wide};
}

static inline Value value_string(Str string)
{
    return (Value){.string = string};
}

static inline Value value_list(const Value *items, size_t count)
{
    return (Value){.list = {items, count}};
}

static inline bool value_is_true(Value value)
{
    return !value.is_null && value.integer;
}

/* The type of one item of a complex value's list. */
static inline const Type *value_item_type(const Type *type, ValueList list, size_t index)
{
    if (type->kind == TYPE_UNION)
        return index ? type->fields[list.items[0].integer].type : T_TINYINT;
    return type->fields[index % type->field_count].type;
}

#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

static inline int real_compare(double a, double b)
{
    return a < b ? -1 : a > b ? 1 : (__builtin_isnan(a) != 0) - (__builtin_isnan(b) != 0);
}

/* The order of sorting: NULL first, NaN last, and the two zeros equal. Gives -1, 0 or 1. */
int value_compare(const Type *type, Value a, Value b);
/* The same with NULL last, also within arrays and structs. */
int value_compare_nulls_last(const Type *type, Value a, Value b);
/* The equality of grouping: NULL equals NULL. */
bool value_equal(const Type *type, Value a, Value b);

/* A fast, well-mixed hash that agrees with value_equal. */
uint64_t value_hash(const Type *type, Value value);
/* Hive's own hashes: that of hash() and bucketing version 1, and that of murmur_hash() and
 * version 2. Several columns combine as 31 * sum + next. */
int32_t value_hive_hash(const Type *type, Value value);
int32_t value_murmur_hash(const Type *type, Value value);

/* A deep copy. */
Value value_copy(Arena *arena, const Type *type, Value value);

/* Both ends belong to it. An end that is NULL is open. */
typedef struct ValueRange {
    Value low, high;
} ValueRange;

/* Whether their ends show that they have no value in common. */
bool value_ranges_are_apart(const Type *type, ValueRange a, ValueRange b);
