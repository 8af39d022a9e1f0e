/* How the parts of the linter meet. Private to backends/lint/. */
#pragma once

#include "backends/lint/lint.h"

typedef VEC(LintRuleId) LintRuleIds;

/* The rules as one configuration has them. */
typedef struct LintPolicy {
    bool is_on[LINT_RULE_COUNT];
    bool has_severity[LINT_RULE_COUNT];
    Severity severity[LINT_RULE_COUNT];
    LintRuleIds by_node_kind[AST_KIND_COUNT];
    ConfigEntries entries;
    bool needs_stages;
} LintPolicy;

const LintPolicy *policy_new(Arena *arena, ConfigEntries entries, const LintRequest *request);

static inline bool is_upgrade_rule(LintRuleId id)
{
    return id == LINT_ID_upgrade_error || id == LINT_ID_upgrade_type ||
           id == LINT_ID_upgrade_result;
}

/* For each rule that the compiler reports, why its findings in a statement may be wrong, or NULL.
 */
typedef struct Doubts {
    const char *reasons[LINT_RULE_COUNT];
} Doubts;

Doubts doubts_about(Ctx *cx, const RepoFile *file, const Outcome *outcome, const Location *place);

typedef struct RuleFact {
    LintRuleId rule;
    LintFact fact;
} RuleFact;

/* Something about a statement that may differ between versions: "`x` is" and "int". */
typedef struct Trait {
    LintRuleId rule;
    const char *subject, *value;
    Finding at; /* only its place */
} Trait;

/* One statement under one version. */
typedef struct Verdict {
    uint32_t first_line, last_line; /* only if the file has ignore comments */
    bool is_parsed, defines;
    LintFindings findings; /* of every rule that the compiler reports, even those that are off */
    VEC(RuleFact) facts;
    VEC(Trait) traits;
    StrVec undefined_tables;
} Verdict;
typedef VEC(Verdict) Verdicts;

/* Compiles the file's text and runs the rules on each statement. The result lives in the arena. */
Verdicts judge_statements(LintedFile *file, HiveVersions version, bool wants_traits, Arena *arena);

/* A verdict for each statement that holds whichever version the cluster runs. */
Verdicts judge_on_any_version(LintedFile *file, Arena *arena);
/* Only what changes from one version to the other. */
Verdicts judge_upgrade(LintedFile *file, HiveVersions from, HiveVersions to, Arena *arena);
void note_traits(Ctx *cx, const Outcome *outcome, const char *path, Verdict *verdict, Arena *arena);

/* A finding of that rule, with its own severity, at the place of another. */
LintFinding finding_like(const Finding *other, LintRuleId rule, const char *message,
                         const char *hint);

/* -- hqlc: ignore[rule] */
typedef struct IgnoreComment {
    Str name;
    LintRuleId rule; /* LINT_RULE_COUNT if there is none of that name */
    uint32_t first_line, last_line;
    bool is_used;
    Finding at;
} IgnoreComment;

bool has_ignore_comments(Str text);
void read_ignore_comments(LintedFile *file, Verdicts verdicts, Arena *arena);
/* Marks the comment that silences it as used. */
bool is_ignored(LintedFile *file, const LintFinding *finding);
void report_unused_ignores(LintedFile *file, Arena *arena);

/* Applies the policy and the ignore comments, and adds what is left to the file's findings. */
void add_finding(LintedFile *file, LintFinding finding, Arena *arena);
