/* Hive's settings and variables, as one session sees them (cx->settings). Defaults are constant
 * tables; a session's values lie over those of a frozen snapshot. */
#pragma once

#include "analyzer/catalog/overlay.h"
#include "ast/base/ctx.h"

/* The name in capitals, with `_` for anything else: SETTING_HIVE_CBO_ENABLE. */
typedef enum {
#define SETTING(id, name, versions, kind, default_value, allowed) SETTING_##id,
#include "analyzer/catalog/settings.def"
#undef SETTING
    SETTING_COUNT
} SettingId;

typedef struct Settings Settings;

/* Gives the context its settings, over `base` (NULL: Hive's defaults). From then on the base must
 * not change, and must outlive the context. */
void settings_attach(Ctx *cx, const Settings *base);

/* The getters take constant time. A setting that this Hive version lacks, or that has no default,
 * reads as absent text, false or 0. A value that does not parse reads as the default. */
Str setting_text(const Ctx *cx, SettingId id);
bool setting_bool(const Ctx *cx, SettingId id);
int64_t setting_int(const Ctx *cx, SettingId id);
int64_t setting_size(const Ctx *cx, SettingId id); /* in bytes: understands "16Mb" */
double setting_double(const Ctx *cx, SettingId id);
/* Compares the text without regard to case. */
bool setting_is(const Ctx *cx, SettingId id, const char *value);
/* Whether a script, a flag or hive-site.xml gave it a value. */
bool setting_was_set(const Ctx *cx, SettingId id);
bool setting_exists(const Ctx *cx, SettingId id); /* in this Hive version */
const char *setting_name(SettingId id);

typedef enum {
    STRICT_NO_PARTITION_FILTER,
    STRICT_ORDER_BY_WITHOUT_LIMIT,
    STRICT_CARTESIAN_PRODUCT,
    STRICT_TYPE_SAFETY,
    STRICT_BUCKETING,
    STRICT_OFFSET_WITHOUT_ORDER,
    STRICT_CHECK_COUNT
} StrictCheck;

/* Any value of hive.mapred.mode overrides the check's own setting, as in Hive. */
bool strict_check_is_on(const Ctx *cx, StrictCheck check);
/* The setting that decides the check now, for hints: hive.mapred.mode or the check's own. */
SettingId strict_check_setting(const Ctx *cx, StrictCheck check);
/* Turns on every hive.strict.checks.* of this version. */
void settings_assume_strict(Ctx *cx);

/* Any configuration name, known or not. `settings_put` checks nothing and copies its arguments. */
Str settings_get(const Ctx *cx, Str name);
void settings_put(Ctx *cx, Str name, Str value);
/* Makes the present values those that RESET returns to. */
void settings_mark_initial(Ctx *cx);
/* Returns one name, or with an absent name all, to its initial value or to Hive's default. */
void settings_reset(Ctx *cx, Str name, bool to_default);
/* Names with NUL-terminated values, in order; with the defaults too if asked. */
OverlayEntries settings_list(Ctx *cx, bool with_defaults);

/* Reports what Hive's SET would refuse, and what it would accept to no effect. False if refused.
 * An absent value is one that is not known. */
bool settings_check(Ctx *cx, Str name, Span name_span, Str value, Span value_span);

typedef enum { VARIABLE_HIVEVAR, VARIABLE_SYSTEM, VARIABLE_SPACE_COUNT } VariableSpace;

void variable_put(Ctx *cx, VariableSpace space, Str name, Str value);
OverlayEntries variables_list(Ctx *cx, VariableSpace space);
/* The value of `${reference}`, such as "hivevar:day", "day", "hiveconf:x", "system:user.name" or
 * "env:HOME"; absent if it has none. */
Str variable_value(const Ctx *cx, Str reference);
/* Lets `env:` and the system properties that describe the user have values. Inherited. */
void variables_allow_environment(Ctx *cx);
/* For statements from others: takes the environment away again, and keeps functions from reading
 * files. Inherited, and no statement can undo it. */
void settings_confine(Ctx *cx);
bool settings_are_confined(const Settings *settings);
