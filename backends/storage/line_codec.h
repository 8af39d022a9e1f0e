/* The SerDes of text tables: each turns lines into columns, and rows into lines. */
#pragma once

#include "backends/storage/file_format.h"

/* This many bytes after any line may be read. */
enum { LINE_PADDING = 8 };

typedef struct LineCodec {
    /* What the other two need, in the arena; or sets *error. */
    void *(*prepare)(Arena *arena, const FileLayout *layout, const char **error);
    /* Fills the rows of a new vector, in the layout's type, for each wanted position, all of which
     * the layout has. Strings may borrow the lines. May set the FileRead's error. */
    void (*parse)(void *state, FileRead *read, Arena *arena, const Str *lines, size_t rows,
                  Vector *columns);
    /* Appends a row without a line ending. Returns NULL, or why it cannot. */
    const char *(*print)(void *state, Buf *out, Arena *scratch, const Value *row);
    /* Only for RCFiles' SerDes: one column's value. False if the bytes cannot be of that type. */
    bool (*parse_cell)(void *state, Arena *arena, const Type *type, Str cell, Value *value);
    const char *(*print_cell)(void *state, Buf *out, const Type *type, Value value);
} LineCodec;

extern const LineCodec delimited_codec, csv_codec, regex_codec, json_codec;

/* NULL if hqlc does not have the SerDe. */
const LineCodec *line_codec_for(const TableStorage *storage);
