/* The folder that holds the tables, and the places on the real disk that a script's paths mean.
 *
 *   DIR/t, DIR/db.db/t   tables, as under /user/hive/warehouse
 *   DIR/.root            every other cluster path, unless --fs-root names another folder
 *   DIR/.hqlc            the catalog, the lock, the journal; and scratch/ for staged files
 */
#pragma once

#include "analyzer/catalog/catalog.h"
#include "backends/storage/disk.h"

#define WAREHOUSE_PATH "/user/hive/warehouse"

typedef struct WarehouseOptions {
    const char *folder;  /* NULL: a temporary one, removed at the end */
    const char *fs_root; /* may be NULL */
} WarehouseOptions;

/* All paths are canonical. */
typedef struct Warehouse {
    const char *folder, *own_folder, *root, *working_folder;
    const char *scratch_folder; /* emptied at both ends of a run */
    const char
        *journal; /* if kept; while this file exists, the scratch folder may hold live data */
    bool is_kept, root_is_users, is_confined;
    int lock;
    unsigned serial; /* makes the names of staging folders differ */
    Map made;        /* the paths outside the folder that this run wrote */
    Arena memory;
} Warehouse;

/* Locks the warehouse, undoes what a crash left half done, and loads the catalog into cx. Returns
 * NULL, or what is wrong. Either way the warehouse must be closed, before the context is. */
const char *warehouse_open(Warehouse *warehouse, Ctx *cx, WarehouseOptions options);
void warehouse_close(Warehouse *warehouse);
/* The part of closing that matters to a program that must end at once. */
void warehouse_remove_temporary(const Warehouse *warehouse);

/* Where a path of the cluster lies. `..` cannot leave the root; a link can, so see may_change. */
const char *warehouse_cluster_path(const Warehouse *warehouse, Arena *arena, Str path);
/* Where a LOCAL path lies. */
const char *warehouse_local_path(const Warehouse *warehouse, Arena *arena, Str path);

/* Whether a script may create, replace or remove what is there: it must lie, links followed,
 * beneath the root or the warehouse, or if LOCAL beneath the working folder. */
bool warehouse_may_change(const Warehouse *warehouse, Arena *arena, const char *path,
                          bool is_local);

/* For statements from others: from now on they read only where they may write, and `local_folder`
 * takes the place of the working folder; if it is NULL, DIR/.local does. 0 or an errno value. */
int warehouse_confine(Warehouse *warehouse, const char *local_folder);
bool warehouse_may_read(const Warehouse *warehouse, Arena *arena, const char *path);

/* Whether a path is outside the warehouse and not this run's own work. */
bool warehouse_found_there(const Warehouse *warehouse, Arena *arena, const char *path);
void warehouse_note_made(Warehouse *warehouse, const char *path);

/* A new name in the scratch folder. */
const char *warehouse_scratch_path(Warehouse *warehouse, Arena *arena);

/* The cluster path that a table gets if it has no LOCATION. */
Str default_table_location(Ctx *cx, const Table *table);
Str database_location(Ctx *cx, const Database *database);
Str partition_location(Ctx *cx, const Table *table, const Partition *partition);
/* Where the files are. A NULL partition is the table itself. */
const char *table_folder(Ctx *cx, const Warehouse *warehouse, const Table *table,
                         const Partition *partition);
