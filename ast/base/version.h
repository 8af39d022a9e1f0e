/* Hive's versions as data. A table row holds the set of versions that it is true of; code asks for
 * a named behaviour and never tests the number. */
#pragma once

#include <stdbool.h>

/* One version, or a set of them. */
typedef unsigned HiveVersions;
enum {
    HIVE_2 = 1 << 0,
    HIVE_3 = 1 << 1,
    HIVE_4 = 1 << 2,
    HIVE_UNTIL_3 = HIVE_2 | HIVE_3,
    HIVE_FROM_3 = HIVE_3 | HIVE_4,
    HIVE_ALL = HIVE_2 | HIVE_3 | HIVE_4,
    HIVE_DEFAULT = HIVE_4,
};

/* The oldest member's number, for messages. */
static inline int hive_version_number(HiveVersions versions)
{
    return 2 + __builtin_ctz(versions);
}

/* Reads "3" or "3.1.3". Zero for anything else. */
static inline HiveVersions hive_version_from_text(const char *text)
{
    bool is_known = text[0] >= '2' && text[0] <= '4' && (!text[1] || text[1] == '.');
    return is_known ? 1U << (text[0] - '2') : 0;
}

/* Each behaviour's value is the set of versions that have it: see ctx_has. */
typedef enum {
#define BEHAVIOUR(name, versions) BEHAVIOUR_##name = (versions),
#include "ast/base/behaviours.def"
#undef BEHAVIOUR
} Behaviour;
