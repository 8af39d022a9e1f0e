/* What makes an optimized plan slow. `lint` has a rule for each kind; `explain` can show them all.
 */
#pragma once

#include "optimizer/optimizer.h"

typedef enum {
    ADVICE_FULL_SCAN,
    ADVICE_SKEWED_KEY,
    ADVICE_UNPARTITIONED_WINDOW,
    ADVICE_SINGLE_REDUCER_DISTINCT,
    ADVICE_MISSED_MAP_JOIN, /* only if the stages were planned */
    ADVICE_PARTITION_EXPLOSION,
    ADVICE_SMALL_FILES,
    ADVICE_REPEATED_CTE,
    ADVICE_KIND_COUNT
} AdviceKind;

typedef struct Advice {
    Span span;
    const char *message, *hint;
} Advice;
typedef VEC(Advice) Advices;

/* `bound` is the statement as it was before it was optimized. */
Advices advise(Ctx *cx, const Statement *bound, const Optimized *optimized, AdviceKind kind);
