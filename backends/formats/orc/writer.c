/* Writes ORC 0.12 without row indexes. Stripes are small, so that they can be skipped and read on
 * several cores. Times are in UTC and the proleptic calendar, and the file says so. */
#include <math.h>

#include "analyzer/catalog/settings.h"
#include "backends/formats/formats.h"
#include "backends/formats/orc/encoder.h"

enum {
    STRIPE_ROWS = 1 << 16,
    STRIPE_BYTES = 64 << 20,
    BLOCK_BYTES = 256 << 10,
    WRITER_VERSION = 9
};

/* For an optional field of a message. */
#define SET(message, field, value) ((message)->has_##field = true, (message)->field = (value))

static void *new_message(Arena *arena, const ProtobufCMessageDescriptor *kind)
{
    void *message = arena_alloc_raw(arena, kind->sizeof_message);
    protobuf_c_message_init(kind, message);
    return message;
}

typedef struct OrcWriter {
    FileWrite *write;
    Codec codec;
    Arena *arena; /* reset with each stripe */
    VEC(OrcColumn) columns;
    VEC(Orc__Type *) types;
    VEC(Orc__Stripe *) stripes;
    VEC(ProtobufCBinaryData) statistics;
} OrcWriter;

static void add_column(OrcWriter *writer, const Type *type)
{
    Arena *arena = writer->write->arena;
    guard_check_depth(arena->guard);
    Orc__Type *stored = new_message(arena, &orc__type__descriptor);
    for (SET(stored, kind, 0); stored->kind < ORC_KIND_COUNT; stored->kind++)
        if (ORC_KINDS[stored->kind] == type->kind)
            break;
    if (stored->kind == ORC_KIND_COUNT)
        file_refuse_type(writer->write, type);
    if (type->kind == TYPE_CHAR || type->kind == TYPE_VARCHAR)
        SET(stored, length, type->length);
    if (type->kind == TYPE_DECIMAL) {
        SET(stored, precision, (uint32_t)type->precision);
        SET(stored, scale, (uint32_t)type->scale);
    }
    uint32_t number = writer->columns.count;
    vec_push(arena, &writer->types, stored);
    vec_push(arena, &writer->columns, (OrcColumn){.type = type});
    stored->n_children = type->field_count;
    stored->n_names = type->kind == TYPE_STRUCT ? type->field_count : 0;
    stored->children = ARENA_ARRAY(arena, uint32_t, type->field_count);
    stored->names = ARENA_ARRAY(arena, char *, type->field_count);
    for (uint32_t i = 0; i < type->field_count; i++) {
        stored->children[i] = writer->columns.count;
        stored->names[i] = (char *)type->fields[i].name.text;
        add_column(writer, type->fields[i].type);
    }
    writer->columns.items[number].end = writer->columns.count;
}

static void begin_stripe(OrcWriter *writer)
{
    arena_reset(writer->arena);
    VEC_FOREACH (column, writer->columns) {
        column->pending = (Pending){0};
        for (size_t i = 0; i < ORC_STREAM_COUNT; i++)
            column->pending.streams[i] = buf_new(writer->arena);
    }
}

static void *open_writer(FileWrite *write)
{
    const FileLayout *layout = write->layout;
    OrcWriter *writer = ARENA_NEW(write->arena, OrcWriter);
    Str codec = file_option(layout, SETTING_ORC_COMPRESS);
    if (!setting_was_set(layout->cx, SETTING_ORC_COMPRESS) &&
        !serde_property(layout->table, layout->storage, "orc.compress").data)
        codec = setting_text(layout->cx, SETTING_HIVE_EXEC_ORC_DEFAULT_COMPRESS);
    *writer = (OrcWriter){write, file_choose_codec(write, ORC_CODECS, codec),
                          .arena = arena_inside(write->arena)};
    add_column(writer, layout_row_type(write->arena, layout));
    begin_stripe(writer);
    buf_text(write->out, ORC_MAGIC);
    return writer;
}

static ProtobufCBinaryData packed(Arena *arena, const void *message)
{
    uint8_t *bytes = arena_alloc_raw(arena, protobuf_c_message_get_packed_size(message));
    return (ProtobufCBinaryData){protobuf_c_message_pack(message, bytes), bytes};
}

