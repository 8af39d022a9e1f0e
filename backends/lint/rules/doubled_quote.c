/* doubled-quote. Tests: tests/cases/lint/literals.test */
#include "backends/lint/rule.h"

static void check(Lint *lint, const Ast *node)
{
    const AstLiteral *literal = AST_TO(AstLiteral, node);
    Str written =
        literal->type == LITERAL_STRING ? span_text(&lint->cx->sources, node->span) : (Str){0};
    /* Two quotes make up the difference in length, unless there are escapes or several parts. */
    if (written.length <= literal->text.length + 2)
        return;
    char quote = '\0';
    for (size_t i = 0; i + 1 < written.length; i++) {
        char c = written.data[i];
        if (c == quote && written.data[i + 1] == quote &&
            literal->text.length + (written.length == 4)) {
            Diag *diag =
                lint_report(lint, node->span,
                            "a doubled quote ends one string and starts another, so this is `%s`",
                            literal->text.data);
            diag_hint(lint->cx, diag, "write \\%c for a quote inside a string", quote);
            return;
        }
        if (c == '\\')
            i++;
        else if (c == quote || (!quote && (c == '\'' || c == '"')))
            quote = quote ? '\0' : c;
    }
}

const LintRule LINT_doubled_quote = {
    .name = "doubled-quote",
    .severity = SEVERITY_WARNING,
    .finds = "A quote written twice inside a string, as standard SQL escapes it.",
    .why = "Hive reads two strings and joins them, so the quote disappears.",
    .example = "SELECT id FROM users WHERE name = 'O''Brien'",
    .instead = "SELECT id FROM users WHERE name = 'O\\'Brien'",
    .node_kinds = {AST_LITERAL},
    .check_node = check,
};
