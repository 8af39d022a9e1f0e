/* Hive's types. Primitives and decimals are constants; the others live in an arena. Compare them
 * with type_equal. */
#pragma once

#include "ast/base/buffer.h"

typedef enum {
    TYPE_UNKNOWN, /* from a jar or an open table: fits anywhere, and is never an error */
    TYPE_VOID,    /* of a bare NULL */
    TYPE_BOOLEAN,
    TYPE_TINYINT,
    TYPE_SMALLINT,
    TYPE_INT,
    TYPE_BIGINT,
    TYPE_DECIMAL,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_STRING,
    TYPE_VARCHAR,
    TYPE_CHAR,
    TYPE_BINARY,
    TYPE_DATE,
    TYPE_TIMESTAMP,
    TYPE_TIMESTAMP_LOCAL, /* timestamp with local time zone */
    TYPE_INTERVAL_YEAR_MONTH,
    TYPE_INTERVAL_DAY_TIME,
    TYPE_ARRAY,
    TYPE_MAP,
    TYPE_STRUCT,
    TYPE_UNION,
} TypeKind;

/* Which member of a Value or a Vector holds a type's values: see value.h. */
typedef enum { STORAGE_INTEGER, STORAGE_REAL, STORAGE_WIDE, STORAGE_STRING, STORAGE_LIST } Storage;

enum { DECIMAL_MAX_PRECISION = 38, CHAR_MAX_LENGTH = 255, VARCHAR_MAX_LENGTH = 65535 };

typedef struct Type Type;

typedef struct Field {
    Name name; /* absent except in a struct */
    const Type *type;
} Field;

struct Type {
    TypeKind kind;
    Storage storage;
    int precision, scale; /* of a decimal */
    uint32_t length;      /* of a char or varchar */
    /* An array's element; a map's key and value; a struct's fields; a union's alternatives. */
    uint32_t field_count;
    const Field *fields;
};

/* By kind, up to the intervals. The decimal is decimal(10,0); char and varchar are the longest. */
extern const Type primitive_types[TYPE_ARRAY];
#define T_UNKNOWN (&primitive_types[TYPE_UNKNOWN])
#define T_VOID (&primitive_types[TYPE_VOID])
#define T_BOOLEAN (&primitive_types[TYPE_BOOLEAN])
#define T_TINYINT (&primitive_types[TYPE_TINYINT])
#define T_SMALLINT (&primitive_types[TYPE_SMALLINT])
#define T_INT (&primitive_types[TYPE_INT])
#define T_BIGINT (&primitive_types[TYPE_BIGINT])
#define T_FLOAT (&primitive_types[TYPE_FLOAT])
#define T_DOUBLE (&primitive_types[TYPE_DOUBLE])
#define T_STRING (&primitive_types[TYPE_STRING])
#define T_BINARY (&primitive_types[TYPE_BINARY])
#define T_DATE (&primitive_types[TYPE_DATE])
#define T_TIMESTAMP (&primitive_types[TYPE_TIMESTAMP])
#define T_TIMESTAMP_LOCAL (&primitive_types[TYPE_TIMESTAMP_LOCAL])
#define T_INTERVAL_YEAR_MONTH (&primitive_types[TYPE_INTERVAL_YEAR_MONTH])
#define T_INTERVAL_DAY_TIME (&primitive_types[TYPE_INTERVAL_DAY_TIME])

/* These three return NULL if a parameter is out of range. */
const Type *type_decimal(int precision, int scale);
const Type *type_char(Arena *arena, int64_t length);
const Type *type_varchar(Arena *arena, int64_t length);

const Type *type_array(Arena *arena, const Type *element);
const Type *type_map(Arena *arena, const Type *key, const Type *value);
/* Any of the four complex kinds. Borrows the fields. */
const Type *type_complex(Arena *arena, TypeKind kind, const Field *fields, uint32_t count);

/* A deep copy, field names included. Constants are shared. */
const Type *type_copy(Arena *arena, const Type *type);

bool type_equal_deep(const Type *a, const Type *b);

static inline bool type_equal(const Type *a, const Type *b)
{
    return a == b || (a->kind == b->kind && type_equal_deep(a, b));
}

/* Is any part of it unknown? */
bool type_has_unknown(const Type *type);
/* Is it, or any part of it, of this kind? */
bool type_contains(const Type *type, TypeKind kind);
/* The position of a struct's field, or -1. */
int type_field_index(const Type *type, Name name);

/* As Hive prints it: "decimal(10,2)", "map<string,array<int>>". */
void type_print(Buf *out, const Type *type);
const char *type_name(Arena *arena, const Type *type);
/* Without parameters: "decimal", "map". */
const char *type_kind_name(TypeKind kind);
/* Reads what type_print writes, in any letter case, with spaces, and with fields' names in
 * backticks; NULL if it is no type. */
const Type *type_parse(Arena *arena, Str text);

static inline const Type *type_element(const Type *array)
{
    return array->fields[0].type;
}

static inline const Type *type_key(const Type *map)
{
    return map->fields[0].type;
}

static inline const Type *type_value(const Type *map)
{
    return map->fields[1].type;
}

static inline bool type_is_unknown(const Type *type)
{
    return type->kind == TYPE_UNKNOWN;
}

static inline bool type_is_primitive(const Type *type)
{
    return type->kind < TYPE_ARRAY;
}

static inline bool type_is_integer(const Type *type)
{
    return type->kind >= TYPE_TINYINT && type->kind <= TYPE_BIGINT;
}

static inline bool type_is_floating(const Type *type)
{
    return type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE;
}

static inline bool type_is_numeric(const Type *type)
{
    return type->kind >= TYPE_TINYINT && type->kind <= TYPE_DOUBLE;
}

/* String, varchar or char. */
static inline bool type_is_text(const Type *type)
{
    return type->kind >= TYPE_STRING && type->kind <= TYPE_CHAR;
}

/* A date or either timestamp. */
static inline bool type_is_datetime(const Type *type)
{
    return type->kind >= TYPE_DATE && type->kind <= TYPE_TIMESTAMP_LOCAL;
}

static inline bool type_is_interval(const Type *type)
{
    return type->kind == TYPE_INTERVAL_YEAR_MONTH || type->kind == TYPE_INTERVAL_DAY_TIME;
}
