/* The actions of ALTER TABLE and ALTER VIEW. */
#pragma once

#include "analyzer/ddl/internal.h"

/* With a PARTITION clause, the partitions that it matches are in the result. */
typedef struct Alteration {
    Ddl *ddl;
    const AstAlter *statement;
    const Table *table;
    Span span; /* of the action */
} Alteration;

/* A copy of the table to alter, which is in the change already. */
Table *alter_draft(const Alteration *alter);
Partition *alter_partition_draft(const Alteration *alter, const Partition *partition);
/* Whether readers match the table's files to its columns, so that the two must stay compatible. */
bool alter_evolves_schema(const Alteration *alter);

/* alter_columns.c */
void alter_columns(const Alteration *alter, bool cascade);
void alter_update_columns(const Alteration *alter);
void alter_partition_column(const Alteration *alter, const AstChangePartitionColumn *action);

/* alter_partitions.c */
void alter_add_partitions(const Alteration *alter, const AstAddPartitions *action);
void alter_drop_partitions(const Alteration *alter, const AstDropPartitions *action);
void alter_rename_partition(const Alteration *alter, const AstRenamePartition *action);
void alter_exchange_partition(const Alteration *alter, const AstExchangePartition *action);
void alter_mark_partitions(const Alteration *alter, const AstMarkPartitions *action);

/* alter_storage.c */
void alter_storage(const Alteration *alter);
void alter_location(const Alteration *alter, const AstSetLocation *action);
void alter_buckets(const Alteration *alter, const AstSetBuckets *action);
void alter_simply(const Alteration *alter, AstSimpleAction action);
void alter_skewed_locations(const Alteration *alter, const AstSetSkewedLocations *action);
void alter_compact(const Alteration *alter, const AstCompact *action);

/* properties.c */
void alter_properties(const Alteration *alter, const AstSetProperties *action);
/* statistics.c */
void alter_statistics(const Alteration *alter, const AstUpdateStatistics *action);
/* constraints.c */
void alter_drop_constraint(const Alteration *alter, const AstDropConstraint *action);
