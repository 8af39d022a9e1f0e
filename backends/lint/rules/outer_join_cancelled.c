/* outer-join-cancelled. Tests: tests/cases/lint/joins.test */
#include "analyzer/plan/nulls.h"
#include "backends/lint/plans.h"

/* IS NOT NULL says in so many words that unmatched rows are to go. */
static bool asks_for_match(const Expr *conjunct)
{
    return expr_is_call(conjunct, FN_IS_NOT_NULL) ||
           (expr_is_call(conjunct, FN_NOT) && expr_is_call(conjunct->args[0], FN_IS_NULL));
}

typedef struct Places {
    Span join, condition;
} Places;

/* A plan does not show where a subquery ends, and a filter of a subquery's rows is no slip. */
static WalkAction find_subquery_between(void *data, const Ast *node)
{
    const Places *places = data;
    return node->kind == AST_SUBQUERY && span_encloses(node->span, places->join) &&
                   !span_encloses(node->span, places->condition)
               ? WALK_STOP
               : WALK_CONTINUE;
}

static void check_side(Lint *lint, Exprs conjuncts, const PlanJoin *join, const Plan *padded)
{
    const Expr *culprit = NULL;
    VEC_FOREACH (conjunct, conjuncts) {
        if (!expr_rejects_nulls(lint->cx, *conjunct, padded->output))
            continue;
        if (asks_for_match(*conjunct))
            return;
        culprit = culprit ? culprit : *conjunct;
    }
    if (!culprit || !ast_walk(lint->cx, lint->outcome->statement, find_subquery_between,
                              &(Places){join->base.span, culprit->span}))
        return;
    const char *kind = join->kind == JOIN_LEFT    ? "LEFT"
                       : join->kind == JOIN_RIGHT ? "RIGHT"
                                                  : "FULL";
    Diag *diag =
        lint_report(lint, culprit->span, "%s drops the unmatched rows that the %s JOIN keeps",
                    quoted_text(lint, culprit->span), kind);
    diag_hint(lint->cx, diag, "%s",
              join->kind == JOIN_FULL
                  ? "filter that table in a subquery, before the join"
                  : "move the condition into ON, or write an inner join if that is meant");
}

/* The joins of one FROM clause lean left. */
static void check_filter(Lint *lint, const Plan *plan)
{
    const PlanFilter *filter = plan_as_filter(plan);
    if (!filter || filter->clause != FILTER_WHERE)
        return;
    Exprs conjuncts = {0};
    for (plan = plan_input(plan); plan->kind == PLAN_JOIN || plan->kind == PLAN_GENERATE;
         plan = plan_input(plan)) {
        const PlanJoin *join = plan_as_join(plan);
        if (!join || join->cause != JOIN_WRITTEN)
            continue;
        if (!conjuncts.count)
            conjuncts = expr_conjuncts(lint->cx, filter->predicate);
        if (join_pads_left(join->kind))
            check_side(lint, conjuncts, join, plan->inputs[0]);
        if (join_pads_right(join->kind))
            check_side(lint, conjuncts, join, plan->inputs[1]);
    }
}

static void check(Lint *lint, const Statement *statement)
{
    each_written_plan(lint, statement, check_filter);
}

const LintRule LINT_outer_join_cancelled = {
    .name = "outer-join-cancelled",
    .severity = SEVERITY_WARNING,
    .finds = "A WHERE condition that cannot hold when the optional side of an outer join is NULL. "
             "A plain `IS NOT NULL` is taken as meant.",
    .why = "The rows without a match are dropped after the join, which makes it an inner join.",
    .example =
        "SELECT u.id FROM users u LEFT JOIN logs l ON u.id = l.uid WHERE l.dt = '2024-01-31'",
    .instead = "SELECT u.id FROM users u LEFT JOIN logs l ON u.id = l.uid AND l.dt = '2024-01-31'",
    .check_bound = check,
};
