/* How the interpreter reads tables. A scan is planned on the session's thread and cut into splits,
 * which any thread may read. Writing is in backends/storage/table_writer.h. */
#pragma once

#include "analyzer/catalog/table.h"
#include "analyzer/types/value_text.h"
#include "analyzer/types/vector.h"

typedef struct Warehouse Warehouse;

/* No batch from a reader has more rows. */
enum { BATCH_ROWS = 2048 };

typedef struct Batch {
    size_t rows;
    Vector *columns; /* any of them may be constant */
} Batch;

/* The scan's user wants no row whose value lies outside low..high, ends included; a NULL end is
 * open. Only a hint: readers may skip blocks by it, and the user still filters. */
typedef struct ScanRange {
    uint32_t column; /* an index into ScanRequest.positions */
    Value low, high; /* of the column's type */
} ScanRange;

typedef struct ScanRequest {
    const Table *table;
    Partitions partitions; /* those to read, if the table has partition columns */
    /* The columns of each batch, as ColumnInfo.position: data, partition and virtual columns. */
    const uint32_t *positions;
    uint32_t column_count;
    const ScanRange *ranges;
    uint32_t range_count;
    /* TABLESAMPLE: whole files up to a share of the bytes or a number of them, or the first rows of
     * the whole scan, which is then one split. Zero is no limit. */
    double sample_percent;
    int64_t sample_bytes, sample_rows;
    const Zone *zone;
    Span span;
} ScanRequest;

typedef struct Scan Scan;

/* Lists the files. The scan lives in cx->arena, and copies the request but not its arrays. NULL
 * after a report. */
const Scan *scan_plan(Ctx *cx, Warehouse *warehouse, const ScanRequest *request);
/* Splits are numbered in the order in which a plain SELECT shows their rows. */
size_t scan_split_count(const Scan *scan);
uint64_t scan_bytes(const Scan *scan);

typedef struct SplitReader SplitReader;

/* The reader lives in the arena, whose reset or release closes it. Never NULL. */
SplitReader *split_open(const Scan *scan, size_t index, Arena *arena);
/* Gives the next rows, or false at the end and after an error. The batch is in `arena`, but its
 * strings may point into the reader: it is valid only until the next call. */
bool split_read(SplitReader *reader, Arena *arena, Batch *batch);
/* What stopped the reader, in its arena, or NULL. */
const char *split_error(const SplitReader *reader);
