/* Files whose blocks are separated by a random marker, which the header ends with: Avro's,
 * SequenceFiles and RCFiles. A split has what follows the markers that begin in it. */
#pragma once

#include "backends/formats/bytes.h"
#include "backends/storage/file_format.h"

enum { MARKER_BYTES = 16 };

typedef struct Blocks {
    FileRead *read;
    Str content, marker;
    Input in;
    Codec codec;
    Arena *arena; /* of what is expanded; the format resets it */
} Blocks;

/* The input is at the file's start. */
Blocks blocks_open(FileRead *read);
/* Takes the header's marker, and moves past the split's first one. */
void blocks_end_header(Blocks *blocks);
/* Takes a marker. If it is the next split's, the input is used up. */
void blocks_take_marker(Blocks *blocks);
/* Whether there is more to read. Reports an input that has failed. */
bool blocks_go_on(Blocks *blocks);

static inline uint64_t blocks_offset(const Blocks *blocks)
{
    return (uint64_t)((const char *)blocks->in.at - blocks->content.data);
}

/* With LINE_PADDING after it. Fails the input if the data is damaged. */
Input blocks_expand(Blocks *blocks, Str stored);

/* Appends a new marker, and gives it. */
Str put_new_marker(FileWrite *write);
/* Sets the error on failure. */
Str compressed(FileWrite *write, Arena *arena, Codec codec, Str bytes);
