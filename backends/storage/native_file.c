/* hqlc's own lossless format, which stands in for the binary formats that it cannot write.
 *
 *   file    "HQLCROW" version, header size, the columns' names and types, blocks, their offsets,
 *           their count
 *   block   rows, a ChunkHead for each column, the chunks
 *   chunk   whether it has NULLs, a byte for each row if so, and packed numbers; for strings those
 *           are lengths, and the bytes follow. A nested value is the string of its parts.
 *
 * Numbers have eight bytes, little-endian, unless packed. */
#include <errno.h>

#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/settings.h"
#include "backends/storage/disk.h"
#include "backends/storage/file_format.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

#define MAGIC NATIVE_MAGIC "1"

typedef struct ChunkHead {
    uint64_t size;
    int64_t low, high; /* of an integer column's values */
} ChunkHead;

/* Writing. */

typedef struct NativeWriter {
    FileWrite *write;
    VEC(uint64_t) offsets;
} NativeWriter;

static void put_bytes(Buf *out, const void *bytes, size_t size)
{
    buf_str(out, (Str){bytes, size});
}

static void put_number(Buf *out, uint64_t number)
{
    put_bytes(out, &number, sizeof number);
}

static void put_text(Buf *out, Str text)
{
    put_number(out, text.length);
    buf_str(out, text);
}

static void put_type(Buf *out, const Type *type)
{
    guard_check_depth(out->arena->guard);
    put_number(out, type->kind);
    put_number(out, type->kind == TYPE_DECIMAL ? (uint64_t)type->precision : type->length);
    put_number(out, type->kind == TYPE_DECIMAL ? (uint64_t)type->scale : type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        put_text(out, name_str(type->fields[i].name));
        put_type(out, type->fields[i].type);
    }
}

static const Type *item_type(const Type *type, const Value *items, size_t index)
{
    if (type->kind != TYPE_UNION)
        return type->fields[index % type->field_count].type;
    return index ? type->fields[items[0].integer].type : T_INT;
}

static void put_value(Buf *out, const Type *type, Value value)
{
    guard_check_depth(out->arena->guard);
    buf_char(out, (char)value.is_null);
    if (value.is_null)
        return;
    if (type->storage == STORAGE_STRING) {
        put_text(out, value.string);
    } else if (type->storage == STORAGE_LIST) {
        put_number(out, value.list.count);
        for (size_t i = 0; i < value.list.count; i++)
            put_value(out, item_type(type, value.list.items, i), value.list.items[i]);
    } else {
        put_bytes(out, &value.wide, storage_size(type->storage));
    }
}

/* As few bytes for each number as the largest needs. */
static void put_packed(Buf *out, const Int128 *numbers, size_t count)
{
    UInt128 bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= (UInt128)(numbers[i] < 0 ? ~numbers[i] : numbers[i]);
    size_t width = 1;
    while (width < sizeof(Int128) && bits >> (8 * width - 1))
        width *= 2;
    buf_char(out, (char)width);
    char *at = buf_reserve(out, count * width + sizeof(Int128));
    for (size_t i = 0; i < count; i++)
        memcpy(at + i * width, &numbers[i], sizeof(Int128));
    out->length += count * width;
}

static ChunkHead put_chunk(Buf *out, Arena *scratch, const Type *type, const Vector *vector,
                           size_t first, size_t rows)
{
    ChunkHead head = {out->length, INT64_MAX, INT64_MIN};
    Int128 *numbers = ARENA_ARRAY(scratch, Int128, rows);
    Buf bytes = buf_new(scratch);
    buf_char(out, (char)(vector->nulls != NULL));
    for (size_t i = 0; i < rows; i++) {
        Value value = vector_get(vector, type->storage, first + i);
        size_t before = bytes.length;
        if (vector->nulls)
            buf_char(out, (char)value.is_null);
        if (value.is_null)
            continue;
        if (type->storage == STORAGE_STRING)
            buf_str(&bytes, value.string);
        else if (type->storage == STORAGE_LIST)
            put_value(&bytes, type, value);
        numbers[i] = type->storage == STORAGE_WIDE  ? value.wide
                     : type->storage < STORAGE_WIDE ? value.integer
                                                    : (Int128)(bytes.length - before);
        head.low = value.integer < head.low ? value.integer : head.low;
        head.high = value.integer > head.high ? value.integer : head.high;
    }
    put_packed(out, numbers, rows);
    put_bytes(out, bytes.data, bytes.length);
    if (type->storage != STORAGE_INTEGER)
        head.low = head.high = 0;
    head.size = out->length - head.size;
    return head;
}

