/* swallowed-backslash. Tests: tests/cases/lint/patterns.test */
#include "backends/lint/literals.h"

/* The first character whose single backslash the pattern needed; or NUL. Inside a class, only
 * letters and brackets need theirs. */
static char first_swallowed(Str written)
{
    bool in_class = false, escaped = false;
    for (size_t i = 0; i + 1 < written.length; i++) {
        bool single = written.data[i] == '\\';
        char c = written.data[i += single];
        if (single && !escaped && c && strchr(in_class ? "dDwWsSp[]" : "dDwWsSbBp.|*+?()[{$^", c))
            return c;
        in_class = escaped ? in_class : c == '[' || (in_class && c != ']');
        escaped = !escaped && c == '\\';
    }
    return '\0';
}

static void check(Lint *lint, const Ast *node)
{
    Patterns patterns = regex_literals(node);
    for (size_t i = 0; i < COUNT_OF(patterns.items); i++) {
        const AstLiteral *pattern = patterns.items[i];
        char c = pattern ? first_swallowed(span_text(&lint->cx->sources, pattern->span)) : '\0';
        if (!c || is_unescaped_delimiter(node, pattern))
            continue;
        Diag *diag =
            c == 'b' ? lint_report(
                           lint, pattern->span,
                           "Hive reads `\\b` as a backspace before the regular expression sees it")
                     : lint_report(lint, pattern->span,
                                   "Hive drops the backslash of `\\%c`, so the regular expression "
                                   "gets a plain `%c`",
                                   c, c);
        diag_hint(lint->cx, diag,
                  "Hive must be given `\\\\%c`; in a shell's or Python's quotes, that may take "
                  "four backslashes",
                  c);
    }
}

const LintRule LINT_swallowed_backslash = {
    .name = "swallowed-backslash",
    .severity = SEVERITY_WARNING,
    .finds = "A regular expression with a single backslash, as in `'\\d+'`, once any host file's "
             "escaping is undone.",
    .why = "Hive's string literals use up one backslash, so `\\d` matches the letter d and `\\.` "
           "any character.",
    .example = "SELECT id FROM users WHERE name RLIKE '^\\d+$'",
    .instead = "SELECT id FROM users WHERE name RLIKE '^\\\\d+$'",
    .node_kinds = {AST_CALL, AST_BINARY, AST_PROPERTY},
    .check_node = check,
};
