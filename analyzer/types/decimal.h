/* Exact arithmetic on up to 38 digits. Results are rounded half away from zero. A function that
 * returns a bool says false if the result has more than 38 digits or, where it is given a type,
 * more than the type allows. */
#pragma once

#include "analyzer/types/value.h"

typedef struct Decimal {
    Int128 digits; /* the number times ten to the scale */
    int scale;
} Decimal;

extern const Int128 powers_of_ten[DECIMAL_MAX_PRECISION + 1];

static inline Int128 wide_abs(Int128 number)
{
    return number < 0 ? -number : number;
}

static inline bool decimal_fits(Int128 digits, int precision)
{
    return digits < powers_of_ten[precision] && digits > -powers_of_ten[precision];
}

static inline Decimal decimal_of(const Type *type, Value value)
{
    return (Decimal){value.wide, type->scale};
}

typedef enum { ROUND_HALF_UP, ROUND_HALF_EVEN, ROUND_DOWN, ROUND_FLOOR, ROUND_CEILING } Rounding;

/* The digits without the last `count`, which may be any number from 0 on. */
Int128 decimal_drop_digits(Int128 digits, int64_t count, Rounding rounding);
/* How many digits; zero has none. */
int decimal_digit_count(Int128 digits);
/* Without zeros at the end of the fraction. */
Decimal decimal_normalize(Decimal number);

/* The narrowest type that holds it. */
const Type *decimal_literal_type(Decimal number);

bool decimal_convert(Decimal number, const Type *type, Int128 *result);
bool decimal_add(Decimal a, Decimal b, const Type *type, Int128 *result);
bool decimal_multiply(Decimal a, Decimal b, const Type *type, Int128 *result);
/* These two are also false if b is zero. */
bool decimal_divide(Decimal a, Decimal b, const Type *type, Int128 *result);
bool decimal_remainder(Decimal a, Decimal b, Decimal *result);
int decimal_compare(Decimal a, Decimal b);

/* Reads "-12.50" or "1e3", with spaces around. Keeps as much of the fraction as 38 digits hold,
 * normalized. */
bool decimal_parse(Str text, Decimal *result);
/* From the digits that Java prints for the number. */
bool decimal_from_real(double real, bool is_float, Decimal *result);
double long_decimal_to_double(Decimal number);

static inline double decimal_to_double(Decimal number)
{
    if ((UInt128)(number.digits + ((Int128)1 << 53)) >> 54 || number.scale > 18)
        return long_decimal_to_double(number);
    /* Both operands are exact, so the quotient is rounded correctly. */
    return (double)(int64_t)number.digits / (double)(int64_t)powers_of_ten[number.scale];
}

/* With exactly `scale` digits after the point. */
void decimal_print(Buf *out, Decimal number);

/* The value, or NULL if it does not fit. */
static inline Value decimal_value(Decimal number, const Type *type)
{
    Int128 digits;
    return decimal_convert(number, type, &digits) ? value_wide(digits) : NULL_VALUE;
}
