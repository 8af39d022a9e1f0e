/* regex-group. Tests: tests/cases/lint/patterns.test */
#include "analyzer/functions/regex.h"
#include "ast/base/scanner.h"
#include "backends/lint/literals.h"

/* The highest group that a replacement must have; a second digit counts only if it can. */
static int64_t group_in_replacement(const AstLiteral *replacement)
{
    int64_t highest = 0;
    for (size_t i = 0; replacement && i + 1 < replacement->text.length; i++) {
        const char *at = &replacement->text.data[i];
        i += *at == '\\';
        if (*at == '$' && is_digit(at[1]) && at[1] - '0' > highest)
            highest = at[1] - '0';
    }
    return highest;
}

static void check(Lint *lint, const Ast *node)
{
    const AstCall *call = AST_TO(AstCall, node);
    bool extracts = name_is(call->name, "regexp_extract");
    const AstLiteral *pattern =
        extracts || name_is(call->name, "regexp_replace") ? string_argument(call, 1) : NULL;
    if (!pattern || is_unescaped_delimiter(node, pattern))
        return;
    int64_t group = extracts ? 1 : group_in_replacement(string_argument(call, 2));
    if (extracts && call->args.count > 2 && !ast_integer(call->args.items[2], &group))
        group = 0;
    Regex *regex = regex_new(lint->cx->arena);
    const char *problem = regex_compile(regex, lint->cx->arena, pattern->text);
    /* Java knows properties and looks behind in ways that PCRE2 does not. */
    if (problem && !strstr(pattern->text.data, "\\p") && !strstr(pattern->text.data, "(?<"))
        lint_report(lint, pattern->span, "this regular expression fails when the query runs: %s",
                    problem);
    if (problem || group <= regex_group_count(regex))
        return;
    Diag *diag =
        lint_report(lint, pattern->span, "`%s` needs group %ld, but the regular expression has %u",
                    call->name.text, (long)group, regex_group_count(regex));
    diag_hint(lint->cx, diag,
              "put the wanted part in parentheses, or ask for group 0, the whole match");
}

const LintRule LINT_regex_group = {
    .name = "regex-group",
    .severity = SEVERITY_WARNING,
    .finds = "`regexp_extract` or `regexp_replace` with a group that the pattern lacks, or a "
             "pattern that is not valid. `regexp_extract` takes group 1 by default.",
    .why = "The query compiles, and fails at the first row that matches.",
    .example = "SELECT regexp_extract(name, '[0-9]+') FROM users",
    .instead = "SELECT regexp_extract(name, '[0-9]+', 0) FROM users",
    .node_kinds = {AST_CALL},
    .check_node = check,
};
