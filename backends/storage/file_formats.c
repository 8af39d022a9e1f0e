/* Which format reads and writes which table's files. */
#include "analyzer/catalog/formats.h"
#include "backends/storage/file_format.h"
#include "backends/storage/line_codec.h"

/* A format without operations of its own keeps its rows in hqlc's. */
static const struct {
    const char *magic;
    const FileFormatOps *ops;
} BINARY_FORMATS[FORMAT_OTHER] = {
    [FORMAT_SEQUENCEFILE] = {"SEQ", NULL}, [FORMAT_RCFILE] = {"RCF", NULL},
    [FORMAT_ORC] = {"ORC", NULL},          [FORMAT_PARQUET] = {"PAR1", NULL},
    [FORMAT_AVRO] = {"Obj\001", NULL},
};

static const char *why_unusable(Arena *arena, const FileLayout *layout)
{
    const TableStorage *storage = layout->storage;
    Str needed = layout->table->storage_handler;
    if (!needed.data && storage->format == FORMAT_OTHER)
        needed = storage->input_format;
    else if (!needed.data && storage->format == FORMAT_TEXT && !line_codec_for(storage))
        needed = storage->serde;
    if (needed.data)
        return str_format(arena, "it needs the Java class `%.*s`", STR_ARG(needed)).data;
    return layout->table->open ? "its columns are defined somewhere that hqlc cannot read" : NULL;
}

const FileFormatOps *format_for_reading(Arena *arena, const FileLayout *layout, Str head,
                                        const char **error)
{
    if (str_starts_with(head, STR(NATIVE_MAGIC)) && !layout->table->open)
        return &native_format;
    if ((*error = why_unusable(arena, layout)))
        return NULL;
    FileFormat format = layout->storage->format;
    if (format == FORMAT_TEXT)
        return &text_format;
    /* Old RCFiles start as sequence files do. */
    bool fits = str_starts_with(head, str_from(BINARY_FORMATS[format].magic)) ||
                (format == FORMAT_RCFILE && str_starts_with(head, STR("SEQ")));
    if (fits && BINARY_FORMATS[format].ops)
        return BINARY_FORMATS[format].ops;
    *error = str_format(arena, fits ? "hqlc cannot read %s files" : "the file is not in %s format",
                        format_name(format))
                 .data;
    return NULL;
}

const FileFormatOps *format_for_writing(Arena *arena, const FileLayout *layout, const char **error)
{
    if (serde_kind(layout->storage->serde) == SERDE_LAZY_BINARY)
        return &native_format;
    if ((*error = why_unusable(arena, layout)))
        return NULL;
    FileFormat format = layout->storage->format;
    if (format == FORMAT_TEXT)
        return &text_format;
    return BINARY_FORMATS[format].ops ? BINARY_FORMATS[format].ops : &native_format;
}

void file_fail(FileRead *read, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!read->error)
        read->error = str_vformat(read->arena, format, arguments).data;
    va_end(arguments);
}
