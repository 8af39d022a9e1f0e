/* Pages are expanded whole, and decoded as far as each call needs. */
#include "backends/formats/parquet/chunk.h"

#include <zlib.h>

#include "ast/base/limits.h"

enum { PADDING = 8 };

uint64_t chunk_offset(const Thrift *column)
{
    int64_t data = thrift_integer(column, COLUMN_DATA_OFFSET);
    int64_t dictionary = thrift_integer(column, COLUMN_DICTIONARY_OFFSET);
    return (uint64_t)(dictionary > 0 && (dictionary < data || !data) ? dictionary : data);
}

Chunk chunk_open(FileRead *read, Arena *arena, Str content, const ParquetNode *leaf,
                 const Thrift *column)
{
    uint64_t codec = (uint64_t)thrift_integer(column, COLUMN_CODEC);
    Chunk chunk = {read,
                   arena,
                   leaf,
                   codec < PARQUET_CODEC_COUNT ? PARQUET_CODECS[codec].codec : CODEC_UNKNOWN,
                   input_of(content),
                   .entries_left = (uint64_t)thrift_integer(column, COLUMN_ENTRIES)};
    take_bytes(&chunk.pages, chunk_offset(column));
    if (type_is_unknown(leaf->type))
        file_fail(read, "`%s` is a decimal that Hive cannot hold", leaf->name.text);
    file_can_expand(read, chunk.codec);
    file_check(read, thrift_integer(column, COLUMN_PHYSICAL) == leaf->format.physical);
    return chunk;
}

static Input expand(Chunk *chunk, Input stored, uint64_t size)
{
    Str bytes = take_bytes(&stored, input_left(&stored));
    if (chunk->codec == CODEC_NONE || !size ||
        !file_check(chunk->read, !stored.failed && size <= LIMIT_BLOCK_BYTES))
        return input_of(bytes);
    Buf out = buf_new(chunk->arena);
    bool is_sound = codec_expand(chunk->codec, bytes, size, &out);
    /* Old versions of Arrow wrote LZ4 without Hadoop's frames. */
    if (!is_sound && chunk->codec == CODEC_HADOOP_LZ4) {
        out.length = 0;
        is_sound = codec_expand(CODEC_LZ4, bytes, size, &out);
    }
    file_check(chunk->read, is_sound && out.length == size);
    memset(buf_reserve(&out, PADDING), 0, PADDING);
    return input_of((Str){out.data, out.length});
}

static void load_dictionary(Chunk *chunk, Input page, uint64_t count)
{
    const LeafFormat *format = &chunk->leaf->format;
    if (!file_check(chunk->read,
                    count <= input_left(&page) && format->physical != PHYSICAL_BOOLEAN))
        return;
    chunk->dictionary = vector_new(chunk->arena, format->type, count);
    chunk->dictionary_size = count;
    plain_read(format, &page, chunk->dictionary, count);
    file_check(chunk->read, !page.failed);
}

static void begin_values(Chunk *chunk, Input page, int64_t encoding, uint64_t entries)
{
    const LeafFormat *format = &chunk->leaf->format;
    bool is_boolean = format->physical == PHYSICAL_BOOLEAN;
    if (!file_check(chunk->read, !page.failed && entries <= chunk->entries_left))
        return;
    chunk->page_entries_left = entries;
    chunk->has_numbers =
        is_boolean || encoding == ENCODING_DICTIONARY || encoding == ENCODING_OLD_DICTIONARY;
    if (is_boolean && encoding == ENCODING_PLAIN) {
        chunk->numbers =
            (Runs){input_of(STR("")), 1, .left = input_left(&page) * 8, .packed = page.at};
    } else if (is_boolean) {
        chunk->numbers = (Runs){take_input(&page, take_little_endian(&page, 4)), .width = 1};
    } else if (chunk->has_numbers) {
        unsigned width = input_left(&page) ? take_byte(&page) : 0;
        chunk->numbers = (Runs){page, .width = file_check(chunk->read, width <= 32) ? width : 0};
    } else {
        chunk->plain =
            encoding == ENCODING_PLAIN
                ? page
                : plain_from(chunk->arena, format, encoding, page,
                             entries < LIMIT_BLOCK_VALUES ? entries : LIMIT_BLOCK_VALUES);
    }
}

static Runs take_levels(Chunk *chunk, Input *page, uint32_t highest, int64_t encoding)
{
    if (highest && encoding != ENCODING_RUNS)
        file_fail(chunk->read, "its levels are in the obsolete BIT_PACKED encoding, or damaged");
    return (Runs){take_input(page, highest ? take_little_endian(page, 4) : 0),
                  .width = bit_width(highest)};
}

