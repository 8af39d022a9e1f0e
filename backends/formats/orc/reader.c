/* An ORC file's tail, its schema, and the stripes of a split.
 *
 * The rows of a transactional table may come wrapped in events, which say what happened and give
 * the row's identity. */
#include "analyzer/catalog/settings.h"
#include "analyzer/types/decimal.h"
#include "ast/base/limits.h"
#include "backends/formats/columns.h"
#include "backends/formats/formats.h"
#include "backends/formats/orc/decoder.h"
#include "backends/storage/gather.h"

enum { EVENT_KIND, EVENT_WRITE, EVENT_BUCKET, EVENT_ROW_NUMBER, EVENT_ROW = 5, EVENT_FIELDS };
enum { USUAL_BLOCK_BYTES = 256 << 10, LARGEST_BLOCK_BYTES = 1 << 23 };

typedef struct OrcReader {
    FileRead *read;
    Str content, stripe_statistics;
    const Orc__PostScript *postscript;
    const Orc__Footer *footer;
    const Orc__List *statistics;
    const Type *root, *row;
    uint32_t *ends;    /* see orc_decoder_open */
    uint32_t *columns; /* the number of each of the row's fields */
    int32_t *sources;
    OrcStripe stripe;
    size_t next_stripe;
    uint64_t rows_left, offset;
    OrcDecoder **decoders, *event[EVENT_ROW_NUMBER + 1];
} OrcReader;

static void free_message(void *message)
{
    protobuf_c_message_free_unpacked(message, NULL);
}

/* NULL after a failure. */
static void *unpack(FileRead *read, Arena *arena, const ProtobufCMessageDescriptor *kind, Str bytes)
{
    void *message = read->error ? NULL
                                : protobuf_c_message_unpack(kind, NULL, bytes.length,
                                                            (const uint8_t *)bytes.data);
    if (file_check(read, message))
        arena_defer(arena, free_message, message);
    return message;
}

static Str bytes_of(ProtobufCBinaryData data)
{
    return (Str){data.data ? (const char *)data.data : "", data.len};
}

static const Type *primitive_type(Arena *arena, TypeKind kind, const Orc__Type *stored)
{
    /* The first decimals had no precision. */
    if (kind == TYPE_DECIMAL)
        return stored->precision ? type_decimal((int)(stored->precision & INT32_MAX),
                                                (int)(stored->scale & INT32_MAX))
                                 : type_decimal(DECIMAL_MAX_PRECISION, 10);
    const Type *sized = kind == TYPE_CHAR      ? type_char(arena, stored->length)
                        : kind == TYPE_VARCHAR ? type_varchar(arena, stored->length)
                                               : &primitive_types[kind];
    return sized ? sized : T_STRING;
}

/* NULL if it is malformed. */
static const Type *type_at(OrcReader *reader, uint32_t column, unsigned depth)
{
    Arena *arena = reader->read->arena;
    if (column >= reader->footer->n_types || depth > LIMIT_TYPE_DEPTH ||
        reader->footer->types[column]->kind >= ORC_KIND_COUNT)
        return NULL;
    const Orc__Type *stored = reader->footer->types[column];
    TypeKind kind = ORC_KINDS[stored->kind];
    size_t count = stored->n_children;
    reader->ends[column] = column + 1;
    if (kind < TYPE_ARRAY)
        return primitive_type(arena, kind, stored);
    if (kind == TYPE_UNION ? !count
                           : count != (kind == TYPE_ARRAY ? 1
                                       : kind == TYPE_MAP ? 2
                                                          : stored->n_names))
        return NULL;
    Field *fields = ARENA_ARRAY(arena, Field, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t child = reader->ends[column];
        if (stored->children[i] != child || !(fields[i].type = type_at(reader, child, depth + 1)))
            return NULL;
        if (kind == TYPE_STRUCT)
            fields[i].name = name_make(arena, str_from(stored->names[i]));
        reader->ends[column] = reader->ends[child];
    }
    return type_complex(arena, kind, fields, (uint32_t)count);
}

