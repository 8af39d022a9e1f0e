/* Judges a SET statement's name and value. Hive refuses a wrong one only among its own settings;
 * elsewhere the mistake passes and does nothing, which is worth a warning. */
#include "analyzer/catalog/setting_table.h"

/* Any dotted name is legal outside `hive.`, so only a near miss of a long name is suspect. */
enum { SUSPECT_DISTANCE = 2, SUSPECT_LENGTH = 14 };

static bool is_validated(const Ctx *cx, Str name)
{
    return str_starts_with(name, STR("hive.")) && setting_bool(cx, SETTING_HIVE_CONF_VALIDATION);
}

static bool check_unknown_name(Ctx *cx, Str name, Span span)
{
    bool refused = is_validated(cx, name);
    if (!refused && (name.length < SUSPECT_LENGTH || !memchr(name.data, '.', name.length)))
        return true;
    Suggestion suggestion = suggestion_for(name);
    setting_suggest(&suggestion, cx->version);
    if (!refused && (!suggestion.best.data || suggestion.distance > SUSPECT_DISTANCE))
        return true;
    Diag *diag = refused ? diag_report(cx, DIAG_INVALID_SETTING, span, "Hive has no setting `%.*s`",
                                       STR_ARG(name))
                         : diag_report(cx, DIAG_INEFFECTIVE_SETTING, span,
                                       "nothing reads a setting named `%.*s`", STR_ARG(name));
    if (!suggestion_hint(cx, &suggestion, diag))
        diag_hint(cx, diag, "a value of your own needs a name that does not start with `hive.`");
    return !refused;
}

static bool report_other_version(Ctx *cx, Str name, Span span, HiveVersions versions)
{
    if (!is_validated(cx, name))
        return true;
    int current = hive_version_number(cx->version);
    Diag *diag = diag_report(cx, DIAG_SETTING_OF_OTHER_VERSION, span,
                             "Hive %d has no setting `%.*s`", current, STR_ARG(name));
    if (!versions) {
        diag_hint(cx, diag,
                  "only releases before 2.3 or a vendor's build have it; delete the statement");
        return false;
    }
    int oldest = hive_version_number(versions);
    int newest = hive_version_number(1U << (31 - __builtin_clz(versions)));
    if (oldest > current)
        diag_hint(cx, diag, "it exists from Hive %d on; delete it, or pass --hive-version %d",
                  oldest, oldest);
    else
        diag_hint(cx, diag, "it was removed after Hive %d; delete it, or pass --hive-version %d",
                  newest, newest);
    return false;
}

static bool is_choice(const char *choices, Str value, bool exact)
{
    for (;;) {
        Str choice = {choices, strcspn(choices, "|")};
        if (exact ? str_equal(choice, value) : str_equal_nocase(choice, value))
            return true;
        if (!choices[choice.length])
            return false;
        choices += choice.length + 1;
    }
}

static bool is_in_range(const char *range, double number)
{
    if (!range)
        return true;
    const char *dots = strstr(range, "..");
    double bound;
    if (setting_parse_double((Str){range, (size_t)(dots - range)}, &bound) && number < bound)
        return false;
    return !setting_parse_double(str_from(dots + 2), &bound) || number <= bound;
}

static bool accepts(SettingFacts facts, Str value)
{
    int64_t whole;
    double real;
    switch (facts.kind) {
    case KIND_TEXT:
    case KIND_IGNORED:
        return true;
    case KIND_BOOL:
        return is_choice("true|false", value, false);
    case KIND_INT:
    case KIND_LONG:
        return setting_parse_long(value, &whole) &&
               (facts.kind == KIND_LONG || whole == (int32_t)whole) &&
               is_in_range(facts.allowed, (double)whole);
    case KIND_FLOAT:
        return setting_parse_double(value, &real) && is_in_range(facts.allowed, real);
    case KIND_SIZE:
        return setting_parse_size(value, &whole) && is_in_range(facts.allowed, (double)whole);
    case KIND_TIME:
        return setting_parse_time(value, &(double){0});
    case KIND_CHOICE:
    case KIND_EXACT_CHOICE:
        return is_choice(facts.allowed, value, facts.kind == KIND_EXACT_CHOICE);
    }
    return true;
}

