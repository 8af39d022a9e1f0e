/* Old files under new column types. Each of Hive's readers has its own conversions. */
#include <math.h>

#include "analyzer/catalog/partition_spec.h"
#include "analyzer/functions/convert.h"
#include "analyzer/types/decimal.h"
#include "backends/storage/file_format.h"

typedef struct Adapter {
    Eval eval;
    Adaptation rule;
} Adapter;

static Value cast(Adapter *adapter, const Type *from, const Type *to, Value value)
{
    Value result = value_convert(&adapter->eval, from, to, value);
    bool has_failed = adapter->eval.error;
    adapter->eval.error = NULL;
    return has_failed ? NULL_VALUE : result;
}

Str value_as_text(Arena *arena, const Type *type, Value value, const Zone *zone)
{
    if (value.is_null || type->storage == STORAGE_STRING)
        return value.is_null ? (Str){0} : value.string;
    Buf text = buf_new(arena);
    value_print(&text, type, value, zone);
    return buf_view(&text);
}

static Value through_text(Adapter *adapter, const Type *from, const Type *to, Value value)
{
    const Zone *zone = adapter->eval.zone;
    return value_parse(to, value_as_text(adapter->eval.arena, from, value, zone), zone);
}

static Str as_hex_bytes(Arena *arena, Str bytes)
{
    Buf text = buf_new(arena);
    for (size_t i = 0; i < bytes.length; i++)
        buf_format(&text, i ? " %02x" : "%02x", (unsigned char)bytes.data[i]);
    return buf_view(&text);
}

/* A whole number that does not fit is NULL. */
static Value as_integer(Adapter *adapter, const Type *from, const Type *to, Value value)
{
    if (type_is_floating(from) && !(fabs(value.real) < 0x1p63))
        return NULL_VALUE;
    if (type_is_floating(from) || from->kind == TYPE_TIMESTAMP) {
        value = cast(adapter, from, T_BIGINT, value);
        from = T_BIGINT;
    }
    return value.is_null ? value : through_text(adapter, from, to, value);
}

static bool has_fraction(const Type *type, Value value)
{
    return type_is_floating(type)
               ? value.real != trunc(value.real)
               : type->kind == TYPE_DECIMAL && value.wide % powers_of_ten[type->scale];
}

static Value as_columnar_reader(Adapter *adapter, const Type *from, const Type *to, Value value)
{
    Arena *arena = adapter->eval.arena;
    bool is_parquet = adapter->rule >= ADAPT_AS_PARQUET;
    if (from->kind == TYPE_FLOAT)
        from = T_DOUBLE;
    if (from->kind == TYPE_BOOLEAN && !type_is_text(to))
        from = T_INT;
    if (type_is_integer(to))
        return is_parquet && has_fraction(from, value) ? NULL_VALUE
                                                       : as_integer(adapter, from, to, value);
    if (to->kind == TYPE_BOOLEAN && (type_is_text(from) || type_is_floating(from))) {
        value = as_integer(adapter, from, T_BIGINT, value);
        return value.is_null ? value : value_boolean(value.integer != 0);
    }
    if (type_is_text(to) &&
        (from->kind == TYPE_DECIMAL || (from->kind == TYPE_BINARY && !is_parquet)))
        return value_parse(to,
                           from->kind == TYPE_BINARY ? as_hex_bytes(arena, value.string)
                                                     : partition_value_print(arena, from, value),
                           NULL);
    /* It goes through text, and Hive's decimals have no exponent of three digits. */
    if (from->kind == TYPE_DOUBLE && to->kind == TYPE_DECIMAL && value.real != 0 &&
        fabs(value.real) < 1e-99)
        return NULL_VALUE;
    if (from->kind == TYPE_TIMESTAMP && to->kind == TYPE_DECIMAL)
        return decimal_value((Decimal){value.wide, 9}, to);
    if (type_is_integer(from) && to->kind == TYPE_TIMESTAMP)
        return cast(adapter, T_DOUBLE, to, value_real((double)value.integer));
    Value result = cast(adapter, from, to, value);
    bool is_lost = is_parquet && to->kind == TYPE_FLOAT && from->kind == TYPE_DOUBLE &&
                   isfinite(value.real) && value.real != 0 &&
                   (isinf(result.real) || result.real == 0);
    return is_lost ? NULL_VALUE : result;
}

static Value adapt(Adapter *adapter, const Type *from, const Type *to, Value value);

static Value adapt_struct(Adapter *adapter, const Type *from, const Type *to, ValueList list)
{
    Value *items = ARENA_ARRAY(adapter->eval.arena, Value, to->field_count);
    for (uint32_t i = 0; i < to->field_count; i++) {
        int source =
            adapter->rule >= ADAPT_AS_ORC ? type_field_index(from, to->fields[i].name) : (int)i;
        items[i] =
            source < 0 || (size_t)source >= list.count
                ? NULL_VALUE
                : adapt(adapter, from->fields[source].type, to->fields[i].type, list.items[source]);
    }
    return value_list(items, to->field_count);
}

static Value adapt_items(Adapter *adapter, const Type *from, const Type *to, ValueList list)
{
    Value *items = arena_copy(adapter->eval.arena, list.items, list.count * sizeof(Value));
    bool is_union = to->kind == TYPE_UNION;
    if (is_union && items[0].integer >= to->field_count)
        return NULL_VALUE;
    for (size_t i = is_union; i < list.count; i++) {
        size_t field = is_union ? (size_t)items[0].integer : i % to->field_count;
        items[i] = adapt(adapter, from->fields[field].type, to->fields[field].type, items[i]);
    }
    return value_list(items, list.count);
}

static Value adapt(Adapter *adapter, const Type *from, const Type *to, Value value)
{
    guard_check_depth(adapter->eval.arena->guard);
    if (value.is_null || (type_is_primitive(from) && type_equal(from, to)))
        return value;
    if (!type_is_primitive(from) || !type_is_primitive(to))
        return from->kind != to->kind    ? NULL_VALUE
               : to->kind == TYPE_STRUCT ? adapt_struct(adapter, from, to, value.list)
                                         : adapt_items(adapter, from, to, value.list);
    if (adapter->rule == ADAPT_AS_TEXT)
        return through_text(adapter, from, to, value);
    if (adapter->rule != ADAPT_AS_CAST)
        return as_columnar_reader(adapter, from, to, value);
    return cast(adapter, from->kind == TYPE_FLOAT && to->kind == TYPE_DOUBLE ? to : from, to,
                value);
}

Vector vector_adapt(Arena *arena, const FileLayout *layout, Adaptation rule, const Type *from,
                    const Type *to, Vector vector, size_t rows)
{
    if (type_equal(from, to))
        return vector;
    Adapter adapter = {{.arena = arena,
                        .state_arena = arena,
                        .version = layout->cx->version,
                        .settings = layout->cx->settings,
                        .zone = layout->zone,
                        .zone_found = true},
                       rule};
    Vector adapted = vector_new(arena, to, rows);
    for (size_t row = 0; row < rows; row++)
        vector_set(arena, &adapted, to->storage, rows, row,
                   adapt(&adapter, from, to, vector_get(&vector, from->storage, row)));
    return adapted;
}
