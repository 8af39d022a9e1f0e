/* Printing and reading values. */
#include "analyzer/types/value_text.h"

#include <math.h>

#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"
#include "analyzer/types/zone.h"
#include "ast/base/utf8.h"

void value_print(Buf *out, const Type *type, Value value, const Zone *zone)
{
    if (value.is_null) {
        buf_text(out, "NULL");
        return;
    }
    switch (type->kind) {
    case TYPE_UNKNOWN:
    case TYPE_VOID:
    case TYPE_TINYINT:
    case TYPE_SMALLINT:
    case TYPE_INT:
    case TYPE_BIGINT:
        buf_int(out, value.integer);
        break;
    case TYPE_BOOLEAN:
        buf_text(out, value.integer ? "true" : "false");
        break;
    case TYPE_DECIMAL:
        decimal_print(out, decimal_of(type, value));
        break;
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        real_print(out, value.real, type->kind == TYPE_FLOAT);
        break;
    case TYPE_STRING:
    case TYPE_VARCHAR:
    case TYPE_BINARY:
        buf_str(out, value.string);
        break;
    case TYPE_CHAR:
        buf_str(out, value.string);
        for (size_t length = utf8_length(value.string); length < type->length; length++)
            buf_char(out, ' ');
        break;
    case TYPE_DATE:
        date_print(out, value.integer);
        break;
    case TYPE_TIMESTAMP:
        timestamp_print(out, value.wide);
        break;
    case TYPE_TIMESTAMP_LOCAL:
        zoned_timestamp_print(out, value.wide, zone);
        break;
    case TYPE_INTERVAL_YEAR_MONTH:
        year_month_print(out, value.integer);
        break;
    case TYPE_INTERVAL_DAY_TIME:
        day_time_print(out, value.wide);
        break;
    case TYPE_ARRAY:
    case TYPE_MAP:
    case TYPE_STRUCT:
    case TYPE_UNION:
        value_print_json(out, type, value, zone);
        break;
    }
}

/* The escapes are those that JSON and HiveQL share. */
static void print_quoted(Buf *out, Str text, char quote)
{
    static const char letters[] = {
        ['\b'] = 'b', ['\t'] = 't', ['\n'] = 'n', ['\f'] = 'f', ['\r'] = 'r'};
    buf_char(out, quote);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (text.data[i] == quote || c == '\\')
            buf_char(out, '\\');
        if (c >= ' ')
            buf_char(out, (char)c);
        else if (c < sizeof letters && letters[c] && (c != '\f' || quote == '"'))
            buf_format(out, "\\%c", letters[c]);
        else
            buf_format(out, "\\u%04x", c);
    }
    buf_char(out, quote);
}

static void print_complex_json(Buf *out, const Type *type, ValueList list, const Zone *zone)
{
    bool paired = type->kind == TYPE_MAP || type->kind == TYPE_UNION;
    buf_char(out, type->kind == TYPE_ARRAY ? '[' : '{');
    for (size_t i = 0; i < list.count; i++) {
        if (i)
            buf_char(out, paired && i % 2 ? ':' : ',');
        if (type->kind == TYPE_STRUCT)
            buf_format(out, "\"%s\":", type->fields[i].name.text);
        value_print_json(out, value_item_type(type, list, i), list.items[i], zone);
    }
    buf_char(out, type->kind == TYPE_ARRAY ? ']' : '}');
}

void value_print_json(Buf *out, const Type *type, Value value, const Zone *zone)
{
    if (value.is_null) {
        buf_text(out, "null");
    } else if (type->storage == STORAGE_LIST) {
        print_complex_json(out, type, value.list, zone);
    } else if (type->kind == TYPE_DECIMAL) {
        decimal_print(out, decimal_normalize(decimal_of(type, value)));
    } else if (type->kind == TYPE_STRING) {
        print_quoted(out, value.string, '"');
    } else if (type->kind >= TYPE_STRING && type->kind != TYPE_BINARY) {
        Buf plain = buf_new(out->arena);
        value_print(&plain, type, value, zone);
        print_quoted(out, buf_view(&plain), '"');
    } else {
        value_print(out, type, value, zone);
    }
}

static void print_complex_sql(Buf *out, const Type *type, ValueList list,
                              void (*print_item)(Buf *out, const Type *type, Value value))
{
    buf_text(out, type->kind == TYPE_STRUCT  ? "named_struct"
                  : type->kind == TYPE_UNION ? "create_union"
                                             : type_kind_name(type->kind));
    buf_char(out, '(');
    for (size_t i = 0; i < list.count; i++) {
        if (i)
            buf_text(out, ", ");
        if (type->kind == TYPE_STRUCT) {
            print_quoted(out, name_str(type->fields[i].name), '\'');
            buf_text(out, ", ");
        }
        print_item(out, value_item_type(type, list, i), list.items[i]);
    }
    buf_char(out, ')');
}

