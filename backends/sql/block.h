/* SELECT blocks under construction. An operator adds a clause to the block of its input if SQL's
 * order of clauses allows; otherwise that block becomes a CTE, and a new one reads it. */
#pragma once

#include "ast/base/map.h"
#include "backends/explain/expr_text.h"
#include "optimizer/physical/physical.h"

typedef enum { AT_FROM, AT_GROUP_BY, AT_WINDOW, AT_ORDER_BY, AT_LIMIT } LastClause;

typedef struct SqlBlock {
    Buf from;
    StrVec where, having;
    Str group_by, limit;
    const PlanSort *sort;
    LastClause last;
    bool is_one_table;
    bool has_lateral_view;
    ColSet output;
    ColSet computed; /* columns whose text is an expression, which must not be repeated */
    ColSet sorted_by;
} SqlBlock;

typedef struct Emitter {
    Ctx *cx;
    Buf ctes;
    ColumnMap texts, names; /* a Str for each: how the current block says it, and its own name */
    Map taken_names, taken_aliases;
    ColumnMap shared_names; /* by SharedPlan.index, plus one */
    uint32_t joins;
    bool has_lateral_view;
    const char *obstacle; /* why the plan cannot be said in HiveQL */
} Emitter;

/* A name like the given one that nothing in the map has yet; quoted if need be. */
Str unique_name(Emitter *emitter, Map *taken, Str like);
Str column_name(Emitter *emitter, ColumnId id);
Str column_text(const Emitter *emitter, ColumnId id);
void set_column_text(Emitter *emitter, ColumnId id, Str text);

ExprPrinter sql_printer(Emitter *emitter, Buf *out);
Str expr_sql(Emitter *emitter, const Expr *expr);
void add_conditions(Emitter *emitter, StrVec *list, const Expr *predicate);
void write_conditions(Buf *out, const char *keyword, StrVec conditions);
void write_table_name(Ctx *cx, Buf *out, const Table *table);

SqlBlock block_from(Emitter *emitter, Str source, ColSet output);
/* The block as a SELECT. `names` has a name, or an absent one, for each column. False if it is
 * sorted by a column that has no name there, which only the cost-based optimizer accepts. */
bool block_write(Emitter *emitter, Buf *out, const SqlBlock *block, ColumnIds columns,
                 StrVec names);
/* Adds a CTE, with the query indented, and returns its name. */
Str add_cte(Emitter *emitter, Str like, Str query);
Str block_as_cte(Emitter *emitter, const SqlBlock *block, Str like);
SqlBlock block_over_cte(Emitter *emitter, Str name, ColSet columns);
/* Makes the block a CTE, and replaces it with one that reads that. */
void block_nest(Emitter *emitter, SqlBlock *block);
/* Adds a computed column to a block that is about to be nested. */
ColumnId block_add_helper(Emitter *emitter, SqlBlock *block, const char *name, Str text);

SqlBlock block_of_operator(Emitter *emitter, const Operator *op);
