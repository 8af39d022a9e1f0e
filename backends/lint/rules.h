/* The table of rules, and their manual. */
#pragma once

#include "backends/lint/rule.h"

typedef enum {
#define LINT_RULE(id) LINT_ID_##id,
#include "backends/lint/rules.def"
#undef LINT_RULE
    LINT_RULE_COUNT
} LintRuleId;

extern const LintRule *const LINT_RULES[LINT_RULE_COUNT];

/* LINT_RULE_COUNT if there is none. */
LintRuleId lint_rule_find(Str name);
/* The message for a name that is no rule's, with the nearest one. */
const char *lint_rule_unknown(Arena *arena, Str name);

/* One rule, in Markdown that reads well on a terminal; a line for each; and all of docs/rules.md.
 */
void lint_rule_describe(Buf *out, const LintRule *rule);
void lint_rules_list(Buf *out);
void lint_rules_manual(Buf *out);
