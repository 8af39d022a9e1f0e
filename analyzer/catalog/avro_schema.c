/* From a schema's JSON to its tree. */
#include "analyzer/catalog/avro_schema.h"

#include "analyzer/catalog/setting_table.h"
#include "ast/base/json.h"
#include "ast/base/map.h"

typedef struct Parser {
    Arena *arena;
    Map named; /* records, enums and fixed types, by their full names and their last */
    const char *space;
    const char *why;
} Parser;

static const char *const PRIMITIVE_NAMES[] = {"null",  "boolean", "int",   "long",
                                              "float", "double",  "bytes", "string"};
static const Type *const PRIMITIVE_TYPES[] = {T_VOID,  T_BOOLEAN, T_INT,    T_BIGINT,
                                              T_FLOAT, T_DOUBLE,  T_BINARY, T_STRING};

static AvroSchema *schema_new(Parser *parser, AvroKind kind, const Type *type)
{
    return arena_copy(parser->arena, &(AvroSchema){kind, .type = type}, sizeof(AvroSchema));
}

static AvroSchema *reject(Parser *parser, const char *why, const char *what)
{
    if (!parser->why)
        parser->why = str_format(parser->arena, "%s%s", why, what).data;
    return schema_new(parser, AVRO_NULL, T_UNKNOWN);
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

static const char *last_name(const char *full_name)
{
    const char *dot = strrchr(full_name, '.');
    return dot ? dot + 1 : full_name;
}

static Str full_name(const Parser *parser, const char *name)
{
    return strchr(name, '.') ? str_from(name)
                             : str_format(parser->arena, "%s.%s", parser->space, name);
}

/* Also enters the type's namespace. */
static AvroSchema *define(Parser *parser, const json_t *json, AvroKind kind, const Type *type)
{
    AvroSchema *schema = schema_new(parser, kind, type);
    const char *name = text_at(json, "name"), *last = last_name(name);
    if (last != name)
        parser->space = str_copy(parser->arena, (Str){name, (size_t)(last - name) - 1}).data;
    else if (json_is_string(json_object_get(json, "namespace")))
        parser->space = text_at(json, "namespace");
    map_put(parser->arena, &parser->named, full_name(parser, name), schema);
    map_put(parser->arena, &parser->named, str_from(last), schema);
    return schema;
}

static AvroSchema *read_name(Parser *parser, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(PRIMITIVE_NAMES); i++)
        if (strcmp(name, PRIMITIVE_NAMES[i]) == 0)
            return schema_new(parser, (AvroKind)i, PRIMITIVE_TYPES[i]);
    AvroSchema *named = map_get(&parser->named, full_name(parser, name));
    if (!named && !(named = map_get(&parser->named, str_from(last_name(name)))))
        return reject(parser, "uses a type that it does not define: ", name);
    if (named->type)
        return named;
    AvroSchema *recursion = schema_new(parser, AVRO_RECURSION, T_VOID);
    vec_push(parser->arena, &recursion->fields, (AvroField){.schema = named});
    return recursion;
}

void avro_derive_type(Arena *arena, AvroSchema *schema)
{
    VEC(Field) parts = {0};
    if (schema->kind == AVRO_MAP)
        vec_push(arena, &parts, (Field){.type = T_STRING});
    VEC_FOREACH (field, schema->fields)
        if (schema->kind != AVRO_UNION || field->schema->kind != AVRO_NULL)
            vec_push(arena, &parts, (Field){field->name, field->schema->type});
    if (schema->kind == AVRO_UNION &&
        (!parts.count || (parts.count == 1 && schema->fields.count > 1)))
        schema->type = parts.count ? parts.items[0].type : T_VOID;
    else
        schema->type =
            type_complex(arena, TYPE_ARRAY + (schema->kind - AVRO_ARRAY), parts.items, parts.count);
}

static AvroSchema *read_schema(Parser *parser, const json_t *json);

static AvroSchema *read_record(Parser *parser, const json_t *json)
{
    Arena *arena = parser->arena;
    AvroSchema *record = define(parser, json, AVRO_RECORD, NULL);
    const json_t *fields = json_object_get(json, "fields");
    if (!json_is_array(fields))
        reject(parser, "has a record without fields", "");
    Map seen = {0};
    for (size_t i = 0; i < json_array_size(fields); i++) {
        const json_t *own = json_array_get(fields, i), *aliases = json_object_get(own, "aliases");
        AvroField field = {name_make(arena, str_from(text_at(own, "name"))),
                           read_schema(parser, json_object_get(own, "type")),
                           .doc = str_copy(arena, str_from(text_at(own, "doc"))),
                           .fallback = json_object_get(own, "default")};
        for (size_t a = 0; a < json_array_size(aliases); a++)
            vec_push(arena, &field.aliases,
                     name_make(arena, str_from(json_string_value(json_array_get(aliases, a)))));
        if (map_get_name(&seen, field.name) || !field.name.length)
            reject(parser, "repeats or lacks a field's name: ", field.name.text);
        map_put_name(arena, &seen, field.name, own);
        vec_push(arena, &record->fields, field);
    }
    avro_derive_type(arena, record);
    return record;
}

