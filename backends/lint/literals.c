/* Picks out the literals that Hive reads as patterns. */
#include "backends/lint/literals.h"

static const AstLiteral *as_string(const Ast *node)
{
    const AstLiteral *literal = AST_AS(AstLiteral, node);
    return literal && literal->type == LITERAL_STRING && !literal->has_placeholder ? literal : NULL;
}

const AstLiteral *string_argument(const AstCall *call, uint32_t index)
{
    return !call->database && index < call->args.count ? as_string(call->args.items[index]) : NULL;
}

Patterns regex_literals(const Ast *node)
{
    const AstBinary *binary = AST_AS(AstBinary, node);
    const AstProperty *property = AST_AS(AstProperty, node);
    const AstCall *call = AST_AS(AstCall, node);
    if (binary && binary->op == OP_RLIKE)
        return (Patterns){{as_string(binary->right)}};
    if (property && property->value && str_equal(property->key->text, STR("input.regex")))
        return (Patterns){{as_string(&property->value->base)}};
    if (call && name_is(call->name, "str_to_map"))
        return (Patterns){{string_argument(call, 1), string_argument(call, 2)}};
    bool takes_one =
        call && (name_is(call->name, "split") || name_is(call->name, "regexp_replace") ||
                 name_is(call->name, "regexp_extract") || name_is(call->name, "rlike") ||
                 name_is(call->name, "regexp"));
    return (Patterns){{takes_one ? string_argument(call, 1) : NULL}};
}

static bool consists_of(Str text, const char *characters)
{
    return text.length && strspn(text.data, characters) == text.length;
}

/* Such as '|', '||' or '|#|', which match between any two characters. */
static bool has_empty_alternative(Str text)
{
    return consists_of(text, "|!#@~:;,-_=&% \x01") &&
           (text.data[0] == '|' || text.data[text.length - 1] == '|');
}

bool is_unescaped_delimiter(const Ast *node, const AstLiteral *pattern)
{
    const AstCall *call = AST_AS(AstCall, node);
    Str text = pattern->text;
    if (!call)
        return false;
    if (name_is(call->name, "split") || name_is(call->name, "str_to_map"))
        return has_empty_alternative(text) || consists_of(text, ".$^|") ||
               (text.length == 1 && consists_of(text, "*+?"));
    const AstLiteral *replacement =
        name_is(call->name, "regexp_replace") ? string_argument(call, 2) : NULL;
    if (!replacement)
        return false;
    /* '.' may be meant to mask every character, and '^' and '$' to add text at an end. */
    if (str_equal(text, STR(".")))
        return !replacement->text.length || consists_of(replacement->text, "-_,/: ");
    return has_empty_alternative(text) || (consists_of(text, "$^") && !replacement->text.length) ||
           (text.length == 1 && consists_of(text, "*+?(["));
}
