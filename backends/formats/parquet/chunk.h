/* The pages of one leaf in one row group. Failures are set on the FileRead. */
#pragma once

#include "backends/formats/parquet/encodings.h"

typedef struct Chunk {
    FileRead *read;
    Arena *arena; /* lasts as long as the row group */
    const ParquetNode *leaf;
    Codec codec;
    Input pages;
    uint64_t entries_left, page_entries_left;
    Runs repetitions, definitions, numbers; /* numbers: into the dictionary, or booleans */
    Input plain;
    bool has_numbers;
    Vector dictionary;
    size_t dictionary_size;
} Chunk;

/* Where in the file the chunk that this metadata describes begins. */
uint64_t chunk_offset(const Thrift *column);
Chunk chunk_open(FileRead *read, Arena *arena, Str content, const ParquetNode *leaf,
                 const Thrift *column);

/* Room for BATCH_ROWS entries. The values are only those that are not NULL. */
typedef struct Entries {
    uint32_t *repetitions, *definitions;
    Vector values;
    size_t count, value_count;
} Entries;

Entries entries_new(Arena *arena, const ParquetNode *leaf);
/* Replaces the entries with the next ones: fewer than `wanted` only at the end. */
void chunk_read(Chunk *chunk, Entries *entries, size_t wanted);
