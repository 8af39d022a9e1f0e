/* Which rules are on, and how severe. Entries apply in order, so a later section or a flag wins. */
#include "backends/lint/parts.h"

static const char *const OWN_KEYS[] = {"note",   "warning",       "error",
                                       "select", "extend-select", "ignore"};

static const LintOption *option_at(size_t index)
{
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++)
        for (size_t i = 0; i < COUNT_OF(LINT_RULES[id]->options) && LINT_RULES[id]->options[i].key;
             i++)
            if (index-- == 0)
                return &LINT_RULES[id]->options[i];
    return NULL;
}

static const char *key_name(size_t index)
{
    if (index < COUNT_OF(OWN_KEYS))
        return OWN_KEYS[index];
    const LintOption *option = option_at(index - COUNT_OF(OWN_KEYS));
    return option ? option->key : NULL;
}

static bool is_named(Str name, LintRuleId id)
{
    return str_equal(name, STR("all")) ||
           (str_equal(name, STR("default")) && !LINT_RULES[id]->off_by_default) ||
           str_equal_nocase(name, str_from(LINT_RULES[id]->name));
}

static const char *check_value(Arena *arena, const char *key, Str value)
{
    const LintOption *option;
    for (size_t i = 0; (option = option_at(i)); i++)
        if (strcmp(option->key, key) == 0)
            return option->check && value.length ? option->check(arena, value) : NULL;
    StrVec names = config_list(arena, value);
    VEC_FOREACH (name, names)
        if (!is_named(*name, LINT_ID_syntax_error) && lint_rule_find(*name) == LINT_RULE_COUNT)
            return lint_rule_unknown(arena, *name);
    return NULL;
}

const ConfigKeys LINT_KEYS = {key_name, check_value};

static void apply_to_rule(LintPolicy *policy, const char *key, LintRuleId id)
{
    for (Severity severity = SEVERITY_NOTE; severity <= SEVERITY_ERROR; severity++) {
        if (strcmp(key, severity_name(severity)) == 0) {
            policy->has_severity[id] = true;
            policy->severity[id] = severity;
        }
    }
    if (strcmp(key, "select") == 0 || strcmp(key, "extend-select") == 0 ||
        strcmp(key, "ignore") == 0)
        policy->is_on[id] = strcmp(key, "ignore") != 0;
}

static void apply(Arena *arena, LintPolicy *policy, ConfigEntries entries)
{
    for (uint32_t i = 0; i < entries.count; i++) {
        const ConfigEntry *entry = &entries.items[i];
        if (strcmp(entry->key, "select") == 0 && !entry->continues)
            memset(policy->is_on, 0, sizeof policy->is_on);
        StrVec names = config_list(arena, entry->value);
        VEC_FOREACH (name, names)
            for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++)
                if (is_named(*name, id))
                    apply_to_rule(policy, entry->key, id);
    }
}

const LintPolicy *policy_new(Arena *arena, ConfigEntries entries, const LintRequest *request)
{
    LintPolicy *policy = ARENA_NEW(arena, LintPolicy);
    policy->entries = entries;
    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++)
        policy->is_on[id] = !LINT_RULES[id]->off_by_default;
    apply(arena, policy, entries);
    for (LintRuleId id = 0; request->upgrade_from && id < LINT_RULE_COUNT; id++)
        policy->is_on[id] = is_upgrade_rule(id);
    apply(arena, policy, request->flags);

    for (LintRuleId id = 0; id < LINT_RULE_COUNT; id++) {
        const LintRule *rule = LINT_RULES[id];
        policy->needs_stages |= policy->is_on[id] && rule->needs_stages;
        for (size_t i = 0;
             policy->is_on[id] && i < COUNT_OF(rule->node_kinds) && rule->node_kinds[i]; i++)
            vec_push(arena, &policy->by_node_kind[rule->node_kinds[i]], id);
    }
    return policy;
}

const LintPolicy *lint_default_policy(Arena *arena)
{
    return policy_new(arena, (ConfigEntries){0}, &(LintRequest){0});
}
