/* What rewrite rules share. A rule takes a plan and returns an equivalent one, or the same. */
#pragma once

#include "analyzer/catalog/settings.h"
#include "analyzer/plan/calls.h"
#include "optimizer/optimizer.h"

typedef struct Optimizer {
    Ctx *cx;
    OptimizerOptions options;
    uint64_t enabled; /* a bit for each RuleId */
    Statement *statement;

    ColSet required;  /* the columns that the consumer of the plan at hand reads */
    bool is_result;   /* whether that consumer is a sink, which sees the order of the rows */
    bool failed;      /* the statement cannot be planned, and that is reported */
    bool over_budget; /* some plan stayed shared only because its copies would be too many */

    bool passed_up_rewrite; /* one applied that Hive lacks */
    RuleSteps steps;
    JoinChoices join_choices;

    /* By SharedPlan.index. */
    struct SharedState {
        SharedPlan *kept;     /* the rewritten plan, once a reference has been met */
        bool is_inlined;      /* readers get copies */
        bool is_too_large;    /* for that */
        ColSetBuilder needed; /* what its readers read */
    } * shared;
} Optimizer;

static inline bool rule_is_on(const Optimizer *optimizer, RuleId rule)
{
    return optimizer->enabled >> rule & 1;
}

static inline bool predicts_hive(const Optimizer *optimizer)
{
    return optimizer->options.profile == PROFILE_HIVE;
}

static inline bool predicts_old_planner(const Optimizer *optimizer)
{
    return predicts_hive(optimizer) && optimizer->statement->bypasses_cbo;
}

/* Whether partition filters are looked for early, and must limit the partitions in every case. */
static inline bool checks_partitions_in_cbo(const Optimizer *optimizer)
{
    return predicts_hive(optimizer) && !predicts_old_planner(optimizer) &&
           ctx_has(optimizer->cx, BEHAVIOUR_CBO_CHECKS_PARTITION_FILTERS);
}

/* Hive's optimizer moves no part of a filter that calls rand(), and looks for partition filters
 * then. A later step does move the other parts, so only strict mode can tell. */
static inline bool stops_at_varying_filter(const Optimizer *optimizer)
{
    return checks_partitions_in_cbo(optimizer) &&
           strict_check_is_on(optimizer->cx, STRICT_NO_PARTITION_FILTER);
}

#define RULE(ID, name, profiles, summary)                                                          \
    const Plan *rule_##name(Optimizer *optimizer, const Plan *plan);
#define STEP(ID, name, profiles, summary)
#include "optimizer/rules/rules.def"
#undef RULE

/* Applies a rule to each input of a node. */
const Plan *rewrite_inputs(Optimizer *optimizer, const Plan *plan,
                           const Plan *(*rule)(Optimizer *optimizer, const Plan *plan));

/* A call of a built-in aggregate with a fresh column, added to the list. */
const Expr *add_aggregate(Ctx *cx, AggregateCalls *calls, FunctionId function, Exprs args,
                          Span span);
/* Computes a value in a fresh column, and returns the column. */
const Expr *add_column(Ctx *cx, const Plan **plan, const Expr *value);

/* Whether each of its aggregates can be had from the same aggregate of parts of a group. */
bool aggregates_can_merge(const PlanAggregate *aggregate);
/* The columns of `like`, from an input that has such partial results, one for each aggregate. */
const Plan *merge_aggregates(Ctx *cx, const PlanAggregate *like, Assignments keys, Exprs partials,
                             const Plan *input);

/* The step use_keys: an input that serves as well as the node, or NULL. */
const Plan *without_needless_step(Ctx *cx, const Plan *plan, ColSet wanted);
