/* Rows are decoded by the file's schema, after it has been completed from the table's: renamed by
 * aliases, and given the fields that it lacks, with their defaults. */
#include <jansson.h>
#include <stdlib.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/types/decimal.h"
#include "ast/base/utf8.h"
#include "backends/formats/avro/avro.h"
#include "backends/formats/columns.h"
#include "backends/formats/formats.h"
#include "backends/formats/old_time.h"

/* Values that take no bytes are not bounded by the block's size, so by this. */
enum { MOST_EMPTY_VALUES = 1 << 20 };

typedef struct AvroReader {
    Blocks blocks;
    Map properties;
    const AvroSchema *schema;
    int32_t *sources;
    WriterClock clock;
    Input block;
    uint64_t rows_left, items_left, offset;
} AvroReader;

typedef VEC(Value) Values;

static Str take_string(Input *in)
{
    return take_bytes(in, (uint64_t)take_zigzag(in));
}

/* Arrays and maps come in runs of items. A run with a negative count also gives its size. */
static uint64_t take_run(Input *in)
{
    int64_t count = take_zigzag(in);
    if (count < 0)
        take_zigzag(in);
    return count < 0 ? -(uint64_t)count : (uint64_t)count;
}

static Str property(const AvroReader *reader, const char *key)
{
    const Str *value = map_get(&reader->properties, str_from(key));
    return value ? *value : (Str){0};
}

static AvroReader *read_header(FileRead *read)
{
    AvroReader *reader = ARENA_NEW(read->arena, AvroReader);
    reader->blocks = blocks_open(read);
    Input *in = &reader->blocks.in;
    take_bytes(in, strlen(AVRO_MAGIC));
    for (uint64_t count; (count = take_run(in));) {
        while (count-- && !in->failed) {
            Str key = take_string(in), value = take_string(in);
            map_put(read->arena, &reader->properties, key,
                    arena_copy(read->arena, &value, sizeof value));
        }
    }
    Str codec = property(reader, "avro.codec");
    reader->blocks.codec = codec.data ? codec_named(AVRO_CODECS, codec) : CODEC_NONE;
    blocks_end_header(&reader->blocks);
    const char *why;
    if (!(reader->schema = avro_schema_parse(read->arena, property(reader, "avro.schema"), &why)))
        file_fail(read, "its Avro schema %s", why);
    return reader;
}

static const Type *row_type(FileRead *read)
{
    const AvroReader *reader = read_header(read);
    return read->error ? NULL : reader->schema->type;
}

/* Completing the schema. */

static const AvroSchema *complete(FileRead *read, const AvroSchema *stored,
                                  const AvroSchema *wanted);

/* The branch of a wanted union that a stored value is read as. */
static const AvroSchema *branch_for(const AvroSchema *stored, const AvroSchema *wanted)
{
    const AvroSchema *found = wanted;
    for (uint32_t i = wanted->fields.count; wanted->kind == AVRO_UNION && i--;) {
        const AvroSchema *branch = wanted->fields.items[i].schema;
        if (branch->kind == stored->kind ||
            (branch->kind != AVRO_NULL && found->kind != stored->kind))
            found = branch;
    }
    return found;
}

static void complete_record(FileRead *read, AvroSchema *record, const AvroSchema *wanted)
{
    Map stored = {0};
    for (uint32_t i = 0; i < record->fields.count; i++)
        map_put_name(read->arena, &stored, record->fields.items[i].name, &record->fields.items[i]);
    VEC(AvroField) missing = {0};
    VEC_FOREACH (field, wanted->fields) {
        AvroField *own = map_get_name(&stored, field->name);
        for (uint32_t i = 0; !own && i < field->aliases.count; i++)
            own = map_get_name(&stored, field->aliases.items[i]);
        if (own)
            *own = (AvroField){field->name, .schema = complete(read, own->schema, field->schema)};
        else if (field->fallback)
            vec_push(read->arena, &missing, *field);
    }
    VEC_FOREACH (field, missing)
        vec_push(read->arena, &record->fields, *field);
}

static const Type *leaf_type(AvroSchema *stored, const Type *wanted)
{
    if (stored->kind == AVRO_LONG && wanted->kind == TYPE_TIMESTAMP) {
        stored->nanos_per_unit = stored->nanos_per_unit ? stored->nanos_per_unit : NANOS_PER_MILLI;
        return wanted;
    }
    if (stored->kind == AVRO_INT && wanted->kind == TYPE_DATE)
        return wanted;
    if ((stored->kind == AVRO_INT || stored->kind == AVRO_LONG) && type_is_numeric(wanted))
        return stored->kind == AVRO_INT ? T_INT : T_BIGINT;
    if (stored->kind == AVRO_BYTES && wanted->kind == TYPE_BINARY)
        return wanted;
    return stored->decimal && wanted->kind == TYPE_DECIMAL ? stored->decimal : stored->type;
}

