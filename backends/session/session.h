/* The one way from a script's text to its statements' outcomes. A session reads each statement,
 * compiles it against its own settings and catalog, tells a listener, and applies what it changes.
 */
#pragma once

#include "analyzer/catalog/change.h"
#include "analyzer/catalog/settings.h"
#include "analyzer/ddl/ddl.h"
#include "optimizer/optimizer.h"

typedef enum {
    SESSION_PARSE,   /* only SET and `source` take effect */
    SESSION_DEFINE,  /* DDL too; queries and inserts are not even parsed, and have no outcome */
    SESSION_COMPILE, /* everything compiles and changes the catalog; no data is touched */
    SESSION_RUN,     /* the executor does each statement's work before the catalog changes */
} SessionMode;

/* All of it lives in the statement arena, as do the diagnostics, in cx->diags. */
typedef struct Outcome {
    Span span;
    bool ok;
    double ms;
    const Ast *statement;      /* NULL if it did not parse */
    const AstExplain *explain; /* if the statement is an EXPLAIN; the rest is of what it explains */
    const Statement *bound;    /* if rows are read or written, and that compiled */
    const Optimized *optimized; /* likewise */
    const DdlResult *ddl;       /* for DDL and utility statements that compiled */
    CatalogChange change;
    const struct ResultSet *result; /* from the executor */
} Outcome;

typedef struct Session Session;

typedef struct SessionConfig {
    SessionMode mode;
    bool stop_at_error;
    OptimizerOptions optimizer;
    bool plans_every_statement; /* in `run`; otherwise only an EXPLAIN has stages there */
    /* If given, `source` reads nothing outside this folder, which is a canonical path. */
    const char *confined_to;
    const char *encoding;           /* of the files that the session reads itself; NULL is UTF-8 */
    bool guesses_variables;         /* see TemplateOptions */
    const struct ScriptUnit *start; /* the flags that a host runs the script with, or NULL */
    /* Called for each statement, under ctx_protect, with the catalog still as it compiled against
     * (in `run`: as it left it). May add diagnostics. May be NULL. */
    void (*listen)(void *data, Session *session, const Outcome *outcome);
    /* For SESSION_RUN. Applies the outcome's change itself; reports and returns false on failure.
     */
    bool (*execute)(void *data, Session *session, Outcome *outcome);
    struct Warehouse *warehouse; /* for SESSION_RUN: where DDL finds the files that it reads */
    void *data;
} SessionConfig;

struct Session {
    Ctx cx;
    SessionConfig config;
    uint32_t statements, failures;
    bool stopped;      /* by quit, or by an error under stop_at_error */
    bool had_trouble;  /* something went wrong that is no statement's fault */
    bool is_preparing; /* it is reading the -i files */
    Buf out, err;      /* for the listener to write to; the driver takes the text away */

    unsigned source_depth;
    bool leaves_sources; /* `source` went too deep: no sourced file goes on */
    Arena output_memory;
};

/* Starts from the state that `base` has reached, or from Hive's defaults if it is NULL. The base
 * must then stay unchanged and open. A session must not move. False if memory ran out. */
bool session_open(Session *session, HiveVersions version, const Session *base,
                  const SessionConfig *config);
void session_close(Session *session);
/* For work that also allocates from arenas of another guard: closes the session even if one of
 * them fails, and then passes that failure on. */
void session_use_and_close(Session *session, Guard *outer, void (*work)(void *data), void *data);

/* Goes through a text that was added to session->cx.sources, as plain HiveQL. */
void session_run_source(Session *session, SourceId source);
/* Adds the text, which it borrows, under that path and goes through it. Except in `run`, it may
 * hold templates, or be a host file of the kind that its path tells. */
int session_run_text(Session *session, const char *path, Str text);
/* Returns 0, or an errno value if the file cannot be read. "-" is standard input. */
int session_run_file(Session *session, const char *path);
/* Like file_read, into the script arena and in UTF-8. */
int session_read_file(Session *session, const char *path, Str *text);
