/* Percentiles and histograms. The exact percentiles keep every value. The approximate ones keep
 * Ben-Haim and Tom-Tov's histogram: when there are too many bins, the two nearest merge.
 * That costs a pass over the bins for each value, so a long input is merged in bulk instead. */
#include <math.h>
#include <stdlib.h>

#include "analyzer/functions/family.h"
#include "analyzer/functions/java_random.h"
#include "ast/base/bisect.h"

enum { DEFAULT_BINS = 10000, TIE_SEED = 31183, MOST_STEPS_ONE_BY_ONE = 100000000 };

typedef struct Bin {
    double x, count;
} Bin;

typedef struct Distribution {
    VEC(Bin) bins;
    Value fractions; /* one, or an array */
    int64_t bin_limit;
    uint64_t random;
    uint64_t steps; /* spent on merging pair by pair */
} Distribution;

/* Flags of the variant. */
enum { DISCRETE = 1, APPROXIMATE = 2, FRACTION_FIRST = 4, DESCENDING = 8, HISTOGRAM = 16 };

static int compare_bins(const void *a, const void *b)
{
    return real_compare(((const Bin *)a)->x, ((const Bin *)b)->x);
}

static void sort_bins(Distribution *d)
{
    if (d->bins.count)
        qsort(d->bins.items, d->bins.count, sizeof(Bin), compare_bins);
}

static bool is_in_bulk(const Distribution *d)
{
    return d->steps > MOST_STEPS_ONE_BY_ONE;
}

static Bin merged(Bin a, Bin b)
{
    double count = a.count + b.count;
    return (Bin){a.x * (a.count / count) + b.x / count * b.count, count};
}

static void merge_nearest(Distribution *d)
{
    d->steps += d->bins.count;
    Bin *bins = d->bins.items;
    uint32_t at = 0, ties = 1;
    for (uint32_t i = 1; i + 1 < d->bins.count; i++) {
        double gap = bins[i + 1].x - bins[i].x, least = bins[at + 1].x - bins[at].x;
        if (gap < least)
            ties = 1;
        if (gap < least || (gap == least && java_random_double(&d->random) <= 1.0 / ++ties))
            at = i;
    }
    bins[at] = merged(bins[at], bins[at + 1]);
    memmove(&bins[at + 1], &bins[at + 2], (--d->bins.count - at - 1) * sizeof(Bin));
}

/* Merges the pairs whose gaps are among the smallest, as a sample of the gaps tells. */
static void merge_near_pairs(Distribution *d)
{
    enum { SAMPLES = 64 };
    Bin *bins = d->bins.items, gaps[SAMPLES];
    size_t count = d->bins.count, excess = count - (size_t)d->bin_limit, kept = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        size_t at = i * (count - 1) / SAMPLES;
        gaps[i] = (Bin){bins[at + 1].x - bins[at].x, 0};
    }
    qsort(gaps, SAMPLES, sizeof *gaps, compare_bins);
    double widest = gaps[excess * SAMPLES / count].x;
    for (size_t i = 0; i < count; i++) {
        bool merges = excess && i + 1 < count && !(bins[i + 1].x - bins[i].x > widest);
        bins[kept++] = merges ? merged(bins[i], bins[i + 1]) : bins[i];
        i += merges;
        excess -= merges;
    }
    d->bins.count = (uint32_t)kept;
}

/* Equal bins join, so that the result does not depend on how the rows were shared out. */
static void settle_histogram(Distribution *d)
{
    sort_bins(d);
    uint32_t kept = 0;
    VEC_FOREACH (bin, d->bins) {
        if (kept && d->bins.items[kept - 1].x == bin->x)
            d->bins.items[kept - 1].count += bin->count;
        else
            d->bins.items[kept++] = *bin;
    }
    for (d->bins.count = kept; d->bins.count > d->bin_limit;)
        (is_in_bulk(d) ? merge_near_pairs : merge_nearest)(d);
}

