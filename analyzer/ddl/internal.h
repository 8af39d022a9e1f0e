/* What the files of analyzer/ddl share. A function that returns false has reported why. */
#pragma once

#include "analyzer/catalog/settings.h"
#include "analyzer/catalog/type_syntax.h"
#include "analyzer/ddl/ddl.h"
#include "analyzer/ddl/patterns.h"
#include "ast/base/suggest.h"

typedef struct Ddl {
    Ctx *cx;
    DdlOptions options;
    DdlResult *result;
    CatalogChange *change;
    uint32_t first_diag;
    Diags task_failures;
    bool lenient; /* the statement's subject is presumed, so its present state is not known */
} Ddl;

/* report.c */

/* Hive's compiler refuses the statement. */
Diag *ddl_refuse(Ddl *ddl, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);
/* Hive compiles the statement, and its task fails. */
Diag *ddl_fail(Ddl *ddl, DiagCode code, Span span, const char *format, ...) PRINTF_LIKE(4, 5);
bool ddl_is_refused(const Ddl *ddl);
/* "table", "view" or "materialized view" */
const char *ddl_noun(const Table *table);
typedef __typeof__(ddl_refuse) DdlReporter;
/* Reports through ddl_refuse or ddl_fail that it is none of the table's data columns. */
void ddl_report_column(Ddl *ddl, DdlReporter *report, DiagCode code, const Table *table,
                       const AstName *name);
void ddl_hint_column(Ddl *ddl, Diag *diag, const Table *table, Name name);

/* names.c */

const Table *ddl_resolve_table(Ddl *ddl, const AstQualifiedName *name);
/* NULL without a report if the catalog cannot know it: see ddl_is_refused. */
const Database *ddl_resolve_database(Ddl *ddl, const AstName *name, bool at_compile_time);
/* A table of that name that is not in the catalog yet, after checks of the name. */
Table *ddl_new_table(Ddl *ddl, const AstQualifiedName *name);
void ddl_check_name(Ddl *ddl, const AstName *name, const char *noun);
void ddl_check_location(Ddl *ddl, const AstLiteral *location, bool must_be_absolute);
/* What CREATE would collide with: nothing that is presumed. */
const Table *ddl_existing_table(Ddl *ddl, const Table *table);
/* Puts a new table in the change, in place of a presumed one. */
void ddl_add_table(Ddl *ddl, const Table *table);
bool ddl_ignores_missing(const Ddl *ddl, bool if_exists);
Str ddl_text(const AstLiteral *literal); /* absent for NULL */
NameVec ddl_names(Ddl *ddl, AstList names);
bool ddl_names_have(NameVec names, Name name);
NameVec ddl_rename_in(Ddl *ddl, NameVec names, Name old_name, Name new_name);
Properties ddl_properties(Ddl *ddl, AstList properties);

/* objects.c: the catalog's other named things. */

CatalogObject *ddl_new_object(Ddl *ddl, CatalogKind kind, Str name, Span span);
/* NULL if it is missing, which fails the task unless the catalog cannot know. */
const CatalogObject *ddl_need_object(Ddl *ddl, CatalogKind kind, Str name, Span span);
void ddl_create_object(Ddl *ddl, const CatalogObject *object, Span span, bool if_not_exists);
void ddl_drop_object(Ddl *ddl, CatalogKind kind, Str name, Span span, bool if_exists);
/* A copy to alter, which is in the change already. */
CatalogObject *ddl_alter_object(Ddl *ddl, const CatalogObject *object);

/* columns.c */

TableColumn ddl_column(Ddl *ddl, const AstColumn *column);
/* Marks the table open if a variable stands for some of them. */
TableColumns ddl_columns(Ddl *ddl, AstList columns, Table *table);
bool ddl_is_data_column(const Table *table, Name name); /* true if it may be */
void ddl_check_partition_type(Ddl *ddl, const TableColumn *column, Span span);
Buckets ddl_buckets(Ddl *ddl, const AstBuckets *clause, const Table *table, bool is_creating);
Skew ddl_skew(Ddl *ddl, const AstSkew *clause, const Table *table);

/* storage_clause.c */

/* Fills the table's storage and handler. */
void ddl_storage(Ddl *ddl, const AstStorage *clause, Table *table);
void ddl_set_file_format(Ddl *ddl, const AstFileFormat *clause, TableStorage *storage);
void ddl_set_row_format(Ddl *ddl, const AstRowFormat *clause, TableStorage *storage);
void ddl_check_class(Ddl *ddl, const AstLiteral *class_name);

/* serde.c */

