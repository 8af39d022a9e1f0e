/* Building arrays, maps, structs and unions, and taking one part of them. */
#include "analyzer/functions/family.h"
#include "analyzer/types/value_set.h"
#include "ast/base/suggest.h"

KERNEL(make_list)
{
    size_t count = site->call->count;
    return value_list(arena_copy(site->eval->arena, args, count * sizeof *args), count);
}

/* Items that are all NULL, or none, are strings. */
static const Type *item_type(Resolver *r, uint32_t first, uint32_t step)
{
    const Type *type = unify_arguments(r, first, step, r->count);
    if (!type || type->kind != TYPE_VOID)
        return type;
    for (uint32_t i = first; i < r->count; i += step)
        r->params[i] = T_STRING;
    return T_STRING;
}

static bool array_rule(Resolver *r)
{
    const Type *element = item_type(r, 0, 1);
    return element && returns(r, type_array(r->cx->arena, element));
}

KERNEL(make_map)
{
    return map_from_pairs(site->eval->arena, type_key(site->call->type), args, site->call->count);
}

static bool map_rule(Resolver *r)
{
    if (r->count % 2)
        return refuse_count(r, "an even number of arguments");
    for (uint32_t i = 0; i < r->count; i += 2)
        if (!type_is_primitive(arg_type(r, i)))
            return refuse_type(r, i, "a primitive value, since it is a key");
    const Type *key = item_type(r, 0, 2), *value = key ? item_type(r, 1, 2) : NULL;
    return value && returns(r, type_map(r->cx->arena, key, value));
}

static bool struct_rule(Resolver *r)
{
    Field *fields = numbered_fields(r->cx, "col", 1, r->count, NULL);
    for (uint32_t i = 0; i < r->count; i++)
        fields[i].type = arg_type(r, i);
    return returns(r, type_complex(r->cx->arena, TYPE_STRUCT, fields, r->count));
}

KERNEL(make_named_struct)
{
    size_t count = site->call->count / 2;
    Value *items = new_values(site, count);
    for (size_t i = 0; i < count; i++)
        items[i] = args[2 * i + 1];
    return value_list(items, count);
}

static bool named_struct_rule(Resolver *r)
{
    if (r->count % 2)
        return refuse_count(r, "an even number of arguments");
    Field *fields = NEW_ARRAY(r->cx, Field, r->count / 2);
    for (uint32_t i = 0; i < r->count; i += 2) {
        if (r->args[i].form == ARGUMENT_VARIABLE)
            return r->opaque = true;
        if (!arg_value(r, i))
            return refuse(r, DIAG_ARGUMENT_TYPE, i, "the name of a field must be a constant");
        Buf name = buf_new(r->cx->arena);
        value_print(&name, arg_type(r, i), *arg_value(r, i), NULL);
        fields[i / 2] = (Field){name_make(r->cx->arena, buf_view(&name)), arg_type(r, i + 1)};
    }
    return returns(r, type_complex(r->cx->arena, TYPE_STRUCT, fields, r->count / 2));
}

KERNEL(make_union)
{
    int64_t tag = args[0].integer;
    if (args[0].is_null || tag < 0 || tag + 1 >= site->call->count)
        return eval_fail(site->eval, "the tag of `create_union` must be from 0 to %u",
                         site->call->count - 2);
    Value *items = new_values(site, 2);
    items[0] = args[0];
    items[1] = args[tag + 1];
    return value_list(items, 2);
}

static bool union_rule(Resolver *r)
{
    Field *fields = NEW_ARRAY(r->cx, Field, r->count - 1);
    for (uint32_t i = 1; i < r->count; i++)
        fields[i - 1].type = arg_type(r, i);
    return returns(r, type_complex(r->cx->arena, TYPE_UNION, fields, r->count - 1));
}

/* The type with each union in it made a struct of tag_0, tag_1… */
static const Type *without_unions(Ctx *cx, const Type *type)
{
    if (type_is_primitive(type))
        return type;
    ctx_check_depth(cx);
    Field *fields = type->kind == TYPE_UNION
                        ? numbered_fields(cx, "tag_", 0, type->field_count, NULL)
                        : arena_copy(cx->arena, type->fields, type->field_count * sizeof(Field));
    for (uint32_t i = 0; i < type->field_count; i++)
        fields[i].type = without_unions(cx, type->fields[i].type);
    return type_complex(cx->arena, type->kind == TYPE_UNION ? TYPE_STRUCT : type->kind, fields,
                        type->field_count);
}

static Value spread_unions(CallSite *site, const Type *type, Value value)
{
    if (value.is_null || type_is_primitive(type))
        return value;
    ValueList list = value.list;
    size_t count = type->kind == TYPE_UNION ? type->field_count : list.count;
    Value *items = new_values(site, count);
    for (size_t i = 0; i < count; i++) {
        if (type->kind != TYPE_UNION)
            items[i] = spread_unions(site, value_item_type(type, list, i), list.items[i]);
        else
            items[i] = list.items[0].integer == (int64_t)i
                           ? spread_unions(site, type->fields[i].type, list.items[1])
                           : NULL_VALUE;
    }
    return value_list(items, count);
}

KERNEL(extract_union)
{
    if (site->call->count == 1)
        return spread_unions(site, site->call->params[0], args[0]);
    return args[0].list.items[0].integer == args[1].integer ? args[0].list.items[1] : NULL_VALUE;
}

