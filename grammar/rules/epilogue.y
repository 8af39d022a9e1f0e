/* What needs the generated parser's own definitions. */
%%
%%

static int yyreport_syntax_error(const yypcontext_t *context, Parser *p)
{
    yysymbol_kind_t expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    p->failure.token = p->next - 1;
    p->failure.span = *yypcontext_location(context);
    for (int i = 0; i < count; i++)
        vec_push(p->cx->arena, &p->failure.expected, (TokenKind)expected[i]);
    return 0;
}

const char *token_kind_name(TokenKind kind)
{
    return yysymbol_name((yysymbol_kind_t)kind);
}
