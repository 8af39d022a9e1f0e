/* + - * / % on numbers, and + - on dates, timestamps and intervals. */
#include <math.h>
#include <sys/param.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/functions/family.h"
#include "analyzer/types/calendar.h"
#include "analyzer/types/decimal.h"
#include "analyzer/types/literal.h"

typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POSITIVE_MODULO } Operation;

/* Once an operator is resolved, its variant is the number of bits that its integer type lacks, or
 * whether its type is float. */

ALWAYS_INLINE Value integer_result(const CallSite *site, int64_t number)
{
    return value_integer((int64_t)((uint64_t)number << site->call->variant) >> site->call->variant);
}

ALWAYS_INLINE Value real_result(const CallSite *site, double number)
{
    return value_real(site->call->variant ? (float)number : number);
}

/* The `wides` kernels are for results that are exact and cannot overflow. */
#define TOTAL_OPERATION(name, operator)                                                            \
    INLINE_KERNEL(name##_integers)                                                                 \
    {                                                                                              \
        return integer_result(site, args[0].integer operator args[1].integer);                     \
    }                                                                                              \
    INLINE_KERNEL(name##_reals)                                                                    \
    {                                                                                              \
        return real_result(site, args[0].real operator args[1].real);                              \
    }                                                                                              \
    INLINE_KERNEL(name##_wides)                                                                    \
    {                                                                                              \
        return value_wide(args[0].wide operator args[1].wide);                                     \
    }                                                                                              \
    BATCH(name##_integers, TOTAL, INTEGER, 2, INTEGER)                                             \
    BATCH(name##_reals, TOTAL, REAL, 2, REAL)                                                      \
    BATCH(name##_wides, TOTAL, WIDE, 2, WIDE)

TOTAL_OPERATION(add, +)
TOTAL_OPERATION(subtract, -)
TOTAL_OPERATION(multiply, *)

INLINE_KERNEL(divide_reals)
{
    return args[1].real == 0 ? NULL_VALUE : value_real(args[0].real / args[1].real);
}
BATCH(divide_reals, PARTIAL, REAL, 2, REAL)

/* The processor traps on the least number divided by -1. */
ALWAYS_INLINE int64_t remainder_of(int64_t a, int64_t b)
{
    return b == -1 ? 0 : a % b;
}

INLINE_KERNEL(divide_integers)
{
    int64_t a = args[0].integer, b = args[1].integer;
    return b == 0 ? eval_fail(site->eval, "`DIV` cannot divide by zero")
                  : value_integer(b == -1 ? -a : a / b);
}
BATCH(divide_integers, PARTIAL, INTEGER, 2, INTEGER)

INLINE_KERNEL(modulo_integers)
{
    return args[1].integer ? value_integer(remainder_of(args[0].integer, args[1].integer))
                           : NULL_VALUE;
}
BATCH(modulo_integers, PARTIAL, INTEGER, 2, INTEGER)

KERNEL(pmod_integers)
{
    int64_t a = args[0].integer, b = args[1].integer;
    if (!b)
        return NULL_VALUE;
    int64_t sum = remainder_of(a, b) + b;
    return integer_result(site, remainder_of(site->call->variant ? (int32_t)sum : sum, b));
}

KERNEL(modulo_reals)
{
    double b = args[1].real, rest = fmod(args[0].real, b);
    if (site->call->function->variant == POSITIVE_MODULO)
        rest = fmod(real_result(site, rest + b).real, b);
    return b == 0 ? NULL_VALUE : value_real(rest);
}

static bool decimal_modulo(Decimal a, Decimal b, bool positive, const Type *type, Int128 *result)
{
    Decimal rest;
    if (!decimal_remainder(a, b, &rest))
        return false;
    if (positive && rest.digits && (rest.digits < 0) != (b.digits < 0))
        return decimal_add(rest, b, type, result);
    return decimal_convert(rest, type, result);
}

INLINE_KERNEL(compute_decimals)
{
    const BoundCall *call = site->call;
    Decimal a = decimal_of(call->params[0], args[0]), b = decimal_of(call->params[1], args[1]);
    Operation operation = call->function->variant;
    Int128 result;
    bool fits;
    if (operation == SUBTRACT)
        b.digits = -b.digits;
    if (operation <= SUBTRACT)
        fits = decimal_add(a, b, call->type, &result);
    else if (operation <= DIVIDE)
        fits = (operation == DIVIDE ? decimal_divide : decimal_multiply)(a, b, call->type, &result);
    else
        fits = decimal_modulo(a, b, operation == POSITIVE_MODULO, call->type, &result);
    return fits ? value_wide(result) : NULL_VALUE;
}
BATCH(compute_decimals, PARTIAL, WIDE, 2, WIDE)

static Kernels kernels_for(Operation operation, Storage storage)
{
    static const Kernels kernels[][STORAGE_WIDE + 1] = {
        [ADD] = {{add_integers, add_integers_batch},
                 {add_reals, add_reals_batch},
                 {add_wides, add_wides_batch}},
        [SUBTRACT] = {{subtract_integers, subtract_integers_batch},
                      {subtract_reals, subtract_reals_batch},
                      {subtract_wides, subtract_wides_batch}},
        [MULTIPLY] = {{multiply_integers, multiply_integers_batch},
                      {multiply_reals, multiply_reals_batch},
                      {multiply_wides, multiply_wides_batch}},
        [DIVIDE] = {[STORAGE_REAL] = {divide_reals, divide_reals_batch}},
        [MODULO] = {{modulo_integers, modulo_integers_batch}, {modulo_reals, NULL}},
        [POSITIVE_MODULO] = {{pmod_integers, NULL}, {modulo_reals, NULL}},
    };
    return kernels[operation][storage];
}

static bool returns_number(Resolver *r, const Type *type)
{
    static const int variants[TYPE_ARRAY] = {[TYPE_TINYINT] = 56,
                                             [TYPE_SMALLINT] = 48,
                                             [TYPE_INT] = 32,
                                             [TYPE_INTERVAL_YEAR_MONTH] = 32,
                                             [TYPE_FLOAT] = true};
    convert_all(r, type);
    r->call->variant = variants[type->kind];
    return returns(r, type);
}

static bool compute_in(Resolver *r, const Type *type)
{
    use_kernels(r, kernels_for(r->call->function->variant, type->storage));
    return returns_number(r, type);
}

/* An integer constant counts only the digits that it has. */
static const Type *decimal_operand(const Resolver *r, uint32_t index)
{
    const Value *constant = arg_value(r, index);
    if (constant && type_is_integer(arg_type(r, index)))
        return decimal_literal_type((Decimal){constant->integer, 0});
    if (constant && !r->args[!index].constant && !r->request->rewritten &&
        ctx_has(r->cx, BEHAVIOUR_DECIMAL_OPERANDS_SHRINK))
        return decimal_literal_type(decimal_of(arg_type(r, index), *constant));
    return type_as_decimal(arg_type(r, index));
}

static bool decimal_rule(Resolver *r, Operation operation)
{
    const Type *a = r->params[0] = decimal_operand(r, 0), *b = r->params[1] = decimal_operand(r, 1);
    int whole_a = a->precision - a->scale, whole_b = b->precision - b->scale;
    int whole = operation == MODULO ? MIN(whole_a, whole_b) : MAX(whole_a, whole_b);
    int scale = MAX(a->scale, b->scale);
    if (operation <= SUBTRACT) {
        whole++;
    } else if (operation == MULTIPLY) {
        whole = whole_a + whole_b + 1;
        scale = a->scale + b->scale;
    } else if (operation == DIVIDE) {
        whole = whole_a + b->scale;
        scale = MAX(6, a->scale + b->precision + 1);
    }
    use_kernels(r, KERNELS(compute_decimals));
    /* Past 38 digits the fraction gives way, down to six digits. */
    if (whole + scale > DECIMAL_MAX_PRECISION)
        return returns(r, type_decimal(DECIMAL_MAX_PRECISION,
                                       MAX(DECIMAL_MAX_PRECISION - whole, MIN(scale, 6))));
    if (operation <= MULTIPLY)
        use_kernels(r, kernels_for(operation, STORAGE_WIDE));
    for (int i = 0; operation <= SUBTRACT && i < 2; i++)
        r->params[i] = type_decimal(r->params[i]->precision - r->params[i]->scale + scale, scale);
    return returns(r, type_decimal(whole + scale, scale));
}

/* The variant tells which operand is the interval. */
KERNEL(add_months)
{
    Value moment = args[!site->call->variant];
    int64_t months = args[site->call->variant].integer;
    if (site->call->function->variant == SUBTRACT)
        months = -months;
    if (site->call->type->kind == TYPE_TIMESTAMP)
        return value_wide(timestamp_add_months(moment.wide, months));
    return value_integer(
        timestamp_days(timestamp_add_months(timestamp_of_days(moment.integer), months)));
}

static bool is_moment(const Type *type)
{
    return type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP;
}

static bool datetime_rule(Resolver *r, Operation operation)
{
    const Type *a = arg_type(r, 0), *b = arg_type(r, 1);
    if (type_is_interval(a) && a->kind == b->kind)
        return compute_in(r, a);
    if (operation == SUBTRACT && is_moment(a) && is_moment(b))
        return compute_in(r, T_TIMESTAMP) && returns(r, T_INTERVAL_DAY_TIME);
    if (a->kind == TYPE_DATE && b->kind == TYPE_INT && ctx_has(r->cx, BEHAVIOUR_DATE_PLUS_INT)) {
        compute_in(r, T_INT);
        return returns(r, r->params[0] = T_DATE);
    }
    int interval = operation == ADD && type_is_interval(a) ? 0 : 1;
    if (!type_is_interval(arg_type(r, interval)) || !is_moment(arg_type(r, !interval)))
        return refuse_combination(r);
    if (arg_type(r, interval)->kind == TYPE_INTERVAL_DAY_TIME) {
        use_kernels(r, kernels_for(operation, STORAGE_WIDE));
        return returns(r, r->params[!interval] = T_TIMESTAMP);
    }
    r->call->scalar = add_months;
    r->call->variant = interval;
    return returns(r, arg_type(r, !interval));
}

static bool counts_as_number(const Type *type)
{
    return type_is_numeric(type) || type_is_text(type) || type->kind == TYPE_VOID;
}

static bool is_exact(const Type *type)
{
    return type_is_integer(type) || type->kind == TYPE_DECIMAL;
}

static bool arithmetic_rule(Resolver *r)
{
    Operation operation = r->call->function->variant;
    const Type *a = arg_type(r, 0), *b = arg_type(r, 1), *wider = a->kind > b->kind ? a : b;
    if (!counts_as_number(a) || !counts_as_number(b))
        return operation <= SUBTRACT ? datetime_rule(r, operation) : refuse_combination(r);
    if (is_exact(a) && is_exact(b)) {
        if (wider->kind == TYPE_DECIMAL ||
            (operation == DIVIDE && setting_is(r->cx, SETTING_HIVE_COMPAT, "latest")))
            return decimal_rule(r, operation);
    } else if (a->kind == TYPE_VOID || b->kind == TYPE_VOID) {
        bool keeps =
            ctx_has(r->cx, BEHAVIOUR_COMMON_TYPE_WITHIN_GROUP) && wider->kind != TYPE_DECIMAL;
        wider = keeps ? wider : T_DOUBLE;
    }
    return compute_in(r, operation == DIVIDE || type_is_text(wider) ? T_DOUBLE : wider);
}

KERNEL(negate)
{
    Storage storage = site->call->type->storage;
    if (storage == STORAGE_INTEGER)
        return integer_result(site, -args[0].integer);
    return storage == STORAGE_REAL ? value_real(-args[0].real) : value_wide(-args[0].wide);
}

KERNEL(identity)
{
    return args[0];
}

static bool sign_rule(Resolver *r)
{
    return returns_number(r, type_is_text(arg_type(r, 0)) ? T_DOUBLE : arg_type(r, 0));
}

KERNEL(make_interval)
{
    Value interval;
    if (!interval_parse((IntervalOf)args[0].integer, args[1].string, &interval))
        return eval_fail(site->eval, "`%.*s` is not a valid interval of this unit",
                         STR_ARG(args[1].string));
    return interval;
}

static bool interval_rule(Resolver *r)
{
    const Value *unit = arg_value(r, 0);
    if (!unit || unit->integer < 0 || unit->integer > INTERVAL_OF_SECONDS)
        return refuse_type(r, 0, "a unit of time");
    return returns(r, interval_type((IntervalOf)unit->integer));
}

#define OPERATOR(name, id_, operation, meaning)                                                    \
    SCALAR(name, HIVE_ALL, STRICT | PLAIN_COUNT, "? <- primitive primitive", NULL,                 \
           "a " name " b: " meaning, .rule = arithmetic_rule, .id = (id_), .spelling = (name),     \
           .variant = (operation))
#define SIGNED "? <- number|text|interval_year_month|interval_day_time|null"

static const Function functions[] = {
    OPERATOR("+", FN_ADD, ADD, "the sum"),
    OPERATOR("-", FN_SUBTRACT, SUBTRACT, "the difference"),
    OPERATOR("*", FN_MULTIPLY, MULTIPLY, "the product"),
    OPERATOR("/", FN_DIVIDE, DIVIDE, "the quotient, or NULL if b is 0"),
    OPERATOR("%", FN_MODULO, MODULO, "the remainder, with the sign of a"),
    SCALAR("negative", HIVE_ALL, STRICT | PLAIN_COUNT, SIGNED, negate, "-a: a with the other sign",
           .rule = sign_rule, .id = FN_NEGATE, .spelling = "-"),
    SCALAR("positive", HIVE_ALL, STRICT | PLAIN_COUNT, SIGNED, identity, "+a: a itself",
           .rule = sign_rule, .id = FN_POSITIVE, .spelling = "+"),
    SCALAR("div", HIVE_ALL, STRICT, "bigint(bigint,bigint)", divide_integers,
           "a DIV b: the whole part of the quotient", .batch = divide_integers_batch,
           .id = FN_INTEGER_DIVIDE, .spelling = "DIV"),
    SCALAR("pmod", HIVE_ALL, STRICT | PLAIN_COUNT, "? <- primitive primitive", NULL,
           "pmod(a, b): the remainder, with the sign of b", .rule = arithmetic_rule,
           .variant = POSITIVE_MODULO),
    SCALAR("internal_interval", HIVE_ALL, STRICT, "? <- int! text|integer>string", make_interval,
           "INTERVAL (n) unit: an interval of n units", .rule = interval_rule, .id = FN_INTERVAL),
    SYNONYM("mod", HIVE_ALL, "%"),
};
DEFINE_FAMILY(arithmetic, functions);