static void begin_page(Chunk *chunk, const Thrift *header, Input page)
{
    const ParquetNode *leaf = chunk->leaf;
    uint64_t size = (uint64_t)thrift_integer(header, PAGE_EXPANDED_SIZE);
    int64_t kind = thrift_integer(header, PAGE_KIND);
    const Thrift *own = thrift_field(header, kind == DATA_PAGE         ? PAGE_DATA
                                             : kind == DICTIONARY_PAGE ? PAGE_DICTIONARY
                                                                       : PAGE_DATA_2);
    uint64_t entries = (uint64_t)thrift_integer(own, DATA_ENTRIES);
    if (kind == DICTIONARY_PAGE) {
        load_dictionary(chunk, expand(chunk, page, size), entries);
    } else if (kind == DATA_PAGE) {
        page = expand(chunk, page, size);
        chunk->repetitions = take_levels(chunk, &page, leaf->repetition,
                                         thrift_integer(own, DATA_REPETITION_ENCODING));
        chunk->definitions =
            take_levels(chunk, &page, leaf->defined, thrift_integer(own, DATA_DEFINITION_ENCODING));
        begin_values(chunk, page, thrift_integer(own, DATA_ENCODING), entries);
    } else if (kind == DATA_PAGE_2) {
        const uint8_t *start = page.at;
        chunk->repetitions =
            (Runs){take_input(&page, (uint64_t)thrift_integer(own, DATA_2_REPETITION_SIZE)),
                   .width = bit_width(leaf->repetition)};
        chunk->definitions =
            (Runs){take_input(&page, (uint64_t)thrift_integer(own, DATA_2_DEFINITION_SIZE)),
                   .width = bit_width(leaf->defined)};
        if (!thrift_has(own, DATA_2_IS_COMPRESSED) || thrift_integer(own, DATA_2_IS_COMPRESSED))
            page = expand(chunk, page, size - (uint64_t)(page.at - start));
        begin_values(chunk, page, thrift_integer(own, DATA_2_ENCODING), entries);
    }
}

static void next_page(Chunk *chunk)
{
    Thrift header = thrift_take_struct(chunk->arena, &chunk->pages, THRIFT_COMPACT);
    Input page = take_input(&chunk->pages, (uint64_t)thrift_integer(&header, PAGE_SIZE));
    if (file_check(chunk->read, !page.failed && (!thrift_has(&header, PAGE_CHECKSUM) ||
                                                 (uint32_t)thrift_integer(&header, PAGE_CHECKSUM) ==
                                                     crc32_z(0, page.at, input_left(&page)))))
        begin_page(chunk, &header, page);
}

static void read_values(Chunk *chunk, Vector values, size_t count)
{
    const LeafFormat *format = &chunk->leaf->format;
    if (!chunk->has_numbers) {
        plain_read(format, &chunk->plain, values, count);
        return;
    }
    uint32_t numbers[BATCH_ROWS], highest = 0;
    runs_read(&chunk->numbers, numbers, count);
    for (size_t i = 0; i < count; i++)
        highest = numbers[i] > highest ? numbers[i] : highest;
    if (format->physical == PHYSICAL_BOOLEAN) {
        for (size_t i = 0; i < count; i++)
            values.integers[i] = numbers[i] & 1;
    } else if (count && input_check(&chunk->numbers.in, highest < chunk->dictionary_size)) {
        bool is_narrow = format->type->storage <= STORAGE_REAL;
        for (size_t i = 0; is_narrow && i < count; i++)
            values.integers[i] = chunk->dictionary.integers[numbers[i]];
        for (size_t i = 0; !is_narrow && i < count; i++)
            values.wides[i] = chunk->dictionary.wides[numbers[i]];
    }
}

Entries entries_new(Arena *arena, const ParquetNode *leaf)
{
    return (Entries){arena_alloc_raw(arena, BATCH_ROWS * sizeof(uint32_t)),
                     arena_alloc_raw(arena, BATCH_ROWS * sizeof(uint32_t)),
                     .values = vector_new(arena, leaf->type, BATCH_ROWS)};
}

static void read_levels(Runs *runs, uint32_t *levels, size_t count)
{
    if (runs->width)
        runs_read(runs, levels, count);
    else
        memset(levels, 0, count * sizeof *levels);
}

void chunk_read(Chunk *chunk, Entries *entries, size_t wanted)
{
    size_t value_size = storage_size(chunk->leaf->type->storage);
    entries->count = entries->value_count = 0;
    while (entries->count < wanted && chunk->entries_left && !chunk->read->error) {
        if (!chunk->page_entries_left) {
            next_page(chunk);
            continue;
        }
        size_t count = wanted - entries->count, present = 0;
        count = count < chunk->page_entries_left ? count : chunk->page_entries_left;
        uint32_t *definitions = entries->definitions + entries->count;
        read_levels(&chunk->repetitions, entries->repetitions + entries->count, count);
        read_levels(&chunk->definitions, definitions, count);
        for (size_t i = 0; i < count; i++)
            present += definitions[i] == chunk->leaf->defined;
        read_values(
            chunk,
            (Vector){.data = (char *)entries->values.data + entries->value_count * value_size},
            present);
        file_check(chunk->read, !chunk->repetitions.in.failed && !chunk->definitions.in.failed &&
                                    !chunk->numbers.in.failed && !chunk->plain.failed);
        entries->count += count;
        entries->value_count += present;
        chunk->page_entries_left -= count;
        chunk->entries_left -= count;
    }
}
