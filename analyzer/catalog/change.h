/* What a statement does to the catalog, as data. Compiling builds a change in the statement arena;
 * the session applies it, in `run` only after the data work has succeeded. */
#pragma once

#include "analyzer/catalog/catalog.h"

typedef enum {
    EDIT_USE,
    EDIT_DATABASE,
    EDIT_TABLE,
    EDIT_PARTITION,
    EDIT_COLUMN_STATS,
    EDIT_OBJECT,
} EditKind;

/* With no `before` an edit creates, with no `after` it drops, and with both it alters or renames.
 */
typedef struct Edit {
    EditKind kind;
    const Table *owner; /* of a partition or of statistics */
    union {
        Name use;
        struct {
            const Database *before, *after;
        } database;
        struct {
            const Table *before, *after;
        } table;
        struct {
            const Partition *before, *after;
        } partition;
        struct {
            const Partition *partition; /* NULL for the table's own */
            Name column;
            const ColumnStats *after;
        } stats;
        struct {
            const CatalogObject *before, *after;
        } object;
    };
} Edit;

typedef VEC(Edit) CatalogChange;

void change_use(Ctx *cx, CatalogChange *change, Name database);
void change_database(Ctx *cx, CatalogChange *change, const Database *before, const Database *after);
/* An altered table keeps the partitions and column statistics that it has when the edit applies. */
void change_table(Ctx *cx, CatalogChange *change, const Table *before, const Table *after);
void change_partition(Ctx *cx, CatalogChange *change, const Table *owner, const Partition *before,
                      const Partition *after);
void change_column_stats(Ctx *cx, CatalogChange *change, const Table *owner,
                         const Partition *partition, Name column, const ColumnStats *stats);
void change_object(Ctx *cx, CatalogChange *change, const CatalogObject *before,
                   const CatalogObject *after);
/* From now on the table may have partitions that the catalog does not list. */
void change_open_partitions(Ctx *cx, CatalogChange *change, const Table *table);

/* USE, of a database that is presumed to exist if it is not defined. */
CatalogChange change_to_database(Ctx *cx, const char *name);

/* Shallow copies in the statement arena, to be altered and then given as an `after`. Their vectors
 * are shared: replace one, never write into it. */
Table *table_draft(Ctx *cx, const Table *table);
Partition *partition_draft(Ctx *cx, const Partition *partition);
TableStorage *storage_draft(Ctx *cx, const TableStorage *storage);

/* Copies what is new into the script arena. The cost is that of the edits, not of the tables. */
void catalog_apply(Ctx *cx, CatalogChange change);
