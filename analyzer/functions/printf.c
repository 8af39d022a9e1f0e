/* printf, with the conversions of Java's Formatter. */
#include <math.h>
#include <sys/param.h>

#include "analyzer/functions/convert.h"
#include "analyzer/functions/date_pattern.h"
#include "analyzer/functions/digits.h"
#include "analyzer/functions/family.h"
#include "analyzer/functions/unicode.h"
#include "ast/base/utf8.h"

/* %[index$][flags][width][.precision]conversion */
typedef struct Specifier {
    int64_t index, width, precision; /* index 0: the next argument; precision -1: none */
    Str flags;
    char conversion, time_field;
} Specifier;

static bool has_flag(const Specifier *specifier, char flag)
{
    return memchr(specifier->flags.data, flag, specifier->flags.length);
}

static bool read_specifier(Scanner *s, Specifier *specifier)
{
    Scanner rest = *s;
    *specifier = (Specifier){.precision = -1};
    if (scan_number(&rest, 1, 9, &specifier->index) && scan_char(&rest, '$'))
        *s = rest;
    else
        specifier->index = 0;
    for (specifier->flags.data = s->at; scan_peek(s) && strchr("-#+ 0,(<", *s->at); s->at++)
        specifier->flags.length++;
    scan_number(s, 0, 7, &specifier->width);
    if ((scan_char(s, '.') && !scan_number(s, 1, 7, &specifier->precision)) || scan_done(s))
        return false;
    specifier->conversion = *s->at++;
    if (ascii_lower(specifier->conversion) == 't' && !scan_done(s))
        specifier->time_field = *s->at++;
    return true;
}

static void print_signed(Buf *out, const Specifier *specifier, bool negative, Str digits)
{
    bool brackets = negative && has_flag(specifier, '(');
    buf_text(out, brackets                   ? "("
                  : negative                 ? "-"
                  : has_flag(specifier, '+') ? "+"
                  : has_flag(specifier, ' ') ? " "
                                             : "");
    if (has_flag(specifier, '0') && digits.data[0] != 'I')
        buf_repeat(
            out, '0',
            (size_t)MAX(specifier->width - (int64_t)(out->length + digits.length + brackets), 0));
    buf_str(out, digits);
    buf_text(out, brackets ? ")" : "");
}

static void print_integer(Buf *out, const Specifier *specifier, const Type *type, Value value)
{
    Buf digits = buf_new(out->arena);
    if (specifier->conversion == 'd') {
        digits_print(&digits, digits_of_value(type, value), 1, has_flag(specifier, ',') ? 3 : 0, 0);
        print_signed(out, specifier, value.integer < 0, buf_view(&digits));
        return;
    }
    unsigned long bits =
        (unsigned long)value.integer & (UINT64_MAX >> (64 - (8 << (type->kind - TYPE_TINYINT))));
    if (has_flag(specifier, '#'))
        buf_text(out, specifier->conversion == 'o' ? "0" : "0x");
    buf_format(&digits, specifier->conversion == 'o' ? "%lo" : "%lx", bits);
    print_signed(out, specifier, false, buf_view(&digits));
}

static void print_finite(Buf *out, const Specifier *specifier, double real)
{
    RealDigits number = real_digits(fabs(real), false);
    int64_t places = specifier->precision < 0 ? 6 : specifier->precision;
    char form = ascii_lower(specifier->conversion);
    if (form == 'g')
        places = MAX(places, 1) - 1;
    number = digits_round(number, form == 'f' ? places : places + 1 - number.point, ROUND_HALF_UP);
    int exponent = number.count ? number.point - 1 : 0;
    if (form == 'g' && exponent >= -4 && exponent <= places) {
        places -= exponent;
        form = 'f';
    }
    number.point = form == 'f' ? number.point : 1;
    digits_print(out, number, 1, has_flag(specifier, ',') ? 3 : 0, places);
    if (form != 'f')
        buf_format(out, "e%+03d", exponent);
}

static void print_real(Buf *out, const Specifier *specifier, double real)
{
    Buf digits = buf_new(out->arena);
    if (isnan(real)) {
        buf_text(out, "NaN");
        return;
    }
    if (isinf(real)) {
        buf_text(&digits, "Infinity");
    } else if (ascii_lower(specifier->conversion) == 'a') {
        Str text = str_format(out->arena, "%a", fabs(real));
        for (size_t i = 0; i < text.length; i++) {
            buf_text(&digits, i == 3 && text.data[i] == 'p' ? ".0" : "");
            buf_repeat(&digits, text.data[i], text.data[i] != '+');
        }
    } else {
        print_finite(&digits, specifier, real);
    }
    print_signed(out, specifier, signbit(real), buf_view(&digits));
}

