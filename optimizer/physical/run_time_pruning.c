/* On Tez, one side of a join can tell the other side's scan its keys before that starts: to skip
 * partitions (dynamic partition pruning), or rows of a very large table (semi-join reduction). */
#include "optimizer/physical/planner.h"

/* The scan that a column comes from unchanged, with nothing between that needs all its rows. */
static Operator *scan_of(Operator *op, ColumnId column)
{
    while (op) {
        if (op->kind == OPERATOR_STEP && op->plan->kind == PLAN_SCAN)
            return op;
        if (op->kind == OPERATOR_STEP &&
            (op->plan->kind == PLAN_LIMIT || op->plan->kind == PLAN_WINDOW))
            return NULL;
        Operator *holder = NULL;
        VEC_FOREACH (input, op->inputs)
            if (colset_has((*input)->output, column))
                holder = *input;
        op = holder;
    }
    return NULL;
}

static WalkAction stop_at_written_filter(void *data, const Plan *plan)
{
    Exprs conjuncts = plan->kind == PLAN_FILTER
                          ? expr_conjuncts(data, plan_as_filter(plan)->predicate)
                          : (Exprs){0};
    VEC_FOREACH (conjunct, conjuncts)
        if (!expr_is_call(*conjunct, FN_IS_NOT_NULL))
            return WALK_STOP;
    return WALK_CONTINUE;
}

static bool reduces_rows(Ctx *cx, const Operator *join, uint32_t source, const Operator *scan)
{
    if (!setting_bool(cx, SETTING_HIVE_TEZ_DYNAMIC_SEMIJOIN_REDUCTION) ||
        source != join->join.smaller || scan->assumed ||
        scan->rows <
            (double)setting_int(cx, SETTING_HIVE_TEZ_BIGTABLE_MINSIZE_SEMIJOIN_REDUCTION) ||
        join->join.strategy == STRATEGY_SORT_MERGE_BUCKET ||
        (is_map_join(join) &&
         !setting_bool(cx, SETTING_HIVE_TEZ_DYNAMIC_SEMIJOIN_REDUCTION_FOR_MAPJOIN)))
        return false;
    return setting_double(cx, SETTING_HIVE_TEZ_DYNAMIC_SEMIJOIN_REDUCTION_THRESHOLD) < 0 ||
           !plan_walk(cx, join->plan->inputs[source], stop_at_written_filter, cx);
}

void plan_run_time_pruning(Planner *planner, Operator *join)
{
    Ctx *cx = planner->cx;
    JoinKind kind = plan_as_join(join->plan)->kind;
    if (!setting_bool(cx, SETTING_HIVE_TEZ_DYNAMIC_PARTITION_PRUNING))
        return;
    for (uint32_t target = 0; target < 2; target++) {
        if (target ? join_pads_left(kind) : join_pads_right(kind) || kind == JOIN_ANTI)
            continue;
        bool is_reduced = false;
        VEC_FOREACH (key, join->join.keys) {
            const Expr *own = target ? key->right : key->left;
            Operator *scan = own->kind == EXPR_COLUMN && column_origin(cx, own->column)
                                 ? scan_of(join->inputs.items[target], own->column)
                                 : NULL;
            if (!scan)
                continue;
            const char *name = column_info(cx, own->column)->name.text;
            if (colset_has(scan_partition_columns(cx, plan_as_scan(scan->plan)), own->column)) {
                if (1 - target == join->join.smaller)
                    with_note(cx, scan,
                              "pruned further at run time to the values of `%s` that the join's "
                              "other side has",
                              name);
            } else if (!is_reduced && reduces_rows(cx, join, 1 - target, scan)) {
                with_note(cx, scan,
                          "filtered at run time by a Bloom filter of the other side's `%s`", name);
                vec_push(cx->arena, &planner->reductions,
                         (Reduction){join->inputs.items[1 - target], scan});
                is_reduced = true;
            }
        }
    }
}
