/* round, bround, floor and ceil, and trunc of numbers. */
#include "analyzer/functions/rounding.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analyzer/functions/family.h"
#include "analyzer/types/number_text.h"

/* In each of these, the variant is the Rounding. */

static Int128 round_whole(Int128 digits, int64_t zeros, Rounding rounding)
{
    Int128 kept = decimal_drop_digits(digits, zeros, rounding);
    return kept ? kept * powers_of_ten[zeros] : 0;
}

double round_real(double real, int64_t scale, Rounding rounding)
{
    if (!isfinite(real))
        return real;
    RealDigits shown = real_digits(fabs(real), false);
    int64_t digits = 0, excess = shown.count - shown.point - scale;
    if (excess <= 0)
        return real + 0.0;
    for (int i = 0; i < shown.count; i++)
        digits = digits * 10 + (shown.digits[i] - '0');
    Int128 kept = decimal_drop_digits(real < 0 ? -digits : digits, excess, rounding);
    if (!kept || (scale >= 0 && scale <= DECIMAL_MAX_PRECISION))
        return kept ? decimal_to_double((Decimal){kept, (int)scale}) : 0;
    char text[48];
    snprintf(text, sizeof text, "%lde%ld", (long)kept, (long)-scale);
    return strtod(text, NULL);
}

Value round_number(CallSite *site, const Value *args)
{
    const Type *from = site->call->params[0], *to = site->call->type;
    Rounding rounding = site->call->variant;
    int64_t scale = site->call->count > 1 ? (int32_t)args[1].integer : 0;
    if (type_is_floating(to)) {
        double real = round_real(args[0].real, scale, rounding);
        return value_real(to->kind == TYPE_FLOAT ? (float)real : real);
    }
    if (to->kind != TYPE_DECIMAL)
        return value_integer(integer_wrap(
            to->kind, (int64_t)round_whole(args[0].integer, MAX(-scale, 0), rounding)));
    Decimal number = decimal_of(from, args[0]);
    if (scale < number.scale) {
        Int128 kept = decimal_drop_digits(number.digits, number.scale - scale, rounding);
        number =
            (Decimal){scale < 0 && kept ? kept * powers_of_ten[-scale] : kept, (int)MAX(scale, 0)};
    }
    return decimal_value(number, to);
}

static bool round_rule(Resolver *r)
{
    const Type *type = arg_type(r, 0);
    const Value *given = arg_value(r, 1);
    if (r->count > 1 && !r->args[1].constant) {
        if (r->args[1].form == ARGUMENT_VARIABLE && type->kind == TYPE_DECIMAL)
            return r->opaque = true;
        bool allowed =
            type->kind != TYPE_DECIMAL && ctx_has(r->cx, BEHAVIOUR_ROUND_TO_VARIABLE_SCALE);
        if (r->args[1].form != ARGUMENT_VARIABLE && !allowed)
            return refuse(r, DIAG_ARGUMENT_TYPE, 1,
                          "the number of digits for %s must be a constant", resolver_name(r));
    }
    if (given && given->integer != (int32_t)given->integer)
        return refuse(r, DIAG_WRONG_ARGUMENTS, 1, "the number of digits for %s must fit in an int",
                      resolver_name(r));
    if (type->kind != TYPE_DECIMAL)
        return returns(r, r->params[0] = type_is_text(type) ? T_DOUBLE : type);
    int64_t wanted = given ? given->integer : 0;
    int scale = (int)MIN(MAX(wanted, 0), DECIMAL_MAX_PRECISION);
    int whole = type->precision - type->scale + (wanted < type->scale);
    return returns(r, type_decimal(MIN(whole + scale, DECIMAL_MAX_PRECISION), scale));
}

KERNEL(round_to_bigint)
{
    double real = args[0].real;
    return value_integer(integer_from_real(
        TYPE_BIGINT, site->call->variant == ROUND_FLOOR ? floor(real) : ceil(real)));
}

static bool whole_rule(Resolver *r)
{
    const Type *type = arg_type(r, 0);
    if (type->kind != TYPE_DECIMAL) {
        r->params[0] = T_DOUBLE;
        return returns(r, T_BIGINT);
    }
    r->call->scalar = round_number;
    return returns(r,
                   type_decimal(MIN(type->precision - type->scale + 1, DECIMAL_MAX_PRECISION), 0));
}

#define ROUNDS "? <- number|text|null [integer|null"

static const Function functions[] = {
    SCALAR("round", HIVE_ALL, STRICT, ROUNDS, round_number,
           "round(x[, digits]): x rounded, with halves going away from zero", .rule = round_rule,
           .variant = ROUND_HALF_UP),
    SCALAR("bround", HIVE_ALL, STRICT, ROUNDS, round_number,
           "bround(x[, digits]): x rounded, with halves going to the even digit",
           .rule = round_rule, .variant = ROUND_HALF_EVEN),
    SCALAR("floor", HIVE_ALL, STRICT | PLAIN_COUNT, "? <- number|text|null", round_to_bigint,
           "floor(x): the largest whole number not above x", .rule = whole_rule,
           .variant = ROUND_FLOOR),
    SCALAR("ceil", HIVE_ALL, STRICT | PLAIN_COUNT, "? <- number|text|null", round_to_bigint,
           "ceil(x): the smallest whole number not below x", .rule = whole_rule,
           .variant = ROUND_CEILING),
    SYNONYM("ceiling", HIVE_ALL, "ceil"),
};
DEFINE_FAMILY(rounding, functions);
