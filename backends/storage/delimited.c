/* LazySimpleSerDe and MultiDelimitSerDe: fields between separators, one separator for each level
 * of nesting. A field that does not parse is NULL, and so is one that is missing. */
#include <endian.h>

#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/setting_table.h"
#include "analyzer/catalog/settings.h"
#include "analyzer/types/decimal.h"
#include "ast/base/utf8.h"
#include "backends/storage/base64.h"
#include "backends/storage/line_codec.h"
#include "backends/storage/timestamp_formats.h"

enum { SEPARATOR_COUNT = 154, NO_ESCAPE = -1, LONGEST_FAST_NUMBER = 18 };

typedef struct Dialect {
    const FileLayout *layout;
    char separators[SEPARATOR_COUNT];
    Str long_separator; /* MultiDelimitSerDe's, between the columns */
    Str null_text;
    int escape;
    bool needs_escape[256];
    bool last_takes_rest, short_booleans, binary_as_base64;
    const TimestampFormats *timestamp_formats;
} Dialect;

static Str option(const FileLayout *layout, const char *key)
{
    return serde_property(layout->table, layout->storage, key);
}

/* A byte's number, or else the low byte of the first character. */
static char byte_option(Str text, char usual)
{
    int64_t number;
    if (!text.length)
        return usual;
    if (setting_parse_long(text, &number) && number == (int8_t)number)
        return (char)number;
    size_t at = 0;
    return (char)(utf8_is_valid(text) ? utf8_next(text, &at) : (uint8_t)text.data[0]);
}

static void choose_separators(Dialect *dialect)
{
    const FileLayout *layout = dialect->layout;
    size_t count = 0;
    for (int byte = 1; byte < 256; byte++)
        if (byte >= 128 || (byte < ' ' && !strchr("\t\n\f\r\033", byte)))
            dialect->separators[count++] = (char)byte;
    Str fields = option(layout, "field.delim"), items = option(layout, "collection.delim");
    SerdeKind serde = serde_kind(layout->storage->serde);
    if (serde == SERDE_MULTI_DELIMIT || serde == SERDE_CONTRIB_MULTI_DELIMIT)
        dialect->long_separator = fields;
    else
        dialect->separators[0] =
            byte_option(fields.data ? fields : option(layout, "serialization.format"), 1);
    /* Hive 2 spells the key so. */
    dialect->separators[1] =
        byte_option(items.data ? items : option(layout, "colelction.delim"), 2);
    dialect->separators[2] = byte_option(option(layout, "mapkey.delim"), 3);
}

static void *prepare(Arena *arena, const FileLayout *layout, const char **error)
{
    (void)error;
    enum { USUAL_SEPARATORS = 8 };
    Dialect *dialect = ARENA_NEW(arena, Dialect);
    dialect->layout = layout;
    choose_separators(dialect);
    Str null_text = option(layout, "serialization.null.format");
    Str escape = option(layout, "escape.delim");
    dialect->null_text = null_text.data ? null_text : STR("\\N");
    dialect->escape = escape.data ? (uint8_t)byte_option(escape, '\\') : NO_ESCAPE;
    if (escape.data) {
        dialect->needs_escape[dialect->escape] = true;
        for (size_t i = 0; i < USUAL_SEPARATORS; i++)
            dialect->needs_escape[(uint8_t)dialect->separators[i]] = true;
        if (flag_or(option(layout, "serialization.escape.crlf"), false))
            dialect->needs_escape['\r'] = dialect->needs_escape['\n'] = true;
    }
    dialect->last_takes_rest =
        flag_or(option(layout, "serialization.last.column.takes.rest"), false);
    dialect->short_booleans =
        setting_bool(layout->cx, SETTING_HIVE_LAZYSIMPLE_EXTENDED_BOOLEAN_LITERAL);
    dialect->binary_as_base64 = !str_equal_nocase(
        option(layout, "hive.serialization.decode.binary.as.base64"), STR("false"));
    dialect->timestamp_formats = timestamp_formats_of(arena, layout);
    return dialect;
}

