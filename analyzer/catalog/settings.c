/* A session's settings and variables. */
#include "analyzer/catalog/settings.h"

#include <stdlib.h>

#include "analyzer/catalog/setting_table.h"

struct Settings {
    const char **initial; /* what RESET returns to */
    const char **known;   /* by id; NULL for the default. The base's until the first write. */
    bool owns_known;
    bool reads_environment, is_confined;
    Overlay others;
    Overlay variables[VARIABLE_SPACE_COUNT];
};

void settings_attach(Ctx *cx, const Settings *base)
{
    Settings *settings = cx->settings = ARENA_NEW(cx->script_arena, Settings);
    if (!base)
        return;
    settings->initial = base->initial;
    settings->known = base->known;
    settings->reads_environment = base->reads_environment;
    settings->is_confined = base->is_confined;
    settings->others = overlay_on(&base->others);
    for (int space = 0; space < VARIABLE_SPACE_COUNT; space++)
        settings->variables[space] = overlay_on(&base->variables[space]);
}

static const char *given_value(const Settings *settings, SettingId id)
{
    return settings && settings->known ? settings->known[id] : NULL;
}

static Str default_value(const Ctx *cx, SettingId id)
{
    return str_from(setting_facts(id, cx->version).default_value);
}

Str setting_text(const Ctx *cx, SettingId id)
{
    const char *given = given_value(cx->settings, id);
    return given ? str_from(given) : default_value(cx, id);
}

bool setting_bool(const Ctx *cx, SettingId id)
{
    Str text = setting_text(cx, id);
    if (str_equal_nocase(text, STR("true")))
        return true;
    return !str_equal_nocase(text, STR("false")) && str_equal(default_value(cx, id), STR("true"));
}

int64_t setting_int(const Ctx *cx, SettingId id)
{
    int64_t number;
    bool parses = setting_parse_long(setting_text(cx, id), &number) ||
                  setting_parse_long(default_value(cx, id), &number);
    return parses ? number : 0;
}

int64_t setting_size(const Ctx *cx, SettingId id)
{
    int64_t bytes;
    bool parses = setting_parse_size(setting_text(cx, id), &bytes) ||
                  setting_parse_size(default_value(cx, id), &bytes);
    return parses ? bytes : 0;
}

double setting_double(const Ctx *cx, SettingId id)
{
    double number;
    bool parses = setting_parse_double(setting_text(cx, id), &number) ||
                  setting_parse_double(default_value(cx, id), &number);
    return parses ? number : 0;
}

bool setting_is(const Ctx *cx, SettingId id, const char *value)
{
    return str_equal_nocase(setting_text(cx, id), str_from(value));
}

bool setting_was_set(const Ctx *cx, SettingId id)
{
    return given_value(cx->settings, id) != NULL;
}

bool setting_exists(const Ctx *cx, SettingId id)
{
    return setting_facts(id, cx->version).versions & cx->version;
}

static void put_known(Ctx *cx, SettingId id, const char *value)
{
    Settings *settings = cx->settings;
    if (!settings->owns_known) {
        size_t size = SETTING_COUNT * sizeof *settings->known;
        settings->known = settings->known ? arena_copy(cx->script_arena, settings->known, size)
                                          : arena_alloc(cx->script_arena, size);
        settings->owns_known = true;
    }
    settings->known[id] = value;
}

static SettingId own_strict_setting(const Ctx *cx, StrictCheck check)
{
    static const SettingId OWN[] = {
        [STRICT_NO_PARTITION_FILTER] = SETTING_HIVE_STRICT_CHECKS_NO_PARTITION_FILTER,
        [STRICT_ORDER_BY_WITHOUT_LIMIT] = SETTING_HIVE_STRICT_CHECKS_ORDERBY_NO_LIMIT,
        [STRICT_CARTESIAN_PRODUCT] = SETTING_HIVE_STRICT_CHECKS_CARTESIAN_PRODUCT,
        [STRICT_TYPE_SAFETY] = SETTING_HIVE_STRICT_CHECKS_TYPE_SAFETY,
        [STRICT_BUCKETING] = SETTING_HIVE_STRICT_CHECKS_BUCKETING,
        [STRICT_OFFSET_WITHOUT_ORDER] = SETTING_HIVE_STRICT_CHECKS_OFFSET_NO_ORDERBY,
    };
    bool is_large_query =
        check == STRICT_NO_PARTITION_FILTER || check == STRICT_ORDER_BY_WITHOUT_LIMIT;
    if (is_large_query && !setting_exists(cx, OWN[check]))
        return SETTING_HIVE_STRICT_CHECKS_LARGE_QUERY;
    return OWN[check];
}

SettingId strict_check_setting(const Ctx *cx, StrictCheck check)
{
    return setting_text(cx, SETTING_HIVE_MAPRED_MODE).data ? SETTING_HIVE_MAPRED_MODE
                                                           : own_strict_setting(cx, check);
}

