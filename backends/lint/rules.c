/* Finds rules by name, and writes their documentation. */
#include "backends/lint/rules.h"

#include "ast/base/suggest.h"

enum { TEXT_WIDTH = 100 };

const LintRule *const LINT_RULES[LINT_RULE_COUNT] = {
#define LINT_RULE(id) &LINT_##id,
#include "backends/lint/rules.def"
};

LintRuleId lint_rule_find(Str name)
{
    LintRuleId id = 0;
    while (id < LINT_RULE_COUNT && !str_equal_nocase(name, str_from(LINT_RULES[id]->name)))
        id++;
    return id;
}

const char *lint_rule_unknown(Arena *arena, Str name)
{
    Suggestion near = suggestion_for(name);
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++)
        suggestion_consider(&near, str_from(LINT_RULES[id]->name));
    if (near.best.data)
        return str_format(arena, "no rule `%.*s`; did you mean `%s`?", STR_ARG(name),
                          near.best.data)
            .data;
    return str_format(arena, "no rule `%.*s`; `hqlc rule` lists them", STR_ARG(name)).data;
}

static const char *input_of(const LintRule *rule)
{
    return rule->check_repository                      ? "the whole repository"
           : rule->check_optimized                     ? "the optimized plan"
           : rule->check_bound                         ? "the bound plan"
           : rule->check_node || rule->check_statement ? "the syntax tree"
                                                       : NULL;
}

static void write_paragraph(Buf *out, const char *label, const char *text)
{
    buf_format(out, "\n%s", label);
    for (size_t column = strlen(label); *text;) {
        size_t length = strcspn(text, " ");
        bool fits = column + 1 + length <= TEXT_WIDTH;
        buf_format(out, "%c%.*s", fits ? ' ' : '\n', (int)length, text);
        column = fits ? column + 1 + length : length;
        text += length + strspn(text + length, " ");
    }
    buf_char(out, '\n');
}

static void write_code(Buf *out, const char *label, const char *code)
{
    if (!code)
        return;
    buf_format(out, "\n%s\n\n    ", label);
    for (; *code; code++)
        buf_text(out, *code == '\n' ? "\n    " : (char[]){*code, 0});
    buf_char(out, '\n');
}

void lint_rule_describe(Buf *out, const LintRule *rule)
{
    buf_format(out, "## %s\n\nSeverity: %s. %s by default.", rule->name,
               severity_name(rule->severity), rule->off_by_default ? "Off" : "On");
    if (input_of(rule))
        buf_format(out, " Looks at %s.", input_of(rule));
    buf_char(out, '\n');
    write_paragraph(out, "Finds:", rule->finds);
    write_paragraph(out, "Why:", rule->why);
    write_code(out, "Example:", rule->example);
    write_code(out, "Instead:", rule->instead);
    for (size_t i = 0; i < COUNT_OF(rule->options) && rule->options[i].key; i++) {
        const LintOption *option = &rule->options[i];
        write_paragraph(out, "In hqlc.ini:", option->help);
        buf_format(out, "\n    %s = %s\n", option->key, option->example);
    }
}

void lint_rules_list(Buf *out)
{
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++) {
        const LintRule *rule = LINT_RULES[id];
        const char *stop = strstr(rule->finds, ". ");
        int length = (int)(stop ? (size_t)(stop + 1 - rule->finds) : strlen(rule->finds));
        buf_format(out, "%-28s %-7s %-3s %.*s\n", rule->name, severity_name(rule->severity),
                   rule->off_by_default ? "off" : "on", length, rule->finds);
    }
}

void lint_rules_manual(Buf *out)
{
    buf_text(out, "# Lint rules\n\nThis page is the output of `hqlc rule --all`. [Lint](lint.md) "
                  "explains how to "
                  "choose rules and\nsilence findings.\n");
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++) {
        buf_char(out, '\n');
        lint_rule_describe(out, LINT_RULES[id]);
    }
}
