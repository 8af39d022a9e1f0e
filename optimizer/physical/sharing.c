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

static uint64_t column_fingerprint(const Sharing *sharing, ColumnId id)
{
    const uint64_t *fingerprint = column_map_get(&sharing->columns, id);
    return fingerprint ? *fingerprint : id;
}

static void set_column_fingerprint(Sharing *sharing, ColumnId id, uint64_t fingerprint)
{
    column_map_put(sharing->cx, &sharing->columns, id,
                   arena_copy(sharing->cx->arena, &fingerprint, sizeof fingerprint));
}

static uint64_t expr_fingerprint(const Sharing *sharing, const Expr *expr)
{
    ctx_check_depth(sharing->cx);
    if (expr->kind == EXPR_COLUMN)
        return column_fingerprint(sharing, expr->column);
    if (colset_is_empty(expr->columns) || expr->varies)
        return expr->varies ? (uintptr_t)expr : expr->hash;
    bool is_unordered = expr_is_call(expr, FN_AND) || expr_is_call(expr, FN_EQ);
    uint64_t fingerprint =
        expr->kind == EXPR_CALL ? (uintptr_t)expr->call->function : expr->type->kind;
    for (uint32_t i = 0; i < expr->arg_count; i++)
        fingerprint = is_unordered ? fingerprint + mix(0, expr_fingerprint(sharing, expr->args[i]))
                                   : mix(fingerprint, expr_fingerprint(sharing, expr->args[i]));
    return fingerprint;
}

static void add_expr(void *data, const Expr *expr)
{
    Sharing *sharing = data;
    sharing->sum += mix(0, expr_fingerprint(sharing, expr));
}

static void fingerprint_defined_columns(Sharing *sharing, const Operator *op, uint64_t fingerprint)
{
    const PlanProject *project = plan_as_project(op->plan);
    for (uint32_t i = 0; project && i < project->items.count; i++)
        set_column_fingerprint(sharing, project->items.items[i].id,
                               expr_fingerprint(sharing, project->items.items[i].value));
    uint32_t index = 0;
    COLSET_FOREACH (id, op->output)
        if (!column_map_get(&sharing->columns, id))
            set_column_fingerprint(sharing, id, mix(fingerprint, index++));
}

static uint64_t scan_fingerprint(Sharing *sharing, Operator *op)
{
    Ctx *cx = sharing->cx;
    const PlanScan *scan = plan_as_scan(op->plan);
    uint64_t fingerprint = mix((uintptr_t)scan->table, scan->sample ? (uintptr_t)scan : 0);
    COLSET_FOREACH (id, op->output)
        set_column_fingerprint(sharing, id, mix(fingerprint, id - scan->first_column));
    uint64_t read = mix(fingerprint, scan->partitions && scan->partitions->filter
                                         ? expr_fingerprint(sharing, scan->partitions->filter)
                                         : 0);
    Str key = str_copy(cx->arena, (Str){(const char *)&read, sizeof read});
    op->shares_scan_with = map_get(&sharing->scans, key);
    if (!op->shares_scan_with)
        map_put(cx->arena, &sharing->scans, key, op);
    return fingerprint;
}

/* `shuffles` says whether the operator, or one that streams into it, reads from an exchange. */
static uint64_t fingerprint_of(Sharing *sharing, Operator *op, bool *shuffles)
{
    Ctx *cx = sharing->cx;
    ctx_check_depth(cx);
    if (op->kind == OPERATOR_STEP && op->plan->kind == PLAN_SCAN)
        return scan_fingerprint(sharing, op);
    uint64_t fingerprint = 0;
    bool reads_exchange = false;
    VEC_FOREACH (input, op->inputs)
        fingerprint =
            fingerprint * 0x9E3779B97F4A7C15U + fingerprint_of(sharing, *input, &reads_exchange);
    *shuffles |= reads_exchange || op->kind == OPERATOR_EXCHANGE;
    if (op->kind == OPERATOR_STEP) {
        const Plan *plan = op->plan;
        sharing->sum = plan->kind == PLAN_JOIN        ? plan_as_join(plan)->kind
                       : plan->kind == PLAN_LIMIT     ? (uint64_t)plan_as_limit(plan)->count
                       : plan->kind == PLAN_REFERENCE ? (uintptr_t)plan_as_reference(plan)->shared
                                                      : 0;
        plan_each_expr(plan, add_expr, sharing);
        /* Computing columns changes no rows, so readers that compute different ones still share. */
        fingerprint = plan->kind == PLAN_PROJECT
                          ? fingerprint
                          : mix(mix(fingerprint, plan->kind * 4 + op->phase), sharing->sum);
        fingerprint_defined_columns(sharing, op, fingerprint);
        return fingerprint;
    }
    if (op->kind == OPERATOR_EXCHANGE && reads_exchange) {
        Str key = str_copy(cx->arena, (Str){(const char *)&fingerprint, sizeof fingerprint});
        op->same_input_as = map_get(&sharing->exchanges, key);
        if (!op->same_input_as)
            map_put(cx->arena, &sharing->exchanges, key, op);
    }
    return fingerprint;
}

void find_shared_work(Ctx *cx, Physical *physical)
{
    Sharing sharing = {.cx = cx};
    VEC_FOREACH (root, physical->roots)
        fingerprint_of(&sharing, *root, &(bool){false});
}
