/* A column's streams hold only its values that are not NULL, and a child has entries only where its
 * parent has a value. So each kind reads a dense vector, which is then spread. */
#include "backends/formats/orc/decoder.h"

#include "analyzer/types/decimal.h"
#include "ast/base/limits.h"
#include "backends/formats/columns.h"

/* No run holds more values for each of its bytes. */
enum { MOST_VALUES_PER_BYTE = 1024, PADDING = 8 };

struct OrcDecoder {
    OrcStripe *stripe;
    const Type *type;
    bool has_nulls;
    ByteRuns present, bytes;
    Input data;
    IntegerRuns *numbers, *second; /* the second: lengths, scales or nanoseconds */
    const Str *dictionary;
    size_t dictionary_size;
    WriterClock clock;
    int64_t epoch;
    OrcDecoder **children;
};

Str orc_expand(OrcStripe *stripe, Str stored)
{
    if (stripe->codec == CODEC_NONE || !stored.length)
        return stored;
    Input in = input_of(stored);
    Buf out = buf_new(stripe->arena);
    while (input_left(&in)) {
        uint64_t head = take_little_endian(&in, 3);
        Str chunk = take_bytes(&in, head >> 1);
        bool is_as_it_was = head & 1;
        if (is_as_it_was && !out.length && !input_left(&in) && !in.failed)
            return chunk;
        input_check(&in, !in.failed && codec_expand(is_as_it_was ? CODEC_NONE : stripe->codec,
                                                    chunk, stripe->block_size, &out));
    }
    file_check(stripe->read, !in.failed);
    memset(buf_reserve(&out, PADDING), 0, PADDING);
    return (Str){out.data, out.length};
}

static Input stream_of(OrcStripe *stripe, uint32_t column, int kind)
{
    Str bytes = orc_expand(stripe, stripe->streams[column][kind]);
    stripe->expanded_bytes += bytes.length;
    return input_of(bytes);
}

static IntegerRuns *runs_of(OrcStripe *stripe, uint32_t column, int kind, bool is_signed)
{
    IntegerRuns *runs = arena_alloc_raw(stripe->arena, sizeof *runs);
    runs->in = stream_of(stripe, column, kind);
    runs->is_signed = is_signed;
    runs->is_version_2 = stripe->footer->encodings[column]->kind & ORC_HAS_VERSION_2;
    runs->given = runs->count = 0;
    return runs;
}

static int64_t *read_numbers(IntegerRuns *runs, Arena *arena, size_t count)
{
    int64_t *numbers = arena_alloc_raw(arena, count * sizeof *numbers);
    integer_runs_read(runs, numbers, count);
    return numbers;
}

static bool can_hold(OrcStripe *stripe, uint64_t values)
{
    return file_check(stripe->read,
                      values <= LIMIT_BLOCK_VALUES &&
                          values <= (stripe->expanded_bytes + 1) * MOST_VALUES_PER_BYTE);
}

static void read_direct_strings(OrcDecoder *decoder, Arena *arena, Str *strings, size_t count)
{
    const int64_t *lengths = read_numbers(decoder->second, arena, count);
    for (size_t i = 0; i < count; i++)
        strings[i] = take_bytes(&decoder->data, (uint64_t)lengths[i]);
    fit_strings(decoder->type, strings, count);
}

static void open_strings(OrcDecoder *decoder, uint32_t column)
{
    OrcStripe *stripe = decoder->stripe;
    const Orc__Encoding *encoding = stripe->footer->encodings[column];
    bool has_dictionary = encoding->kind & ORC_HAS_DICTIONARY;
    decoder->second = runs_of(stripe, column, ORC_LENGTH, false);
    decoder->data = stream_of(stripe, column, has_dictionary ? ORC_DICTIONARY : ORC_DATA);
    if (!has_dictionary || !can_hold(stripe, encoding->dictionary_size))
        return;
    Str *dictionary = arena_alloc_raw(stripe->arena, encoding->dictionary_size * sizeof(Str));
    read_direct_strings(decoder, stripe->arena, dictionary, encoding->dictionary_size);
    decoder->dictionary = dictionary;
    decoder->dictionary_size = encoding->dictionary_size;
    decoder->numbers = runs_of(stripe, column, ORC_DATA, false);
}

