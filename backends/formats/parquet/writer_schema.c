/* From Hive's types to a schema, with Hive's choice of physical types and the standard layout of
 * lists. */
#include "analyzer/catalog/settings.h"
#include "analyzer/types/decimal.h"
#include "backends/formats/parquet/writer.h"

static int timestamp_unit(const Ctx *cx)
{
    SettingId id = SETTING_HIVE_PARQUET_TIMESTAMP_TIME_UNIT;
    return !setting_bool(cx, SETTING_HIVE_PARQUET_WRITE_INT64_TIMESTAMP) ? 0
           : setting_is(cx, id, "millis")                                ? UNIT_MILLIS
           : setting_is(cx, id, "nanos")                                 ? UNIT_NANOS
                                                                         : UNIT_MICROS;
}

static LeafFormat format_for(ParquetWriter *writer, const Type *type, Meaning *meaning)
{
    static const struct {
        TypeKind kind;
        Physical physical;
        size_t size;
        Meaning meaning;
    } CHOICES[] = {{TYPE_BOOLEAN, PHYSICAL_BOOLEAN, 0, MEANS_NOTHING},
                   {TYPE_TINYINT, PHYSICAL_INT32, 4, MEANS_INT8},
                   {TYPE_SMALLINT, PHYSICAL_INT32, 4, MEANS_INT16},
                   {TYPE_INT, PHYSICAL_INT32, 4, MEANS_NOTHING},
                   {TYPE_BIGINT, PHYSICAL_INT64, 8, MEANS_NOTHING},
                   {TYPE_FLOAT, PHYSICAL_FLOAT, 4, MEANS_NOTHING},
                   {TYPE_DOUBLE, PHYSICAL_DOUBLE, 8, MEANS_NOTHING},
                   {TYPE_DECIMAL, PHYSICAL_FIXED, 0, MEANS_DECIMAL},
                   {TYPE_STRING, PHYSICAL_BYTES, 0, MEANS_TEXT},
                   {TYPE_BINARY, PHYSICAL_BYTES, 0, MEANS_NOTHING},
                   {TYPE_DATE, PHYSICAL_INT32, 4, MEANS_DATE},
                   {TYPE_TIMESTAMP, PHYSICAL_INT96, 12, MEANS_NOTHING}};
    int unit = timestamp_unit(writer->write->layout->cx);
    if (type->kind == TYPE_TIMESTAMP && unit)
        return (LeafFormat){type, PHYSICAL_INT64, 8,
                            .nanos_per_unit = (int64_t)powers_of_ten[3 * (UNIT_NANOS - unit)]};
    for (size_t i = 0; i < COUNT_OF(CHOICES); i++) {
        if (CHOICES[i].kind != (type_is_text(type) ? TYPE_STRING : type->kind))
            continue;
        *meaning = CHOICES[i].meaning;
        return (LeafFormat){type, CHOICES[i].physical,
                            .size = type->kind == TYPE_DECIMAL
                                        ? big_integer_size(powers_of_ten[type->precision] - 1)
                                        : CHOICES[i].size};
    }
    file_refuse_type(writer->write, type);
    return (LeafFormat){.type = type};
}

static void put_timestamp_type(ThriftOut *element, int unit)
{
    ThriftOut logical = thrift_put_struct(element, ELEMENT_LOGICAL);
    ThriftOut timestamp = thrift_put_struct(&logical, LOGICAL_TIMESTAMP);
    thrift_put_integer(&timestamp, TIMESTAMP_IS_INSTANT, THRIFT_BOOL, false);
    ThriftOut units = thrift_put_struct(&timestamp, TIMESTAMP_UNIT);
    ThriftOut own = thrift_put_struct(&units, unit);
    thrift_end(&own);
    thrift_end(&units);
    thrift_end(&timestamp);
    thrift_end(&logical);
}

