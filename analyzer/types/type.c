/* Making, comparing and printing types. */
#include "analyzer/types/type.h"

const Type primitive_types[TYPE_ARRAY] = {
    [TYPE_UNKNOWN] = {.kind = TYPE_UNKNOWN},
    [TYPE_VOID] = {.kind = TYPE_VOID},
    [TYPE_BOOLEAN] = {.kind = TYPE_BOOLEAN},
    [TYPE_TINYINT] = {.kind = TYPE_TINYINT},
    [TYPE_SMALLINT] = {.kind = TYPE_SMALLINT},
    [TYPE_INT] = {.kind = TYPE_INT},
    [TYPE_BIGINT] = {.kind = TYPE_BIGINT},
    [TYPE_DECIMAL] = {TYPE_DECIMAL, STORAGE_WIDE, .precision = 10},
    [TYPE_FLOAT] = {TYPE_FLOAT, .storage = STORAGE_REAL},
    [TYPE_DOUBLE] = {TYPE_DOUBLE, .storage = STORAGE_REAL},
    [TYPE_STRING] = {TYPE_STRING, .storage = STORAGE_STRING},
    [TYPE_VARCHAR] = {TYPE_VARCHAR, STORAGE_STRING, .length = VARCHAR_MAX_LENGTH},
    [TYPE_CHAR] = {TYPE_CHAR, STORAGE_STRING, .length = CHAR_MAX_LENGTH},
    [TYPE_BINARY] = {TYPE_BINARY, .storage = STORAGE_STRING},
    [TYPE_DATE] = {.kind = TYPE_DATE},
    [TYPE_TIMESTAMP] = {TYPE_TIMESTAMP, .storage = STORAGE_WIDE},
    [TYPE_TIMESTAMP_LOCAL] = {TYPE_TIMESTAMP_LOCAL, .storage = STORAGE_WIDE},
    [TYPE_INTERVAL_YEAR_MONTH] = {.kind = TYPE_INTERVAL_YEAR_MONTH},
    [TYPE_INTERVAL_DAY_TIME] = {TYPE_INTERVAL_DAY_TIME, .storage = STORAGE_WIDE},
};

/* Every decimal type, at precision * 40 + scale. */
#define DECIMALS_1(i) {TYPE_DECIMAL, STORAGE_WIDE, .precision = (i) / 40, .scale = (i) % 40},
#define DECIMALS_5(i)                                                                              \
    DECIMALS_1(i) DECIMALS_1((i) + 1) DECIMALS_1((i) + 2) DECIMALS_1((i) + 3) DECIMALS_1((i) + 4)
#define DECIMALS_20(i) DECIMALS_5(i) DECIMALS_5((i) + 5) DECIMALS_5((i) + 10) DECIMALS_5((i) + 15)
#define DECIMALS_80(i)                                                                             \
    DECIMALS_20(i) DECIMALS_20((i) + 20) DECIMALS_20((i) + 40) DECIMALS_20((i) + 60)
#define DECIMALS_400(i)                                                                            \
    DECIMALS_80(i)                                                                                 \
    DECIMALS_80((i) + 80) DECIMALS_80((i) + 160) DECIMALS_80((i) + 240) DECIMALS_80((i) + 320)
static const Type decimal_types[] = {DECIMALS_400(0) DECIMALS_400(400) DECIMALS_400(800)
                                         DECIMALS_400(1200)};

const Type *type_decimal(int precision, int scale)
{
    if (precision < 1 || precision > DECIMAL_MAX_PRECISION || scale < 0 || scale > precision)
        return NULL;
    return &decimal_types[precision * 40 + scale];
}

static const Type *bounded_text(Arena *arena, TypeKind kind, int64_t length)
{
    if (length < 1 || length > primitive_types[kind].length)
        return NULL;
    Type *type = arena_copy(arena, &primitive_types[kind], sizeof(Type));
    type->length = (uint32_t)length;
    return type;
}

const Type *type_char(Arena *arena, int64_t length)
{
    return bounded_text(arena, TYPE_CHAR, length);
}

const Type *type_varchar(Arena *arena, int64_t length)
{
    return bounded_text(arena, TYPE_VARCHAR, length);
}

const Type *type_complex(Arena *arena, TypeKind kind, const Field *fields, uint32_t count)
{
    Type *type = ARENA_NEW(arena, Type);
    *type = (Type){kind, STORAGE_LIST, .field_count = count, .fields = fields};
    return type;
}

