/* Expressions as SQL, with only the parentheses that they need. */
#pragma once

#include "analyzer/plan/plan.h"

typedef struct ExprPrinter {
    Ctx *cx;
    Buf *out;
    void (*write_column)(const struct ExprPrinter *printer, ColumnId id);
    void *data;
    bool shortens; /* long lists end in "… 90 more", and implicit casts are left out */
    bool must_run; /* it is for Hive to run, not only for people to read */
    bool brackets; /* every operator is in parentheses, as in Hive's EXPLAIN */
} ExprPrinter;

void print_expr(const ExprPrinter *printer, const Expr *expr);
/* With commas between. */
void print_exprs(const ExprPrinter *printer, Exprs exprs);
/* With AND between. */
void print_conjuncts(const ExprPrinter *printer, Exprs conjuncts);
/* NULLS FIRST or LAST appears only where it is not this Hive's default. */
void print_sort_keys(const ExprPrinter *printer, SortKeys keys);
void print_aggregate(const ExprPrinter *printer, const AggregateCall *call);
void print_frame(Buf *out, WindowFrame frame);
/* Whether the call's frame is another than it would have with none written. */
bool has_own_frame(const PlanWindow *window, const WindowCall *call);
