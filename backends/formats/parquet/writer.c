/* Parquet's row groups and footer. Times are in UTC, and the file says so. */
#include "backends/formats/parquet/writer.h"

#include "backends/formats/formats.h"

enum { GROUP_MOST_ROWS = 1 << 17, GROUP_MOST_BYTES = 64 << 20, LONGEST_BOUND = 1024 };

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
    parquet_make_schema(writer);
    begin_group(writer);
    buf_text(write->out, PARQUET_MAGIC);
    return writer;
}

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
            parquet_put_page(writer, writer->write->out, &words, DICTIONARY_PAGE,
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
    parquet_add_pages(writer, scratch, columns, rows);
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
