/* Null propagation through strict functions and three-valued logic. */
#include "analyzer/plan/nulls.h"

typedef bool NullTest(Ctx *cx, const Expr *expr, ColSet columns);

static uint32_t count_args(Ctx *cx, const Expr *expr, ColSet columns, NullTest *test)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < expr->arg_count; i++)
        count += test(cx, expr->args[i], columns);
    return count;
}

bool expr_is_null_without(Ctx *cx, const Expr *expr, ColSet columns)
{
    ctx_check_depth(cx);
    if (!colset_overlaps(expr->columns, columns))
        return expr_is_null(expr);
    switch (expr->kind) {
    case EXPR_COLUMN:
        return true;
    case EXPR_CAST:
    case EXPR_UNLISTED:
        return count_args(cx, expr, columns, expr_is_null_without) == expr->arg_count;
    case EXPR_CALL:
        break;
    case EXPR_CONSTANT:
    case EXPR_SUBQUERY:
    case EXPR_OPAQUE:
        return false;
    }
    if (expr_is_call(expr, FN_IN) || expr_is_call(expr, FN_BETWEEN))
        return expr_is_null_without(cx, expr->args[0], columns);
    if (expr_is_call(expr, FN_AND) || expr_is_call(expr, FN_OR) || expr_is_call(expr, FN_COALESCE))
        return count_args(cx, expr, columns, expr_is_null_without) == expr->arg_count;
    return expr->call->strict && count_args(cx, expr, columns, expr_is_null_without) > 0;
}

bool expr_rejects_nulls(Ctx *cx, const Expr *predicate, ColSet columns)
{
    ctx_check_depth(cx);
    if (!colset_overlaps(predicate->columns, columns))
        return false;
    if (expr_is_call(predicate, FN_AND))
        return count_args(cx, predicate, columns, expr_rejects_nulls) > 0;
    if (expr_is_call(predicate, FN_OR))
        return count_args(cx, predicate, columns, expr_rejects_nulls) == predicate->arg_count;
    if (expr_is_call(predicate, FN_IS_NOT_NULL) || expr_is_call(predicate, FN_IS_TRUE) ||
        expr_is_call(predicate, FN_IS_FALSE))
        return expr_is_null_without(cx, predicate->args[0], columns);
    if (expr_is_call(predicate, FN_NOT) && expr_is_call(predicate->args[0], FN_IS_NULL))
        return expr_is_null_without(cx, predicate->args[0]->args[0], columns);
    return expr_is_null_without(cx, predicate, columns);
}
