/* Tables, views and partitions as the catalog holds them. Readers treat all of it as immutable; a
 * pointer is good until the end of the statement. */
#pragma once

#include "analyzer/catalog/overlay.h"
#include "ast/base/ctx.h"

typedef struct Type Type;

typedef struct Property {
    Str key, value;
} Property;
typedef VEC(Property) Properties;

/* Absent if there is no such key. */
Str properties_get(Properties properties, const char *key);
bool properties_is_true(Properties properties, const char *key);
/* These leave the vector that they were given as it was. */
Properties properties_with(Arena *arena, Properties properties, const char *key, Str value);
Properties properties_merge(Arena *arena, Properties properties, Properties changes);
Properties properties_without(Arena *arena, Properties properties, Str key);

/* Where something was defined. No path: nowhere. */
typedef struct Origin {
    const char *path;
    uint32_t line, column;
} Origin;

typedef struct TableColumn {
    Name name;
    const Type *type;
    Str comment;
} TableColumn;
typedef VEC(TableColumn) TableColumns;

/* In their names, types and order. */
bool table_columns_equal(TableColumns a, TableColumns b);

#define STATISTIC_UNKNOWN (-1)

/* Of a table or a partition. Each is STATISTIC_UNKNOWN or a count. */
typedef struct BasicStats {
    int64_t rows, raw_bytes, file_bytes, files;
} BasicStats;
#define BASIC_STATS_UNKNOWN ((BasicStats){-1, -1, -1, -1})

typedef struct ColumnStats {
    int64_t distinct, nulls, trues, falses, max_length; /* or STATISTIC_UNKNOWN */
    double average_length;                              /* likewise */
    bool has_range;
    double low, high;        /* dates in days and timestamps in seconds since 1970 */
    Str low_text, high_text; /* exactly, as Hive prints them */
} ColumnStats;
#define COLUMN_STATS_UNKNOWN ((ColumnStats){-1, -1, -1, -1, -1, .average_length = -1})

typedef enum {
    FORMAT_TEXT,
    FORMAT_SEQUENCEFILE,
    FORMAT_RCFILE,
    FORMAT_ORC,
    FORMAT_PARQUET,
    FORMAT_AVRO,
    FORMAT_OTHER, /* classes that hqlc does not know, or a storage handler */
} FileFormat;

typedef struct TableStorage {
    FileFormat format;
    Str input_format, output_format, serde; /* Java class names */
    Properties serde_properties;            /* ROW FORMAT DELIMITED is here, as in Hive */
    Str location;                           /* absent: the default place in the warehouse */
} TableStorage;

typedef struct SortColumn {
    Name name;
    bool descending;
} SortColumn;

typedef struct Buckets {
    int32_t count; /* 0: not bucketed */
    NameVec columns;
    VEC(SortColumn) sorted_by;
} Buckets;

typedef struct Skew {
    NameVec columns;
    VEC(StrVec) values;
    bool as_directories;
} Skew;

typedef enum {
    CONSTRAINT_PRIMARY_KEY,
    CONSTRAINT_FOREIGN_KEY,
    CONSTRAINT_UNIQUE,
    CONSTRAINT_NOT_NULL,
    CONSTRAINT_DEFAULT,
    CONSTRAINT_CHECK,
} ConstraintKind;

typedef struct Constraint {
    ConstraintKind kind;
    Name name;
    NameVec columns;
    bool enabled, validated, rely;
    Str expression; /* the SQL text of a DEFAULT or a CHECK */
    Name parent_database, parent_table;
    NameVec parent_columns;
} Constraint;
typedef VEC(Constraint) Constraints;

/* The value that stands for NULL, unless hive.exec.default.partition.name says otherwise. */
#define DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

typedef struct Partition {
    Str name;                    /* as Hive escapes it: "dt=2024-01-31/hr=07" */
    StrVec values;               /* one for each partition column */
    const TableStorage *storage; /* as when it was made; its location is the table's then */
    Str location;                /* absent: under the table's folder */
    TableColumns columns;        /* as when it was made, or last cascaded to */
    Properties properties;
    BasicStats stats;
    Overlay column_stats;
    bool archived;
    struct Holding *held_columns; /* see keep.h */
    const struct Catalog *writer; /* the only catalog that may change it in place */
} Partition;
typedef VEC(const Partition *) Partitions;

