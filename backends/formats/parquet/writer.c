/* Writes Parquet with Hive's choice of physical types and the standard layout of lists. Each batch
 * makes one page of each leaf. Times are in UTC, and the file says so. */
#include "analyzer/catalog/settings.h"
#include "analyzer/types/decimal.h"
#include "backends/formats/columns.h"
#include "backends/formats/formats.h"
#include "backends/formats/parquet/encodings.h"

enum { GROUP_MOST_ROWS = 1 << 17, GROUP_MOST_BYTES = 64 << 20, LONGEST_BOUND = 1024 };

typedef VEC(int64_t) Levels;

/* A leaf's share of the row group. */
typedef struct Pending {
    Buf pages;
    uint64_t entries, expanded_size;
    Extremes extremes;
    bool has_dictionary;
    Map dictionary;
} Pending;

typedef struct Page {
    Levels repetitions, definitions;
    Buf values; /* as a vector holds them */
} Page;

typedef struct Leaf {
    const ParquetNode *node;
    StrVec path;
    Pending pending;
    Page page;
} Leaf;

typedef struct ParquetWriter {
    FileWrite *write;
    Codec codec;
    Arena *arena; /* reset with each row group */
    ParquetNode *root;
    VEC(Leaf) leaves;
    Buf schema, groups; /* the items of the footer's two lists */
    size_t element_count, group_count;
    uint64_t rows, group_rows;
} ParquetWriter;

/* The schema. */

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

static void begin_group(ParquetWriter *writer)
{
    arena_reset(writer->arena);
    writer->group_rows = 0;
    VEC_FOREACH (leaf, writer->leaves)
        leaf->pending = (Pending){.pages = buf_new(writer->arena)};
}

static void *open_writer(FileWrite *write)
{
    ParquetWriter *writer = ARENA_NEW(write->arena, ParquetWriter);
    Str codec = file_option(write->layout, SETTING_PARQUET_COMPRESSION);
    *writer =
        (ParquetWriter){write,
                        codec.length ? file_choose_codec(write, PARQUET_CODECS, codec) : CODEC_NONE,
                        arena_inside(write->arena),
                        ARENA_NEW(write->arena, ParquetNode),
                        .schema = buf_new(write->arena),
                        .groups = buf_new(write->arena)};
    writer->root->type = layout_row_type(write->arena, write->layout);
    put_element(writer, STR("hive_schema"), REQUIRED, MEANS_NOTHING,
                writer->root->type->field_count, NULL);
    add_children(writer, writer->root, (StrVec){0});
    begin_group(writer);
    buf_text(write->out, PARQUET_MAGIC);
    return writer;
}

/* Values to pages. */

static void add_levels(ParquetWriter *writer, const ParquetNode *node, int64_t repetition,
                       int64_t definition)
{
    for (uint32_t i = node->first_leaf; i < node->leaf_end; i++) {
        Page *page = &writer->leaves.items[i].page;
        vec_push(page->values.arena, &page->repetitions, repetition);
        vec_push(page->values.arena, &page->definitions, definition);
    }
}

/* As in Hive, a timestamp that 64 bits cannot hold is written as NULL. */
static bool is_storable(const LeafFormat *format, Value value)
{
    return !value.is_null &&
           (!format->nanos_per_unit || wide_abs(value.wide) / format->nanos_per_unit <= INT64_MAX);
}

static void shred(ParquetWriter *writer, const ParquetNode *node, Value value, int64_t repetition)
{
    bool is_there = is_storable(&node->format, value);
    if (!is_there || !node->children.count || !value.list.count) {
        add_levels(writer, node, repetition, node->defined - !is_there);
        if (is_there && !node->children.count)
            buf_str(&writer->leaves.items[node->first_leaf].page.values,
                    (Str){(const char *)&value, storage_size(node->type->storage)});
        return;
    }
    for (size_t i = 0, width = node->children.count; i < value.list.count; i++) {
        if (node->type->kind == TYPE_MAP && i % 2 == 0 && value.list.items[i].is_null)
            writer->write->error = "a map has a NULL key, which Parquet cannot hold";
        shred(writer, node->children.items[i % width], value.list.items[i],
              i < width ? repetition : node->repetition);
    }
}

