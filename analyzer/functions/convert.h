/* Converting one value, for kernels that meet a type only when they run. */
#pragma once

#include "analyzer/functions/eval.h"

/* As CAST does: NULL where the value does not fit. */
Value value_convert(Eval *eval, const Type *from, const Type *to, Value value);

/* The day of an argument that is a date, a timestamp, or a string that starts with a date. */
bool date_argument(CallSite *site, uint32_t index, Value value, int64_t *days);
