/* The folders of a transactional table: base_N holds all that was written up to write N, delta_A_B
 * what writes A to B added, and delete_delta_A_B the identities of the rows that they deleted. */
#pragma once

#include "backends/storage/disk.h"

typedef struct RowIdentity {
    int64_t write_id, bucket, row;
} RowIdentity;
typedef VEC(RowIdentity) DeletedRows;

typedef struct AcidFolder {
    enum { ACID_PLAIN, ACID_BASE, ACID_DELTA, ACID_DELETES } kind;
    int64_t first, last; /* its writes */
} AcidFolder;

/* Of the folder that the file is in. */
AcidFolder acid_folder_of(const char *path);

/* The files with rows, less those that a compaction or an overwrite has replaced. The delete deltas
 * that still count are appended to `deletes`. */
DiskEntries acid_current_files(Arena *arena, DiskEntries files, DiskEntries *deletes);
/* The highest write that any of the files is from. */
int64_t acid_last_write(DiskEntries files);

void deleted_rows_sort(DeletedRows *deleted);
bool deleted_rows_have(DeletedRows deleted, RowIdentity row);
/* Whether a row of that write is among them. */
bool deleted_rows_touch(DeletedRows deleted, int64_t write_id);

/* What ROW__ID says of every row in a file; the third part is the row's place in it. */
typedef struct RowSource {
    int64_t write_id;
    int32_t bucket_id;
} RowSource;

/* One for each of a folder's files, no two alike. */
RowSource *row_sources(Arena *arena, DiskEntries files);
/* The number that a file's name starts with, or follows `bucket_`; else -1. */
int32_t bucket_of_file(const char *name);