/* Gives the size that it would have without compression. */
static uint64_t put_page(ParquetWriter *writer, Buf *out, Buf *body, int kind, size_t entries,
                         int encoding)
{
    Buf stored = buf_new(body->arena);
    if (!codec_compress(writer->codec, buf_view(body), &stored) || body->length > INT32_MAX)
        writer->write->error = "its rows are too large for a Parquet page";
    size_t start = out->length;
    ThriftOut header = {out, THRIFT_COMPACT, 0};
    thrift_put_i32(&header, PAGE_KIND, kind);
    thrift_put_i32(&header, PAGE_EXPANDED_SIZE, (int64_t)body->length);
    thrift_put_i32(&header, PAGE_SIZE, (int64_t)stored.length);
    ThriftOut own = thrift_put_struct(&header, kind == DATA_PAGE ? PAGE_DATA : PAGE_DICTIONARY);
    thrift_put_i32(&own, DATA_ENTRIES, (int64_t)entries);
    thrift_put_i32(&own, DATA_ENCODING, encoding);
    if (kind == DATA_PAGE) {
        thrift_put_i32(&own, DATA_DEFINITION_ENCODING, ENCODING_RUNS);
        thrift_put_i32(&own, DATA_REPETITION_ENCODING, ENCODING_RUNS);
    }
    thrift_end(&own);
    thrift_end(&header);
    size_t header_size = out->length - start;
    buf_str(out, buf_view(&stored));
    return header_size + body->length;
}

static void put_levels(Buf *body, Levels levels, uint32_t highest)
{
    if (!highest)
        return;
    Buf runs = buf_new(body->arena);
    runs_put(&runs, levels.items, levels.count, bit_width(highest));
    put_little_endian(body, runs.length, 4);
    buf_str(body, buf_view(&runs));
}

static void put_values(Leaf *leaf, Buf *body, Vector values, size_t count)
{
    Pending *pending = &leaf->pending;
    const LeafFormat *format = &leaf->node->format;
    if (format->physical == PHYSICAL_BYTES && !pending->entries)
        pending->has_dictionary = dictionary_pays(body->arena, values.strings, count);
    if (pending->has_dictionary) {
        const int64_t *numbers = dictionary_numbers(pending->pages.arena, &pending->dictionary,
                                                    body->arena, values.strings, count);
        unsigned width = bit_width(pending->dictionary.entries.count);
        buf_char(body, (char)width);
        runs_put(body, numbers, count, width);
        return;
    }
    for (size_t i = 0, bits = 0; i < count; i++) {
        if (format->physical != PHYSICAL_BOOLEAN) {
            plain_put(format, body, vector_get(&values, format->type->storage, i));
            continue;
        }
        bits = (i % 8 ? bits : 0) | (size_t)(values.integers[i] != 0) << i % 8;
        if (i % 8 == 7 || i + 1 == count)
            buf_char(body, (char)bits);
    }
}

static void end_page(ParquetWriter *writer, Leaf *leaf, Arena *scratch)
{
    const Page *page = &leaf->page;
    Pending *pending = &leaf->pending;
    const Type *type = leaf->node->type;
    Vector values = {.data = page->values.data};
    size_t count = page->values.length / storage_size(type->storage);
    Buf body = buf_new(scratch);
    put_levels(&body, page->repetitions, leaf->node->repetition);
    put_levels(&body, page->definitions, leaf->node->defined);
    put_values(leaf, &body, values, count);
    pending->expanded_size +=
        put_page(writer, &pending->pages, &body, DATA_PAGE, page->definitions.count,
                 pending->has_dictionary ? ENCODING_OLD_DICTIONARY : ENCODING_PLAIN);
    pending->entries += page->definitions.count;
    extremes_add(writer->arena, &pending->extremes, type, &values, count);
}