void value_print_sql(Buf *out, const Type *type, Value value)
{
    static const struct {
        const char *before, *after;
    } forms[TYPE_ARRAY] = {
        [TYPE_TINYINT] = {"", "Y"},
        [TYPE_SMALLINT] = {"", "S"},
        [TYPE_BIGINT] = {"", "L"},
        [TYPE_DOUBLE] = {"", "D"},
        [TYPE_FLOAT] = {"CAST(", " AS FLOAT)"},
        [TYPE_DATE] = {"DATE '", "'"},
        [TYPE_TIMESTAMP] = {"TIMESTAMP '", "'"},
        [TYPE_TIMESTAMP_LOCAL] = {"TIMESTAMPLOCALTZ '", "'"},
        [TYPE_INTERVAL_YEAR_MONTH] = {"INTERVAL '", "' YEAR TO MONTH"},
        [TYPE_INTERVAL_DAY_TIME] = {"INTERVAL '", "' DAY TO SECOND"},
    };
    if (value.is_null) {
        buf_text(out, "NULL");
    } else if (type->storage == STORAGE_LIST) {
        print_complex_sql(out, type, value.list, value_print_sql);
    } else if (type->kind == TYPE_BINARY) {
        buf_text(out, "unhex('");
        for (size_t i = 0; i < value.string.length; i++)
            buf_format(out, "%02X", (unsigned char)value.string.data[i]);
        buf_text(out, "')");
    } else if (type->storage == STORAGE_STRING) {
        print_quoted(out, value.string, '\'');
    } else if (type->storage == STORAGE_REAL && !isfinite(value.real)) {
        buf_text(out, "CAST('");
        value_print(out, type, value, NULL);
        buf_text(out, type->kind == TYPE_FLOAT ? "' AS FLOAT)" : "' AS DOUBLE)");
    } else {
        buf_text(out, forms[type->kind].before);
        value_print(out, type, value, NULL);
        buf_text(out, type->kind == TYPE_DECIMAL && !type->scale ? "BD" : forms[type->kind].after);
    }
}

static bool literal_has_type(const Type *type, Value value)
{
    if (value.is_null)
        return type->kind == TYPE_VOID;
    if (type->kind == TYPE_DECIMAL)
        return type_equal(type, decimal_literal_type(decimal_of(type, value)));
    return type->kind != TYPE_CHAR && type->kind != TYPE_VARCHAR;
}

/* Its digits are read before its sign, and are one too many for the type. */
static bool is_least_integer(const Type *type, Value value)
{
    return !value.is_null && type_is_integer(type) &&
           value.integer == INT64_MIN >> (64 - (8 << (type->kind - TYPE_TINYINT)));
}

void value_print_typed_sql(Buf *out, const Type *type, Value value)
{
    if (!value.is_null && type->storage == STORAGE_LIST) {
        print_complex_sql(out, type, value.list, value_print_typed_sql);
        return;
    }
    if (literal_has_type(type, value) && !is_least_integer(type, value)) {
        value_print_sql(out, type, value);
        return;
    }
    buf_text(out, "CAST(");
    if (is_least_integer(type, value))
        buf_format(out, "'%lld'", (long long)value.integer);
    else
        value_print_sql(out, type, value);
    buf_text(out, " AS ");
    type_print(out, type);
    buf_char(out, ')');
}

/* As much of the text as a char or varchar holds. */
static Str fit_text(const Type *type, Str text)
{
    text = utf8_prefix(text, type->length);
    while (type->kind == TYPE_CHAR && text.length && text.data[text.length - 1] == ' ')
        text.length--;
    return text;
}

static bool parse(const Type *type, Str text, const Zone *zone, Value *value)
{
    switch (type->kind) {
    case TYPE_BOOLEAN:
        value->integer = str_equal_nocase(text, STR("true"));
        return value->integer || str_equal_nocase(text, STR("false"));
    case TYPE_TINYINT:
    case TYPE_SMALLINT:
    case TYPE_INT:
    case TYPE_BIGINT:
        return integer_parse(type->kind, text, &value->integer);
    case TYPE_DECIMAL: {
        Decimal number;
        return decimal_parse(text, &number) && decimal_convert(number, type, &value->wide);
    }
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return real_parse(text, type->kind == TYPE_FLOAT, &value->real);
    case TYPE_STRING:
    case TYPE_BINARY:
        value->string = text;
        return true;
    case TYPE_VARCHAR:
    case TYPE_CHAR:
        value->string = fit_text(type, text);
        return true;
    case TYPE_DATE: {
        Scanner s = scanner_on(str_trim(text));
        return date_scan(&s, HIVE_4, &value->integer);
    }
    case TYPE_TIMESTAMP:
        return timestamp_parse(text, HIVE_4, &value->wide);
    case TYPE_TIMESTAMP_LOCAL:
        return zoned_timestamp_parse(text, zone, &value->wide);
    case TYPE_INTERVAL_YEAR_MONTH:
        return year_month_parse(text, &value->integer);
    case TYPE_INTERVAL_DAY_TIME:
        return day_time_parse(text, &value->wide);
    default:
        return false;
    }
}

Value value_parse(const Type *type, Str text, const Zone *zone)
{
    Value value = {0};
    return parse(type, text, zone, &value) ? value : NULL_VALUE;
}
