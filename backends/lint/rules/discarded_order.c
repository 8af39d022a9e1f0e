/* discarded-order. Tests: tests/cases/lint/ordering.test */
#include "backends/lint/rule.h"

static void check(Lint *lint, const Ast *node)
{
    const AstCreateView *view = AST_AS(AstCreateView, node);
    const AstQuery *query = view                    ? view->query
                            : node->kind == AST_CTE ? AST_TO(AstCte, node)->query
                                                    : AST_TO(AstSubquery, node)->query;
    if (!query || !query->order_by.count || query->limit ||
        !setting_bool(lint->cx, SETTING_HIVE_REMOVE_ORDERBY_IN_SUBQUERY))
        return;
    Diag *diag =
        lint_report(lint, query->order_by.items[0]->span,
                    "Hive drops an ORDER BY without LIMIT in a %s", view ? "view" : "subquery");
    diag_hint(lint->cx, diag,
              "sort where the order is used: in the outer query, in OVER, or with sort_array");
}

const LintRule LINT_discarded_order = {
    .name = "discarded-order",
    .severity = SEVERITY_WARNING,
    .finds = "ORDER BY with no LIMIT in a subquery, a CTE or a view, from Hive 3 on.",
    .why = "Hive removes the sort, so whatever relies on it, such as `collect_list` or "
           "`row_number() OVER ()`, sees the rows in any order.",
    .example = "SELECT collect_list(name) FROM (SELECT name FROM users ORDER BY name) sorted",
    .instead = "SELECT sort_array(collect_list(name)) FROM users",
    .node_kinds = {AST_SUBQUERY, AST_CTE, AST_CREATE_VIEW},
    .check_node = check,
};
