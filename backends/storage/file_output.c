/* From a format's bytes to the disk. */
#include "backends/storage/file_output.h"

#include <errno.h>

static bool flush(FileOutput *file, bool is_last)
{
    FileWrite *write = &file->write;
    if (write->error) {
        diag_report(file->cx, DIAG_WRITE_REFUSED, file->span, "cannot write `%s`: %s",
                    write->layout->table->name.text, write->error);
        return false;
    }
    Str bytes = buf_view(&file->bytes);
    Str stored = bytes.length ? compress_bytes(file->scratch, file->compression, bytes) : bytes;
    bool is_durable = is_last && transaction_warehouse(file->transaction)->is_kept;
    int error = stored.data ? disk_append(file->path, stored, is_durable) : ENOMEM;
    write->flushed += bytes.length;
    arena_reset(file->scratch);
    file->bytes = buf_new(file->scratch);
    return !error || transaction_fail(file->transaction, "write", file->path, error);
}

FileOutput *file_output_open(Ctx *cx, Transaction *transaction, const FileLayout *layout,
                             const char *path, Arena *scratch, Span span)
{
    FileOutput *file = NEW(cx, FileOutput);
    *file = (FileOutput){.cx = cx,
                         .transaction = transaction,
                         .span = span,
                         .path = path,
                         .write = {.layout = layout, .out = &file->bytes, .arena = cx->arena},
                         .bytes = buf_new(scratch),
                         .scratch = scratch};
    file->format = format_for_writing(cx->arena, layout, &file->write.error);
    if (file->format == &text_format)
        file->compression = compression_for_output(cx);
    if (file->format)
        file->state = file->format->open_writer(&file->write);
    return flush(file, false) ? file : NULL;
}

bool file_output_write(FileOutput *file, const Vector *columns, size_t rows)
{
    file->format->write(file->state, file->scratch, columns, rows);
    return flush(file, false);
}

bool file_output_finish(FileOutput *file)
{
    if (file->format->finish)
        file->format->finish(file->state);
    return flush(file, true);
}