/* Gives the size in the file. A chunk that shrinks little is stored as it is, to be read faster. */
static uint64_t emit(OrcWriter *writer, const void *bytes, size_t size)
{
    Buf *out = writer->write->out;
    size_t start = out->length;
    if (writer->codec == CODEC_NONE)
        buf_str(out, (Str){bytes, size});
    for (size_t at = 0; writer->codec != CODEC_NONE && at < size; at += BLOCK_BYTES) {
        Str chunk = {(const char *)bytes + at, size - at < BLOCK_BYTES ? size - at : BLOCK_BYTES};
        put_little_endian(out, 0, 3);
        size_t body = out->length;
        bool pays =
            codec_compress(writer->codec, chunk, out) && out->length - body <= chunk.length / 2;
        if (!pays) {
            out->length = body;
            buf_str(out, chunk);
        }
        size_t head = (out->length - body) << 1 | !pays;
        memcpy(out->data + body - 3, &head, 3);
    }
    return out->length - start;
}

static uint64_t emit_message(OrcWriter *writer, const void *message)
{
    ProtobufCBinaryData bytes = packed(writer->arena, message);
    return emit(writer, bytes.data, bytes.len);
}

static ProtobufCBinaryData as_text(Arena *arena, const Type *type, Value value)
{
    Buf text = buf_new(arena);
    value_print(&text, type, value, NULL);
    return (ProtobufCBinaryData){text.length, (uint8_t *)buf_view(&text).data};
}

static ProtobufCBinaryData statistics_of(Arena *arena, const Type *type, const Summary *summary)
{
    Value low = summary->extremes.low, high = summary->extremes.high;
    Orc__Statistics all = ORC__STATISTICS__INIT;
    Orc__Integers integers = ORC__INTEGERS__INIT;
    Orc__Reals reals = ORC__REALS__INIT;
    Orc__Texts texts = ORC__TEXTS__INIT;
    Orc__Booleans booleans = ORC__BOOLEANS__INIT;
    SET(&all, values, summary->extremes.values);
    SET(&all, has_null, summary->extremes.nulls > 0);
    if (!all.values)
        return packed(arena, &all);
    if (type->kind == TYPE_BOOLEAN) {
        booleans.n_trues = 1;
        booleans.trues = (uint64_t *)&summary->trues;
        all.booleans = &booleans;
    } else if (type->storage == STORAGE_INTEGER) {
        SET(&integers, low, low.integer);
        SET(&integers, high, high.integer);
        *(type->kind == TYPE_DATE ? &all.dates : &all.integers) = &integers;
    } else if (type->storage == STORAGE_REAL) {
        SET(&reals, low, isnan(high.real) ? NAN : low.real);
        SET(&reals, high, high.real);
        all.reals = &reals;
    } else if (type_is_datetime(type)) {
        SET(&integers, low_in_utc, floor_divide(low.wide, NANOS_PER_MILLI));
        SET(&integers, high_in_utc, floor_divide(high.wide, NANOS_PER_MILLI));
        all.timestamps = &integers;
    } else if (type_is_text(type) || type->kind == TYPE_DECIMAL) {
        SET(&texts, low, as_text(arena, type, low));
        SET(&texts, high, as_text(arena, type, high));
        *(type->kind == TYPE_DECIMAL ? &all.decimals : &all.strings) = &texts;
    }
    return packed(arena, &all);
}

static void emit_streams(OrcWriter *writer, uint32_t number, Orc__StripeFooter *footer)
{
    OrcColumn *column = &writer->columns.items[number];
    Pending *pending = &column->pending;
    unsigned kinds = orc_close_streams(column, writer->arena);
    for (uint32_t kind = 0; kind < ORC_STREAM_COUNT; kind++) {
        if (!(kinds >> kind & 1))
            continue;
        Orc__Stream *stream = new_message(writer->arena, &orc__stream__descriptor);
        SET(stream, kind, kind);
        SET(stream, column, number);
        SET(stream, length,
            emit(writer, pending->streams[kind].data, pending->streams[kind].length));
        footer->streams[footer->n_streams++] = stream;
    }
    const Type *type = column->type;
    bool has_integers =
        type->kind > TYPE_TINYINT && type->kind < TYPE_STRUCT && !type_is_floating(type);
    Orc__Encoding *encoding = new_message(writer->arena, &orc__encoding__descriptor);
    SET(encoding, kind, (has_integers ? ORC_HAS_VERSION_2 : 0U) | pending->has_dictionary);
    if (pending->has_dictionary)
        SET(encoding, dictionary_size, pending->dictionary.entries.count);
    footer->encodings[footer->n_encodings++] = encoding;
}

