/* The share of rows that predicates and join keys keep. */
#include <math.h>

#include "optimizer/cost/estimate.h"
#include "optimizer/rules/ranges.h"

#define ASSUMED_EQUALITY_SHARE 0.1
#define ASSUMED_RANGE_SHARE (1.0 / 3)
#define ASSUMED_OTHER_SHARE 0.25

static bool as_number(const Expr *constant, double *number)
{
    const Type *type = constant->type;
    const Value *value = constant->value;
    if (type->storage == STORAGE_INTEGER)
        *number = (double)value->integer;
    else if (type->storage == STORAGE_REAL)
        *number = value->real;
    else if (type->storage == STORAGE_WIDE)
        *number = (double)value->wide / (type->kind == TYPE_DECIMAL ? pow(10, type->scale) : 1e9);
    else
        return false;
    return isfinite(*number);
}

static bool is_partition_column(Ctx *cx, const Expr *value)
{
    const ColumnInfo *info = value->kind == EXPR_COLUMN ? column_info(cx, value->column) : NULL;
    return info && column_origin(cx, value->column) && info->position >= info->table->columns.count;
}

static double equality_share(Ctx *cx, const Expr *value)
{
    ColumnEstimate column = estimate_value(cx, value);
    if (!column.from_statistics && !is_partition_column(cx, value) &&
        column.domain < column.source_rows)
        return fmax(ASSUMED_EQUALITY_SHARE, 1 / column.domain);
    return (1 - column.null_share) / column.domain;
}

/* False if the column has no known range. */
static bool range_share(Ctx *cx, const Expr *predicate, double *share)
{
    ColumnRange range;
    if (!range_of(predicate, &range))
        return false;
    const ColumnEstimate *column = estimate_column(cx, range.column->column);
    double low = column->low, high = column->high;
    if (!column->has_range || high <= low ||
        (range.low.value && !as_number(range.low.value, &low)) ||
        (range.high.value && !as_number(range.high.value, &high)))
        return false;
    double step = (column->high - column->low) / fmax(1, column->domain - 1);
    double covered = fmin(high, column->high) - fmax(low, column->low) + step;
    *share = fmin(1, fmax(covered, step) / (column->high - column->low + step)) *
             (1 - column->null_share);
    return true;
}

/* One unit of share for each constant, as long as the other side is a constant at all. */
static double comparison_share(Ctx *cx, const Expr *predicate)
{
    const Expr *left = predicate->args[0], *right = predicate->args[1];
    if (colset_is_empty(right->columns) || colset_is_empty(left->columns))
        return equality_share(cx, colset_is_empty(left->columns) ? right : left);
    return fmin(equality_share(cx, left), equality_share(cx, right));
}

static double conjunction_share(Ctx *cx, const Expr *predicate)
{
    /* Two bounds on one column are one interval, not two independent tests. */
    ColumnMap bounds = {0};
    double product = 1;
    for (uint32_t i = 0; i < predicate->arg_count; i++) {
        const Expr *conjunct = predicate->args[i];
        double share = predicate_selectivity(cx, conjunct), exact;
        ColumnId id = !expr_is_call(conjunct, FN_EQ) && range_share(cx, conjunct, &exact)
                          ? conjunct->args[0]->column
                          : 0;
        const double *earlier = id ? column_map_get(&bounds, id) : NULL;
        if (earlier)
            share = fmax(share + *earlier - 1, share * *earlier / 10) / *earlier;
        else if (id && share > 0)
            column_map_put(cx, &bounds, id, arena_copy(cx->arena, &share, sizeof share));
        product *= share;
    }
    return product;
}

static double call_share(Ctx *cx, const Expr *predicate)
{
    double share = 1;
    switch (predicate->call->function->id) {
    case FN_AND:
        return conjunction_share(cx, predicate);
    case FN_OR:
        for (uint32_t i = 0; i < predicate->arg_count; i++)
            share *= 1 - predicate_selectivity(cx, predicate->args[i]);
        return 1 - share;
    case FN_NOT:
        return fmax(1 - predicate_selectivity(cx, predicate->args[0]), ASSUMED_EQUALITY_SHARE);
    case FN_EQ:
    case FN_NULL_SAFE_EQ:
        return comparison_share(cx, predicate);
    case FN_NE:
        return fmax(1 - comparison_share(cx, predicate), ASSUMED_RANGE_SHARE);
    case FN_IN:
        return fmin(1, (predicate->arg_count - 1) * equality_share(cx, predicate->args[0]));
    case FN_IS_NULL:
        return fmax(estimate_value(cx, predicate->args[0]).null_share, ASSUMED_EQUALITY_SHARE / 10);
    case FN_IS_NOT_NULL:
        return 1 - estimate_value(cx, predicate->args[0]).null_share;
    case FN_LT:
    case FN_LE:
    case FN_GT:
    case FN_GE:
        return range_share(cx, predicate, &share) ? share : ASSUMED_RANGE_SHARE;
    case FN_BETWEEN:
        return range_share(cx, predicate, &share) ? share
                                                  : ASSUMED_RANGE_SHARE * ASSUMED_RANGE_SHARE / 4;
    default:
        return ASSUMED_OTHER_SHARE;
    }
}

double predicate_selectivity(Ctx *cx, const Expr *predicate)
{
    ctx_check_depth(cx);
    if (predicate->kind == EXPR_CONSTANT)
        return expr_is_true(predicate);
    return predicate->kind == EXPR_CALL ? call_share(cx, predicate) : 0.5;
}

void narrow_column(Ctx *cx, const Expr *conjunct)
{
    ColumnId id = colset_single(conjunct->columns);
    if (!id || conjunct->implied)
        return;
    ColumnEstimate *column = estimate_column(cx, id);
    double left = expr_is_call(conjunct, FN_EQ) && conjunct->args[0]->kind == EXPR_COLUMN
                      ? 1
                      : column->domain * predicate_selectivity(cx, conjunct);
    column->distinct = fmax(1, fmin(column->distinct, left));
}

/* Among how many values the two sides meet. The side with more values is usually a dimension's key.
 * If its filters leave fewer rows than the other side has values, they are taken to be values that
 * the other side has: a query asks for the dates on which there were sales. */
static double key_domain(ColumnEstimate a, double a_rows, ColumnEstimate b, double b_rows)
{
    if (a.distinct < b.distinct)
        return key_domain(b, b_rows, a, a_rows);
    if (!a.from_statistics || !b.from_statistics)
        return fmax(1, fmin(a.source_rows, b.source_rows) *
                           fmin(a.distinct / a.domain, b.distinct / b.domain));
    return fmin(a.distinct, a_rows) <= b.distinct ? b.distinct : a.distinct;
}

double key_selectivity(Ctx *cx, JoinKeys keys, double left_rows, double right_rows)
{
    double product = 1, largest = 1, most_rows = 1;
    VEC_FOREACH (key, keys) {
        ColumnEstimate left = estimate_value(cx, key->left), right = estimate_value(cx, key->right);
        double domain = key_domain(left, left_rows, right, right_rows);
        product *= domain;
        largest = fmax(largest, domain);
        most_rows = fmax(most_rows, fmax(left.source_rows, right.source_rows));
    }
    /* The columns of one key are correlated: together they have no more values than there are rows.
     */
    return 1 / fmax(largest, fmin(product, most_rows));
}

double residual_selectivity(Ctx *cx, const Expr *conjunct)
{
    /* Much of an OR has been pushed to the sides already, and counted there. */
    return fmax(predicate_selectivity(cx, conjunct), ASSUMED_OTHER_SHARE);
}
