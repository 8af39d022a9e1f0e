/* The signatures of functions that run only inside Hive: those that call Java, build sketches in
 * a library's own format, or serve Hive's machinery. */
#include "analyzer/functions/family.h"

enum { FOREIGN = FUNCTION_NOT_RUNNABLE, PLAIN = FOREIGN | PLAIN_TYPE | PLAIN_COUNT };

/* The result of a method of the value's Java class, where its name tells. */
static bool method_rule(Resolver *r)
{
    static const struct {
        const char *names;
        const Type *result;
    } methods[] = {
        {" toString toLowerCase toUpperCase trim substring concat replace replaceAll replaceFirst "
         "toHexString ",
         T_STRING},
        {" intValue length indexOf lastIndexOf compareTo compareToIgnoreCase getYear getMonth "
         "getDay getHours getMinutes getSeconds getNanos ",
         T_INT},
        {" isEmpty contains startsWith endsWith equals equalsIgnoreCase matches isNaN isInfinite "
         "booleanValue ",
         T_BOOLEAN},
        {" longValue getTime toEpochMilli toEpochSecond ", T_BIGINT},
        {" byteValue ", T_TINYINT},
        {" shortValue ", T_SMALLINT},
        {" floatValue ", T_FLOAT},
        {" doubleValue ", T_DOUBLE},
    };
    Str name = arg_value(r, 1) ? arg_value(r, 1)->string : STR("");
    if (str_equal(name, STR("hashCode")) && r->count == 2)
        return refuse(r, DIAG_ARGUMENT_TYPE, 1, "`reflect2` will not call hashCode; use hash()");
    const char *word = str_format(r->cx->arena, " %.*s ", STR_ARG(name)).data;
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strstr(methods[i].names, word))
            return returns(r, methods[i].result);
    return true;
}

static bool not_callable_rule(Resolver *r)
{
    return refuse(r, DIAG_CALL_REFUSED, WHOLE_CALL, "%s cannot be called like this",
                  resolver_name(r));
}

#define NOT_CALLABLE(name, versions, meaning)                                                      \
    SCALAR(name, versions, FOREIGN, NULL, NULL, name meaning, .rule = not_callable_rule)
#define PASSES_ROWS(name) NOT_CALLABLE(name, HIVE_ALL, "(ON table …), in FROM: the rows unchanged")

#define OF_SKETCH(name, signature, meaning)                                                        \
    SCALAR("ds_" name, HIVE_4, PLAIN, signature, NULL, "ds_" name "(sketch, …): " meaning)
#define SKETCH(kind, signature, meaning)                                                           \
    AGGREGATE("ds_" kind "_sketch", HIVE_4, FOREIGN, "binary <- " signature, NULL,                 \
              "ds_" kind "_sketch(x, …): a sketch of " meaning),                                   \
        AGGREGATE("ds_" kind "_union", HIVE_4, FOREIGN, "binary <- binary [number...", NULL,       \
                  "ds_" kind "_union(sketch, …): the sketches merged")
#define COUNTING(kind)                                                                             \
    SKETCH(kind, "primitive [primitive!...", "the distinct values"),                               \
        OF_SKETCH(kind "_estimate", "double(binary) double(binary,bigint)",                        \
                  "the number of distinct values"),                                                \
        OF_SKETCH(kind "_union_f", "binary <- binary|null binary|null [primitive...",              \
                  "two sketches merged")
#define DESCRIBED(kind)                                                                            \
    OF_SKETCH(kind "_stringify", "string(binary) string(binary,bigint)", "a summary in words")
#define BOUNDED(kind)                                                                              \
    OF_SKETCH(kind "_estimate_bounds", "array<double> <- binary|null [integer...",                 \
              "the estimate and its bounds")
#define QUANTILES(kind, input, type)                                                               \
    SKETCH(kind, input " [int", "the distribution"), DESCRIBED(kind),                              \
        OF_SKETCH(kind "_n", "bigint(binary)", "how many values it has seen"),                     \
        OF_SKETCH(kind "_cdf", "array<double> <- binary|null [number|text...",                     \
                  "the share of values below each point"),                                         \
        OF_SKETCH(kind "_pmf", "array<double> <- binary|null [number|text...",                     \
                  "the share of values between the points"),                                       \
        OF_SKETCH(kind "_quantile", type "(binary,double)", "the value at a fraction"),            \
        OF_SKETCH(kind "_quantiles", "array<" type "> <- binary|null [number|text...",             \
                  "the values at several fractions")