static bool is_event(const Type *root)
{
    static const char *const NAMES[EVENT_FIELDS] = {"operation", "originaltransaction", "bucket",
                                                    "rowid",     "currenttransaction",  "row"};
    for (size_t i = 0; i < EVENT_FIELDS; i++)
        if (root->field_count != EVENT_FIELDS || !name_is(root->fields[i].name, NAMES[i]) ||
            !(i == EVENT_ROW ? root->fields[i].type->kind == TYPE_STRUCT
                             : type_is_integer(root->fields[i].type)))
            return false;
    return true;
}

static void read_schema(OrcReader *reader)
{
    FileRead *read = reader->read;
    reader->ends = ARENA_ARRAY(read->arena, uint32_t, reader->footer->n_types);
    const Type *root = reader->root = type_at(reader, 0, 0);
    if (!file_check(read, root && root->kind == TYPE_STRUCT))
        return;
    reader->row = is_event(root) ? root->fields[EVENT_ROW].type : root;
    reader->columns = ARENA_ARRAY(read->arena, uint32_t, reader->row->field_count);
    uint32_t column = reader->row == root ? 1 : EVENT_FIELDS + 1;
    for (uint32_t i = 0; i < reader->row->field_count; i++, column = reader->ends[column])
        reader->columns[i] = column;
}

/* Cuts that many bytes off the end. */
static Str take_last(FileRead *read, Str *bytes, uint64_t count)
{
    if (!file_check(read, count <= bytes->length))
        count = 0;
    bytes->length -= count;
    return (Str){bytes->data + bytes->length, count};
}

static OrcReader *read_tail(FileRead *read)
{
    OrcReader *reader = ARENA_NEW(read->arena, OrcReader);
    reader->read = read;
    Str *rest = &reader->content;
    *rest = file_content(read);
    Input last = input_of(take_last(read, rest, 1));
    const Orc__PostScript *postscript = reader->postscript = unpack(
        read, read->arena, &orc__post_script__descriptor, take_last(read, rest, take_byte(&last)));
    if (read->error || !file_check(read, postscript->block_size <= LARGEST_BLOCK_BYTES))
        return reader;
    OrcStripe *stripe = &reader->stripe;
    *stripe = (OrcStripe){read,
                          postscript->compression < ORC_CODEC_COUNT
                              ? ORC_CODECS[postscript->compression].codec
                              : CODEC_UNKNOWN,
                          postscript->has_block_size ? postscript->block_size : USUAL_BLOCK_BYTES,
                          .arena = arena_inside(read->arena)};
    if (!file_can_expand(read, stripe->codec))
        return reader;
    const Orc__Footer *footer = reader->footer =
        unpack(read, read->arena, &orc__footer__descriptor,
               orc_expand(stripe, take_last(read, rest, postscript->footer_length)));
    reader->stripe_statistics = take_last(read, rest, postscript->metadata_length);
    if (read->error)
        return reader;
    if (footer->has_encryption)
        file_fail(read, "some of its columns are encrypted");
    uint64_t rows = 0;
    for (size_t i = 0; i < footer->n_stripes; i++)
        rows += footer->stripes[i]->rows;
    file_check(read, rows == footer->rows);
    stripe->is_hybrid =
        footer->calendar ? footer->calendar == ORC_HYBRID_CALENDAR
                         : !setting_bool(read->layout->cx, SETTING_ORC_PROLEPTIC_GREGORIAN_DEFAULT);
    read_schema(reader);
    return reader;
}

static const Type *row_type(FileRead *read)
{
    return read_tail(read)->row;
}

/* Hive 1 called the columns _col0, _col1 and so on. */
static bool has_real_names(const Type *row)
{
    for (uint32_t i = 0; i < row->field_count; i++)
        if (!str_starts_with(name_str(row->fields[i].name), STR("_col")))
            return true;
    return false;
}

