/* regex-delimiter. Tests: tests/cases/lint/patterns.test */
#include "backends/lint/literals.h"

/* Brackets need no backslash, which a shell or Python would want doubled again. */
static const char *escaped(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.length; i++)
        buf_format(&out,
                   strchr("^[", text.data[i])        ? "\\\\%c"
                   : strchr(".|$*+?(", text.data[i]) ? "[%c]"
                                                     : "%c",
                   text.data[i]);
    return buf_view(&out).data;
}

static void check(Lint *lint, const Ast *node)
{
    Patterns patterns = regex_literals(node);
    for (size_t i = 0; i < COUNT_OF(patterns.items); i++) {
        const AstLiteral *pattern = patterns.items[i];
        if (!pattern || !is_unescaped_delimiter(node, pattern))
            continue;
        const char *text = pattern->text.data;
        const char *effect = strchr(text, '|')       ? "matches between any two characters"
                             : text[0] == '.'        ? "matches any character"
                             : strchr("^$", text[0]) ? "matches only at an end of the text"
                                                     : "is not valid";
        Diag *diag =
            lint_report(lint, pattern->span, "`%s` takes a regular expression, and `%s` as one %s",
                        AST_TO(AstCall, node)->name.text, text, effect);
        diag_hint(lint->cx, diag, "write '%s'", escaped(lint->cx->arena, pattern->text));
    }
}

const LintRule LINT_regex_delimiter = {
    .name = "regex-delimiter",
    .severity = SEVERITY_WARNING,
    .finds = "A delimiter such as `.` or `|` given as it is to `split`, `str_to_map` or "
             "`regexp_replace`.",
    .why = "They take regular expressions, so the text is cut at every character, or nowhere.",
    .example = "SELECT split(name, '.') FROM users",
    .instead = "SELECT split(name, '[.]') FROM users",
    .node_kinds = {AST_CALL},
    .check_node = check,
};
