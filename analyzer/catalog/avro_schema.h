/* Avro schemas, and the types that Hive gives them. */
#pragma once

#include "analyzer/types/type.h"

typedef enum {
    AVRO_NULL,
    AVRO_BOOLEAN,
    AVRO_INT,
    AVRO_LONG,
    AVRO_FLOAT,
    AVRO_DOUBLE,
    AVRO_BYTES,
    AVRO_STRING,
    AVRO_FIXED,
    AVRO_ENUM,
    AVRO_ARRAY,
    AVRO_MAP,
    AVRO_RECORD,
    AVRO_UNION,
    AVRO_RECURSION, /* a record inside itself, which is its one field; Hive shows no value */
} AvroKind;

typedef struct AvroSchema AvroSchema;

/* Also an array's items, a map's values, and a union's branch. */
typedef struct AvroField {
    Name name;
    const AvroSchema *schema;
    NameVec aliases;
    Str doc;
    const struct json_t *fallback; /* the default, or NULL */
} AvroField;

struct AvroSchema {
    AvroKind kind;
    const Type *type;
    VEC(AvroField) fields;
    StrVec symbols;
    size_t size;           /* of a fixed */
    uint32_t absent_count; /* of the last fields, which a reader added to a file's record */
    /* What logical types say, even those that Hive passes over. */
    const Type *decimal;
    int64_t nanos_per_unit;
};

/* A record's schema. If there is none, sets *why to the rest of a sentence that begins "the Avro
 * schema". */
const AvroSchema *avro_schema_parse(Arena *arena, Str text, const char **why);

/* Gives an array, a map, a record or a union the type that follows from its fields. A union with
 * null is just the rest. */
void avro_derive_type(Arena *arena, AvroSchema *schema);
