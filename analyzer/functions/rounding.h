/* Shared with trunc, which takes dates as well as numbers. */
#pragma once

#include "analyzer/functions/eval.h"
#include "analyzer/types/decimal.h"

/* A kernel of a number and perhaps a count of digits. The call's variant is a Rounding. */
Value round_number(CallSite *site, const Value *args);
