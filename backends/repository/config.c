/* Reads hqlc.ini with inih, and checks every key and value. */
#include "backends/repository/config.h"

#include <ini.h>

#include "ast/base/file.h"
#include "ast/base/suggest.h"
#include "ast/base/version.h"
#include "backends/session/encoding.h"

enum { LONGEST_SECTION_NAME = 48 }; /* inih cuts longer ones */

static const char *const OWN_KEYS[] = {"paths",     "exclude",  "hive-version", "encoding",
                                       "dialect",   "database", "hivevar",      "hiveconf",
                                       "hive-site", "init",     "baseline"};

typedef struct Reading {
    Arena *arena;
    const ConfigKeys *keys;
    Config *config;
    Str rest;
    unsigned line;
    const char *problem;

    const char *section, *key, *value; /* of the line being handled */
} Reading;

StrVec config_list(Arena *arena, Str value)
{
    StrVec items = {0};
    for (size_t start = 0, end = 0; start < value.length; start = ++end) {
        while (end < value.length && value.data[end] != ',' && value.data[end] != '\n')
            end++;
        Str item = str_trim(str_slice(value, start, end));
        if (item.length)
            vec_push(arena, &items, str_copy(arena, item));
    }
    return items;
}

Str config_value(ConfigEntries entries, const char *key)
{
    Str value = {0};
    VEC_FOREACH (entry, entries)
        if (strcmp(entry->key, key) == 0)
            value = entry->value;
    return value;
}

static bool is(const Reading *r, const char *key)
{
    return strcmp(r->key, key) == 0;
}

static const char *check_other_key(Reading *r, Str value)
{
    if (!r->keys)
        return NULL;
    Suggestion near = suggestion_for(str_from(r->key));
    for (size_t i = 0; i < COUNT_OF(OWN_KEYS); i++) {
        if (is(r, OWN_KEYS[i]))
            return NULL;
        suggestion_consider(&near, str_from(OWN_KEYS[i]));
    }
    for (size_t i = 0; r->keys->name(i); i++) {
        if (is(r, r->keys->name(i)))
            return r->keys->check(r->arena, r->key, value);
        suggestion_consider(&near, str_from(r->keys->name(i)));
    }
    return near.best.data ? str_format(r->arena, "unknown key `%s`; did you mean `%s`?", r->key,
                                       near.best.data)
                                .data
                          : str_format(r->arena, "unknown key `%s`", r->key).data;
}

static const char *check_entry(Reading *r, Str value, bool is_main)
{
    if (!*r->section)
        return "the file must start with [hqlc]";
    if (strlen(r->section) > LONGEST_SECTION_NAME)
        return "the section's name is too long; patterns go in its `paths`";
    if (is(r, "paths") && is_main)
        return "[hqlc] is for every file; `paths` goes in a section of another name";
    if ((is(r, "exclude") || is(r, "baseline")) && !is_main)
        return str_format(r->arena, "`%s` goes in [hqlc]", r->key).data;
    if (is(r, "hive-version") && !hive_version_from_text(r->value))
        return "hive-version is 2, 3 or 4; for Hive 1, use 2";
    if (is(r, "encoding") && !encoding_exists(r->value))
        return str_format(r->arena, "unknown encoding `%s`", r->value).data;
    if (is(r, "dialect") && strcmp(r->value, "hive") != 0 && strcmp(r->value, "auto") != 0)
        return "dialect is hive or auto";
    if ((is(r, "hivevar") || is(r, "hiveconf")) && value.length &&
        (!strchr(r->value, '=') || r->value[0] == '='))
        return str_format(r->arena, "expected %s = NAME=VALUE", r->key).data;
    return check_other_key(r, value);
}

/* Without a ` # comment`, no-break spaces and quotes around it. */
static Str bare_value(const char *text)
{
    const Str no_break_space = STR("\xC2\xA0");
    const char *comment = strstr(text, " # ");
    Str value = str_trim(comment ? (Str){text, (size_t)(comment - text)} : str_from(text));
    while (str_starts_with(value, no_break_space))
        value = str_trim(str_slice(value, no_break_space.length, value.length));
    bool is_quoted =
        value.length > 1 && strchr("\"'", value.data[0]) &&
        memchr(value.data + 1, value.data[0], value.length - 1) == value.data + value.length - 1;
    return is_quoted ? str_slice(value, 1, value.length - 1) : value;
}

