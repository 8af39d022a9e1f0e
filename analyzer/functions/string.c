/* Cutting, joining, padding and changing the case of strings. */
#include <sys/param.h>

#include "analyzer/functions/family.h"
#include "analyzer/functions/unicode.h"
#include "ast/base/utf8.h"

#define EMPTY value_string(STR(""))

ALWAYS_INLINE Value cut(const CallSite *site, Str text, int64_t position, int64_t length)
{
    bool bytes = site->call->type->kind == TYPE_BINARY;
    if (position != (int32_t)position || length != (int32_t)length)
        return NULL_VALUE;
    if (length <= 0)
        return EMPTY;
    int64_t start = position > 0 ? position - 1 : 0;
    if (position < 0)
        start = (int64_t)(bytes ? text.length : utf8_length(text)) + position;
    if (start < 0 || (size_t)start >= text.length)
        return EMPTY;
    if (bytes)
        return value_string(
            (Str){text.data + start, MIN((size_t)length, text.length - (size_t)start)});
    size_t from = utf8_skip(text, 0, (size_t)start);
    return value_string(utf8_prefix(str_slice(text, from, text.length), (size_t)length));
}

INLINE_KERNEL(substring)
{
    return cut(site, args[0].string, args[1].integer, args[2].integer);
}
BATCH_MIXED(substring, PARTIAL, STRING, 3, STRING, INTEGER)

INLINE_KERNEL(suffix)
{
    return cut(site, args[0].string, args[1].integer, INT32_MAX);
}
BATCH_MIXED(suffix, PARTIAL, STRING, 2, STRING, INTEGER)

#define SUBSTR_BY(position)                                                                        \
    "string(string," position "," position ") string(string," position ") binary(binary," position \
    "," position ") binary(binary," position ")"

static bool substring_rule(Resolver *r)
{
    use_kernels(r, r->count == 3 ? KERNELS(substring) : KERNELS(suffix));
    if (r->count > 1 && r->count <= 3 && type_is_text(arg_type(r, 0)) &&
        arg_type(r, 1)->kind == TYPE_INT && arg_type(r, r->count - 1)->kind == TYPE_INT)
        return returns(r, T_STRING);
    return signature_apply(r, ctx_has(r->cx, BEHAVIOUR_SUBSTR_OF_BIGINTS)
                                  ? SUBSTR_BY("int") " " SUBSTR_BY("bigint")
                                  : SUBSTR_BY("int"));
}

KERNEL(concat)
{
    size_t length = 0;
    for (uint32_t i = 0; i < site->call->count; i++)
        length += args[i].string.length;
    if (!check_result_size(site, length))
        return NULL_VALUE;
    Buf out = {site->eval->arena, arena_alloc_raw(site->eval->arena, length + 1), 0, length + 1};
    for (uint32_t i = 0; i < site->call->count; i++)
        buf_str(&out, args[i].string);
    return buffer_value(&out);
}

/* Binaries give a binary, and chars and varchars one as long as all of them, if there is such. */
static bool concat_rule(Resolver *r)
{
    uint32_t binaries = 0, chars = 0, varchars = 0;
    int64_t length = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        const Type *type = arg_type(r, i);
        if (!type_is_primitive(type) && (i || !type_can_cast(r->cx, type, T_STRING)))
            return refuse_type(r, i, "a primitive value");
        binaries += type->kind == TYPE_BINARY;
        chars += type->kind == TYPE_CHAR;
        varchars += type->kind == TYPE_VARCHAR;
        length += type->length;
        r->params[i] = type->storage == STORAGE_STRING ? type : T_STRING;
    }
    const Type *result = r->count && binaries == r->count ? T_BINARY : NULL;
    if (chars + varchars == r->count)
        result = (varchars ? type_varchar : type_char)(r->cx->arena, length);
    return returns(r, result ? result : T_STRING);
}

KERNEL(concat_with_separator)
{
    Buf out = result_buffer(site);
    bool first = true;
    if (args[0].is_null)
        return NULL_VALUE;
    for (uint32_t i = 1; i < site->call->count; i++) {
        if (args[i].is_null)
            continue;
        ValueList parts =
            site->call->params[i]->kind == TYPE_ARRAY ? args[i].list : (ValueList){&args[i], 1};
        if (!parts.count && !first)
            buf_str(&out, args[0].string);
        for (size_t j = 0; j < parts.count; j++) {
            if (!first || j)
                buf_str(&out, args[0].string);
            buf_str(&out, parts.items[j].is_null ? STR("null") : parts.items[j].string);
        }
        first = false;
    }
    return buffer_value(&out);
}

