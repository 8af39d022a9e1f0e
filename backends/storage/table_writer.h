/* Takes the rows of one INSERT, sends each to the file of its partition and bucket, and at the end
 * moves the files into place. Used on the session's thread. Failures are reported. */
#pragma once

#include "backends/storage/ledger.h"

typedef struct WriteTarget {
    const Table *table;
    StrVec static_partition; /* the values of the first partition columns */
    bool overwrite;
    /* For INSERT OVERWRITE DIRECTORY: a real path; the table then only describes the files. */
    const char *directory;
    bool is_local;
    Span span;
} WriteTarget;

typedef struct TableWriter TableWriter;

TableWriter *table_writer_open(Ledger *ledger, const WriteTarget *target);
/* The batch has the table's columns, and then the other partition columns. Unless the table is
 * bucketed, the reducer's number is the file's. */
bool table_writer_add(TableWriter *writer, uint32_t reducer, const Batch *batch);
bool table_writer_finish(TableWriter *writer);
