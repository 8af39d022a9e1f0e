/* Decimal arithmetic. Intermediate results have up to 76 digits, held as 256-bit magnitudes. */
#include "analyzer/types/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analyzer/types/number_text.h"
#include "ast/base/scanner.h"

#define TEN_POWERS(first)                                                                          \
    (first), (first)*10, (first)*100, (first)*1000, (first)*10000, (first)*100000,                 \
        (first)*1000000, (first)*10000000, (first)*100000000
#define E10 ((Int128)10000000000)
const Int128 powers_of_ten[] = {
    TEN_POWERS((Int128)1),
    E10 / 10,
    TEN_POWERS(E10),
    (E10 * E10) / 10,
    TEN_POWERS((E10) * (E10)),
    (E10 * E10 * E10) / 10,
    TEN_POWERS((E10) * (E10) * (E10)),
};

typedef struct Big {
    UInt128 high, low;
} Big;

static Big big_of(Int128 number)
{
    return (Big){0, (UInt128)wide_abs(number)};
}

static bool big_less(Big a, Big b)
{
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

static Big big_add(Big a, Big b)
{
    UInt128 low = a.low + b.low;
    return (Big){a.high + b.high + (low < a.low), low};
}

static Big big_subtract(Big a, Big b)
{
    return (Big){a.high - b.high - (a.low < b.low), a.low - b.low};
}

static Big big_product(Int128 signed_a, Int128 signed_b)
{
    UInt128 a = (UInt128)wide_abs(signed_a), b = (UInt128)wide_abs(signed_b);
    UInt128 a_low = (uint64_t)a, a_high = a >> 64, b_low = (uint64_t)b, b_high = b >> 64;
    UInt128 middle = a_low * b_high + a_high * b_low; /* both are below 2^127 */
    return big_add((Big){a_high * b_high, a_low * b_low}, (Big){middle >> 64, middle << 64});
}

/* Leaves the remainder in place of the dividend. Both are below 2^255. */
static Big big_divide(Big *dividend, Big divisor)
{
    Big quotient = {0}, rest = {0};
    if (!dividend->high && !divisor.high) {
        quotient.low = dividend->low / divisor.low;
        dividend->low -= quotient.low * divisor.low;
        return quotient;
    }
    for (int bit = 255; bit >= 0; bit--) {
        rest = big_add(rest, rest);
        rest.low |= (bit >= 128 ? dividend->high >> (bit - 128) : dividend->low >> bit) & 1;
        quotient = big_add(quotient, quotient);
        if (!big_less(rest, divisor)) {
            rest = big_subtract(rest, divisor);
            quotient.low |= 1;
        }
    }
    *dividend = rest;
    return quotient;
}

/* Up to 76. */
static Big big_power_of_ten(int exponent)
{
    return big_product(powers_of_ten[exponent / 2], powers_of_ten[exponent - exponent / 2]);
}

static bool store_quotient(Big dividend, Big divisor, bool negative, int precision, Int128 *result)
{
    Big quotient = big_divide(&dividend, divisor);
    if (!big_less(big_add(dividend, dividend), divisor))
        quotient = big_add(quotient, (Big){0, 1});
    if (!big_less(quotient, big_of(powers_of_ten[precision])))
        return false;
    *result = negative ? -(Int128)quotient.low : (Int128)quotient.low;
    return true;
}

static bool store(Big number, bool negative, int scale, const Type *type, Int128 *result)
{
    if (scale > type->scale)
        return store_quotient(number, big_power_of_ten(scale - type->scale), negative,
                              type->precision, result);
    if (!big_less(number, big_of(powers_of_ten[DECIMAL_MAX_PRECISION])))
        return false;
    Int128 digits = (Int128)number.low;
    return decimal_convert((Decimal){negative ? -digits : digits, scale}, type, result);
}

Int128 decimal_drop_digits(Int128 digits, int64_t count, Rounding rounding)
{
    if (count == 0)
        return digits;
    Int128 size = wide_abs(digits), kept = 0, rest = size != 0, half = 2;
    if (count <= DECIMAL_MAX_PRECISION) {
        Int128 unit = powers_of_ten[count];
        kept = (size | unit) >> 64 ? size / unit : (Int128)((uint64_t)size / (uint64_t)unit);
        rest = size - kept * unit;
        half = unit / 2;
    }
    switch (rounding) {
    case ROUND_HALF_UP:
        kept += rest >= half;
        break;
    case ROUND_HALF_EVEN:
        kept += rest > half || (rest == half && (kept & 1));
        break;
    case ROUND_DOWN:
        break;
    case ROUND_FLOOR:
    case ROUND_CEILING:
        kept += rest && (digits < 0) == (rounding == ROUND_FLOOR);
        break;
    }
    return digits < 0 ? -kept : kept;
}

int decimal_digit_count(Int128 digits)
{
    int count = 0;
    while (count <= DECIMAL_MAX_PRECISION && wide_abs(digits) >= powers_of_ten[count])
        count++;
    return count;
}

Decimal decimal_normalize(Decimal number)
{
    while (number.scale > 0 && number.digits % 10 == 0) {
        number.digits /= 10;
        number.scale--;
    }
    return number;
}

const Type *decimal_literal_type(Decimal number)
{
    number = decimal_normalize(number);
    return type_decimal(MAX(MAX(decimal_digit_count(number.digits), number.scale), 1),
                        number.scale);
}

bool decimal_convert(Decimal number, const Type *type, Int128 *result)
{
    int shift = type->scale - number.scale;
    if (shift < 0) {
        *result = decimal_drop_digits(number.digits, -shift, ROUND_HALF_UP);
        return decimal_fits(*result, type->precision);
    }
    if (!decimal_fits(number.digits, MAX(type->precision - shift, 0)))
        return false;
    *result = number.digits ? number.digits * powers_of_ten[shift] : 0;
    return true;
}

static Big at_scale(Decimal number, int scale)
{
    return big_product(number.digits, powers_of_ten[scale - number.scale]);
}

bool decimal_add(Decimal a, Decimal b, const Type *type, Int128 *result)
{
    int scale = MAX(a.scale, b.scale);
    Big x = at_scale(a, scale), y = at_scale(b, scale);
    if ((a.digits < 0) == (b.digits < 0))
        return store(big_add(x, y), a.digits < 0, scale, type, result);
    if (big_less(x, y))
        return store(big_subtract(y, x), b.digits < 0, scale, type, result);
    return store(big_subtract(x, y), a.digits < 0, scale, type, result);
}

bool decimal_multiply(Decimal a, Decimal b, const Type *type, Int128 *result)
{
    bool negative = (a.digits < 0) != (b.digits < 0);
    return store(big_product(a.digits, b.digits), negative, a.scale + b.scale, type, result);
}

bool decimal_divide(Decimal a, Decimal b, const Type *type, Int128 *result)
{
    int shift = type->scale - a.scale + b.scale;
    if (!b.digits)
        return false;
    if (shift > DECIMAL_MAX_PRECISION) {
        /* A dividend of more than 76 digits would give more than 38. */
        int extra = shift - DECIMAL_MAX_PRECISION;
        if (!decimal_fits(a.digits, DECIMAL_MAX_PRECISION - extra))
            return false;
        a.digits *= powers_of_ten[extra];
        shift = DECIMAL_MAX_PRECISION;
    }
    return store_quotient(big_product(a.digits, powers_of_ten[MAX(shift, 0)]),
                          big_product(b.digits, powers_of_ten[MAX(-shift, 0)]),
                          (a.digits < 0) != (b.digits < 0), type->precision, result);
}

bool decimal_remainder(Decimal a, Decimal b, Decimal *result)
{
    if (!b.digits)
        return false;
    int scale = MAX(a.scale, b.scale);
    Big rest = at_scale(a, scale);
    big_divide(&rest, at_scale(b, scale));
    *result = (Decimal){a.digits < 0 ? -(Int128)rest.low : (Int128)rest.low, scale};
    return true;
}

int decimal_compare(Decimal a, Decimal b)
{
    int sign = a.digits < 0 ? -1 : 1, scale = MAX(a.scale, b.scale);
    if ((a.digits < 0) != (b.digits < 0))
        return sign;
    Big x = at_scale(a, scale), y = at_scale(b, scale);
    return sign * (big_less(y, x) - big_less(x, y));
}

static int digit_at(Str whole, Str fraction, int64_t position)
{
    int64_t in_fraction = position - (int64_t)whole.length;
    if (position < 0 || in_fraction >= (int64_t)fraction.length)
        return 0;
    return (in_fraction < 0 ? whole.data[position] : fraction.data[in_fraction]) - '0';
}

/* The number whose point stands after `point` of the digits of both parts. */
static bool gather_digits(Str whole, Str fraction, int64_t point, Decimal *result)
{
    int64_t first = 0, end = (int64_t)(whole.length + fraction.length);
    while (first < end && !digit_at(whole, fraction, first))
        first++;
    while (end > first && !digit_at(whole, fraction, end - 1))
        end--;
    *result = (Decimal){0};
    if (first == end)
        return true;
    if (point - first > DECIMAL_MAX_PRECISION)
        return false;
    result->scale = (int)MIN(MAX(end - point, 0), DECIMAL_MAX_PRECISION - MAX(point - first, 0));
    for (int64_t i = first; i < point + result->scale; i++)
        result->digits = result->digits * 10 + digit_at(whole, fraction, i);
    if (point + result->scale < end) {
        result->digits += digit_at(whole, fraction, point + result->scale) >= 5;
        *result = decimal_normalize(*result);
    }
    return decimal_fits(result->digits, DECIMAL_MAX_PRECISION);
}

bool decimal_parse(Str text, Decimal *result)
{
    Scanner s = scanner_on(str_trim(text));
    bool negative = scan_minus(&s);
    Str whole = scan_digits(&s), fraction = scan_char(&s, '.') ? scan_digits(&s) : (Str){0};
    int64_t exponent = 0;
    if (scan_char(&s, 'e') || scan_char(&s, 'E')) {
        bool small = scan_minus(&s);
        if (!scan_number(&s, 1, 18, &exponent) || exponent > 99)
            return false;
        exponent = small ? -exponent : exponent;
    }
    if (!scan_done(&s) || whole.length + fraction.length == 0 ||
        !gather_digits(whole, fraction, (int64_t)whole.length + exponent, result))
        return false;
    if (negative)
        result->digits = -result->digits;
    return true;
}

bool decimal_from_real(double real, bool is_float, Decimal *result)
{
    if (!isfinite(real))
        return false;
    RealDigits shown = real_digits(fabs(real), is_float);
    if (!gather_digits((Str){shown.digits, (size_t)shown.count}, (Str){0}, shown.point, result))
        return false;
    if (real < 0)
        result->digits = -result->digits;
    return true;
}

/* Writes the digits backwards from `end`, at least `least` of them, and gives their start. */
static char *write_digits(char *end, UInt128 size, int least)
{
    char *at = end;
    for (; size >> 64; size /= 10)
        *--at = (char)('0' + (int)(size % 10));
    for (uint64_t rest = (uint64_t)size; rest || end - at < least; rest /= 10)
        *--at = (char)('0' + rest % 10);
    return at;
}

double long_decimal_to_double(Decimal number)
{
    char text[48] = {
        [40] = 'e', '-', (char)('0' + number.scale / 10), (char)('0' + number.scale % 10)};
    double size = strtod(write_digits(text + 40, (UInt128)wide_abs(number.digits), 1), NULL);
    return number.digits < 0 ? -size : size;
}

void decimal_print(Buf *out, Decimal number)
{
    char text[48], *end = text + sizeof text, *point = end - number.scale;
    char *start = write_digits(end, (UInt128)wide_abs(number.digits), number.scale + 1);
    if (number.digits < 0)
        buf_char(out, '-');
    buf_str(out, (Str){start, (size_t)(point - start)});
    if (number.scale) {
        buf_char(out, '.');
        buf_str(out, (Str){point, (size_t)number.scale});
    }
}
