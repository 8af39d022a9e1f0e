/* The constant facts about settings, and the syntax of their values. */
#pragma once

#include "analyzer/catalog/settings.h"
#include "ast/base/suggest.h"

typedef enum {
    KIND_TEXT,
    KIND_BOOL,
    KIND_INT,
    KIND_LONG,
    KIND_FLOAT,
    KIND_SIZE,
    KIND_TIME,
    KIND_CHOICE,
    KIND_EXACT_CHOICE, /* letter case counts */
    KIND_IGNORED,      /* removed from Hive, but still accepted */
} SettingKind;

typedef struct SettingFacts {
    HiveVersions versions;
    SettingKind kind;
    const char *default_value, *allowed;
} SettingFacts;

SettingFacts setting_facts(SettingId id, HiveVersions version);
/* By its name or an alias, in any version; SETTING_COUNT if there is none. */
SettingId setting_find(Str name);
/* Offers every name that the version has. */
void setting_suggest(Suggestion *suggestion, HiveVersions version);

/* As Java and Hive parse them. */
bool setting_parse_long(Str text, int64_t *number);
bool setting_parse_double(Str text, double *number);
bool setting_parse_size(Str text, int64_t *bytes);
bool setting_parse_time(Str text, double *seconds); /* without a unit, it is in seconds */
