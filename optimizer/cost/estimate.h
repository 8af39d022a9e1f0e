/* How many rows a plan gives, and what its columns hold. Estimates come from table and column
 * statistics, with defaults where there are none. They are meant for plans whose filters have been
 * pushed down, and are kept in the nodes. */
#pragma once

#include "analyzer/plan/statement.h"

/* What a table without statistics is taken to hold: too much to broadcast. */
#define ASSUMED_ROWS 1e7

typedef struct Estimate {
    double rows;
    bool assumed; /* some table beneath has no row count */
} Estimate;

typedef struct ColumnEstimate {
    double domain;      /* distinct values where the column is made */
    double distinct;    /* those that the filters on it leave */
    double source_rows; /* the rows where it is made */
    double null_share;
    double width; /* in bytes */
    bool has_range, from_statistics;
    double low, high;
} ColumnEstimate;

const Estimate *estimate(Ctx *cx, const Plan *plan);

static inline double estimate_rows(Ctx *cx, const Plan *plan)
{
    return estimate(cx, plan)->rows;
}

/* These need the plan that makes the columns to have been estimated. */
ColumnEstimate *estimate_column(Ctx *cx, ColumnId id);
ColumnEstimate estimate_value(Ctx *cx, const Expr *value);
double estimate_width(Ctx *cx, ColSet columns);

/* The share of rows that a predicate keeps. */
double predicate_selectivity(Ctx *cx, const Expr *predicate);
/* Notes what a filter's conjunct leaves of the column that it tests. */
void narrow_column(Ctx *cx, const Expr *conjunct);

/* The share of all pairs of rows that agree on the keys. */
double key_selectivity(Ctx *cx, JoinKeys keys, double left_rows, double right_rows);
/* The same for a conjunct of a join that is no key. */
double residual_selectivity(Ctx *cx, const Expr *conjunct);

/* The rows and the bytes on disk of the partitions that a scan reads. */
Estimate estimate_scan(Ctx *cx, const PlanScan *scan);
double estimate_scan_bytes(Ctx *cx, const PlanScan *scan);
/* Whether pruning has already accounted for a conjunct of the filter above the scan. */
bool is_applied_by_pruning(Ctx *cx, const PlanScan *scan, const Expr *conjunct);
