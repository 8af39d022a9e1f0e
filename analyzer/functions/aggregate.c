/* count, sum, avg, min and max. */
#include <sys/param.h>

#include "analyzer/functions/family.h"
#include "analyzer/types/decimal.h"

static void count_rows(CallSite *site, const Vector *args, size_t rows, char *const *states,
                       size_t offset)
{
    for (uint32_t i = 0; i < site->call->count; i++)
        if (args[i].constant && vector_is_null(&args[i], 0))
            return;
    const uint8_t *nulls = vectors_nulls(site->eval->arena, args, site->call->count, rows);
    for (size_t row = 0; row < rows; row++)
        *(int64_t *)(states[row] + offset) += !nulls || !nulls[row];
}

MERGE(merge_counts)
{
    *(int64_t *)into += *(const int64_t *)from;
}

FINISH(finish_count)
{
    return value_integer(*(int64_t *)memory);
}

static const Aggregate counter = {sizeof(int64_t), count_rows, merge_counts, finish_count};

static bool count_rule(Resolver *r)
{
    if (r->request->rewritten || r->request->star || r->count == 1 ||
        (r->count && r->request->distinct))
        return true;
    return refuse(r, DIAG_CALL_REFUSED, WHOLE_CALL,
                  "`count` takes `*`, one argument, or several after DISTINCT");
}

/* Sums and averages. */

typedef struct Sum {
    union {
        int64_t integer;
        double real;
    };
    int64_t count;
} Sum;

typedef struct DecimalSum {
    Int128 digits;
    int64_t count;
    bool overflowed;
} DecimalSum;

ADD_ROW(add_integer)
{
    Sum *sum = memory;
    sum->integer += args[0].integer;
    sum->count++;
}
INLINE_UPDATE(add_integer, INTEGER)

ADD_ROW(add_real)
{
    Sum *sum = memory;
    sum->real += args[0].real;
    sum->count++;
}
INLINE_UPDATE(add_real, REAL)

ADD_ROW(add_integer_as_real)
{
    Value real = value_real((double)args[0].integer);
    add_real(site, memory, &real);
}
INLINE_UPDATE(add_integer_as_real, INTEGER)

ADD_ROW(add_decimal)
{
    DecimalSum *sum = memory;
    if (__builtin_add_overflow(sum->digits, args[0].wide, &sum->digits))
        sum->overflowed = true;
    sum->count++;
}
INLINE_UPDATE(add_decimal, WIDE)

MERGE(merge_sums)
{
    Sum *sum = into;
    const Sum *more = from;
    if (site->call->type->storage == STORAGE_REAL)
        sum->real += more->real;
    else
        sum->integer += more->integer;
    sum->count += more->count;
}

MERGE(merge_decimal_sums)
{
    DecimalSum *sum = into;
    const DecimalSum *more = from;
    sum->overflowed |=
        __builtin_add_overflow(sum->digits, more->digits, &sum->digits) || more->overflowed;
    sum->count += more->count;
}

enum { SUM, SUM_OR_ZERO, AVERAGE };

FINISH(finish_sum)
{
    const Sum *sum = memory;
    if (!sum->count)
        return site->call->variant == SUM_OR_ZERO ? value_integer(0) : NULL_VALUE;
    if (site->call->variant == AVERAGE)
        return value_real(sum->real / (double)sum->count);
    return site->call->type->storage == STORAGE_REAL ? value_real(sum->real)
                                                     : value_integer(sum->integer);
}

FINISH(finish_decimal_sum)
{
    const DecimalSum *sum = memory;
    Decimal total = {sum->digits, site->call->params[0]->scale};
    Int128 average;
    if (sum->overflowed || !decimal_fits(sum->digits, DECIMAL_MAX_PRECISION) ||
        (!sum->count && site->call->variant != SUM_OR_ZERO))
        return NULL_VALUE;
    if (site->call->variant != AVERAGE)
        return decimal_value(total, site->call->type);
    return decimal_divide(total, (Decimal){sum->count, 0}, site->call->type, &average)
               ? value_wide(average)
               : NULL_VALUE;
}

static bool sum_rule(Resolver *r)
{
    static const Aggregate integers = {sizeof(Sum), add_integer_rows, merge_sums, finish_sum};
    static const Aggregate integers_as_reals = {sizeof(Sum), add_integer_as_real_rows, merge_sums,
                                                finish_sum};
    static const Aggregate reals = {sizeof(Sum), add_real_rows, merge_sums, finish_sum};
    static const Aggregate decimals = {sizeof(DecimalSum), add_decimal_rows, merge_decimal_sums,
                                       finish_decimal_sum};
    const Type *type = arg_type(r, 0);
    bool average = r->call->variant == AVERAGE;
    if (type->kind == TYPE_DECIMAL) {
        int precision = MIN(type->precision + (average ? 4 : 10), DECIMAL_MAX_PRECISION);
        r->call->aggregate = &decimals;
        return returns(
            r, type_decimal(precision, type->scale + (average ? precision - type->precision : 0)));
    }
    if (type_is_integer(type)) {
        r->call->aggregate = average ? &integers_as_reals : &integers;
        return returns(r, average ? T_DOUBLE : T_BIGINT);
    }
    r->call->aggregate = &reals;
    return returns(r, r->params[0] = T_DOUBLE);
}