static void add_entry(void *data)
{
    Reading *r = data;
    Config *config = r->config;
    Str value = str_copy(r->arena, bare_value(r->value));
    r->value = value.data;
    r->key = name_make(r->arena, str_from(r->key)).text;
    r->problem = check_entry(r, value, strcmp(r->section, "hqlc") == 0);
    if (!config->sections.count ||
        strcmp(config->sections.items[config->sections.count - 1].name, r->section) != 0)
        vec_push(r->arena, &config->sections,
                 (ConfigSection){.name = str_copy(r->arena, str_from(r->section)).data});
    ConfigSection *section = &config->sections.items[config->sections.count - 1];

    if (is(r, "paths") || is(r, "exclude")) {
        StrVec items = config_list(r->arena, value),
               *patterns = is(r, "paths") ? &section->paths : &config->excludes;
        VEC_FOREACH (item, items)
            vec_push(r->arena, patterns, *item);
    } else if (value.length) {
        if ((is(r, "hive-site") || is(r, "init") || is(r, "baseline")) && r->value[0] != '/')
            value = str_format(r->arena, "%.*s%s", STR_ARG(config->folder), r->value);
        bool continues = config_value(section->entries, r->key).data;
        vec_push(r->arena, &section->entries,
                 (ConfigEntry){str_copy(r->arena, str_from(r->key)).data, value, continues});
    }
}

static int handle_line(void *data, const char *section, const char *key, const char *value)
{
    Reading *r = data;
    r->section = section;
    r->key = key;
    r->value = value;
    if (guard_run(r->arena->guard, add_entry, r) != GUARD_OK)
        r->problem = "out of memory";
    return 1;
}

/* Like fgets. Stops at the first problem, and refuses a line that inih would cut. */
static char *next_line(char *buffer, int size, void *data)
{
    Reading *r = data;
    if (r->problem || !r->rest.length)
        return NULL;
    r->line++;
    const char *feed = memchr(r->rest.data, '\n', r->rest.length);
    size_t length = feed ? (size_t)(feed + 1 - r->rest.data) : r->rest.length;
    if (memchr(r->rest.data, '\0', length))
        r->problem = "the file is not in UTF-8";
    else if (length + 2 >= (size_t)size &&
             !strchr("#;", str_trim(str_slice(r->rest, 0, length)).data[0]))
        r->problem = "the line is too long; go on in another, indented";
    size_t kept = length + 2 < (size_t)size ? length : 0;
    *(char *)mempcpy(buffer, r->rest.data, kept) = '\0';
    r->rest = str_slice(r->rest, length, r->rest.length);
    return r->problem ? NULL : buffer;
}

const Config *config_read(Arena *arena, const char *path, Str folder, const ConfigKeys *keys,
                          const char **problem)
{
    Reading r = {.arena = arena, .keys = keys, .config = ARENA_NEW(arena, Config)};
    *r.config = (Config){.path = path, .folder = folder};
    int error = file_read(arena, path, &r.rest);
    if (error) {
        *problem = str_format(arena, "%s: %s", path, strerror(error)).data;
        return NULL;
    }
    int bad_line = ini_parse_stream(next_line, &r, handle_line, &r);
    if (bad_line || r.problem) {
        *problem = str_format(arena, "%s:%u: %s", path, bad_line ? (unsigned)bad_line : r.line,
                              bad_line ? "expected `key = value` or [section]" : r.problem)
                       .data;
        return NULL;
    }
    VEC_FOREACH (section, r.config->sections) {
        if (!section->paths.count && strcmp(section->name, "hqlc") != 0) {
            *problem = str_format(arena, "%s: [%s] needs `paths`; only [hqlc] is for every file",
                                  path, section->name)
                           .data;
            return NULL;
        }
    }
    return r.config;
}

StrVec config_headed_list(Arena *arena, Str value, Str *head)
{
    value = str_lower(arena, value);
    const char *colon = memchr(value.data, ':', value.length);
    size_t length = colon ? (size_t)(colon - value.data) : 0;
    *head = str_copy(arena, str_trim(str_slice(value, 0, length)));
    return head->length ? config_list(arena, str_slice(value, length + 1, value.length))
                        : (StrVec){0};
}
