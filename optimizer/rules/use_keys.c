/* Drop the work that a key makes needless. Keys come from grouping, and from RELY constraints.
 *
 *   LeftJoin(A, B) on B's key, with nothing read of B      =>  A
 *   Join(A, B) on A's foreign key, with nothing read of B  =>  Filter(the key IS NOT NULL, A)
 *   Group(A) by A's key, with no aggregates                =>  A */
#include "optimizer/rules/rule.h"

static ColumnId scan_column(const PlanScan *scan, Name name)
{
    return scan->first_column + (ColumnId)table_find_column(scan->table, name);
}

static bool has_primary_key(const PlanScan *scan, ColSet columns)
{
    VEC_FOREACH (constraint, scan->table->constraints) {
        bool is_covered = constraint->kind == CONSTRAINT_PRIMARY_KEY && constraint->rely;
        VEC_FOREACH (name, constraint->columns)
            is_covered &= colset_has(columns, scan_column(scan, *name));
        if (is_covered)
            return true;
    }
    return false;
}

/* Whether no two rows agree on the columns. */
static bool is_unique(const Plan *plan, ColSet columns)
{
    while (plan->kind == PLAN_FILTER || plan->kind == PLAN_PROJECT || plan->kind == PLAN_WINDOW ||
           plan->kind == PLAN_SORT || plan->kind == PLAN_LIMIT)
        plan = plan_input(plan);
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if (!aggregate)
        return plan->kind == PLAN_SCAN && has_primary_key(plan_as_scan(plan), columns);
    VEC_FOREACH (key, aggregate->keys)
        if (!colset_has(columns, key->id))
            return false;
    return !aggregate->sets.count;
}

static bool is_paired(Ctx *cx, JoinKeys keys, const Table *child, Name own, Name parent)
{
    VEC_FOREACH (key, keys) {
        const ColumnInfo *left = column_info(cx, key->left->column),
                         *right = column_info(cx, key->right->column);
        if (left->table == child && name_equal(left->name, own) && name_equal(right->name, parent))
            return true;
    }
    return false;
}

/* Whether the keys are just a foreign key, of one scan on the left, to the whole table `parent`. */
static bool is_foreign_key(Ctx *cx, JoinKeys keys, const PlanScan *parent)
{
    const ColumnInfo *first = column_info(cx, keys.items[0].left->column);
    if (!parent || parent->sample || !first->table ||
        (parent->partitions && parent->partitions->filter))
        return false;
    VEC_FOREACH (key, keys)
        if (key->left->column - column_info(cx, key->left->column)->position !=
            keys.items[0].left->column - first->position)
            return false;
    VEC_FOREACH (constraint, first->table->constraints) {
        bool matches = constraint->kind == CONSTRAINT_FOREIGN_KEY && constraint->rely &&
                       constraint->columns.count == keys.count &&
                       name_equal(constraint->parent_database, parent->table->database) &&
                       name_equal(constraint->parent_table, parent->table->name);
        for (uint32_t i = 0; matches && i < keys.count; i++)
            matches = is_paired(cx, keys, first->table, constraint->columns.items[i],
                                constraint->parent_columns.items[i]);
        if (matches)
            return true;
    }
    return false;
}

static const Plan *without_side(Ctx *cx, const PlanJoin *join, uint32_t side)
{
    const Plan *kept = join->base.inputs[1 - side], *dropped = join->base.inputs[side];
    Exprs conjuncts = expr_conjuncts(cx, join->condition), tests = {0};
    JoinKeys keys = {0};
    ColSet columns = {0};
    bool is_plain = conjuncts.count;
    VEC_FOREACH (conjunct, conjuncts) {
        JoinKey key;
        if (!join_key_of(*conjunct, kept->output, dropped->output, &key) || key.null_safe ||
            key.right->kind != EXPR_COLUMN) {
            is_plain = false;
            continue;
        }
        is_plain &= key.left->kind == EXPR_COLUMN;
        vec_push(cx->arena, &keys, key);
        vec_push(cx->arena, &tests, expr_is_not_null(cx, key.left));
        columns = colset_union(cx->arena, columns, key.right->columns);
    }
    if (!is_unique(dropped, columns))
        return NULL;
    if (join->kind != JOIN_INNER)
        return kept;
    return is_plain && is_foreign_key(cx, keys, plan_as_scan(dropped))
               ? plan_filter(cx, kept, expr_and(cx, tests))
               : NULL;
}

const Plan *without_needless_step(Ctx *cx, const Plan *plan, ColSet wanted)
{
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if (aggregate) {
        bool only_groups =
            aggregate->keys.count && !aggregate->calls.count && !aggregate->sets.count;
        return only_groups && colset_is_subset(plan->output, plan_input(plan)->output) &&
                       is_unique(plan_input(plan), plan->output)
                   ? plan_input(plan)
                   : NULL;
    }
    const PlanJoin *join = plan_as_join(plan);
    for (uint32_t side = 0; join && side < 2; side++) {
        bool may_go = join->kind == JOIN_INNER || join->kind == (side ? JOIN_LEFT : JOIN_RIGHT);
        const Plan *kept = may_go && !colset_overlaps(wanted, plan->inputs[side]->output)
                               ? without_side(cx, join, side)
                               : NULL;
        if (kept)
            return kept;
    }
    return NULL;
}
