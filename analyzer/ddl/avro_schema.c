/* The columns that an Avro schema gives a table. */
#include <jansson.h>

#include "analyzer/catalog/setting_table.h"
#include "analyzer/ddl/internal.h"

typedef struct AvroReader {
    Ddl *ddl;
    Span span;
    Map named; /* records, enums and fixed types, by their last name */
    bool failed;
} AvroReader;

static const Type *reject(AvroReader *reader, const char *why, const char *what)
{
    if (!reader->failed)
        ddl_fail(reader->ddl, DIAG_INVALID_DDL, reader->span, "the Avro schema %s%s", why, what);
    reader->failed = true;
    return T_UNKNOWN;
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* It may be in quotes. 0 if it is missing, and -1 if it is no small whole number. */
static int number_at(const json_t *object, const char *key)
{
    const json_t *json = json_object_get(object, key);
    int64_t number = json_integer_value(json);
    bool is_whole = !json || json_is_integer(json) ||
                    setting_parse_long(str_from(json_string_value(json)), &number);
    return is_whole && number == (int32_t)number ? (int)number : -1;
}

static Str last_name(const char *full_name)
{
    const char *dot = strrchr(full_name, '.');
    return str_from(dot ? dot + 1 : full_name);
}

static const Type *define(AvroReader *reader, const json_t *schema, const Type *type)
{
    map_put(reader->ddl->cx->arena, &reader->named, last_name(text_at(schema, "name")), type);
    return type;
}

static const Type *type_by_name(AvroReader *reader, const char *name)
{
    static const struct {
        const char *name;
        const Type *type;
    } PRIMITIVES[] = {{"null", T_VOID},    {"boolean", T_BOOLEAN}, {"int", T_INT},
                      {"long", T_BIGINT},  {"float", T_FLOAT},     {"double", T_DOUBLE},
                      {"bytes", T_BINARY}, {"string", T_STRING}};
    for (size_t i = 0; i < COUNT_OF(PRIMITIVES); i++)
        if (strcmp(name, PRIMITIVES[i].name) == 0)
            return PRIMITIVES[i].type;
    const Type *named = map_get(&reader->named, last_name(name));
    return named ? named : reject(reader, "uses a type that it does not define: ", name);
}

static const Type *read_type(AvroReader *reader, const json_t *schema);

/* A union with null is just the rest, which may be NULL. */
static const Type *read_union(AvroReader *reader, const json_t *schema)
{
    Arena *arena = reader->ddl->cx->arena;
    VEC(Field) members = {0};
    for (size_t i = 0; i < json_array_size(schema); i++) {
        const Type *member = read_type(reader, json_array_get(schema, i));
        if (member->kind != TYPE_VOID)
            vec_push(arena, &members, (Field){.type = member});
    }
    if (members.count > 1 || (members.count && json_array_size(schema) == 1))
        return type_complex(arena, TYPE_UNION, members.items, members.count);
    return members.count ? members.items[0].type : T_VOID;
}

static TableColumns read_fields(AvroReader *reader, const json_t *record)
{
    Arena *arena = reader->ddl->cx->arena;
    const json_t *fields = json_object_get(record, "fields");
    if (!json_is_array(fields))
        reject(reader, "has a record without fields", "");
    define(reader, record, T_UNKNOWN);
    TableColumns columns = {0};
    Map seen = {0};
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *field = json_array_get(fields, i);
        TableColumn column = {name_make(arena, str_from(text_at(field, "name"))),
                              read_type(reader, json_object_get(field, "type")),
                              str_copy(arena, str_from(text_at(field, "doc")))};
        if (map_get_name(&seen, column.name) || !column.name.length)
            reject(reader, "repeats or lacks a field's name: ", column.name.text);
        map_put_name(arena, &seen, column.name, field);
        vec_push(arena, &columns, column);
    }
    return columns;
}

static const Type *read_record(AvroReader *reader, const json_t *schema)
{
    Ctx *cx = reader->ddl->cx;
    TableColumns fields = read_fields(reader, schema);
    Field *members = NEW_ARRAY(cx, Field, fields.count);
    for (uint32_t i = 0; i < fields.count; i++)
        members[i] = (Field){fields.items[i].name, fields.items[i].type};
    return define(reader, schema, type_complex(cx->arena, TYPE_STRUCT, members, fields.count));
}

static const Type *read_logical_type(AvroReader *reader, const json_t *schema, const char *base)
{
    Arena *arena = reader->ddl->cx->arena;
    const char *logical = text_at(schema, "logicalType");
    if (strcmp(logical, "decimal") == 0 && strcmp(base, "bytes") == 0) {
        const Type *type = type_decimal(number_at(schema, "precision"), number_at(schema, "scale"));
        return type ? type
                    : reject(reader, "has a decimal without a valid precision and scale", "");
    }
    bool is_char = strcmp(logical, "char") == 0;
    if ((is_char || strcmp(logical, "varchar") == 0) && strcmp(base, "string") == 0) {
        int length = number_at(schema, "maxLength");
        const Type *type = is_char ? type_char(arena, length) : type_varchar(arena, length);
        return type ? type : reject(reader, "has no valid maxLength for a ", logical);
    }
    if (strcmp(logical, "date") == 0 && strcmp(base, "int") == 0)
        return T_DATE;
    if (strcmp(logical, "timestamp-millis") == 0 && strcmp(base, "long") == 0)
        return T_TIMESTAMP;
    return type_by_name(reader, base);
}

static const Type *read_type(AvroReader *reader, const json_t *schema)
{
    Ctx *cx = reader->ddl->cx;
    ctx_check_depth(cx);
    if (json_is_string(schema))
        return type_by_name(reader, json_string_value(schema));
    if (json_is_array(schema))
        return read_union(reader, schema);
    const char *kind = text_at(schema, "type");
    if (strcmp(kind, "record") == 0 || strcmp(kind, "error") == 0)
        return read_record(reader, schema);
    if (strcmp(kind, "enum") == 0)
        return define(reader, schema, T_STRING);
    if (strcmp(kind, "fixed") == 0)
        return define(reader, schema, T_BINARY);
    if (strcmp(kind, "array") == 0)
        return type_array(cx->arena, read_type(reader, json_object_get(schema, "items")));
    if (strcmp(kind, "map") == 0)
        return type_map(cx->arena, T_STRING, read_type(reader, json_object_get(schema, "values")));
    return *kind ? read_logical_type(reader, schema, kind)
                 : reject(reader, "has a field without a type", "");
}

static void release_json(void *json)
{
    json_decref(json);
}

bool ddl_avro_columns(Ddl *ddl, Str schema, Span span, TableColumns *columns)
{
    AvroReader reader = {.ddl = ddl, .span = span};
    json_error_t error;
    json_t *record = json_loadb(schema.data, schema.length, JSON_DISABLE_EOF_CHECK, &error);
    if (!record) {
        /* Avro's parser also takes comments, which jansson does not. */
        if (!memmem(schema.data, schema.length, "/*", 2) &&
            !memmem(schema.data, schema.length, "//", 2))
            reject(&reader, "is not JSON: ", error.text);
        return false;
    }
    arena_defer(ddl->cx->arena, release_json, record);
    if (strcmp(text_at(record, "type"), "record") != 0)
        reject(&reader, "of a table must be a record", "");
    *columns = read_fields(&reader, record);
    return !reader.failed;
}
