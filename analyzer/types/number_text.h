/* Integers and floating-point numbers to and from text, as Java and Hive do it. */
#pragma once

#include "analyzer/types/value.h"

/* Keeps the low bits that an integer type holds, as Java's narrowing does. */
static inline int64_t integer_wrap(TypeKind kind, int64_t number)
{
    int unused = kind == TYPE_BIGINT ? 0 : kind == TYPE_INT ? 32 : kind == TYPE_SMALLINT ? 48 : 56;
    return (int64_t)((uint64_t)number << unused) >> unused;
}

/* Java's narrowing: NaN is 0, and the rest stops at the ends of a long or else of an int. */
int64_t integer_from_real(TypeKind kind, double real);

/* Reads "-12", or "12.9" as 12. False if there is anything else, or the type cannot hold it. */
bool integer_parse(TypeKind kind, Str text, int64_t *result);

/* Reads what Java's Double.parseDouble does. */
bool real_parse(Str text, bool is_float, double *result);

/* The number 0.digits times ten to `point`. There are no zeros at the end, so zero has no digits.
 */
typedef struct RealDigits {
    char digits[40];
    int count, point;
} RealDigits;

/* Of a number of up to 38 digits, times ten to the exponent. */
RealDigits exact_digits(UInt128 number, int exponent);
/* The digits that Java prints for a finite number that is not negative. */
RealDigits real_digits(double real, bool is_float);
/* 1.0, 0.001, 1.0E7, NaN, -Infinity. */
void real_print(Buf *out, double real, bool is_float);