static void *open_reader(FileRead *read)
{
    OrcReader *reader = read_tail(read);
    if (read->error)
        return reader;
    bool by_name =
        has_real_names(reader->row) &&
        !flag_or(file_option(read->layout, SETTING_ORC_FORCE_POSITIONAL_EVOLUTION), false);
    reader->sources = match_columns(read, reader->row, by_name);
    reader->decoders = ARENA_ARRAY(read->arena, OrcDecoder *, read->count);
    if (read->range_count)
        reader->statistics = unpack(read, read->arena, &orc__list__descriptor,
                                    orc_expand(&reader->stripe, reader->stripe_statistics));
    if (reader->row == reader->root && deleted_rows_touch(read->deleted, read->write_id))
        file_fail(read, "rows were deleted from it that have no stored identity: run a major "
                        "compaction in Hive, and copy the table again");
    return reader;
}

static Value bound_of(const OrcReader *reader, const Type *type, const Orc__Statistics *statistics,
                      bool is_low)
{
    const Orc__Integers *integers =
        type->kind == TYPE_DATE ? statistics->dates : statistics->integers;
    const Orc__Texts *texts =
        type->kind == TYPE_DECIMAL ? statistics->decimals : statistics->strings;
    if (type->storage == STORAGE_INTEGER && integers && integers->has_low && integers->has_high) {
        int64_t bound = is_low ? integers->low : integers->high;
        return value_integer(type->kind == TYPE_DATE && reader->stripe.is_hybrid
                                 ? days_from_hybrid((int32_t)bound)
                                 : bound);
    }
    /* The first writers ordered strings as UTF-16, and later ones lost decimals' extremes. */
    uint32_t writer = reader->postscript->writer_version;
    if (texts && texts->has_low && texts->has_high &&
        ((type->kind == TYPE_STRING && writer >= 1) || (type->kind == TYPE_DECIMAL && writer >= 7)))
        return value_parse(type, bytes_of(is_low ? texts->low : texts->high), NULL);
    return NULL_VALUE;
}

static bool can_skip(OrcReader *reader, size_t index)
{
    FileRead *read = reader->read;
    Arena *arena = reader->stripe.arena;
    if (!reader->statistics || reader->statistics->n_items != reader->footer->n_stripes)
        return false;
    const Orc__List *list =
        unpack(read, arena, &orc__list__descriptor, bytes_of(reader->statistics->items[index]));
    for (uint32_t i = 0; list && i < read->range_count; i++) {
        int32_t source = reader->sources[read->ranges[i].column];
        if (source < 0 || reader->columns[source] >= list->n_items)
            continue;
        const Type *type = reader->row->fields[source].type;
        const Orc__Statistics *own = unpack(read, arena, &orc__statistics__descriptor,
                                            bytes_of(list->items[reader->columns[source]]));
        if (own && range_is_missed(read, &read->ranges[i], type, bound_of(reader, type, own, true),
                                   bound_of(reader, type, own, false)))
            return true;
    }
    return false;
}

static bool find_streams(OrcReader *reader, const Orc__Stripe *place)
{
    FileRead *read = reader->read;
    OrcStripe *stripe = &reader->stripe;
    Input in = input_of(reader->content);
    take_bytes(&in, place->offset);
    Input streams = take_input(&in, place->index_length + place->data_length);
    Str stored = take_bytes(&in, place->footer_length);
    const Orc__StripeFooter *footer = stripe->footer =
        unpack(read, stripe->arena, &orc__stripe_footer__descriptor, orc_expand(stripe, stored));
    size_t columns = reader->ends[0];
    if (!footer || !file_check(read, !in.failed && footer->n_encodings >= columns))
        return false;
    stripe->expanded_bytes = 0;
    stripe->streams = arena_alloc(stripe->arena, columns * sizeof *stripe->streams);
    for (size_t i = 0; i < footer->n_streams; i++) {
        const Orc__Stream *stream = footer->streams[i];
        Str bytes = take_bytes(&streams, stream->length);
        if (stream->column < columns && stream->kind < ORC_STREAM_COUNT)
            stripe->streams[stream->column][stream->kind] = bytes;
    }
    return file_check(read, !streams.failed);
}