typedef enum { TABLE_MANAGED, TABLE_EXTERNAL, TABLE_VIEW, TABLE_MATERIALIZED_VIEW } TableKind;
typedef enum { ACID_NONE, ACID_INSERT_ONLY, ACID_FULL } AcidKind;

typedef struct Table {
    Name database, name;
    Name full_name; /* "database.name" */
    TableKind kind;
    AcidKind acid;
    bool temporary;
    Str storage_handler; /* present for a non-native table */

    /* What is not known. An open table may have more columns than it lists. */
    bool open;
    bool undefined;       /* nothing at all is known: not its kind, not whether it is partitioned */
    bool partitions_open; /* it may have more partitions than it lists */
    bool presumed;        /* another script defines it, which may not have run yet */

    TableColumns columns; /* as queries see them, without the partition columns */
    TableColumns partition_columns;
    const Map *column_index;
    Buckets buckets;
    Skew skew;
    Constraints constraints;
    const TableStorage *storage;
    Properties properties; /* the comment is among them */
    Str fetched_schema;    /* what was at avro.schema.url, if that could be read */
    Str owner;
    Origin origin;

    /* A view or a materialized view. Its columns are the query's, by position, the partition
     * columns last. */
    Str view_text;      /* the query, after variable substitution */
    Name view_database; /* where the query's bare table names are looked up */
    NameVec view_reads; /* the full names of what the query reads */
    NameVec view_stars; /* for each column, the one that a `*` gave it, or ""; none without a `*` */
    bool rewrite_enabled;

    int64_t last_write_id; /* of a transactional table in a warehouse */
    BasicStats stats;
    Overlay column_stats; /* read these two through the functions below */
    Overlay partitions;
    struct Holding *held_columns, *held_constraints, *held_properties; /* see keep.h */
    const struct Catalog *writer; /* the only catalog that may change it in place */
} Table;

static inline bool table_is_view(const Table *table)
{
    return table->kind == TABLE_VIEW;
}

/* Positions count the columns and then the partition columns. */
static inline uint32_t table_column_count(const Table *table)
{
    return table->columns.count + table->partition_columns.count;
}

static inline const TableColumn *table_column(const Table *table, uint32_t position)
{
    return position < table->columns.count
               ? &table->columns.items[position]
               : &table->partition_columns.items[position - table->columns.count];
}

/* The position, or -1. Takes constant time. */
int32_t table_find_column(const Table *table, Name name);
/* The same, but not for a partition column. */
int32_t table_find_data_column(const Table *table, Name name);
/* Must follow any change to a draft's columns. */
void table_index_columns(Arena *arena, Table *table);

/* NULL if none were gathered. */
const ColumnStats *table_column_stats(const Table *table, Name column);
const ColumnStats *partition_column_stats(const Partition *partition, Name column);
/* The column's constraint of that kind, or NULL. */
const Constraint *table_column_constraint(const Table *table, Name column, ConstraintKind kind);
/* 1 or 2: which hash function fills the buckets. */
int table_bucketing_version(const Table *table);

static inline uint32_t table_partition_count(const Table *table)
{
    return table->partitions.count;
}

/* The known partitions in order of their names. */
Partitions table_partitions(Arena *arena, const Table *table);
/* For entries of a table's `partitions`, in their order. */
Partitions partitions_of_entries(Arena *arena, OverlayEntries entries);
const Partition *table_find_partition(const Table *table, Str name);
/* The name for values of the first `values.count` partition columns. */
Str partition_name(Arena *arena, const Table *table, StrVec values);
/* Undoes the escaping of one key or value of a name. */
Str partition_unescape(Arena *arena, Str text);
/* A partition that takes after its table and is not in the catalog yet. */
Partition *partition_new(Arena *arena, const Table *table, StrVec values);
