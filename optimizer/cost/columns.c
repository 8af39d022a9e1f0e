/* What is known or assumed of tables and columns. */
#include <math.h>

#include "analyzer/catalog/partition_summary.h"
#include "optimizer/cost/estimate.h"

/* A table whose partitions are not listed is taken to hold a year of days. */
#define ASSUMED_PARTITIONS 365.0

static double type_width(const Type *type)
{
    enum { ASSUMED_TEXT_BYTES = 20, ASSUMED_ITEMS = 10 };
    static const double WIDTHS[TYPE_STRING] = {8, 1, 1, 1, 2, 4, 8, 12, 4, 8};
    if (type->kind < TYPE_STRING)
        return WIDTHS[type->kind];
    if (type->storage == STORAGE_STRING)
        return type->length ? fmin(type->length, ASSUMED_TEXT_BYTES) : ASSUMED_TEXT_BYTES;
    if (type_is_primitive(type))
        return type->kind == TYPE_DATE ? 4 : 12;
    double width = 0;
    for (uint32_t i = 0; i < type->field_count; i++)
        width += type_width(type->fields[i].type);
    return type->kind == TYPE_ARRAY || type->kind == TYPE_MAP ? width * ASSUMED_ITEMS : width;
}

static double row_width(const Table *table)
{
    double width = table->columns.count ? 0 : 100;
    VEC_FOREACH (column, table->columns)
        width += type_width(column->type);
    return width;
}

/* Negative if nothing tells. */
static double rows_in(const Table *table, PartitionTotals totals)
{
    if (!totals.with_bytes)
        return totals.with_rows ? totals.rows : -1;
    return totals.rows + fmax((double)totals.with_bytes, totals.bytes / row_width(table));
}

static double rows_from(const Table *table, BasicStats stats)
{
    PartitionTotals totals = {0};
    partition_totals_add(&totals, stats, 1);
    return rows_in(table, totals);
}

static Estimate rows_of_partitions(const Table *table, PartitionTotals totals)
{
    double count = (double)totals.count, counted = (double)(totals.with_rows + totals.with_bytes);
    if (counted || !count)
        return (Estimate){counted ? rows_in(table, totals) * count / counted : 0, false};
    double rows = rows_from(table, table->stats);
    return (Estimate){(rows > 0 ? rows : ASSUMED_ROWS) * count / table_partition_count(table),
                      rows <= 0};
}

/* Where the table may have more partitions than it lists, those listed stand for it only if they
 * have been measured: a script that adds one partition says nothing of the others. */
static bool can_judge_by(const Table *table, PartitionTotals totals)
{
    return table->partitions_open ? totals.measured : table_partition_count(table);
}

static PartitionTotals totals_of_scan(const PlanScan *scan)
{
    if (scan->partitions->known.count == table_partition_count(scan->table))
        return table_partition_totals(scan->table);
    PartitionTotals totals = {0};
    VEC_FOREACH (partition, scan->partitions->known)
        partition_totals_add(&totals, (*partition)->stats, 1);
    return totals;
}

static bool lists_partitions(const PlanScan *scan)
{
    return scan->partitions && !(scan->table->partitions_open && scan->partitions->uncertain) &&
           can_judge_by(scan->table, totals_of_scan(scan));
}

static Estimate rows_of_table(const Table *table)
{
    PartitionTotals all = table_partition_totals(table);
    if (table->stats.rows <= 0 && can_judge_by(table, all))
        return rows_of_partitions(table, all);
    double rows = rows_from(table, table->stats);
    return rows >= 0 && (rows > 0 || !table->partition_columns.count)
               ? (Estimate){rows, false}
               : (Estimate){ASSUMED_ROWS, true};
}

static double sampled_share(const PlanScan *scan, double rows)
{
    const ScanSample *sample = scan->sample;
    if (!sample || rows <= 0)
        return 1;
    if (sample->kind == SAMPLE_PERCENT)
        return sample->amount / 100;
    return fmin(1, sample->amount /
                       (sample->kind == SAMPLE_ROWS ? rows : rows * row_width(scan->table)));
}

Estimate estimate_scan(Ctx *cx, const PlanScan *scan)
{
    Estimate result = lists_partitions(scan) ? rows_of_partitions(scan->table, totals_of_scan(scan))
                                             : rows_of_table(scan->table);
    if (scan->partitions && scan->partitions->filter && !lists_partitions(scan))
        result.rows *= predicate_selectivity(cx, scan->partitions->filter);
    result.rows *= sampled_share(scan, result.rows);
    return result;
}

bool is_applied_by_pruning(Ctx *cx, const PlanScan *scan, const Expr *conjunct)
{
    if (!scan->partitions || conjunct->varies ||
        !colset_is_subset(conjunct->columns, scan_partition_columns(cx, scan)))
        return false;
    return !lists_partitions(scan) || !(conjunct->has_opaque || conjunct->is_late);
}

