/* random-shuffle. Tests: tests/cases/lint/guesses.test */
#include "backends/lint/plans.h"

static void check_key(Lint *lint, const Expr *key)
{
    if (key->varies)
        lint_report(
            lint, key->span,
            "a task that is retried sends its rows to other reducers, so some are lost or doubled")
            ->hint = "spread the rows by a hash of their columns, such as pmod(hash(id), 100)";
}

static void check_plan(Lint *lint, const Plan *plan)
{
    Exprs keys = plan->kind == PLAN_SORT     ? plan_as_sort(plan)->distribute_by
                 : plan->kind == PLAN_WINDOW ? plan_as_window(plan)->partition_by
                                             : (Exprs){0};
    VEC_FOREACH (key, keys)
        check_key(lint, *key);
    Assignments grouped =
        plan->kind == PLAN_AGGREGATE ? plan_as_aggregate(plan)->keys : (Assignments){0};
    VEC_FOREACH (key, grouped)
        check_key(lint, key->value);
    if (plan->kind == PLAN_JOIN)
        check_key(lint, plan_as_join(plan)->condition);
}

static void check(Lint *lint, const Statement *statement)
{
    each_written_plan(lint, statement, check_plan);
}

const LintRule LINT_random_shuffle = {
    .name = "random-shuffle",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "`rand()` or another random value in DISTRIBUTE BY, GROUP BY, PARTITION BY or a "
             "join's condition.",
    .why = "When a task fails and runs again it draws other numbers, so rows are lost or doubled "
           "without an error.",
    .example = "SELECT id FROM users DISTRIBUTE BY rand()",
    .instead = "SELECT id FROM users DISTRIBUTE BY pmod(hash(id), 100)",
    .check_bound = check,
};