static void open_timestamps(OrcDecoder *decoder, uint32_t column)
{
    OrcStripe *stripe = decoder->stripe;
    Str name = str_from(stripe->footer->zone ? stripe->footer->zone : "");
    if (decoder->type->kind == TYPE_TIMESTAMP) {
        if (!stripe->zone_name.data || !str_equal(name, stripe->zone_name)) {
            stripe->zone = file_zone(stripe->read, name);
            stripe->zone_name = str_copy(stripe->read->arena, name);
        }
        decoder->clock.zone = stripe->zone;
    }
    Int128 epoch = (Int128)ORC_EPOCH_SECONDS * NANOS_PER_SECOND;
    decoder->epoch = timestamp_seconds(zone_to_instant(decoder->clock.zone, epoch));
    decoder->numbers = runs_of(stripe, column, ORC_DATA, true);
    decoder->second = runs_of(stripe, column, ORC_SECONDARY, false);
}

OrcDecoder *orc_decoder_open(OrcStripe *stripe, const Type *type, uint32_t column,
                             const uint32_t *ends)
{
    guard_check_depth(stripe->arena->guard);
    OrcDecoder *decoder = ARENA_NEW(stripe->arena, OrcDecoder);
    *decoder = (OrcDecoder){stripe, type, stripe->streams[column][ORC_PRESENT].length > 0,
                            .present.in = stream_of(stripe, column, ORC_PRESENT),
                            .clock = {NULL, stripe->is_hybrid, true}};
    TypeKind kind = type->kind;
    if (kind == TYPE_BOOLEAN || kind == TYPE_TINYINT || kind == TYPE_UNION)
        decoder->bytes.in = stream_of(stripe, column, ORC_DATA);
    else if (type->storage == STORAGE_INTEGER)
        decoder->numbers = runs_of(stripe, column, ORC_DATA, true);
    else if (type->storage == STORAGE_STRING)
        open_strings(decoder, column);
    else if (type_is_datetime(type))
        open_timestamps(decoder, column);
    else if (type_is_primitive(type))
        decoder->data = stream_of(stripe, column, ORC_DATA);
    else if (kind != TYPE_STRUCT)
        decoder->second = runs_of(stripe, column, ORC_LENGTH, false);
    if (kind == TYPE_DECIMAL)
        decoder->second = runs_of(stripe, column, ORC_SECONDARY, true);
    decoder->children = ARENA_ARRAY(stripe->arena, OrcDecoder *, type->field_count);
    for (uint32_t i = 0, child = column + 1; i < type->field_count; i++, child = ends[child])
        decoder->children[i] = orc_decoder_open(stripe, type->fields[i].type, child, ends);
    return decoder;
}

static void read_integers(OrcDecoder *decoder, Arena *arena, int64_t *numbers, size_t count)
{
    TypeKind kind = decoder->type->kind;
    if (decoder->numbers)
        integer_runs_read(decoder->numbers, numbers, count);
    if (kind == TYPE_BOOLEAN) {
        uint8_t *falses = arena_alloc_raw(arena, count);
        byte_runs_read_falses(&decoder->bytes, falses, count);
        for (size_t i = 0; i < count; i++)
            numbers[i] = !falses[i];
    }
    for (size_t i = 0; kind == TYPE_TINYINT && i < count; i++)
        numbers[i] = (byte_runs_next(&decoder->bytes) ^ 0x80) - 0x80;
    for (size_t i = 0; kind == TYPE_SMALLINT && i < count; i++)
        numbers[i] = (int16_t)numbers[i];
    for (size_t i = 0; kind == TYPE_INT && i < count; i++)
        numbers[i] = (int32_t)numbers[i];
    for (size_t i = 0; kind == TYPE_DATE && i < count; i++)
        numbers[i] = clock_date(&decoder->clock, (int32_t)numbers[i]);
}

