/* Intersects intervals. */
#include "optimizer/rules/ranges.h"

#include "analyzer/plan/nulls.h"

static bool is_ordered_column(const Expr *expr)
{
    return expr->kind == EXPR_COLUMN && type_is_primitive(expr->type);
}

static bool is_bound_for(const Expr *expr, const Expr *column)
{
    return expr->kind == EXPR_CONSTANT && !expr->value->is_null &&
           type_equal(expr->type, column->type);
}

bool range_of(const Expr *predicate, ColumnRange *range)
{
    if (predicate->kind != EXPR_CALL || predicate->arg_count < 2 || predicate->arg_count > 3)
        return false;
    const Expr *const *args = predicate->args;
    if (!is_ordered_column(args[0]))
        return false;
    for (uint32_t i = 1; i < predicate->arg_count; i++)
        if (!is_bound_for(args[i], args[0]))
            return false;
    FunctionId id = predicate->call->function->id;
    *range = (ColumnRange){.column = args[0]};
    if (id == FN_EQ || id == FN_GT || id == FN_GE || id == FN_BETWEEN)
        range->low = (RangeBound){args[1], id != FN_GT};
    if (id == FN_EQ || id == FN_LT || id == FN_LE || id == FN_BETWEEN)
        range->high = (RangeBound){args[predicate->arg_count - 1], id != FN_LT};
    return range->low.value || range->high.value;
}

static int compare_bounds(RangeBound a, RangeBound b)
{
    return value_compare(a.value->type, *a.value->value, *b.value->value);
}

/* `direction` is 1 for a lower bound, which tightens upwards, and -1 for an upper one. */
static RangeBound tighter(RangeBound a, RangeBound b, int direction)
{
    if (!a.value || !b.value)
        return a.value ? a : b;
    int order = compare_bounds(a, b) * direction;
    return order > 0 || (order == 0 && !a.inclusive) ? a : b;
}

static bool is_empty(const ColumnRange *range)
{
    if (!range->low.value || !range->high.value)
        return false;
    int order = compare_bounds(range->low, range->high);
    return order > 0 || (order == 0 && !(range->low.inclusive && range->high.inclusive));
}

/* An end that is open stays open. */
static RangeBound looser(RangeBound a, RangeBound b, int direction)
{
    if (!a.value || !b.value)
        return (RangeBound){0};
    return compare_bounds(a, b) * direction < 0 ? a : b;
}

static ColumnRange hull_of_list(const Expr *list)
{
    ColumnRange hull = {.column = list->args[0]};
    for (uint32_t i = 1; i < list->arg_count; i++) {
        if (!is_bound_for(list->args[i], hull.column))
            return (ColumnRange){0};
        RangeBound item = {list->args[i], true};
        hull.low = i == 1 ? item : looser(hull.low, item, 1);
        hull.high = i == 1 ? item : looser(hull.high, item, -1);
    }
    return hull;
}

static ColumnRange hull_of(Ctx *cx, const Expr *predicate, ColumnId column)
{
    ctx_check_depth(cx);
    ColumnRange hull = {0};
    bool is_and = expr_is_call(predicate, FN_AND);
    if (is_and || expr_is_call(predicate, FN_OR)) {
        for (uint32_t i = 0; i < predicate->arg_count; i++) {
            ColumnRange part = hull_of(cx, predicate->args[i], column);
            hull.low = (is_and || !i ? tighter : looser)(hull.low, part.low, 1);
            hull.high = (is_and || !i ? tighter : looser)(hull.high, part.high, -1);
        }
        return hull;
    }
    if (expr_is_call(predicate, FN_IN) && is_ordered_column(predicate->args[0]))
        hull = hull_of_list(predicate);
    else
        range_of(predicate, &hull);
    return hull.column && hull.column->column == column ? hull : (ColumnRange){0};
}

ValueRange range_around(Ctx *cx, const Expr *predicate, ColumnId column)
{
    ColumnRange hull = hull_of(cx, predicate, column);
    return (ValueRange){hull.low.value ? *hull.low.value->value : NULL_VALUE,
                        hull.high.value ? *hull.high.value->value : NULL_VALUE};
}

bool ranges_contradict(Ctx *cx, Exprs conjuncts)
{
    ColumnMap ranges = {0};
    ColSet null_columns = {0};
    VEC_FOREACH (conjunct, conjuncts) {
        ColumnRange range;
        if (expr_is_call(*conjunct, FN_IS_NULL) && (*conjunct)->args[0]->kind == EXPR_COLUMN)
            null_columns = colset_union(cx->arena, null_columns, (*conjunct)->columns);
        if (!range_of(*conjunct, &range))
            continue;
        const ColumnRange *earlier = column_map_get(&ranges, range.column->column);
        if (earlier) {
            range.low = tighter(range.low, earlier->low, 1);
            range.high = tighter(range.high, earlier->high, -1);
        }
        if (is_empty(&range))
            return true;
        column_map_put(cx, &ranges, range.column->column,
                       arena_copy(cx->arena, &range, sizeof range));
    }
    for (uint32_t i = 0; !colset_is_empty(null_columns) && i < conjuncts.count; i++)
        if (expr_rejects_nulls(cx, conjuncts.items[i], null_columns))
            return true;
    return false;
}
