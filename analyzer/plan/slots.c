/* The layout of plan nodes. */
#include "analyzer/plan/slots.h"

#define DETACH(vec)                                                                                \
    ((vec).capacity = (vec).count,                                                                 \
     (vec).items = arena_copy(cx->arena, (vec).items, (vec).count * sizeof *(vec).items))

void plan_detach(Ctx *cx, const Plan *plan, AnyPlan *copy)
{
    switch (plan->kind) {
#define PLAN_NODE(KIND, Struct, accessor)                                                          \
    case PLAN_##KIND:                                                                              \
        copy->accessor = *(const Struct *)plan;                                                    \
        break;
#include "analyzer/plan/plans.def"
#undef PLAN_NODE
    }

    switch (plan->kind) {
    case PLAN_SCAN:
    case PLAN_FILTER:
    case PLAN_JOIN:
    case PLAN_LIMIT:
        break;
    case PLAN_VALUES:
        DETACH(copy->values.columns);
        copy->values.cells =
            arena_copy(cx->arena, copy->values.cells,
                       sizeof(Expr *) * copy->values.row_count * copy->values.columns.count);
        break;
    case PLAN_REFERENCE:
        DETACH(copy->reference.columns);
        break;
    case PLAN_PROJECT:
        DETACH(copy->project.items);
        break;
    case PLAN_AGGREGATE:
        DETACH(copy->aggregate.keys);
        DETACH(copy->aggregate.calls);
        break;
    case PLAN_WINDOW:
        DETACH(copy->window.partition_by);
        DETACH(copy->window.order_by);
        DETACH(copy->window.calls);
        break;
    case PLAN_SORT:
        DETACH(copy->sort.distribute_by);
        DETACH(copy->sort.keys);
        break;
    case PLAN_SET_OPERATION:
        DETACH(copy->set_operation.columns);
        break;
    case PLAN_GENERATE:
        DETACH(copy->generate.columns);
        break;
    case PLAN_TRANSFORM:
        DETACH(copy->transform.args);
        DETACH(copy->transform.columns);
        break;
    }
}

typedef void ExprSlotVisitor(void *data, const Expr **slot);

static void visit_exprs(Exprs exprs, ExprSlotVisitor *visit, void *data)
{
    VEC_FOREACH (expr, exprs)
        visit(data, expr);
}

static void visit_keys(SortKeys keys, ExprSlotVisitor *visit, void *data)
{
    VEC_FOREACH (key, keys)
        visit(data, &key->value);
}

static void visit_assignments(Assignments items, ExprSlotVisitor *visit, void *data)
{
    VEC_FOREACH (item, items)
        visit(data, &item->value);
}

void plan_expr_slots(AnyPlan *node, ExprSlotVisitor *visit, void *data)
{
    switch (node->base.kind) {
    case PLAN_SCAN:
    case PLAN_REFERENCE:
    case PLAN_LIMIT:
    case PLAN_SET_OPERATION:
        break;
    case PLAN_VALUES:
        for (size_t i = 0; i < (size_t)node->values.row_count * node->values.columns.count; i++)
            visit(data, (const Expr **)&node->values.cells[i]);
        break;
    case PLAN_FILTER:
        visit(data, &node->filter.predicate);
        break;
    case PLAN_PROJECT:
        visit_assignments(node->project.items, visit, data);
        break;
    case PLAN_JOIN:
        visit(data, &node->join.condition);
        break;
    case PLAN_AGGREGATE:
        visit_assignments(node->aggregate.keys, visit, data);
        VEC_FOREACH (call, node->aggregate.calls)
            visit(data, &call->call);
        break;
    case PLAN_WINDOW:
        visit_exprs(node->window.partition_by, visit, data);
        visit_keys(node->window.order_by, visit, data);
        VEC_FOREACH (call, node->window.calls)
            visit(data, &call->function.call);
        break;
    case PLAN_SORT:
        visit_exprs(node->sort.distribute_by, visit, data);
        visit_keys(node->sort.keys, visit, data);
        break;
    case PLAN_GENERATE:
        visit(data, &node->generate.call);
        break;
    case PLAN_TRANSFORM:
        visit_exprs(node->transform.args, visit, data);
        break;
    }
}

void plan_defined_slots(AnyPlan *node, void (*visit)(void *data, ColumnId *slot), void *data)
{
    ColumnIds listed = {0};
    switch (node->base.kind) {
    case PLAN_SCAN:
    case PLAN_FILTER:
    case PLAN_JOIN:
    case PLAN_SORT:
    case PLAN_LIMIT:
        break;
    case PLAN_VALUES:
        listed = node->values.columns;
        break;
    case PLAN_REFERENCE:
        listed = node->reference.columns;
        break;
    case PLAN_SET_OPERATION:
        listed = node->set_operation.columns;
        break;
    case PLAN_GENERATE:
        listed = node->generate.columns;
        break;
    case PLAN_TRANSFORM:
        listed = node->transform.columns;
        break;
    case PLAN_PROJECT:
        VEC_FOREACH (item, node->project.items)
            visit(data, &item->id);
        break;
    case PLAN_AGGREGATE:
        VEC_FOREACH (key, node->aggregate.keys)
            visit(data, &key->id);
        VEC_FOREACH (call, node->aggregate.calls)
            visit(data, &call->id);
        if (node->aggregate.grouping_id)
            visit(data, &node->aggregate.grouping_id);
        break;
    case PLAN_WINDOW:
        VEC_FOREACH (call, node->window.calls)
            visit(data, &call->function.id);
        break;
    }
    VEC_FOREACH (id, listed)
        visit(data, id);
}
