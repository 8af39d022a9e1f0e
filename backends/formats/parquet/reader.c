/* A Parquet file's footer and the row groups of a split. A flat column is decoded straight into its
 * vector; a nested one is put together value by value from its leaves' levels. */
#include "analyzer/catalog/settings.h"
#include "ast/base/limits.h"
#include "backends/formats/columns.h"
#include "backends/formats/formats.h"
#include "backends/formats/parquet/chunk.h"

typedef struct Leaf {
    ParquetNode *node; /* NULL if it is not wanted */
    Chunk chunk;
    Entries entries; /* beneath a nested column */
    size_t next_entry, next_value;
} Leaf;

typedef struct ParquetReader {
    FileRead *read;
    Str content;
    Thrift footer;
    ParquetNode *root;
    int32_t *sources;
    Leaf *leaves;
    Arena *group_arena;
    uint32_t next_group;
    uint64_t rows_left, offset;
    const Zone *zones[2]; /* the reader's and the writer's */
    bool has_zone[2];
    size_t items; /* in this batch's lists */
} ParquetReader;

static bool reads_by_name(const FileRead *read)
{
    return !flag_or(file_option(read->layout, SETTING_PARQUET_COLUMN_INDEX_ACCESS), false);
}

static ParquetReader *read_footer(FileRead *read)
{
    enum { TAIL_BYTES = 8 };
    ParquetReader *reader = ARENA_NEW(read->arena, ParquetReader);
    reader->read = read;
    Str content = file_content(read);
    if (!file_check(read,
                    content.length > TAIL_BYTES && str_ends_with(content, STR(PARQUET_MAGIC))))
        return reader;
    size_t end = content.length - TAIL_BYTES;
    Input tail = input_of(str_slice(content, end, content.length));
    uint64_t size = take_little_endian(&tail, 4);
    if (!file_check(read, size <= end))
        return reader;
    reader->content = str_slice(content, 0, end - size);
    Input in = input_of(str_slice(content, end - size, end));
    reader->footer = thrift_take_struct(read->arena, &in, THRIFT_COMPACT);
    if (thrift_has(&reader->footer, FILE_ENCRYPTION))
        file_fail(read, "it is encrypted");
    reader->root =
        parquet_schema(read, thrift_field(&reader->footer, FILE_SCHEMA), reads_by_name(read));
    uint64_t rows = 0;
    VEC_FOREACH (group, thrift_field(&reader->footer, FILE_GROUPS)->parts)
        rows += (uint64_t)thrift_integer(group, GROUP_ROWS);
    file_check(read, !in.failed && reader->root &&
                         rows == (uint64_t)thrift_integer(&reader->footer, FILE_ROWS));
    return reader;
}

static const Type *row_type(FileRead *read)
{
    const ParquetReader *reader = read_footer(read);
    return read->error ? NULL : reader->root->type;
}

static Str property(const ParquetReader *reader, const char *key)
{
    VEC_FOREACH (entry, thrift_field(&reader->footer, FILE_PROPERTIES)->parts)
        if (str_equal(thrift_string(entry, PROPERTY_KEY), str_from(key)))
            return thrift_string(entry, PROPERTY_VALUE);
    return (Str){0};
}

static const Zone *zone_of(ParquetReader *reader, bool of_writer)
{
    if (!reader->has_zone[of_writer])
        reader->zones[of_writer] =
            file_zone(reader->read, of_writer ? property(reader, "writer.time.zone") : (Str){0});
    reader->has_zone[of_writer] = true;
    return reader->zones[of_writer];
}

static WriterClock clock_of(ParquetReader *reader, const LeafFormat *format)
{
    const Ctx *cx = reader->read->layout->cx;
    WriterClock clock = {0};
    if (format->type->kind == TYPE_DATE)
        clock.is_hybrid =
            !flag_or(property(reader, "writer.date.proleptic"),
                     setting_bool(cx, SETTING_HIVE_PARQUET_DATE_PROLEPTIC_GREGORIAN_DEFAULT));
    if (format->type->kind != TYPE_TIMESTAMP)
        return clock;
    if (format->physical == PHYSICAL_INT64)
        return (WriterClock){.zone = format->is_instant ? zone_of(reader, false) : NULL};
    /* Only Java's writer is known to have shifted its INT96 values. */
    if (!setting_bool(cx, SETTING_HIVE_PARQUET_TIMESTAMP_SKIP_CONVERSION) ||
        str_starts_with(thrift_string(&reader->footer, FILE_CREATOR), STR("parquet-mr")))
        clock.zone = zone_of(reader, true);
    clock.is_legacy =
        flag_or(property(reader, "writer.zone.conversion.legacy"),
                !property(reader, "writer.time.zone").data &&
                    setting_bool(cx, SETTING_HIVE_PARQUET_TIMESTAMP_LEGACY_CONVERSION_ENABLED));
    return clock;
}

