/* Null propagation through strict functions and three-valued logic. */
#include "analyzer/plan/nulls.h"

typedef struct {
    Ctx *cx;
    ColSet columns;
    bool knows_functions;
} Nulls;

static uint32_t count_args(const Nulls *nulls, const Expr *expr,
                           bool (*test)(const Nulls *nulls, const Expr *expr))
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < expr->arg_count; i++)
        count += test(nulls, expr->args[i]);
    return count;
}

static bool is_date_part(const Function *function)
{
    static const char *const PARTS[] = {"year", "quarter", "month", "day",
                                        "hour", "minute",  "second"};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        if (strcmp(function->name.data, PARTS[i]) == 0)
            return true;
    return false;
}

static bool is_null(const Nulls *nulls, const Expr *expr)
{
    ctx_check_depth(nulls->cx);
    if (!colset_overlaps(expr->columns, nulls->columns))
        return expr_is_null(expr);
    switch (expr->kind) {
    case EXPR_COLUMN:
        return true;
    case EXPR_CAST:
    case EXPR_UNLISTED:
        return count_args(nulls, expr, is_null) == expr->arg_count;
    case EXPR_CALL:
        break;
    case EXPR_CONSTANT:
    case EXPR_SUBQUERY:
    case EXPR_OPAQUE:
        return false;
    }
    FunctionId id = expr->call->function->id;
    if (id == FN_AND || id == FN_OR || id == FN_COALESCE)
        return count_args(nulls, expr, is_null) == expr->arg_count;
    bool is_operator = function_is_comparison(id) || id == FN_NOT || id == FN_LIKE ||
                       id == FN_BETWEEN || (id >= FN_ADD && id <= FN_DIVIDE) ||
                       is_date_part(expr->call->function);
    if (!is_operator && !nulls->knows_functions)
        return false;
    if (id == FN_IN || id == FN_BETWEEN)
        return is_null(nulls, expr->args[0]);
    return expr->call->strict && count_args(nulls, expr, is_null) > 0;
}

static bool rejects(const Nulls *nulls, const Expr *predicate)
{
    ctx_check_depth(nulls->cx);
    if (!colset_overlaps(predicate->columns, nulls->columns))
        return false;
    if (expr_is_call(predicate, FN_AND))
        return count_args(nulls, predicate, rejects) > 0;
    bool is_compound = expr_is_call(predicate, FN_OR) || expr_is_call(predicate, FN_BETWEEN);
    if (is_compound && !nulls->knows_functions &&
        !ctx_has(nulls->cx, BEHAVIOUR_SEES_NULL_REJECTION_IN_OR))
        return false;
    if (expr_is_call(predicate, FN_OR))
        return count_args(nulls, predicate, rejects) == predicate->arg_count;
    if (expr_is_call(predicate, FN_IS_NOT_NULL) || expr_is_call(predicate, FN_IS_TRUE) ||
        expr_is_call(predicate, FN_IS_FALSE))
        return is_null(nulls, predicate->args[0]);
    if (expr_is_call(predicate, FN_NOT) && expr_is_call(predicate->args[0], FN_IS_NULL))
        return is_null(nulls, predicate->args[0]->args[0]);
    return is_null(nulls, predicate);
}

bool expr_rejects_nulls(Ctx *cx, const Expr *predicate, ColSet columns)
{
    return rejects(&(Nulls){cx, columns, true}, predicate);
}

bool hive_sees_null_rejection(Ctx *cx, const Expr *predicate, ColSet columns)
{
    return rejects(&(Nulls){cx, columns, false}, predicate);
}
