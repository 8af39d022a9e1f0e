/* Turns the configuration that applies to a file, and the flags, into sessions to start from. */
#include <limits.h>
#include <stdlib.h>

#include "backends/report/finding.h"
#include "backends/repository/glob.h"
#include "backends/repository/parts.h"

static bool applies(const Config *config, const ConfigSection *section, const RepoFile *file)
{
    Str path = str_from(file->real);
    bool is_inside = str_take_prefix(&path, config->folder);
    VEC_FOREACH (pattern, section->paths)
        if (is_inside && glob_covers(*pattern, path))
            return true;
    return !section->paths.count;
}

/* A pull request can change the configuration, so that must not reach outside the repository. */
static bool may_read(Repository *r, Str path)
{
    char real[PATH_MAX];
    Str folder =
        str_copy(r->arena, str_slice(path, 0, (size_t)(strrchr(path.data, '/') + 1 - path.data)));
    if (r->named_config || (!realpath(path.data, real) && !realpath(folder.data, real)) ||
        str_starts_with(str_format(r->arena, "%s/", real), r->root))
        return true;
    repository_problem(r, "%s: " CONFIG_NAME " may name only files in the repository", path.data);
    return false;
}

const char *repository_configured_path(Repository *r, const char *key)
{
    Str path = {0};
    for (uint32_t i = 0; r->root_config && i < r->root_config->sections.count && !path.data; i++)
        path = config_value(r->root_config->sections.items[i].entries, key);
    return path.data && may_read(r, path) ? path.data : NULL;
}

static DriverSetup read_entries(Repository *r, ConfigEntries entries)
{
    DriverSetup flags = r->options.setup, setup = flags;
    setup.hiveconf = setup.hivevar = (StrVec){0};
    setup.init_files = (DriverInputs){0};
    VEC_FOREACH (entry, entries) {
        if (strcmp(entry->key, "hiveconf") == 0)
            vec_push(r->arena, &setup.hiveconf, entry->value);
        else if (strcmp(entry->key, "hivevar") == 0)
            vec_push(r->arena, &setup.hivevar, entry->value);
        else if (strcmp(entry->key, "init") == 0 && may_read(r, entry->value))
            vec_push(r->arena, &setup.init_files, (DriverInput){.path = entry->value.data});
        else if (strcmp(entry->key, "hive-site") == 0 && !flags.hive_site &&
                 may_read(r, entry->value))
            setup.hive_site = entry->value.data;
        else if (strcmp(entry->key, "encoding") == 0 && !flags.encoding)
            setup.encoding = entry->value.data;
        else if (strcmp(entry->key, "database") == 0 && !flags.database)
            setup.database = entry->value.data;
        else if (strcmp(entry->key, "hive-version") == 0 && !flags.version)
            setup.version = hive_version_from_text(entry->value.data);
    }
    VEC_FOREACH (assignment, flags.hiveconf)
        vec_push(r->arena, &setup.hiveconf, *assignment);
    VEC_FOREACH (assignment, flags.hivevar)
        vec_push(r->arena, &setup.hivevar, *assignment);
    VEC_FOREACH (input, flags.init_files)
        vec_push(r->arena, &setup.init_files, *input);
    return setup;
}

static void report_errors(void *data, Session *session, const Outcome *outcome)
{
    (void)data;
    if (!outcome->ok)
        findings_write(&session->cx, &session->err, false);
}

static void keep_messages(void *messages, Str out, Str err)
{
    (void)out;
    buf_str(messages, err);
}

/* A script may create again what the first files define. */
static bool presume(void *data, Session *first)
{
    (void)data;
    first->cx.catalog->presumes = true;
    return true;
}

/* The first files must be good for the stated version or, with none stated, for some version. */
static void open_drivers(Repository *r, RepoSetup *setup, DriverSetup start)
{
    Buf messages[COUNT_OF(setup->by_version)];
    size_t shown = 0;
    bool is_good = false;
    for (size_t i = 0; i < COUNT_OF(setup->by_version); i++) {
        start.version = 1U << i;
        messages[i] = buf_new(r->arena);
        Driver *driver = setup->by_version[i] = ARENA_NEW(r->arena, Driver);
        *driver = (Driver){
            .setup = start,
            .write = keep_messages,
            .prepare = presume,
            .config = {.mode = SESSION_DEFINE, .listen = report_errors, .data = &messages[i]}};
        bool opened = driver_open(driver);
        if (driver->had_trouble) { /* which says nothing about the version */
            is_good = false;
            shown = i;
            break;
        }
        if (setup->stated_version && setup->stated_version != start.version)
            continue;
        is_good |= opened && !driver->failures;
        shown = i;
    }
    if (!is_good)
        setup->trouble = messages[shown].length ? buf_view(&messages[shown])
                                                : STR("hqlc: a first file ends the session\n");
}

RepoSetup *setup_for(Repository *r, const RepoFile *file)
{
    const Config *config = file->folder->config;
    Buf key = buf_new(r->arena);
    buf_text(&key, config ? config->path : "");
    for (uint32_t i = 0; config && i < config->sections.count; i++)
        buf_char(&key, applies(config, &config->sections.items[i], file) ? '+' : '-');
    RepoSetup *setup = map_get(&r->setups_by_key, buf_view(&key));
    if (setup)
        return setup;

    setup = ARENA_NEW(r->arena, RepoSetup);
    map_put(r->arena, &r->setups_by_key, buf_view(&key), setup);
    vec_push(r->arena, &r->setups, setup);
    for (uint32_t i = 0; config && i < config->sections.count; i++)
        if (applies(config, &config->sections.items[i], file))
            VEC_FOREACH (entry, config->sections.items[i].entries)
                vec_push(r->arena, &setup->entries, *entry);
    DriverSetup start = read_entries(r, setup->entries);
    setup->stated_version = start.version;
    setup->encoding = start.encoding;
    setup->is_all_hive = str_equal(config_value(setup->entries, "dialect"), STR("hive"));
    open_drivers(r, setup, start);
    return setup;
}