static void want_leaves(ParquetReader *reader, ParquetNode *node, bool is_nested)
{
    VEC_FOREACH (child, node->children)
        want_leaves(reader, *child, true);
    if (node->children.count)
        return;
    node->format.clock = clock_of(reader, &node->format);
    reader->leaves[node->first_leaf] =
        (Leaf){node, .entries = is_nested ? entries_new(reader->read->arena, node) : (Entries){0}};
}

static void *open_reader(FileRead *read)
{
    ParquetReader *reader = read_footer(read);
    if (read->error)
        return reader;
    reader->group_arena = arena_inside(read->arena);
    reader->sources = match_columns(read, reader->root->type, reads_by_name(read));
    reader->leaves = ARENA_ARRAY(read->arena, Leaf, reader->root->leaf_end);
    for (uint32_t i = 0; i < read->count; i++)
        if (reader->sources[i] >= 0)
            want_leaves(reader, reader->root->children.items[reader->sources[i]], false);
    return reader;
}

/* The old fields are in the order of signed bytes, which only suits signed integers. */
static Value bound_of(Arena *arena, const LeafFormat *format, const Thrift *statistics,
                      int32_t field, int32_t old_field)
{
    bool is_integer = format->physical == PHYSICAL_INT32 || format->physical == PHYSICAL_INT64;
    Str bytes =
        thrift_string(statistics, thrift_has(statistics, field) || !is_integer ? field : old_field);
    if (!bytes.length || format->is_unsigned || format->physical == PHYSICAL_BOOLEAN)
        return NULL_VALUE;
    LeafFormat sized = *format;
    sized.size = format->physical >= PHYSICAL_BYTES ? bytes.length : format->size;
    Input in = input_of(bytes);
    Vector bound = vector_new(arena, format->type, 1);
    plain_read(&sized, &in, bound, 1);
    return in.failed ? NULL_VALUE : vector_get(&bound, format->type->storage, 0);
}

static const Thrift *column_of(const Thrift *chunks, uint32_t leaf)
{
    return thrift_field(&chunks->parts.items[leaf], CHUNK_COLUMN);
}

static bool can_skip(ParquetReader *reader, const Thrift *chunks)
{
    const FileRead *read = reader->read;
    for (const ScanRange *range = read->ranges; range && range < read->ranges + read->range_count;
         range++) {
        int32_t source = reader->sources[range->column];
        const ParquetNode *node = source < 0 ? NULL : reader->root->children.items[source];
        if (!node || node->children.count || type_is_unknown(node->type))
            continue;
        const Thrift *statistics =
            thrift_field(column_of(chunks, node->first_leaf), COLUMN_STATISTICS);
        Arena *arena = reader->group_arena;
        if (range_is_missed(
                read, range, node->type,
                bound_of(arena, &node->format, statistics, STATISTICS_LOW, STATISTICS_OLD_LOW),
                bound_of(arena, &node->format, statistics, STATISTICS_HIGH, STATISTICS_OLD_HIGH)))
            return true;
    }
    return false;
}

static void open_group(ParquetReader *reader, const Thrift *group)
{
    FileRead *read = reader->read;
    const Thrift *chunks = thrift_field(group, GROUP_CHUNKS);
    uint64_t rows = (uint64_t)thrift_integer(group, GROUP_ROWS);
    arena_reset(reader->group_arena);
    if (!rows ||
        !file_check(read,
                    chunks->parts.count && chunks->parts.count == reader->root->leaf_end &&
                        rows <= (uint64_t)thrift_integer(column_of(chunks, 0), COLUMN_ENTRIES)))
        return;
    reader->offset = chunk_offset(column_of(chunks, 0));
    if (!file_owns(read, reader->offset) || can_skip(reader, chunks))
        return;
    for (uint32_t i = 0; i < chunks->parts.count; i++) {
        Leaf *leaf = &reader->leaves[i];
        leaf->entries.count = leaf->next_entry = 0;
        if (leaf->node)
            leaf->chunk = chunk_open(read, reader->group_arena, reader->content, leaf->node,
                                     column_of(chunks, i));
    }
    reader->rows_left = rows;
}

