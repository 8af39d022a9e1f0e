/* Predicate push-down at a join.
 *
 * A predicate from above may go to a side that is never padded with NULLs; a conjunct of the
 * condition may go to a side whose rows are not preserved. On the way:
 *
 *   simplify_outer_joins   a LEFT JOIN b WHERE b.x > 1     =>  an inner join
 *   infer_predicates       a.k = b.k AND a.k > 1           =>  also b.k > 1
 *                          (a.x AND b.y) OR (a.z AND b.w)  =>  also a.x OR a.z, and b.y OR b.w
 *   filter_null_keys       a.k = b.k                       =>  also a.k IS NOT NULL, and b.k too */
#include "analyzer/plan/nulls.h"
#include "optimizer/rules/push_filters.h"
#include "optimizer/rules/simplify.h"

/* Without a bound, each of many inputs on one key would get the filters of all the others. */
enum { MOST_FILTERS_ON_KEYS = 32 };

typedef struct {
    const Plan *plan;
    bool padded;    /* its columns may come out as NULLs */
    bool preserved; /* its rows come out even with no match */
    Exprs predicates, facts;
    ColSet keys;        /* its columns that equal one of the other side */
    ColumnMap to_other; /* and those others */
} Side;

typedef struct {
    Optimizer *optimizer;
    Ctx *cx;
    Side sides[2];
    Exprs condition, above;
} Pushing;

static bool any_rejects_nulls(const Optimizer *optimizer, Exprs predicates, ColSet columns)
{
    VEC_FOREACH (predicate, predicates)
        if ((predicts_hive(optimizer) ? hive_sees_null_rejection
                                      : expr_rejects_nulls)(optimizer->cx, *predicate, columns))
            return true;
    return false;
}

static JoinKind simplified_kind(const Optimizer *optimizer, const PlanJoin *join, Exprs predicates)
{
    if (join->kind != JOIN_LEFT && !join_pads_left(join->kind))
        return join->kind;
    bool pads_left = join_pads_left(join->kind) &&
                     !any_rejects_nulls(optimizer, predicates, join->base.inputs[0]->output);
    bool pads_right = join_pads_right(join->kind) &&
                      !any_rejects_nulls(optimizer, predicates, join->base.inputs[1]->output);
    if (pads_left)
        return pads_right ? JOIN_FULL : JOIN_RIGHT;
    return pads_right ? JOIN_LEFT : JOIN_INNER;
}

/* Gives the predicate to a side that may take it, or else to `stays`. */
static void place(Pushing *pushing, const Expr *predicate, bool from_above, Exprs *stays)
{
    Ctx *cx = pushing->cx;
    Side *takers[2];
    uint32_t count = 0;
    for (Side *side = pushing->sides; side < pushing->sides + 2 && !predicate->varies; side++) {
        if (from_above ? side->padded : side->preserved)
            continue;
        if (colset_is_subset(predicate->columns, side->plan->output)) {
            vec_push(cx->arena, &side->predicates, predicate);
            return;
        }
        takers[count++] = side;
    }
    vec_push(cx->arena, stays, predicate);
    for (uint32_t i = 0; i < count; i++) {
        const Expr *implied =
            inferred_from_or(pushing->optimizer, predicate, takers[i]->plan->output);
        if (implied)
            expr_add_conjuncts(cx, &takers[i]->predicates, implied);
    }
}

static void note_equal_columns(Pushing *pushing, JoinKey key)
{
    Ctx *cx = pushing->cx;
    const Expr *operands[2] = {key.left, key.right};
    if (key.left->kind != EXPR_COLUMN || key.right->kind != EXPR_COLUMN ||
        !type_equal(key.left->type, key.right->type) || type_is_floating(key.left->type))
        return;
    for (int s = 0; s < 2; s++) {
        Side *side = &pushing->sides[s];
        side->keys = colset_union(cx->arena, side->keys, operands[s]->columns);
        column_map_put(cx, &side->to_other, operands[s]->column, operands[1 - s]);
    }
}

static void filter_null_keys(Pushing *pushing, const Expr *comparison)
{
    Ctx *cx = pushing->cx;
    for (uint32_t i = 0; i < 2; i++) {
        const Expr *operand = comparison->args[i];
        while (operand->kind == EXPR_CAST && !operand->written)
            operand = operand->args[0];
        for (Side *side = pushing->sides; side < pushing->sides + 2; side++)
            if (!side->preserved && !colset_is_empty(operand->columns) &&
                colset_is_subset(operand->columns, side->plan->output))
                vec_push(cx->arena, &side->predicates,
                         expr_as_implied(cx, expr_is_not_null(cx, operand)));
    }
}

static void study_condition(Pushing *pushing, bool is_first_visit)
{
    const Optimizer *optimizer = pushing->optimizer;
    VEC_FOREACH (conjunct, pushing->condition) {
        JoinKey key;
        if ((*conjunct)->varies || (*conjunct)->kind != EXPR_CALL)
            continue;
        bool is_key = join_key_of(*conjunct, pushing->sides[0].plan->output,
                                  pushing->sides[1].plan->output, &key);
        if (is_key && rule_is_on(optimizer, RULE_INFER_PREDICATES))
            note_equal_columns(pushing, key);
        bool is_comparison = comparison_negated((*conjunct)->call->function->id) != FN_OTHER;
        if (is_first_visit && is_comparison && rule_is_on(optimizer, RULE_FILTER_NULL_KEYS))
            filter_null_keys(pushing, *conjunct);
    }
}

