/* Decide, for each CTE, view and multi-insert source, between copies and one shared result.
 *
 *   Reference(S) ... Reference(S)  =>  S ... a copy of S
 *
 * Copies let each reader's filters reach the scans, and are what Hive does. A plan stays shared
 * when its readers must see the same rows, when Hive would materialize it, or when copying would
 * make the statement huge: fifty views that each read the last one twice have 2^50 copies. */
#include "analyzer/catalog/settings.h"
#include "optimizer/rules/rule.h"

enum { MOST_NODES_COPIED = 2500, SMALL_PLAN_NODES = 64 };

typedef struct {
    const Optimizer *optimizer;
    uint32_t nodes;
    bool groups, reads_partitions, reads_too_large;
} Census;

static WalkAction count_node(void *data, const Plan *plan)
{
    Census *census = data;
    census->nodes++;
    census->reads_too_large |=
        plan->kind == PLAN_REFERENCE &&
        census->optimizer->shared[plan_as_reference(plan)->shared->index].is_too_large;
    census->groups |= plan->kind == PLAN_AGGREGATE;
    census->reads_partitions |=
        plan->kind == PLAN_SCAN && plan_as_scan(plan)->table->partition_columns.count;
    return WALK_CONTINUE;
}

static bool ends_in_global_aggregate(const Plan *plan)
{
    while (plan->kind == PLAN_PROJECT || plan->kind == PLAN_FILTER)
        plan = plan_input(plan);
    return plan->kind == PLAN_AGGREGATE && !plan_as_aggregate(plan)->keys.count;
}

static bool hive_materializes(const Ctx *cx, const SharedPlan *shared)
{
    int64_t threshold = setting_int(cx, SETTING_HIVE_OPTIMIZE_CTE_MATERIALIZE_THRESHOLD);
    if (shared->kind != SHARED_CTE || threshold < 0 || shared->reference_count < threshold)
        return false;
    return !setting_bool(cx, SETTING_HIVE_OPTIMIZE_CTE_MATERIALIZE_FULL_AGGREGATE_ONLY) ||
           ends_in_global_aggregate(shared->plan);
}

/* Grouping makes the result small beside the work. But a reader's filter may spare a copy whole
 * partitions, or whole branches of a union. */
static bool is_worth_sharing(const Plan *plan, Census census)
{
    while (plan->kind == PLAN_PROJECT)
        plan = plan_input(plan);
    return census.groups && !census.reads_partitions && plan->kind != PLAN_SET_OPERATION;
}

static bool should_inline(Optimizer *optimizer, const SharedPlan *shared)
{
    if (!rule_is_on(optimizer, RULE_INLINE_SHARED))
        return false;
    if (predicts_hive(optimizer) && hive_materializes(optimizer->cx, shared))
        return false;
    if (shared->reference_count == 1)
        return true;
    if (shared->must_share)
        return false;
    Census census = {.optimizer = optimizer};
    plan_walk(optimizer->cx, shared->plan, count_node, &census);
    if (is_worth_sharing(shared->plan, census)) {
        if (rule_is_on(optimizer, RULE_SHARE_GROUPED))
            return false;
        optimizer->passed_up_rewrite = true;
    }
    /* What reads a plan that is too large is larger still, but its own scans need their filters. */
    bool is_small = census.nodes <= SMALL_PLAN_NODES ||
                    (uint64_t)census.nodes * shared->reference_count <= MOST_NODES_COPIED;
    if (is_small && (!census.reads_too_large || census.reads_partitions))
        return true;
    optimizer->over_budget = optimizer->shared[shared->index].is_too_large = true;
    return false;
}

static const Plan *share_in_subquery(void *data, const Plan *plan)
{
    return rule_share_plans(data, plan);
}

static const struct SharedState *decide(Optimizer *optimizer, const SharedPlan *shared)
{
    Ctx *cx = optimizer->cx;
    struct SharedState *state = &optimizer->shared[shared->index];
    if (state->kept)
        return state;
    state->kept = arena_copy(cx->arena, shared, sizeof *shared);
    state->kept->plan = rule_share_plans(optimizer, shared->plan);
    state->is_inlined = should_inline(optimizer, state->kept);
    if (!state->is_inlined)
        vec_push(cx->arena, &optimizer->statement->shared, state->kept);
    return state;
}

/* The first reader has the shared plan's own ids, so only the others need copies. */
static const Plan *inline_reference(Ctx *cx, const PlanReference *reference, const Plan *plan)
{
    if (!reference->columns.count || reference->columns.items[0] == reference->sources.items[0])
        return plan;
    ColumnMap renamed = {0};
    const Plan *copy = plan_copy(cx, plan, &renamed);
    Assignments items = {0};
    for (uint32_t i = 0; i < reference->columns.count; i++) {
        const Expr *source = column_map_get(&renamed, reference->sources.items[i]);
        vec_push(cx->arena, &items, (Assignment){reference->columns.items[i], source});
    }
    return plan_project(cx, copy, items);
}

const Plan *rule_share_plans(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    const PlanReference *reference = plan_as_reference(plan);
    if (!reference) {
        plan = rewrite_inputs(optimizer, plan, rule_share_plans);
        return plan_map_subqueries(cx, plan, share_in_subquery, optimizer);
    }
    const struct SharedState *state = decide(optimizer, reference->shared);
    if (state->is_inlined)
        return inline_reference(cx, reference, state->kept->plan);
    PlanReference kept = *reference;
    kept.shared = state->kept;
    return plan_leaf(cx, &kept);
}
