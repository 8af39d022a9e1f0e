/* Old files under new column types. */
#include "analyzer/types/number_text.h"
#include "backends/storage/file_format.h"

static Value adapt_list(Arena *arena, const Type *from, const Type *to, ValueList list,
                        const Zone *zone)
{
    size_t count = to->kind == TYPE_STRUCT ? to->field_count : list.count;
    Value *items = ARENA_ARRAY(arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        size_t field = to->kind == TYPE_STRUCT  ? i
                       : to->kind == TYPE_UNION ? (size_t)list.items[0].integer
                                                : i % to->field_count;
        if (to->kind == TYPE_UNION && i == 0)
            items[i] = list.items[i];
        else if (i >= list.count || field >= to->field_count)
            items[i] = NULL_VALUE;
        else
            items[i] = value_adapt(arena, from->fields[field].type, to->fields[field].type,
                                   list.items[i], zone);
    }
    return value_list(items, count);
}

Value value_adapt(Arena *arena, const Type *from, const Type *to, Value value, const Zone *zone)
{
    if (value.is_null || type_equal(from, to))
        return value;
    guard_check_depth(arena->guard);
    if (!type_is_primitive(from) || !type_is_primitive(to))
        return from->kind == to->kind ? adapt_list(arena, from, to, value.list, zone) : NULL_VALUE;
    if (type_is_floating(from) && type_is_integer(to)) {
        int64_t whole = integer_from_real(TYPE_BIGINT, value.real);
        return integer_wrap(to->kind, whole) == whole ? value_integer(whole) : NULL_VALUE;
    }
    if (from->kind == TYPE_BOOLEAN && type_is_numeric(to))
        from = T_INT;
    if (type_is_integer(from) && to->kind == TYPE_BOOLEAN)
        return value_boolean(value.integer != 0);
    Buf text = buf_new(arena);
    if (from->storage == STORAGE_STRING)
        buf_str(&text, value.string);
    else
        value_print(&text, from, value, zone);
    if (from->kind == TYPE_BOOLEAN && type_is_text(to))
        return value_parse(to, value.integer ? STR("TRUE") : STR("FALSE"), zone);
    if (from->kind == TYPE_DATE && type_is_datetime(to))
        buf_text(&text, " 00:00:00");
    return value_parse(to, buf_view(&text), zone);
}

Vector vector_adapt(Arena *arena, const Type *from, const Type *to, Vector vector, size_t rows,
                    const Zone *zone)
{
    if (type_equal(from, to))
        return vector;
    Vector adapted = vector_new(arena, to, rows);
    for (size_t row = 0; row < rows; row++)
        vector_set(arena, &adapted, to->storage, rows, row,
                   value_adapt(arena, from, to, vector_get(&vector, from->storage, row), zone));
    return adapted;
}

Vector vector_take(Arena *arena, const Type *type, const Vector *vector, const uint32_t *rows,
                   size_t count)
{
    if (vector->constant)
        return *vector;
    Vector taken = vector_new(arena, type, count);
    for (size_t i = 0; i < count; i++)
        vector_set(arena, &taken, type->storage, count, i,
                   vector_get(vector, type->storage, rows[i]));
    return taken;
}
