/* What the files of backends/execute share. A function that returns false has reported why. */
#pragma once

#include "analyzer/functions/regex.h"
#include "backends/execute/executor.h"
#include "backends/storage/ledger.h"

/* One statement being carried out. */
typedef struct Work {
    Executor *executor;
    Session *session;
    Ctx *cx;
    Warehouse *warehouse;
    const Outcome *outcome;
    const DdlResult *ddl;
    Span span;
    Transaction *transaction;
    Ledger ledger;
    CatalogChange change;
    Regex *pattern; /* of a SHOW */
    uint32_t result_width;
    bool is_stopped; /* the listener wants no more rows */
} Work;

/* results.c */

void result_begin(Work *work, ResultColumns columns);
/* A result of strings, with the names that are separated by spaces. */
void result_begin_text(Work *work, const char *names);
void result_row(Work *work, const Str *cells);
/* A row of cells that are separated by tabs; as in Hive, one that is missing is a space. */
void result_line(Work *work, const char *format, ...) PRINTF_LIKE(2, 3);
/* A row for each line of the text. */
void result_lines(Work *work, Str text);
/* Reports that hqlc cannot do that, and returns false. */
bool work_unsupported(Work *work, const char *what);
Str work_user(Work *work);
/* The real place of a table or partition, as a URI. */
Str work_uri(Work *work, Str location);

/* rows.c */
void show_explanation(Work *work);
bool run_rows(Work *work, const Statement *bound);

/* folders.c: what the edits of DDL mean for the disk. Moves the edits into work->change. */
bool follow_edits(Work *work, CatalogChange edits);

/* load.c */
bool run_load(Work *work, const AstLoad *load);
/* Takes a file or a folder from the cluster into a table. */
bool take_from_cluster(Work *work, const char *from, const char *to);

/* upkeep.c */
bool run_truncate(Work *work, const AstTruncate *truncate);
bool run_analyze(Work *work, const AstAnalyze *analyze);
bool run_msck(Work *work, const AstMsck *msck);

/* export.c */
bool run_export(Work *work, const AstExport *export);
bool run_import(Work *work, const AstImport *import);

/* dfs.c and client.c */
bool run_dfs(Work *work, const AstDfs *command);
bool run_command(Work *work, const Ast *command);

/* show.c, show_partitions.c, show_create.c and describe.c */
bool run_show(Work *work, const AstShow *show);
bool run_describe(Work *work, const AstDescribe *describe);
void show_partitions(Work *work, const AstShow *show);
void show_create_table(Work *work, const Table *table);
void show_create_database(Work *work, const Database *database);
const char *table_type_name(const Table *table);
/* With backslash escapes for quotes and control characters. */
Str java_escaped(Ctx *cx, Str text);
/* With the statistics among them, in order of their keys. */
Properties shown_properties(Ctx *cx, Properties properties, const BasicStats *stats);

/* json_output.c */
bool wants_json(const Work *work);
void show_names_as_json(Work *work, const char *key, StrVec names);
void show_partitions_as_json(Work *work, const Table *table, Partitions partitions);
void describe_as_json(Work *work, const Table *table);