bool ddl_has_avro_schema(const Table *table);
/* Makes the table's columns those that its SerDe gives, and makes the SerDe's own checks. */
void ddl_apply_serde(Ddl *ddl, Table *table, Span span);

/* properties.c */

/* Merges them in, and derives the statistics, the kind and the ACID kind. */
void ddl_set_table_properties(Ddl *ddl, Table *table, Properties properties);
/* Moves numRows and the like into `stats`, and returns the others. */
Properties ddl_take_statistics(Ddl *ddl, Properties properties, BasicStats *stats);
void ddl_add_default_properties(Ddl *ddl, Table *table, bool is_transactional);
/* `before` is NULL for a new table. */
void ddl_check_transactional(Ddl *ddl, const Table *before, const Table *table, Span span);

/* constraints.c */

/* `column` is the one that it stands on, or NULL. */
void ddl_add_constraint(Ddl *ddl, Table *table, const AstConstraint *clause,
                        const AstColumn *column);
void ddl_create_constraints(Ddl *ddl, Table *table, const AstCreateTable *create);
void ddl_move_constraints(Ddl *ddl, Table *table, Name old_name, Name new_name);
void ddl_drop_lost_constraints(Ddl *ddl, const Table *before, Table *table);

/* query_schema.c */

typedef struct QuerySchema {
    Statement *bound; /* NULL if queries are skipped */
    TableColumns columns;
    VEC(Span) spans;
    bool open;
} QuerySchema;

bool ddl_query_schema(Ddl *ddl, const AstQuery *query, bool is_table, QuerySchema *schema);
/* Gives the table the query's columns, with those named for partitioning apart. */
void ddl_fill_from_query(Ddl *ddl, Table *table, const QuerySchema *schema,
                         AstList partition_names);
/* Makes the bound query, if there is one, the statement's write. */
void ddl_write_query(Ddl *ddl, const Table *table, Statement *bound);

/* One for each kind of statement. */
void ddl_create_table(Ddl *ddl, const AstCreateTable *create);
void ddl_create_view(Ddl *ddl, const AstCreateView *create);
void ddl_drop_table(Ddl *ddl, const AstDrop *drop);
void ddl_alter_table(Ddl *ddl, const AstAlter *statement);
void ddl_alter_view_query(Ddl *ddl, const AstAlter *alter);
void ddl_alter_materialized_view(Ddl *ddl, const AstAlter *alter, AstSimpleAction action);
void ddl_create_database(Ddl *ddl, const AstCreateDatabase *create);
void ddl_alter_database(Ddl *ddl, const AstAlter *alter);
void ddl_drop_database(Ddl *ddl, const AstDrop *drop);
void ddl_use(Ddl *ddl, const AstUse *use);
void ddl_create_function(Ddl *ddl, const AstCreateFunction *create);
void ddl_create_macro(Ddl *ddl, const AstCreateMacro *create);
void ddl_drop_function(Ddl *ddl, const AstDrop *drop);
void ddl_load(Ddl *ddl, const AstLoad *load);
void ddl_export(Ddl *ddl, const AstExport *export);
void ddl_import(Ddl *ddl, const AstImport *import);
void ddl_truncate(Ddl *ddl, const AstTruncate *truncate);
void ddl_analyze(Ddl *ddl, const AstAnalyze *analyze);
void ddl_msck(Ddl *ddl, const AstMsck *msck);
void ddl_show(Ddl *ddl, const AstShow *show);
void ddl_describe(Ddl *ddl, const AstDescribe *describe);
/* These take several kinds, and say whether the statement was one of theirs. */
bool ddl_security(Ddl *ddl, const Ast *statement);
bool ddl_workload(Ddl *ddl, const Ast *statement);
bool ddl_administration(Ddl *ddl, const Ast *statement);

/* partitions.c */

/* Binds the clause into the result's spec. */
bool ddl_bind_spec(Ddl *ddl, const Table *table, const AstPartition *clause);
/* Puts the partitions that the result's spec matches into the result. False if there are none,
 * which is reported unless the catalog cannot know. */
bool ddl_find_partitions(Ddl *ddl, const Table *table, DiagCode code, bool at_compile_time);
bool ddl_need_full_spec(Ddl *ddl, const Table *table, DiagCode code);
/* The partitions that a clause with comparisons selects. */
bool ddl_filter_partitions(Ddl *ddl, const Table *table, const AstPartition *clause,
                           Partitions *selected, bool *is_certain);
void ddl_check_partition_values(Ddl *ddl, const PartitionSpec *spec, bool checks_reserved);
/* Adds the partition unless it exists; if a value is missing or unknown, opens the list. */
void ddl_ensure_partition(Ctx *cx, CatalogChange *change, const Table *table, StrVec values);
