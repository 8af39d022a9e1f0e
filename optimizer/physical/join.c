/* Map join or shuffle join, by Hive's rules: the small side must be one whose rows need not be
 * preserved, and its hash table must fit, with those of the map joins just before it, in
 * hive.auto.convert.join.noconditionaltask.size. */
#include "optimizer/physical/planner.h"

/* What a row costs in a hash table beyond its bytes. */
enum { HASH_ENTRY_BYTES = 8 };

static bool can_be_held(JoinKind kind, uint32_t side)
{
    return side == 1 ? !join_pads_left(kind) : kind == JOIN_INNER || kind == JOIN_RIGHT;
}

static double table_bytes(const Operator *input)
{
    return input->bytes + input->rows * HASH_ENTRY_BYTES;
}

/* The hash tables that the task which streams this operator holds already. */
static double held_bytes(const Operator *op)
{
    double bytes = 0;
    while (op->kind == OPERATOR_STEP && op->inputs.count) {
        bool is_map_join = op->plan->kind == PLAN_JOIN && op->join.strategy != STRATEGY_SHUFFLE;
        bytes += is_map_join ? op->join.hash_table_bytes : 0;
        op = op->inputs.items[is_map_join ? 1 - op->join.build : 0];
    }
    return bytes;
}

static const char *megabytes(Ctx *cx, double bytes)
{
    return str_format(cx->arena, bytes < 1e7 ? "%.1f MB" : "%.0f MB", bytes / 1e6).data;
}

/* NULL if it can be a map join. */
static const char *map_join_obstacle(Ctx *cx, const PlanJoin *join, Operator *const *inputs,
                                     uint32_t build)
{
    if (!setting_bool(cx, SETTING_HIVE_AUTO_CONVERT_JOIN))
        return "hive.auto.convert.join is false";
    if (!can_be_held(join->kind, build))
        return "a full join preserves both sides";
    if (inputs[build]->assumed && table_bytes(inputs[build]) > 1e4)
        return "no statistics say that a side is small";
    double limit = (double)setting_int(cx, SETTING_HIVE_AUTO_CONVERT_JOIN_NOCONDITIONALTASK_SIZE);
    double own = table_bytes(inputs[build]), held = held_bytes(inputs[1 - build]);
    if (own + held <= limit)
        return NULL;
    return str_format(cx->arena,
                      "%s would be held in memory, and "
                      "hive.auto.convert.join.noconditionaltask.size is %s",
                      megabytes(cx, own > limit ? own : own + held), megabytes(cx, limit))
        .data;
}

static Exprs side_keys(Ctx *cx, JoinKeys keys, uint32_t side)
{
    Exprs values = {0};
    VEC_FOREACH (key, keys)
        vec_push(cx->arena, &values, side ? key->right : key->left);
    return values;
}

Operator *lower_join(Planner *planner, const PlanJoin *join, ColSet wanted, ColSet needed)
{
    Ctx *cx = planner->cx;
    Operator *inputs[2];
    for (uint32_t side = 0; side < 2; side++)
        inputs[side] = lower(planner, join->base.inputs[side], needed);
    Exprs residual = {0};
    JoinKeys keys = join_keys(cx, join, &residual);
    uint32_t smaller = table_bytes(inputs[1]) <= table_bytes(inputs[0]), build = smaller;
    if (!can_be_held(join->kind, build) && can_be_held(join->kind, 1 - build))
        build = 1 - build;
    const char *obstacle = map_join_obstacle(cx, join, inputs, build);
    double bytes = table_bytes(inputs[build]);

    bool spreads_product = !keys.count && join->kind == JOIN_INNER &&
                           setting_bool(cx, SETTING_HIVE_TEZ_CARTESIAN_PRODUCT_ENABLED);
    for (uint32_t side = 0; side < 2; side++) {
        Exprs values = side_keys(cx, keys, side);
        EdgeKind kind = !obstacle         ? EDGE_BROADCAST
                        : keys.count      ? EDGE_SHUFFLE
                        : spreads_product ? EDGE_CROSS
                                          : EDGE_GATHER;
        if (obstacle || side == build)
            inputs[side] =
                new_exchange(planner, inputs[side], kind, values, ascending_keys(cx, values));
    }
    Operator *step = new_step(planner, &join->base, PHASE_WHOLE, wanted, inputs, 2);
    step->join.strategy = obstacle ? STRATEGY_SHUFFLE : STRATEGY_MAP;
    step->join.keys = keys;
    step->join.residual = residual;
    step->join.build = build;
    step->join.smaller = smaller;
    step->join.hash_table_bytes = bytes;
    step->join.reason = obstacle;
    if (!keys.count)
        step->cost += inputs[0]->rows * inputs[1]->rows;
    return step;
}
