/* Decide which partitions a scan reads.
 *
 *   Filter(dt = '2024-01-31' AND x > 1, Scan(t))  =>  the same, with one partition in the scan
 *
 * What the filter implies about the partition columns is evaluated on each partition near its
 * ranges. A part that is not known yet, such as a variable with no value or current_date, keeps
 * them all. */
#include "analyzer/catalog/partition_spec.h"
#include "analyzer/plan/evaluate.h"
#include "optimizer/rules/ranges.h"
#include "optimizer/rules/rule.h"
#include "optimizer/rules/simplify.h"

typedef struct {
    const Table *table;
    Str default_name;
    Eval eval;
    RowProgram *program;
    Value *row;
} Matcher;

static bool matches_as(Matcher *matcher, const Partition *partition, bool default_is_null)
{
    for (uint32_t i = 0; i < partition->values.count; i++) {
        Str text = partition->values.items[i];
        bool is_null = default_is_null && str_equal(text, matcher->default_name);
        const Type *type = matcher->table->partition_columns.items[i].type;
        matcher->row[i] = is_null ? NULL_VALUE : value_parse(type, text, NULL);
    }
    matcher->eval.error = NULL;
    return value_is_true(row_program_run(matcher->program, matcher->row)) || matcher->eval.error;
}

/* The default partition holds NULLs, and can also be asked for by its name. */
static bool matches(Matcher *matcher, const Partition *partition)
{
    bool has_default = false;
    VEC_FOREACH (text, partition->values) {
        if (text_has_placeholder(*text))
            return true;
        has_default |= str_equal(*text, matcher->default_name);
    }
    return matches_as(matcher, partition, false) ||
           (has_default && matches_as(matcher, partition, true));
}

static Partitions matching_partitions(Ctx *cx, const PlanScan *scan, const Expr *filter)
{
    if (!filter || !table_partition_count(scan->table))
        return table_partitions(cx->arena, scan->table);
    Matcher matcher = {.table = scan->table, .default_name = default_partition_name(cx)};
    eval_init(&matcher.eval, cx);
    ColumnId first = scan->first_column + scan->table->columns.count;
    matcher.program = row_program_new(cx, &matcher.eval, filter, first);
    matcher.row = NEW_ARRAY(cx, Value, scan->table->partition_columns.count);
    ValueRange *ranges = partition_ranges_new(cx->arena, scan->table);
    for (uint32_t i = 0; i < scan->table->partition_columns.count; i++)
        ranges[i] = range_around(cx, filter, first + i);
    OverlayEntries near = table_partitions_near(cx->arena, scan->table, ranges), kept = {0};
    VEC_FOREACH (entry, near)
        if (matches(&matcher, entry->value))
            vec_push(cx->arena, &kept, *entry);
    overlay_sort(kept);
    return partitions_of_entries(cx->arena, kept);
}

static const Plan *prune(Ctx *cx, const PlanScan *scan, const Expr *predicate)
{
    if (!scan->table->partition_columns.count)
        return &scan->base;
    ColSet columns = scan_partition_columns(cx, scan);
    ScanPartitions *partitions = NEW(cx, ScanPartitions);
    partitions->predicate = predicate;
    partitions->filter = predicate ? implied_for(cx, predicate, columns, false) : NULL;
    const Expr *known =
        partitions->filter ? implied_for(cx, partitions->filter, columns, true) : NULL;
    partitions->uncertain = known != partitions->filter;
    partitions->known = matching_partitions(cx, scan, known);
    PlanScan pruned = *scan;
    pruned.partitions = partitions;
    return plan_leaf(cx, &pruned);
}

const Plan *rule_prune_partitions(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    const PlanFilter *filter = plan_as_filter(plan);
    if (filter && plan_input(plan)->kind == PLAN_SCAN)
        return plan_with_input(cx, plan,
                               prune(cx, plan_as_scan(plan_input(plan)), filter->predicate));
    if (plan->kind == PLAN_SCAN)
        return prune(cx, plan_as_scan(plan), NULL);
    return rewrite_inputs(optimizer, plan, rule_prune_partitions);
}
