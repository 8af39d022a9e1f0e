/* The types and values of literals. Each function reports a bad one and returns false. */
#pragma once

#include "analyzer/types/value.h"
#include "ast/base/ctx.h"

typedef struct Literal {
    const Type *type;
    Value value;
} Literal;

/* A number without its sign, of the kind that its suffix gives; with no suffix, TYPE_UNKNOWN. */
bool literal_number(Ctx *cx, TypeKind kind, Str text, Span span, Literal *literal);
/* The sign is an operator, so -2147483648 is a bigint and -128Y an error. */
void literal_negate(Literal *number);

/* DATE '…', TIMESTAMP '…' or TIMESTAMPLOCALTZ '…', by kind, from the text inside the quotes. */
bool literal_datetime(Ctx *cx, TypeKind kind, Str text, Span span, Literal *literal);

typedef enum {
    INTERVAL_OF_YEAR_TO_MONTH,
    INTERVAL_OF_DAY_TO_SECOND,
    INTERVAL_OF_YEARS,
    INTERVAL_OF_MONTHS,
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