static uint32_t count_on_keys(const Side *side, Exprs predicates)
{
    uint32_t count = 0;
    VEC_FOREACH (predicate, predicates)
        count += !(*predicate)->implied && colset_is_subset((*predicate)->columns, side->keys);
    return count;
}

/* Gives the other side what these predicates say of this side's keys. */
static void infer(Pushing *pushing, int from, Exprs predicates)
{
    Ctx *cx = pushing->cx;
    const Side *source = &pushing->sides[from];
    Side *target = &pushing->sides[1 - from];
    if (target->preserved || colset_is_empty(source->keys) || !predicates.count)
        return;
    uint32_t known =
        count_on_keys(target, target->facts) + count_on_keys(target, target->predicates);
    VEC_FOREACH (predicate, predicates) {
        if (known >= MOST_FILTERS_ON_KEYS)
            return;
        if (colset_is_empty((*predicate)->columns) || (*predicate)->varies ||
            (*predicate)->implied || !colset_is_subset((*predicate)->columns, source->keys))
            continue;
        const Expr *inferred = expr_substitute(cx, *predicate, &source->to_other);
        if (exprs_contain(cx, target->facts, inferred) ||
            exprs_contain(cx, target->predicates, inferred))
            continue;
        vec_push(cx->arena, &target->predicates, inferred);
        known++;
    }
}

static void push_side(Pushing *pushing, int index, bool wants_facts)
{
    Side *side = &pushing->sides[index];
    side->plan =
        push_down(pushing->optimizer, side->plan, simplify_conjuncts(pushing->cx, side->predicates),
                  wants_facts ? &side->facts : NULL);
    if (!wants_facts)
        add_all(pushing->cx, &side->facts, side->predicates);
    side->predicates = (Exprs){0};
}

/* Each side learns from the other. The left goes first, and again if the right taught it more. */
static void push_sides(Pushing *pushing, bool is_first_visit)
{
    infer(pushing, 0, pushing->condition);
    infer(pushing, 1, pushing->condition);
    /* Hive learns only from what has reached the other side and can be seen there. */
    if (!is_first_visit || !checks_partitions_in_cbo(pushing->optimizer) ||
        !strict_check_is_on(pushing->cx, STRICT_NO_PARTITION_FILTER))
        infer(pushing, 1, pushing->sides[1].predicates);
    push_side(pushing, 0, is_first_visit);
    infer(pushing, 0, pushing->sides[0].facts);
    push_side(pushing, 1, is_first_visit);
    infer(pushing, 1, pushing->sides[1].facts);
    push_side(pushing, 0, false);
}

/* Hive drops a key that is one constant on both sides, even if no key is left. */
static Exprs without_constant_keys(const Pushing *pushing)
{
    Ctx *cx = pushing->cx;
    ColSet read = colset_union(cx->arena, pushing->sides[0].keys, pushing->sides[1].keys);
    ColumnMap constants = {0};
    for (const Side *side = pushing->sides; side < pushing->sides + 2; side++)
        VEC_FOREACH (fact, side->facts)
            if (colset_overlaps((*fact)->columns, read))
                note_constant_column(cx, *fact, &constants);
    if (!constants.count)
        return pushing->condition;
    const Expr *applied = expr_substitute(cx, expr_and(cx, pushing->condition), &constants);
    return expr_conjuncts(cx, simplify_predicate(cx, applied));
}

const Plan *push_into_join(Optimizer *optimizer, const PlanJoin *join, Exprs predicates,
                           Exprs *facts)
{
    Ctx *cx = optimizer->cx;
    JoinKind kind = rule_is_on(optimizer, RULE_SIMPLIFY_OUTER_JOINS)
                        ? simplified_kind(optimizer, join, predicates)
                        : join->kind;
    Pushing pushing = {.optimizer = optimizer, .cx = cx};
    pushing.sides[0] = (Side){.plan = join->base.inputs[0],
                              .padded = join_pads_left(kind),
                              .preserved = join_pads_right(kind) || kind == JOIN_ANTI};
    pushing.sides[1] = (Side){.plan = join->base.inputs[1],
                              .padded = kind != JOIN_INNER && kind != JOIN_RIGHT,
                              .preserved = join_pads_left(kind)};

    Exprs condition = expr_conjuncts(cx, join->condition);
    if (kind == JOIN_INNER) {
        add_all(cx, &condition, predicates);
        predicates = (Exprs){0};
    }
    VEC_FOREACH (conjunct, condition)
        place(&pushing, *conjunct, false, &pushing.condition);
    VEC_FOREACH (predicate, predicates)
        place(&pushing, *predicate, true, &pushing.above);
    study_condition(&pushing, facts || kind != join->kind);
    push_sides(&pushing, facts);
    PlanJoin like = *join;
    Exprs written = pushing.condition;
    if (predicts_hive(optimizer) && !predicts_old_planner(optimizer) &&
        ctx_has(cx, BEHAVIOUR_DROPS_CONSTANT_JOIN_KEYS))
        pushing.condition = without_constant_keys(&pushing);
    if (pushing.condition.count < written.count && like.cause == JOIN_WRITTEN)
        like.cause = JOIN_OF_CONSTANT_KEYS;

    for (const Side *side = pushing.sides; facts && side < pushing.sides + 2; side++)
        if (!side->padded)
            add_all(cx, facts, side->facts);
    const Plan *joined = plan_join_like(cx, &like, kind, pushing.sides[0].plan,
                                        pushing.sides[1].plan, expr_and(cx, pushing.condition));
    return filter_here(cx, joined, pushing.above, facts);
}
