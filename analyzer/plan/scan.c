/* The columns of a scan: the table's own, then the virtual ones. */
#include "analyzer/plan/plan.h"

static const char *const VIRTUAL_NAMES[VIRTUAL_COUNT] = {
    "*",
    "input__file__name",
    "block__offset__inside__file",
    "row__offset__inside__block",
    "raw__data__size",
    "row__id",
    "row__is__deleted",
};

static const Type *virtual_type(Ctx *cx, VirtualColumn column)
{
    static const Type *const TYPES[VIRTUAL_COUNT] = {
        T_UNKNOWN, T_STRING, T_BIGINT, T_BIGINT, T_BIGINT, T_UNKNOWN, T_BOOLEAN,
    };
    if (column != VIRTUAL_ROW_ID)
        return TYPES[column];
    if (!cx->columns->row_id_type)
        cx->columns->row_id_type =
            type_parse(cx->arena, STR("struct<writeid:bigint,bucketid:int,rowid:bigint>"));
    return cx->columns->row_id_type;
}

const Plan *plan_scan(Ctx *cx, const Table *table, Name alias, Span span)
{
    uint32_t count = table_column_count(table);
    ColumnId first = column_new_range(cx, count + VIRTUAL_COUNT);
    for (uint32_t i = 0; i < count; i++) {
        const TableColumn *column = table_column(table, i);
        *column_info(cx, first + i) =
            (ColumnInfo){column->name, column->type, alias, table, i, NULL};
    }
    for (uint32_t i = 0; i < VIRTUAL_COUNT; i++)
        *column_info(cx, first + count + i) = (ColumnInfo){
            name_from(VIRTUAL_NAMES[i]), virtual_type(cx, i), alias, table, count + i, NULL};
    return plan_leaf(cx,
                     &(PlanScan){PLAN_BASE(SCAN, span), table, alias, first,
                                 .columns = colset_range(cx->arena, first, count + VIRTUAL_COUNT)});
}

ColSet scan_partition_columns(Ctx *cx, const PlanScan *scan)
{
    return colset_range(cx->arena, scan->first_column + scan->table->columns.count,
                        scan->table->partition_columns.count);
}
