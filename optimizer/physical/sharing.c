/* Finds work that a statement does twice, which Hive's shared-work optimizer does once: equal
 * inputs of exchanges, as the readers of one CTE have, and scans of one table.
 *
 * Operators are compared by a fingerprint in which a column stands for how it is made, not for its
 * id. */
#include "optimizer/physical/planner.h"

typedef struct {
    Ctx *cx;
    ColumnMap columns; /* the fingerprint of each */
    Map exchanges, scans;
    uint64_t sum; /* of the expressions visited so far */
} Sharing;

static uint64_t mix(uint64_t hash, uint64_t more)
{
    return ((hash ^ hash >> 31) + more + 1) * 0x9E3779B97F4A7C15U;
}

static uint64_t column_print(const Sharing *sharing, ColumnId id)
{
    const uint64_t *print = column_map_get(&sharing->columns, id);
    return print ? *print : id;
}

static void set_column_print(Sharing *sharing, ColumnId id, uint64_t print)
{
    column_map_put(sharing->cx, &sharing->columns, id,
                   arena_copy(sharing->cx->arena, &print, sizeof print));
}

static uint64_t expr_print(const Sharing *sharing, const Expr *expr)
{
    ctx_check_depth(sharing->cx);
    if (expr->kind == EXPR_COLUMN)
        return column_print(sharing, expr->column);
    if (colset_is_empty(expr->columns) || expr->varies)
        return expr->varies ? (uintptr_t)expr : expr->hash;
    bool is_unordered = expr_is_call(expr, FN_AND) || expr_is_call(expr, FN_EQ);
    uint64_t print = expr->kind == EXPR_CALL ? (uintptr_t)expr->call->function : expr->type->kind;
    for (uint32_t i = 0; i < expr->arg_count; i++)
        print = is_unordered ? print + mix(0, expr_print(sharing, expr->args[i]))
                             : mix(print, expr_print(sharing, expr->args[i]));
    return print;
}

static void add_expr(void *data, const Expr *expr)
{
    Sharing *sharing = data;
    sharing->sum += mix(0, expr_print(sharing, expr));
}

static void print_defined_columns(Sharing *sharing, const Operator *op, uint64_t print)
{
    const PlanProject *project = plan_as_project(op->plan);
    for (uint32_t i = 0; project && i < project->items.count; i++)
        set_column_print(sharing, project->items.items[i].id,
                         expr_print(sharing, project->items.items[i].value));
    uint32_t index = 0;
    COLSET_FOREACH (id, op->output)
        if (!column_map_get(&sharing->columns, id))
            set_column_print(sharing, id, mix(print, index++));
}

static uint64_t scan_print(Sharing *sharing, Operator *op)
{
    Ctx *cx = sharing->cx;
    const PlanScan *scan = plan_as_scan(op->plan);
    uint64_t print = mix((uintptr_t)scan->table, scan->sample ? (uintptr_t)scan : 0);
    COLSET_FOREACH (id, op->output)
        set_column_print(sharing, id, mix(print, id - scan->first_column));
    uint64_t read = mix(print, scan->partitions && scan->partitions->filter
                                   ? expr_print(sharing, scan->partitions->filter)
                                   : 0);
    Str key = str_copy(cx->arena, (Str){(const char *)&read, sizeof read});
    op->shares_scan_with = map_get(&sharing->scans, key);
    if (!op->shares_scan_with)
        map_put(cx->arena, &sharing->scans, key, op);
    return print;
}

/* `shuffles` says whether the operator, or one that streams into it, reads from an exchange. */
static uint64_t print_of(Sharing *sharing, Operator *op, bool *shuffles)
{
    Ctx *cx = sharing->cx;
    ctx_check_depth(cx);
    if (op->kind == OPERATOR_STEP && op->plan->kind == PLAN_SCAN)
        return scan_print(sharing, op);
    uint64_t print = 0;
    bool reads_exchange = false;
    VEC_FOREACH (input, op->inputs)
        print = print * 0x9E3779B97F4A7C15U + print_of(sharing, *input, &reads_exchange);
    *shuffles |= reads_exchange || op->kind == OPERATOR_EXCHANGE;
    if (op->kind == OPERATOR_STEP) {
        const Plan *plan = op->plan;
        sharing->sum = plan->kind == PLAN_JOIN        ? plan_as_join(plan)->kind
                       : plan->kind == PLAN_LIMIT     ? (uint64_t)plan_as_limit(plan)->count
                       : plan->kind == PLAN_REFERENCE ? (uintptr_t)plan_as_reference(plan)->shared
                                                      : 0;
        plan_each_expr(plan, add_expr, sharing);
        /* Computing columns changes no rows, so readers that compute different ones still share. */
        print = plan->kind == PLAN_PROJECT
                    ? print
                    : mix(mix(print, plan->kind * 4 + op->phase), sharing->sum);
        print_defined_columns(sharing, op, print);
        return print;
    }
    if (op->kind == OPERATOR_EXCHANGE && reads_exchange) {
        Str key = str_copy(cx->arena, (Str){(const char *)&print, sizeof print});
        op->same_input_as = map_get(&sharing->exchanges, key);
        if (!op->same_input_as)
            map_put(cx->arena, &sharing->exchanges, key, op);
    }
    return print;
}

void find_shared_work(Ctx *cx, Physical *physical)
{
    Sharing sharing = {.cx = cx};
    VEC_FOREACH (root, physical->roots)
        print_of(&sharing, *root, &(bool){false});
}