static void *open_writer(FileWrite *write)
{
    NativeWriter *writer = ARENA_NEW(write->arena, NativeWriter);
    writer->write = write;
    Buf header = buf_new(write->out->arena);
    put_number(&header, write->layout->columns.count);
    VEC_FOREACH (column, write->layout->columns) {
        put_text(&header, name_str(column->name));
        put_type(&header, column->type);
    }
    buf_text(write->out, MAGIC);
    put_text(write->out, buf_view(&header));
    return writer;
}

static void write_rows(void *data, Arena *scratch, const Vector *columns, size_t rows)
{
    NativeWriter *writer = data;
    FileWrite *write = writer->write;
    TableColumns layout = write->layout->columns;
    for (size_t first = 0; first < rows; first += BATCH_ROWS) {
        size_t count = rows - first < BATCH_ROWS ? rows - first : BATCH_ROWS;
        vec_push(write->arena, &writer->offsets, write->flushed + write->out->length);
        put_number(write->out, count);
        size_t heads = write->out->length;
        buf_repeat(write->out, 0, layout.count * sizeof(ChunkHead));
        for (uint32_t c = 0; c < layout.count; c++) {
            ChunkHead head =
                put_chunk(write->out, scratch, layout.items[c].type, &columns[c], first, count);
            memcpy(write->out->data + heads + c * sizeof head, &head, sizeof head);
        }
    }
}

static void finish(void *data)
{
    NativeWriter *writer = data;
    put_bytes(writer->write->out, writer->offsets.items, writer->offsets.count * sizeof(uint64_t));
    put_number(writer->write->out, writer->offsets.count);
}

/* Reading. Nothing in a file is trusted. */

typedef struct Cursor {
    FileRead *read;
    Arena *arena;
    Str rest;
} Cursor;

static bool check(FileRead *read, bool condition)
{
    if (!condition)
        file_fail(read, "the file is damaged");
    return !read->error;
}

static Cursor fetch(FileRead *read, Arena *arena, uint64_t offset, uint64_t size)
{
    Cursor cursor = {read, arena, {"", 0}};
    if (!check(read, offset <= read->size && size <= read->size - offset))
        return cursor;
    char *bytes = arena_alloc_raw(arena, size);
    int64_t count = disk_read_at(read->descriptor, bytes, size, offset);
    if (count < 0)
        file_fail(read, "%s", strerror(errno));
    if (check(read, (uint64_t)count == size))
        cursor.rest = (Str){bytes, size};
    return cursor;
}

static Str take(Cursor *cursor, uint64_t size)
{
    if (!check(cursor->read, size <= cursor->rest.length))
        size = 0;
    Str taken = str_slice(cursor->rest, 0, size);
    cursor->rest = str_slice(cursor->rest, size, cursor->rest.length);
    return taken;
}

static void take_into(Cursor *cursor, void *target, size_t size)
{
    Str bytes = take(cursor, size);
    memcpy(memset(target, 0, size), bytes.data, bytes.length);
}

static uint64_t take_number(Cursor *cursor)
{
    uint64_t number;
    take_into(cursor, &number, sizeof number);
    return number;
}

/* A count of things that each take a byte or more of what is left. */
static size_t take_count(Cursor *cursor)
{
    uint64_t count = take_number(cursor);
    return check(cursor->read, count <= cursor->rest.length) ? count : 0;
}

static Field take_field(Cursor *cursor);

static const Type *take_type(Cursor *cursor)
{
    guard_check_depth(cursor->arena->guard);
    uint64_t kind = take_number(cursor);
    int64_t first = (int64_t)(take_number(cursor) & INT32_MAX);
    uint32_t second = (uint32_t)(kind == TYPE_DECIMAL ? take_number(cursor) : take_count(cursor));
    const Type *type = kind == TYPE_DECIMAL   ? type_decimal((int)first, (int)second)
                       : kind == TYPE_CHAR    ? type_char(cursor->arena, first)
                       : kind == TYPE_VARCHAR ? type_varchar(cursor->arena, first)
                       : kind < TYPE_ARRAY    ? &primitive_types[kind]
                                              : NULL;
    if (kind >= TYPE_ARRAY && kind <= TYPE_UNION && second > (kind == TYPE_MAP)) {
        Field *fields = ARENA_ARRAY(cursor->arena, Field, second);
        for (uint32_t i = 0; i < second; i++)
            fields[i] = take_field(cursor);
        type = type_complex(cursor->arena, (TypeKind)kind, fields, second);
    }
    return check(cursor->read, type) ? type : T_VOID;
}

static Field take_field(Cursor *cursor)
{
    Str name = take(cursor, take_number(cursor));
    return (Field){name.length ? name_make(cursor->arena, name) : (Name){0}, take_type(cursor)};
}