/* A group if the format is NULL. The root has no repetition. */
static void put_element(ParquetWriter *writer, Str name, int repetition, Meaning meaning,
                        uint32_t children, const LeafFormat *format)
{
    ThriftOut element = {&writer->schema, THRIFT_COMPACT, 0};
    if (format)
        thrift_put_i32(&element, ELEMENT_PHYSICAL, format->physical);
    if (format && format->physical == PHYSICAL_FIXED)
        thrift_put_i32(&element, ELEMENT_LENGTH, (int64_t)format->size);
    if (writer->element_count++)
        thrift_put_i32(&element, ELEMENT_REPETITION, repetition);
    thrift_put_string(&element, ELEMENT_NAME, name);
    if (!format)
        thrift_put_i32(&element, ELEMENT_CHILDREN, children);
    if (meaning != MEANS_NOTHING)
        thrift_put_i32(&element, ELEMENT_MEANING, meaning);
    if (format && meaning == MEANS_DECIMAL) {
        thrift_put_i32(&element, ELEMENT_SCALE, format->type->scale);
        thrift_put_i32(&element, ELEMENT_PRECISION, format->type->precision);
    }
    if (format && format->nanos_per_unit)
        put_timestamp_type(&element, timestamp_unit(writer->write->layout->cx));
    thrift_end(&element);
}

static StrVec path_with(Arena *arena, StrVec path, Str name)
{
    StrVec longer = {arena_copy(arena, path.items, path.count * sizeof(Str)), path.count,
                     path.count};
    vec_push(arena, &longer, name);
    return longer;
}

static void add_children(ParquetWriter *writer, ParquetNode *parent, StrVec path);

static void add_child(ParquetWriter *writer, ParquetNode *parent, StrVec path, Str name,
                      const Type *type, int repetition)
{
    Arena *arena = writer->write->arena;
    guard_check_depth(arena->guard);
    ParquetNode *node = ARENA_NEW(arena, ParquetNode);
    bool is_collection = type->kind == TYPE_ARRAY || type->kind == TYPE_MAP;
    *node = (ParquetNode){.type = type,
                          .defined = parent->defined + (parent->type->kind != TYPE_STRUCT) +
                                     (repetition == OPTIONAL),
                          .repetition = parent->repetition + is_collection,
                          .first_leaf = writer->leaves.count};
    vec_push(arena, &parent->children, node);
    path = path_with(arena, path, name);
    if (is_collection) {
        Str group = type->kind == TYPE_MAP ? STR("key_value") : STR("list");
        put_element(writer, name, repetition, type->kind == TYPE_MAP ? MEANS_MAP : MEANS_LIST, 1,
                    NULL);
        put_element(writer, group, REPEATED, MEANS_NOTHING, type->field_count, NULL);
        add_children(writer, node, path_with(arena, path, group));
    } else if (type->kind == TYPE_STRUCT) {
        put_element(writer, name, repetition, MEANS_NOTHING, type->field_count, NULL);
        add_children(writer, node, path);
    } else {
        Meaning meaning = MEANS_NOTHING;
        node->format = format_for(writer, type, &meaning);
        put_element(writer, name, repetition, meaning, 0, &node->format);
        vec_push(arena, &writer->leaves, (Leaf){node, .path = path});
    }
    node->leaf_end = writer->leaves.count;
}

static void add_children(ParquetWriter *writer, ParquetNode *parent, StrVec path)
{
    const Type *type = parent->type;
    for (uint32_t i = 0; i < type->field_count; i++) {
        bool is_key = type->kind == TYPE_MAP && !i;
        add_child(writer, parent, path,
                  type->kind == TYPE_STRUCT  ? name_str(type->fields[i].name)
                  : type->kind == TYPE_ARRAY ? STR("element")
                  : is_key                   ? STR("key")
                                             : STR("value"),
                  type->fields[i].type, is_key ? REQUIRED : OPTIONAL);
    }
}

void parquet_make_schema(ParquetWriter *writer)
{
    writer->root->type = layout_row_type(writer->write->arena, writer->write->layout);
    put_element(writer, STR("hive_schema"), REQUIRED, MEANS_NOTHING,
                writer->root->type->field_count, NULL);
    add_children(writer, writer->root, (StrVec){0});
}