static bool extract_union_rule(Resolver *r)
{
    const Type *type = arg_type(r, 0);
    if (r->count == 1 ? !type_contains(type, TYPE_UNION) : type->kind != TYPE_UNION)
        return refuse_type(r, 0, "a union");
    if (r->count == 1)
        return returns(r, without_unions(r->cx, type));
    const Value *tag = arg_value(r, 1);
    if (!tag || tag->integer < 0 || tag->integer >= type->field_count)
        return refuse(r, DIAG_WRONG_ARGUMENTS, 1, "the tag must be from 0 to %u",
                      type->field_count - 1);
    return returns(r, type->fields[tag->integer].type);
}

KERNEL(array_element)
{
    return (uint64_t)args[1].integer < args[0].list.count ? args[0].list.items[args[1].integer]
                                                          : NULL_VALUE;
}

KERNEL(map_element)
{
    ValueList map = args[0].list;
    for (size_t i = 0; i < map.count; i += 2)
        if (value_equal(site->call->params[1], map.items[i], args[1]))
            return map.items[i + 1];
    return NULL_VALUE;
}

static bool index_rule(Resolver *r)
{
    const Type *type = arg_type(r, 0);
    bool is_map = type->kind == TYPE_MAP;
    if (!is_map && type->kind != TYPE_ARRAY)
        return refuse(r, DIAG_NOT_A_COLLECTION, 0,
                      "only an array or a map takes [ ], and this is %s", arg_type_name(r, 0));
    r->params[1] = is_map ? type_key(type) : T_INT;
    if (!type_converts_implicitly(arg_type(r, 1), r->params[1]))
        return refuse(r, is_map ? DIAG_MAP_INDEX_TYPE : DIAG_ARRAY_INDEX_TYPE, 1,
                      "the %s must be %s, not %s", is_map ? "key of this map" : "index of an array",
                      type_name(r->cx->arena, r->params[1]), arg_type_name(r, 1));
    r->call->scalar = is_map ? map_element : array_element;
    return returns(r, is_map ? type_value(type) : type_element(type));
}

/* The variant is the field's position. */
KERNEL(struct_field)
{
    return args[0].list.items[site->call->variant];
}

KERNEL(field_of_each)
{
    ValueList structs = args[0].list;
    Value *items = new_values(site, structs.count);
    for (size_t i = 0; i < structs.count; i++)
        items[i] = structs.items[i].is_null ? NULL_VALUE : struct_field(site, &structs.items[i]);
    return value_list(items, structs.count);
}

static bool field_rule(Resolver *r)
{
    bool each = arg_type(r, 0)->kind == TYPE_ARRAY;
    const Type *type = each ? type_element(arg_type(r, 0)) : arg_type(r, 0);
    Name name = name_make(r->cx->arena, r->args[1].constant->string);
    if (type->kind != TYPE_STRUCT)
        return refuse(r, DIAG_NOT_A_STRUCT, WHOLE_CALL,
                      "`.%s` needs a struct or an array of structs, not %s", name.text,
                      arg_type_name(r, 0));
    int index = r->call->variant = type_field_index(type, name);
    if (index < 0) {
        Diag *diag =
            diag_report(r->cx, DIAG_NO_SUCH_FIELD, r->request->span, "there is no field `%s` in %s",
                        name.text, type_name(r->cx->arena, type));
        Suggestion suggestion = suggestion_for(name_str(name));
        for (uint32_t i = 0; i < type->field_count; i++)
            suggestion_consider(&suggestion, name_str(type->fields[i].name));
        suggestion_hint(r->cx, &suggestion, diag);
        return false;
    }
    r->call->scalar = each ? field_of_each : struct_field;
    return returns(r, each ? type_array(r->cx->arena, type->fields[index].type)
                           : type->fields[index].type);
}

static const Function functions[] = {
    SCALAR("index", HIVE_ALL, STRICT, "? <- any any", NULL,
           "x[i]: an array's element, counting from 0, or a map's value", .rule = index_rule,
           .id = FN_INDEX, .spelling = "[]"),
    SCALAR(".", HIVE_ALL, STRICT | FUNCTION_HIDDEN, "? <- any string!", NULL,
           "x.name: a struct's field", .rule = field_rule, .id = FN_FIELD, .spelling = "."),
    SCALAR("array", HIVE_ALL, 0, NULL, make_list, "array(a, b, …): an array of the values",
           .rule = array_rule, .id = FN_ARRAY),
    SCALAR("map", HIVE_ALL, 0, NULL, make_map, "map(key, value, …): a map of the pairs",
           .rule = map_rule),
    SCALAR("struct", HIVE_ALL, 0, NULL, make_list,
           "struct(a, b, …): a struct with the fields col1, col2, …", .rule = struct_rule,
           .id = FN_STRUCT),
    SCALAR("named_struct", HIVE_ALL, 0, NULL, make_named_struct,
           "named_struct(name, value, …): a struct with those fields", .rule = named_struct_rule),
    SCALAR("create_union", HIVE_ALL, 0, "? <- primitive>int any...", make_union,
           "create_union(tag, a, b, …): a union that holds the value at that position, from 0",
           .rule = union_rule),
    SCALAR("extract_union", HIVE_ALL, STRICT | PLAIN_TYPE | PLAIN_COUNT, "? <- any [int!",
           extract_union,
           "extract_union(x[, tag]): x with its unions as structs, or one alternative of a union",
           .rule = extract_union_rule),
};
DEFINE_FAMILY(constructor, functions);
