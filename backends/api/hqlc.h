/* libhqlc: compiles, lints and runs HiveQL scripts. Build with `pkg-config --cflags --libs hqlc`.
 *
 * A call is complete in itself, and calls may run on several threads at once. The handlers are
 * called in order, one at a time, on a thread of the library's while the caller waits. What they
 * are given lasts until they return. Every string ends in NUL. The library prints nothing and never
 * exits. */
#ifndef HQLC_H
#define HQLC_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero, or NULL for the whole, gives Hive 4 with its default settings. */
typedef struct HqlcOptions {
    int hive_version;            /* 2, 3 or 4 */
    const char *init;            /* a script to read first, such as the tables' DDL */
    const char *const *hivevar;  /* "name=value", up to a NULL */
    const char *const *hiveconf; /* likewise */
    const char *warehouse;       /* for hqlc_run: the folder that keeps tables between calls */
} HqlcOptions;

typedef enum HqlcSeverity { HQLC_NOTE, HQLC_WARNING, HQLC_ERROR } HqlcSeverity;

typedef struct HqlcFinding {
    const char *rule; /* as `hqlc rule` lists them */
    HqlcSeverity severity;
    int hive_code; /* Hive's error number, or 0 */
    const char *message;
    const char *hint; /* may be NULL */
    const char *file; /* NULL, with line 0, if it has no place */
    unsigned line, column;
} HqlcFinding;

/* An operator of the plan that Hive would choose. */
typedef struct HqlcOperator {
    const char *title;  /* "Map join" */
    const char *detail; /* "on a.id = b.id" */
    const char *stage;  /* "Map 1"; NULL if no job runs */
    double rows, bytes; /* estimates */
    unsigned line;
    size_t input_count;
    const struct HqlcOperator *inputs;
} HqlcOperator;

typedef struct HqlcColumn {
    const char *name, *type;
} HqlcColumn;

/* As Hive's client prints it. `text` is NULL for NULL, and may hold NUL. */
typedef struct HqlcCell {
    const char *text;
    size_t length;
} HqlcCell;

/* Any handler may be NULL. */
typedef struct HqlcHandlers {
    void *data; /* passed to each */
    void (*finding)(void *data, const HqlcFinding *finding);
    /* From hqlc_compile: for each place that a statement's rows go to. */
    void (*plan)(void *data, const HqlcOperator *root);
    /* Of a query; from hqlc_run, before its rows, and of SHOW and DESCRIBE too. */
    void (*columns)(void *data, const HqlcColumn *columns, size_t count);
    /* From hqlc_run. False stops the statement, which then has failed. */
    bool (*row)(void *data, const HqlcCell *cells, size_t count);
} HqlcHandlers;

/* With HQLC_TROUBLE, a finding of the rule "trouble" has said what went wrong. */
typedef enum HqlcStatus { HQLC_OK, HQLC_FAILED, HQLC_TROUBLE } HqlcStatus;

/* Compiles every statement of the script, going on after errors, and touches no data. `name` is for
 * findings; its extension tells a host file, as for the program. */
HqlcStatus hqlc_compile(const HqlcOptions *options, const char *name, const char *script,
                        const HqlcHandlers *handlers);

/* Runs the script up to its first error, as `hqlc run` does. It starts no programs. */
HqlcStatus hqlc_run(const HqlcOptions *options, const char *name, const char *script,
                    const HqlcHandlers *handlers);

/* Checks a file or a folder with the rules of `hqlc lint`, and its hqlc.ini but for the baseline.
 */
HqlcStatus hqlc_lint(const HqlcOptions *options, const char *path, const HqlcHandlers *handlers);

/* "1.2.3" */
const char *hqlc_version(void);

#ifdef __cplusplus
}
#endif
#endif
