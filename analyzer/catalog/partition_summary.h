/* What a table notes about its partitions as they come and go, so that no query has to visit all.
 *
 * Besides totals there are zones: each run of partitions, in the order in which they were added,
 * has its least and greatest value of every partition column. Partitions mostly come in order of
 * time, so a search passes over nearly all runs. */
#pragma once

#include "analyzer/catalog/table.h"
#include "analyzer/types/value.h"

/* NULL if the text is no value of the type, or the type is unknown. */
Value partition_value_parse(const Type *type, Str text);

/* One for each partition column, all open. */
ValueRange *partition_ranges_new(Arena *arena, const Table *table);

/* The first adds a partition, which must live as long as the arena, or replaces its namesake. */
void table_put_partition(Arena *arena, Table *table, const Partition *partition);
void table_overwrite_partition(Arena *arena, Table *table, Partition *own,
                               const Partition *namesake);
void table_drop_partition(Arena *arena, Table *table, const Partition *partition);

/* In no order: every partition whose values lie in the ranges or are unknown, and some others. */
OverlayEntries table_partitions_near(Arena *arena, const Table *table, const ValueRange *ranges);

/* Sums over partitions. Each counts by its rows if those are known, or else by its bytes. */
typedef struct PartitionTotals {
    int64_t count, measured; /* the second are known to hold something */
    int64_t with_rows, with_bytes;
    double rows, bytes;
} PartitionTotals;

/* With a sign of -1 it subtracts. */
void partition_totals_add(PartitionTotals *totals, BasicStats stats, int sign);

/* These two are for tables in the catalog. */
PartitionTotals table_partition_totals(const Table *table);
uint32_t table_distinct_partition_values(const Table *table, uint32_t index);