/* Reading one value. */

/* Cuts the text at its first separator that is not escaped. Absent text is used up. */
static Str take_part(const Dialect *dialect, Str *text, char separator)
{
    Str part = *text;
    *text = (Str){0};
    for (size_t i = 0; i < part.length; i++) {
        if (part.data[i] == separator) {
            *text = str_slice(part, i + 1, part.length);
            part.length = i;
        } else if ((uint8_t)part.data[i] == dialect->escape) {
            i++;
        }
    }
    return part;
}

static Str unescape(const Dialect *dialect, Arena *arena, Str text)
{
    if (dialect->escape == NO_ESCAPE || !memchr(text.data, dialect->escape, text.length))
        return text;
    Buf plain = buf_new(arena);
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if ((uint8_t)c == dialect->escape && i + 1 < text.length) {
            c = text.data[++i];
            c = (char)(c == 'r' ? '\r' : c == 'n' ? '\n' : c);
        }
        buf_char(&plain, c);
    }
    return buf_view(&plain);
}

static Value read_primitive(const Dialect *dialect, Arena *arena, const Type *type, Str text)
{
    if (type_is_text(type))
        text = unescape(dialect, arena, text);
    else if (type->kind == TYPE_BINARY)
        return value_string(dialect->binary_as_base64 ? base64_or_plain(arena, text) : text);
    else if (type->kind == TYPE_TIMESTAMP && dialect->timestamp_formats)
        return timestamp_formats_parse(dialect->timestamp_formats, arena, text);
    else if (type->kind == TYPE_BOOLEAN && dialect->short_booleans && text.length == 1 &&
             text.data[0] && strchr("1tT0fF", text.data[0]))
        return value_boolean(strchr("1tT", text.data[0]) != NULL);
    return value_parse(type, text, dialect->layout->zone);
}

static Value read_value(const Dialect *dialect, Arena *arena, const Type *type, Str text,
                        unsigned level);

typedef VEC(Value) Values;

/* The first of equal keys wins, and a NULL key is no entry. */
static void read_entries(const Dialect *dialect, Arena *arena, const Type *type, Str text,
                         unsigned level, Values *items)
{
    Map seen = {0};
    while (text.data) {
        Str entry = take_part(dialect, &text, dialect->separators[level]);
        Value key =
            read_value(dialect, arena, type_key(type),
                       take_part(dialect, &entry, dialect->separators[level + 1]), level + 2);
        if (key.is_null)
            continue;
        Buf printed = buf_new(arena);
        value_print(&printed, type_key(type), key, NULL);
        if (map_get(&seen, buf_view(&printed)))
            continue;
        map_put(arena, &seen, buf_view(&printed), type);
        vec_push(arena, items, key);
        vec_push(arena, items, read_value(dialect, arena, type_value(type), entry, level + 2));
    }
}

static Value read_value(const Dialect *dialect, Arena *arena, const Type *type, Str text,
                        unsigned level)
{
    if (!text.data || str_equal(text, dialect->null_text))
        return NULL_VALUE;
    if (type_is_primitive(type))
        return read_primitive(dialect, arena, type, text);
    if (level + 1 >= SEPARATOR_COUNT)
        return NULL_VALUE;
    char separator = dialect->separators[level];
    Values items = {0};
    if (type->kind == TYPE_UNION) {
        Value tag = value_parse(T_TINYINT, take_part(dialect, &text, separator), NULL);
        if (tag.is_null || tag.integer < 0 || tag.integer >= type->field_count)
            return NULL_VALUE;
        vec_push(arena, &items, tag);
        vec_push(arena, &items,
                 read_value(dialect, arena, type->fields[tag.integer].type, text, level + 1));
    } else if (type->kind == TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->field_count; i++)
            vec_push(arena, &items,
                     read_value(dialect, arena, type->fields[i].type,
                                take_part(dialect, &text, separator), level + 1));
    } else if (type->kind == TYPE_MAP && text.length) {
        read_entries(dialect, arena, type, text, level, &items);
    } else if (text.length) {
        while (text.data)
            vec_push(arena, &items,
                     read_value(dialect, arena, type_element(type),
                                take_part(dialect, &text, separator), level + 1));
    }
    return value_list(items.items, items.count);
}

