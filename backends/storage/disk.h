/* Files and folders on the real disk. Functions that return an int give 0 or an errno value. */
#pragma once

#include <sys/stat.h>

#include "ast/base/buffer.h"

typedef struct DiskEntry {
    const char *path, *name;
    uint64_t size;
    int64_t modified; /* in nanoseconds */
    bool is_folder;
} DiskEntry;
typedef VEC(DiskEntry) DiskEntries;

const char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_parent(Arena *arena, const char *path);
const char *path_base(const char *path);
/* Whether the path is the folder or lies beneath it, by their text. */
bool path_is_within(const char *path, const char *folder);
/* An absolute path without `.`, `..` and doubled slashes; `..` stops at the top. */
const char *path_normalize(Arena *arena, const char *absolute);
/* Follows the links in as much of a normalized path as exists. NULL if one leads nowhere. */
const char *path_resolve(Arena *arena, const char *path);

bool disk_exists(const char *path); /* a link counts, wherever it leads */
bool disk_is_folder(const char *path);
/* Hadoop skips names that start with `.` or `_`. */
bool name_is_hidden(const char *name);

/* Appends a folder's entries in order of their names. A missing folder has none. */
int disk_list(Arena *arena, const char *folder, bool with_hidden, DiskEntries *entries);
/* Of hidden entries too. A missing folder is empty, and one that cannot be read is not. */
bool disk_is_empty(const char *folder);
/* Appends the visible files beneath a folder, at any depth, or the file that the path is. */
int disk_list_files(Arena *arena, const char *path, DiskEntries *files);
/* Appends what a pattern with `*`, `?`, `[]` or `{}` matches. */
void disk_glob(Arena *arena, const char *pattern, DiskEntries *entries);

/* Never follows a link. Allocates from no arena. */
int disk_remove_tree(const char *path);
typedef struct CopyOptions {
    bool durable;
    bool (*may_read)(void *data, const char *path); /* asked of each file and folder; or NULL */
    void *data;
} CopyOptions;
/* Copies a file, or a folder with all that is in it, to a path that does not exist. Follows links.
 */
int disk_copy_tree(Arena *arena, const char *from, const char *to, CopyOptions options);
int disk_append(const char *path, Str bytes, bool durable);
/* Fills the buffer unless the file ends; gives the count, or -1. */
int64_t disk_read_at(int descriptor, void *buffer, size_t size, uint64_t offset);
