/* The tables and partitions that a statement reads. */
#pragma once

#include "analyzer/plan/statement.h"

typedef struct TableRead {
    const Table *table;
    Map partitions;       /* Partition by name */
    bool is_partly_known; /* it may read partitions that are not listed, or fewer than are */
} TableRead;
typedef VEC(TableRead *) TableReads;

/* In order of first appearance. The bound statement gives views and every table that is named; the
 * optimized one, which may be NULL, gives the partitions. */
TableReads statement_table_reads(Ctx *cx, const Statement *bound, const Statement *optimized);
