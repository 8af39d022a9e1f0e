/* Java's reading and printing of numbers. */
#include "analyzer/types/number_text.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "analyzer/types/decimal.h"
#include "ast/base/scanner.h"

int64_t integer_from_real(TypeKind kind, double real)
{
    int64_t most = kind == TYPE_BIGINT ? INT64_MAX : INT32_MAX, least = -most - 1;
    if (isnan(real))
        return 0;
    return integer_wrap(kind, real >= (double)most    ? most
                              : real <= (double)least ? least
                                                      : (int64_t)real);
}

bool integer_parse(TypeKind kind, Str text, int64_t *result)
{
    Scanner s = scanner_on(text);
    bool negative = scan_minus(&s);
    if (scan_done(&s))
        return false;
    int64_t below_zero = 0;
    while (is_digit(scan_peek(&s)))
        if (__builtin_mul_overflow(below_zero, 10, &below_zero) ||
            __builtin_sub_overflow(below_zero, *s.at++ - '0', &below_zero))
            return false;
    if (scan_char(&s, '.'))
        scan_digits(&s);
    *result = negative ? below_zero : -below_zero;
    return scan_done(&s) && (negative || below_zero != INT64_MIN) &&
           *result == integer_wrap(kind, *result);
}

static double exact_power_of_ten(size_t exponent)
{
    return (double)(int64_t)powers_of_ten[exponent];
}

/* The C library wants a NUL after the text. */
static bool parse_with_library(Str text, bool is_float, double *result)
{
    char *copy = strndup(text.data, text.length), *end;
    if (!copy)
        return false;
    *result = is_float ? strtof(copy, &end) : strtod(copy, &end);
    bool whole = end == copy + text.length;
    free(copy);
    return whole;
}

static bool parse_unsigned(Str text, bool is_float, double *result)
{
    if (str_equal(text, STR("NaN")) || str_equal(text, STR("Infinity"))) {
        *result = text.data[0] == 'N' ? NAN : INFINITY;
        return true;
    }
    char suffix = text.length ? ascii_lower(text.data[text.length - 1]) : '\0';
    if (suffix == 'd' || suffix == 'f')
        text.length--;
    Scanner s = scanner_on(text);
    Str whole = scan_digits(&s), fraction = scan_char(&s, '.') ? scan_digits(&s) : (Str){0};
    size_t count = whole.length + fraction.length;
    if (count == 0)
        return false;
    if (scan_done(&s) && count <= (is_float ? FLT_DIG : DBL_DIG)) {
        int64_t digits = 0;
        for (size_t i = 0; i < text.length; i++)
            digits = text.data[i] == '.' ? digits : digits * 10 + (text.data[i] - '0');
        *result = (double)digits / exact_power_of_ten(fraction.length);
        *result = is_float ? (float)*result : *result;
        return true;
    }
    /* Java's hexadecimal form needs its exponent. */
    if (ascii_lower(scan_peek(&s)) == 'x' && !memchr(text.data, 'p', text.length) &&
        !memchr(text.data, 'P', text.length))
        return false;
    return parse_with_library(text, is_float, result);
}

bool real_parse(Str text, bool is_float, double *result)
{
    Scanner s = scanner_on(str_trim(text));
    bool negative = scan_minus(&s);
    if (!parse_unsigned(scan_rest(&s), is_float, result))
        return false;
    *result = negative ? -*result : *result;
    return true;
}

RealDigits exact_digits(UInt128 number, int exponent)
{
    RealDigits result = {0};
    for (; number && number % 10 == 0; number /= 10)
        exponent++;
    result.count = decimal_digit_count((Int128)number);
    result.point = result.count + exponent;
    for (int i = result.count - 1; i >= 0; i--, number /= 10)
        result.digits[i] = (char)('0' + number % 10);
    return result;
}

/* Java prints a whole number in full, less only the digits that are certainly noise. */
static RealDigits whole_digits(double real, bool is_float)
{
    int spare_bits = real < 1 ? 0 : ilogb(real) - (is_float ? FLT_MANT_DIG : DBL_MANT_DIG) - 1;
    int noise = spare_bits > 1 ? decimal_digit_count((Int128)1 << spare_bits) - 1 : 0;
    return exact_digits((uint64_t)decimal_drop_digits((int64_t)real, noise, ROUND_HALF_UP), noise);
}

/* Java wants the digits strictly nearer than half way to the number below, on either side. */
static bool identifies(const char *text, double real, bool is_float)
{
    double below = is_float ? nextafterf((float)real, 0) : nextafter(real, 0);
    return (is_float ? strtof(text, NULL) : strtod(text, NULL)) == real &&
           fabsl(strtold(text, NULL) - real) * 2 < (long double)real - below;
}

RealDigits real_digits(double real, bool is_float)
{
    if (real < 0x1p63 && real == floor(real))
        return whole_digits(real, is_float);
    int sure = is_float ? FLT_DIG : DBL_DIG;
    for (int places = 1;
         places <= 6 && real * exact_power_of_ten(places) < exact_power_of_ten(sure); places++) {
        double scaled = rint(real * exact_power_of_ten(places));
        double back = scaled / exact_power_of_ten(places);
        if ((is_float ? (float)back : back) == real)
            return exact_digits((uint64_t)scaled, -places);
    }
    char text[32];
    int count = real < (is_float ? FLT_MIN : DBL_MIN) ? 2 : sure;
    for (;; count++) {
        snprintf(text, sizeof text, "%.*e", count - 1, real);
        if (count >= 17 || identifies(text, real, is_float))
            break;
    }
    char *exponent;
    text[1] = text[0];
    uint64_t digits = strtoull(text + 1, &exponent, 10);
    return exact_digits(digits, (int)strtol(exponent + 1, NULL, 10) - (count - 1));
}

void real_print(Buf *out, double real, bool is_float)
{
    if (signbit(real) && !isnan(real))
        buf_char(out, '-');
    if (!isfinite(real) || real == 0) {
        buf_text(out, isnan(real) ? "NaN" : real == 0 ? "0.0" : "Infinity");
        return;
    }
    RealDigits shown = real_digits(fabs(real), is_float);
    bool plain = shown.point > -3 && shown.point <= 7;
    int point = plain ? shown.point : 1;
    for (int i = point > 0 ? 0 : point - 1; i < shown.count || i <= point; i++) {
        if (i == point)
            buf_char(out, '.');
        buf_char(out, i >= 0 && i < shown.count ? shown.digits[i] : '0');
    }
    if (!plain) {
        buf_char(out, 'E');
        buf_int(out, shown.point - 1);
    }
}
