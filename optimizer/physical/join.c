/* A join's strategy, in Hive's order of preference: a bucket map join, a map join, a merge of
 * sorted buckets, and last a shuffle of both sides. */
#include "optimizer/physical/planner.h"

typedef struct {
    Planner *planner;
    const PlanJoin *plan;
    Operator *inputs[2];
    Exprs keys[2];
    Operator shape; /* its `join` is the step's */
} Joining;

static void exchange_side(Joining *joining, uint32_t side, EdgeKind kind)
{
    Exprs keys = joining->keys[side];
    joining->inputs[side] = new_exchange(joining->planner, joining->inputs[side], kind, keys,
                                         ascending_keys(joining->planner->cx, keys));
}

static bool spreads_product(const Joining *joining)
{
    return !joining->keys[0].count &&
           (joining->plan->kind == JOIN_INNER || joining->plan->kind == JOIN_SEMI) &&
           joining->planner->engine == ENGINE_TEZ &&
           setting_bool(joining->planner->cx, SETTING_HIVE_TEZ_CARTESIAN_PRODUCT_ENABLED);
}

static uint32_t buckets_for_map_join(const Joining *joining, uint32_t streamed)
{
    Planner *planner = joining->planner;
    SettingId allows = planner->engine == ENGINE_TEZ ? SETTING_HIVE_CONVERT_JOIN_BUCKET_MAPJOIN_TEZ
                                                     : SETTING_HIVE_OPTIMIZE_BUCKETMAPJOIN;
    if (!joining->keys[0].count || !setting_bool(planner->cx, allows))
        return 1;
    Bucketing big = bucketing_on(planner, joining->inputs[streamed], joining->keys[streamed]);
    if (planner->engine == ENGINE_TEZ)
        return big.count ? big.count : 1;
    Bucketing small =
        bucketing_on(planner, joining->inputs[1 - streamed], joining->keys[1 - streamed]);
    return big.count && small.count &&
                   (big.count % small.count == 0 || small.count % big.count == 0)
               ? big.count
               : 1;
}

static bool try_map_join(Joining *joining)
{
    Planner *planner = joining->planner;
    Ctx *cx = planner->cx;
    JoinKind kind = joining->plan->kind;
    uint32_t smaller = joining->shape.join.smaller;
    uint32_t buckets =
        buckets_for_map_join(joining, can_be_held(kind, smaller) ? 1 - smaller : smaller);
    MapJoinChoice choice = choose_map_join(planner, kind, joining->inputs, smaller, buckets);
    if (!choice.obstacle && spreads_product(joining) &&
        joining->inputs[choice.build]->rows >
            (double)setting_int(cx, SETTING_HIVE_XPROD_MAPJOIN_SMALL_TABLE_ROWS))
        choice.obstacle =
            "a cross product is broadcast only up to hive.xprod.mapjoin.small.table.rows";
    joining->shape.note = hint_note(planner, joining->inputs, &choice);
    joining->shape.join.build = choice.build;
    joining->shape.join.hash_table_bytes = choice.bytes / buckets;
    joining->shape.join.conditional_jobs = choice.conditional_jobs;
    joining->shape.join.reason = choice.obstacle;
    if (choice.obstacle)
        return false;
    joining->shape.join.strategy = buckets > 1 ? STRATEGY_BUCKET_MAP : STRATEGY_MAP;
    exchange_side(joining, choice.build, buckets > 1 ? EDGE_BUCKET : EDGE_BROADCAST);
    return true;
}

