/* PARTITION (...) clauses, checked against their table. */
#pragma once

#include "analyzer/catalog/partition_summary.h"
#include "ast/ast.h"

typedef struct PartitionSpec {
    StrVec values;    /* one for each partition column; absent where the clause gives none */
    uint32_t named;   /* how many columns the clause names */
    uint32_t given;   /* how many of them have a value */
    bool has_unknown; /* a value, or the table's partitioning, is not known before the run */
    Span span;
} PartitionSpec;

/* Reports columns that do not partition the table, and values that do not fit their column (error
 * 10248). Values come back as Hive stores them: hr=07 on an INT column is "7". A NULL clause gives
 * a spec without values. */
bool partition_spec_bind(Ctx *cx, const Table *table, const AstPartition *clause,
                         PartitionSpec *spec);

static inline bool partition_spec_is_full(const PartitionSpec *spec)
{
    return spec->given == spec->values.count;
}

/* Whether the given values are those of the first columns. */
bool partition_spec_is_prefix(const PartitionSpec *spec);
/* The known partitions that have the given values, in order of their names. */
Partitions partition_spec_matches(Ctx *cx, const Table *table, const PartitionSpec *spec);
/* The same, but it may leave out those beyond the ranges, which it narrows. */
Partitions partition_spec_matches_near(Ctx *cx, const Table *table, const PartitionSpec *spec,
                                       ValueRange *ranges);

/* The position among the partition columns, or -1 after a report. */
int32_t partition_column_resolve(Ctx *cx, const Table *table, const AstName *column);
/* The text of a constant in a clause, before any conversion; absent if it is not known yet. */
Str partition_constant_text(const Ast *constant);
/* A constant as the column's stored value: with a placeholder in it if it is not known yet, absent
 * after a report. */
Str partition_value_bind(Ctx *cx, const TableColumn *column, const Ast *constant);
/* The stored form of a value that is not NULL. */
Str partition_value_print(Arena *arena, const Type *type, Value value);
/* The text as a value of the type would print; absent if it is none. */
Str partition_value_convert(Ctx *cx, const Type *type, Str text);
/* Orders two values by the type's order. */
int partition_value_compare(const Type *type, Str a, Str b);
Str default_partition_name(const Ctx *cx);