/* Reading lines. */

/* Notes where each of the first fields ends, eight bytes at a step. Gives how many it noted. */
static inline uint32_t find_ends(Str line, char separator, uint32_t wanted, uint32_t *ends)
{
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7F, pattern = 0x0101010101010101 * (uint8_t)separator;
    uint32_t count = 0;
    for (size_t at = 0; at < line.length && count < wanted; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, line.data + at, sizeof word);
        word = le64toh(word) ^ pattern;
        for (uint64_t hits = ~(((word & low_bits) + low_bits) | word | low_bits); hits;
             hits &= hits - 1)
            ends[count++] = (uint32_t)(at + (size_t)__builtin_ctzll(hits) / 8);
    }
    while (count && ends[count - 1] >= line.length)
        count--;
    ends[count] = (uint32_t)line.length;
    return count + 1;
}

static uint32_t find_ends_slowly(const Dialect *dialect, Str line, uint32_t wanted, uint32_t *ends)
{
    uint32_t count = 0;
    Str separator = dialect->long_separator;
    for (Str rest = line; rest.data && count < wanted; count++) {
        const char *end = line.data + line.length;
        if (separator.length) {
            const char *found = memmem(rest.data, rest.length, separator.data, separator.length);
            rest = found ? (Str){found + separator.length, (size_t)(end - found) - separator.length}
                         : (Str){0};
            end = found ? found : end;
        } else {
            Str part = take_part(dialect, &rest, dialect->separators[0]);
            end = part.data + part.length;
        }
        ends[count] = (uint32_t)(end - line.data);
    }
    return count;
}

/* Plain digits with perhaps a sign and `scale` of them or fewer after a point, times ten to it. */
static inline bool read_plain_number(Str text, int scale, int64_t *number)
{
    size_t i = text.data[0] == '-';
    if (text.length + (size_t)scale > LONGEST_FAST_NUMBER || text.length <= i)
        return false;
    int64_t digits = 0;
    size_t first = i;
    for (; i < text.length && (uint8_t)(text.data[i] - '0') <= 9; i++)
        digits = digits * 10 + (text.data[i] - '0');
    if (i == first)
        return false;
    if (i < text.length && text.data[i] == '.')
        for (i++; i < text.length && scale && (uint8_t)(text.data[i] - '0') <= 9; i++, scale--)
            digits = digits * 10 + (text.data[i] - '0');
    digits *= (int64_t)powers_of_ten[scale];
    *number = first ? -digits : digits;
    return i == text.length;
}

static inline bool read_quickly(const Dialect *dialect, const Type *type, Str text, Vector *column,
                                size_t row)
{
    int64_t number;
    switch (type->kind) {
    case TYPE_INT:
    case TYPE_BIGINT:
        if (!read_plain_number(text, 0, &number) ||
            (type->kind == TYPE_INT && number != (int32_t)number))
            return false;
        column->integers[row] = number;
        return true;
    case TYPE_DECIMAL:
        if (!read_plain_number(text, type->scale, &number) ||
            !decimal_fits(number, type->precision))
            return false;
        column->wides[row] = number;
        return true;
    case TYPE_STRING:
        column->strings[row] = text;
        return dialect->escape == NO_ESCAPE;
    default:
        return false;
    }
}

