/* Mathematical functions. */
#include <math.h>

#include "analyzer/functions/family.h"
#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"

KERNEL(absolute)
{
    const Type *type = site->call->type;
    if (type->storage == STORAGE_INTEGER)
        return value_integer(integer_wrap(type->kind, (int64_t)wide_abs(args[0].integer)));
    return type->storage == STORAGE_REAL ? value_real(fabs(args[0].real))
                                         : value_wide(wide_abs(args[0].wide));
}

static bool absolute_rule(Resolver *r)
{
    const Type *type = arg_type(r, 0);
    return returns(r, r->params[0] = type->kind <= TYPE_INT       ? T_INT
                                     : type->kind <= TYPE_DECIMAL ? type
                                                                  : T_DOUBLE);
}

KERNEL(sign)
{
    if (site->call->type->kind == TYPE_INT)
        return value_integer(ORDER_OF(args[0].wide, 0));
    return value_real(site->call->params[0]->kind == TYPE_DOUBLE ? ORDER_OF(args[0].real, 0)
                                                                 : ORDER_OF(args[0].integer, 0));
}

#define REAL_FUNCTION(name, defined, result)                                                       \
    KERNEL(name)                                                                                   \
    {                                                                                              \
        double x = args[0].real;                                                                   \
        return (defined) ? value_real(result) : NULL_VALUE;                                        \
    }

REAL_FUNCTION(square_root, !(x < 0), sqrt(x))
REAL_FUNCTION(cube_root, true, (double)cbrtl(x))
REAL_FUNCTION(exponential, true, exp(x))
REAL_FUNCTION(natural_log, !(x <= 0), log(x))
REAL_FUNCTION(binary_log, !(x <= 0), log(x) / M_LN2)
REAL_FUNCTION(common_log, !(x <= 0), log10(x))
REAL_FUNCTION(sine, true, sin(x))
REAL_FUNCTION(cosine, true, cos(x))
REAL_FUNCTION(tangent, true, tan(x))
REAL_FUNCTION(arc_sine, !(fabs(x) > 1 && site_has(site, BEHAVIOUR_ARC_OUT_OF_DOMAIN_IS_NULL)),
              asin(x))
REAL_FUNCTION(arc_cosine, !(fabs(x) > 1 && site_has(site, BEHAVIOUR_ARC_OUT_OF_DOMAIN_IS_NULL)),
              acos(x))
REAL_FUNCTION(arc_tangent, true, atan(x))
REAL_FUNCTION(hyperbolic_sine, true, sinh(x))
REAL_FUNCTION(hyperbolic_cosine, true, cosh(x))
REAL_FUNCTION(hyperbolic_tangent, true, tanh(x))
REAL_FUNCTION(to_degrees, true,
              site_has(site, BEHAVIOUR_ANGLES_BY_ONE_FACTOR) ? x *(180 / M_PI) : x * 180 / M_PI)
REAL_FUNCTION(to_radians, true,
              site_has(site, BEHAVIOUR_ANGLES_BY_ONE_FACTOR) ? x *(M_PI / 180) : x / 180 * M_PI)

KERNEL(logarithm)
{
    if (site->call->count == 1)
        return natural_log(site, args);
    return args[0].real <= 1 || args[1].real <= 0
               ? NULL_VALUE
               : value_real(log(args[1].real) / log(args[0].real));
}

/* Unlike C's, Java's 1 to an infinite or undefined power is undefined. */
KERNEL(power)
{
    bool undefined = fabs(args[0].real) == 1 && !isfinite(args[1].real);
    return value_real(undefined ? NAN : pow(args[0].real, args[1].real));
}

KERNEL(pi)
{
    return value_real(M_PI);
}

KERNEL(euler)
{
    return value_real(M_E);
}

KERNEL(factorial)
{
    int64_t product = 1;
    if (args[0].integer < 0 || args[0].integer > 20)
        return NULL_VALUE;
    for (int64_t i = 2; i <= args[0].integer; i++)
        product *= i;
    return value_integer(product);
}

static int64_t bucket_within(const Type *type, const Value *args)
{
    int64_t count = args[3].integer;
    if (type->storage == STORAGE_REAL)
        return integer_from_real(TYPE_INT, floor((double)count * (args[0].real - args[1].real) /
                                                     (args[2].real - args[1].real) +
                                                 1));
    Decimal distance = {args[0].wide - args[1].wide, 0}, width = {args[2].wide - args[1].wide, 0};
    if (__builtin_mul_overflow(distance.digits, count, &distance.digits))
        return (int64_t)((long double)(args[0].wide - args[1].wide) / (long double)width.digits *
                         (long double)count) +
               1;
    return (int64_t)(distance.digits / width.digits) + 1;
}

