/* Functions of arrays and maps. */
#include <stdlib.h>

#include "analyzer/functions/family.h"
#include "analyzer/types/value_set.h"

static const Type *element_type(const CallSite *site)
{
    return type_element(site->call->params[0]);
}

KERNEL(size)
{
    return value_integer(args[0].is_null ? -1
                                         : (int64_t)args[0].list.count >>
                                               (site->call->params[0]->kind == TYPE_MAP));
}

/* The variant is 0 for the keys and 1 for the values. */
KERNEL(map_half)
{
    size_t count = args[0].is_null ? 0 : args[0].list.count / 2;
    Value *items = new_values(site, count);
    for (size_t i = 0; i < count; i++)
        items[i] = args[0].list.items[2 * i + (size_t)site->call->variant];
    return value_list(items, count);
}

static bool map_half_rule(Resolver *r)
{
    return returns(r, type_array(r->cx->arena, arg_type(r, 0)->fields[r->call->variant].type));
}

/* The second argument must have the type of the first's elements, or be an array like it. */
static bool same_type_rule(Resolver *r, const Type *wanted)
{
    return type_equal(wanted, arg_type(r, 1)) || refuse_type(r, 1, type_name(r->cx->arena, wanted));
}

static bool element_rule(Resolver *r)
{
    return same_type_rule(r, type_element(arg_type(r, 0)));
}

static bool contains_rule(Resolver *r)
{
    return element_rule(r) &&
           (!type_contains(arg_type(r, 1), TYPE_MAP) ||
            refuse(r, DIAG_WRONG_ARGUMENTS, 1, "`array_contains` cannot compare maps"));
}

static bool pair_rule(Resolver *r)
{
    return same_type_rule(r, arg_type(r, 0));
}

KERNEL(position)
{
    for (size_t i = 0; i < args[0].list.count; i++)
        if (value_equal(element_type(site), args[0].list.items[i], args[1]))
            return value_integer((int64_t)i + 1);
    return value_integer(0);
}

KERNEL(contains)
{
    return value_boolean(!args[0].is_null && !args[1].is_null && position(site, args).integer);
}

KERNEL(append)
{
    ValueList list = args[0].list;
    if (args[0].is_null || !list.count)
        return args[0];
    Value *items = memcpy(new_values(site, list.count + 1), list.items, list.count * sizeof(Value));
    items[list.count] = args[1];
    return value_list(items, list.count + 1);
}

/* Without the second argument's value, or without NULLs. */
KERNEL(remove_value)
{
    Value unwanted = site->call->count > 1 ? args[1] : NULL_VALUE,
          *items = new_values(site, args[0].list.count);
    size_t count = 0;
    for (size_t i = 0; i < args[0].list.count; i++)
        if (!value_equal(element_type(site), args[0].list.items[i], unwanted))
            items[count++] = args[0].list.items[i];
    return value_list(items, count);
}

enum { UNION, INTERSECT, EXCEPT };

KERNEL(combine_sets)
{
    const Type *type = element_type(site);
    Arena *arena = site->eval->arena;
    ValueList first = args[0].list, second = site->call->count > 1 ? args[1].list : (ValueList){0};
    int operation = site->call->variant;
    ValueSet result = {0}, other = {0};
    for (size_t i = 0; operation != UNION && i < second.count; i++)
        value_set_add(arena, &other, type, second.items[i]);
    for (size_t i = 0; i < first.count; i++)
        if ((value_set_find(&other, type, first.items[i]) >= 0) == (operation == INTERSECT))
            value_set_add(arena, &result, type, first.items[i]);
    for (size_t i = 0; operation == UNION && i < second.count; i++)
        value_set_add(arena, &result, type, second.items[i]);
    return value_list(result.values.items, result.values.count);
}

KERNEL(slice)
{
    int64_t start = args[1].integer, length = args[2].integer;
    if (!args[0].list.count || (Int128)start + length > (Int128)args[0].list.count)
        return value_list(NULL, 0);
    if (start < 0 || length < 0)
        return eval_fail(site->eval, "the start and length of `array_slice` must be 0 or more");
    return value_list(args[0].list.items + start, (size_t)length);
}

/* The variant is the order that wins. */
KERNEL(extreme)
{
    Value best = NULL_VALUE;
    for (size_t i = 0; i < args[0].list.count; i++) {
        Value item = args[0].list.items[i];
        if (!item.is_null &&
            (best.is_null || value_compare(site->call->type, item, best) == site->call->variant))
            best = item;
    }
    return best;
}

static bool extreme_rule(Resolver *r)
{
    return returns(r, type_element(arg_type(r, 0)));
}

/* As Java prints it. */
static void print_element(Buf *out, const Type *type, Value value)
{
    if (value.is_null || (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT)) {
        (value.is_null || type->kind == TYPE_DECIMAL ? value_print_json : value_print)(out, type,
                                                                                       value, NULL);
        return;
    }
    buf_char(out, '[');
    for (size_t i = 0; i < value.list.count; i++) {
        buf_text(out, i ? ", " : "");
        print_element(out, value_item_type(type, value.list, i), value.list.items[i]);
    }
    buf_char(out, ']');
}

KERNEL(join)
{
    if (args[0].is_null || !args[0].list.count || args[1].is_null)
        return NULL_VALUE;
    Value filler = site->call->count > 2 ? args[2] : NULL_VALUE;
    Buf out = result_buffer(site);
    for (size_t i = 0, written = 0; i < args[0].list.count; i++) {
        Value item = args[0].list.items[i];
        if (item.is_null && filler.is_null)
            continue;
        buf_str(&out, written++ ? args[1].string : STR(""));
        print_element(&out, item.is_null ? T_STRING : element_type(site),
                      item.is_null ? filler : item);
    }
    return buffer_value(&out);
}