static void parse(void *state, FileRead *read, Arena *arena, const Str *lines, size_t rows,
                  Vector *columns)
{
    const Dialect *dialect = state;
    TableColumns layout = dialect->layout->columns;
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < read->count; i++)
        wanted = read->positions[i] >= wanted ? read->positions[i] + 1 : wanted;
    uint32_t *ends = arena_alloc_raw(arena, (wanted + sizeof(uint64_t) + 1) * sizeof *ends);
    uint32_t gap = dialect->long_separator.length ? (uint32_t)dialect->long_separator.length : 1;
    bool is_plain = dialect->escape == NO_ESCAPE && !dialect->long_separator.length;
    for (size_t row = 0; row < rows && wanted; row++) {
        Str line = lines[row];
        uint32_t found = is_plain ? find_ends(line, dialect->separators[0], wanted, ends)
                                  : find_ends_slowly(dialect, line, wanted, ends);
        if (dialect->last_takes_rest && wanted == layout.count && found >= wanted)
            ends[wanted - 1] = (uint32_t)line.length;
        for (uint32_t i = 0; i < read->count; i++) {
            uint32_t position = read->positions[i];
            const Type *type = layout.items[position].type;
            Str text = {0};
            if (position < found) {
                uint32_t start = position ? ends[position - 1] + gap : 0;
                text = (Str){line.data + start, ends[position] - start};
                if (!str_equal(text, dialect->null_text) &&
                    read_quickly(dialect, type, text, &columns[i], row))
                    continue;
            }
            vector_set(arena, &columns[i], type->storage, rows, row,
                       read_value(dialect, arena, type, text, 1));
        }
    }
}

/* Writing. */

static void print_escaped(const Dialect *dialect, Buf *out, Str text)
{
    for (size_t i = 0; i < text.length; i++) {
        char c = text.data[i];
        if (dialect->needs_escape[(uint8_t)c]) {
            buf_char(out, (char)dialect->escape);
            c = (char)(c == '\r' ? 'r' : c == '\n' ? 'n' : c);
        }
        buf_char(out, c);
    }
}

static void print_value(const Dialect *dialect, Buf *out, const Type *type, Value value,
                        unsigned level);

static void print_list(const Dialect *dialect, Buf *out, const Type *type, ValueList list,
                       unsigned level)
{
    bool is_map = type->kind == TYPE_MAP;
    for (size_t i = 0; i < list.count && level + 1 < SEPARATOR_COUNT; i++) {
        if (i)
            buf_char(out, dialect->separators[level + (is_map && i % 2)]);
        const Type *item = type->kind != TYPE_UNION ? type->fields[i % type->field_count].type
                           : i                      ? type->fields[list.items[0].integer].type
                                                    : T_TINYINT;
        print_value(dialect, out, item, list.items[i], level + 1 + is_map);
    }
}

static void print_value(const Dialect *dialect, Buf *out, const Type *type, Value value,
                        unsigned level)
{
    if (value.is_null) {
        buf_str(out, dialect->null_text);
    } else if (!type_is_primitive(type)) {
        print_list(dialect, out, type, value.list, level);
    } else if (type->kind == TYPE_BINARY && dialect->binary_as_base64) {
        base64_append(out, value.string);
    } else if (type_is_text(type) && dialect->escape != NO_ESCAPE) {
        print_escaped(dialect, out, value.string);
        if (type->kind == TYPE_CHAR)
            buf_repeat(out, ' ', type->length - utf8_length(value.string));
    } else if (type->storage == STORAGE_STRING && type->kind != TYPE_CHAR) {
        buf_str(out, value.string);
    } else {
        value_print(out, type, value, dialect->layout->zone);
    }
}

static const char *print(void *state, Buf *out, Arena *scratch, const Value *row)
{
    (void)scratch;
    const Dialect *dialect = state;
    TableColumns columns = dialect->layout->columns;
    for (uint32_t i = 0; i < columns.count; i++) {
        if (i)
            buf_str(out, dialect->long_separator.length ? dialect->long_separator
                                                        : (Str){dialect->separators, 1});
        print_value(dialect, out, columns.items[i].type, row[i], 1);
    }
    return NULL;
}

static bool parse_cell(void *state, Arena *arena, const Type *type, Str cell, Value *value)
{
    *value = read_value(state, arena, type, cell, 1);
    return true;
}

static const char *print_cell(void *state, Buf *out, const Type *type, Value value)
{
    print_value(state, out, type, value, 1);
    return NULL;
}

const LineCodec delimited_codec = {prepare, parse, print, parse_cell, print_cell};
