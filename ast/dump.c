/* A tree as indented lines: each node's kind and plain fields, then its children under their
 * labels. */
#include "ast/fields.h"
#include "ast/print.h"

#define DEEPEST_INDENT 60 /* keeps the output's size linear */

static void dump_plain_field(Buf *out, const Ast *node, const AstField *field)
{
    buf_format(out, " %s%s", field->name, field->kind == FIELD_FLAG ? "" : "=");
    if (field->kind == FIELD_NAME)
        ast_print_name(out, name_str(field_name(node, field)));
    else if (field->kind == FIELD_TEXT)
        ast_print_string(out, field_text(node, field));
    else if (field->kind == FIELD_ENUM)
        buf_text(out, field->texts[field_enum(node, field)]);
}

static void dump(Ctx *cx, Buf *out, const char *label, const Ast *node, unsigned depth)
{
    ctx_check_depth(cx);
    buf_repeat(out, ' ', 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT));
    if (label)
        buf_format(out, "%s: ", label);
    if (node->kind == AST_NAME || node->kind == AST_QUALIFIED_NAME) {
        ast_print_sql(cx, out, node);
        buf_char(out, '\n');
        return;
    }
    buf_text(out, ast_kind_name(node->kind));
    for (const AstField *field = ast_fields(node->kind); field->kind; field++)
        if (field->kind != FIELD_CHILD && field->kind != FIELD_CHILDREN &&
            field_is_set(node, field))
            dump_plain_field(out, node, field);
    buf_char(out, '\n');

    for (const AstField *field = ast_fields(node->kind); field->kind; field++) {
        if (field->kind == FIELD_CHILD && field_is_set(node, field))
            dump(cx, out, field->name, field_child(node, field), depth + 1);
        AstList children =
            field->kind == FIELD_CHILDREN ? field_children(node, field) : (AstList){0};
        AST_FOREACH (Ast, child, children)
            dump(cx, out, field->name, child, depth + 1);
    }
}

void ast_dump(Ctx *cx, Buf *out, const Ast *node)
{
    dump(cx, out, NULL, node, 0);
}
