/* A variable with no value is compiled as one constant or one name, and a template's loop as one
 * round. Where the real text could well be a list or a condition, what the compiler finds is not
 * certain. */
#include "backends/lint/parts.h"

static bool is_variable(const Ast *node)
{
    const AstLogical *run = AST_AS(AstLogical, node);
    for (uint32_t i = 0; run && i < run->operands.count; i++)
        if (run->operands.items[i]->kind == AST_PLACEHOLDER)
            return true;
    return node && node->kind == AST_PLACEHOLDER;
}

static bool has_variable(AstList nodes)
{
    AST_FOREACH (Ast, node, nodes)
        if (node->kind == AST_PLACEHOLDER)
            return true;
    return false;
}

static bool is_variable_name(const AstName *name)
{
    return name && str_starts_with(name_str(name->name), STR("${")) &&
           str_ends_with(name_str(name->name), STR("}"));
}

static bool may_be_list(const Ast *node)
{
    switch (node->kind) {
    case AST_SELECT_ITEM: {
        const AstSelectItem *item = AST_TO(AstSelectItem, node);
        const AstDot *dot = AST_AS(AstDot, item->value);
        return item->value->kind == AST_PLACEHOLDER
                   ? !item->alias || item->alias->span.start == item->value->span.end + 1
                   : is_variable_name(item->alias) || (dot && is_variable_name(dot->field));
    }
    case AST_GROUP_BY:
        return has_variable(AST_TO(AstGroupBy, node)->keys);
    case AST_TUPLE:
        return has_variable(AST_TO(AstTuple, node)->items);
    case AST_CALL:
        return AST_TO(AstCall, node)->args.count == 1 && has_variable(AST_TO(AstCall, node)->args);
    case AST_PARTITION_VALUE:
        return is_variable_name(AST_TO(AstPartitionValue, node)->column);
    case AST_COLUMN:
        return is_variable_name(AST_TO(AstColumn, node)->name);
    default:
        return false;
    }
}

static WalkAction look_at(void *data, const Ast *node)
{
    const char **reasons = ((Doubts *)data)->reasons;
    const AstSelect *select = AST_AS(AstSelect, node);
    const AstJoin *join = AST_AS(AstJoin, node);
    if ((select && is_variable(select->where)) || (join && is_variable(join->on)))
        reasons[LINT_ID_no_partition_filter] = reasons[LINT_ID_cartesian_product] =
            "a variable is a whole condition";
    if (may_be_list(node))
        reasons[LINT_ID_compile_error] = "a variable may hold a list";
    if (node->kind == AST_PARTITION_VALUE && may_be_list(node))
        reasons[LINT_ID_dynamic_partition_strict] = "a variable may hold a list";
    return WALK_CONTINUE;
}

static bool has_tag(Str text, const char *word)
{
    for (const char *at = text.data, *end = at + text.length;
         (at = memchr(at, '{', (size_t)(end - at)));) {
        if (++at == end || *at != '%')
            continue;
        for (at++; at < end && (*at == '-' || *at == ' ');)
            at++;
        if (str_starts_with((Str){at, (size_t)(end - at)}, str_from(word)))
            return true;
    }
    return false;
}

Doubts doubts_about(Ctx *cx, const Outcome *outcome, const Location *place)
{
    Doubts doubts = {0};
    Str written = span_text(&cx->sources, place->span);
    if (has_tag(written, "if") || has_tag(written, "for"))
        doubts.reasons[LINT_ID_syntax_error] = "a template chooses the text";
    if (has_tag(written, "for"))
        doubts.reasons[LINT_ID_compile_error] = "a template repeats the text";
    if (text_has_placeholder(span_text(&cx->sources, outcome->span)))
        ast_walk(cx, outcome->statement, look_at, &doubts);
    return doubts;
}