static bool separator_rule(Resolver *r)
{
    for (uint32_t i = 1; i < r->count; i++) {
        const Type *type =
            arg_type(r, i)->kind == TYPE_ARRAY ? type_element(arg_type(r, i)) : T_STRING;
        if (!type_is_text(type) && type->kind != TYPE_VOID)
            return refuse_type(r, i, "a string or an array of strings");
    }
    return true;
}

KERNEL(to_upper)
{
    return value_parse(site->call->type, text_to_upper(site->eval->arena, args[0].string), NULL);
}

KERNEL(to_lower)
{
    return value_parse(site->call->type, text_to_lower(site->eval->arena, args[0].string), NULL);
}

static bool case_rule(Resolver *r)
{
    return returns(r, r->params[0] = type_is_text(arg_type(r, 0)) ? arg_type(r, 0) : T_STRING);
}

KERNEL(capitalize)
{
    Str text = text_to_lower(site->eval->arena, args[0].string);
    Buf out = result_buffer(site);
    bool starts_word = true;
    for (size_t at = 0; at < text.length;) {
        uint32_t character = utf8_next(text, &at);
        utf8_append(&out, starts_word ? character_to_title(character) : character);
        starts_word = character_class(character) == CHARACTER_SPACE;
    }
    return buffer_value(&out);
}

KERNEL(count_characters)
{
    bool bytes = site->call->params[0]->kind == TYPE_BINARY;
    return value_integer((int64_t)(bytes ? args[0].string.length : utf8_length(args[0].string)));
}

KERNEL(decode_and_count)
{
    return value_integer((int64_t)utf8_length(utf8_repair(site->eval->arena, args[0].string)));
}

KERNEL(count_bytes)
{
    return value_integer((int64_t)args[0].string.length);
}

enum { LEFT = 1, RIGHT = 2 };

static bool is_among(Str characters, Str text, size_t start, size_t end)
{
    return characters.length &&
           memmem(characters.data, characters.length, text.data + start, end - start);
}

KERNEL(trim)
{
    Str text = args[0].string, characters = site->call->count > 1 ? args[1].string : STR(" ");
    size_t start = 0, end = text.length;
    while (site->call->variant & LEFT && start < end &&
           is_among(characters, text, start, utf8_skip(text, start, 1)))
        start = utf8_skip(text, start, 1);
    while (site->call->variant & RIGHT && start < end) {
        size_t last = end - 1;
        while (last > start && utf8_is_continuation(text.data[last]))
            last--;
        if (!is_among(characters, text, last, end))
            break;
        end = last;
    }
    return value_string(str_slice(text, start, end));
}

KERNEL(pad)
{
    Str text = args[0].string, filler = args[2].string;
    size_t length = utf8_length(text), filler_length = utf8_length(filler),
           wanted = (size_t)args[1].integer;
    if (args[1].integer < 0 || !filler_length)
        return NULL_VALUE;
    if (wanted <= length)
        return value_string(utf8_prefix(text, wanted));
    if (!check_result_size(site, (Int128)((wanted - length) / filler_length) * filler.length +
                                     text.length))
        return NULL_VALUE;
    Buf out = result_buffer(site);
    buf_str(&out, site->call->variant == RIGHT ? text : STR(""));
    for (; length < wanted; length += filler_length)
        buf_str(&out, utf8_prefix(filler, wanted - length));
    buf_str(&out, site->call->variant == LEFT ? text : STR(""));
    return buffer_value(&out);
}

static Value repeated(CallSite *site, Str text, int64_t count)
{
    Buf out = result_buffer(site);
    if (!check_result_size(site, (Int128)count * (Int128)text.length))
        return NULL_VALUE;
    for (int64_t i = 0; text.length && i < count; i++)
        buf_str(&out, text);
    return buffer_value(&out);
}

KERNEL(repeat)
{
    return repeated(site, args[0].string, args[1].integer);
}

KERNEL(spaces)
{
    return repeated(site, STR(" "), args[0].integer);
}

KERNEL(reverse)
{
    Str text = args[0].string;
    char *reversed = arena_alloc_raw(site->eval->arena, text.length);
    for (size_t at = 0, next; at < text.length; at = next) {
        next = utf8_skip(text, at, 1);
        memcpy(reversed + text.length - next, text.data + at, next - at);
    }
    return value_string((Str){reversed, text.length});
}

