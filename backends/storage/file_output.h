/* One new file in a staging folder. It holds no descriptor between calls, so there may be many. */
#pragma once

#include "backends/storage/byte_stream.h"
#include "backends/storage/transaction.h"

typedef struct FileOutput {
    Ctx *cx;
    Transaction *transaction;
    Span span;
    const char *path;
    Codec compression;
    const FileWriter *format;
    FileWrite write;
    void *state;
    Buf bytes;
    Arena *scratch; /* reset by every call */
} FileOutput;

/* Each of these reports a failure. The layout must outlive the file. */
FileOutput *file_output_open(Ctx *cx, Transaction *transaction, const FileLayout *layout,
                             const char *path, Arena *scratch, Span span);
bool file_output_write(FileOutput *file, const Vector *columns, size_t rows);
bool file_output_finish(FileOutput *file);
