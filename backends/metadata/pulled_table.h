/* What a cluster said about one table or view. Private to `catalog pull`. */
#pragma once

#include "backends/metadata/pull.h"

typedef struct Detail {
    Str name; /* of a column or a partition */
    Question *question;
} Detail;

typedef struct PulledTable {
    PulledDatabase *database;
    Str name, quoted, text;
    Question *create, *describe, *partitions;
    VEC(Detail) columns, sizes;
    StrVec partition_names;
    bool is_written;
} PulledTable;

bool pulled_is_view(const PulledTable *entry);

/* Fills in the database's definitions and statistics from its tables. */
void write_database(Arena *arena, PulledDatabase *database, PulledTable *entries, uint32_t count);
