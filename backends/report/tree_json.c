/* Turns nodes into objects by their table of fields. */
#include "backends/report/tree_json.h"

#include "ast/base/json.h"
#include "ast/fields.h"

/* jansson reads no more than JSON_PARSER_MAX_DEPTH levels, and a list adds one to its nodes'. */
enum { DEEPEST_NODE = JSON_PARSER_MAX_DEPTH / 2 - 2 };

static bool fill(Ctx *cx, json_t *object, const Ast *node, unsigned depth);

/* Each value joins its parent before it is filled, so that the root always owns everything. */
static json_t *add(json_t *parent, const char *key, json_t *value)
{
    int failed =
        key ? json_object_set_new(parent, key, value) : json_array_append_new(parent, value);
    return failed ? NULL : value;
}

static bool add_field(Ctx *cx, json_t *object, const Ast *node, const AstField *field,
                      unsigned depth)
{
    switch (field->kind) {
    case FIELD_CHILD:
        return fill(cx, add(object, field->name, json_object()), field_child(node, field),
                    depth + 1);
    case FIELD_CHILDREN: {
        json_t *array = add(object, field->name, json_array());
        AstList children = field_children(node, field);
        AST_FOREACH (Ast, child, children)
            if (!fill(cx, add(array, NULL, json_object()), child, depth + 1))
                return false;
        break;
    }
    case FIELD_NAME:
        add(object, field->name, json_text(cx->arena, name_str(field_name(node, field))));
        break;
    case FIELD_TEXT:
        add(object, field->name, json_text(cx->arena, field_text(node, field)));
        break;
    case FIELD_FLAG:
        add(object, field->name, json_true());
        break;
    case FIELD_ENUM:
        add(object, field->name, json_string(field->texts[field_enum(node, field)]));
        break;
    case FIELD_END:
        break;
    }
    return true;
}

static bool fill(Ctx *cx, json_t *object, const Ast *node, unsigned depth)
{
    if (!object)
        guard_fail(&cx->guard, GUARD_OUT_OF_MEMORY);
    if (depth > DEEPEST_NODE) {
        diag_report(cx, DIAG_LIMIT_EXCEEDED, node->span,
                    "nested too deeply for JSON: the limit is %d levels", DEEPEST_NODE);
        return false;
    }
    Location place = span_locate(&cx->sources, node->span);
    add(object, "kind", json_string(ast_kind_name(node->kind)));
    add(object, "at", json_pack("[II]", (json_int_t)place.line, (json_int_t)place.column));
    for (const AstField *field = ast_fields(node->kind); field->kind; field++)
        if (field_is_set(node, field) && !add_field(cx, object, node, field, depth))
            return false;
    return true;
}

bool tree_to_json(Ctx *cx, json_t *object, const char *key, const Ast *tree)
{
    if (fill(cx, add(object, key, json_object()), tree, 0))
        return true;
    json_object_del(object, key);
    return false;
}