static Vector read_flat(Leaf *leaf, Arena *arena, size_t rows)
{
    Entries entries = entries_new(arena, leaf->node);
    chunk_read(&leaf->chunk, &entries, rows);
    if (!file_check(leaf->chunk.read, entries.count == rows) || entries.value_count == rows)
        return entries.values;
    uint8_t *nulls = entries.values.nulls = arena_alloc_raw(arena, rows);
    for (size_t i = 0; i < rows; i++)
        nulls[i] = entries.definitions[i] != leaf->node->defined;
    spread_values(&entries.values, leaf->node->type->storage, rows, entries.value_count);
    return entries.values;
}

/* Hive has no unsigned types, and shows NULL for what the signed ones cannot hold. */
static Value as_signed(const ParquetNode *leaf, Value value)
{
    return leaf->format.is_unsigned && value.integer < 0 ? NULL_VALUE : value;
}

static bool has_entry(Leaf *leaf)
{
    if (leaf->next_entry == leaf->entries.count) {
        chunk_read(&leaf->chunk, &leaf->entries, BATCH_ROWS);
        leaf->next_entry = leaf->next_value = 0;
    }
    return leaf->entries.count && !leaf->chunk.read->error;
}

static Value take_entry(Leaf *leaf)
{
    if (!file_check(leaf->chunk.read, has_entry(leaf)) ||
        leaf->entries.definitions[leaf->next_entry++] != leaf->node->defined)
        return NULL_VALUE;
    return as_signed(leaf->node, vector_get(&leaf->entries.values, leaf->node->type->storage,
                                            leaf->next_value++));
}

static Value assemble(ParquetReader *reader, Arena *arena, const ParquetNode *node)
{
    Leaf *first = &reader->leaves[node->first_leaf];
    if (!node->children.count || !has_entry(first))
        return take_entry(first);
    uint32_t level = first->entries.definitions[first->next_entry];
    bool is_struct = node->type->kind == TYPE_STRUCT;
    if (level < node->defined + !is_struct) {
        for (uint32_t i = node->first_leaf; i < node->leaf_end; i++)
            take_entry(&reader->leaves[i]);
        return level < node->defined ? NULL_VALUE : value_list(NULL, 0);
    }
    VEC(Value) items = {0};
    do {
        VEC_FOREACH (child, node->children)
            vec_push(arena, &items, assemble(reader, arena, *child));
    } while (!is_struct && file_check(reader->read, ++reader->items <= LIMIT_BLOCK_VALUES) &&
             has_entry(first) && first->entries.repetitions[first->next_entry] == node->repetition);
    return value_list(items.items, items.count);
}

static Vector read_column(ParquetReader *reader, Arena *arena, const ParquetNode *node, size_t rows)
{
    if (!node->children.count) {
        Vector flat = read_flat(&reader->leaves[node->first_leaf], arena, rows);
        for (size_t i = 0; node->format.is_unsigned && i < rows && !reader->read->error; i++)
            vector_set(arena, &flat, STORAGE_INTEGER, rows, i,
                       as_signed(node, vector_get(&flat, STORAGE_INTEGER, i)));
        return flat;
    }
    Vector vector = vector_new(arena, node->type, rows);
    reader->items = 0;
    for (size_t i = 0; i < rows && !reader->read->error; i++)
        vector_set(arena, &vector, STORAGE_LIST, rows, i, assemble(reader, arena, node));
    return vector;
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    ParquetReader *reader = data;
    FileRead *read = reader->read;
    const Thrift *groups = thrift_field(&reader->footer, FILE_GROUPS);
    while (!reader->rows_left && !read->error && reader->next_group < groups->parts.count)
        open_group(reader, &groups->parts.items[reader->next_group++]);
    size_t rows = reader->rows_left < BATCH_ROWS ? reader->rows_left : BATCH_ROWS;
    reader->rows_left -= rows;
    for (uint32_t i = 0; rows && i < read->count && !read->error; i++) {
        const Type *wanted = wanted_column(read, i)->type;
        if (reader->sources[i] < 0) {
            columns[i] = vector_constant(arena, wanted, NULL_VALUE);
            continue;
        }
        const ParquetNode *node = reader->root->children.items[reader->sources[i]];
        columns[i] = read_column(reader, arena, node, rows);
        if (!read->error)
            columns[i] = vector_adapt(arena, read->layout, ADAPT_AS_PARQUET, node->type, wanted,
                                      columns[i], rows);
    }
    file_note_block(read, reader->offset, 0, rows);
    return read->error ? 0 : rows;
}

const FileReader parquet_reader = {open_reader, read_rows, row_type};
