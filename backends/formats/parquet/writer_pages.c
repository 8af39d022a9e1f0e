/* From values to levels, and from both to pages. */
#include "analyzer/types/decimal.h"
#include "backends/formats/parquet/writer.h"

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

uint64_t parquet_put_page(ParquetWriter *writer, Buf *out, Buf *body, int kind, size_t entries,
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
        parquet_put_page(writer, &pending->pages, &body, DATA_PAGE, page->definitions.count,
                         pending->has_dictionary ? ENCODING_OLD_DICTIONARY : ENCODING_PLAIN);
    pending->entries += page->definitions.count;
    extremes_add(writer->arena, &pending->extremes, type, &values, count);
}

void parquet_add_pages(ParquetWriter *writer, Arena *scratch, const Vector *columns, size_t rows)
{
    VEC_FOREACH (leaf, writer->leaves)
        leaf->page = (Page){.values = buf_new(scratch)};
    for (uint32_t i = 0; i < writer->root->children.count; i++) {
        const ParquetNode *node = writer->root->children.items[i];
        for (size_t row = 0; row < rows; row++)
            shred(writer, node, vector_get(&columns[i], node->type->storage, row), 0);
    }
    VEC_FOREACH (leaf, writer->leaves)
        end_page(writer, leaf, scratch);
}
