/* A column's streams take only its values that are not NULL; see decoder.c. */
#include "backends/formats/orc/encoder.h"

#include "ast/base/utf8.h"

static void put_bit(Buf *out, uint64_t index, bool bit)
{
    if (index % 8 == 0)
        buf_char(out, 0);
    out->data[index / 8] = (char)(out->data[index / 8] | bit << (7 - index % 8));
}

static void put_direct_strings(Pending *pending, Arena *scratch, const Type *type, int stream,
                               const Str *strings, size_t count)
{
    int64_t *lengths = arena_alloc_raw(scratch, count * sizeof *lengths);
    for (size_t i = 0; i < count; i++) {
        size_t padding = type->kind == TYPE_CHAR ? type->length - utf8_length(strings[i]) : 0;
        buf_str(&pending->streams[stream], strings[i]);
        buf_repeat(&pending->streams[stream], ' ', padding);
        lengths[i] = (int64_t)(strings[i].length + padding);
    }
    integer_runs_put(&pending->streams[ORC_LENGTH], lengths, count, false);
}

static void put_strings(Pending *pending, Arena *scratch, const Type *type, const Str *strings,
                        size_t count)
{
    Buf *data = &pending->streams[ORC_DATA];
    if (!pending->summary.extremes.values)
        pending->has_dictionary = type_is_text(type) && dictionary_pays(scratch, strings, count);
    if (pending->has_dictionary)
        integer_runs_put(
            data, dictionary_numbers(data->arena, &pending->dictionary, scratch, strings, count),
            count, false);
    else
        put_direct_strings(pending, scratch, type, ORC_DATA, strings, count);
}

static int64_t fraction_of(int64_t nanos)
{
    int zeros = 0;
    if (!nanos || nanos % 100)
        return nanos << 3;
    for (nanos /= 10; nanos % 10 == 0 && zeros < 7; nanos /= 10)
        zeros++;
    return nanos << 3 | zeros;
}

static void put_wides(Pending *pending, Arena *scratch, const Type *type, const Int128 *wides,
                      size_t count)
{
    int64_t *seconds = arena_alloc_raw(scratch, count * sizeof *seconds);
    int64_t *others = arena_alloc_raw(scratch, count * sizeof *others);
    bool is_decimal = type->kind == TYPE_DECIMAL;
    for (size_t i = 0; i < count && is_decimal; i++) {
        put_varint(&pending->streams[ORC_DATA],
                   (UInt128)wides[i] << 1 ^ (UInt128)(wides[i] >> 127));
        others[i] = type->scale;
    }
    for (size_t i = 0; i < count && !is_decimal; i++) {
        int64_t whole = timestamp_seconds(wides[i]),
                nanos = floor_modulo(wides[i], NANOS_PER_SECOND);
        seconds[i] = whole + (whole < 0 && nanos >= NANOS_PER_MILLI) - ORC_EPOCH_SECONDS;
        others[i] = fraction_of(nanos);
    }
    if (!is_decimal)
        integer_runs_put(&pending->streams[ORC_DATA], seconds, count, true);
    integer_runs_put(&pending->streams[ORC_SECONDARY], others, count, is_decimal);
}

static void put_lists(OrcColumn *columns, uint32_t number, Arena *scratch, const ValueList *lists,
                      size_t count)
{
    const Type *type = columns[number].type;
    Buf *streams = columns[number].pending.streams;
    bool is_union = type->kind == TYPE_UNION;
    int64_t *lengths = arena_alloc_raw(scratch, count * sizeof *lengths);
    size_t entries = 0;
    for (size_t i = 0; i < count; entries += (size_t)lengths[i++]) {
        lengths[i] = is_union ? 1 : (int64_t)(lists[i].count / type->field_count);
        if (is_union)
            buf_char(&streams[ORC_DATA], (char)lists[i].items[0].integer);
    }
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_MAP)
        integer_runs_put(&streams[ORC_LENGTH], lengths, count, false);
    for (uint32_t field = 0, child = number + 1; field < type->field_count;
         field++, child = columns[child].end) {
        const Type *own = type->fields[field].type;
        Vector values = vector_new(scratch, own, entries);
        size_t filled = 0;
        for (const ValueList *list = lists; list < lists + count; list++)
            for (size_t i = is_union ? 1 : field; i < list->count; i += type->field_count)
                if (!is_union || list->items[0].integer == field)
                    vector_set(scratch, &values, own->storage, entries, filled++, list->items[i]);
        orc_encode(columns, child, scratch, &values, filled);
    }
}

void orc_encode(OrcColumn *columns, uint32_t number, Arena *scratch, const Vector *vector,
                size_t rows)
{
    guard_check_depth(scratch->guard);
    const Type *type = columns[number].type;
    Pending *pending = &columns[number].pending;
    Extremes *extremes = &pending->summary.extremes;
    Buf *data = &pending->streams[ORC_DATA];
    for (size_t i = 0; i < rows; i++)
        put_bit(&pending->streams[ORC_PRESENT], pending->rows++, !vector_is_null(vector, i));
    size_t count;
    Vector values = present_values(scratch, type, vector, rows, &count);
    for (size_t i = 0; type->kind == TYPE_BOOLEAN && i < count; i++) {
        put_bit(data, extremes->values + i, values.integers[i]);
        pending->summary.trues += values.integers[i] != 0;
    }
    for (size_t i = 0; type->kind == TYPE_TINYINT && i < count; i++)
        buf_char(data, (char)values.integers[i]);
    for (size_t i = 0; type->storage == STORAGE_REAL && i < count; i++)
        put_little_endian(data, bits_of_real(values.reals[i], real_size(type)), real_size(type));
    if (type->storage == STORAGE_INTEGER && type->kind > TYPE_TINYINT)
        integer_runs_put(data, values.integers, count, true);
    else if (type->storage == STORAGE_WIDE)
        put_wides(pending, scratch, type, values.wides, count);
    else if (type->storage == STORAGE_STRING)
        put_strings(pending, scratch, type, values.strings, count);
    else if (type->storage == STORAGE_LIST)
        put_lists(columns, number, scratch, values.lists, count);
    extremes_add(data->arena, extremes, type, &values, count);
    extremes->nulls += rows - count;
}

unsigned orc_close_streams(OrcColumn *column, Arena *arena)
{
    Pending *pending = &column->pending;
    const Type *type = column->type;
    bool has_bytes =
        type->kind == TYPE_BOOLEAN || type->kind == TYPE_TINYINT || type->kind == TYPE_UNION;
    for (int kind = ORC_PRESENT; kind <= (has_bytes ? ORC_DATA : ORC_PRESENT); kind++) {
        Str bytes = buf_view(&pending->streams[kind]);
        pending->streams[kind] = buf_new(arena);
        byte_runs_put(&pending->streams[kind], bytes);
    }
    StrVec words = {0};
    VEC_FOREACH (entry, pending->dictionary.entries)
        vec_push(arena, &words, entry->key);
    put_direct_strings(pending, arena, type, ORC_DICTIONARY, words.items, words.count);
    bool is_list = type->kind == TYPE_ARRAY || type->kind == TYPE_MAP;
    return (pending->summary.extremes.nulls > 0) << ORC_PRESENT |
           (type_is_primitive(type) || has_bytes) << ORC_DATA |
           (type->storage == STORAGE_STRING || is_list) << ORC_LENGTH |
           pending->has_dictionary << ORC_DICTIONARY |
           (type->storage == STORAGE_WIDE) << ORC_SECONDARY;
}