static const AvroSchema *complete(FileRead *read, const AvroSchema *stored,
                                  const AvroSchema *wanted)
{
    Arena *arena = read->arena;
    guard_check_depth(arena->guard);
    AvroSchema *schema = arena_copy(arena, stored, sizeof *stored);
    wanted = stored->kind == AVRO_UNION ? wanted : branch_for(stored, wanted);
    if (stored->kind < AVRO_ARRAY)
        schema->type = leaf_type(schema, wanted->type);
    if (stored->kind < AVRO_ARRAY || stored->kind == AVRO_RECURSION ||
        (stored->kind != wanted->kind && stored->kind != AVRO_UNION))
        return schema;
    schema->fields.items =
        arena_copy(arena, stored->fields.items, stored->fields.count * sizeof(AvroField));
    schema->fields.capacity = schema->fields.count;
    if (stored->kind == AVRO_RECORD)
        complete_record(read, schema, wanted);
    for (uint32_t i = 0; stored->kind != AVRO_RECORD && i < schema->fields.count; i++)
        schema->fields.items[i].schema =
            complete(read, stored->fields.items[i].schema,
                     stored->kind == AVRO_UNION ? wanted : wanted->fields.items[0].schema);
    avro_derive_type(arena, schema);
    schema->absent_count = schema->fields.count - stored->fields.count;
    return schema;
}

static WriterClock clock_of(const AvroReader *reader)
{
    FileRead *read = reader->blocks.read;
    const Ctx *cx = read->layout->cx;
    Str zone = property(reader, "writer.time.zone");
    bool is_shifted = type_contains(reader->schema->type, TYPE_TIMESTAMP) &&
                      (zone.data || !setting_bool(cx, SETTING_HIVE_AVRO_TIMESTAMP_SKIP_CONVERSION));
    return (WriterClock){
        is_shifted ? file_zone(read, zone) : NULL,
        !flag_or(property(reader, "writer.proleptic"),
                 setting_bool(cx, SETTING_HIVE_AVRO_PROLEPTIC_GREGORIAN_DEFAULT)),
        flag_or(property(reader, "writer.zone.conversion.legacy"),
                !zone.data &&
                    setting_bool(cx, SETTING_HIVE_AVRO_TIMESTAMP_LEGACY_CONVERSION_ENABLED))};
}

static void *open_reader(FileRead *read)
{
    AvroReader *reader = read_header(read);
    if (read->error)
        return reader;
    FileLayout layout = *read->layout;
    layout.columns = layout.table->columns;
    const Type *refused;
    const char *why;
    const AvroSchema *wanted =
        avro_schema_parse(read->arena, avro_table_schema(read->arena, &layout, &refused), &why);
    if (wanted)
        reader->schema = complete(read, reader->schema, wanted);
    reader->sources = match_columns(read, reader->schema->type, true);
    reader->clock = clock_of(reader);
    return reader;
}

/* Values. */

static Value from_integer(AvroReader *reader, const AvroSchema *schema, int64_t number)
{
    if (schema->type->kind == TYPE_TIMESTAMP)
        return value_wide(clock_wall_time(&reader->clock, (Int128)number * schema->nanos_per_unit));
    if (schema->type->kind == TYPE_DATE)
        return value_integer(clock_date(&reader->clock, (int32_t)number));
    return value_integer(schema->kind == AVRO_INT ? (int32_t)number : number);
}

static Value from_bytes(const AvroSchema *schema, Str bytes)
{
    Int128 digits;
    if (schema->type->kind == TYPE_DECIMAL)
        return big_integer_read(bytes, &digits) && decimal_fits(digits, schema->type->precision)
                   ? value_wide(digits)
                   : NULL_VALUE;
    fit_strings(schema->type, &bytes, 1);
    return value_string(bytes);
}

static Value from_branch(Arena *arena, const AvroSchema *schema, uint32_t branch, Value value)
{
    Value items[] = {value_integer(0), value};
    for (uint32_t i = 0; i < branch; i++)
        items[0].integer += schema->fields.items[i].schema->kind != AVRO_NULL;
    const AvroSchema *chosen = schema->fields.items[branch].schema;
    return chosen->kind == AVRO_NULL || chosen->type == schema->type
               ? value
               : value_list(arena_copy(arena, items, sizeof items), COUNT_OF(items));
}

