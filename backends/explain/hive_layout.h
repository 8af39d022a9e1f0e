/* Plans in the layout of Hive's EXPLAIN, with the operator names that its users know. */
#pragma once

#include "backends/explain/expr_text.h"
#include "optimizer/physical/physical.h"

/* STAGE DEPENDENCIES and STAGE PLANS. `extended` adds the partitions that each scan reads. */
void hive_write_stages(Ctx *cx, Buf *out, const Physical *physical, bool extended);

/* What hive_stages.c and hive_operators.c share. */
typedef struct HiveWriter {
    Ctx *cx;
    Buf *out;
    Buf line;
    ExprPrinter printer;
    unsigned indent;
    bool extended, is_fetch;
} HiveWriter;

/* Adds an indented line. */
void hive_line(HiveWriter *writer, const char *format, ...) PRINTF_LIKE(2, 3);
/* The operators of one vertex, from where its rows come in to `last`, each further indented. */
void hive_write_operators(HiveWriter *writer, const Operator *last);
void hive_write_table(HiveWriter *writer, const Table *table);