static AvroSchema *with_logical_type(Parser *parser, const json_t *json, AvroSchema *schema)
{
    const char *logical = text_at(json, "logicalType");
    bool is_char = strcmp(logical, "char") == 0;
    const char *unit = strstr(logical, "timestamp-");
    if (strcmp(logical, "decimal") == 0 &&
        (schema->kind == AVRO_BYTES || schema->kind == AVRO_FIXED)) {
        schema->decimal = type_decimal(number_at(json, "precision"), number_at(json, "scale"));
        if (schema->kind == AVRO_BYTES && !(schema->type = schema->decimal))
            return reject(parser, "has a decimal without a valid precision and scale", "");
    } else if ((is_char || strcmp(logical, "varchar") == 0) && schema->kind == AVRO_STRING) {
        schema->type =
            (is_char ? type_char : type_varchar)(parser->arena, number_at(json, "maxLength"));
        if (!schema->type)
            return reject(parser, "has no valid maxLength for a ", logical);
    } else if (strcmp(logical, "date") == 0 && schema->kind == AVRO_INT) {
        schema->type = T_DATE;
    } else if (unit && schema->kind == AVRO_LONG) {
        schema->nanos_per_unit = strstr(unit, "nanos")    ? 1
                                 : strstr(unit, "micros") ? 1000
                                                          : 1000000;
        schema->type = strcmp(logical, "timestamp-millis") == 0 ? T_TIMESTAMP : T_BIGINT;
    }
    return schema;
}

static AvroSchema *read_object(Parser *parser, const json_t *json)
{
    const char *kind = text_at(json, "type");
    bool is_array = strcmp(kind, "array") == 0;
    AvroSchema *schema;
    if (strcmp(kind, "record") == 0 || strcmp(kind, "error") == 0)
        return read_record(parser, json);
    if (strcmp(kind, "enum") == 0) {
        schema = define(parser, json, AVRO_ENUM, T_STRING);
        const json_t *symbols = json_object_get(json, "symbols");
        for (size_t i = 0; i < json_array_size(symbols); i++)
            vec_push(parser->arena, &schema->symbols,
                     str_from(json_string_value(json_array_get(symbols, i))));
    } else if (strcmp(kind, "fixed") == 0) {
        schema = define(parser, json, AVRO_FIXED, T_BINARY);
        schema->size = (uint32_t)number_at(json, "size");
    } else if (is_array || strcmp(kind, "map") == 0) {
        schema = schema_new(parser, is_array ? AVRO_ARRAY : AVRO_MAP, NULL);
        vec_push(parser->arena, &schema->fields,
                 (AvroField){.schema = read_schema(
                                 parser, json_object_get(json, is_array ? "items" : "values"))});
        avro_derive_type(parser->arena, schema);
    } else {
        schema = *kind ? read_name(parser, kind) : reject(parser, "has a field without a type", "");
    }
    return with_logical_type(parser, json, schema);
}

static AvroSchema *read_schema(Parser *parser, const json_t *json)
{
    guard_check_depth(parser->arena->guard);
    if (json_is_string(json))
        return read_name(parser, json_string_value(json));
    const char *space = parser->space;
    AvroSchema *schema =
        json_is_array(json) ? schema_new(parser, AVRO_UNION, NULL) : read_object(parser, json);
    parser->space = space;
    for (size_t i = 0; i < json_array_size(json); i++)
        vec_push(parser->arena, &schema->fields,
                 (AvroField){.schema = read_schema(parser, json_array_get(json, i))});
    if (json_is_array(json))
        avro_derive_type(parser->arena, schema);
    return schema;
}

/* Avro's parser takes comments, which jansson does not. */
static Str without_comments(Arena *arena, Str text)
{
    char *copy = (char *)str_copy(arena, text.data ? text : STR("")).data;
    bool in_string = false;
    for (char *at = copy; *at; at++) {
        if (in_string || at[0] != '/' || (at[1] != '*' && at[1] != '/')) {
            in_string ^= *at == '"';
            at += *at == '\\' && at[1];
            continue;
        }
        const char *ending = at[1] == '*' ? "*/" : "\n", *end = strstr(at + 2, ending);
        memset(at, ' ', end ? (size_t)(end - at) + strlen(ending) : strlen(at));
    }
    return (Str){copy, text.length};
}

const AvroSchema *avro_schema_parse(Arena *arena, Str text, const char **why)
{
    Parser parser = {arena, .space = ""};
    json_error_t error;
    text = without_comments(arena, text);
    json_t *json = json_parse(arena, text, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
    const AvroSchema *schema = NULL;
    if (!json)
        reject(&parser, "is not JSON: ", error.text);
    else if (strcmp(text_at(json, "type"), "record") != 0)
        reject(&parser, "of a table must be a record", "");
    else
        schema = read_record(&parser, json);
    *why = parser.why;
    return parser.why ? NULL : schema;
}
