/* The table of settings, and parsers for their values. */
#include "analyzer/catalog/setting_table.h"

#include <ctype.h>
#include <stdlib.h>

#include "ast/base/bisect.h"

/* A column that holds one value for all versions, or one for each. */
#define EACH(hive_2, hive_3, hive_4) hive_2, {hive_3, hive_4}, true
#define BY_VERSION(Value)                                                                          \
    struct {                                                                                       \
        Value first, later[2];                                                                     \
        bool varies;                                                                               \
    }
#define IN_VERSION(column, version)                                                                \
    ((column).varies && (version) != HIVE_2 ? (column).later[(version) == HIVE_4] : (column).first)

typedef const char *Text;

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const struct {
    const char *name;
    BY_VERSION(Text) default_value, allowed;
    BY_VERSION(uint8_t) kind;
    HiveVersions versions;
} SETTINGS[] = {
#define SETTING(id, name, versions, kind, default_value, allowed)                                  \
    {name, {default_value}, {allowed}, {kind}, versions},
#include "analyzer/catalog/settings.def"
#undef SETTING
};

static const struct {
    const char *name;
    SettingId id;
} ALIASES[] = {
#define SETTING_ALIAS(name, id) {name, SETTING_##id},
#include "analyzer/catalog/setting_aliases.def"
#undef SETTING_ALIAS
};

const char *setting_name(SettingId id)
{
    return SETTINGS[id].name;
}

SettingFacts setting_facts(SettingId id, HiveVersions version)
{
    if (!(SETTINGS[id].versions & version))
        return (SettingFacts){.versions = SETTINGS[id].versions};
    return (SettingFacts){
        .versions = SETTINGS[id].versions,
        .kind = IN_VERSION(SETTINGS[id].kind, version),
        .default_value = IN_VERSION(SETTINGS[id].default_value, version),
        .allowed = IN_VERSION(SETTINGS[id].allowed, version),
    };
}

SettingId setting_find(Str name)
{
    size_t at = BISECT(id, 0, SETTING_COUNT, str_compare(str_from(SETTINGS[id].name), name) < 0);
    if (at < SETTING_COUNT && str_equal(name, str_from(SETTINGS[at].name)))
        return (SettingId)at;
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        if (str_equal(name, str_from(ALIASES[i].name)))
            return ALIASES[i].id;
    return SETTING_COUNT;
}

void setting_suggest(Suggestion *suggestion, HiveVersions version)
{
    for (size_t i = 0; i < SETTING_COUNT; i++)
        if (SETTINGS[i].versions & version)
            suggestion_consider(suggestion, str_from(SETTINGS[i].name));
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
        suggestion_consider(suggestion, str_from(ALIASES[i].name));
}

bool setting_parse_long(Str text, int64_t *number)
{
    bool negative = text.length && text.data[0] == '-';
    size_t start = negative || (text.length && text.data[0] == '+');
    int64_t value = 0;
    for (size_t i = start; i < text.length; i++) {
        int digit = text.data[i] - '0';
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, negative ? -digit : digit, &value))
            return false;
    }
    *number = value;
    return text.length > start;
}

bool setting_parse_double(Str text, double *number)
{
    char copy[400];
    text = str_trim(text);
    if (text.length && strchr("fFdD", text.data[text.length - 1]))
        text.length--;
    if (!text.length || text.length >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    char *end;
    *number = strtod(copy, &end);
    return end == copy + text.length;
}

/* Splits "16 Mb" into its number and its unit. */
static bool parse_quantity(Str text, int64_t *number, Str *unit)
{
    text = str_trim(text);
    size_t end = 0;
    while (end < text.length && (text.data[end] == '-' || isdigit((unsigned char)text.data[end])))
        end++;
    *unit = str_trim(str_slice(text, end, text.length));
    return setting_parse_long(str_slice(text, 0, end), number);
}

bool setting_parse_size(Str text, int64_t *bytes)
{
    static const char UNITS[][3] = {"b", "kb", "mb", "gb", "tb", "pb"};
    Str unit;
    if (!parse_quantity(text, bytes, &unit))
        return false;
    if (!unit.length || str_equal_nocase(unit, STR("bytes")))
        return true;
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (str_equal_nocase(unit, str_from(UNITS[i])))
            return !__builtin_mul_overflow(*bytes, INT64_C(1) << (10 * i), bytes);
    return false;
}

bool setting_parse_time(Str text, double *seconds)
{
    static const struct {
        char letters[3], words[2][12];
        double seconds;
    } UNITS[] = {{"", {"", ""}, 1},
                 {"l", {"", ""}, 1},
                 {"d", {"day", ""}, 86400},
                 {"h", {"hour", ""}, 3600},
                 {"m", {"min", "minute"}, 60},
                 {"s", {"sec", "second"}, 1},
                 {"ms", {"msec", "millisecond"}, 1e-3},
                 {"us", {"usec", "microsecond"}, 1e-6},
                 {"ns", {"nsec", "nanosecond"}, 1e-9}};
    int64_t number;
    Str unit;
    if (!parse_quantity(text, &number, &unit))
        return false;
    Str word = unit;
    word.length -= word.length > 1 && ascii_lower(word.data[word.length - 1]) == 's';
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        *seconds = (double)number * UNITS[i].seconds;
        if (str_equal_nocase(unit, str_from(UNITS[i].letters)) ||
            str_equal_nocase(word, str_from(UNITS[i].words[0])) ||
            str_equal_nocase(word, str_from(UNITS[i].words[1])))
            return true;
    }
    return false;
}
