/* Duplicates a subtree under fresh column ids. */
#include "analyzer/plan/slots.h"
#include "analyzer/plan/walk.h"

typedef struct {
    Ctx *cx;
    ColumnMap *renamed;
} Copy;

ColumnId column_renamed(const ColumnMap *renamed, ColumnId id)
{
    const Expr *column = column_map_get(renamed, id);
    return column ? column->column : id;
}

static void rename_column(Copy *copy, ColumnId id, ColumnId fresh)
{
    column_map_put(copy->cx, copy->renamed, id, expr_column(copy->cx, fresh, (Span){0}));
}

static void define_slot(void *data, ColumnId *slot)
{
    Copy *copy = data;
    if (!column_map_get(copy->renamed, *slot))
        rename_column(copy, *slot, column_clone(copy->cx, *slot));
    *slot = column_renamed(copy->renamed, *slot);
}

/* A scan's ids are consecutive, so it takes new ones whatever the map holds. */
static void copy_scan(Copy *copy, PlanScan *scan)
{
    Ctx *cx = copy->cx;
    ColumnId old_first = scan->first_column;
    scan->first_column =
        plan_as_scan(plan_scan(cx, scan->table, scan->alias, scan->base.span))->first_column;
    ColSetBuilder columns = {0};
    COLSET_FOREACH (id, scan->columns) {
        ColumnId fresh = scan->first_column + (id - old_first);
        rename_column(copy, id, fresh);
        colset_add_all(cx->arena, &columns, colset_of(fresh));
    }
    scan->columns = colset_finish(&columns);
    scan->partitions = NULL;
}

static const Expr *copy_expr(void *data, const Expr *expr)
{
    Copy *copy = data;
    Ctx *cx = copy->cx;
    if (!expr->has_subquery)
        return expr_substitute(cx, expr, copy->renamed);
    expr = expr_map_args(cx, expr, copy_expr, data);
    if (expr->kind != EXPR_SUBQUERY)
        return expr;
    Subquery subquery = *expr->subquery;
    subquery.plan = plan_copy(cx, subquery.plan, copy->renamed);
    subquery.column = column_renamed(copy->renamed, subquery.column);
    return expr_subquery(cx, subquery, expr->arg_count ? expr->args[0] : NULL, expr->span);
}

static void copy_slot(void *data, const Expr **slot)
{
    *slot = copy_expr(data, *slot);
}

static void copy_sources(Copy *copy, PlanSetOperation *set)
{
    size_t count = (size_t)set->columns.count * set->base.input_count;
    ColumnId *sources = NEW_ARRAY(copy->cx, ColumnId, count);
    for (size_t i = 0; i < count; i++)
        sources[i] = column_renamed(copy->renamed, set->sources[i]);
    set->sources = sources;
}

const Plan *plan_copy(Ctx *cx, const Plan *plan, ColumnMap *renamed)
{
    ctx_check_depth(cx);
    Copy copy = {cx, renamed};
    const Plan **inputs = NEW_ARRAY(cx, const Plan *, plan->input_count);
    for (uint32_t i = 0; i < plan->input_count; i++)
        inputs[i] = plan_copy(cx, plan->inputs[i], renamed);

    AnyPlan node;
    plan_detach(cx, plan, &node);
    plan_expr_slots(&node, copy_slot, &copy);
    plan_defined_slots(&node, define_slot, &copy);
    if (plan->kind == PLAN_SCAN)
        copy_scan(&copy, &node.scan);
    else if (plan->kind == PLAN_SET_OPERATION)
        copy_sources(&copy, &node.set_operation);
    return plan_build(cx, &node.base, inputs, plan->input_count);
}