static void read_strings(OrcDecoder *decoder, Arena *arena, Str *strings, size_t count)
{
    if (!decoder->numbers) {
        read_direct_strings(decoder, arena, strings, count);
        return;
    }
    const int64_t *numbers = read_numbers(decoder->numbers, arena, count);
    for (size_t i = 0; i < count; i++) {
        if ((uint64_t)numbers[i] >= decoder->dictionary_size) {
            input_check(&decoder->data, false);
            return;
        }
        strings[i] = decoder->dictionary[numbers[i]];
    }
}

static Int128 take_wide(Input *in)
{
    UInt128 bits = 0;
    uint8_t byte = 0x80;
    for (unsigned shift = 0; byte >= 0x80 && input_check(in, shift < 128); shift += 7)
        bits |= (UInt128)((byte = take_byte(in)) & 0x7F) << shift;
    return (Int128)((bits >> 1) ^ -(bits & 1));
}

static inline uint64_t word_at(const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* A bit for each of 64 bytes that ends a varint. The product gathers a word's top bits. */
static inline uint64_t varint_ends(const uint8_t *at)
{
    uint64_t ends = 0;
    for (unsigned i = 0; i < 64; i += 8)
        ends |= (~word_at(at + i) & 0x8080808080808080) * 0x0002040810204081 >> 56 << i;
    return ends;
}

/* Reads while the varints have up to eight bytes, and says how many. Their ends are found first, so
 * that none waits for the one before. Raises *most to the greatest, in zigzag form. */
static size_t read_short_digits(Input *in, Int128 *digits, size_t count, uint64_t *most)
{
    size_t done = 0;
    uint64_t greatest = *most;
    for (size_t start = 1; start && done < count && input_left(in) >= 64 + 8; in->at += start) {
        const uint8_t *at = in->at;
        start = 0;
        for (uint64_t ends = varint_ends(at); ends && done < count; ends &= ends - 1) {
            size_t last = (size_t)__builtin_ctzll(ends);
            if (last - start >= 8)
                break;
            uint64_t word = word_at(at + start) & UINT64_MAX >> (56 - 8 * (last - start));
            word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
            word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
            word = (word & 0x0FFFFFFF) | (word >> 32) << 28;
            greatest = word > greatest ? word : greatest;
            digits[done++] = zigzag_decode(word);
            start = last + 1;
        }
    }
    *most = greatest;
    return done;
}

static void read_decimals(OrcDecoder *decoder, Arena *arena, Int128 *digits, size_t count)
{
    const Type *type = decoder->type;
    const int64_t *scales = read_numbers(decoder->second, arena, count);
    uint64_t most = 0;
    bool all_fit = true;
    for (size_t i = 0;
         (i += read_short_digits(&decoder->data, digits + i, count - i, &most)) < count; i++)
        all_fit &= decimal_fits(digits[i] = take_wide(&decoder->data), type->precision);
    /* The scales are all alike if they are the same one place further on. */
    if (!count ||
        (all_fit && decimal_fits(zigzag_decode(most), type->precision) &&
         scales[0] == type->scale && memcmp(scales, scales + 1, (count - 1) * sizeof *scales) == 0))
        return;
    for (size_t i = 0; i < count; i++)
        if (scales[i] != type->scale || !decimal_fits(digits[i], type->precision))
            input_check(&decoder->data, scales[i] >= 0 && scales[i] <= DECIMAL_MAX_PRECISION &&
                                            decimal_fits(digits[i], DECIMAL_MAX_PRECISION) &&
                                            decimal_convert((Decimal){digits[i], (int)scales[i]},
                                                            type, &digits[i]));
}

static void read_timestamps(OrcDecoder *decoder, Arena *arena, Int128 *timestamps, size_t count)
{
    const int64_t *seconds = read_numbers(decoder->numbers, arena, count);
    const int64_t *fractions = read_numbers(decoder->second, arena, count);
    for (size_t i = 0; i < count; i++) {
        /* The low bits count the zeros that were cut off, less one. */
        int zeros = (int)(fractions[i] & 7);
        Int128 nanos = (fractions[i] >> 3) * powers_of_ten[zeros ? zeros + 1 : 0];
        Int128 whole = (Int128)seconds[i] + decoder->epoch;
        /* Writers round milliseconds toward zero. */
        whole -= whole < 0 && nanos >= NANOS_PER_MILLI;
        Int128 instant = whole * NANOS_PER_SECOND + nanos;
        if (input_check(&decoder->data, timestamp_is_valid(instant)))
            timestamps[i] = clock_wall_time(&decoder->clock, instant);
    }
}

/* Lists, maps and structs: each entry has one value of every child. */
static void read_entries(OrcDecoder *decoder, Arena *arena, ValueList *lists, size_t count)
{
    const Type *type = decoder->type;
    const int64_t *lengths = decoder->second ? read_numbers(decoder->second, arena, count) : NULL;
    size_t entries = lengths ? 0 : count, width = type->field_count;
    for (size_t i = 0; lengths && i < count; i++)
        if (!can_hold(decoder->stripe, (uint64_t)lengths[i]) ||
            !can_hold(decoder->stripe, entries += (size_t)lengths[i]))
            return;
    Value *items = arena_alloc_raw(arena, entries * width * sizeof *items);
    for (size_t field = 0; field < width; field++) {
        Vector child = orc_decode(decoder->children[field], arena, entries);
        for (size_t i = 0; i < entries && !decoder->stripe->read->error; i++)
            items[i * width + field] = vector_get(&child, type->fields[field].type->storage, i);
    }
    for (size_t i = 0; i < count; items += lists[i++].count)
        lists[i] = (ValueList){items, (lengths ? (size_t)lengths[i] : 1) * width};
}

static void read_unions(OrcDecoder *decoder, Arena *arena, ValueList *lists, size_t count)
{
    const Type *type = decoder->type;
    Value *items = ARENA_ARRAY(arena, Value, 2 * count);
    size_t uses[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        uint8_t tag = byte_runs_next(&decoder->bytes);
        input_check(&decoder->data, tag < type->field_count);
        uses[tag]++;
        items[2 * i] = value_integer(tag);
        lists[i] = (ValueList){items + 2 * i, 2};
    }
    for (uint32_t tag = 0; tag < type->field_count && tag <= UINT8_MAX; tag++) {
        Vector child = orc_decode(decoder->children[tag], arena, uses[tag]);
        for (size_t i = 0, next = 0; i < count && !decoder->stripe->read->error; i++)
            if (items[2 * i].integer == tag)
                items[2 * i + 1] = vector_get(&child, type->fields[tag].type->storage, next++);
    }
}

Vector orc_decode(OrcDecoder *decoder, Arena *arena, size_t rows)
{
    guard_check_depth(arena->guard);
    const Type *type = decoder->type;
    FileRead *read = decoder->stripe->read;
    Vector vector = vector_new(arena, type, rows);
    if (read->error)
        return vector;
    uint8_t *nulls = decoder->has_nulls ? arena_alloc_raw(arena, rows) : NULL;
    size_t count = nulls ? byte_runs_read_falses(&decoder->present, nulls, rows) : rows;
    if (type->storage == STORAGE_INTEGER)
        read_integers(decoder, arena, vector.integers, count);
    else if (type->storage == STORAGE_STRING)
        read_strings(decoder, arena, vector.strings, count);
    else if (type->storage == STORAGE_LIST)
        (type->kind == TYPE_UNION ? read_unions : read_entries)(decoder, arena, vector.lists,
                                                                count);
    else if (type->storage == STORAGE_WIDE)
        (type->kind == TYPE_DECIMAL ? read_decimals : read_timestamps)(decoder, arena, vector.wides,
                                                                       count);
    for (size_t i = 0; type->storage == STORAGE_REAL && i < count; i++)
        vector.reals[i] =
            real_of_bits(take_little_endian(&decoder->data, real_size(type)), real_size(type));
    bool has_failed = decoder->present.in.failed || decoder->bytes.in.failed ||
                      decoder->data.failed || (decoder->numbers && decoder->numbers->in.failed) ||
                      (decoder->second && decoder->second->in.failed);
    if (file_check(read, !has_failed) && count < rows) {
        vector.nulls = nulls;
        spread_values(&vector, type->storage, rows, count);
    }
    return vector;
}
