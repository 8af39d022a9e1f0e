/* Table functions that spread collections and arguments over rows. */
#include "analyzer/functions/family.h"

/* The variant is 1 if a position comes first. */
static void explode(CallSite *site, const Value *args, RowSink emit, void *data)
{
    size_t step = site->call->params[0]->kind == TYPE_MAP ? 2 : 1;
    for (size_t i = 0; !args[0].is_null && i < args[0].list.count; i += step) {
        const Value *item = &args[0].list.items[i];
        emit(data, site->call->variant ? (Value[]){value_integer((int64_t)i), *item} : item);
    }
}

static bool explode_rule(Resolver *r)
{
    const Type *type = arg_type(r, 0);
    Field *columns = NEW_ARRAY(r->cx, Field, 2);
    if (type->kind == TYPE_MAP) {
        columns[0] = (Field){name_from("key"), type_key(type)};
        columns[1] = (Field){name_from("value"), type_value(type)};
    } else if (r->call->variant) {
        columns[0] = (Field){name_from("pos"), T_INT};
        columns[1] = (Field){name_from("val"), type_element(type)};
    } else {
        columns[0] = (Field){name_from("col"), type_element(type)};
    }
    return returns(r, type_complex(r->cx->arena, TYPE_STRUCT, columns, columns[1].type ? 2 : 1));
}

static void inline_structs(CallSite *site, const Value *args, RowSink emit, void *data)
{
    for (size_t i = 0; !args[0].is_null && i < args[0].list.count; i++) {
        Value row = args[0].list.items[i];
        emit(data, row.is_null ? null_values(site, site->call->type->field_count) : row.list.items);
    }
}

static bool inline_rule(Resolver *r)
{
    const Type *element = type_element(arg_type(r, 0));
    return element->kind == TYPE_STRUCT ? returns(r, element)
                                        : refuse_type(r, 0, "an array of structs");
}

static void stack(CallSite *site, const Value *args, RowSink emit, void *data)
{
    size_t width = site->call->type->field_count, next = 1;
    Value *row = new_values(site, width);
    for (int64_t i = 0; i < args[0].integer; i++) {
        for (size_t column = 0; column < width; column++)
            row[column] = next < site->call->count ? args[next++] : NULL_VALUE;
        emit(data, row);
    }
}

static bool stack_rule(Resolver *r)
{
    const Value *rows = arg_value(r, 0);
    if (!rows || rows->integer < 1)
        return refuse(r, DIAG_CALL_REFUSED, 0, "the number of rows for `stack` must be 1 or more");
    uint32_t width = (uint32_t)((r->count - 2 + rows->integer) / rows->integer);
    Field *columns = numbered_fields(r->cx, "col", 0, width, T_VOID);
    for (uint32_t i = 1; i < r->count; i++) {
        const Type **column = &columns[(i - 1) % width].type;
        if ((*column)->kind == TYPE_VOID)
            *column = arg_type(r, i);
        else if (arg_type(r, i)->kind != TYPE_VOID && !type_equal(*column, arg_type(r, i)))
            return refuse_type(r, i,
                               str_format(r->cx->arena, "%s like the rest of its column",
                                          type_name(r->cx->arena, *column))
                                   .data);
    }
    for (uint32_t i = 1; i < r->count; i++)
        r->params[i] = columns[(i - 1) % width].type;
    return returns(r, type_complex(r->cx->arena, TYPE_STRUCT, columns, width));
}

static void replicate(CallSite *site UNUSED, const Value *args, RowSink emit, void *data)
{
    for (int64_t i = 0; !args[0].is_null && i < args[0].integer; i++)
        emit(data, args);
}

static bool replicate_rule(Resolver *r)
{
    Field *columns = numbered_fields(r->cx, "col", 0, r->count, NULL);
    for (uint32_t i = 0; i < r->count; i++)
        columns[i].type = arg_type(r, i);
    return returns(r, type_complex(r->cx->arena, TYPE_STRUCT, columns, r->count));
}

static const Function functions[] = {
    TABLE("explode", HIVE_ALL, 0, "? <- array|map", explode,
          "explode(x): a row for each element of an array, or each key and value of a map",
          .rule = explode_rule),
    TABLE("posexplode", HIVE_ALL, 0, "? <- array", explode,
          "posexplode(array): a row for each element, with its position from 0",
          .rule = explode_rule, .variant = 1),
    TABLE("inline", HIVE_ALL, 0, "? <- array", inline_structs,
          "inline(array): a row for each struct, with its fields as columns", .rule = inline_rule,
          .id = FN_INLINE),
    TABLE("stack", HIVE_ALL, 0, "? <- int! any...", stack,
          "stack(n, a, b, …): the values laid out in n rows", .rule = stack_rule),
    TABLE("replicate_rows", HIVE_ALL, 0, "? <- bigint any...", replicate,
          "replicate_rows(n, a, b, …): the row of all the arguments, n times",
          .rule = replicate_rule, .id = FN_REPLICATE_ROWS),
};
DEFINE_FAMILY(table, functions);
