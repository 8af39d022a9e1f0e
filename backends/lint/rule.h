/* What a lint rule is made of. A rule is one file in backends/lint/rules/ that defines its
 * LintRule, and one line in backends/lint/rules.def; null_comparison.c is the model. */
#pragma once

#include "backends/report/finding.h"
#include "backends/session/session.h"

/* The statement being checked. Checks allocate in cx->arena, and run on many threads at once. */
typedef struct Lint {
    Ctx *cx;
    const Outcome *outcome;
    const char *path; /* of the file, from the root of the repository */
    const Statement
        *bound;        /* the outcome's, or the body of the view that it defines; may be NULL */
    ColumnId *sources; /* the memo of column_source */
    uint32_t source_count;
} Lint;

/* Something that a statement showed, kept for a rule that looks at the whole repository. */
typedef struct LintFact {
    int kind; /* these three mean what the rule makes them mean */
    Str subject, value;
    Finding at; /* only its place */
    struct LintedFile *file;
} LintFact;
typedef VEC(const LintFact *) LintFacts;

typedef struct LintSurvey {
    Arena *arena;
    LintFacts facts; /* the rule's own, in the order of files and then of statements */
    const struct LintRule *rule;
} LintSurvey;

/* A key of hqlc.ini that a rule reads. It may be given many times. */
typedef struct LintOption {
    const char *key, *example, *help;
    /* What is wrong with a value, or NULL. May be NULL. */
    const char *(*check)(Arena *arena, Str value);
} LintOption;

typedef struct LintRule {
    const char *name;
    Severity severity;
    bool off_by_default;

    /* For `hqlc rule` and docs/rules.md: whole sentences, and SQL in the last two. */
    const char *finds, *why, *example, *instead;
    LintOption options[3];

    /* A rule has the checks for the input that it needs. One with none is reported by the compiler.
     * Only the first two see a statement that did not compile, and none sees one that did not
     * parse. */
    AstKind node_kinds[8]; /* for check_node; the list ends at the first zero */
    void (*check_node)(Lint *lint, const Ast *node);
    void (*check_statement)(Lint *lint, const Ast *statement); /* under EXPLAIN, the inner one */
    void (*check_bound)(Lint *lint, const Statement *bound);
    void (*check_optimized)(Lint *lint, const Optimized *optimized);
    bool needs_stages; /* check_optimized reads `physical`, which is otherwise not planned */
    void (*check_repository)(LintSurvey *survey); /* once, after every file */
} LintRule;

#define LINT_RULE(id) extern const LintRule LINT_##id;
#include "backends/lint/rules.def"
#undef LINT_RULE

/* Reports a finding of the running rule; the same one twice counts once. The caller may add a hint
 * with diag_hint, and a fix, if that is certain, in fix_span and fix_text. */
Diag *lint_report(Lint *lint, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* The values of a key of the running rule that apply to this file, in order. */
StrVec lint_option(Lint *lint, const char *key);

/* Zeroed bytes of the running rule's own that last to the end of the file, as cx->script_arena
 * does. */
void *lint_file_state(Lint *lint, size_t size);

/* Keeps a copy for the running rule's check_repository. */
void lint_remember(Lint *lint, Span span, int kind, Str subject, Str value);
/* From check_repository. The strings must last as long as survey->arena; the hint may be NULL. */
void lint_report_fact(LintSurvey *survey, const LintFact *fact, const char *message,
                      const char *hint);
