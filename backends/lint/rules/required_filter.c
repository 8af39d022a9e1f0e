/* required-filter. Tests: tests/cases/lint/team.test */
#include <fnmatch.h>

#include "backends/lint/plans.h"
#include "backends/repository/config.h"

static const char *check_option(Arena *arena, Str value)
{
    Str table;
    return config_headed_list(arena, value, &table).count ? NULL
                                                          : "write it as TABLE: COLUMN, COLUMN";
}

/* After push-down, a scan's conditions are in the filter just above it. */
static bool is_tested(Lint *lint, const PlanScan *scan, const Expr *predicate, Name column)
{
    int32_t position = table_find_column(scan->table, column);
    Exprs conjuncts = predicate ? expr_conjuncts(lint->cx, predicate) : (Exprs){0};
    if (position < 0)
        return scan->table->open;
    VEC_FOREACH (conjunct, conjuncts)
        if (colset_has((*conjunct)->columns, scan->first_column + (uint32_t)position) &&
            !expr_is_call(*conjunct, FN_IS_NOT_NULL))
            return true;
    return false;
}

static void check_scan(Lint *lint, const PlanScan *scan, const Expr *predicate)
{
    Arena *arena = lint->cx->arena;
    StrVec values = lint_option(lint, "require-filter");
    VEC_FOREACH (value, values) {
        Str pattern;
        StrVec columns = config_headed_list(arena, *value, &pattern);
        const Table *table = scan->table;
        if (fnmatch(pattern.data,
                    strchr(pattern.data, '.') ? table->full_name.text : table->name.text, 0) != 0)
            continue;
        VEC_FOREACH (column, columns)
            if (!is_tested(lint, scan, predicate, name_from(column->data)))
                lint_report(lint, scan->base.span, "`%s` must be filtered by `%s`",
                            table->full_name.text, column->data)
                    ->hint =
                    "add a condition on that column; `require-filter` in hqlc.ini asks for it";
    }
}

static WalkAction visit(void *data, const Plan *plan)
{
    const Expr *predicate = plan->kind == PLAN_FILTER ? plan_as_filter(plan)->predicate : NULL;
    const PlanScan *scan = plan_as_scan(predicate ? plan_input(plan) : plan);
    if (scan)
        check_scan(data, scan, predicate);
    return scan ? WALK_SKIP_CHILDREN : WALK_CONTINUE;
}

static void check(Lint *lint, const Optimized *optimized)
{
    if (lint_option(lint, "require-filter").count)
        statement_walk(lint->cx, optimized->statement, visit, lint);
}

const LintRule LINT_required_filter = {
    .name = "required-filter",
    .severity = SEVERITY_ERROR,
    .finds = "A table that is read with no condition on a column that hqlc.ini requires for it. A "
             "condition counts if Hive can push it down to the table.",
    .why = "Some tables mix tenants, regions or snapshots, and a query that forgets the column "
           "counts them all.",
    .example = "SELECT count(*) FROM users",
    .instead = "SELECT count(*) FROM users WHERE city = 'Lyon'",
    .options =
        {{"require-filter", "users: city",
          "A table, or a pattern such as `ods.*`, and the columns that every read must test.",
          check_option}},
    .check_optimized = check,
};
