/* The interval that comparisons with constants leave a column. */
#pragma once

#include "analyzer/catalog/partition_summary.h"
#include "analyzer/plan/expr.h"

/* A bound with no value is open. */
typedef struct RangeBound {
    const Expr *value;
    bool inclusive;
} RangeBound;

typedef struct ColumnRange {
    const Expr *column;
    RangeBound low, high;
} ColumnRange;

/* Reads `column op constant` or BETWEEN, where the constants have the column's own type. */
bool range_of(const Expr *predicate, ColumnRange *range);
/* Whether no row can satisfy them all: x > 5 AND x < 3, or x IS NULL AND x > 5. */
bool ranges_contradict(Ctx *cx, Exprs conjuncts);
/* A range that holds the column's value in every row that passes. */
ValueRange range_around(Ctx *cx, const Expr *predicate, ColumnId column);
