/* Scans of chosen files, for the statements that read files rather than tables. */
#pragma once

#include "backends/storage/storage.h"
#include "backends/storage/warehouse.h"

/* Reads these files as if they were all that the table, or that one partition of it, has. */
const Scan *scan_plan_files(Ctx *cx, const ScanRequest *request, const Partition *partition,
                            DiskEntries files);
/* A request for every data column. */
ScanRequest scan_request_for(Ctx *cx, const Table *table, Span span);

/* The session's time zone, if one of the table's columns needs it. */
const Zone *zone_for_table(Ctx *cx, const Table *table);

/* Reads all of it on this thread, until `take` returns false. False after a report, which
 * may be the one that left the scan NULL. */
bool scan_each_batch(Ctx *cx, const Scan *scan, bool (*take)(void *data, const Batch *batch),
                     void *data);
