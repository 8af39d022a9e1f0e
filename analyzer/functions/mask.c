/* The mask functions, which hide the characters of strings, the digits of integers, and dates. */
#include <sys/param.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/functions/digest.h"
#include "analyzer/functions/family.h"
#include "analyzer/functions/unicode.h"
#include "analyzer/types/calendar.h"
#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"
#include "ast/base/utf8.h"

typedef enum { HIDE_ALL, HIDE_FIRST, HIDE_LAST, SHOW_FIRST, SHOW_LAST } Extent;

/* The arguments after the value, in order. `mask` itself has no count. */
enum { COUNT, UPPER, LOWER, DIGIT, OTHER, NUMBER, DAY, MONTH, YEAR, OPTION_COUNT };
enum { KEEP = -1 };

static bool is_hidden(const BoundCall *call, int64_t position, int64_t length)
{
    int64_t count = ((const int64_t *)call->data)[COUNT];
    Extent extent = call->variant;
    bool counted = extent == HIDE_FIRST || extent == SHOW_FIRST ? position < count
                                                                : position >= length - count;
    return extent == HIDE_ALL || counted == (extent <= HIDE_LAST);
}

static Value mask_text(const CallSite *site, const int64_t *options, Str text)
{
    Buf out = result_buffer(site);
    int64_t length = (int64_t)utf8_length(text), position = 0;
    for (size_t at = 0; at < text.length; position++) {
        uint32_t character = utf8_next(text, &at);
        CharacterClass class = character_class(character);
        int64_t mask = options[class == CHARACTER_UPPER   ? UPPER
                               : class == CHARACTER_LOWER ? LOWER
                               : class == CHARACTER_DIGIT ? DIGIT
                                                          : OTHER];
        utf8_append(&out, mask >= 0 && mask <= 0x10FFFF && is_hidden(site->call, position, length)
                              ? (uint32_t)mask
                              : character);
    }
    return value_parse(site->call->type, buf_view(&out), NULL);
}

static Value mask_integer(const BoundCall *call, const int64_t *options, int64_t number)
{
    int length = MAX(decimal_digit_count(number), 1);
    int64_t masked = 0;
    for (int i = 0; i < length; i++) {
        int64_t digit = (int64_t)(wide_abs(number) / powers_of_ten[length - 1 - i] % 10);
        masked = masked * 10 + (is_hidden(call, i, length) ? options[NUMBER] : digit);
    }
    return value_integer(integer_wrap(call->type->kind, number < 0 ? -masked : masked));
}

static Value mask_date(const CallSite *site, const int64_t *options, int64_t days)
{
    Civil date = civil_of_days(days);
    int64_t epoch = site_has(site, BEHAVIOUR_MASKED_YEARS_FROM_1900) ? 1900 : 0;
    return value_integer(days_of_date(options[YEAR] == KEEP ? date.year : epoch + options[YEAR],
                                      options[MONTH] == KEEP ? date.month : options[MONTH] + 1,
                                      options[DAY] == KEEP ? date.day : options[DAY]));
}

/* A char's padding is masked too. */
static Str padded_text(const CallSite *site, Value value)
{
    Buf text = result_buffer(site);
    value_print(&text, site->call->params[0], value, NULL);
    return buf_view(&text);
}

KERNEL(mask)
{
    const Type *type = site->call->type;
    if (args[0].is_null)
        return NULL_VALUE;
    if (type_is_text(type))
        return mask_text(site, site->call->data, padded_text(site, args[0]));
    if (type_is_integer(type))
        return mask_integer(site->call, site->call->data, args[0].integer);
    return type->kind == TYPE_DATE ? mask_date(site, site->call->data, args[0].integer)
                                   : NULL_VALUE;
}

/* The result has the argument's kind, at its largest. */
static bool result_rule(Resolver *r)
{
    TypeKind kind = arg_type(r, 0)->kind;
    return returns(r, kind == TYPE_DECIMAL ? type_decimal(38, 18) : &primitive_types[kind]);
}

/* An option that is not a constant keeps its default. */
static bool read_option(Resolver *r, uint32_t argument, bool is_character, int64_t *option)
{
    const Value *value = arg_value(r, argument);
    if (!value)
        return true;
    Buf text = buf_new(r->cx->arena);
    value_print(&text, arg_type(r, argument), *value, NULL);
    if (!text.length)
        return true;
    if (is_character && !type_is_integer(arg_type(r, argument))) {
        *option = utf8_next(buf_view(&text), &(size_t){0});
        return true;
    }
    return integer_parse(TYPE_INT, buf_view(&text), option) ||
           refuse(r, DIAG_CALL_REFUSED, argument, "argument %u of %s must be a whole number",
                  argument + 1, resolver_name(r));
}

static bool mask_rule(Resolver *r)
{
    int64_t options[OPTION_COUNT] = {4, 'X', 'x', 'n', KEEP, 1, 1, 0, 0};
    for (uint32_t option = r->call->variant == HIDE_ALL ? UPPER : COUNT, argument = 1;
         option < OPTION_COUNT; option++)
        if (!read_option(r, argument++, option >= UPPER && option <= OTHER, &options[option]))
            return false;
    if (options[NUMBER] < 0 || options[NUMBER] > 9)
        options[NUMBER] = 1;
    if (options[DAY] != KEEP && (options[DAY] < 1 || options[DAY] > 31))
        options[DAY] = 1;
    if (options[MONTH] < KEEP || options[MONTH] > 11)
        options[MONTH] = 0;
    r->call->data = arena_copy(r->cx->arena, options, sizeof options);
    return result_rule(r);
}

KERNEL(mask_hash)
{
    Ctx settings = eval_settings(site->eval);
    if (args[0].is_null || !type_is_text(site->call->type))
        return NULL_VALUE;
    int algorithm = site_has(site, BEHAVIOUR_MASK_HASH_IS_MD5)                   ? DIGEST_MD5
                    : setting_is(&settings, SETTING_HIVE_MASKING_ALGO, "sha512") ? 512
                                                                                 : 256;
    return digest_of(site->eval->arena, algorithm, padded_text(site, args[0]));
}

#define MASKS "? <- primitive [any..."
#define PARTIAL_MASK(name, extent, meaning)                                                        \
    SCALAR(name, HIVE_ALL, 0, MASKS, mask,                                                         \
           name "(x[, n, …]): like mask, " meaning "; n is 4 by default", .rule = mask_rule,       \
           .variant = (extent))

static const Function functions[] = {
    SCALAR("mask", HIVE_ALL, 0, MASKS, mask,
           "mask(x[, upper, lower, digit, other, number, day, month, year]): x with its letters "
           "and digits hidden",
           .rule = mask_rule, .variant = HIDE_ALL),
    PARTIAL_MASK("mask_first_n", HIDE_FIRST, "on the first n characters"),
    PARTIAL_MASK("mask_last_n", HIDE_LAST, "on the last n characters"),
    PARTIAL_MASK("mask_show_first_n", SHOW_FIRST, "on all but the first n characters"),
    PARTIAL_MASK("mask_show_last_n", SHOW_LAST, "on all but the last n characters"),
    SCALAR("mask_hash", HIVE_ALL, 0, MASKS, mask_hash,
           "mask_hash(text): a digest in place of the text; NULL for other types",
           .rule = result_rule),
};
DEFINE_FAMILY(mask, functions);
