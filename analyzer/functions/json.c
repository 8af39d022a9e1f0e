/* get_json_object, json_tuple and json_read. */
#include "analyzer/functions/family.h"
#include "analyzer/functions/json_tree.h"
#include "analyzer/types/value_set.h"
#include "ast/base/scanner.h"

static Value node_text(const CallSite *site, const JsonNode *node)
{
    if (!node || node->kind == NODE_NULL)
        return NULL_VALUE;
    if (node->kind == NODE_STRING)
        return value_string(node->text);
    Buf out = result_buffer(site);
    json_tree_print(&out, node);
    return buffer_value(&out);
}

static const JsonNode *array_of(Arena *arena, JsonNodes nodes)
{
    JsonNode array = {NODE_ARRAY, .children = nodes};
    return nodes.count ? arena_copy(arena, &array, sizeof array) : NULL;
}

static void add_children(Arena *arena, JsonNodes *nodes, const JsonNode *array)
{
    VEC_FOREACH (child, array->children)
        vec_push(arena, nodes, *child);
}

/* Of an array, this gathers that member of each element. */
static const JsonNode *select_member(Arena *arena, const JsonNode *node, Str key)
{
    if (node->kind != NODE_ARRAY)
        return json_tree_member(node, key);
    JsonNodes found = {0};
    VEC_FOREACH (element, node->children) {
        const JsonNode *member = json_tree_member(*element, key);
        if (member && member->kind == NODE_ARRAY)
            add_children(arena, &found, member);
        else if (member && member->kind != NODE_NULL)
            vec_push(arena, &found, member);
    }
    return array_of(arena, found);
}

/* Applies each [n] and [*] up to the next dot. Anything else there is skipped. */
static const JsonNode *select_elements(Arena *arena, const JsonNode *node, Scanner *path)
{
    JsonNodes current = {&node, 1, 1};
    while (!scan_done(path) && *path->at != '.') {
        int64_t index = 0;
        if (*path->at++ != '[')
            continue;
        bool all = scan_char(path, '*');
        if (!(all || scan_number(path, 1, 18, &index)) || !scan_char(path, ']'))
            continue;
        JsonNodes next = {0};
        VEC_FOREACH (array, current) {
            if ((*array)->kind == NODE_ARRAY && all)
                add_children(arena, &next, *array);
            else if ((*array)->kind == NODE_ARRAY && index < (*array)->children.count)
                vec_push(arena, &next, (*array)->children.items[index]);
        }
        current = next;
    }
    return current.count == 1 ? current.items[0] : array_of(arena, current);
}

static Str take_key(Scanner *path)
{
    const char *start = path->at;
    while (is_letter(scan_peek(path)) || is_digit(scan_peek(path)) ||
           (scan_peek(path) && strchr("_-: \t", *path->at)))
        path->at++;
    return (Str){start, (size_t)(path->at - start)};
}

KERNEL(get_json_object)
{
    Arena *arena = site->eval->arena;
    Scanner path = scanner_on(args[1].string);
    const JsonNode *node = scan_char(&path, '$') ? json_tree_parse(arena, args[0].string) : NULL;
    if (!node || node->kind < NODE_ARRAY)
        return NULL_VALUE;
    path.at += str_starts_with(scan_rest(&path), STR(".["));
    if (!scan_done(&path) && *path.at != (node->kind == NODE_ARRAY ? '[' : '.'))
        return NULL_VALUE;
    node = select_elements(arena, node, &path);
    while (node && scan_char(&path, '.')) {
        Str key = take_key(&path);
        node = key.length ? select_member(arena, node, key) : NULL;
        node = node ? select_elements(arena, node, &path) : NULL;
    }
    return node_text(site, node);
}

static void json_tuple(CallSite *site, const Value *args, RowSink emit, void *data)
{
    const JsonNode *object =
        args[0].is_null ? NULL : json_tree_parse(site->eval->arena, args[0].string);
    Value *row = null_values(site, site->call->count - 1);
    for (uint32_t i = 1; object && i < site->call->count; i++)
        if (!args[i].is_null)
            row[i - 1] = node_text(site, json_tree_member(object, args[i].string));
    emit(data, row);
}

static Value node_value(CallSite *site, const JsonNode *node, const Type *type);

static Value struct_value(CallSite *site, const JsonNode *object, const Type *type)
{
    Value *fields = null_values(site, type->field_count);
    VEC_FOREACH (member, object->children) {
        int index = type_field_index(type, name_make(site->eval->arena, (*member)->key));
        if (index < 0)
            return eval_fail(site->eval, "`json_read` found the key `%.*s`, which %s lacks",
                             STR_ARG((*member)->key), type_name(site->eval->arena, type));
        fields[index] = node_value(site, *member, type->fields[index].type);
    }
    return value_list(fields, type->field_count);
}

static Value node_value(CallSite *site, const JsonNode *node, const Type *type)
{
    if (node->kind == NODE_NULL)
        return NULL_VALUE;
    if (type_is_primitive(type))
        return value_parse(
            type, node->kind < NODE_ARRAY ? node->text : node_text(site, node).string, NULL);
    if (type->kind == TYPE_UNION ||
        node->kind != (type->kind == TYPE_ARRAY ? NODE_ARRAY : NODE_OBJECT))
        return eval_fail(site->eval, "`json_read` found a value that is not %s",
                         type_name(site->eval->arena, type));
    if (type->kind == TYPE_STRUCT)
        return struct_value(site, node, type);
    Value *items = new_values(site, (size_t)node->children.count * type->field_count);
    size_t count = 0;
    VEC_FOREACH (child, node->children) {
        if (type->kind == TYPE_MAP)
            items[count++] = value_parse(type_key(type), (*child)->key, NULL);
        items[count++] = node_value(site, *child, type->fields[type->field_count - 1].type);
    }
    return type->kind == TYPE_MAP ? map_from_pairs(site->eval->arena, type_key(type), items, count)
                                  : value_list(items, count);
}

KERNEL(json_read)
{
    const JsonNode *node = json_tree_parse(site->eval->arena, args[0].string);
    if (!node)
        return str_trim(args[0].string).length
                   ? eval_fail(site->eval, "`json_read` was given malformed JSON")
                   : NULL_VALUE;
    return node_value(site, node, site->call->type);
}

static bool json_read_rule(Resolver *r)
{
    const Type *type = arg_value(r, 1) ? type_parse(r->cx->arena, arg_value(r, 1)->string) : NULL;
    return type ? returns(r, type)
                : refuse(r, DIAG_WRONG_ARGUMENTS, 1,
                         "argument 2 of `json_read` must spell a type, such as 'array<int>'");
}

static const Function functions[] = {
    SCALAR("get_json_object", HIVE_ALL, STRICT, "string(string,string)", get_json_object,
           "get_json_object(json, path): the part at a path such as '$.items[0].name', or NULL"),
    TABLE("json_tuple", HIVE_ALL, 0, "? <- string string...", json_tuple,
          "json_tuple(json, key, …): one row with the value of each key",
          .rule = string_tuple_rule),
    SCALAR("json_read", HIVE_4, STRICT, "? <- primitive>string text!", json_read,
           "json_read(json, type): the JSON as a value of that type", .rule = json_read_rule),
};
DEFINE_FAMILY(json, functions);