static void add_to_histogram(Arena *arena, Distribution *d, double x)
{
    if (is_in_bulk(d)) {
        vec_push(arena, &d->bins, (Bin){x, 1});
        if (d->bins.count / 2 >= d->bin_limit)
            settle_histogram(d);
        return;
    }
    size_t low = BISECT(i, 0, d->bins.count, d->bins.items[i].x < x);
    if (low < d->bins.count && d->bins.items[low].x == x) {
        d->bins.items[low].count++;
        return;
    }
    vec_push(arena, &d->bins, (Bin){0});
    memmove(&d->bins.items[low + 1], &d->bins.items[low], (d->bins.count - low - 1) * sizeof(Bin));
    d->bins.items[low] = (Bin){x, 1};
    if (d->bins.count > d->bin_limit)
        merge_nearest(d);
}

static ValueList fraction_list(const Type *type, const Value *fractions)
{
    return type->kind == TYPE_ARRAY ? fractions->list : (ValueList){fractions, 1};
}

/* The first row gives the fractions and the number of bins. */
static bool start(CallSite *site, Distribution *d, const Value *args)
{
    const BoundCall *call = site->call;
    d->random = java_random_seed(TIE_SEED);
    d->bin_limit =
        call->variant & HISTOGRAM || call->count > 2 ? args[call->count - 1].integer : DEFAULT_BINS;
    if (d->bin_limit < 2)
        eval_fail(site->eval, "`%s` needs at least 2 bins", call->function->name.data);
    if (call->variant & HISTOGRAM)
        return d->bin_limit >= 2;
    d->fractions =
        value_copy(site->eval->state_arena, call->type, args[!(call->variant & FRACTION_FIRST)]);
    ValueList fractions = fraction_list(call->type, &d->fractions);
    for (size_t i = 0; i < fractions.count; i++)
        if (fractions.items[i].is_null ||
            !(fractions.items[i].real >= 0 && fractions.items[i].real <= 1))
            eval_fail(site->eval, "the fraction for `%s` must be from 0 to 1",
                      call->function->name.data);
    return !site->eval->error;
}

ADD_ROW(add_value)
{
    Distribution *d = memory;
    const Value *value = &args[(site->call->variant & FRACTION_FIRST) != 0];
    double x = site->call->params[value - args]->storage == STORAGE_REAL ? value->real
                                                                         : (double)value->integer;
    if (!d->bins.count && !start(site, d, args))
        return;
    if (site->call->variant & APPROXIMATE)
        add_to_histogram(site->eval->state_arena, d, x);
    else
        vec_push(site->eval->state_arena, &d->bins, (Bin){x, 1});
}
UPDATE(add_value)

MERGE(merge_distributions)
{
    Distribution *d = into;
    const Distribution *more = from;
    if (!d->bins.count)
        *d = (Distribution){
            .fractions = more->fractions, .bin_limit = more->bin_limit, .random = more->random};
    VEC_FOREACH (bin, more->bins)
        vec_push(site->eval->state_arena, &d->bins, *bin);
    d->steps = d->steps > more->steps ? d->steps : more->steps;
    if (site->call->variant & APPROXIMATE)
        settle_histogram(d);
}

static double exact_percentile(const Distribution *d, int variant, double fraction)
{
    size_t last = d->bins.count - 1;
    double position = (double)last * fraction, below = floor(position), above = ceil(position);
    double low = d->bins.items[variant & DESCENDING ? last - (size_t)below : (size_t)below].x;
    double high = d->bins.items[variant & DESCENDING ? last - (size_t)above : (size_t)above].x;
    return variant & DISCRETE || low == high ? high
                                             : (above - position) * low + (position - below) * high;
}

static double approximate_percentile(const Distribution *d, double fraction)
{
    const Bin *bins = d->bins.items;
    double total = 0, before = 0;
    uint32_t i = 0;
    VEC_FOREACH (bin, d->bins)
        total += bin->count;
    for (; i + 1 < d->bins.count && (before + bins[i].count) / total < fraction; i++)
        before += bins[i].count;
    return i ? bins[i - 1].x +
                   (fraction * total - before) * (bins[i].x - bins[i - 1].x) / bins[i].count
             : bins[0].x;
}

