/* hqlc.ini: see docs/configuration.md. */
#pragma once

#include "ast/base/buffer.h"

#define CONFIG_NAME "hqlc.ini"

typedef struct ConfigEntry {
    const char *key;
    Str value;      /* ends in NUL; for a key that names a file, an absolute path */
    bool continues; /* its section has had the key before */
} ConfigEntry;
typedef VEC(ConfigEntry) ConfigEntries;

typedef struct ConfigSection {
    const char *name;
    StrVec paths; /* none in [hqlc], which is for every file */
    ConfigEntries entries;
} ConfigSection;

typedef struct Config {
    const char *path;
    Str folder; /* canonical, with a final slash; patterns and files are relative to it */
    StrVec excludes;
    VEC(ConfigSection) sections;
} Config;

/* The keys that a command adds to those of the repository. */
typedef struct ConfigKeys {
    const char *(*name)(size_t index); /* NULL past the last */
    /* What is wrong with a value, or NULL. */
    const char *(*check)(Arena *arena, const char *key, Str value);
} ConfigKeys;

/* Returns NULL, and says what is wrong and where in `problem`. With NULL `keys`, any key passes. */
const Config *config_read(Arena *arena, const char *path, Str folder, const ConfigKeys *keys,
                          const char **problem);

/* The items of a list, which commas or line breaks separate. Each ends in NUL. */
StrVec config_list(Arena *arena, Str value);

/* Splits "head: item, item", in lower case. No items if there is no head. */
StrVec config_headed_list(Arena *arena, Str value, Str *head);

/* The last value of the key, or absent. */
Str config_value(ConfigEntries entries, const char *key);
