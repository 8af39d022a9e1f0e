/* undefined-table and undefined-variable, for a repository that means to leave nothing open.
 * Tests: tests/cases/lint/undefined.test */
#include "backends/lint/rule.h"

static void report_table(Lint *lint, const Table *table, Span span)
{
    if (!table || !table->undefined || name_has_placeholder(table->full_name))
        return;
    lint_report(lint, span, "no file defines `%s`, or those that do disagree",
                table->full_name.text)
        ->hint = "check the name, or add its DDL to the repository";
}

static WalkAction check_scan(void *lint, const Plan *plan)
{
    if (plan->kind == PLAN_SCAN)
        report_table(lint, plan_as_scan(plan)->table, plan->span);
    return WALK_CONTINUE;
}

static void check_tables(Lint *lint, const Statement *bound)
{
    statement_walk(lint->cx, bound, check_scan, lint);
    VEC_FOREACH (sink, bound->sinks)
        if (sink->destination && sink->destination->table)
            report_table(lint, sink->table, sink->destination->table->span);
}

const LintRule LINT_undefined_table = {
    .name = "undefined-table",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "A table that is read or written, and that no file defines.",
    .why = "Nothing about its columns can be checked, and a misspelt name passes. Select this "
           "where the "
           "repository holds all of its DDL.",
    .example = "SELECT id FROM usres",
    .instead = "SELECT id FROM users",
    .check_bound = check_tables,
};

static void check_text(Lint *lint, Str text, Span span)
{
    const char *open = text.length ? memmem(text.data, text.length, "${", 2) : NULL;
    const char *close = open ? memchr(open, '}', text.length - (size_t)(open - text.data)) : NULL;
    if (close)
        lint_report(lint, span, "`%.*s` has no value", (int)(close + 1 - open), open)->hint =
            "check the name, or give it a value with `hivevar` in hqlc.ini";
}

static void check_variables(Lint *lint, const Ast *node)
{
    if (node->kind == AST_LITERAL && !AST_TO(AstLiteral, node)->has_placeholder)
        return;
    check_text(lint, span_text(&lint->cx->sources, node->span), node->span);
}

const LintRule LINT_undefined_variable = {
    .name = "undefined-variable",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "A variable that has no value from the script, the flags or hqlc.ini.",
    .why = "Hive leaves it in the text, so `dt = '${dya}'` matches nothing and fails silently. "
           "Select this where "
           "hqlc.ini lists the variables that the scheduler passes.",
    .example = "SET hivevar:day=2024-01-31;\nSELECT id FROM logs WHERE dt = '${dya}'",
    .instead = "SET hivevar:day=2024-01-31;\nSELECT id FROM logs WHERE dt = '${day}'",
    .node_kinds = {AST_LITERAL, AST_PLACEHOLDER, AST_IDENTIFIER, AST_QUALIFIED_NAME, AST_USE,
                   AST_SET, AST_UNKNOWN_STATEMENT},
    .check_node = check_variables,
};
