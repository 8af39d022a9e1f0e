/* select-star. Tests: tests/cases/lint/guesses.test */
#include "backends/lint/rule.h"

/* A `*` over a subquery that lists its columns is safe. */
static void check_body(Lint *lint, const Ast *body)
{
    ctx_check_depth(lint->cx);
    const AstSelect *select = AST_AS(AstSelect, body);
    if (body->kind == AST_QUERY)
        check_body(lint, AST_TO(AstQuery, body)->body);
    AstList branches =
        body->kind == AST_SET_OPERATION ? AST_TO(AstSetOperation, body)->inputs : (AstList){0};
    AST_FOREACH (Ast, branch, branches)
        check_body(lint, branch);
    for (uint32_t i = 0; select && i < select->items.count; i++) {
        if (AST_AT(AstSelectItem, select->items, i)->value->kind != AST_STAR)
            continue;
        if (AST_AS(AstSubquery, select->from))
            check_body(lint, &AST_TO(AstSubquery, select->from)->query->base);
        else
            lint_report(
                lint, select->items.items[i]->span,
                "this insert breaks, or shifts its values, when the source's columns change")
                ->hint = "list the columns";
    }
}

static void check(Lint *lint, const Ast *node)
{
    const AstInsert *insert = AST_TO(AstInsert, node);
    if (insert->destination && insert->destination->table)
        check_body(lint, &insert->query->base);
}

const LintRule LINT_select_star = {
    .name = "select-star",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "`SELECT *` as the source of an insert.",
    .why = "INSERT pairs columns by position, so a column that is added to the source breaks the "
           "script or shifts the values.",
    .example = "INSERT INTO users SELECT * FROM bucketed_users",
    .instead = "INSERT INTO users SELECT id, name, city FROM bucketed_users",
    .node_kinds = {AST_INSERT},
    .check_node = check,
};
