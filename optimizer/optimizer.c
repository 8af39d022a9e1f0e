/* Runs the rules in order, and then the strict checks and the physical planner. */
#include "optimizer/optimizer.h"

#include "analyzer/catalog/settings.h"
#include "analyzer/plan/validate.h"
#include "optimizer/physical/physical.h"
#include "optimizer/rules/rule.h"
#include "optimizer/strict.h"

enum {
    HIVE_ONLY = 1 << PROFILE_HIVE,
    BEST_ONLY = 1 << PROFILE_BEST,
    OPTIONAL = HIVE_ONLY | BEST_ONLY,
    ALWAYS = OPTIONAL | 1 << PROFILE_MINIMAL,
};

static const struct {
    const char *name, *summary;
    unsigned profiles;
    const Plan *(*pass)(Optimizer *optimizer, const Plan *plan);
} RULES[] = {
#define RULE(ID, name, profiles, summary) {#name, summary, profiles, rule_##name},
#define STEP(ID, name, profiles, summary) {#name, summary, profiles, NULL},
#include "optimizer/rules/rules.def"
#undef RULE
};
_Static_assert(RULE_COUNT <= 64, "rules are bits of one word");

const char *rule_name(RuleId rule)
{
    return RULES[rule].name;
}

const char *rule_summary(RuleId rule)
{
    return RULES[rule].summary;
}

RuleId rule_find(Str name)
{
    RuleId rule = 0;
    while (rule < RULE_COUNT && !str_equal(name, str_from(RULES[rule].name)))
        rule++;
    return rule;
}

bool rule_is_required(RuleId rule)
{
    return RULES[rule].profiles == ALWAYS;
}

static uint64_t bit(RuleId rule)
{
    return (uint64_t)1 << rule;
}

/* What Hive's own settings turn off. */
static uint64_t rules_off_in_hive(const Ctx *cx, const Statement *statement)
{
    uint64_t off = ctx_has(cx, BEHAVIOUR_PRUNES_EMPTY_PLANS) ? 0 : bit(RULE_REMOVE_EMPTY);
    if (!statement->bypasses_cbo)
        return off;
    off |= bit(RULE_FOLD_CONSTANTS) | bit(RULE_REMOVE_EMPTY) | bit(RULE_ORDER_JOINS) |
           bit(RULE_SIMPLIFY_OUTER_JOINS);
    if (!setting_bool(cx, SETTING_HIVE_OPTIMIZE_PPD))
        off |= bit(RULE_PUSH_FILTERS);
    return off;
}

static uint64_t enabled_rules(const Ctx *cx, const Statement *statement, OptimizerOptions options)
{
    uint64_t off = options.disabled_rules;
    if (options.profile == PROFILE_HIVE)
        off |= rules_off_in_hive(cx, statement);
    uint64_t enabled = 0;
    for (RuleId rule = 0; rule < RULE_COUNT; rule++)
        if (rule_is_required(rule) ||
            (RULES[rule].profiles >> options.profile & 1 && !(off & bit(rule))))
            enabled |= bit(rule);
    return enabled;
}

static Statement *copy_statement(Ctx *cx, const Statement *statement)
{
    Statement *copy = arena_copy(cx->arena, statement, sizeof *statement);
    copy->sinks.items =
        arena_copy(cx->arena, copy->sinks.items, copy->sinks.count * sizeof *copy->sinks.items);
    copy->sinks.capacity = copy->sinks.count;
    copy->shared = (SharedPlans){0};
    return copy;
}

/* Plans never change, but later rules replace those of the sinks and the shared plans. */
static const Statement *snapshot_of(Ctx *cx, const Statement *statement)
{
    Statement *copy = copy_statement(cx, statement);
    VEC_FOREACH (shared, statement->shared)
        vec_push(cx->arena, &copy->shared, arena_copy(cx->arena, *shared, sizeof **shared));
    return copy;
}

static bool rewrite_root(Optimizer *optimizer, RuleId rule, const Plan **root)
{
    const Plan *before = *root;
    *root = RULES[rule].pass(optimizer, before);
    return *root != before;
}

