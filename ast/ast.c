/* Walking and comparing trees, and small questions about nodes. */
#include "ast/ast.h"

#include "ast/fields.h"

bool ast_walk(Ctx *cx, const Ast *node, AstVisitor *visit, void *data)
{
    if (!node)
        return true;
    ctx_check_depth(cx);
    WalkAction action = visit(data, node);
    if (action != WALK_CONTINUE)
        return action != WALK_STOP;
    for (const AstField *field = ast_fields(node->kind); field->kind; field++) {
        if (field->kind == FIELD_CHILD && !ast_walk(cx, field_child(node, field), visit, data))
            return false;
        if (field->kind != FIELD_CHILDREN)
            continue;
        AstList children = field_children(node, field);
        AST_FOREACH (Ast, child, children)
            if (!ast_walk(cx, child, visit, data))
                return false;
    }
    return true;
}

static bool lists_equal(Ctx *cx, AstList a, AstList b)
{
    if (a.count != b.count)
        return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (!ast_equal(cx, a.items[i], b.items[i]))
            return false;
    return true;
}

static bool fields_equal(Ctx *cx, const Ast *a, const Ast *b, const AstField *field)
{
    switch (field->kind) {
    case FIELD_CHILD:
        return ast_equal(cx, field_child(a, field), field_child(b, field));
    case FIELD_CHILDREN:
        return lists_equal(cx, field_children(a, field), field_children(b, field));
    case FIELD_NAME:
        return name_equal(field_name(a, field), field_name(b, field));
    case FIELD_TEXT:
        return field_is_set(a, field) == field_is_set(b, field) &&
               str_equal(field_text(a, field), field_text(b, field));
    case FIELD_FLAG:
        return field_flag(a, field) == field_flag(b, field);
    case FIELD_ENUM:
        return field_enum(a, field) == field_enum(b, field);
    case FIELD_END:
        break;
    }
    return true;
}

bool ast_equal(Ctx *cx, const Ast *a, const Ast *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind)
        return false;
    ctx_check_depth(cx);
    for (const AstField *field = ast_fields(a->kind); field->kind; field++)
        if (!fields_equal(cx, a, b, field))
            return false;
    return true;
}

bool ast_integer(const Ast *node, int64_t *value)
{
    const AstLiteral *literal = AST_AS(AstLiteral, node);
    if (!literal || literal->type != LITERAL_NUMBER)
        return false;
    int64_t number = 0;
    for (size_t i = 0; i < literal->text.length; i++) {
        int digit = literal->text.data[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(number, 10, &number) ||
            __builtin_add_overflow(number, digit, &number))
            return false;
    }
    *value = number;
    return true;
}

bool ast_is_null(const Ast *node)
{
    const AstLiteral *literal = AST_AS(AstLiteral, node);
    return literal && literal->type == LITERAL_NULL;
}

Str ast_unquote(Arena *arena, Str word)
{
    if (!word.length || (word.data[0] != '`' && word.data[0] != '"'))
        return word;
    Buf name = buf_new(arena);
    for (size_t i = 1; i + 1 < word.length; i++) {
        buf_char(&name, word.data[i]);
        i += word.data[i] == word.data[0];
    }
    return buf_view(&name);
}

Str ast_spelling(Ctx *cx, Name name, Span span)
{
    Str written = ast_unquote(cx->arena, span_text(&cx->sources, span));
    return str_equal_nocase(written, name_str(name)) ? written : name_str(name);
}

bool text_has_placeholder(Str text)
{
    const char *dollar = text.length ? memchr(text.data, '$', text.length) : NULL;
    if (!dollar)
        return false;
    const char *end = text.data + text.length,
               *open = memmem(dollar, (size_t)(end - dollar), "${", 2);
    return open && memchr(open, '}', (size_t)(end - open));
}
