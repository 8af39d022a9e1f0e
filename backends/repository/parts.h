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
    Map definitions[DEFINED_KIND_COUNT]; /* in it and beneath it */
} RepoFolder;

/* Finds the root, and fills `files`. */
void discover_files(Repository *repository);

/* The setup for a file, made on first use. */
RepoSetup *setup_for(Repository *repository, const RepoFile *file);

/* The first pass over a file, once it has its text; and what follows when all have had it. */
void define_from(RepoFile *file, RepoWorker *worker);
void define_together(Repository *repository);
CatalogResolver definitions_resolver(RepoFile *file);
/* Adds the full names of the tables and views that the text creates, alters or drops. */
void define_names_in(RepoFile *file, Str text, Map *names);

/* Marks the files that differ from the revision, and fills `changed_tables`. */
void find_changes(Repository *repository);
