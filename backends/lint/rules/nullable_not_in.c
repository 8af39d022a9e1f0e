/* nullable-not-in. Tests: tests/cases/lint/guesses.test */
#include "analyzer/plan/nulls.h"
#include "backends/lint/plans.h"

static bool is_declared_not_null(Lint *lint, ColumnId id)
{
    const ColumnInfo *info = column_info(lint->cx, id);
    return table_column_constraint(info->table, info->name, CONSTRAINT_NOT_NULL) ||
           table_column_constraint(info->table, info->name, CONSTRAINT_PRIMARY_KEY);
}

static bool is_filtered(Lint *lint, const Plan *plan, ColumnId column)
{
    for (; plan->input_count == 1; plan = plan_input(plan))
        for (ColumnId id = column; id && plan->kind == PLAN_FILTER; id = column_source(lint, id))
            if (expr_rejects_nulls(lint->cx, plan_as_filter(plan)->predicate, colset_of(id)))
                return true;
    return false;
}

static void check_expr(Lint *lint, const Expr *expr)
{
    const Expr *test = expr_is_call(expr, FN_NOT) ? expr->args[0] : expr;
    if (test->kind != EXPR_SUBQUERY)
        return;
    const Subquery *subquery = test->subquery;
    bool not_in = test == expr ? subquery->kind == SUBQUERY_ALL && subquery->comparison == FN_NE
                               : subquery->kind == SUBQUERY_ANY && subquery->comparison == FN_EQ;
    ColumnId source = not_in ? scanned_column(lint, subquery->column) : 0;
    if (!source || is_declared_not_null(lint, source) ||
        is_filtered(lint, subquery->plan, subquery->column))
        return;
    Diag *diag = lint_report(lint, expr->span, "one NULL in `%s` makes this NOT IN keep no row",
                             column_info(lint->cx, source)->name.text);
    diag_hint(lint->cx, diag, "write NOT EXISTS, or leave the NULLs out in the subquery");
}

static void check(Lint *lint, const Statement *statement)
{
    each_written_expr(lint, statement, check_expr);
}

const LintRule LINT_nullable_not_in = {
    .name = "nullable-not-in",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "NOT IN with a subquery whose column may be NULL.",
    .why = "No value is known to differ from NULL, so a single one empties the result.",
    .example = "SELECT id FROM users WHERE city NOT IN (SELECT city FROM bucketed_users)",
    .instead = "SELECT id FROM users u WHERE NOT EXISTS (SELECT 1 FROM bucketed_users b WHERE "
               "b.city = u.city)",
    .check_bound = check,
};
