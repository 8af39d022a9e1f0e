/* When rows already lie as an operator needs them, so that it can do without a shuffle of its own:
 * after an earlier shuffle on the same keys, or in the sorted buckets of a table. */
#include "optimizer/physical/planner.h"

/* The same keys, in terms of the step's input. */
static Exprs keys_beneath(Ctx *cx, const Operator *step, Exprs keys)
{
    const PlanProject *project = plan_as_project(step->plan);
    const PlanAggregate *aggregate =
        step->phase == PHASE_WHOLE ? plan_as_aggregate(step->plan) : NULL;
    Assignments items = project ? project->items : aggregate ? aggregate->keys : (Assignments){0};
    ColumnMap definitions = {0};
    VEC_FOREACH (item, items)
        column_map_put(cx, &definitions, item->id, item->value);
    Exprs mapped = {0};
    VEC_FOREACH (key, keys)
        vec_push(cx->arena, &mapped, expr_substitute(cx, *key, &definitions));
    return mapped;
}

static bool keeps_order(const Operator *op, bool crosses_groups)
{
    if (op->kind != OPERATOR_STEP || op->inputs.count != 1)
        return false;
    PlanKind kind = op->plan->kind;
    if (kind == PLAN_AGGREGATE)
        return crosses_groups && op->phase != PHASE_PARTIAL &&
               !plan_as_aggregate(op->plan)->sets.count;
    return kind == PLAN_PROJECT || kind == PLAN_FILTER ||
           (kind == PLAN_SORT && plan_as_sort(op->plan)->top == NO_LIMIT);
}

typedef struct {
    Operator *origin; /* the first operator that does not just pass rows on */
    Exprs keys;
    bool is_grouped;
} Trail;

static Trail follow(Ctx *cx, Operator *op, Exprs keys, bool crosses_groups)
{
    Trail trail = {op, keys, false};
    while (keeps_order(trail.origin, crosses_groups && !trail.is_grouped)) {
        trail.is_grouped |= trail.origin->plan->kind == PLAN_AGGREGATE;
        trail.keys = keys_beneath(cx, trail.origin, trail.keys);
        trail.origin = trail.origin->inputs.items[0];
    }
    return trail;
}

/* Whether the shorter list is the start of the longer, in any order. */
static bool start_alike(Ctx *cx, Exprs a, Exprs b)
{
    a.count = b.count = a.count < b.count ? a.count : b.count;
    VEC_FOREACH (key, a)
        if (!exprs_contain(cx, b, *key))
            return false;
    return true;
}

Exprs sort_values(Ctx *cx, SortKeys keys)
{
    Exprs values = {0};
    VEC_FOREACH (key, keys)
        vec_push(cx->arena, &values, key->value);
    return values;
}

Operator *reusable_shuffle(Planner *planner, Operator *input, Exprs keys, bool needs_one_reducer)
{
    Ctx *cx = planner->cx;
    if (!planner->predicts_hive || !keys.count ||
        !setting_bool(cx, SETTING_HIVE_OPTIMIZE_REDUCEDEDUPLICATION) ||
        (needs_one_reducer &&
         setting_int(cx, SETTING_HIVE_OPTIMIZE_REDUCEDEDUPLICATION_MIN_REDUCER) > 1))
        return NULL;
    Trail trail = follow(cx, input, keys, true);
    Operator *earlier = trail.origin;
    if (earlier->kind != OPERATOR_EXCHANGE || earlier->exchange.kind > EDGE_GATHER)
        return NULL;
    Exprs order = sort_values(cx, earlier->exchange.order_by),
          partition = earlier->exchange.partition_by;
    if (!order.count && !partition.count)
        return NULL;
    /* Groups are complete only under their own keys, so those cannot be made finer. */
    bool fits = (!trail.is_grouped || keys.count <= order.count) &&
                start_alike(cx, trail.keys, order) && start_alike(cx, trail.keys, partition);
    return fits ? earlier : NULL;
}

bool is_grouped_by(Planner *planner, Operator *input, Exprs keys)
{
    Trail trail = follow(planner->cx, input, keys, true);
    Exprs partition = trail.origin->exchange.partition_by;
    return trail.is_grouped && trail.origin->kind == OPERATOR_EXCHANGE && keys.count &&
           partition.count == keys.count && start_alike(planner->cx, trail.keys, partition);
}

bool is_joined_on(Planner *planner, Operator *input, Exprs keys)
{
    Ctx *cx = planner->cx;
    const Operator *join = input;
    if (join->kind != OPERATOR_STEP || join->plan->kind != PLAN_JOIN ||
        join->join.strategy != STRATEGY_SHUFFLE || !keys.count ||
        join->join.keys.count != keys.count)
        return false;
    for (uint32_t k = 0; k < keys.count; k++)
        if (!expr_equal(cx, keys.items[k], join->join.keys.items[k].left) &&
            !expr_equal(cx, keys.items[k], join->join.keys.items[k].right))
            return false;
    return true;
}

static bool is_column_named(const Ctx *cx, const Expr *key, Name name)
{
    return key->kind == EXPR_COLUMN && column_origin(cx, key->column) &&
           name_equal(column_info(cx, key->column)->name, name);
}

static bool has_column_named(const Ctx *cx, Exprs keys, Name name)
{
    VEC_FOREACH (key, keys)
        if (is_column_named(cx, *key, name))
            return true;
    return false;
}

Bucketing bucketing_on(Planner *planner, Operator *input, Exprs keys)
{
    Ctx *cx = planner->cx;
    Trail trail = follow(cx, input, keys, false);
    const PlanScan *scan =
        trail.origin->kind == OPERATOR_STEP ? plan_as_scan(trail.origin->plan) : NULL;
    if (!scan || !scan->table->buckets.count || !planner->predicts_hive ||
        (scan->table->kind == TABLE_EXTERNAL &&
         setting_bool(cx, SETTING_HIVE_DISABLE_UNSAFE_EXTERNAL_TABLE_OPERATIONS)))
        return (Bucketing){0};
    const Buckets *buckets = &scan->table->buckets;
    VEC_FOREACH (name, buckets->columns)
        if (!has_column_named(cx, trail.keys, *name))
            return (Bucketing){0};
    Bucketing bucketing = {scan, (uint32_t)buckets->count, buckets->columns.count == keys.count,
                           keys.count <= buckets->sorted_by.count};
    for (uint32_t k = 0; bucketing.is_sorted && k < keys.count; k++)
        bucketing.is_sorted = has_column_named(cx, trail.keys, buckets->sorted_by.items[k].name);
    return bucketing;
}
