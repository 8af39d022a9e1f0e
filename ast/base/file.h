/* Whole files in and out of memory. */
#pragma once

#include "ast/base/text.h"

/* Reads to the end and adds a NUL that the length does not count. Returns 0 or an errno value:
 * EFBIG past LIMIT_SOURCE_BYTES. */
int file_read(Arena *arena, const char *path, Str *content);
int file_read_descriptor(Arena *arena, int descriptor, Str *content);

/* Writes a new file beside the path and renames it, so that a reader sees the old content or the
 * new. Keeps the old file's permissions. Returns 0 or an errno value. */
int file_replace(Arena *arena, const char *path, Str content);