static void open_stripe(OrcReader *reader, size_t index)
{
    FileRead *read = reader->read;
    const Orc__Stripe *place = reader->footer->stripes[index];
    arena_reset(reader->stripe.arena);
    if (!place->rows || !file_owns(read, place->offset) || can_skip(reader, index) ||
        !find_streams(reader, place))
        return;
    for (uint32_t i = 0; i < read->count; i++) {
        int32_t source = reader->sources[i];
        if (source >= 0)
            reader->decoders[i] =
                orc_decoder_open(&reader->stripe, reader->row->fields[source].type,
                                 reader->columns[source], reader->ends);
    }
    for (uint32_t i = 0; reader->row != reader->root && i < COUNT_OF(reader->event); i++)
        reader->event[i] =
            orc_decoder_open(&reader->stripe, reader->root->fields[i].type, i + 1, reader->ends);
    reader->rows_left = place->rows;
    reader->offset = place->offset;
}

/* How many rows to read next; 0 at the end. */
static size_t next_rows(OrcReader *reader)
{
    while (!reader->rows_left && !reader->read->error &&
           reader->next_stripe < reader->footer->n_stripes)
        open_stripe(reader, reader->next_stripe++);
    size_t rows = reader->rows_left < BATCH_ROWS ? reader->rows_left : BATCH_ROWS;
    reader->rows_left -= rows;
    return reader->read->error ? 0 : rows;
}

/* NULL after a failure. */
static RowIdentity *read_events(OrcReader *reader, Arena *arena, size_t rows, bool are_inserts)
{
    Vector parts[COUNT_OF(reader->event)];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = orc_decode(reader->event[i], arena, rows);
    RowIdentity *identities = ARENA_ARRAY(arena, RowIdentity, rows);
    for (size_t i = 0; i < rows && !reader->read->error; i++) {
        if (are_inserts && parts[EVENT_KIND].integers[i])
            file_fail(reader->read, "it has updates or deletes in the layout of Hive 2: run a "
                                    "major compaction in Hive, and copy the table again");
        identities[i] =
            (RowIdentity){parts[EVENT_WRITE].integers[i], parts[EVENT_BUCKET].integers[i],
                          parts[EVENT_ROW_NUMBER].integers[i]};
    }
    return reader->read->error ? NULL : identities;
}

static size_t read_batch(OrcReader *reader, Arena *arena, Vector *columns, size_t rows)
{
    FileRead *read = reader->read;
    uint32_t *kept = NULL;
    size_t count = rows;
    if (reader->row != reader->root) {
        const RowIdentity *identities = read_events(reader, arena, rows, true);
        kept = ARENA_ARRAY(arena, uint32_t, rows);
        count = 0;
        for (uint32_t i = 0; identities && i < rows; i++)
            if (!deleted_rows_have(read->deleted, identities[i]))
                kept[count++] = i;
    }
    for (uint32_t i = 0; i < read->count; i++) {
        const Type *wanted = wanted_column(read, i)->type;
        if (reader->sources[i] < 0) {
            columns[i] = vector_constant(arena, wanted, NULL_VALUE);
            continue;
        }
        const Type *stored = reader->row->fields[reader->sources[i]].type;
        Vector vector = orc_decode(reader->decoders[i], arena, rows);
        if (read->error)
            return 0;
        if (count < rows)
            vector = vector_gather(arena, &vector, stored->storage, (Selection){kept, count});
        columns[i] = vector_adapt(arena, read->layout, ADAPT_AS_ORC, stored, wanted, vector, count);
    }
    file_note_block(read, reader->offset, 0, count);
    return count;
}

static size_t read_rows(void *data, Arena *arena, Vector *columns)
{
    size_t count = 0;
    for (size_t rows; !count && (rows = next_rows(data));)
        count = read_batch(data, arena, columns, rows);
    return count;
}

void orc_read_deletes(FileRead *read, Arena *arena, DeletedRows *deleted)
{
    OrcReader *reader = read_tail(read);
    if (!file_check(read, reader->row != reader->root))
        return;
    for (size_t rows; (rows = next_rows(reader));) {
        const RowIdentity *identities = read_events(reader, reader->stripe.arena, rows, false);
        for (size_t i = 0; identities && i < rows; i++)
            vec_push(arena, deleted, identities[i]);
    }
}

const FileReader orc_reader = {open_reader, read_rows, row_type};
