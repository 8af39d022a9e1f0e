/* Lints the selected files of a repository. */
#pragma once

#include "backends/lint/rules.h"
#include "backends/repository/repository.h"

typedef struct LintFinding {
    Finding finding;
    LintRuleId rule;
    uint32_t fix_start, fix_end; /* in the file's text */
    const char *fix_text;        /* NULL if no fix is certain */
    const RepoFile *file;
    DiagCode code; /* if the compiler reported it */
} LintFinding;
typedef VEC(LintFinding) LintFindings;

typedef struct LintedFile {
    RepoFile *file;
    bool is_checked;
    unsigned statements, fixes;
    Str original; /* the text before the fixes, which file->text has */
    LintFindings findings;
    StrVec undefined_tables;

    const struct LintPolicy *policy;
    VEC(struct RuleFact) facts;
    VEC(struct IgnoreComment) ignores;
} LintedFile;

typedef struct LintRequest {
    ConfigEntries flags; /* such as --select, as entries that follow those of hqlc.ini */
    HiveVersions upgrade_from, upgrade_to;
    bool fixes; /* in memory only */
} LintRequest;

typedef struct LintResult {
    VEC(LintedFile *) files; /* those that were checked */
    LintFindings findings;   /* by file, line and column */
    unsigned known;          /* findings that the baseline took away */
} LintResult;

/* The keys that lint adds to hqlc.ini. They also check the values of `flags`. */
extern const ConfigKeys LINT_KEYS;

/* The result lives as long as the repository. Trouble goes to its problems. */
LintResult lint_repository(Repository *repository, const LintRequest *request);

/* For statements that come one by one, from no repository. */
const struct LintPolicy *lint_default_policy(Arena *arena);
/* The findings about a statement that has just compiled, the compiler's included, in the statement
 * arena. */
LintFindings lint_statement(Session *session, const Outcome *outcome,
                            const struct LintPolicy *policy);
