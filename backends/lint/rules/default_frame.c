/* default-frame. Tests: tests/cases/lint/ordering.test */
#include "backends/lint/plans.h"

/* Skipping NULLs, the default frame carries the last value forward, which is a common wish. */
static void check_window(Lint *lint, const Plan *plan)
{
    const PlanWindow *window = plan_as_window(plan);
    if (!window || !window->order_by.count)
        return;
    VEC_FOREACH (item, window->calls) {
        const Expr *call = item->function.call;
        bool skips_nulls =
            item->ignore_nulls || (call->arg_count > 1 && !expr_is_boolean(call->args[1], false));
        if (!expr_is_call(call, FN_LAST_VALUE) || skips_nulls || !item->frame.range ||
            item->frame.end != 0 || item->frame.start != -FRAME_UNBOUNDED)
            continue;
        Diag *diag = lint_report(
            lint, call->span,
            "the frame ends at the current row, so `last_value` gives that row's own value");
        diag_hint(lint->cx, diag, "add ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING");
    }
}

static void check(Lint *lint, const Statement *statement)
{
    each_written_plan(lint, statement, check_window);
}

const LintRule LINT_default_frame = {
    .name = "default-frame",
    .severity = SEVERITY_WARNING,
    .finds =
        "`last_value` over a window with ORDER BY and the default frame, unless it skips NULLs.",
    .why = "That frame ends at the current row and its ties, so the result is not the partition's "
           "last value.",
    .example = "SELECT last_value(name) OVER (PARTITION BY city ORDER BY id) FROM users",
    .instead = "SELECT first_value(name) OVER (PARTITION BY city ORDER BY id DESC) FROM users",
    .check_bound = check,
};
