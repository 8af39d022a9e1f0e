/* preserved-side-filter. Tests: tests/cases/lint/joins.test */
#include "backends/lint/plans.h"

typedef struct Search {
    Lint *lint;
    ColumnId column; /* of a scan */
} Search;

static bool reads_column(const Search *search, ColSet columns)
{
    COLSET_FOREACH (id, columns)
        if (scanned_column(search->lint, id) == search->column)
            return true;
    return false;
}

/* Stops at a condition that does remove rows by the column. */
static WalkAction find_filter(void *data, const Plan *plan)
{
    const Search *search = data;
    const PlanJoin *join = plan_as_join(plan);
    ColSet tested =
        plan->kind == PLAN_FILTER ? plan_as_filter(plan)->predicate->columns : (ColSet){0};
    if (join && join->kind != JOIN_FULL) {
        tested = join->condition->columns;
        if (join->kind == JOIN_LEFT || join->kind == JOIN_RIGHT)
            tested = colset_minus(search->lint->cx->arena, tested,
                                  plan->inputs[join->kind == JOIN_RIGHT]->output);
    }
    return reads_column(search, tested) ? WALK_STOP : WALK_CONTINUE;
}

/* A test of another column is often meant to choose which rows may match. */
static void check_conjunct(Lint *lint, const PlanJoin *join, const Expr *conjunct)
{
    ColumnId id = colset_single(conjunct->columns);
    if (!id || (join->kind != JOIN_FULL &&
                !colset_has(join->base.inputs[join->kind == JOIN_RIGHT]->output, id)))
        return;
    Search search = {lint, partition_column_of(lint, expr_column(lint->cx, id, conjunct->span))};
    if (!search.column || !statement_walk(lint->cx, lint->bound, find_filter, &search))
        return;
    Diag *diag =
        lint_report(lint, conjunct->span,
                    "%s does not filter `%s`: the join keeps all its rows, from every partition",
                    quoted_text(lint, conjunct->span),
                    column_info(lint->cx, search.column)->table->full_name.text);
    diag_hint(lint->cx, diag, "%s",
              join->kind == JOIN_FULL ? "filter that table in a subquery, before the join"
                                      : "move the condition into WHERE");
}

static void check_join(Lint *lint, const Plan *plan)
{
    const PlanJoin *join = plan_as_join(plan);
    if (!join || join->cause != JOIN_WRITTEN ||
        (join->kind != JOIN_LEFT && join->kind != JOIN_RIGHT && join->kind != JOIN_FULL))
        return;
    Exprs conjuncts = expr_conjuncts(lint->cx, join->condition);
    VEC_FOREACH (conjunct, conjuncts)
        check_conjunct(lint, join, *conjunct);
}

static void check(Lint *lint, const Statement *statement)
{
    each_written_plan(lint, statement, check_join);
}

const LintRule LINT_preserved_side_filter = {
    .name = "preserved-side-filter",
    .severity = SEVERITY_WARNING,
    .finds = "A condition on a partition column of the side that an outer join keeps, in ON and "
             "nowhere else.",
    .why = "ON only decides which rows match. The rows of every other partition come out too, with "
           "NULLs beside them.",
    .example = "SELECT l.id FROM logs l LEFT JOIN users u ON u.id = l.uid AND l.dt = '2024-01-31'",
    .instead =
        "SELECT l.id FROM logs l LEFT JOIN users u ON u.id = l.uid WHERE l.dt = '2024-01-31'",
    .check_bound = check,
};
