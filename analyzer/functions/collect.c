/* Aggregates that keep their values: collect_list, collect_set and approx_distinct. */
#include "analyzer/functions/family.h"
#include "analyzer/types/value_set.h"

/* A list uses only the set's `values`. */
enum { LIST, SET, DISTINCT_COUNT };

static void keep(CallSite *site, ValueSet *set, Value value)
{
    if (site->call->variant == LIST)
        vec_push(site->eval->state_arena, &set->values, value);
    else
        value_set_add(site->eval->state_arena, set, site->call->params[0], value);
}

ADD_ROW(collect)
{
    const Type *type = site->call->params[0];
    if (value_set_find(memory, type, args[0]) < 0)
        keep(site, memory, value_copy(site->eval->state_arena, type, args[0]));
}
UPDATE(collect)

MERGE(merge_collections)
{
    VEC_FOREACH (value, ((const ValueSet *)from)->values)
        keep(site, into, *value);
}

FINISH(finish_collection)
{
    const ValueSet *set = memory;
    return site->call->variant == DISTINCT_COUNT ? value_integer(set->values.count)
                                                 : value_list(set->values.items, set->values.count);
}

static const Aggregate collector = {sizeof(ValueSet), collect_rows, merge_collections,
                                    finish_collection};

static bool collect_rule(Resolver *r)
{
    return returns(r, type_array(r->cx->arena, arg_type(r, 0)));
}

#define COLLECTS "? <- primitive|array|map|struct"

static const Function functions[] = {
    AGGREGATE("collect_list", HIVE_ALL, STRICT, COLLECTS, &collector,
              "collect_list(x): an array of the values that are not NULL", .rule = collect_rule,
              .variant = LIST),
    AGGREGATE("collect_set", HIVE_ALL, STRICT | FUNCTION_IGNORES_DUPLICATES, COLLECTS, &collector,
              "collect_set(x): an array of the distinct values that are not NULL",
              .rule = collect_rule, .variant = SET),
    AGGREGATE("approx_distinct", HIVE_4, STRICT | FUNCTION_IGNORES_DUPLICATES,
              "bigint <- primitive|struct", &collector,
              "approx_distinct(x): the number of distinct values, which Hive estimates",
              .variant = DISTINCT_COUNT),
};
DEFINE_FAMILY(collect, functions);