const Type *type_array(Arena *arena, const Type *element)
{
    Field field = {.type = element};
    return type_complex(arena, TYPE_ARRAY, arena_copy(arena, &field, sizeof field), 1);
}

const Type *type_map(Arena *arena, const Type *key, const Type *value)
{
    Field fields[] = {{.type = key}, {.type = value}};
    return type_complex(arena, TYPE_MAP, arena_copy(arena, fields, sizeof fields), 2);
}

const Type *type_copy(Arena *arena, const Type *type)
{
    if (type->length)
        return arena_copy(arena, type, sizeof *type);
    if (type_is_primitive(type))
        return type;
    guard_check_depth(arena->guard);
    Field *fields = ARENA_ARRAY(arena, Field, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].name.text)
            fields[i].name = name_copy(arena, type->fields[i].name);
        fields[i].type = type_copy(arena, type->fields[i].type);
    }
    return type_complex(arena, type->kind, fields, type->field_count);
}

bool type_equal_deep(const Type *a, const Type *b)
{
    if (a->kind != b->kind || a->precision != b->precision || a->scale != b->scale ||
        a->length != b->length || a->field_count != b->field_count)
        return false;
    for (uint32_t i = 0; i < a->field_count; i++) {
        if (a->kind == TYPE_STRUCT && !name_equal(a->fields[i].name, b->fields[i].name))
            return false;
        if (!type_equal(a->fields[i].type, b->fields[i].type))
            return false;
    }
    return true;
}

bool type_contains(const Type *type, TypeKind kind)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type_contains(type->fields[i].type, kind))
            return true;
    return type->kind == kind;
}

bool type_has_unknown(const Type *type)
{
    return type_contains(type, TYPE_UNKNOWN);
}

int type_field_index(const Type *type, Name name)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (name_equal(type->fields[i].name, name))
            return (int)i;
    return -1;
}

const char *type_kind_name(TypeKind kind)
{
    static const char *const names[] = {
        [TYPE_UNKNOWN] = "unknown",
        [TYPE_VOID] = "void",
        [TYPE_BOOLEAN] = "boolean",
        [TYPE_TINYINT] = "tinyint",
        [TYPE_SMALLINT] = "smallint",
        [TYPE_INT] = "int",
        [TYPE_BIGINT] = "bigint",
        [TYPE_DECIMAL] = "decimal",
        [TYPE_FLOAT] = "float",
        [TYPE_DOUBLE] = "double",
        [TYPE_STRING] = "string",
        [TYPE_VARCHAR] = "varchar",
        [TYPE_CHAR] = "char",
        [TYPE_BINARY] = "binary",
        [TYPE_DATE] = "date",
        [TYPE_TIMESTAMP] = "timestamp",
        [TYPE_TIMESTAMP_LOCAL] = "timestamp with local time zone",
        [TYPE_INTERVAL_YEAR_MONTH] = "interval_year_month",
        [TYPE_INTERVAL_DAY_TIME] = "interval_day_time",
        [TYPE_ARRAY] = "array",
        [TYPE_MAP] = "map",
        [TYPE_STRUCT] = "struct",
        [TYPE_UNION] = "uniontype",
    };
    return names[kind];
}

void type_print(Buf *out, const Type *type)
{
    buf_text(out, type_kind_name(type->kind));
    if (type->precision || type->length) {
        buf_char(out, '(');
        buf_int(out, type->precision + type->length);
        if (type->precision) {
            buf_char(out, ',');
            buf_int(out, type->scale);
        }
        buf_char(out, ')');
    }
    if (type_is_primitive(type))
        return;
    guard_check_depth(out->arena->guard);
    buf_char(out, '<');
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (i)
            buf_char(out, ',');
        if (type->kind == TYPE_STRUCT) {
            buf_name(out, type->fields[i].name);
            buf_char(out, ':');
        }
        type_print(out, type->fields[i].type);
    }
    buf_char(out, '>');
}

const char *type_name(Arena *arena, const Type *type)
{
    if (type_is_primitive(type) && !type->precision && !type->length)
        return type_kind_name(type->kind);
    Buf out = buf_new(arena);
    type_print(&out, type);
    return buf_view(&out).data;
}
