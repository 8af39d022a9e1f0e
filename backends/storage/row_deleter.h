/* DELETE, and the first half of UPDATE and MERGE: each file that loses rows is written again
 * without them. Failures are reported. */
#pragma once

#include "backends/storage/ledger.h"

typedef struct RowDeleter RowDeleter;

RowDeleter *row_deleter_open(Ledger *ledger, const Table *table, Span span);
/* The batch has ROW__ID, and then the partition columns. */
void row_deleter_add(RowDeleter *deleter, const Batch *batch);
/* Once in a statement, before its inserts are finished. */
bool row_deleter_finish(RowDeleter *deleter);

/* Writes a file of the place again: without the rows whose numbers are given in rising order, and
 * with NULL in the columns marked in `blanked`, which may be NULL. */
bool rewrite_file(Ledger *ledger, Place *place, const DiskEntry *file, const int64_t *dropped,
                  size_t dropped_count, const bool *blanked);
