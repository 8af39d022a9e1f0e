/* The steps of opening a repository. Private to backends/repository/. */
#pragma once

#include "backends/repository/repository.h"

typedef enum {
    DEFINED_TABLE,
    DEFINED_DATABASE,
    DEFINED_FUNCTION,
    DEFINED_MACRO,
    DEFINED_KIND_COUNT
} DefinedKind;

typedef struct RepoFolder {
    struct RepoFolder *parent;
    Str path;             /* canonical, with a final slash */
    StrVec ignored;       /* the lines of its .gitignore */
    const Config *config; /* the nearest */
    bool is_walked;
    Str shown;                           /* if it is among the inputs, or beneath one */
    Map definitions[DEFINED_KIND_COUNT]; /* in it and beneath it */
} RepoFolder;

/* Finds the root, and fills `files`. */
void discover_files(Repository *r);
/* Adds a file that is no longer there, as the walk would have; or returns NULL. */
RepoFile *discover_former_file(Repository *r, Str real);
void sort_files(Repository *r);

/* The setup for a file, made on first use. */
RepoSetup *setup_for(Repository *repository, const RepoFile *file);

/* The first pass over a file, once it has its text; and what follows when all have had it. */
void define_from(RepoFile *file, RepoWorker *worker);
void define_together(Repository *repository);
CatalogResolver definitions_resolver(RepoFile *file);
/* Adds the full names of the tables and views that the text creates, alters or drops. */
void define_names_in(RepoFile *file, Str text, Map *names);

/* Copies a host's call of a file; and, once all is defined, gives the called files their `start`.
 */
void keep_call(RepoFile *file, const ScriptUnit *call, Arena *arena);
void follow_calls(Repository *repository);

/* Marks the files that differ from the revision, and fills `changed_tables`. */
void find_changes(Repository *repository);
/* Gives the files that differ the text that they had at the revision. */
void go_back_to_revision(Repository *r);
