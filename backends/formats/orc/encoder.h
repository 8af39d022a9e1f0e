/* From vectors to the streams of one ORC stripe. */
#pragma once

#include "backends/formats/columns.h"
#include "backends/formats/orc/orc.h"

typedef struct Summary {
    Extremes extremes;
    uint64_t trues;
} Summary;

/* A column's share of the stripe. Bytes and booleans are made into runs only at its end. */
typedef struct Pending {
    Buf streams[ORC_STREAM_COUNT];
    uint64_t rows;
    Summary summary;
    bool has_dictionary;
    Map dictionary;
} Pending;

typedef struct OrcColumn {
    const Type *type;
    uint32_t end; /* the number after the last column beneath it */
    Summary summary;
    Pending pending;
} OrcColumn;

/* Adds rows to the column of that number and to those beneath it. */
void orc_encode(OrcColumn *columns, uint32_t number, Arena *scratch, const Vector *vector,
                size_t rows);
/* Completes a column's streams, and gives a bit for each one that it has. */
unsigned orc_close_streams(OrcColumn *column, Arena *arena);
