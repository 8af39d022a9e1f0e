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