/* Row groups and the footer. */

static Str bound_bytes(Arena *arena, const LeafFormat *format, Value value)
{
    Buf bytes = buf_new(arena);
    if (format->physical == PHYSICAL_BYTES)
        return value.string;
    plain_put(format, &bytes, value);
    return buf_view(&bytes);
}

static void put_statistics(ParquetWriter *writer, ThriftOut *column, const Leaf *leaf)
{
    const Extremes *extremes = &leaf->pending.extremes;
    const LeafFormat *format = &leaf->node->format;
    ThriftOut statistics = thrift_put_struct(column, COLUMN_STATISTICS);
    thrift_put_i64(&statistics, STATISTICS_NULLS,
                   (int64_t)(leaf->pending.entries - extremes->values));
    if (extremes->values && format->physical != PHYSICAL_BOOLEAN &&
        format->physical != PHYSICAL_INT96 && !type_is_floating(format->type)) {
        Str low = bound_bytes(writer->arena, format, extremes->low);
        Str high = bound_bytes(writer->arena, format, extremes->high);
        if (low.length + high.length <= LONGEST_BOUND) {
            thrift_put_string(&statistics, STATISTICS_HIGH, high);
            thrift_put_string(&statistics, STATISTICS_LOW, low);
        }
    }
    thrift_end(&statistics);
}

static int64_t position(const ParquetWriter *writer)
{
    return (int64_t)(writer->write->flushed + writer->write->out->length);
}

static void put_chunk(ParquetWriter *writer, ThriftOut *group, Leaf *leaf)
{
    Pending *pending = &leaf->pending;
    int64_t start = position(writer);
    Buf words = buf_new(writer->arena);
    VEC_FOREACH (entry, pending->dictionary.entries)
        plain_put(&leaf->node->format, &words, value_string(entry->key));
    if (pending->has_dictionary)
        pending->expanded_size +=
            put_page(writer, writer->write->out, &words, DICTIONARY_PAGE,
                     pending->dictionary.entries.count, ENCODING_OLD_DICTIONARY);
    int64_t data = position(writer);
    buf_str(writer->write->out, buf_view(&pending->pages));

    ThriftOut chunk = thrift_put_struct(group, THRIFT_ITEM);
    thrift_put_i64(&chunk, CHUNK_OFFSET, start);
    ThriftOut column = thrift_put_struct(&chunk, CHUNK_COLUMN);
    thrift_put_i32(&column, COLUMN_PHYSICAL, leaf->node->format.physical);
    thrift_put_list(&column, COLUMN_ENCODINGS, THRIFT_I32, 2);
    thrift_put_i32(&column, THRIFT_ITEM, ENCODING_RUNS);
    thrift_put_i32(&column, THRIFT_ITEM,
                   pending->has_dictionary ? ENCODING_OLD_DICTIONARY : ENCODING_PLAIN);
    thrift_put_list(&column, COLUMN_PATH, THRIFT_STRING, leaf->path.count);
    VEC_FOREACH (name, leaf->path)
        thrift_put_string(&column, THRIFT_ITEM, *name);
    thrift_put_i32(&column, COLUMN_CODEC,
                   codec_entry(PARQUET_CODECS, writer->codec) - PARQUET_CODECS);
    thrift_put_i64(&column, COLUMN_ENTRIES, (int64_t)pending->entries);
    thrift_put_i64(&column, COLUMN_EXPANDED_SIZE, (int64_t)pending->expanded_size);
    thrift_put_i64(&column, COLUMN_SIZE, position(writer) - start);
    thrift_put_i64(&column, COLUMN_DATA_OFFSET, data);
    if (pending->has_dictionary)
        thrift_put_i64(&column, COLUMN_DICTIONARY_OFFSET, start);
    put_statistics(writer, &column, leaf);
    thrift_end(&column);
    thrift_end(&chunk);
}

