/* format_number: a count of places, or a pattern of Java's DecimalFormat. */
#include <math.h>
#include <stdio.h>
#include <sys/param.h>

#include "analyzer/functions/digits.h"
#include "analyzer/functions/family.h"
#include "ast/base/scanner.h"

/* Java prints no more places than this. */
enum { MAX_PLACES = 340 };

typedef struct NumberPattern {
    Str prefixes[2], suffixes[2]; /* for positive and negative numbers */
    int64_t least_whole, most_whole, group, least_places, most_places, exponent_digits;
    int shift; /* 2 for a percentage */
} NumberPattern;

static Str read_affix(Arena *arena, Scanner *s, NumberPattern *pattern)
{
    Buf text = buf_new(arena);
    for (bool quoted = false; !scan_done(s) && (quoted || !strchr("#0,.;", *s->at));) {
        if (scan_word(s, STR("''"))) {
            buf_char(&text, '\'');
        } else if (scan_char(s, '\'')) {
            quoted = !quoted;
        } else {
            if (!quoted && (*s->at == '%' || str_starts_with(scan_rest(s), STR("‰"))))
                pattern->shift = *s->at == '%' ? 2 : 3;
            buf_char(&text, *s->at++);
        }
    }
    return buf_view(&text);
}

static bool read_digits(Scanner *s, NumberPattern *pattern)
{
    int64_t since_comma = -1;
    for (; scan_peek(s) && strchr("#0,", *s->at); s->at++) {
        if (*s->at == '#' && pattern->least_whole)
            return false;
        pattern->least_whole += *s->at == '0';
        pattern->most_whole += *s->at != ',';
        since_comma = *s->at == ',' ? 0 : since_comma + (since_comma >= 0);
    }
    pattern->group = MAX(since_comma, 0);
    bool has_point = scan_char(s, '.');
    while (has_point && scan_char(s, '0'))
        pattern->most_places = ++pattern->least_places;
    while (has_point && scan_char(s, '#'))
        pattern->most_places++;
    /* Java reads ##.## as #0.##. */
    if (has_point && !pattern->least_whole && !pattern->least_places && pattern->most_whole)
        pattern->least_whole = 1;
    if (scan_char(s, 'E'))
        while (scan_char(s, '0'))
            pattern->exponent_digits++;
    return since_comma != 0;
}

static bool read_pattern(Arena *arena, Str text, NumberPattern *pattern)
{
    Scanner s = scanner_on(text);
    NumberPattern negative = {0};
    pattern->prefixes[0] = read_affix(arena, &s, pattern);
    if (!read_digits(&s, pattern))
        return false;
    pattern->suffixes[1] = pattern->suffixes[0] = read_affix(arena, &s, pattern);
    pattern->prefixes[1] = str_format(arena, "-%s", pattern->prefixes[0].data);
    if (!text.length)
        *pattern = (NumberPattern){.prefixes[1] = STR("-"), .group = 3, .most_places = MAX_PLACES};
    if (scan_char(&s, ';') && !scan_done(&s)) {
        pattern->prefixes[1] = read_affix(arena, &s, &negative);
        read_digits(&s, &negative);
        pattern->suffixes[1] = read_affix(arena, &s, &negative);
    }
    return scan_done(&s);
}

/* A double whose digits end in a 5 just past the last place may lie on either side of the half. */
static RealDigits round_to(RealDigits number, int64_t places, const Type *type, Value value)
{
    if (type_is_floating(type) && number.count - number.point == places + 1 &&
        number.digits[number.count - 1] == '5') {
        char exact[48];
        snprintf(exact, sizeof exact, "%.37e", fabs(value.real));
        number.count = DECIMAL_MAX_PRECISION;
        number.digits[0] = exact[0];
        memcpy(number.digits + 1, exact + 2, DECIMAL_MAX_PRECISION - 1);
    }
    return digits_round(number, places, ROUND_HALF_EVEN);
}

/* With optional digits before the point, the exponent is a multiple of their count. */
static int64_t exponent_of(const NumberPattern *pattern, RealDigits number)
{
    int64_t step = pattern->most_whole;
    if (!number.count)
        return 0;
    if (step <= MAX(pattern->least_whole, 1))
        return number.point - MAX(pattern->least_whole, MIN(step, 1));
    return (number.point > 0 ? number.point - 1 : number.point - step) / step * step;
}

static void print_number(Buf *out, const NumberPattern *pattern, const Type *type, Value value)
{
    RealDigits number = digits_of_value(type, value);
    size_t start = out->length;
    int64_t exponent = 0;
    number.point += pattern->shift;
    if (pattern->exponent_digits) {
        number = round_to(number, pattern->most_whole + pattern->most_places - number.point, type,
                          value);
        exponent = exponent_of(pattern, number);
        number.point -= (int)exponent;
    } else {
        number = round_to(number, pattern->most_places, type, value);
    }
    digits_print(out, number, pattern->least_whole, pattern->group, pattern->least_places);
    if (out->length == start)
        buf_char(out, '0');
    if (pattern->exponent_digits)
        buf_format(out, "E%.*d", (int)pattern->exponent_digits, (int)exponent);
}

KERNEL(format_number)
{
    const Type *type = site->call->params[0];
    NumberPattern counted = {.prefixes[1] = STR("-"), .least_whole = 1, .group = 3};
    const NumberPattern *pattern = site->call->data ? site->call->data : &counted;
    if (!site->call->data && args[1].integer < 0)
        return eval_fail(site->eval, "the number of places for `format_number` must be 0 or more");
    counted.least_places = counted.most_places = MIN(args[1].integer, MAX_PLACES);
    bool real = type_is_floating(type);
    bool negative =
        real ? signbit(args[0].real) != 0 : value_compare(type, args[0], value_wide(0)) < 0;
    if (real && isnan(args[0].real))
        return value_string(STR("NaN"));
    Buf out = result_buffer(site);
    buf_str(&out, pattern->prefixes[negative]);
    if (real && isinf(args[0].real))
        buf_text(&out, "∞");
    else
        print_number(&out, pattern, type, args[0]);
    buf_str(&out, pattern->suffixes[negative]);
    return buffer_value(&out);
}

static bool format_number_rule(Resolver *r)
{
    const Value *format = arg_value(r, 1);
    if (arg_type(r, 1)->kind != TYPE_STRING) {
        bool folds = r->args[0].constant && format && format->integer < 0;
        return !folds || refuse(r, DIAG_WRONG_ARGUMENTS, 1,
                                "the number of places for `format_number` must be 0 or more");
    }
    if (r->args[1].form == ARGUMENT_VARIABLE)
        return r->opaque = true;
    if (!format)
        return refuse(r, DIAG_ARGUMENT_TYPE, 1,
                      "the pattern of `format_number` must be a constant");
    NumberPattern *pattern = NEW(r->cx, NumberPattern);
    r->call->data = pattern;
    return read_pattern(r->cx->arena, format->string, pattern) ||
           refuse(r, DIAG_CALL_REFUSED, 1, "`%.*s` is not a valid pattern for a number",
                  STR_ARG(format->string));
}

static const Function functions[] = {
    SCALAR("format_number", HIVE_ALL, STRICT, "string <- number|null integer|string|null",
           format_number, "format_number(x, places or pattern): x written like 1,234.50",
           .rule = format_number_rule),
};
DEFINE_FAMILY(format_number, functions);