double estimate_scan_bytes(Ctx *cx, const PlanScan *scan)
{
    const Table *table = scan->table;
    BasicStats stats = table->stats;
    if (lists_partitions(scan) && scan->partitions->known.count)
        stats = scan->partitions->known.items[0]->stats;
    double rows = rows_from(table, stats);
    double width =
        stats.file_bytes > 0 && rows > 0 ? (double)stats.file_bytes / rows : row_width(table);
    return estimate_rows(cx, &scan->base) * width;
}

static void apply_statistics(ColumnEstimate *column, const ColumnStats *stats, const Type *type)
{
    column->from_statistics = stats->distinct >= 0;
    if (stats->distinct >= 0)
        column->domain = fmax(1, (double)stats->distinct);
    if (stats->nulls >= 0 && column->source_rows > 0)
        column->null_share = fmin(1, (double)stats->nulls / column->source_rows);
    if (stats->average_length >= 0 && type->storage == STORAGE_STRING)
        column->width = fmax(1, stats->average_length);
    column->has_range = stats->has_range;
    column->low = stats->low;
    column->high = stats->high;
}

static double distinct_partition_values(const Table *table, uint32_t index)
{
    if (!can_judge_by(table, table_partition_totals(table)))
        return index ? 24 : ASSUMED_PARTITIONS;
    return table_distinct_partition_values(table, index);
}

/* A scan's columns ask its first, so that a wide table's row is measured once. */
static double source_rows(Ctx *cx, ColumnId id, const ColumnInfo *info)
{
    if (info->position && id > info->position) {
        const ColumnInfo *first = column_info(cx, id - info->position);
        if (first->table == info->table && !first->position)
            return estimate_column(cx, id - info->position)->source_rows;
    }
    return fmax(1, rows_of_table(info->table).rows);
}

static void describe_table_column(const ColumnInfo *info, ColumnEstimate *column)
{
    const Table *table = info->table;
    /* Like Hive, take a fifth of the values to be distinct. */
    column->domain = fmax(1, column->source_rows / 5);
    if (info->position >= table_column_count(table))
        return;
    const ColumnStats *stats = table_column_stats(table, info->name);
    if (stats)
        apply_statistics(column, stats, info->type);
    else if (info->position >= table->columns.count)
        column->domain = distinct_partition_values(table, info->position - table->columns.count);
    const Constraint *key = table->constraints.count
                                ? table_column_constraint(table, info->name, CONSTRAINT_PRIMARY_KEY)
                                : NULL;
    if (key && key->columns.count == 1)
        column->domain = column->source_rows;
}

ColumnEstimate *estimate_column(Ctx *cx, ColumnId id)
{
    ColumnInfo *info = column_info(cx, id);
    if (info->estimate)
        return info->estimate;
    ColumnEstimate *column = info->estimate = NEW(cx, ColumnEstimate);
    *column = (ColumnEstimate){
        .domain = ASSUMED_ROWS, .source_rows = ASSUMED_ROWS, .width = type_width(info->type)};
    if (info->table) {
        column->source_rows = source_rows(cx, id, info);
        describe_table_column(info, column);
    }
    if (info->type->kind == TYPE_BOOLEAN)
        column->domain = 2;
    column->distinct = column->domain;
    return column;
}

ColumnEstimate estimate_value(Ctx *cx, const Expr *value)
{
    while (value->kind == EXPR_CAST && value->args[0]->kind == EXPR_COLUMN &&
           type_is_numeric(value->type) && type_is_numeric(value->args[0]->type))
        value = value->args[0];
    if (value->kind == EXPR_COLUMN)
        return *estimate_column(cx, value->column);
    ColumnEstimate result = {.domain = 1,
                             .distinct = 1,
                             .source_rows = 1,
                             .width = type_width(value->type),
                             .from_statistics = true};
    if (value->kind == EXPR_CONSTANT && value->type->storage == STORAGE_STRING &&
        !value->value->is_null)
        result.width = fmax(1, (double)value->value->string.length);
    COLSET_FOREACH (id, value->columns) {
        const ColumnEstimate *column = estimate_column(cx, id);
        result.domain = fmax(result.domain, column->domain);
        result.distinct = fmax(result.distinct, column->distinct);
        result.source_rows = fmax(result.source_rows, column->source_rows);
        result.from_statistics &= column->from_statistics;
    }
    if (value->varies || value->type->kind == TYPE_BOOLEAN)
        result.domain = result.distinct = value->varies ? ASSUMED_ROWS : 2;
    return result;
}

double estimate_width(Ctx *cx, ColSet columns)
{
    double width = 0;
    COLSET_FOREACH (id, columns)
        width += estimate_column(cx, id)->width;
    return width;
}
