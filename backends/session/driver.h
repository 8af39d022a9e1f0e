/* What the commands share: flags and -i files give a frozen first session, each input starts from
 * it, inputs compile on several threads, and their output comes in order. */
#pragma once

#include "backends/session/session.h"

typedef struct DriverInput {
    const char *path; /* "-" is standard input */
    Str text;         /* if present, the path only names it */
} DriverInput;
typedef VEC(DriverInput) DriverInputs;

/* The state that every input starts from, in the order in which it is built. */
typedef struct DriverSetup {
    HiveVersions version;
    bool assume_strict;    /* every hive.strict.checks.* starts as true */
    bool open_world;       /* see Catalog */
    bool hide_environment; /* ${env:x} has no value */
    const char *hive_site; /* a path, or NULL */
    StrVec hiveconf;       /* name=value */
    StrVec hivevar;        /* name=value */
    const char *database;  /* made if the -i files do not make it */
    DriverInputs init_files;
    const char *encoding; /* of files; NULL is UTF-8 */
} DriverSetup;

typedef struct Driver {
    DriverSetup setup;
    SessionConfig config; /* its listener runs on many threads at once */
    unsigned jobs;        /* 0: one for each core */
    /* Takes what the listener wrote to session->out and session->err. One call at a time. */
    void (*write)(void *data, Str out, Str err);
    /* These may be NULL. The first runs before the -i files; the others around each input. */
    bool (*prepare)(void *data, Session *first);
    void (*begin_input)(void *data, Session *session, size_t index);
    void (*end_input)(void *data, Session *session, size_t index);

    /* Results. */
    size_t statements, failures;
    bool had_trouble; /* a file could not be read, or a flag was wrong; `write` was told why */

    Session first;
} Driver;

/* Builds driver->first. False after trouble, or after a failure under stop_at_error. The driver
 * must not move, and must be closed either way. */
bool driver_open(Driver *driver);
/* In `run` the inputs share the first session and go one after another. */
void driver_run(Driver *driver, DriverInputs inputs);
void driver_close(Driver *driver);

/* 2 after trouble, 1 if a statement failed, otherwise 0. */
int driver_status(const Driver *driver);
