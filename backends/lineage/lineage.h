/* What feeds what, across the files of a repository. A view is a step of its own; a temporary table
 * is passed through, as its name means nothing outside its file. */
#pragma once

#include "backends/lineage/flows.h"
#include "backends/repository/repository.h"

/* A path with no column is a table. */
typedef struct LineageEdge {
    ColumnPath source, target; /* a computed constant has no source */
    bool is_copy;
    bool is_shown;
    const struct LineageStep *step;
} LineageEdge;

/* A statement, or a view that one reads. */
typedef struct LineageStep {
    const char *path;
    uint32_t line;
    Name view;              /* that it defines */
    VEC(LineageEdge) edges; /* those of a target lie together */
    ColumnPaths reads;      /* tables and columns, for any purpose */
    bool is_reader;         /* it reads what --downstream reached, other than to pass it on */
} LineageStep;

typedef struct Lineage {
    Arena *arena;
    VEC(LineageStep *) steps; /* by file and line */
    ColumnPaths defined;      /* the tables that `focus` may mean, and their columns */
    Buf errors;               /* rendered */
    Buf focus_tree;           /* what lineage_focus walked, as text */
} Lineage;

/* `focus` holds the names that will be asked about, if any. */
Lineage lineage_gather(Repository *repository, const char *focus, bool color);

typedef enum { LINEAGE_UPSTREAM, LINEAGE_DOWNSTREAM } LineageDirection;

/* Shows the edges between tables, and perhaps those between columns. */
void lineage_show_all(Lineage *lineage, bool with_columns);
/* Finds the table or column of that name, which may lack its database; or returns why not. */
const char *lineage_find(const Lineage *lineage, const char *name, ColumnPath *found);
/* Shows only the edges that lead to it, or from it. */
void lineage_focus(Lineage *lineage, ColumnPath start, LineageDirection direction);

/* "database.table", or "database.table.column". */
Str lineage_name(Arena *arena, ColumnPath path);
