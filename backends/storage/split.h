/* A planned scan: what scan.c makes and split.c reads. */
#pragma once

#include "backends/storage/file_format.h"

/* The files of an unpartitioned table, or of one partition. */
typedef struct Folder {
    FileLayout layout;
    Value *partition_values;
    DeletedRows deleted;
} Folder;

typedef struct Split {
    const Folder *folder;
    const char *path;
    uint64_t size, start, end;
    RowSource source;
} Split;

struct Scan {
    ScanRequest request;
    VEC(Split) splits;
    uint64_t bytes;
    bool counts_rows, needs_offsets;
    VEC(uint32_t) data_positions;
    uint32_t *data_index; /* for each requested data column, its place among those */
    VEC(ScanRange) ranges;
};
