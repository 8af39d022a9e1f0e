/* Converting one value, for kernels that meet a type only when they run. */
#pragma once

#include "analyzer/functions/eval.h"

/* As CAST does: NULL where the value does not fit. */
Value value_convert(Eval *eval, const Type *from, const Type *to, Value value);

/* A string as a date or a timestamp, as leniently as CAST reads it. */
bool text_to_date(HiveVersions version, Str text, int64_t *days);
bool text_to_timestamp(HiveVersions version, Str text, Int128 *timestamp);