static const char *describe_values(Ctx *cx, SettingFacts facts)
{
    static const char *const KINDS[] = {
        [KIND_BOOL] = "true or false",
        [KIND_INT] = "a whole number of 32 bits",
        [KIND_LONG] = "a whole number",
        [KIND_FLOAT] = "a number",
        [KIND_SIZE] = "a size such as 256Mb",
        [KIND_TIME] = "a duration such as 30s",
        [KIND_CHOICE] = "one of",
        [KIND_EXACT_CHOICE] = "one of",
    };
    if (!facts.allowed)
        return KINDS[facts.kind];
    const char *joint = strstr(facts.allowed, "..") ? " in the range " : " ";
    return str_format(cx->arena, "%s%s%s", KINDS[facts.kind], joint, facts.allowed).data;
}

static HiveVersions versions_accepting(SettingId id, Str value)
{
    HiveVersions versions = 0;
    for (HiveVersions version = HIVE_2; version & HIVE_ALL; version <<= 1) {
        SettingFacts facts = setting_facts(id, version);
        if ((facts.versions & version) && accepts(facts, value))
            versions |= version;
    }
    return versions;
}

/* Hive reads any other mode as "not strict", and any other word as the default of a boolean. */
static SettingFacts effective_facts(const Ctx *cx, SettingId id, bool *is_enforced)
{
    SettingFacts facts = setting_facts(id, cx->version);
    *is_enforced = facts.kind != KIND_BOOL && is_validated(cx, str_from(setting_name(id)));
    if (id == SETTING_HIVE_MAPRED_MODE) {
        *is_enforced = false;
        facts.kind = KIND_EXACT_CHOICE;
        facts.allowed = "strict|nonstrict";
    }
    if (id == SETTING_HIVE_EXEC_DYNAMIC_PARTITION_MODE && facts.kind == KIND_TEXT) {
        *is_enforced = false;
        facts.kind = KIND_CHOICE;
        facts.allowed = "strict|nonstrict";
    }
    return facts;
}

static bool check_value(Ctx *cx, SettingId id, Str name, Str value, Span span)
{
    bool is_enforced;
    SettingFacts facts = effective_facts(cx, id, &is_enforced);
    if (accepts(facts, value))
        return true;
    HiveVersions others = is_enforced ? versions_accepting(id, value) : 0;
    DiagCode code = others        ? DIAG_SETTING_OF_OTHER_VERSION
                    : is_enforced ? DIAG_INVALID_SETTING
                                  : DIAG_INEFFECTIVE_SETTING;
    Diag *diag = diag_report(cx, code, span, "`%.*s` takes %s, not `%.*s`", STR_ARG(name),
                             describe_values(cx, facts), STR_ARG(value));
    if (others)
        diag_hint(cx, diag, "Hive %d accepts this value; pass --hive-version %d if you run it",
                  hive_version_number(others), hive_version_number(others));
    else if (value.length && (value.data[0] == '\'' || value.data[0] == '"'))
        diag_hint(cx, diag, "quotes become part of the value; leave them out");
    else if (facts.kind == KIND_BOOL)
        diag_hint(cx, diag, "Hive accepts the statement and keeps the default");
    return !is_enforced;
}

bool settings_check(Ctx *cx, Str name, Span name_span, Str value, Span value_span)
{
    SettingId id = setting_find(name);
    if (id == SETTING_COUNT)
        return check_unknown_name(cx, name, name_span);
    if (!setting_exists(cx, id))
        return report_other_version(cx, name, name_span, setting_facts(id, cx->version).versions);
    return !value.data || check_value(cx, id, name, value, value_span);
}
