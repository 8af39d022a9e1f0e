/* IN with a list of values. */
#include "analyzer/functions/family.h"
#include "analyzer/types/value_set.h"

/* Up to this many integers or strings, comparing with each beats hashing. */
enum { SHORT_LIST = 12 };

KERNEL(in_values)
{
    bool saw_null = false;
    if (args[0].is_null)
        return NULL_VALUE;
    for (uint32_t i = 1; i < site->call->count; i++) {
        if (value_equal(site->call->params[0], args[0], args[i]))
            return value_boolean(true);
        saw_null |= args[i].is_null;
    }
    return saw_null ? NULL_VALUE : value_boolean(false);
}

typedef struct ConstantList {
    ValueSet set;
    bool has_null;
} ConstantList;

static const ConstantList *constant_list(CallSite *site, const Vector *args)
{
    if (site->state)
        return site->state;
    ConstantList *list = site_state(site, sizeof *list);
    const Type *type = site->call->params[0];
    Arena *arena = site->eval->state_arena;
    for (uint32_t i = 1; i < site->call->count; i++) {
        Value item = vector_get(&args[i], type->storage, 0);
        list->has_null |= item.is_null;
        if (!item.is_null)
            value_set_add(arena, &list->set, type, value_copy(arena, type, item));
    }
    return list;
}

static void find_integers(const ValueSet *set, const int64_t *column, size_t rows, int64_t *found)
{
    for (uint32_t i = 0; i < set->values.count; i++) {
        int64_t item = set->values.items[i].integer;
        for (size_t row = 0; row < rows; row++)
            found[row] |= column[row] == item;
    }
}

ALWAYS_INLINE bool find_string(const ValueSet *set, Str text)
{
    for (uint32_t i = 0; i < set->values.count; i++) {
        Str item = set->values.items[i].string;
        if (item.length == text.length &&
            (!item.length || (item.data[0] == text.data[0] && str_equal(item, text))))
            return true;
    }
    return false;
}

/* Used only if every item was a constant when the call was resolved. */
static Vector in_constants(CallSite *site, const Vector *args, size_t rows)
{
    const ConstantList *list = constant_list(site, args);
    const Type *type = site->call->params[0];
    const Vector column = args[0];
    Vector out = {.integers = ARENA_ARRAY(site->eval->arena, int64_t, rows), .nulls = column.nulls};
    bool is_short = list->set.values.count <= SHORT_LIST;
    if (is_short && type->storage == STORAGE_INTEGER) {
        find_integers(&list->set, column.integers, rows, out.integers);
    } else {
        for (size_t row = 0; row < rows; row++) {
            if (column.nulls && column.nulls[row])
                continue;
            out.integers[row] = is_short && type->storage == STORAGE_STRING
                                    ? find_string(&list->set, column.strings[row])
                                    : value_set_find(&list->set, type,
                                                     vector_get(&column, type->storage, row)) >= 0;
        }
    }
    if (list->has_null) {
        out.nulls = arena_alloc_raw(site->eval->arena, rows);
        for (size_t row = 0; row < rows; row++)
            out.nulls[row] = !out.integers[row] || vector_is_null(&column, row);
    }
    return out;
}

/* Rows of values are matched by position, whatever their fields are called. */
static const Type *with_names_of(Resolver *r, const Type *item, const Type *row)
{
    if (item->kind != TYPE_STRUCT || row->kind != TYPE_STRUCT ||
        item->field_count != row->field_count)
        return item;
    Field *fields = NEW_ARRAY(r->cx, Field, row->field_count);
    for (uint32_t i = 0; i < row->field_count; i++)
        fields[i] = (Field){row->fields[i].name, item->fields[i].type};
    return type_complex(r->cx->arena, TYPE_STRUCT, fields, row->field_count);
}

/* The type in which the first argument is compared with this item, and with those before it.
 * `shared` is the type that they have in common as in CASE. */
static const Type *widen_for_item(Resolver *r, uint32_t i, const Type *so_far, const Type **shared)
{
    const Type *value = arg_type(r, 0), *item = with_names_of(r, arg_type(r, i), value);
    if (constant_adapts(r->cx, &r->args[i], &r->args[0]))
        item = value;
    if (!ctx_has(r->cx, BEHAVIOUR_IN_COMPARES_WITH_EQUALS) && !r->request->rewritten) {
        *shared = type_common(r->cx, item, *shared);
        if (!*shared || !ctx_has(r->cx, BEHAVIOUR_IN_RUNS_AS_EQUALS))
            return *shared;
    }
    const Type *pair = type_common_for_comparison(r->cx, value, item);
    if (pair && type_is_numeric(pair) && pair != so_far)
        check_timestamp_conversion(r, type_is_datetime(value) ? 0 : i, pair);
    return !pair || pair == so_far ? pair : widen_comparison(r, so_far, pair);
}

static bool in_rule(Resolver *r)
{
    const Type *common = T_VOID, *shared = arg_type(r, 0);
    bool constant = true;
    for (uint32_t i = 1; i < r->count; i++) {
        common = widen_for_item(r, i, common, &shared);
        if (!common)
            return refuse(r, DIAG_WRONG_ARGUMENTS, i, "`IN` cannot compare %s with this %s",
                          arg_type_name(r, 0), arg_type_name(r, i));
        constant &= r->args[i].constant != NULL;
    }
    convert_all(r, common);
    r->call->batch = constant ? in_constants : NULL;
    return true;
}

static const Function functions[] = {
    SCALAR("in", HIVE_ALL, 0, "boolean <- any any...", in_values,
           "x IN (a, b, …): whether x equals one of the values", .rule = in_rule, .id = FN_IN,
           .spelling = "IN"),
};
DEFINE_FAMILY(membership, functions);
