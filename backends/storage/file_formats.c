/* Which format reads and writes which table's files. */
#include "analyzer/catalog/catalog.h"
#include "backends/formats/formats.h"

static const struct {
    const char *magic;
    const FileReader *reader;
    const FileWriter *writer;
} FORMATS[FORMAT_OTHER] = {
    [FORMAT_TEXT] = {"", &text_reader, &text_writer},
    [FORMAT_SEQUENCEFILE] = {"SEQ", &sequence_reader, &sequence_writer},
    [FORMAT_RCFILE] = {"RCF", &rc_reader, &rc_writer},
    [FORMAT_ORC] = {"ORC", &orc_reader, &orc_writer},
    [FORMAT_PARQUET] = {"PAR1", &parquet_reader, &parquet_writer},
    [FORMAT_AVRO] = {"Obj\001", &avro_reader, &avro_writer},
};

const LineCodec *line_codec_for(const TableStorage *storage)
{
    switch (serde_kind(storage->serde)) {
    case SERDE_LAZY_SIMPLE:
    case SERDE_COLUMNAR:
    case SERDE_COLUMN_SET:
    case SERDE_MULTI_DELIMIT:
    case SERDE_CONTRIB_MULTI_DELIMIT:
        return &delimited_codec;
    case SERDE_LAZY_BINARY:
    case SERDE_BINARY_COLUMNAR:
        return &lazy_binary_codec;
    case SERDE_CSV:
        return &csv_codec;
    case SERDE_REGEX:
    case SERDE_CONTRIB_REGEX:
        return &regex_codec;
    case SERDE_JSON:
    case SERDE_HCATALOG_JSON:
        return &json_codec;
    default:
        return NULL;
    }
}

static const char *why_unusable(Arena *arena, const FileLayout *layout)
{
    const TableStorage *storage = layout->storage;
    const LineCodec *codec = line_codec_for(storage);
    Str needed = layout->table->storage_handler;
    if (!needed.data && storage->format == FORMAT_OTHER)
        needed = storage->input_format;
    else if (!needed.data && !FORMATS[storage->format].reader->row_type &&
             (!codec || (storage->format == FORMAT_RCFILE && !codec->parse_cell)))
        needed = storage->serde;
    if (needed.data)
        return str_format(arena, "it needs the Java class `%.*s`", STR_ARG(needed)).data;
    return layout->table->open ? "its columns are defined somewhere that hqlc cannot read" : NULL;
}

FileFormat format_of_head(Str head)
{
    for (FileFormat format = 0; format < FORMAT_OTHER; format++)
        if (format != FORMAT_TEXT && str_starts_with(head, str_from(FORMATS[format].magic)))
            return format;
    return FORMAT_TEXT;
}

const FileReader *format_for_reading(Arena *arena, const FileLayout *layout, Str head,
                                     const char **error)
{
    if ((*error = why_unusable(arena, layout)))
        return NULL;
    FileFormat format = layout->storage->format, found = format_of_head(head);
    /* Old RCFiles start as sequence files do. */
    if (format == FORMAT_TEXT || format == found ||
        (format == FORMAT_RCFILE && found == FORMAT_SEQUENCEFILE))
        return FORMATS[format].reader;
    *error = str_format(arena, "the file is not in %s format%s%s", format_name(format),
                        found == FORMAT_TEXT ? "" : ", but in ",
                        found == FORMAT_TEXT ? "" : format_name(found))
                 .data;
    return NULL;
}

const FileWriter *format_for_writing(Arena *arena, const FileLayout *layout, const char **error)
{
    return (*error = why_unusable(arena, layout)) ? NULL : FORMATS[layout->storage->format].writer;
}

const Type *file_row_type(Ctx *cx, const DiskEntry *file, FileFormat *format, const char **why)
{
    const Table *table = table_new(cx, name_from(""), name_from(""));
    FileLayout layout = {cx, table, NEW(cx, TableStorage), .zone = NULL};
    FileRead *read = NEW(cx, FileRead);
    *read =
        (FileRead){&layout, file->path, .size = file->size, .end = file->size, .arena = cx->arena};
    *format = format_of_head(file_open(read));
    const FileReader *reader = FORMATS[*format].reader;
    if (!reader->row_type)
        file_fail(read, "it is no ORC, Parquet or Avro file, so it has no schema");
    const Type *type = read->error ? NULL : reader->row_type(read);
    file_close(read);
    return (*why = read->error) ? NULL : type;
}
