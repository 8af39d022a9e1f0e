/* The tables of a FROM clause, and the names of their columns. */
#pragma once

#include "analyzer/plan/statement.h"

typedef struct Relation {
    Name alias; /* absent if it has none */
    Span span;
    const PlanScan *scan;  /* a table's columns are its scan's */
    OutputColumns columns; /* any other relation lists them */
    const Map *index;      /* of a long list */
    Map repeated;          /* the names that several columns have, of which the first is found */
    bool is_open;
} Relation;

/* A LEFT SEMI JOIN, and its right side, whose columns are gone once its ON has been read. */
typedef struct SemiJoin {
    Relation relation;
    const PlanJoin *join;
} SemiJoin;

typedef struct Scope {
    VEC(Relation) relations;
    VEC(SemiJoin) semi_joins;
    OutputColumns
        merged; /* the columns of the last join's USING, which `*` gives once, and first */
    ColSet merged_sources;
} Scope;

Relation relation_of_scan(const PlanScan *scan);
Relation relation_of_rows(Ctx *cx, Name alias, Span span, OutputColumns columns);

/* The listed or virtual column of that name, or zero. */
ColumnId relation_find(const Ctx *cx, const Relation *relation, Name name);
/* Adds its columns. */
void relation_list(Ctx *cx, const Relation *relation, Span span, OutputColumns *columns);
/* Adds the `*` columns that may hold an unlisted one. */
void relation_add_rest(Ctx *cx, const Relation *relation, Span span, Exprs *holders);

const Relation *scope_find_relation(const Scope *scope, Name alias);
const SemiJoin *scope_find_semi_join(const Scope *scope, Name alias);
/* What `alias.*` gives, or with no alias `*`. A column of USING belongs to one side only. */
OutputColumns scope_list(Ctx *cx, const Scope *scope, Name alias, Span span);