bool strict_check_is_on(const Ctx *cx, StrictCheck check)
{
    SettingId own = own_strict_setting(cx, check);
    if (!setting_exists(cx, own))
        return false;
    Str mode = setting_text(cx, SETTING_HIVE_MAPRED_MODE);
    return mode.data ? str_equal(mode, STR("strict")) : setting_bool(cx, own);
}

void settings_assume_strict(Ctx *cx)
{
    for (StrictCheck check = 0; check < STRICT_CHECK_COUNT; check++)
        if (setting_exists(cx, own_strict_setting(cx, check)))
            put_known(cx, own_strict_setting(cx, check), "true");
}

/* A name that only other versions know is as foreign as a user's own. */
static SettingId find_in_version(const Ctx *cx, Str name)
{
    SettingId id = setting_find(name);
    return id != SETTING_COUNT && setting_exists(cx, id) ? id : SETTING_COUNT;
}

Str settings_get(const Ctx *cx, Str name)
{
    SettingId id = find_in_version(cx, name);
    return id != SETTING_COUNT ? setting_text(cx, id)
                               : str_from(overlay_get(&cx->settings->others, name));
}

static const char *keep(Ctx *cx, Str value)
{
    return value.data ? str_copy(cx->script_arena, value).data : "";
}

void settings_put(Ctx *cx, Str name, Str value)
{
    SettingId id = find_in_version(cx, name);
    if (id != SETTING_COUNT)
        put_known(cx, id, keep(cx, value));
    else
        overlay_put(cx->script_arena, &cx->settings->others, name, keep(cx, value));
}

void settings_mark_initial(Ctx *cx)
{
    cx->settings->initial = cx->settings->known;
    cx->settings->owns_known = false;
}

/* Hive keeps a value that has no default to return to. */
static void reset_known(Ctx *cx, SettingId id, bool to_default)
{
    const char *initial = cx->settings->initial && !to_default ? cx->settings->initial[id] : NULL;
    if (given_value(cx->settings, id) != initial && (initial || default_value(cx, id).data))
        put_known(cx, id, initial);
}

void settings_reset(Ctx *cx, Str name, bool to_default)
{
    if (!name.data) {
        for (SettingId id = 0; id < SETTING_COUNT; id++)
            reset_known(cx, id, to_default);
        return;
    }
    SettingId id = find_in_version(cx, name);
    if (id != SETTING_COUNT)
        reset_known(cx, id, to_default);
}

OverlayEntries settings_list(Ctx *cx, bool with_defaults)
{
    Overlay all = overlay_on(&cx->settings->others);
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (with_defaults || setting_was_set(cx, id))
            overlay_put(cx->arena, &all, str_from(setting_name(id)), setting_text(cx, id).data);
    return overlay_list(cx->arena, &all);
}

void variable_put(Ctx *cx, VariableSpace space, Str name, Str value)
{
    overlay_put(cx->script_arena, &cx->settings->variables[space], name, keep(cx, value));
}

OverlayEntries variables_list(Ctx *cx, VariableSpace space)
{
    return overlay_list(cx->arena, &cx->settings->variables[space]);
}

void variables_allow_environment(Ctx *cx)
{
    cx->settings->reads_environment = true;
}

void settings_confine(Ctx *cx)
{
    cx->settings->reads_environment = false;
    cx->settings->is_confined = true;
}

bool settings_are_confined(const Settings *settings)
{
    return settings && settings->is_confined;
}

static Str environment_value(const Ctx *cx, Str name)
{
    return cx->settings->reads_environment ? str_from(getenv(str_copy(cx->arena, name).data))
                                           : (Str){0};
}

static Str system_value(const Ctx *cx, Str name)
{
    static const struct {
        const char *property, *variable;
    } FROM_ENVIRONMENT[] = {{"user.name", "USER"}, {"user.home", "HOME"}, {"user.dir", "PWD"}};
    const char *given = overlay_get(&cx->settings->variables[VARIABLE_SYSTEM], name);
    if (given)
        return str_from(given);
    if (str_equal(name, STR("java.io.tmpdir")))
        return STR("/tmp");
    for (size_t i = 0; i < COUNT_OF(FROM_ENVIRONMENT); i++)
        if (str_equal(name, str_from(FROM_ENVIRONMENT[i].property)))
            return environment_value(cx, str_from(FROM_ENVIRONMENT[i].variable));
    return (Str){0};
}

Str variable_value(const Ctx *cx, Str reference)
{
    if (str_take_prefix(&reference, STR("hiveconf:")))
        return settings_get(cx, reference);
    if (str_take_prefix(&reference, STR("system:")))
        return system_value(cx, reference);
    if (str_take_prefix(&reference, STR("env:")))
        return environment_value(cx, reference);
    str_take_prefix(&reference, STR("hivevar:"));
    return str_from(overlay_get(&cx->settings->variables[VARIABLE_HIVEVAR], reference));
}
