/* null-comparison. Tests: tests/cases/lint/null_comparison.test */
#include "backends/lint/rule.h"

static void check(Lint *lint, const Ast *node)
{
    const AstBinary *comparison = AST_TO(AstBinary, node);
    if ((comparison->op != OP_EQ && comparison->op != OP_NE) ||
        (!ast_is_null(comparison->left) && !ast_is_null(comparison->right)))
        return;
    const char *test = comparison->op == OP_EQ ? "IS NULL" : "IS NOT NULL";
    Diag *diag = lint_report(lint, node->span, "a comparison with NULL is never true");
    diag_hint(lint->cx, diag, "write %s", test);

    /* How tightly IS binds depends on the version, so only a bare column is mended. */
    bool is_column = comparison->left->kind == AST_IDENTIFIER || comparison->left->kind == AST_DOT;
    if (is_column && comparison->left->span.start == node->span.start &&
        comparison->right->span.end == node->span.end) {
        diag->fix_span = (Span){node->span.source, comparison->left->span.end, node->span.end};
        Str between = span_text(&lint->cx->sources, diag->fix_span);
        if (!memchr(between.data, '\n', between.length) &&
            !memchr(between.data, '*', between.length))
            diag->fix_text = str_format(lint->cx->arena, " %s", test).data;
    }
}

const LintRule LINT_null_comparison = {
    .name = "null-comparison",
    .severity = SEVERITY_WARNING,
    .finds = "`=` or `<>` with a NULL literal.",
    .why = "The result is NULL whatever the other side holds, so a filter keeps no row and a WHEN "
           "is never taken.",
    .example = "SELECT id FROM users WHERE city = NULL",
    .instead = "SELECT id FROM users WHERE city IS NULL",
    .node_kinds = {AST_BINARY},
    .check_node = check,
};
