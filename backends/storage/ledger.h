/* The tables and partitions whose files one statement changes. Several sinks may reach the same
 * one; at the end, the ledger turns all of it into edits: new partitions, and statistics. */
#pragma once

#include "backends/storage/tally.h"
#include "backends/storage/transaction.h"

typedef struct Ledger {
    Ctx *cx;
    Transaction *transaction;
    Span span;
    Map places; /* by the table's name and the partition's */
    Map tables;
} Ledger;

/* An unpartitioned table, or one partition. */
typedef struct Place {
    const Table *table;
    const Partition *before; /* NULL for a table, and for a new partition */
    Partition *partition;
    const char *folder;
    const TableStorage *storage; /* of the files that are written to it */
    int64_t last_write_id;       /* of a transactional table, or of files copied to it */
    BasicStats stats;
    Tally *added;        /* the rows that were written; NULL until there are some */
    int64_t text_bytes;  /* their lines' length, in a text table */
    bool was_empty;      /* before those */
    bool is_cleared;     /* by this statement */
    bool has_lost_track; /* files came or went without their rows being seen */
} Place;

/* With no values, the table itself. `overwrites` gives a partition its table's format. */
Place *ledger_place(Ledger *ledger, const Table *table, StrVec values, bool overwrites);

/* Removes the files that it had before this statement. */
bool place_clear(Ledger *ledger, Place *place);
/* A path in it for a new file: the name, with _copy_N if that is taken. In a transactional table it
 * lies in this statement's own folder. */
const char *place_new_path(Ledger *ledger, const Place *place, const char *name);
Tally *place_tally(Ledger *ledger, Place *place);

/* Makes each place's folder, and adds the edits. */
bool ledger_close(Ledger *ledger, CatalogChange *change);

/* Sets `files` and `file_bytes`. */
void count_files(Ctx *cx, const char *folder, BasicStats *stats);
