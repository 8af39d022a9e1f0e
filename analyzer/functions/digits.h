/* Numbers as strings of digits, for printf and format_number. */
#pragma once

#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"

/* Those of the number's size, as Java prints it. It is finite. */
RealDigits digits_of_value(const Type *type, Value value);
/* Keeps that many places after the point. Halves go up, or to the even digit. */
RealDigits digits_round(RealDigits number, int64_t places, Rounding rounding);
/* Writes at least `least_whole` digits before the point, with a comma between groups if `group`
 * is not 0, and at least `least_places` after it. */
void digits_print(Buf *out, RealDigits number, int64_t least_whole, int64_t group,
                  int64_t least_places);