static const Function functions[] = {
    SCALAR("reflect", HIVE_ALL, FOREIGN | FUNCTION_RANDOM, "string <- string string [primitive...",
           NULL, "reflect(class, method, …): the result of a Java method, as a string"),
    SYNONYM("java_method", HIVE_ALL, "reflect"),
    SCALAR("reflect2", HIVE_ALL, FOREIGN, "? <- primitive string! [primitive...", NULL,
           "reflect2(x, method, …): the result of a method of x's Java class", .rule = method_rule),

    COUNTING("hll"),
    DESCRIBED("hll"),
    BOUNDED("hll"),
    COUNTING("cpc"),
    DESCRIBED("cpc"),
    BOUNDED("cpc"),
    COUNTING("theta"),
    AGGREGATE("ds_theta_intersect", HIVE_4, FOREIGN, "binary <- binary [integer", NULL,
              "ds_theta_intersect(sketch): what all the sketches share"),
    OF_SKETCH("theta_intersect_f", "binary(binary,binary) binary(binary,binary,bigint)",
              "what two sketches share"),
    OF_SKETCH("theta_exclude", "binary(binary,binary) binary(binary,binary,bigint)",
              "the first sketch without the second"),
    QUANTILES("kll", "float", "float"),
    OF_SKETCH("kll_rank", "double(binary,float)", "the share of values below one"),
    QUANTILES("quantile_doubles", "double", "double"),
    OF_SKETCH("quantile_doubles_k", "int(binary)", "its size"),
    QUANTILES("quantile_strings", "primitive", "string"),
    OF_SKETCH("quantile_strings_k", "int(binary)", "its size"),
    SKETCH("freq", "primitive int", "the commonest values"),
    TABLE("ds_freq_frequent_items", HIVE_4, FOREIGN,
          "struct<item:string,estimate:bigint,lower_bound:bigint,upper_bound:bigint> <- binary "
          "[string",
          NULL, "ds_freq_frequent_items(sketch[, error_type]): a row for each common value"),
    SKETCH("tuple_arrayofdouble", "primitive double [number...", "keys with numbers"),
    BOUNDED("tuple_arrayofdouble"),
    OF_SKETCH("tuple_arrayofdouble_estimate", "array<double>(binary)",
              "the number of keys and the sum of each column"),
    OF_SKETCH("tuple_arrayofdouble_means", "array<double>(binary)", "the mean of each column"),
    OF_SKETCH("tuple_arrayofdouble_variances", "array<double>(binary)",
              "the variance of each column"),
    OF_SKETCH("tuple_arrayofdouble_n_retained", "int(binary)", "how many keys it keeps"),
    OF_SKETCH("tuple_arrayofdouble_quantiles_sketch",
              "binary(binary) binary(binary,int) binary(binary,int,int)",
              "a sketch of one column's distribution"),
    OF_SKETCH("tuple_arrayofdouble_ttest", "array<double>(binary,binary)",
              "the p-values of a t-test on two sketches"),
    TABLE("ds_tuple_arrayofdouble_values", HIVE_4, FOREIGN,
          "struct<values:array<double>> <- binary", NULL,
          "ds_tuple_arrayofdouble_values(sketch): a row for each key that it keeps"),
    SKETCH("tuple_doublesummary", "primitive double [number...", "keys with a number"),
    OF_SKETCH("tuple_doublesummary_estimate", "array<double>(binary)",
              "the number of keys and their sum"),
    OF_SKETCH("tuple_doublesummary_percentile", "double(binary,double)",
              "a percentile of its numbers"),

    AGGREGATE("bloom_filter", HIVE_ALL, FOREIGN, "binary <- any...", NULL,
              "bloom_filter(x): a Bloom filter of the values"),
    SCALAR("in_bloom_filter", HIVE_ALL, FOREIGN, "boolean <- primitive binary", NULL,
           "in_bloom_filter(x, filter): whether the filter may hold x"),
    AGGREGATE("compute_stats", HIVE_UNTIL_3, FOREIGN, "? <- primitive primitive...", NULL,
              "compute_stats(x, …): a column's statistics, for ANALYZE"),
    AGGREGATE("compute_bit_vector_hll", HIVE_4, FOREIGN, "binary <- number|text|datetime", NULL,
              "compute_bit_vector_hll(x): a HyperLogLog sketch, for ANALYZE"),
    AGGREGATE("compute_bit_vector_fm", HIVE_4, FOREIGN, "binary <- number|text|datetime int", NULL,
              "compute_bit_vector_fm(x, vectors): a Flajolet-Martin sketch, for ANALYZE"),
    SCALAR("ndv_compute_bit_vector", HIVE_4, FOREIGN, "bigint <- binary", NULL,
           "ndv_compute_bit_vector(sketch): the number of distinct values in a sketch of ANALYZE"),
    AGGREGATE("ewah_bitmap", HIVE_2, FOREIGN, "array<bigint> <- integer", NULL,
              "ewah_bitmap(n): a compressed bitmap of the numbers"),
    SCALAR("ewah_bitmap_and", HIVE_2, FOREIGN, "array<bigint> <- array array", NULL,
           "ewah_bitmap_and(a, b): the bits set in both bitmaps"),
    SCALAR("ewah_bitmap_or", HIVE_2, FOREIGN, "array<bigint> <- array array", NULL,
           "ewah_bitmap_or(a, b): the bits set in either bitmap"),
    SCALAR("ewah_bitmap_empty", HIVE_2, FOREIGN, "boolean <- array", NULL,
           "ewah_bitmap_empty(bitmap): whether no bit is set"),

    SCALAR("current_groups", HIVE_FROM_3, FOREIGN, "array<string> <-", NULL,
           "current_groups(): the groups of the user"),
    SCALAR("current_authorizer", HIVE_FROM_3, FOREIGN, "string <-", NULL,
           "current_authorizer(): the class that checks privileges"),
    SCALAR("restrict_information_schema", HIVE_FROM_3, FOREIGN, "boolean <-", NULL,
           "restrict_information_schema(): whether privileges filter the information schema"),
    SCALAR("bucket_number", HIVE_4, FOREIGN, "string <- [any...", NULL,
           "bucket_number(): the bucket that a row is being written to"),
    SCALAR("validate_acid_sort_order", HIVE_4, FOREIGN, "bigint <- primitive primitive primitive",
           NULL, "validate_acid_sort_order(write, bucket, row): an error if rows are out of order"),
    SCALAR("exception_in_vertex_udf", HIVE_4, FOREIGN | FUNCTION_RANDOM,
           "bigint <- any text! [primitive!...", NULL,
           "exception_in_vertex_udf(x, vertex, …): makes a Tez task fail"),
    AGGREGATE("exception_in_vertex_udaf", HIVE_4, FOREIGN, "bigint <- text! [primitive!...", NULL,
              "exception_in_vertex_udaf(vertex, …): makes a Tez task fail"),
    TABLE("get_splits", HIVE_ALL, FOREIGN, "struct<split:binary> <- string int", NULL,
          "get_splits(query, n): a query's splits, for LLAP's clients"),
    TABLE("get_llap_splits", HIVE_4, FOREIGN, "struct<type:string,split:binary> <- string int",
          NULL, "get_llap_splits(query, n): a query's schema, plan and splits, for LLAP's clients"),
    TABLE("get_sql_schema", HIVE_4, FOREIGN, "struct<col_name:binary,col_type:binary> <- string",
          NULL, "get_sql_schema(query): a row for each column of a query"),

    NOT_CALLABLE("cast_format", HIVE_4, ": what CAST(x AS type FORMAT pattern) runs"),
    NOT_CALLABLE("toarray", HIVE_4, ": what CAST(NULL AS array<…>) runs"),
    NOT_CALLABLE("tomap", HIVE_4, ": what CAST(NULL AS map<…>) runs"),
    NOT_CALLABLE("tostruct", HIVE_4, ": what CAST(NULL AS struct<…>) runs"),
    NOT_CALLABLE("windowingtablefunction", HIVE_ALL, ": what OVER runs"),
    NOT_CALLABLE("matchpath", HIVE_ALL,
                 "(ON table …), in FROM: the runs of rows that fit a pattern"),
    PASSES_ROWS("noop"),
    PASSES_ROWS("noopstreaming"),
    PASSES_ROWS("noopwithmap"),
    PASSES_ROWS("noopwithmapstreaming"),
};
DEFINE_FAMILY(foreign, functions);