static void end_group(ParquetWriter *writer)
{
    ThriftOut group = {&writer->groups, THRIFT_COMPACT, 0};
    uint64_t size = 0;
    thrift_put_list(&group, GROUP_CHUNKS, THRIFT_STRUCT, writer->leaves.count);
    VEC_FOREACH (leaf, writer->leaves) {
        put_chunk(writer, &group, leaf);
        size += leaf->pending.expanded_size;
    }
    thrift_put_i64(&group, GROUP_BYTES, (int64_t)size);
    thrift_put_i64(&group, GROUP_ROWS, (int64_t)writer->group_rows);
    thrift_end(&group);
    writer->group_count++;
    writer->rows += writer->group_rows;
    begin_group(writer);
}

static void write_rows(void *data, Arena *scratch, const Vector *columns, size_t rows)
{
    ParquetWriter *writer = data;
    if (!rows)
        return;
    VEC_FOREACH (leaf, writer->leaves)
        leaf->page = (Page){.values = buf_new(scratch)};
    for (uint32_t i = 0; i < writer->root->children.count; i++) {
        const ParquetNode *node = writer->root->children.items[i];
        for (size_t row = 0; row < rows; row++)
            shred(writer, node, vector_get(&columns[i], node->type->storage, row), 0);
    }
    VEC_FOREACH (leaf, writer->leaves)
        end_page(writer, leaf, scratch);
    if ((writer->group_rows += rows) >= GROUP_MOST_ROWS ||
        writer->arena->reserved >= GROUP_MOST_BYTES)
        end_group(writer);
}

static void finish(void *data)
{
    static const char *const PROPERTIES[][2] = {{"writer.time.zone", "UTC"},
                                                {"writer.date.proleptic", "true"},
                                                {"writer.zone.conversion.legacy", "false"}};
    enum { ORDER_OF_THE_TYPE = 1 };
    ParquetWriter *writer = data;
    if (writer->group_rows)
        end_group(writer);
    Buf *out = writer->write->out;
    size_t start = out->length;
    ThriftOut footer = {out, THRIFT_COMPACT, 0};
    thrift_put_i32(&footer, FILE_VERSION, 1);
    thrift_put_list(&footer, FILE_SCHEMA, THRIFT_STRUCT, writer->element_count);
    buf_str(out, buf_view(&writer->schema));
    thrift_put_i64(&footer, FILE_ROWS, (int64_t)writer->rows);
    thrift_put_list(&footer, FILE_GROUPS, THRIFT_STRUCT, writer->group_count);
    buf_str(out, buf_view(&writer->groups));
    thrift_put_list(&footer, FILE_PROPERTIES, THRIFT_STRUCT, COUNT_OF(PROPERTIES));
    for (size_t i = 0; i < COUNT_OF(PROPERTIES); i++) {
        ThriftOut entry = thrift_put_struct(&footer, THRIFT_ITEM);
        thrift_put_string(&entry, PROPERTY_KEY, str_from(PROPERTIES[i][0]));
        thrift_put_string(&entry, PROPERTY_VALUE, str_from(PROPERTIES[i][1]));
        thrift_end(&entry);
    }
    thrift_put_string(&footer, FILE_CREATOR, STR("hqlc version " HQLC_VERSION " (build release)"));
    thrift_put_list(&footer, FILE_ORDERS, THRIFT_STRUCT, writer->leaves.count);
    for (uint32_t i = 0; i < writer->leaves.count; i++) {
        ThriftOut order = thrift_put_struct(&footer, THRIFT_ITEM);
        ThriftOut own = thrift_put_struct(&order, ORDER_OF_THE_TYPE);
        thrift_end(&own);
        thrift_end(&order);
    }
    thrift_end(&footer);
    put_little_endian(out, out->length - start, 4);
    buf_text(out, PARQUET_MAGIC);
    arena_release(writer->arena);
}

const FileWriter parquet_writer = {open_writer, write_rows, finish};