/* In JSON, each character stands for one byte. */
static Str default_bytes(Arena *arena, Str text)
{
    Buf bytes = buf_new(arena);
    for (size_t at = 0; at < text.length;)
        buf_char(&bytes, (char)utf8_next(text, &at));
    return buf_view(&bytes);
}

static Value default_of(AvroReader *reader, Arena *arena, const AvroSchema *schema,
                        const json_t *json)
{
    guard_check_depth(arena->guard);
    Str text = {json_string_value(json), json_string_length(json)};
    Values items = {0};
    if (!json || json_is_null(json) || schema->type->kind == TYPE_VOID)
        return NULL_VALUE;
    if (schema->kind == AVRO_BOOLEAN)
        return value_boolean(json_is_true(json));
    if (schema->kind <= AVRO_LONG)
        return from_integer(reader, schema, json_integer_value(json));
    if (schema->kind <= AVRO_DOUBLE)
        return value_real(schema->kind == AVRO_FLOAT ? (float)json_number_value(json)
                                                     : json_number_value(json));
    if (schema->kind <= AVRO_ENUM)
        return !text.data
                   ? NULL_VALUE
                   : from_bytes(schema,
                                type_is_text(schema->type) ? text : default_bytes(arena, text));
    const AvroSchema *first = schema->fields.count ? schema->fields.items[0].schema : NULL;
    if (schema->kind == AVRO_UNION)
        return from_branch(arena, schema, 0, default_of(reader, arena, first, json));
    for (size_t i = 0; schema->kind == AVRO_ARRAY && i < json_array_size(json); i++)
        vec_push(arena, &items, default_of(reader, arena, first, json_array_get(json, i)));
    const char *key;
    json_t *member;
    if (schema->kind == AVRO_RECORD)
        VEC_FOREACH (field, schema->fields)
            vec_push(arena, &items, default_of(reader, arena, field->schema, field->fallback));
    json_object_foreach((json_t *)json, key, member)
    {
        int field = schema->kind == AVRO_RECORD
                        ? type_field_index(schema->type, name_make(arena, str_from(key)))
                        : -1;
        if (field >= 0)
            items.items[field] =
                default_of(reader, arena, schema->fields.items[field].schema, member);
        if (schema->kind == AVRO_MAP) {
            vec_push(arena, &items, value_string(str_from(key)));
            vec_push(arena, &items, default_of(reader, arena, first, member));
        }
    }
    return value_list(items.items, items.count);
}

static Value take_value(AvroReader *reader, Arena *arena, const AvroSchema *schema);

typedef struct Entry {
    uint32_t slot, index;
} Entry;

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    return a->slot != b->slot ? ORDER_OF(a->slot, b->slot) : ORDER_OF(a->index, b->index);
}

