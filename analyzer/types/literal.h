/* The types and values of literals. Each function reports a bad one and returns false. */
#pragma once

#include "analyzer/types/value.h"
#include "ast/base/ctx.h"

typedef struct Literal {
    const Type *type;
    Value value;
} Literal;

/* A number as written, with any suffix (Y, S, L, BD, D, F) and perhaps a minus sign. */
bool literal_number(Ctx *cx, Str text, Span span, Literal *literal);

/* DATE '…', TIMESTAMP '…' or TIMESTAMPLOCALTZ '…', by kind, from the text inside the quotes. */
bool literal_datetime(Ctx *cx, TypeKind kind, Str text, Span span, Literal *literal);

typedef enum {
    INTERVAL_OF_YEAR_TO_MONTH,
    INTERVAL_OF_DAY_TO_SECOND,
    INTERVAL_OF_YEARS,
    INTERVAL_OF_MONTHS,
    INTERVAL_OF_WEEKS,
    INTERVAL_OF_DAYS,
    INTERVAL_OF_HOURS,
    INTERVAL_OF_MINUTES,
    INTERVAL_OF_SECONDS,
} IntervalOf;

/* INTERVAL '…' unit. For INTERVAL (expression) unit, call FN_INTERVAL with the IntervalOf as a
 * constant int and then the expression. */
bool literal_interval(Ctx *cx, IntervalOf unit, Str text, Span span, Literal *literal);

/* The same without a report. */
const Type *interval_type(IntervalOf unit);
bool interval_parse(IntervalOf unit, Str text, Value *value);
