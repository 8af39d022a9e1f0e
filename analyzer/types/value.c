/* Ordering and copying values. */
#include "analyzer/types/value.h"

#include <sys/param.h>

static int compare_lists(const Type *type, ValueList a, ValueList b)
{
    for (size_t i = 0; i < MIN(a.count, b.count); i++) {
        int order = value_compare(value_item_type(type, a, i), a.items[i], b.items[i]);
        if (order)
            return order;
    }
    return ORDER_OF(a.count, b.count);
}

/* The position of the least key above that at `last`, which is the count at first. */
static size_t next_key(const Type *key, ValueList map, size_t last)
{
    size_t best = map.count;
    for (size_t i = 0; i < map.count; i += 2)
        if ((last == map.count || value_compare(key, map.items[i], map.items[last]) > 0) &&
            (best == map.count || value_compare(key, map.items[i], map.items[best]) < 0))
            best = i;
    return best;
}

/* The order in which a map holds its entries does not count. */
static int compare_maps(const Type *type, ValueList a, ValueList b)
{
    if (a.count != b.count || compare_lists(type, a, b) == 0)
        return ORDER_OF(a.count, b.count);
    for (size_t i = a.count, j = b.count;;) {
        i = next_key(type_key(type), a, i);
        j = next_key(type_key(type), b, j);
        if (i == a.count || j == b.count)
            return ORDER_OF(j == b.count, i == a.count);
        int order = compare_lists(type, (ValueList){a.items + i, 2}, (ValueList){b.items + j, 2});
        if (order)
            return order;
    }
}

int value_compare(const Type *type, Value a, Value b)
{
    if (a.is_null || b.is_null)
        return b.is_null - a.is_null;
    switch (type->storage) {
    case STORAGE_INTEGER:
        return ORDER_OF(a.integer, b.integer);
    case STORAGE_REAL:
        return real_compare(a.real, b.real);
    case STORAGE_WIDE:
        return ORDER_OF(a.wide, b.wide);
    case STORAGE_STRING: {
        int order = str_compare(a.string, b.string);
        return ORDER_OF(order, 0);
    }
    case STORAGE_LIST:
        break;
    }
    return (type->kind == TYPE_MAP ? compare_maps : compare_lists)(type, a.list, b.list);
}

int value_compare_nulls_last(const Type *type, Value a, Value b)
{
    if (a.is_null || b.is_null)
        return a.is_null - b.is_null;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT)
        return value_compare(type, a, b);
    for (size_t i = 0; i < a.list.count && i < b.list.count; i++) {
        int order = value_compare_nulls_last(value_item_type(type, a.list, i), a.list.items[i],
                                             b.list.items[i]);
        if (order)
            return order;
    }
    return ORDER_OF(a.list.count, b.list.count);
}

bool value_equal(const Type *type, Value a, Value b)
{
    if (type->storage == STORAGE_STRING && !a.is_null && !b.is_null)
        return str_equal(a.string, b.string);
    return value_compare(type, a, b) == 0;
}

Value value_copy(Arena *arena, const Type *type, Value value)
{
    if (value.is_null)
        return NULL_VALUE;
    if (type->storage == STORAGE_STRING)
        value.string.data = arena_copy(arena, value.string.data, value.string.length);
    if (type->storage != STORAGE_LIST)
        return value;
    Value *items = arena_alloc_raw(arena, value.list.count * sizeof(Value));
    for (size_t i = 0; i < value.list.count; i++)
        items[i] = value_copy(arena, value_item_type(type, value.list, i), value.list.items[i]);
    return value_list(items, value.list.count);
}

bool value_ranges_are_apart(const Type *type, ValueRange a, ValueRange b)
{
    return (!a.high.is_null && !b.low.is_null && value_compare(type, a.high, b.low) < 0) ||
           (!a.low.is_null && !b.high.is_null && value_compare(type, a.low, b.high) > 0);
}