KERNEL(width_bucket)
{
    const Type *type = site->call->params[0];
    int direction = value_compare(type, args[2], args[1]);
    if (args[3].integer <= 0 || !direction)
        return eval_fail(site->eval,
                         "`width_bucket` needs at least one bucket and a range whose ends differ");
    if (value_compare(type, args[0], args[1]) == -direction)
        return value_integer(0);
    if (value_compare(type, args[0], args[2]) != -direction)
        return value_integer(integer_wrap(TYPE_INT, args[3].integer + 1));
    return value_integer(bucket_within(type, args));
}

static bool width_bucket_rule(Resolver *r)
{
    const Type *common = type_common_for_comparison(r->cx, arg_type(r, 1), arg_type(r, 2));
    common = type_common_for_comparison(r->cx, arg_type(r, 0), common);
    r->params[0] = r->params[1] = r->params[2] =
        type_is_floating(common) ? common : type_as_decimal(common);
    return true;
}

#define REAL(name, versions, kernel, meaning)                                                      \
    SCALAR(name, versions, STRICT, "double(double)", kernel, name "(x): " meaning)

static const Function functions[] = {
    SCALAR("abs", HIVE_ALL, STRICT | PLAIN_TYPE, "? <- number|string", absolute,
           "abs(x): x without its sign", .rule = absolute_rule),
    SCALAR("sign", HIVE_ALL, STRICT, "int(decimal) double(double) double(bigint)", sign,
           "sign(x): -1, 0 or 1"),
    REAL("sqrt", HIVE_ALL, square_root, "the square root, or NULL below 0"),
    REAL("exp", HIVE_ALL, exponential, "e to the power x"),
    REAL("ln", HIVE_ALL, natural_log, "the logarithm to base e, or NULL unless x is above 0"),
    REAL("log2", HIVE_ALL, binary_log, "the logarithm to base 2"),
    REAL("log10", HIVE_ALL, common_log, "the logarithm to base 10"),
    REAL("sin", HIVE_ALL, sine, "the sine of x radians"),
    REAL("cos", HIVE_ALL, cosine, "the cosine of x radians"),
    REAL("tan", HIVE_ALL, tangent, "the tangent of x radians"),
    REAL("asin", HIVE_ALL, arc_sine, "the angle whose sine is x"),
    REAL("acos", HIVE_ALL, arc_cosine, "the angle whose cosine is x"),
    REAL("atan", HIVE_ALL, arc_tangent, "the angle whose tangent is x"),
    REAL("sinh", HIVE_4, hyperbolic_sine, "the hyperbolic sine"),
    REAL("cosh", HIVE_4, hyperbolic_cosine, "the hyperbolic cosine"),
    REAL("tanh", HIVE_4, hyperbolic_tangent, "the hyperbolic tangent"),
    REAL("degrees", HIVE_ALL, to_degrees, "x radians in degrees"),
    REAL("radians", HIVE_ALL, to_radians, "x degrees in radians"),
    SCALAR("cbrt", HIVE_ALL, STRICT, "double <- number|null>double", cube_root,
           "cbrt(x): the cube root"),
    SCALAR("log", HIVE_ALL, STRICT, "double(double) double(double,double)", logarithm,
           "log([base, ]x): the logarithm, by default to base e"),
    SCALAR("power", HIVE_ALL, STRICT | PLAIN_COUNT,
           "double <- number|text|null>double number|text|null>double", power,
           "power(x, y): x to the power y"),
    SYNONYM("pow", HIVE_ALL, "power"),
    SCALAR("pi", HIVE_ALL, 0, "double()", pi, "pi(): the number π"),
    SCALAR("e", HIVE_ALL, 0, "double()", euler, "e(): the base of natural logarithms"),
    SCALAR("factorial", HIVE_ALL, STRICT, "bigint <- int32|null>int", factorial,
           "factorial(n): the product of 1 to n, for n from 0 to 20"),
    SCALAR("width_bucket", HIVE_FROM_3, STRICT,
           "int <- number|null number|null number|null number|null>int", width_bucket,
           "width_bucket(x, low, high, n): which of n equal parts of the range holds x",
           .rule = width_bucket_rule),
};
DEFINE_FAMILY(math, functions);