static Value take_value(Cursor *cursor, const Type *type)
{
    guard_check_depth(cursor->arena->guard);
    Value value = {0};
    Str is_null = take(cursor, 1);
    if (!is_null.length || is_null.data[0])
        return NULL_VALUE;
    if (type->storage == STORAGE_STRING)
        return value_string(take(cursor, take_number(cursor)));
    if (type->storage != STORAGE_LIST) {
        take_into(cursor, &value.wide, storage_size(type->storage));
        return value;
    }
    size_t count = take_count(cursor);
    Value *items = ARENA_ARRAY(cursor->arena, Value, count);
    bool has_its_shape = type->kind == TYPE_UNION    ? count == 2
                         : type->kind == TYPE_STRUCT ? count == type->field_count
                                                     : count % type->field_count == 0;
    for (size_t i = 0; i < count; i++) {
        has_its_shape &= type->kind != TYPE_UNION || (uint64_t)items[0].integer < type->field_count;
        if (!check(cursor->read, has_its_shape))
            return NULL_VALUE;
        items[i] = take_value(cursor, item_type(type, items, i));
    }
    return check(cursor->read, has_its_shape) ? value_list(items, count) : NULL_VALUE;
}

#define UNPACK(Narrow)                                                                             \
    for (size_t i = 0; i < rows; i++) {                                                            \
        Narrow number;                                                                             \
        memcpy(&number, packed.data + i * sizeof number, sizeof number);                           \
        numbers[i] = (int64_t)number;                                                              \
    }

static int64_t *unpack(Arena *arena, Str packed, size_t rows)
{
    int64_t *numbers = arena_alloc_raw(arena, rows * sizeof *numbers);
    size_t width = packed.length / rows;
    if (width == sizeof(int8_t))
        UNPACK(int8_t)
    else if (width == sizeof(int16_t))
        UNPACK(int16_t)
    else if (width == sizeof(int32_t))
        UNPACK(int32_t)
    else
        UNPACK(int64_t)
    return numbers;
}

static Vector take_chunk(Cursor *cursor, const Type *type, size_t rows)
{
    Arena *arena = cursor->arena;
    uint8_t has_nulls, width;
    take_into(cursor, &has_nulls, 1);
    Str nulls = take(cursor, has_nulls ? rows : 0);
    take_into(cursor, &width, 1);
    Str packed = take(cursor, rows * width);
    if (!check(cursor->read,
               width && !(width & (width - 1)) && width <= storage_size(type->storage)))
        return (Vector){0};
    bool is_wide = width == sizeof(Int128);
    int64_t *numbers = unpack(arena, packed, rows);
    Vector vector = type->storage < STORAGE_WIDE ? (Vector){.integers = numbers}
                                                 : vector_new(arena, type, rows);
    vector.nulls = has_nulls ? (uint8_t *)nulls.data : NULL;
    if (type->storage == STORAGE_WIDE && is_wide)
        memcpy(vector.wides, packed.data, packed.length);
    for (size_t i = 0; i < rows && type->storage == STORAGE_WIDE && !is_wide; i++)
        vector.wides[i] = numbers[i];
    for (size_t i = 0; i < rows && type->storage == STORAGE_STRING; i++)
        vector.strings[i] = take(cursor, (uint64_t)numbers[i]);
    for (size_t i = 0; i < rows && type->storage == STORAGE_LIST; i++)
        vector.lists[i] =
            vector_is_null(&vector, i) ? (ValueList){0} : take_value(cursor, type).list;
    return vector;
}

typedef struct NativeReader {
    FileRead *read;
    VEC(Field) stored;
    int32_t *sources; /* for each wanted column, its place in the file, or -1 */
    Cursor offsets;
} NativeReader;

/* Parquet and Avro find a column by its name; the other formats, by its position. */
static int32_t find_source(const NativeReader *reader, uint32_t position)
{
    const FileLayout *layout = reader->read->layout;
    FileFormat format = layout->storage->format;
    bool by_name = format == FORMAT_AVRO ||
                   (format == FORMAT_PARQUET &&
                    !setting_bool(layout->cx, SETTING_PARQUET_COLUMN_INDEX_ACCESS) &&
                    !properties_is_true(layout->table->properties, "parquet.column.index.access"));
    Name name = layout->table->columns.items[position].name;
    if (position < reader->stored.count &&
        (!by_name || name_equal(reader->stored.items[position].name, name)))
        return (int32_t)position;
    for (uint32_t i = 0; by_name && i < reader->stored.count; i++)
        if (name_equal(reader->stored.items[i].name, name))
            return (int32_t)i;
    return -1;
}

