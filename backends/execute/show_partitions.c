/* SHOW PARTITIONS, with its WHERE, ORDER BY and LIMIT. */
#include <stdlib.h>

#include "analyzer/catalog/setting_table.h"
#include "analyzer/plan/evaluate.h"
#include "backends/execute/work.h"

static int compare_partitions(const void *left, const void *right, void *data)
{
    const Work *work = data;
    const Table *table = work->ddl->table;
    const Partition *a = *(const Partition *const *)left, *b = *(const Partition *const *)right;
    const Ast *statement =
        work->outcome->explain ? work->outcome->explain->statement : work->outcome->statement;
    AST_FOREACH (AstOrderItem, item, AST_TO(AstShow, statement)->order_by) {
        uint32_t at = (uint32_t)table_find_column(table, AST_TO(AstIdentifier, item->value)->name) -
                      table->columns.count;
        Str x = a->values.items[at], y = b->values.items[at],
            null = default_partition_name(work->cx);
        int order = str_equal(x, null) - str_equal(y, null);
        if (!order)
            order = partition_value_compare(table->partition_columns.items[at].type, x, y);
        if (order)
            return item->direction == DIRECTION_DESC ? -order : order;
    }
    return str_compare(a->name, b->name);
}

static Partitions filter_partitions(Work *work, Partitions partitions)
{
    Ctx *cx = work->cx;
    TableColumns columns = work->ddl->table->partition_columns;
    Eval eval;
    eval_init(&eval, cx);
    RowProgram *filter =
        row_program_new(cx, &eval, work->ddl->filter, work->ddl->first_filter_column);
    Value *row = NEW_ARRAY(cx, Value, columns.count);
    Partitions kept = {0};
    VEC_FOREACH (partition, partitions) {
        for (uint32_t i = 0; i < columns.count; i++)
            row[i] = value_parse(columns.items[i].type, (*partition)->values.items[i], NULL);
        if (value_is_true(row_program_run(filter, row)))
            vec_push(cx->arena, &kept, *partition);
    }
    if (eval.error)
        diag_report(cx, DIAG_COMMAND_FAILED, work->span, "%s", eval.error);
    return kept;
}

void show_partitions(Work *work, const AstShow *show)
{
    const DdlResult *ddl = work->ddl;
    Partitions partitions = partition_spec_matches(work->cx, ddl->table, &ddl->spec);
    if (ddl->filter)
        partitions = filter_partitions(work, partitions);
    if (show->order_by.count && partitions.count)
        qsort_r(partitions.items, partitions.count, sizeof *partitions.items, compare_partitions,
                work);
    int64_t limit;
    if (show->limit && ast_integer(show->limit, &limit) && limit < partitions.count)
        partitions.count = (uint32_t)limit;
    if (wants_json(work)) {
        show_partitions_as_json(work, ddl->table, partitions);
        return;
    }
    result_begin_text(work, "partition");
    VEC_FOREACH (partition, partitions)
        result_row(work, (Str[]){setting_bool(work->cx, SETTING_HIVE_DECODE_PARTITION_NAME)
                                     ? partition_unescape(work->cx->arena, (*partition)->name)
                                     : (*partition)->name});
}
