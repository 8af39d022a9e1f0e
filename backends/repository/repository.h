/* A repository of scripts: its files, the configuration of each, and one catalog of what they
 * define.
 *
 *   Repository *repository = repository_new(arena, options);
 *   if (repository_open(repository))
 *       repository_each(repository, task, data);
 *
 * The task calls repository_run(file, version, &config).
 */
#pragma once

#include "backends/repository/config.h"
#include "backends/session/driver.h"
#include "grammar/units.h"

typedef struct RepositoryOptions {
    DriverInputs inputs; /* files, folders, texts or "-" */
    const char *root;    /* NULL: found from the first input */
    const char *config;  /* NULL: the nearest hqlc.ini above each file */
    const ConfigKeys *keys;
    StrVec excludes;
    DriverSetup
        setup; /* the flags, which win over the configuration; no version means none is stated */
    const char *changed_since; /* a git revision, or NULL */
    const char *at_revision;   /* likewise: read the scripts as they were then */
    unsigned jobs;             /* 0: one for each core */
} RepositoryOptions;

/* What the files with one configuration start from. */
typedef struct RepoSetup {
    ConfigEntries entries;
    HiveVersions stated_version; /* or 0 */
    const char *encoding;
    bool is_all_hive;      /* dialect = hive */
    Driver *by_version[3]; /* their first sessions */
    Str trouble;           /* in opening them; it counts only if a selected file needs them */
    void *client;          /* for the command's own reading of the entries */
} RepoSetup;

typedef struct RepoFile {
    struct Repository *repository;
    const char *path;     /* as it is shown */
    const char *real;     /* canonical; NULL for a text that is in no file */
    const char *relative; /* from the root, if it lies there; otherwise the path */
    FileKind kind;
    struct RepoFolder *folder;
    RepoSetup *setup;

    Str text;            /* in UTF-8; absent if it cannot be read, or holds no HiveQL */
    const char *dialect; /* set by repository_dialect */
    bool is_selected;    /* it is among the inputs, not just a source of definitions */
    bool is_named;       /* on the command line, by itself */
    bool is_affected;    /* it changed since the revision, or has been seen to read what did */

    ScriptUnits calls; /* of other files, if it is a host */
    ScriptUnit *start; /* what its callers have in common, or NULL */

    bool knows_dialect, has_text_of_revision;
    int error;
    struct RepoDefinitions *definitions;
    Guard *worker_guard; /* while a task of repository_each has the file */
} RepoFile;

/* A thread's memory. */
typedef struct RepoWorker {
    Arena lasting; /* as long as the repository */
    Arena scratch; /* until the task ends */
    Guard guard;
} RepoWorker;

typedef struct Repository {
    Arena *arena;
    RepositoryOptions options;

    Str root;              /* canonical, with a final slash */
    VEC(RepoFile *) files; /* in the order of their paths */
    VEC(RepoSetup *) setups;
    const Config *root_config;
    bool names_files; /* an input is a file, even if it is excluded */
    Buf problems;     /* lines for standard error; any makes the run a misuse */

    Str first_input; /* canonical */
    Str working_folder;
    Map folders, setups_by_key, files_by_path, changed_tables;
    const Config *named_config;
    RepoWorker *workers;
    unsigned worker_count;
} Repository;

/* It lasts as long as the arena. */
Repository *repository_new(Arena *arena, RepositoryOptions options);
/* False if the problems leave nothing to do. */
bool repository_open(Repository *repository);

void repository_problem(Repository *repository, const char *format, ...) PRINTF_LIKE(2, 3);

/* Calls the task for each file, on all threads. `index` is the file's in `files`. */
typedef void RepoTask(void *data, RepoFile *file, size_t index, RepoWorker *worker);
void repository_each(Repository *repository, RepoTask *task, void *data);

/* The file that a key of the root's hqlc.ini names, or NULL. */
const char *repository_configured_path(Repository *repository, const char *key);

/* Whether its name and configuration leave open that it is for another engine. */
bool repository_may_be_foreign(const RepoFile *file);
/* The engine that the file is for, or NULL for Hive. Worked out on first use. */
const char *repository_dialect(RepoFile *file, Arena *scratch);

/* The versions to try a file on, one after another from 0 to 0: the stated one, or else all, newest
 * first. */
HiveVersions repository_next_version(const RepoFile *file, HiveVersions tried);

/* Opens a session in which the file's own definitions win, then those of the nearest folder. It
 * must be closed with session_close, even after false, which means that memory ran out. */
bool repository_open_session(RepoFile *file, HiveVersions version, const SessionConfig *config,
                             Session *session);
/* Goes through the file's text in such a session. */
void repository_run(RepoFile *file, HiveVersions version, const SessionConfig *config);