/* Hive puts the entries in a Java HashMap, and shows them in the order of its slots. */
static Value in_hash_order(Arena *arena, Values items)
{
    uint32_t count = items.count / 2, slots = 16;
    while (slots / 4 * 3 < count)
        slots *= 2;
    Entry *entries = ARENA_ARRAY(arena, Entry, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t hash = (uint32_t)value_hive_hash(T_STRING, items.items[2 * i]);
        entries[i] = (Entry){(hash ^ hash >> 16) & (slots - 1), i};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    Value *sorted = ARENA_ARRAY(arena, Value, items.count);
    for (uint32_t i = 0; i < items.count; i++)
        sorted[i] = items.items[2 * entries[i / 2].index + i % 2];
    return value_list(sorted, items.count);
}

static Value take_items(AvroReader *reader, Arena *arena, const AvroSchema *schema)
{
    Input *in = &reader->block;
    Values items = {0};
    for (uint64_t count; (count = take_run(in)) && input_check(in, count <= reader->items_left);) {
        for (reader->items_left -= count; count && !in->failed; count--) {
            if (schema->kind == AVRO_MAP)
                vec_push(arena, &items, value_string(take_string(in)));
            vec_push(arena, &items, take_value(reader, arena, schema->fields.items[0].schema));
        }
    }
    return schema->kind == AVRO_MAP && items.count > 2 ? in_hash_order(arena, items)
                                                       : value_list(items.items, items.count);
}

static void take_fields(AvroReader *reader, Arena *arena, const AvroSchema *record, Value *values)
{
    for (uint32_t i = 0; i < record->fields.count; i++) {
        const AvroField *field = &record->fields.items[i];
        values[i] = i >= record->fields.count - record->absent_count
                        ? default_of(reader, arena, field->schema, field->fallback)
                        : take_value(reader, arena, field->schema);
    }
}

static Value take_value(AvroReader *reader, Arena *arena, const AvroSchema *schema)
{
    Input *in = &reader->block;
    uint64_t index;
    guard_check_depth(arena->guard);
    switch (in->failed ? AVRO_NULL : schema->kind) {
    case AVRO_BOOLEAN:
        return value_boolean(take_byte(in));
    case AVRO_INT:
    case AVRO_LONG:
        return from_integer(reader, schema, take_zigzag(in));
    case AVRO_FLOAT:
    case AVRO_DOUBLE:
        return value_real(
            real_of_bits(take_little_endian(in, real_size(schema->type)), real_size(schema->type)));
    case AVRO_BYTES:
    case AVRO_STRING:
        return from_bytes(schema, take_string(in));
    case AVRO_FIXED:
        return from_bytes(schema, take_bytes(in, schema->size));
    case AVRO_ENUM:
        index = (uint64_t)take_zigzag(in);
        return input_check(in, index < schema->symbols.count)
                   ? value_string(schema->symbols.items[index])
                   : NULL_VALUE;
    case AVRO_ARRAY:
    case AVRO_MAP:
        return take_items(reader, arena, schema);
    case AVRO_RECORD: {
        Value *values = arena_alloc_raw(arena, schema->fields.count * sizeof *values);
        take_fields(reader, arena, schema, values);
        return value_list(values, schema->fields.count);
    }
    case AVRO_UNION:
        index = (uint64_t)take_zigzag(in);
        return input_check(in, index < schema->fields.count)
                   ? from_branch(arena, schema, (uint32_t)index,
                                 take_value(reader, arena, schema->fields.items[index].schema))
                   : NULL_VALUE;
    case AVRO_RECURSION:
        take_value(reader, arena, schema->fields.items[0].schema);
        break;
    case AVRO_NULL:
        break;
    }
    return NULL_VALUE;
}

static void open_block(AvroReader *reader)
{
    Blocks *blocks = &reader->blocks;
    Input *in = &blocks->in;
    arena_reset(blocks->arena);
    reader->offset = blocks_offset(blocks);
    reader->rows_left = (uint64_t)take_zigzag(in);
    Input stored = input_of(take_string(in));
    size_t checksum_size = blocks->codec == CODEC_SNAPPY ? 4 : 0;
    reader->block = blocks_expand(blocks, take_bytes(&stored, input_left(&stored) - checksum_size));
    Str bytes = {(const char *)reader->block.at, input_left(&reader->block)};
    reader->items_left = bytes.length + MOST_EMPTY_VALUES;
    input_check(in, reader->rows_left <= reader->items_left &&
                        (!checksum_size || take_big_endian(&stored, 4) == avro_checksum(bytes)));
    blocks_take_marker(blocks);
    file_check(blocks->read, !in->failed);
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    AvroReader *reader = data;
    FileRead *read = reader->blocks.read;
    const Type *row = reader->schema->type;
    while (!reader->rows_left && blocks_go_on(&reader->blocks))
        open_block(reader);
    size_t rows = read->error ? 0 : reader->rows_left < BATCH_ROWS ? reader->rows_left : BATCH_ROWS;
    if (!rows)
        return 0;
    Value *values = ARENA_ARRAY(arena, Value, row->field_count);
    const Type **types = ARENA_ARRAY(arena, const Type *, read->count);
    for (uint32_t i = 0; i < read->count; i++) {
        types[i] = reader->sources[i] < 0 ? T_VOID : row->fields[reader->sources[i]].type;
        columns[i] = vector_new(arena, types[i], rows);
    }
    for (size_t at = 0; at < rows; at++) {
        take_fields(reader, arena, reader->schema, values);
        for (uint32_t i = 0; i < read->count; i++)
            vector_set(arena, &columns[i], types[i]->storage, rows, at,
                       reader->sources[i] < 0 ? NULL_VALUE : values[reader->sources[i]]);
    }
    reader->rows_left -= rows;
    if (!file_check(read,
                    !reader->block.failed && (reader->rows_left || !input_left(&reader->block))))
        return 0;
    for (uint32_t i = 0; i < read->count; i++)
        columns[i] = vector_adapt(arena, read->layout, ADAPT_AS_AVRO, types[i],
                                  wanted_column(read, i)->type, columns[i], rows);
    file_note_block(read, reader->offset, 0, rows);
    return rows;
}

const FileReader avro_reader = {open_reader, read_rows, row_type};