static bool try_sorted_merge(Joining *joining)
{
    Planner *planner = joining->planner;
    Ctx *cx = planner->cx;
    if (!joining->keys[0].count || !planner->predicts_hive ||
        !setting_bool(cx, SETTING_HIVE_AUTO_CONVERT_SORTMERGE_JOIN) ||
        joining->plan->kind == JOIN_FULL)
        return false;
    Bucketing left = bucketing_on(planner, joining->inputs[0], joining->keys[0]),
              right = bucketing_on(planner, joining->inputs[1], joining->keys[1]);
    bool has_buckets =
        left.is_sorted && left.is_exact && right.is_sorted && right.is_exact &&
        table_bucketing_version(left.scan->table) == table_bucketing_version(right.scan->table) &&
        (planner->engine == ENGINE_TEZ || left.count % right.count == 0 ||
         right.count % left.count == 0);
    bool has_groups = planner->engine == ENGINE_TEZ &&
                      is_grouped_by(planner, joining->inputs[0], joining->keys[0]) &&
                      is_grouped_by(planner, joining->inputs[1], joining->keys[1]);
    if (has_groups)
        joining->shape.note = "no shuffle: both sides were just grouped by the keys";
    if (has_buckets || has_groups) {
        joining->shape.join.strategy = STRATEGY_SORT_MERGE_BUCKET;
        joining->shape.join.reason = NULL;
        joining->shape.join.conditional_jobs = 0;
    }
    return has_buckets || has_groups;
}

static void shuffle_both(Joining *joining)
{
    Planner *planner = joining->planner;
    Ctx *cx = planner->cx;
    EdgeKind kind = joining->keys[0].count     ? EDGE_SHUFFLE
                    : spreads_product(joining) ? EDGE_CROSS
                                               : EDGE_GATHER;
    bool merges = planner->predicts_hive && (!setting_exists(cx, SETTING_HIVE_MERGE_NWAY_JOINS) ||
                                             setting_bool(cx, SETTING_HIVE_MERGE_NWAY_JOINS));
    for (uint32_t side = 0; side < 2; side++) {
        if (merges && is_joined_on(planner, joining->inputs[side], joining->keys[side])) {
            joining->shape.note =
                "one multi-way join with the join beneath, which has the same keys";
            merges = false;
        } else {
            exchange_side(joining, side, kind);
        }
    }
    if (kind != EDGE_SHUFFLE || !planner->predicts_hive)
        return;
    bool is_skew_join =
        setting_bool(cx, SETTING_HIVE_OPTIMIZE_SKEWJOIN) && joining->plan->kind == JOIN_INNER;
    if (is_skew_join && planner->engine != ENGINE_TEZ) {
        joining->shape.note =
            "skew join: keys with more than hive.skewjoin.key rows are set aside for a map join";
        joining->shape.join.conditional_jobs++;
    } else if (is_skew_join) {
        joining->shape.note = "hive.optimize.skewjoin does nothing on Tez";
    }
}

Operator *lower_join(Planner *planner, const PlanJoin *join, ColSet wanted, ColSet needed)
{
    Ctx *cx = planner->cx;
    Joining joining = {.planner = planner, .plan = join};
    JoinKeys keys = joining.shape.join.keys = join_keys(cx, join, &joining.shape.join.residual);
    for (uint32_t side = 0; side < 2; side++) {
        joining.inputs[side] = lower(planner, join->base.inputs[side], needed);
        VEC_FOREACH (key, keys)
            vec_push(cx->arena, &joining.keys[side], side ? key->right : key->left);
    }
    joining.shape.join.smaller =
        hash_table_bytes(joining.inputs[1]) <= hash_table_bytes(joining.inputs[0]);
    bool prefers_buckets = planner->engine != ENGINE_TEZ && try_sorted_merge(&joining);
    if (!prefers_buckets && !try_map_join(&joining) && !try_sorted_merge(&joining))
        shuffle_both(&joining);

    Operator *step = new_step(planner, &join->base, PHASE_WHOLE, wanted, joining.inputs, 2);
    step->join = joining.shape.join;
    step->note = joining.shape.note;
    if (!keys.count)
        step->cost += joining.inputs[0]->rows * joining.inputs[1]->rows;
    if (planner->predicts_hive && planner->engine == ENGINE_TEZ)
        plan_run_time_pruning(planner, step);
    return step;
}
