/* Deep copies that move catalog entries out of a statement's arena.
 *
 * A long list that replaces another, such as the columns of a wide table after ALTER TABLE, gets
 * memory of its own, a Holding. That is given back once no table or partition has the list, so a
 * thousand changes cost no more memory than one. */
#pragma once

#include "analyzer/catalog/catalog.h"

typedef struct Keeper {
    Arena *arena, *scratch;
    const Catalog *writer; /* only its own holdings are counted; the others are frozen */
    Map copies; /* by the address of a column list or a storage, so that sharing survives */
} Keeper;

/* These two share with `earlier`, which is kept already or NULL, whatever has not been replaced.
 * The copies have no partitions and no column statistics. */
Table *keep_table(Keeper *keeper, const Table *table, const Table *earlier);
Partition keep_partition(Keeper *keeper, const Partition *partition, const Partition *earlier,
                         const Table *kept_owner);

/* For an entry that has left the catalog. It can be read until the scratch arena is reset. */
void release_table(Keeper *keeper, const Table *table);
void release_partition(Keeper *keeper, const Partition *partition);

ColumnStats *keep_stats(Keeper *keeper, const ColumnStats *stats);
Database *keep_database(Keeper *keeper, const Database *database);
CatalogObject *keep_object(Keeper *keeper, const CatalogObject *object);
