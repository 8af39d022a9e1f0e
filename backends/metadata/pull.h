/* A cluster's tables, views, partitions and statistics, as HiveQL. */
#pragma once

#include "backends/metadata/client.h"

/* What every file that is pulled starts with. */
#define PULL_HEADER "-- Written by `hqlc catalog pull`, which will replace it.\n"

typedef struct PullRequest {
    StrVec subjects;              /* DATABASE or DATABASE.PATTERN; none: every database */
    unsigned measured_partitions; /* how many of a table's last partitions to ask the sizes of */
    bool skips_columns;           /* their statistics */
} PullRequest;

typedef struct PulledDatabase {
    Str name;
    Buf definitions, statistics;
    unsigned table_count;
} PulledDatabase;

typedef struct Pulled {
    VEC(PulledDatabase *) databases;
    Questions failures;
} Pulled;

/* False after the client's trouble. */
bool catalog_pull(Client *client, PullRequest request, Pulled *pulled);
