/* Variance, covariance, correlation and regression. The running updates are Welford's, in the
 * order of operations that gives Hive's last digits. */
#include <math.h>

#include "analyzer/functions/family.h"

typedef struct Spread {
    double count, sum, squares; /* squares: of the distances from the mean */
} Spread;

ADD_ROW(add_to_spread)
{
    Spread *spread = memory;
    spread->count++;
    spread->sum += args[0].real;
    if (spread->count > 1) {
        double distance = spread->count * args[0].real - spread->sum;
        spread->squares += distance * distance / (spread->count * (spread->count - 1));
    }
}
INLINE_UPDATE(add_to_spread, REAL)

MERGE(merge_spreads)
{
    Spread *a = into;
    const Spread *b = from;
    if (a->count == 0 || b->count == 0) {
        *a = a->count == 0 ? *b : *a;
        return;
    }
    double distance = b->count / a->count * a->sum - b->sum;
    a->squares += b->squares + a->count / b->count / (a->count + b->count) * distance * distance;
    a->count += b->count;
    a->sum += b->sum;
}

enum { OF_SAMPLE = 1, ROOT = 2 };

FINISH(finish_spread)
{
    const Spread *spread = memory;
    double freedom = spread->count - (site->call->variant & OF_SAMPLE);
    if (spread->count == 1 && site_has(site, BEHAVIOUR_SAMPLE_OF_ONE_HAS_NO_SPREAD))
        return value_real(0);
    if (freedom <= 0)
        return NULL_VALUE;
    return value_real(site->call->variant & ROOT ? sqrt(spread->squares / freedom)
                                                 : spread->squares / freedom);
}

static const Aggregate spread = {sizeof(Spread), add_to_spread_rows, merge_spreads, finish_spread};

/* Of pairs (y, x). */
typedef struct Pairs {
    Spread of[2];
    double means[2], squares[2], products;
} Pairs;

ADD_ROW(add_pair)
{
    Pairs *pairs = memory;
    double distances[2];
    for (int i = 0; i < 2; i++) {
        add_to_spread(site, &pairs->of[i], &args[i]);
        distances[i] = args[i].real - pairs->means[i];
        pairs->means[i] += distances[i] / pairs->of[i].count;
        pairs->squares[i] += distances[i] * (args[i].real - pairs->means[i]);
    }
    pairs->products += distances[0] * (args[1].real - pairs->means[1]);
}
UPDATE(add_pair)

MERGE(merge_pairs)
{
    Pairs *a = into;
    const Pairs *b = from;
    double m = a->of[0].count, n = b->of[0].count, distances[2];
    if (m == 0 || n == 0) {
        *a = m == 0 ? *b : *a;
        return;
    }
    for (int i = 0; i < 2; i++) {
        merge_spreads(site, &a->of[i], &b->of[i]);
        distances[i] = a->means[i] - b->means[i];
        a->means[i] = (a->means[i] * m + b->means[i] * n) / (m + n);
        a->squares[i] += b->squares[i] + distances[i] * distances[i] * m * n / (m + n);
    }
    a->products += b->products + distances[0] * distances[1] * (m * n / (m + n));
}

typedef enum {
    COVAR_POP,
    COVAR_SAMP,
    CORR,
    COUNT,
    SLOPE,
    INTERCEPT,
    R2,
    SXX,
    SYY,
    SXY
} PairStatistic;

static Value ratio(double dividend, double divisor)
{
    return divisor == 0 ? NULL_VALUE : value_real(dividend / divisor);
}

FINISH(finish_pairs)
{
    const Pairs *pairs = memory;
    double count = pairs->of[0].count, yy = pairs->squares[0], xx = pairs->squares[1],
           xy = pairs->products;
    PairStatistic statistic = site->call->variant;
    if (count == 0 && statistic != COUNT)
        return NULL_VALUE;
    switch (statistic) {
    case COVAR_POP:
        return ratio(xy, count);
    case COVAR_SAMP:
        return ratio(xy, count - 1);
    case CORR:
        return xx == 0 ? NULL_VALUE : ratio(xy / sqrt(xx), sqrt(yy));
    case COUNT:
        return value_integer((int64_t)count);
    case SLOPE:
        return ratio(xy, xx);
    case INTERCEPT:
        return xx == 0 ? NULL_VALUE : value_real(pairs->means[0] - xy / xx * pairs->means[1]);
    case R2:
        return yy == 0 && xx != 0 ? value_real(1) : ratio(xy * xy / yy, xx);
    case SXX:
    case SYY:
        return value_real(pairs->of[statistic == SXX].squares);
    case SXY:
        break;
    }
    return value_real(xy);
}

