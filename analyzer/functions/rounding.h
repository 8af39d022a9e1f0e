/* Rounding, for the date functions that need it. */
#pragma once

#include "analyzer/functions/eval.h"
#include "analyzer/types/decimal.h"

/* A kernel of a number and perhaps a count of digits. The call's variant is a Rounding. */
Value round_number(CallSite *site, const Value *args);
/* Rounds the digits that the number prints with, as Java's BigDecimal.valueOf does. */
double round_real(double real, int64_t scale, Rounding rounding);