static bool print_time(Buf *out, char field, Int128 timestamp)
{
    static const char *const patterns[128] = {
        ['H'] = "HH",       ['I'] = "hh",         ['k'] = "H",        ['l'] = "h",
        ['M'] = "mm",       ['S'] = "ss",         ['L'] = "SSS",      ['N'] = "SSSSSSSSS",
        ['B'] = "MMMM",     ['b'] = "MMM",        ['h'] = "MMM",      ['A'] = "EEEE",
        ['a'] = "EEE",      ['Y'] = "yyyy",       ['y'] = "yy",       ['j'] = "DDD",
        ['m'] = "MM",       ['d'] = "dd",         ['e'] = "d",        ['R'] = "HH:mm",
        ['T'] = "HH:mm:ss", ['r'] = "hh:mm:ss a", ['D'] = "MM/dd/yy", ['F'] = "yyyy-MM-dd"};
    const char *pattern = patterns[field & 0x7F];
    return pattern &&
           date_pattern_format(out, str_from(pattern), (DateStyle){.modern = true}, timestamp);
}

/* False if the conversion does not suit the type. */
static bool convert(CallSite *site, Buf *out, const Specifier *specifier, const Type *type,
                    Value value)
{
    char conversion = ascii_lower(specifier->conversion);
    if (type->kind == TYPE_DECIMAL) {
        value = value_convert(site->eval, type, T_DOUBLE, value);
        type = T_DOUBLE;
    }
    if (conversion == 'b')
        buf_text(out, !value.is_null && (type->kind != TYPE_BOOLEAN || value.integer) ? "true"
                                                                                      : "false");
    else if (value.is_null)
        buf_text(out, "null");
    else if (conversion == 's' && type->kind == TYPE_BINARY)
        for (size_t i = 0; i < value.string.length; i++)
            buf_format(out, i ? " %02x" : "%02x", (unsigned char)value.string.data[i]);
    else if (conversion == 's')
        value_print(out, type, value,
                    type->kind == TYPE_TIMESTAMP_LOCAL ? eval_zone(site->eval) : NULL);
    else if (conversion == 'h')
        buf_format(out, "%x", (unsigned)value_hive_hash(type, value));
    else if (conversion == 'c' && type_is_integer(type) && value.integer >= 0 &&
             value.integer <= 0x10FFFF)
        utf8_append(out, (uint32_t)value.integer);
    else if (conversion && strchr("dox", conversion) && type_is_integer(type) &&
             specifier->precision < 0)
        print_integer(out, specifier, type, value);
    else if (conversion && strchr("aefg", conversion) && type_is_floating(type))
        print_real(out, specifier, value.real);
    else if (conversion == 't' && (type->kind == TYPE_TIMESTAMP || type->kind == TYPE_BIGINT))
        return print_time(out, specifier->time_field,
                          type->kind == TYPE_BIGINT ? (Int128)value.integer * NANOS_PER_MILLI
                                                    : value.wide);
    else
        return false;
    if (specifier->precision >= 0 && (value.is_null || strchr("bsh", conversion)))
        out->length = utf8_prefix(buf_view(out), (size_t)specifier->precision).length;
    return true;
}

static void append_justified(Buf *out, const Specifier *specifier, Str text)
{
    if (specifier->conversion != ascii_lower(specifier->conversion))
        text = text_to_upper(out->arena, text);
    size_t padding = (size_t)MAX(specifier->width - (int64_t)utf8_length(text), 0);
    buf_repeat(out, ' ', has_flag(specifier, '-') ? 0 : padding);
    buf_str(out, text);
    buf_repeat(out, ' ', has_flag(specifier, '-') ? padding : 0);
}

KERNEL(format)
{
    if (args[0].is_null)
        return NULL_VALUE;
    Scanner s = scanner_on(args[0].string);
    Buf out = result_buffer(site);
    int64_t next = 1, index = 0;
    while (!scan_done(&s)) {
        Specifier specifier;
        Buf piece = result_buffer(site);
        if (!scan_char(&s, '%')) {
            buf_char(&out, *s.at++);
            continue;
        }
        if (!read_specifier(&s, &specifier))
            return eval_fail(site->eval, "the format `%.*s` has an unfinished %%",
                             STR_ARG(args[0].string));
        if (specifier.conversion == '%' || specifier.conversion == 'n') {
            append_justified(&out, &specifier, specifier.conversion == 'n' ? STR("\n") : STR("%"));
            continue;
        }
        index = has_flag(&specifier, '<') ? index : specifier.index ? specifier.index : next++;
        if (index < 1 || index >= site->call->count)
            return eval_fail(site->eval, "the format `%.*s` needs more values",
                             STR_ARG(args[0].string));
        const Type *type = site->call->params[index];
        if (!convert(site, &piece, &specifier, type, args[index]))
            return eval_fail(site->eval, "`printf` cannot write %s with %%%c",
                             type_kind_name(type->kind), specifier.conversion);
        append_justified(&out, &specifier, buf_view(&piece));
    }
    return buffer_value(&out);
}

static const Function functions[] = {
    SCALAR("printf", HIVE_ALL, 0, "string <- text|null [primitive...", format,
           "printf(format, a, b, …): the values written as Java's String.format writes them"),
};
DEFINE_FAMILY(printf, functions);
