/* Each batch makes one block. Times are in UTC and the proleptic calendar, and the file says so. */
#include <zlib.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/types/calendar.h"
#include "ast/base/json.h"
#include "backends/formats/avro/avro.h"
#include "backends/formats/columns.h"
#include "backends/formats/formats.h"

const CodecName AVRO_CODECS[] = {{"null", CODEC_NONE},      {"deflate", CODEC_DEFLATE},
                                 {"snappy", CODEC_SNAPPY},  {"bzip2", CODEC_BZIP2},
                                 {"zstandard", CODEC_ZSTD}, {"xz", CODEC_XZ},
                                 {NULL, CODEC_UNKNOWN}};

uint32_t avro_checksum(Str bytes)
{
    return (uint32_t)crc32_z(0, (const Bytef *)bytes.data, bytes.length);
}

/* A schema from columns. Everything in it may be NULL. */

typedef struct SchemaText {
    Buf out;
    unsigned records;
    const Type *refused;
} SchemaText;

static void print_nullable(SchemaText *text, const Type *type);

static void print_record(SchemaText *text, const Type *type)
{
    Buf *out = &text->out;
    buf_format(out, "{\"type\":\"record\",\"name\":\"record_%u\",\"fields\":[", text->records++);
    for (uint32_t i = 0; i < type->field_count; i++) {
        buf_text(out, i ? ",{\"name\":" : "{\"name\":");
        json_append(out,
                    json_owned(out->arena, json_text(out->arena, name_str(type->fields[i].name))),
                    JSON_ENCODE_ANY);
        buf_text(out, ",\"type\":");
        print_nullable(text, type->fields[i].type);
        buf_text(out, ",\"default\":null}");
    }
    buf_text(out, "]}");
}

/* The branches that a type adds to a union. */
static void print_branches(SchemaText *text, const Type *type)
{
    static const char *const SIMPLE[TYPE_UNION + 1] = {
        [TYPE_BOOLEAN] = "\"boolean\"",
        [TYPE_TINYINT] = "\"int\"",
        [TYPE_SMALLINT] = "\"int\"",
        [TYPE_INT] = "\"int\"",
        [TYPE_BIGINT] = "\"long\"",
        [TYPE_FLOAT] = "\"float\"",
        [TYPE_DOUBLE] = "\"double\"",
        [TYPE_STRING] = "\"string\"",
        [TYPE_BINARY] = "\"bytes\"",
        [TYPE_DATE] = "{\"type\":\"int\",\"logicalType\":\"date\"}",
        [TYPE_TIMESTAMP] = "{\"type\":\"long\",\"logicalType\":\"timestamp-millis\"}"};
    Buf *out = &text->out;
    guard_check_depth(out->arena->guard);
    for (uint32_t i = 0; type->kind == TYPE_UNION && i < type->field_count; i++)
        print_branches(text, type->fields[i].type);
    if (type->kind == TYPE_UNION || type->kind == TYPE_VOID)
        return;
    buf_char(out, ',');
    if (SIMPLE[type->kind]) {
        buf_text(out, SIMPLE[type->kind]);
    } else if (type->kind == TYPE_DECIMAL) {
        buf_format(out,
                   "{\"type\":\"bytes\",\"logicalType\":\"decimal\",\"precision\":%d,\"scale\":%d}",
                   type->precision, type->scale);
    } else if (type_is_text(type)) {
        buf_format(out, "{\"type\":\"string\",\"logicalType\":\"%s\",\"maxLength\":%u}",
                   type_kind_name(type->kind), type->length);
    } else if (type->kind == TYPE_STRUCT) {
        print_record(text, type);
    } else if (type->kind == TYPE_ARRAY ||
               (type->kind == TYPE_MAP && type_is_text(type_key(type)))) {
        buf_text(out, type->kind == TYPE_MAP ? "{\"type\":\"map\",\"values\":"
                                             : "{\"type\":\"array\",\"items\":");
        print_nullable(text, type->fields[type->field_count - 1].type);
        buf_char(out, '}');
    } else {
        text->refused = type;
    }
}

