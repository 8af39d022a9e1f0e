/* Why a plan is as it is, and what would make it better. */
#pragma once

#include "backends/lint/advice.h"

/* The advice of every kind, that about the costliest steps first. */
Advices ranked_advice(Ctx *cx, const Statement *bound, const Optimized *optimized);

/* That, and what the best plan would save, as lines of text. */
void write_advice_lines(Ctx *cx, Buf *out, const Statement *bound, const Optimized *optimized,
                        bool color);
/* Each rule's changes and each join's rivals, of a statement that was optimized with `traces`. */
void write_trace(Ctx *cx, Buf *out, const Statement *bound, const Optimized *optimized, bool color);
