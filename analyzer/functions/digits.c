/* Rounding and laying out strings of digits. */
#include "analyzer/functions/digits.h"

#include <math.h>
#include <sys/param.h>

RealDigits digits_of_value(const Type *type, Value value)
{
    if (type_is_floating(type))
        return real_digits(fabs(value.real), false);
    return exact_digits((UInt128)wide_abs(type->kind == TYPE_DECIMAL ? value.wide : value.integer),
                        -type->scale);
}

RealDigits digits_round(RealDigits number, int64_t places, Rounding rounding)
{
    int64_t excess = number.count - number.point - places;
    Int128 digits = 0;
    if (excess <= 0)
        return number;
    for (int i = 0; i < number.count; i++)
        digits = digits * 10 + (number.digits[i] - '0');
    return exact_digits((UInt128)decimal_drop_digits(digits, excess, rounding), (int)-places);
}

void digits_print(Buf *out, RealDigits number, int64_t least_whole, int64_t group,
                  int64_t least_places)
{
    int64_t point = number.count ? number.point : 0,
            places = MAX(number.count - point, least_places);
    /* `power` is that of ten which the digit counts. */
    for (int64_t power = MAX(point, least_whole) - 1; power >= -places; power--) {
        int64_t at = point - 1 - power;
        if (power == -1)
            buf_char(out, '.');
        buf_char(out, at >= 0 && at < number.count ? number.digits[at] : '0');
        if (group && power > 0 && power % group == 0)
            buf_char(out, ',');
    }
}