/* min and max. The variant is the order that wins. */

typedef struct Extreme {
    union {
        int64_t integer;
        double real;
        Int128 wide;
        Str string;
    };
    size_t capacity; /* of the string's own bytes */
    bool seen;
} Extreme;

#define EXTREME_OF(name, member, storage, order)                                                   \
    ADD_ROW(name)                                                                                  \
    {                                                                                              \
        Extreme *best = memory;                                                                    \
        if (order(args[0].member, best->member) == site->call->variant || !best->seen)             \
            best->member = args[0].member;                                                         \
        best->seen = true;                                                                         \
    }                                                                                              \
    INLINE_UPDATE(name, storage)

EXTREME_OF(keep_integer, integer, INTEGER, ORDER_OF)
EXTREME_OF(keep_real, real, REAL, real_compare)
EXTREME_OF(keep_wide, wide, WIDE, ORDER_OF)

FINISH(extreme_so_far)
{
    const Extreme *best = memory;
    return best->seen ? value_wide(best->wide) : NULL_VALUE;
}

/* A string reuses its bytes, so that sorted input does not fill the arena. */
ADD_ROW(keep_value)
{
    Extreme *best = memory;
    const Type *type = site->call->type;
    if (best->seen && (site->call->variant < 0 ? value_compare_nulls_last : value_compare)(
                          type, args[0], extreme_so_far(site, best)) != site->call->variant)
        return;
    best->seen = true;
    if (type->storage != STORAGE_STRING) {
        best->wide = value_copy(site->eval->state_arena, type, args[0]).wide;
        return;
    }
    Str text = args[0].string;
    if (text.length >= best->capacity) {
        best->capacity = 2 * text.length + 1;
        best->string.data = arena_alloc_raw(site->eval->state_arena, best->capacity);
    }
    if (text.length)
        memcpy((char *)best->string.data, text.data, text.length);
    best->string.length = text.length;
}
UPDATE(keep_value)

MERGE(merge_extremes)
{
    Value other = extreme_so_far(site, (void *)from);
    if (!other.is_null)
        keep_value(site, into, &other);
}

FINISH(finish_extreme)
{
    Value best = extreme_so_far(site, memory);
    return site->call->type->storage == STORAGE_STRING
               ? value_copy(site->eval->arena, site->call->type, best)
               : best;
}

static bool extreme_rule(Resolver *r)
{
    static const Aggregate by_storage[] = {
        [STORAGE_INTEGER] = {sizeof(Extreme), keep_integer_rows, merge_extremes, finish_extreme},
        [STORAGE_REAL] = {sizeof(Extreme), keep_real_rows, merge_extremes, finish_extreme},
        [STORAGE_WIDE] = {sizeof(Extreme), keep_wide_rows, merge_extremes, finish_extreme},
        [STORAGE_STRING] = {sizeof(Extreme), keep_value_rows, merge_extremes, finish_extreme},
    };
    if (type_contains(arg_type(r, 0), TYPE_MAP) && !r->request->rewritten)
        return refuse_type(r, 0, "a value that can be ordered");
    r->call->aggregate = &by_storage[MIN(arg_type(r, 0)->storage, STORAGE_STRING)];
    return true;
}

#define SUMMABLE "number|text|timestamp"
enum { PICKS_ONE = STRICT | FUNCTION_IGNORES_DUPLICATES };

static const Function functions[] = {
    AGGREGATE("sum", HIVE_ALL, STRICT, "? <- " SUMMABLE, NULL, "sum(x): the total",
              .rule = sum_rule, .id = FN_SUM, .variant = SUM),
    AGGREGATE("count", HIVE_ALL, 0, "bigint <- [any...", &counter,
              "count(x): the number of rows where x is not NULL; count(*) counts all",
              .rule = count_rule, .id = FN_COUNT),
    AGGREGATE("avg", HIVE_ALL, STRICT, "? <- " SUMMABLE, NULL, "avg(x): the mean", .rule = sum_rule,
              .id = FN_AVG, .variant = AVERAGE),
    AGGREGATE("min", HIVE_ALL, PICKS_ONE, "$1 <- any", NULL, "min(x): the smallest value",
              .rule = extreme_rule, .id = FN_MIN, .variant = -1),
    AGGREGATE("max", HIVE_ALL, PICKS_ONE, "$1 <- any", NULL, "max(x): the largest value",
              .rule = extreme_rule, .id = FN_MAX, .variant = 1),
    AGGREGATE("$sum0", HIVE_ALL, STRICT, "? <- " SUMMABLE, NULL,
              "$sum0(x): the total, or 0 of no values", .rule = sum_rule, .variant = SUM_OR_ZERO),
};
DEFINE_FAMILY(aggregate, functions);