static const Aggregate paired = {sizeof(Pairs), add_pair_rows, merge_pairs, finish_pairs};

/* regr_avgx and regr_avgy are avg of one argument, over the rows that have both. The variant
 * tells which, and the call's data is the bound avg. */

static CallSite average_site(const CallSite *site)
{
    return (CallSite){site->eval, site->call->data, NULL};
}

ADD_ROW(add_to_average)
{
    CallSite inner = average_site(site);
    Vector value =
        vector_constant(site->eval->arena, inner.call->params[0], args[site->call->variant]);
    inner.call->aggregate->update(&inner, &value, 1, (char *[]){memory}, 0);
}
UPDATE(add_to_average)

MERGE(merge_averages)
{
    CallSite inner = average_site(site);
    inner.call->aggregate->merge(&inner, into, from);
}

FINISH(finish_average)
{
    CallSite inner = average_site(site);
    return inner.call->aggregate->finish(&inner, memory);
}

static bool paired_average_rule(Resolver *r)
{
    CallRequest request = {.function = function_get(FN_AVG),
                           .args = &r->args[r->call->variant],
                           .count = 1,
                           .span = r->request->span};
    const BoundCall *average = function_resolve(r->cx, &request);
    if (!average)
        return false;
    Aggregate kernels = {average->aggregate->state_size, add_to_average_rows, merge_averages,
                         finish_average};
    r->call->aggregate = arena_copy(r->cx->arena, &kernels, sizeof kernels);
    r->call->data = average;
    r->params[r->call->variant] = average->params[0];
    return returns(r, average->type);
}

#define SPREAD(name, variant_, meaning)                                                            \
    AGGREGATE(name, HIVE_ALL, STRICT, "double <- number|text|timestamp>double", &spread,           \
              name "(x): " meaning, .variant = (variant_))
#define PAIRED(name, result, statistic, meaning)                                                   \
    AGGREGATE(name, HIVE_ALL, STRICT,                                                              \
              result " <- number|timestamp>double number|timestamp>double", &paired,               \
              name "(y, x): " meaning, .variant = (statistic))
#define PAIRED_AVERAGE(name, index, meaning)                                                       \
    AGGREGATE(name, HIVE_ALL, STRICT, "? <- number|timestamp number|timestamp", NULL,              \
              name "(y, x): " meaning, .rule = paired_average_rule, .variant = (index))

static const Function functions[] = {
    SPREAD("stddev_samp", OF_SAMPLE | ROOT, "the standard deviation of a sample"),
    SPREAD("stddev_pop", ROOT, "the standard deviation of a population"),
    SPREAD("var_samp", OF_SAMPLE, "the variance of a sample"),
    SPREAD("var_pop", 0, "the variance of a population"),
    SYNONYM("std", HIVE_ALL, "stddev_pop"),
    SYNONYM("stddev", HIVE_ALL, "stddev_pop"),
    SYNONYM("variance", HIVE_ALL, "var_pop"),
    PAIRED("covar_pop", "double", COVAR_POP, "the covariance of a population"),
    PAIRED("covar_samp", "double", COVAR_SAMP, "the covariance of a sample"),
    PAIRED("corr", "double", CORR, "Pearson's correlation"),
    PAIRED("regr_count", "bigint", COUNT, "the number of rows that have both values"),
    PAIRED("regr_slope", "double", SLOPE, "the slope of the least-squares line"),
    PAIRED("regr_intercept", "double", INTERCEPT, "where the least-squares line meets x = 0"),
    PAIRED("regr_r2", "double", R2, "the share of y's variance that the line explains"),
    PAIRED("regr_sxx", "double", SXX, "the sum of x's squared distances from its mean"),
    PAIRED("regr_syy", "double", SYY, "the sum of y's squared distances from its mean"),
    PAIRED("regr_sxy", "double", SXY, "the sum of the products of both distances from their means"),
    PAIRED_AVERAGE("regr_avgx", 1, "the mean of x over the rows that have both values"),
    PAIRED_AVERAGE("regr_avgy", 0, "the mean of y over the rows that have both values"),
};
DEFINE_FAMILY(statistics, functions);