FINISH(finish_percentiles)
{
    Distribution *d = memory;
    int variant = site->call->variant;
    if (!d->bins.count)
        return NULL_VALUE;
    (variant & APPROXIMATE ? settle_histogram : sort_bins)(d);
    ValueList fractions = fraction_list(site->call->type, &d->fractions);
    Value *results = new_values(site, fractions.count);
    for (size_t i = 0; i < fractions.count; i++) {
        double fraction = fractions.items[i].real;
        results[i] = value_real(variant & APPROXIMATE ? approximate_percentile(d, fraction)
                                                      : exact_percentile(d, variant, fraction));
    }
    return site->call->type->kind == TYPE_ARRAY ? value_list(results, fractions.count) : results[0];
}

FINISH(finish_histogram)
{
    Distribution *d = memory;
    settle_histogram(d);
    size_t count = d->bins.count;
    Value *bins = new_values(site, 3 * count), *fields = bins + count;
    for (size_t i = 0; i < count; i++) {
        fields[2 * i] = value_real(d->bins.items[i].x);
        fields[2 * i + 1] = value_real(d->bins.items[i].count);
        bins[i] = value_list(&fields[2 * i], 2);
    }
    return count ? value_list(bins, count) : NULL_VALUE;
}

static const Aggregate percentiles = {sizeof(Distribution), add_value_rows, merge_distributions,
                                      finish_percentiles};
static const Aggregate histogram = {sizeof(Distribution), add_value_rows, merge_distributions,
                                    finish_histogram};

static bool fraction_rule(Resolver *r, uint32_t index)
{
    const Type *type = arg_type(r, index);
    bool several = type->kind == TYPE_ARRAY;
    const Type *fraction = several ? type_element(type) : type;
    if (!type_is_numeric(fraction) || (r->call->variant & APPROXIMATE && type_is_integer(fraction)))
        return refuse_type(r, index, "a fraction or an array of fractions");
    return returns(r, r->params[index] = several ? type_array(r->cx->arena, T_DOUBLE) : T_DOUBLE);
}

static bool exact_rule(Resolver *r)
{
    r->call->variant = 0;
    return true;
}

static bool approximate_rule(Resolver *r)
{
    return fraction_rule(r, 1);
}

static bool ordered_rule(Resolver *r)
{
    uint32_t value = r->request->order_count;
    if (value > 1)
        return refuse(r, DIAG_CALL_REFUSED, WHOLE_CALL, "%s takes one key in WITHIN GROUP",
                      resolver_name(r));
    if (value)
        r->call->variant |= FRACTION_FIRST | (r->request->descending[0] ? DESCENDING : 0);
    if (!type_is_numeric(arg_type(r, value)) && arg_type(r, value)->kind != TYPE_VOID)
        return refuse_type(r, value, "a number");
    r->params[value] = T_DOUBLE;
    return fraction_rule(r, !value);
}

enum { ORDERED = STRICT | FUNCTION_WITHIN_GROUP | FUNCTION_NO_FRAME };

static const Function functions[] = {
    AGGREGATE("percentile", HIVE_ALL, STRICT,
              "double(bigint,double) array<double>(bigint,array<double>)", &percentiles,
              "percentile(integer, fraction or fractions): the exact percentile, between two "
              "values if need be",
              .rule = exact_rule),
    AGGREGATE("percentile_approx", HIVE_ALL, STRICT, "? <- number|timestamp>double any! [integer!",
              &percentiles,
              "percentile_approx(x, fraction or fractions[, bins]): a percentile estimated from a "
              "histogram",
              .rule = approximate_rule, .variant = APPROXIMATE),
    AGGREGATE("percentile_cont", HIVE_4, ORDERED, "? <- any any", &percentiles,
              "percentile_cont(fraction) WITHIN GROUP (ORDER BY x): the percentile, between two "
              "values if need be",
              .rule = ordered_rule),
    AGGREGATE("percentile_disc", HIVE_4, ORDERED, "? <- any any", &percentiles,
              "percentile_disc(fraction) WITHIN GROUP (ORDER BY x): the first value at or past the "
              "percentile",
              .rule = ordered_rule, .variant = DISCRETE),
    AGGREGATE("histogram_numeric", HIVE_ALL, STRICT,
              "array<struct<x:double,y:double>> <- number|timestamp>double int", &histogram,
              "histogram_numeric(x, bins): the centres and heights of a histogram's bins",
              .variant = APPROXIMATE | HISTOGRAM),
};
DEFINE_FAMILY(percentile, functions);
