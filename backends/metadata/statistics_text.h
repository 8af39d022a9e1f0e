/* Statistics and partitions as the statements that declare them. */
#pragma once

#include "analyzer/catalog/table.h"

/* The name as a statement must write it. */
Str quoted_name(Arena *arena, Str name);
/* PARTITION (a='1', b='x') for a=1/b=x. */
Str partition_clause(Arena *arena, Str partition_name);
/* Hive refuses the name that it gives the partition for NULL. */
bool partition_can_be_named(Str partition_name);

/* `target` is a table, perhaps with a partition clause; `column` may be absent. Values that are
 * empty are left out, and nothing is written if all are. */
void print_statistics(Buf *out, Str target, Str column, const Property *values, size_t count);
/* ALTER TABLE ADD IF NOT EXISTS, for those of the partitions that can be named. */
void print_partitions(Buf *out, Str table, StrVec partition_names);