/* Readers go before what they read, so that a shared plan knows which columns are wanted. */
static bool run_rule(Optimizer *optimizer, RuleId rule)
{
    Ctx *cx = optimizer->cx;
    Statement *statement = optimizer->statement;
    uint32_t shared_count = statement->shared.count;
    bool changed = false;
    optimizer->is_result = true;
    VEC_FOREACH (sink, statement->sinks) {
        optimizer->required = sink_reads(cx, sink);
        changed |= rewrite_root(optimizer, rule, &sink->plan);
    }
    optimizer->is_result = false;
    while (shared_count) {
        SharedPlan *shared = statement->shared.items[--shared_count];
        optimizer->required = colset_finish(&optimizer->shared[shared->index].needed);
        changed |= rewrite_root(optimizer, rule, &shared->plan);
    }
    return changed;
}

static WalkAction count_reference(void *data, const Plan *plan)
{
    (void)data;
    if (plan->kind == PLAN_REFERENCE)
        plan_as_reference(plan)->shared->reference_count++;
    return WALK_CONTINUE;
}

static void drop_unread_shared(Ctx *cx, Statement *statement)
{
    SharedPlans *all = &statement->shared;
    if (!all->count)
        return;
    VEC_FOREACH (shared, *all)
        (*shared)->reference_count = 0;
    VEC_FOREACH (sink, statement->sinks)
        plan_walk(cx, sink->plan, count_reference, NULL);
    for (uint32_t i = all->count; i-- > 0;)
        if (all->items[i]->reference_count)
            plan_walk(cx, all->items[i]->plan, count_reference, NULL);
    uint32_t kept = 0;
    VEC_FOREACH (shared, *all)
        if ((*shared)->reference_count)
            all->items[kept++] = *shared;
    all->count = kept;
}

static bool is_valid(Ctx *cx, const Statement *statement, const char *after)
{
#ifdef NDEBUG
    (void)cx, (void)statement, (void)after;
    return true;
#else
    const char *problem = statement_validate(cx, statement);
    if (problem)
        diag_report(cx, DIAG_INTERNAL, statement->span, "hqlc's own fault, after %s: %s", after,
                    problem);
    return !problem;
#endif
}

static bool run_rules(Optimizer *optimizer)
{
    Ctx *cx = optimizer->cx;
    Statement *statement = optimizer->statement;

    for (RuleId rule = 0; rule < RULE_COUNT; rule++) {
        if (!RULES[rule].pass || !rule_is_on(optimizer, rule) || !run_rule(optimizer, rule))
            continue;
        if (rule == RULE_PRUNE_PARTITIONS && predicts_hive(optimizer))
            check_partition_filters(optimizer);
        drop_unread_shared(cx, statement);
        if (optimizer->failed || !is_valid(cx, statement, RULES[rule].name))
            return false;
        if (optimizer->options.traces)
            vec_push(cx->arena, &optimizer->steps, (RuleStep){rule, snapshot_of(cx, statement)});
    }
    return !optimizer->failed;
}

static bool has_better_plan(Optimizer *optimizer)
{
    VEC_FOREACH (sink, optimizer->statement->sinks)
        if (optimizer->passed_up_rewrite ||
            rule_aggregate_early(optimizer, sink->plan) != sink->plan)
            return true;
    return false;
}

const Optimized *optimize_statement(Ctx *cx, const Statement *bound, OptimizerOptions options)
{
    Optimizer optimizer = {
        .cx = cx,
        .options = options,
        .enabled = enabled_rules(cx, bound, options),
        .statement = copy_statement(cx, bound),
        .shared = NEW_ARRAY(cx, struct SharedState, bound->shared.count),
    };
    if (!is_valid(cx, bound, "binding") || !run_rules(&optimizer))
        return NULL;

    Optimized *optimized = NEW(cx, Optimized);
    optimized->statement = optimizer.statement;
    optimized->has_cross_product = statement_has_cross_product(cx, optimizer.statement);
    if (predicts_hive(&optimizer))
        check_final_plan(cx, optimizer.statement);
    if (options.verdict_only)
        return optimized;
    optimized->physical = plan_stages(cx, optimizer.statement, options.profile);
    optimized->steps = optimizer.steps;
    optimized->join_choices = optimizer.join_choices;
    optimized->may_be_bettered = predicts_hive(&optimizer) && has_better_plan(&optimizer);
    return optimized;
}
