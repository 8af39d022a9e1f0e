/* From a bound statement to an optimized one and its stages. */
#pragma once

#include "analyzer/plan/statement.h"

typedef enum {
    PROFILE_HIVE,    /* predicts what Hive will do, and gives its verdicts */
    PROFILE_BEST,    /* adds what Hive lacks */
    PROFILE_MINIMAL, /* only the rewrites without which a plan cannot run */
} Profile;

typedef enum {
#define RULE(ID, name, profiles, summary) RULE_##ID,
#include "optimizer/rules/rules.def"
#undef RULE
    RULE_COUNT
} RuleId;

/* Zero predicts Hive. */
typedef struct OptimizerOptions {
    Profile profile;
    uint64_t disabled_rules; /* a bit for each RuleId */
    bool verdict_only;       /* stop after the strict checks, and plan no stages */
    bool defines_view;       /* the query is planned only to be stored */
    bool will_run;           /* so nothing may rest on a materialized view being up to date */
    bool traces;             /* keep what each rule did, and the join orders that lost */
} OptimizerOptions;

/* The statement as a rule that changed it left it. */
typedef struct RuleStep {
    RuleId rule;
    const Statement *after;
} RuleStep;
typedef VEC(RuleStep) RuleSteps;

typedef struct JoinOrder {
    Str text;
    double cost;
    bool is_as_written;
} JoinOrder;

/* The orders that were weighed for one group of joins, the chosen one first. */
typedef struct JoinChoice {
    Span span;
    VEC(JoinOrder) orders;
} JoinChoice;
typedef VEC(JoinChoice) JoinChoices;

typedef struct Optimized {
    const Statement *statement;
    const struct Physical *physical; /* optimizer/physical/physical.h; NULL if verdict_only */
    bool has_cross_product;
    bool may_be_bettered; /* a rewrite that Hive lacks would apply */
    RuleSteps steps;      /* these two only when tracing */
    JoinChoices join_choices;
} Optimized;

/* With PROFILE_HIVE, also reports what strict mode refuses, and still returns the plan. NULL if
 * the statement cannot be planned, which is reported. */
const Optimized *optimize_statement(Ctx *cx, const Statement *bound, OptimizerOptions options);

const char *rule_name(RuleId rule);
const char *rule_summary(RuleId rule);
/* The rule of that name, or RULE_COUNT. */
RuleId rule_find(Str name);
bool rule_is_required(RuleId rule);