typedef struct SortOrder {
    const Type *element;
    VEC(int) fields; /* none: the whole element */
    bool descending;
} SortOrder;

static int compare_elements(const void *left, const void *right, void *data)
{
    const SortOrder *order = data;
    Value a = *(const Value *)left, b = *(const Value *)right;
    if (!order->fields.count || a.is_null || b.is_null)
        return value_compare(order->element, a, b);
    VEC_FOREACH (field, order->fields) {
        int result = value_compare(order->element->fields[*field].type, a.list.items[*field],
                                   b.list.items[*field]);
        if (result)
            return order->descending ? -result : result;
    }
    return 0;
}

KERNEL(sort)
{
    size_t count = args[0].list.count;
    Value *items = arena_copy(site->eval->arena, args[0].list.items, count * sizeof(Value));
    qsort_r(items, count, sizeof(Value), compare_elements, (void *)site->call->data);
    return value_list(items, count);
}

static bool sort_rule(Resolver *r)
{
    SortOrder *order = NEW(r->cx, SortOrder);
    order->element = type_element(arg_type(r, 0));
    r->call->data = order;
    if (r->count > 1 ? order->element->kind != TYPE_STRUCT : order->element->kind == TYPE_UNION)
        return refuse_type(
            r, 0, r->count > 1 ? "an array of structs" : "an array of values that can be ordered");
    for (uint32_t i = 1; i < r->count; i++) {
        Name name =
            name_make(r->cx->arena, arg_value(r, i) ? str_trim(arg_value(r, i)->string) : STR(""));
        int field = type_field_index(order->element, name);
        if (i > 1 && i + 1 == r->count && (name_is(name, "asc") || name_is(name, "desc")))
            order->descending = name_is(name, "desc");
        else if (field < 0)
            return refuse(r, DIAG_NO_SUCH_FIELD, i, "there is no field `%s` in %s", name.text,
                          type_name(r->cx->arena, order->element));
        else
            vec_push(r->cx->arena, &order->fields, field);
    }
    return true;
}

#define TWO_ARRAYS(name, operation, meaning)                                                       \
    SCALAR(name, HIVE_4, STRICT, "$1 <- array array", combine_sets,                                \
           name "(a, b): the distinct elements " meaning, .rule = pair_rule,                       \
           .variant = (operation))
#define SLICE_BOUND "smallint|int|bigint"

static const Function functions[] = {
    SCALAR("size", HIVE_ALL, 0, "int <- array|map|null", size,
           "size(x): the number of elements or entries, or -1 for NULL"),
    SCALAR("map_keys", HIVE_ALL, 0, "? <- map", map_half, "map_keys(map): an array of its keys",
           .rule = map_half_rule, .variant = 0),
    SCALAR("map_values", HIVE_ALL, 0, "? <- map", map_half,
           "map_values(map): an array of its values", .rule = map_half_rule, .variant = 1),
    SCALAR("array_contains", HIVE_ALL, PLAIN_COUNT, "boolean <- array any", contains,
           "array_contains(array, x): whether x is an element", .rule = contains_rule),
    SCALAR("sort_array", HIVE_ALL, STRICT, "$1 <- array", sort,
           "sort_array(array): its elements in ascending order", .rule = sort_rule),
    SCALAR(
        "sort_array_by", HIVE_ALL, STRICT, "$1 <- array text!...", sort,
        "sort_array_by(array, field, …[, 'ASC' or 'DESC']): structs in the order of those fields",
        .rule = sort_rule),
    SCALAR("array_position", HIVE_4, STRICT, "int <- array any", position,
           "array_position(array, x): where x first is, from 1; 0 if nowhere",
           .rule = element_rule),
    SCALAR("array_append", HIVE_4, 0, "$1 <- array any", append,
           "array_append(array, x): with x added at the end, unless it is empty",
           .rule = element_rule),
    SCALAR("array_remove", HIVE_4, STRICT, "$1 <- array any", remove_value,
           "array_remove(array, x): without the elements equal to x", .rule = element_rule),
    SCALAR("array_compact", HIVE_4, STRICT, "$1 <- array", remove_value,
           "array_compact(array): without its NULLs"),
    SCALAR("array_distinct", HIVE_4, STRICT, "$1 <- array", combine_sets,
           "array_distinct(array): with each value only once", .variant = UNION),
    TWO_ARRAYS("array_union", UNION, "of both"),
    TWO_ARRAYS("array_intersect", INTERSECT, "of a that b has too"),
    TWO_ARRAYS("array_except", EXCEPT, "of a that b lacks"),
    SCALAR("array_slice", HIVE_4, STRICT, "$1 <- array " SLICE_BOUND " " SLICE_BOUND, slice,
           "array_slice(array, start, length): a run of its elements; start counts from 0"),
    SCALAR("array_min", HIVE_4, STRICT, "? <- array", extreme,
           "array_min(array): its smallest element", .rule = extreme_rule, .variant = -1),
    SCALAR("array_max", HIVE_4, STRICT, "? <- array", extreme,
           "array_max(array): its largest element", .rule = extreme_rule, .variant = 1),
    SCALAR("array_join", HIVE_4, 0, "string <- array primitive>string [primitive>string", join,
           "array_join(array, separator[, null_text]): its elements joined into a string"),
};
DEFINE_FAMILY(array, functions);