static void print_nullable(SchemaText *text, const Type *type)
{
    buf_text(&text->out, "[\"null\"");
    print_branches(text, type);
    buf_char(&text->out, ']');
}

Str avro_table_schema(Arena *arena, const FileLayout *layout, const Type **refused)
{
    Str literal = serde_property(layout->table, layout->table->storage, "avro.schema.literal");
    if (!literal.data || str_equal(literal, STR("none")))
        literal = layout->table->fetched_schema;
    SchemaText text = {.out = buf_new(arena)};
    if (!literal.data)
        print_record(&text, layout_row_type(arena, layout));
    *refused = text.refused;
    return literal.data || text.refused ? literal : buf_view(&text.out);
}

/* Values. */

typedef struct AvroWriter {
    FileWrite *write;
    const AvroSchema *schema;
    Codec codec;
    Str marker;
    Name field; /* the column that is being written */
} AvroWriter;

static void put_string(Buf *out, Str string)
{
    put_zigzag(out, (int64_t)string.length);
    buf_str(out, string);
}

static void refuse_value(AvroWriter *writer, const char *what)
{
    if (!writer->write->error)
        writer->write->error =
            str_format(writer->write->arena, "`%s` has %s, which its Avro schema does not allow",
                       writer->field.text, what)
                .data;
}

static void put_value(AvroWriter *writer, Buf *out, const AvroSchema *schema, Value value);

static void put_branch(AvroWriter *writer, Buf *out, const AvroSchema *schema, Value value)
{
    for (uint32_t i = 0, tag = 0; i < schema->fields.count; i++) {
        const AvroSchema *branch = schema->fields.items[i].schema;
        bool is_null = branch->kind == AVRO_NULL, is_only = branch->type == schema->type;
        if (value.is_null ? is_null : !is_null && (is_only || value.list.items[0].integer == tag)) {
            put_zigzag(out, i);
            put_value(writer, out, branch, value.is_null || is_only ? value : value.list.items[1]);
            return;
        }
        tag += !is_null;
    }
    refuse_value(writer, value.is_null ? "a NULL" : "a tag");
}

static void put_bytes(AvroWriter *writer, Buf *out, const AvroSchema *schema, Value value)
{
    if (schema->type->kind == TYPE_DECIMAL) {
        put_zigzag(out, (int64_t)big_integer_size(value.wide));
        put_big_integer(out, value.wide, big_integer_size(value.wide));
    } else if (schema->kind == AVRO_ENUM) {
        uint32_t index = 0;
        while (index < schema->symbols.count &&
               !str_equal(schema->symbols.items[index], value.string))
            index++;
        if (index == schema->symbols.count)
            refuse_value(writer, "a symbol");
        put_zigzag(out, index);
    } else if (schema->kind != AVRO_FIXED) {
        put_string(out, value.string);
    } else if (value.string.length == schema->size) {
        buf_str(out, value.string);
    } else {
        refuse_value(writer, "a value of a length");
    }
}

static void put_list(AvroWriter *writer, Buf *out, const AvroSchema *schema, ValueList list)
{
    bool is_map = schema->kind == AVRO_MAP, is_record = schema->kind == AVRO_RECORD;
    if (!is_record && list.count)
        put_zigzag(out, (int64_t)(list.count >> is_map));
    for (size_t i = 0; i < list.count; i++) {
        if (!is_map || i % 2)
            put_value(writer, out, schema->fields.items[is_record ? i : 0].schema, list.items[i]);
        else if (list.items[i].is_null)
            refuse_value(writer, "a NULL key");
        else
            put_string(out, list.items[i].string);
    }
    if (!is_record)
        put_zigzag(out, 0);
}

