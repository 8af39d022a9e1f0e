/* Runs the scanner, the filter and the parser over a span. */
#include "grammar/parser.h"

#include "ast/keywords.h"
#include "grammar/actions.h"

bool parser_refuse(Parser *p, Span span, const char *message, const char *hint)
{
    p->failure = (Failure){.span = span, .message = message, .hint = hint};
    return false;
}

void parser_refuse_nesting(Parser *p, Span span)
{
    p->failure = (Failure){.span = span, .too_deep = true};
}

bool parser_require(Parser *p, Syntax syntax, Span span)
{
    static const SyntaxInfo SYNTAXES[] = {
#define SYNTAX(name, versions, description, elsewhere) {versions, description, elsewhere},
#include "grammar/syntax.def"
    };
    if (SYNTAXES[syntax].versions & p->version)
        return true;
    p->failure = (Failure){.span = span, .missing_syntax = &SYNTAXES[syntax]};
    return false;
}

bool parser_allow_as_name(Parser *p, const Token *keyword)
{
    if (!(KEYWORDS[keyword->keyword - 1].reserved & p->version))
        return true;
    p->failure = (Failure){.span = token_span(p, keyword), .token = keyword};
    return false;
}

bool parser_allow_alias(Parser *p, Span span)
{
    const Token *token = p->next - 1;
    while (token->start > span.start)
        token--;
    if (token->kind != TOKEN_PLACEHOLDER)
        return true;
    p->failure = (Failure){.span = span, .token = token};
    return false;
}

bool parser_attempt(Parser *p)
{
    p->tokens = scan_tokens(p->cx->arena, p->text, p->span, p->goal, p->version, p->options);
    const Token *too_deep = filter_tokens(&p->tokens, p->version);
    if (too_deep) {
        parser_refuse_nesting(p, token_span(p, too_deep));
        return false;
    }
    p->next = p->tokens.items;
    return hql_parse(p) == 0;
}

static const Ast *parse(Ctx *cx, Span span, TokenKind goal, ParseOptions options)
{
    Parser p = {.cx = cx,
                .text = source_get(&cx->sources, span.source)->text,
                .source = span.source,
                .span = span,
                .goal = goal,
                .version = cx->version,
                .options = options};
    if (parser_attempt(&p))
        return p.result;
    if (report_failure(&p))
        return NULL;
    if (goal != TOKEN_START_STATEMENT) {
        diag_report(cx, DIAG_SYNTAX_ERROR, p.failure.span,
                    "cannot be read without the value of its variable");
        return NULL;
    }
    Diag *note = diag_report(cx, DIAG_NOT_CHECKED, p.failure.span,
                             "not checked: a variable with no value is part of the syntax here");
    note->hint = "give it a value with --hivevar NAME=VALUE";
    return &AST_NEW(cx, AstUnknownStatement, span, .text = parser_copy(&p, span))->base;
}

const Ast *parse_statement(Ctx *cx, Span span, ParseOptions options)
{
    return parse(cx, span, TOKEN_START_STATEMENT, options);
}

const AstQuery *parse_query(Ctx *cx, Span span, ParseOptions options)
{
    return AST_AS(AstQuery, parse(cx, span, TOKEN_START_QUERY, options));
}

const Ast *parse_expression(Ctx *cx, Span span, ParseOptions options)
{
    return parse(cx, span, TOKEN_START_EXPRESSION, options);
}
