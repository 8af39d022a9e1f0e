/* Compiles every statement that is neither a query, DML nor a command: checks it as Hive would,
 * at compile time and when its task runs, and says what it does to the catalog. */
#pragma once

#include "analyzer/catalog/change.h"
#include "analyzer/catalog/partition_spec.h"
#include "analyzer/plan/statement.h"

/* Each reads from a path of the cluster, or reports why it cannot and gives nothing. */
typedef struct DdlFiles {
    const Table *(*exported_table)(void *data, Ctx *cx, Str path, Span span);
    Str (*text)(void *data, Ctx *cx, Str path, Span span);
    const Type *(*row_type)(void *data, Ctx *cx, Str path, Span span, FileFormat format);
} DdlFiles;

typedef struct DdlOptions {
    bool explained;        /* its task will not run, so what only the task finds is no error */
    bool skips_queries;    /* the queries of views and CTAS give names at most, and are not bound */
    bool has_data;         /* an executor will find the partitions that only data can tell */
    const DdlFiles *files; /* with data; else NULL, and what only files can tell is open */
    void *data;
} DdlOptions;

typedef struct DdlResult {
    CatalogChange change;
    const Table *table;    /* what the statement is about, if anything; a new table as it will be */
    const Table *source;   /* of LIKE, EXCHANGE PARTITION and IMPORT */
    PartitionSpec spec;    /* its PARTITION clause */
    Partitions partitions; /* the existing partitions that it acts on */
    Statement *query;      /* the write of a CTAS or a materialized view */
    const Statement *view_query; /* the body of a view */
    const Type *described;       /* the column, or the part of one, that DESCRIBE names */
    const Expr *filter;          /* the WHERE of SHOW PARTITIONS */
    ColumnId first_filter_column;
} DdlResult;

/* NULL if Hive refuses the statement, which is reported. */
DdlResult *ddl_compile(Ctx *cx, const Ast *statement, DdlOptions options);

/* After a statement failed: the edits that keep later ones from failing for the same reason. What
 * it would have created is open. `statement` is NULL if the text did not parse. */
CatalogChange ddl_salvage(Ctx *cx, const Ast *statement, Span text);

/* The partitions that a statement's inserts add, without looking at data. */
CatalogChange ddl_insert_effects(Ctx *cx, const Statement *statement);

/* The partitions that a clause with comparisons, which has compiled, selects. */
Partitions ddl_select_partitions(Ctx *cx, const Table *table, const AstPartition *clause);
/* How INSERT OVERWRITE DIRECTORY stores its rows. Reports what is wrong with the clauses. */
const TableStorage *ddl_directory_storage(Ctx *cx, const AstDestination *destination);