KERNEL(quote)
{
    Buf out = result_buffer(site);
    buf_char(&out, '\'');
    for (size_t i = 0; i < args[0].string.length; i++) {
        if (args[0].string.data[i] == '\'')
            buf_char(&out, '\\');
        buf_char(&out, args[0].string.data[i]);
    }
    buf_char(&out, '\'');
    return buffer_value(&out);
}

KERNEL(element_at)
{
    int64_t position = args[0].is_null ? 0 : args[0].integer;
    return position >= 1 && position < site->call->count ? args[position] : NULL_VALUE;
}

enum { PLAIN = STRICT | PLAIN_TYPE | PLAIN_COUNT };

#define TRIM(name, sides, where)                                                                   \
    SCALAR(name, HIVE_UNTIL_3, PLAIN, "string <- text", trim,                                      \
           name "(text): without the spaces " where, .variant = (sides)),                          \
        SCALAR(name, HIVE_4, PLAIN, "string <- text|null [text|null", trim,                        \
               name "(text[, characters]): without the spaces, or those characters, " where,       \
               .variant = (sides))
#define PADS "string <- primitive>string int32 primitive>string"

static const Function functions[] = {
    SCALAR("substr", HIVE_ALL, STRICT, NULL, NULL,
           "substr(text, start[, length]): a part of it; start counts from 1, or from the end if "
           "negative",
           .rule = substring_rule),
    SYNONYM("substring", HIVE_ALL, "substr"),
    SYNONYM("mid", HIVE_4, "substr"),
    SCALAR("concat", HIVE_ALL, STRICT | PLAIN_TYPE, "? <- [any...", concat,
           "concat(a, b, …): the values joined, or NULL if any is NULL", .rule = concat_rule,
           .id = FN_CONCAT),
    SCALAR("concat_ws", HIVE_ALL, 0, "string <- text|null text|array|null...",
           concat_with_separator,
           "concat_ws(separator, a, b, …): strings or arrays of them joined, without the NULL "
           "arguments",
           .rule = separator_rule),
    SCALAR("upper", HIVE_ALL, STRICT | PLAIN_TYPE, "? <- primitive", to_upper,
           "upper(text): in capital letters", .rule = case_rule),
    SCALAR("lower", HIVE_ALL, STRICT | PLAIN_TYPE, "? <- primitive", to_lower,
           "lower(text): in small letters", .rule = case_rule),
    SYNONYM("ucase", HIVE_ALL, "upper"),
    SYNONYM("lcase", HIVE_ALL, "lower"),
    SCALAR("initcap", HIVE_ALL, STRICT, "string <- text", capitalize,
           "initcap(text): each word with a capital first and the rest small"),
    SCALAR("length", HIVE_ALL, STRICT | PLAIN_TYPE, "int <- text|binary", count_characters,
           "length(text): the number of characters, or of a binary's bytes"),
    SCALAR("character_length", HIVE_ALL, STRICT | PLAIN_TYPE, "int <- text|binary",
           decode_and_count, "character_length(text): the number of characters"),
    SYNONYM("char_length", HIVE_ALL, "character_length"),
    SCALAR("octet_length", HIVE_ALL, STRICT | PLAIN_TYPE, "int <- text|binary", count_bytes,
           "octet_length(text): the number of bytes"),
    TRIM("trim", LEFT | RIGHT, "at either end"),
    TRIM("ltrim", LEFT, "at the start"),
    TRIM("rtrim", RIGHT, "at the end"),
    SCALAR("lpad", HIVE_ALL, STRICT | PLAIN_COUNT, PADS, pad,
           "lpad(text, length, filler): filled on the left, or cut, to that length",
           .variant = LEFT),
    SCALAR("rpad", HIVE_ALL, STRICT | PLAIN_COUNT, PADS, pad,
           "rpad(text, length, filler): filled on the right, or cut, to that length",
           .variant = RIGHT),
    SCALAR("repeat", HIVE_ALL, STRICT, "string(string,int)", repeat,
           "repeat(text, n): the text n times"),
    SCALAR("space", HIVE_ALL, STRICT, "string(int)", spaces, "space(n): n spaces"),
    SCALAR("reverse", HIVE_ALL, STRICT, "string(string)", reverse,
           "reverse(text): the characters from last to first"),
    SCALAR("quote", HIVE_4, PLAIN, "string <- primitive>string", quote,
           "quote(text): in single quotes, with those inside escaped"),
    SCALAR("elt", HIVE_ALL, 0, "string <- primitive>int primitive>string...", element_at,
           "elt(n, a, b, …): the nth of the values, or NULL"),
};
DEFINE_FAMILY(string, functions);