static uint64_t position(const OrcWriter *writer)
{
    return writer->write->flushed + writer->write->out->length;
}

static void end_stripe(OrcWriter *writer)
{
    Arena *lasting = writer->write->arena;
    size_t count = writer->columns.count;
    Orc__Stripe *stripe = new_message(lasting, &orc__stripe__descriptor);
    Orc__StripeFooter footer = ORC__STRIPE_FOOTER__INIT;
    Orc__List statistics = ORC__LIST__INIT;
    footer.streams = ARENA_ARRAY(writer->arena, Orc__Stream *, count * ORC_STREAM_COUNT);
    footer.encodings = ARENA_ARRAY(writer->arena, Orc__Encoding *, count);
    footer.zone = "UTC";
    statistics.items = ARENA_ARRAY(writer->arena, ProtobufCBinaryData, count);
    SET(stripe, offset, position(writer));
    SET(stripe, index_length, 0);
    SET(stripe, rows, writer->columns.items[0].pending.summary.extremes.values);
    for (uint32_t i = 0; i < count; i++) {
        OrcColumn *column = &writer->columns.items[i];
        const Summary *summary = &column->pending.summary;
        emit_streams(writer, i, &footer);
        statistics.items[statistics.n_items++] =
            statistics_of(writer->arena, column->type, summary);
        extremes_merge(lasting, &column->summary.extremes, column->type, &summary->extremes);
        column->summary.trues += summary->trues;
    }
    SET(stripe, data_length, position(writer) - stripe->offset);
    SET(stripe, footer_length, emit_message(writer, &footer));
    vec_push(lasting, &writer->stripes, stripe);
    vec_push(lasting, &writer->statistics, packed(lasting, &statistics));
    begin_stripe(writer);
}

static void write_rows(void *data, Arena *scratch, const Vector *vectors, size_t rows)
{
    OrcWriter *writer = data;
    OrcColumn *columns = writer->columns.items;
    for (uint32_t number = 1; number < writer->columns.count; number = columns[number].end)
        orc_encode(columns, number, scratch, vectors++, rows);
    if ((columns[0].pending.summary.extremes.values += rows) >= STRIPE_ROWS ||
        writer->arena->reserved >= STRIPE_BYTES)
        end_stripe(writer);
}

static uint64_t emit_footer(OrcWriter *writer, uint64_t content_length)
{
    Orc__Footer footer = ORC__FOOTER__INIT;
    SET(&footer, header_length, strlen(ORC_MAGIC));
    SET(&footer, content_length, content_length);
    SET(&footer, rows, writer->columns.items[0].summary.extremes.values);
    SET(&footer, index_stride, 0);
    SET(&footer, calendar, ORC_PROLEPTIC_CALENDAR);
    footer.software = "hqlc " HQLC_VERSION;
    footer.stripes = writer->stripes.items;
    footer.n_stripes = writer->stripes.count;
    footer.types = writer->types.items;
    footer.n_types = writer->types.count;
    footer.statistics = ARENA_ARRAY(writer->arena, ProtobufCBinaryData, writer->columns.count);
    VEC_FOREACH (column, writer->columns)
        footer.statistics[footer.n_statistics++] =
            statistics_of(writer->arena, column->type, &column->summary);
    return emit_message(writer, &footer);
}

static void finish(void *data)
{
    OrcWriter *writer = data;
    if (writer->columns.items[0].pending.summary.extremes.values)
        end_stripe(writer);
    uint64_t content_length = position(writer);
    Orc__List statistics = ORC__LIST__INIT;
    statistics.items = writer->statistics.items;
    statistics.n_items = writer->statistics.count;
    Orc__PostScript postscript = ORC__POST_SCRIPT__INIT;
    SET(&postscript, metadata_length, emit_message(writer, &statistics));
    SET(&postscript, footer_length, emit_footer(writer, content_length));
    SET(&postscript, compression, (uint32_t)(codec_entry(ORC_CODECS, writer->codec) - ORC_CODECS));
    SET(&postscript, block_size, BLOCK_BYTES);
    SET(&postscript, writer_version, WRITER_VERSION);
    uint32_t version[] = {0, 12};
    postscript.version = version;
    postscript.n_version = COUNT_OF(version);
    postscript.magic = ORC_MAGIC;
    writer->codec = CODEC_NONE;
    buf_char(writer->write->out, (char)emit_message(writer, &postscript));
    arena_release(writer->arena);
}

const FileWriter orc_writer = {open_writer, write_rows, finish};
