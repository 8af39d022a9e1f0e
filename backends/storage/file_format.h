/* What a file format gives the scanner and the writer. To add one, fill in a FileReader and a
 * FileWriter and list them in file_formats.c. */
#pragma once

#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/settings.h"
#include "backends/formats/codec.h"
#include "backends/storage/acid.h"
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
    DeletedRows deleted; /* of a transactional table, sorted */
    int64_t write_id;    /* which the file's folder is named after */
    int64_t *offsets;    /* if not NULL, receives where each row of a batch, or its block, begins */
    Arena *arena;        /* lasts as long as the pass */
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
typedef struct FileReader {
    void *(*open)(FileRead *read);
    /* Fills a vector, in the table's type, for each wanted column. Gives 1 to BATCH_ROWS rows, or 0
     * at the end. */
    size_t (*read)(void *reader, Arena *arena, Vector *columns);
    /* A struct; only if the files carry their schema. */
    const Type *(*row_type)(FileRead *read);
} FileReader;

typedef struct FileWriter {
    void *(*open)(FileWrite *write);
    /* Takes a vector for each of the layout's columns. `scratch` is reset after the call. */
    void (*write)(void *writer, Arena *scratch, const Vector *columns, size_t rows);
    void (*finish)(void *writer); /* may be NULL */
} FileWriter;

extern const FileReader text_reader;
extern const FileWriter text_writer;

/* Whether a text file can be read from its middle. The binary formats always can. */
bool text_can_split(const FileLayout *layout, const char *path);

/* file_formats.c */

enum { FILE_HEAD_BYTES = 8 };

/* Text, if it is no other. */
FileFormat format_of_head(Str head);
/* The reader of a file that starts with `head`, or NULL and why it cannot be read. */
const FileReader *format_for_reading(Arena *arena, const FileLayout *layout, Str head,
                                     const char **error);
const FileWriter *format_for_writing(Arena *arena, const FileLayout *layout, const char **error);
/* A file's own schema and format; or NULL and why it has none. */
const Type *file_row_type(Ctx *cx, const DiskEntry *file, FileFormat *format, const char **why);

/* file_access.c */

/* Sets the descriptor, until the arena is reset, and gives the first bytes. May fail. */
Str file_open(FileRead *read);
void file_close(void *data); /* takes the FileRead */
/* All of the file, with eight readable bytes after it. May fail. */
Str file_content(FileRead *read);
/* The first failure is kept. */
void file_fail(FileRead *read, const char *format, ...) PRINTF_LIKE(2, 3);

/* Both say whether the reading is still sound. */
static inline bool file_check(FileRead *read, bool condition)
{
    if (!condition)
        file_fail(read, "the file is damaged or cut short");
    return condition && !read->error;
}
bool file_can_expand(FileRead *read, Codec codec);

/* Whether a block that begins there is this pass's. The last pass has any past the end. */
static inline bool file_owns(const FileRead *read, uint64_t offset)
{
    return offset >= read->start && (offset < read->end || read->end >= read->size);
}

static inline void file_note_block(FileRead *read, uint64_t offset, size_t first_row, size_t rows)
{
    for (size_t i = 0; read->offsets && i < rows; i++)
        read->offsets[first_row + i] = (int64_t)offset;
}

static inline const TableColumn *wanted_column(const FileRead *read, uint32_t index)
{
    return &read->layout->table->columns.items[read->positions[index]];
}

/* The zone that a file names, or else the session's. May fail. */
const Zone *file_zone(FileRead *read, Str name);
/* CODEC_NONE after setting the error. */
Codec file_choose_codec(FileWrite *write, const CodecName *names, Str name);
/* The table's property of the setting's name, or else the setting. */
Str file_option(const FileLayout *layout, SettingId id);

static inline bool flag_or(Str text, bool otherwise)
{
    return text.data ? str_equal_nocase(text, STR("true")) : otherwise;
}

const Type *layout_row_type(Arena *arena, const FileLayout *layout);

/* adapt.c */

typedef enum {
    ADAPT_AS_TEXT, /* the old text is parsed as the new type */
    ADAPT_AS_CAST,
    ADAPT_AS_ORC,
    ADAPT_AS_PARQUET,
    ADAPT_AS_AVRO,
} Adaptation;

/* What a column of a later type shows of values that were stored with an earlier one. */
Vector vector_adapt(Arena *arena, const FileLayout *layout, Adaptation rule, const Type *from,
                    const Type *to, Vector vector, size_t rows);
/* Absent for NULL. A string is borrowed. */
Str value_as_text(Arena *arena, const Type *type, Value value, const Zone *zone);
