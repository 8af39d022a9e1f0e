/* Puts into words the tokens that the parser would have taken where it failed. */
#include "ast/base/suggest.h"
#include "ast/keywords.h"
#include "grammar/attempt.h"

bool failure_expects(const Parser *p, TokenKind kind)
{
    VEC_FOREACH (expected, p->failure.expected)
        if (*expected == kind)
            return true;
    return false;
}

static const char *describe_expected_kind(const Parser *p, TokenKind kind)
{
    switch (kind) {
    case TOKEN_QUOTED_STRING:
        return "a string";
    case TOKEN_NUMBER:
        return "a number";
    case TOKEN_INTERVAL_UNIT:
        return "a unit such as DAY";
    case TOKEN_END_OF_TEXT:
    case TOKEN_PLACEHOLDER:
        return NULL;
    default:
        break;
    }
    const char *name = token_kind_name(kind);
    if (name[0] == '"' || !(name[0] >= 'A' && name[0] <= 'Z'))
        return str_format(p->cx->arena, "`%s`", name).data;
    return keyword_find(str_from(name)) ? name : NULL;
}

const char *describe_expected(const Parser *p)
{
    if (failure_expects(p, TOKEN_CASE) && failure_expects(p, TOKEN_CAST))
        return "an expression";
    if (failure_expects(p, TOKEN_GRANT) && failure_expects(p, TOKEN_MSCK) &&
        failure_expects(p, TOKEN_SELECT))
        return "a statement";
    if (failure_expects(p, TOKEN_VARCHAR))
        return "a type";
    if (failure_expects(p, TOKEN_CURRENT_DATE) && failure_expects(p, TOKEN_NULL))
        return "a constant";
    if (failure_expects(p, TOKEN_QUOTED_IDENTIFIER))
        return failure_expects(p, TOKEN_TABLE) && failure_expects(p, TOKEN_LPAREN)
                   ? "a table or a subquery"
                   : "a name";
    if (failure_expects(p, TOKEN_SELECT) && failure_expects(p, TOKEN_REDUCE))
        return "a query";

    VEC(const char *) names = {0};
    VEC_FOREACH (kind, p->failure.expected) {
        const char *name = describe_expected_kind(p, *kind);
        if (name)
            vec_push(p->cx->arena, &names, name);
    }
    if (!names.count || names.count > 8)
        return NULL;
    Buf list = buf_new(p->cx->arena);
    for (uint32_t i = 0; i < names.count; i++)
        buf_format(&list, "%s%s", !i ? "" : i + 1 == names.count ? " or " : ", ", names.items[i]);
    return buf_view(&list).data;
}

void suggest_expected_keyword(const Parser *p, Diag *diag)
{
    if (p->failure.token->kind != TOKEN_IDENTIFIER || failure_expects(p, TOKEN_IDENTIFIER))
        return;
    Suggestion near = suggestion_for(token_text(p, p->failure.token));
    VEC_FOREACH (kind, p->failure.expected)
        if (keyword_find(str_from(token_kind_name(*kind))))
            suggestion_consider(&near, str_from(token_kind_name(*kind)));
    if (near.best.data)
        diag_hint(p->cx, diag, "did you mean %.*s?", STR_ARG(near.best));
}