static void *open_reader(FileRead *read)
{
    NativeReader *reader = ARENA_NEW(read->arena, NativeReader);
    reader->read = read;
    Cursor start = fetch(read, read->arena, 0, strlen(MAGIC) + sizeof(uint64_t));
    if (!str_equal(take(&start, strlen(MAGIC)), STR(MAGIC)))
        file_fail(read, "another version of hqlc wrote the file");
    Cursor header = fetch(read, read->arena, strlen(MAGIC) + sizeof(uint64_t), take_number(&start));
    for (size_t count = take_count(&header); count; count--)
        vec_push(read->arena, &reader->stored, take_field(&header));
    Cursor tail = fetch(read, read->arena, read->size - sizeof(uint64_t), sizeof(uint64_t));
    uint64_t size = (take_number(&tail) & UINT32_MAX) * sizeof(uint64_t);
    reader->offsets = fetch(read, read->arena, read->size - sizeof(uint64_t) - size, size);
    reader->sources = ARENA_ARRAY(read->arena, int32_t, read->count);
    for (uint32_t i = 0; i < read->count; i++)
        reader->sources[i] = find_source(reader, read->positions[i]);
    return reader;
}

static const Type *wanted_type(const FileRead *read, uint32_t index)
{
    return read->layout->table->columns.items[read->positions[index]].type;
}

static bool is_out_of_range(const NativeReader *reader, const ChunkHead *heads)
{
    const FileRead *read = reader->read;
    for (const ScanRange *range = read->ranges; range < read->ranges + read->range_count; range++) {
        int32_t source = reader->sources[range->column];
        const Type *type = wanted_type(read, range->column);
        if (source >= 0 && type->storage == STORAGE_INTEGER &&
            type_equal(type, reader->stored.items[source].type) &&
            ((!range->low.is_null && heads[source].high < range->low.integer) ||
             (!range->high.is_null && heads[source].low > range->high.integer)))
            return true;
    }
    return false;
}

/* A SerDe of text parses the stored text as the partition's type, which is cast to the table's. */
static Vector adapt_column(const FileRead *read, Arena *arena, const Type *stored,
                           uint32_t position, Vector vector, size_t rows)
{
    const FileLayout *layout = read->layout;
    SerdeKind serde = serde_kind(layout->storage->serde);
    const Type *wanted = layout->table->columns.items[position].type;
    if ((serde == SERDE_LAZY_SIMPLE || serde == SERDE_COLUMNAR) &&
        position < layout->columns.count) {
        const Type *own = layout->columns.items[position].type;
        vector = vector_adapt(arena, layout, ADAPT_AS_TEXT, stored, own, vector, rows);
        stored = own;
    }
    Adaptation rule = serde == SERDE_ORC                              ? ADAPT_AS_ORC
                      : serde == SERDE_PARQUET || serde == SERDE_AVRO ? ADAPT_AS_PARQUET
                                                                      : ADAPT_AS_CAST;
    return vector_adapt(arena, layout, rule, stored, wanted, vector, rows);
}

static size_t read_block(NativeReader *reader, Arena *arena, uint64_t offset, Vector *columns)
{
    FileRead *read = reader->read;
    uint64_t heads_size = reader->stored.count * sizeof(ChunkHead);
    Cursor block = fetch(read, arena, offset, sizeof(uint64_t) + heads_size);
    uint64_t rows = take_number(&block);
    if (!check(read, rows && rows <= BATCH_ROWS))
        return 0;
    const ChunkHead *heads = arena_copy(arena, block.rest.data, heads_size);
    if (is_out_of_range(reader, heads))
        return 0;
    uint64_t *starts = ARENA_ARRAY(arena, uint64_t, reader->stored.count + 1);
    starts[0] = offset + sizeof(uint64_t) + heads_size;
    for (uint32_t i = 0; i < reader->stored.count; i++)
        starts[i + 1] = starts[i] + heads[i].size;
    for (uint32_t i = 0; i < read->count; i++) {
        int32_t source = reader->sources[i];
        if (source < 0) {
            columns[i] = vector_constant(arena, wanted_type(read, i), NULL_VALUE);
            continue;
        }
        const Type *stored = reader->stored.items[source].type;
        Cursor chunk = fetch(read, arena, starts[source], heads[source].size);
        Vector vector = take_chunk(&chunk, stored, rows);
        if (read->error)
            return 0;
        columns[i] = adapt_column(read, arena, stored, read->positions[i], vector, rows);
    }
    for (size_t i = 0; read->offsets && i < rows; i++)
        read->offsets[i] = (int64_t)offset;
    return rows;
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    NativeReader *reader = data;
    FileRead *read = reader->read;
    size_t rows = 0;
    while (!rows && reader->offsets.rest.length && !read->error) {
        uint64_t offset = take_number(&reader->offsets);
        if (offset >= read->start && (offset < read->end || read->end >= read->size))
            rows = read_block(reader, arena, offset, columns);
    }
    return rows;
}

const FileFormatOps native_format = {open_reader, read_rows, open_writer, write_rows, finish};
