/* truncated-range. Tests: tests/cases/lint/dates.test */
#include "analyzer/types/calendar.h"
#include "backends/lint/plans.h"

static bool is_literal_day(Lint *lint, const Expr *bound)
{
    if (bound->kind != EXPR_CONSTANT || bound->value->is_null ||
        bound->type->kind != TYPE_TIMESTAMP)
        return false;
    Str text = span_text(&lint->cx->sources, bound->span);
    return floor_modulo(bound->value->wide, NANOS_PER_DAY) == 0 && text.length &&
           !memchr(text.data, ':', text.length) &&
           !strcasestr(str_copy(lint->cx->arena, text).data, "date_add");
}

/* A day that is computed as the one after is meant to stand for its first moment. */
static bool is_day(Lint *lint, const Expr *bound)
{
    const Expr *inner = without_conversions(bound);
    bool day_after =
        inner->kind == EXPR_CALL &&
        (str_equal(inner->call->function->name, STR("date_add")) || expr_is_call(inner, FN_ADD));
    return is_literal_day(lint, bound) || (inner->type->kind == TYPE_DATE && !day_after);
}

static bool starts_month(Lint *lint, const Expr *bound)
{
    return is_literal_day(lint, bound) && civil_of_timestamp(bound->value->wide).day == 1;
}

static bool has_time_of_day(const Expr *value)
{
    while (value->kind == EXPR_CAST && value->type->kind == TYPE_TIMESTAMP &&
           type_is_datetime(value->args[0]->type))
        value = value->args[0];
    bool floored =
        value->kind == EXPR_CALL && str_starts_with(value->call->function->name, STR("floor_"));
    return value->type->kind == TYPE_TIMESTAMP && !colset_is_empty(value->columns) && !floored &&
           (value->kind != EXPR_CAST || value->written);
}

static void check_expr(Lint *lint, const Expr *expr)
{
    bool between = expr_is_call(expr, FN_BETWEEN), reversed = expr_is_call(expr, FN_GE);
    if (!between && !reversed && !expr_is_call(expr, FN_LE))
        return;
    const Expr *value = expr->args[reversed], *end = expr->args[reversed ? 0 : expr->arg_count - 1];
    if (!has_time_of_day(value) || !is_day(lint, end) ||
        (!between && end->kind != EXPR_CONSTANT && !colset_is_empty(end->columns)))
        return;
    /* From one first of a month to another is meant to leave out the last day. */
    if (starts_month(lint, end) && (!between || (starts_month(lint, expr->args[1]) &&
                                                 expr->args[1]->value->wide != end->value->wide)))
        return;
    Diag *diag =
        lint_report(lint, expr->span, "%s is a timestamp, so the range ends as the day %s begins",
                    quoted_text(lint, value->span), quoted_text(lint, end->span));
    diag_hint(lint->cx, diag,
              "compare with `<` and the next day, or compare to_date() of the timestamp");
}

static void check(Lint *lint, const Statement *statement)
{
    each_written_expr(lint, statement, check_expr);
}

const LintRule LINT_truncated_range = {
    .name = "truncated-range",
    .severity = SEVERITY_WARNING,
    .finds = "BETWEEN or `<=` on a timestamp, with a bare date as the upper end.",
    .why = "The date stands for its first moment, so all the rest of the last day is left out.",
    .example =
        "SELECT id FROM users WHERE CAST(name AS TIMESTAMP) BETWEEN '2024-01-01' AND '2024-01-31'",
    .instead = "SELECT id FROM users WHERE to_date(name) BETWEEN '2024-01-01' AND '2024-01-31'",
    .check_bound = check,
};
