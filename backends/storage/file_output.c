/* From a format's bytes to the disk. */
#include "backends/storage/file_output.h"

#include "backends/formats/blocks.h"

static bool flush(FileOutput *file, bool is_last)
{
    FileWrite *write = &file->write;
    Str bytes = buf_view(&file->bytes);
    Str stored = bytes.length ? compressed(write, file->scratch, file->compression, bytes) : bytes;
    if (write->error) {
        diag_report(file->cx, DIAG_WRITE_REFUSED, file->span, "cannot write `%s`: %s",
                    write->layout->table->name.text, write->error);
        return false;
    }
    bool is_durable = is_last && transaction_warehouse(file->transaction)->is_kept;
    int error = stored.length || is_last || !write->flushed
                    ? disk_append(file->path, stored, is_durable)
                    : 0;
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
    if (file->format == &text_writer)
        file->compression = codec_for_output(&file->write);
    if (file->format)
        file->state = file->format->open(&file->write);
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
