/* Deep copies that move catalog entries out of a statement's arena. */
#pragma once

#include "analyzer/catalog/catalog.h"

typedef struct Keeper {
    Arena *arena, *scratch;
    Map copies; /* by the address of a column list or a storage, so that sharing survives */
} Keeper;

/* These two share with `earlier`, which is kept already or NULL, whatever has not been replaced.
 * The copies have no partitions and no column statistics. */
Table *keep_table(Keeper *keeper, const Table *table, const Table *earlier);
Partition *keep_partition(Keeper *keeper, const Partition *partition, const Partition *earlier,
                          const Table *kept_owner);

ColumnStats *keep_stats(Keeper *keeper, const ColumnStats *stats);
Database *keep_database(Keeper *keeper, const Database *database);
CatalogObject *keep_object(Keeper *keeper, const CatalogObject *object);
