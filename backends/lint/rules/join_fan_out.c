/* join-fan-out. Tests: tests/cases/lint/guesses.test */
#include "backends/lint/plans.h"

static bool is_joined_on(Lint *lint, Exprs keys, ColumnId wanted)
{
    VEC_FOREACH (key, keys) {
        const Expr *column = without_conversions(*key);
        for (ColumnId id = column->kind == EXPR_COLUMN ? column->column : 0; id;
             id = column_source(lint, id))
            if (id == wanted)
                return true;
    }
    return false;
}

/* A column that tells the side's rows apart and that the join ignores: a key of its GROUP BY, or
 * of its table's primary key. Zero if none is known. */
static ColumnId unjoined_key(Lint *lint, const Plan *side, Exprs keys)
{
    ColSet filtered = {0};
    while (side->kind == PLAN_PROJECT || side->kind == PLAN_FILTER ||
           side->kind == PLAN_REFERENCE) {
        if (side->kind == PLAN_FILTER)
            filtered =
                colset_union(lint->cx->arena, filtered, plan_as_filter(side)->predicate->columns);
        side =
            side->kind == PLAN_REFERENCE ? plan_as_reference(side)->shared->plan : plan_input(side);
    }
    const PlanScan *scan = plan_as_scan(side);
    for (uint32_t i = 0; scan && i < scan->table->columns.count; i++) {
        ColumnId id = scan->first_column + i;
        if (table_column_constraint(scan->table, scan->table->columns.items[i].name,
                                    CONSTRAINT_PRIMARY_KEY) &&
            !colset_has(filtered, id) && !is_joined_on(lint, keys, id))
            return id;
    }
    Assignments grouped =
        side->kind == PLAN_AGGREGATE ? plan_as_aggregate(side)->keys : (Assignments){0};
    VEC_FOREACH (key, grouped)
        if (!colset_is_empty(key->value->columns) && !colset_has(filtered, key->id) &&
            !is_joined_on(lint, keys, key->id))
            return key->id;
    return 0;
}

static void check_join(Lint *lint, const PlanAggregate *aggregate, const PlanJoin *join,
                       uint32_t many)
{
    Exprs keys = {0};
    JoinKeys pairs = join_keys(lint->cx, join, NULL);
    VEC_FOREACH (pair, pairs)
        vec_push(lint->cx->arena, &keys, many ? pair->right : pair->left);
    /* Grouping by the extra key keeps the copies apart. */
    VEC_FOREACH (key, aggregate->keys)
        vec_push(lint->cx->arena, &keys, key->value);
    ColumnId extra = pairs.count ? unjoined_key(lint, join->base.inputs[many], keys) : 0;
    VEC_FOREACH (item, aggregate->calls) {
        const Expr *call = item->call;
        if (!extra || item->distinct || !expr_is_call(call, FN_SUM) ||
            colset_is_empty(call->columns) ||
            !colset_is_subset(call->columns, join->base.inputs[!many]->output))
            continue;
        const char *name = column_info(lint->cx, extra)->name.text;
        Diag *diag = lint_report(
            lint, call->span,
            "the join repeats each row once for each `%s`, so this sum counts it several times",
            name ? name : "group");
        diag_hint(lint->cx, diag, "aggregate the other side to the join's key first");
    }
}

static void check_aggregate(Lint *lint, const Plan *plan)
{
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    while (aggregate && plan->input_count) {
        plan = plan_input(plan);
        const PlanJoin *join = plan_as_join(plan);
        if (!join && plan->kind != PLAN_FILTER && plan->kind != PLAN_PROJECT)
            return;
        for (uint32_t many = 0; join && join_outputs_right(join->kind) && many < 2; many++)
            check_join(lint, aggregate, join, many);
    }
}

static void check(Lint *lint, const Statement *statement)
{
    each_written_plan(lint, statement, check_aggregate);
}

const LintRule LINT_join_fan_out = {
    .name = "join-fan-out",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .finds = "A sum of one side's column over a join whose other side has several rows for a key, "
             "as its GROUP BY or its primary key shows.",
    .why = "The join repeats the row for each match, and the sum counts every copy.",
    .example = "SELECT sum(u.id) FROM users u\nJOIN (SELECT city, name FROM bucketed_users GROUP "
               "BY city, name) b ON u.city = b.city",
    .instead = "SELECT sum(u.id) FROM users u\nJOIN (SELECT city FROM bucketed_users GROUP BY "
               "city) b ON u.city = b.city",
    .check_bound = check,
};
