/* What a file format gives the scanner and the writer. To add one, fill in a FileFormatOps and list
 * it in file_formats.c. */
#pragma once

#include "backends/storage/storage.h"

/* How the files of one table or partition are laid out. Shared between threads. */
typedef struct FileLayout {
    const Ctx *cx; /* for its version and its settings alone */
    const Table *table;
    const TableStorage *storage;
    TableColumns columns;
    const Zone *zone;
} FileLayout;

/* One pass over a part of a file. */
typedef struct FileRead {
    const FileLayout *layout;
    const char *path;
    int descriptor;
    uint64_t size;
    uint64_t start, end; /* the rows, or blocks, that begin in these bytes */
    /* The table's data columns that are wanted, each once, and hints on their values; a range's
     * column is an index into these. */
    const uint32_t *positions;
    uint32_t count;
    const ScanRange *ranges;
    uint32_t range_count;
    int64_t *offsets; /* if not NULL, receives where each row of a batch, or its block, begins */
    Arena *arena;     /* lasts as long as the pass */
    const char *error;
} FileRead;

/* One file being made. Its bytes gather in `out`, which the caller empties between calls. */
typedef struct FileWrite {
    const FileLayout *layout;
    Buf *out;
    uint64_t flushed;   /* the bytes taken from `out` so far */
    uint64_t raw_bytes; /* Hive's rawDataSize */
    Arena *arena;       /* lasts as long as the file */
    const char *error;
} FileWrite;

/* After setting `error`, an operation may return anything; no other is called. */
typedef struct FileFormatOps {
    void *(*open_reader)(FileRead *read);
    /* Fills a vector, in the table's type, for each wanted column. Gives 1 to BATCH_ROWS rows, or 0
     * at the end. */
    size_t (*read)(void *reader, Arena *arena, Vector *columns);
    void *(*open_writer)(FileWrite *write);
    /* Takes a vector for each of the layout's columns. `scratch` is reset after the call. */
    void (*write)(void *writer, Arena *scratch, const Vector *columns, size_t rows);
    void (*finish)(void *writer); /* may be NULL */
} FileFormatOps;

extern const FileFormatOps text_format, native_format;

/* Whether a text file can be read from its middle. The binary formats always can. */
bool text_can_split(const FileLayout *layout, const char *path);

enum { FILE_HEAD_BYTES = 8 };
#define NATIVE_MAGIC "HQLCROW"

/* The format of a file that starts with `head`, or NULL and why it cannot be read. */
const FileFormatOps *format_for_reading(Arena *arena, const FileLayout *layout, Str head,
                                        const char **error);
const FileFormatOps *format_for_writing(Arena *arena, const FileLayout *layout, const char **error);

void file_fail(FileRead *read, const char *format, ...) PRINTF_LIKE(2, 3);

/* adapt.c */

typedef enum {
    ADAPT_AS_TEXT, /* the old text is parsed as the new type */
    ADAPT_AS_CAST,
    ADAPT_AS_ORC,
    ADAPT_AS_PARQUET,
} Adaptation;

/* What a column of a later type shows of values that were stored with an earlier one. */
Vector vector_adapt(Arena *arena, const FileLayout *layout, Adaptation rule, const Type *from,
                    const Type *to, Vector vector, size_t rows);
/* Absent for NULL. A string is borrowed. */
Str value_as_text(Arena *arena, const Type *type, Value value, const Zone *zone);
/* The chosen rows of a vector. Strings and lists are borrowed. */
Vector vector_take(Arena *arena, const Type *type, const Vector *vector, const uint32_t *rows,
                   size_t count);
