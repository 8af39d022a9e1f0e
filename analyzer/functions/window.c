/* Window functions, which the interpreter computes, and ranks WITHIN GROUP, which are aggregates:
 * the rank that a row of given values would have among the group's rows. */
#include "analyzer/functions/family.h"
#include "analyzer/types/value_set.h"

typedef struct Ordering {
    const Type *key; /* a struct of the keys */
    const bool *descending, *nulls_first;
} Ordering;

typedef struct Standing {
    int64_t rows, before, ties;
    ValueSet distinct_before;
} Standing;

static int compare_key(const Ordering *ordering, uint32_t i, Value a, Value b)
{
    int order = value_compare(ordering->key->fields[i].type, a, b);
    /* Here DESC turns round the place of NULLs too. */
    bool reversed =
        ordering->descending[i] != ((a.is_null || b.is_null) && !ordering->nulls_first[i]);
    return reversed ? -order : order;
}

ADD_ROW(add_to_standing)
{
    Standing *standing = memory;
    const Ordering *ordering = site->call->data;
    uint32_t count = ordering->key->field_count;
    int order = 0;
    for (uint32_t i = 0; !order && i < count; i++)
        order = compare_key(ordering, i, args[count + i], args[i]);
    standing->rows++;
    standing->before += order < 0;
    standing->ties += order == 0;
    Value key = value_list(args + count, count);
    Arena *arena = site->eval->state_arena;
    if (order < 0 && site->call->function->id == FN_DENSE_RANK &&
        value_set_find(&standing->distinct_before, ordering->key, key) < 0)
        value_set_add(arena, &standing->distinct_before, ordering->key,
                      value_copy(arena, ordering->key, key));
}
UPDATE(add_to_standing)

MERGE(merge_standings)
{
    Standing *standing = into;
    const Standing *more = from;
    const Ordering *ordering = site->call->data;
    standing->rows += more->rows;
    standing->before += more->before;
    standing->ties += more->ties;
    VEC_FOREACH (key, more->distinct_before.values)
        value_set_add(site->eval->state_arena, &standing->distinct_before, ordering->key, *key);
}

FINISH(finish_standing)
{
    const Standing *standing = memory;
    switch (site->call->function->id) {
    case FN_RANK:
        return value_integer(standing->before + 1);
    case FN_DENSE_RANK:
        return value_integer(standing->distinct_before.values.count + 1);
    case FN_PERCENT_RANK:
        return value_real(standing->rows ? (double)standing->before / (double)standing->rows : 0);
    default:
        return value_real((double)(standing->before + standing->ties + 1) /
                          (double)(standing->rows + 1));
    }
}

static bool rank_rule(Resolver *r)
{
    static const Aggregate standing = {sizeof(Standing), add_to_standing_rows, merge_standings,
                                       finish_standing};
    const CallRequest *request = r->request;
    uint32_t count = request->order_count;
    if (!count)
        return !r->count ||
               refuse(r, DIAG_CALL_REFUSED, 0,
                      "%s takes no argument with OVER: it ranks by the window's ORDER BY",
                      resolver_name(r));
    if (r->count != 2 * count)
        return refuse(r, DIAG_CALL_REFUSED, WHOLE_CALL,
                      "%s needs one value for each key of WITHIN GROUP: %u, not %u",
                      resolver_name(r), count, r->count - count);
    Field *keys = NEW_ARRAY(r->cx, Field, count);
    for (uint32_t i = 0; i < count; i++) {
        const Type *common =
            type_common_for_comparison(r->cx, arg_type(r, i), arg_type(r, count + i));
        if (!common)
            return refuse_type(r, i, "comparable with its key");
        keys[i].type = r->params[i] = r->params[count + i] = common;
    }
    Arena *arena = r->cx->arena;
    Ordering ordering = {type_complex(arena, TYPE_STRUCT, keys, count),
                         arena_copy(arena, request->descending, count),
                         arena_copy(arena, request->nulls_first, count)};
    r->call->data = arena_copy(arena, &ordering, sizeof ordering);
    r->call->aggregate = &standing;
    return r->call->type->kind != TYPE_INT || returns(r, T_BIGINT);
}

static bool offset_rule(Resolver *r)
{
    if (r->count > 1 && (!arg_value(r, 1) || arg_value(r, 1)->integer < 0))
        return refuse(r, DIAG_CALL_REFUSED, 1, "the offset of %s must be 0 or more",
                      resolver_name(r));
    if (r->count < 3)
        return true;
    if (type_is_primitive(arg_type(r, 0))
            ? !type_is_primitive(arg_type(r, 2))
            : arg_type(r, 2)->kind != TYPE_VOID && arg_type(r, 2)->kind != arg_type(r, 0)->kind)
        return refuse_type(r, 2, "convertible to the first argument's type");
    r->params[2] = r->params[0];
    return true;
}

#define NTILE "ntile(n): which of n equal slices of the partition holds the row"
enum { RANKS = FUNCTION_NO_FRAME | FUNCTION_WITHIN_GROUP };

static const Function functions[] = {
    WINDOW("rank", HIVE_ALL, RANKS, "int <- [any...",
           "rank(): one more than the number of rows that sort before this one", .rule = rank_rule,
           .id = FN_RANK),
    WINDOW("dense_rank", HIVE_ALL, RANKS, "int <- [any...",
           "dense_rank(): the rank, without gaps after ties", .rule = rank_rule,
           .id = FN_DENSE_RANK),
    WINDOW("percent_rank", HIVE_ALL, RANKS, "double <- [any...",
           "percent_rank(): the rank, scaled from 0 to 1", .rule = rank_rule,
           .id = FN_PERCENT_RANK),
    WINDOW("cume_dist", HIVE_ALL, RANKS, "double <- [any...",
           "cume_dist(): the share of rows that sort before this one or with it", .rule = rank_rule,
           .id = FN_CUME_DIST),
    WINDOW("row_number", HIVE_ALL, FUNCTION_NO_FRAME, "int <-",
           "row_number(): the row's position in its partition, from 1", .id = FN_ROW_NUMBER),
    WINDOW("ntile", HIVE_UNTIL_3, FUNCTION_NO_FRAME, "int <- integer>int", NTILE, .id = FN_NTILE),
    WINDOW("ntile", HIVE_4, FUNCTION_NO_FRAME, "int <- int", NTILE, .id = FN_NTILE),
    WINDOW("lead", HIVE_ALL, FUNCTION_NO_FRAME, "$1 <- any [int! any",
           "lead(x[, n[, default]]): x of the row n places later", .rule = offset_rule,
           .id = FN_LEAD),
    WINDOW("lag", HIVE_ALL, FUNCTION_NO_FRAME, "$1 <- any [int! any",
           "lag(x[, n[, default]]): x of the row n places earlier", .rule = offset_rule,
           .id = FN_LAG),
    WINDOW("first_value", HIVE_ALL, FUNCTION_NULL_TREATMENT, "$1 <- any [boolean",
           "first_value(x[, skip_nulls]): x of the frame's first row", .id = FN_FIRST_VALUE),
    WINDOW("last_value", HIVE_ALL, FUNCTION_NULL_TREATMENT, "$1 <- any [boolean",
           "last_value(x[, skip_nulls]): x of the frame's last row", .id = FN_LAST_VALUE),
};
DEFINE_FAMILY(window, functions);
