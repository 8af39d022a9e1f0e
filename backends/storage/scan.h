/* Scans of chosen files, for the statements that read files rather than tables. */
#pragma once

#include "backends/storage/storage.h"
#include "backends/storage/warehouse.h"

/* What ROW__ID says of every row in a file; the third part is the row's place in it. */
typedef struct RowSource {
    int64_t write_id;
    int32_t bucket_id;
} RowSource;

/* One for each of a folder's files, no two alike. */
RowSource *row_sources(Arena *arena, DiskEntries files);
/* The number that a file's name starts with, or follows `bucket_`; else -1. */
int32_t bucket_of_file(const char *name);

/* Reads these files as if they were all that the table, or that one partition of it, has. */
const Scan *scan_plan_files(Ctx *cx, const ScanRequest *request, const Partition *partition,
                            DiskEntries files);
/* A request for every data column. */
ScanRequest scan_request_for(Ctx *cx, const Table *table, Span span);

/* The session's time zone, if one of the table's columns needs it. */
const Zone *zone_for_table(Ctx *cx, const Table *table);

/* An arena that can be reset by itself, and is released with the statement's. */
Arena *arena_within(Ctx *cx);

/* Reads all of it on this thread, until `take` returns false. False after a report, which
 * may be the one that left the scan NULL. */
bool scan_each_batch(Ctx *cx, const Scan *scan, bool (*take)(void *data, const Batch *batch),
                     void *data);