static void put_value(AvroWriter *writer, Buf *out, const AvroSchema *schema, Value value)
{
    guard_check_depth(out->arena->guard);
    const Type *type = schema->type;
    if (schema->kind == AVRO_NULL)
        return;
    if (schema->kind == AVRO_UNION)
        put_branch(writer, out, schema, value);
    else if (value.is_null || schema->kind == AVRO_RECURSION)
        refuse_value(writer, "a NULL");
    else if (schema->kind == AVRO_BOOLEAN)
        buf_char(out, (char)value.integer);
    else if (schema->kind <= AVRO_LONG)
        put_zigzag(out, type->kind == TYPE_TIMESTAMP ? floor_divide(value.wide, NANOS_PER_MILLI)
                                                     : value.integer);
    else if (schema->kind <= AVRO_DOUBLE)
        put_little_endian(out, bits_of_real(value.real, real_size(type)), real_size(type));
    else if (schema->kind <= AVRO_ENUM)
        put_bytes(writer, out, schema, value);
    else
        put_list(writer, out, schema, value.list);
}

static void *open_writer(FileWrite *write)
{
    const FileLayout *layout = write->layout;
    AvroWriter *writer = ARENA_NEW(write->arena, AvroWriter);
    const Type *refused;
    const char *why;
    Str schema = avro_table_schema(write->arena, layout, &refused);
    Str codec = file_option(layout, SETTING_AVRO_OUTPUT_CODEC);
    if (!setting_bool(layout->cx, SETTING_HIVE_EXEC_COMPRESS_OUTPUT))
        codec = STR("null");
    codec = codec.length ? str_lower(write->arena, codec) : STR("deflate");
    *writer = (AvroWriter){write, avro_schema_parse(write->arena, schema, &why),
                           .codec = file_choose_codec(write, AVRO_CODECS, codec)};
    if (refused)
        file_refuse_type(write, refused);
    else if (!writer->schema || writer->schema->fields.count != layout->columns.count)
        write->error = "its Avro schema does not match its columns";
    const Str properties[] = {
        STR("avro.schema"),      schema,     STR("avro.codec"),       codec,
        STR("writer.time.zone"), STR("UTC"), STR("writer.proleptic"), STR("true")};
    buf_text(write->out, AVRO_MAGIC);
    put_zigzag(write->out, COUNT_OF(properties) / 2);
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        put_string(write->out, properties[i]);
    put_zigzag(write->out, 0);
    writer->marker = put_new_marker(write);
    return writer;
}

static void write_rows(void *data, Arena *scratch, const Vector *columns, size_t rows)
{
    AvroWriter *writer = data;
    FileWrite *write = writer->write;
    const AvroField *fields = writer->schema->fields.items;
    uint32_t count = writer->schema->fields.count;
    Vector *fitted = ARENA_ARRAY(scratch, Vector, count);
    for (uint32_t i = 0; i < count; i++)
        fitted[i] = vector_adapt(scratch, write->layout, ADAPT_AS_CAST,
                                 write->layout->columns.items[i].type, fields[i].schema->type,
                                 columns[i], rows);
    Buf block = buf_new(scratch);
    for (size_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < count; i++) {
            writer->field = fields[i].name;
            put_value(writer, &block, fields[i].schema,
                      vector_get(&fitted[i], fields[i].schema->type->storage, row));
        }
    }
    Str stored = compressed(write, scratch, writer->codec, buf_view(&block));
    put_zigzag(write->out, (int64_t)rows);
    put_zigzag(write->out, (int64_t)stored.length + (writer->codec == CODEC_SNAPPY ? 4 : 0));
    buf_str(write->out, stored);
    if (writer->codec == CODEC_SNAPPY)
        put_big_endian(write->out, avro_checksum(buf_view(&block)), 4);
    buf_str(write->out, writer->marker);
}

const FileWriter avro_writer = {open_writer, write_rows, NULL};
