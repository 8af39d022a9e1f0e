/* Column definitions, and the clauses that name columns: buckets and skew. */
#include "analyzer/ddl/internal.h"

static bool is_virtual_column(Name name)
{
    static const char *const NAMES[] = {"input__file__name", "block__offset__inside__file",
                                        "raw__data__size",   "grouping__id",
                                        "row__id",           "row__is__deleted"};
    if (!strstr(name.text, "__"))
        return false;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (name_is(name, NAMES[i]))
            return true;
    return false;
}

TableColumn ddl_column(Ddl *ddl, const AstColumn *column)
{
    if (is_virtual_column(column->name->name))
        ddl_refuse(ddl, DIAG_INVALID_COLUMN_NAME, column->name->span,
                   "`%s` is the name of a virtual column", column->name->name.text);
    const Type *type = column->type ? type_from_ast(ddl->cx, column->type) : NULL;
    return (TableColumn){column->name->name, type ? type : T_UNKNOWN, ddl_text(column->comment)};
}

TableColumns ddl_columns(Ddl *ddl, AstList columns, Table *table)
{
    TableColumns result = {NEW_ARRAY(ddl->cx, TableColumn, columns.count), 0, columns.count};
    AST_FOREACH (AstColumn, column, columns) {
        table->open |= name_has_placeholder(column->name->name);
        result.items[result.count++] = ddl_column(ddl, column);
    }
    return result;
}

bool ddl_is_data_column(const Table *table, Name name)
{
    int32_t position = table_find_column(table, name);
    if (position < 0)
        return table->open || name_has_placeholder(name);
    return position < (int32_t)table->columns.count;
}

void ddl_check_partition_type(Ddl *ddl, const TableColumn *column, Span span)
{
    if (!type_is_primitive(column->type))
        ddl_refuse(ddl, DIAG_COMPLEX_PARTITION_COLUMN, span,
                   "the partition column `%s` must have a primitive type, not %s",
                   column->name.text, type_name(ddl->cx->arena, column->type));
}

static void check_bucket_column(Ddl *ddl, const AstName *name, const Table *table, bool is_creating)
{
    if (!ddl_is_data_column(table, name->name))
        ddl_report_column(ddl, is_creating ? ddl_refuse : ddl_fail, DIAG_NO_SUCH_TABLE_COLUMN,
                          table, name);
}

Buckets ddl_buckets(Ddl *ddl, const AstBuckets *clause, const Table *table, bool is_creating)
{
    Buckets buckets = {.columns = ddl_names(ddl, clause->columns), .count = 1};
    AST_FOREACH (AstName, name, clause->columns)
        check_bucket_column(ddl, name, table, is_creating);
    AST_FOREACH (AstSortColumn, column, clause->sorted_by) {
        check_bucket_column(ddl, column->name, table, is_creating);
        bool descending = column->direction == DIRECTION_DESC;
        if (column->nulls == (descending ? NULLS_FIRST : NULLS_LAST))
            ddl_refuse(ddl, DIAG_INVALID_DDL, column->span,
                       "a table is sorted ASC NULLS FIRST or DESC NULLS LAST");
        vec_push(ddl->cx->arena, &buckets.sorted_by, (SortColumn){column->name->name, descending});
    }
    int64_t count;
    if (!ast_integer(clause->count, &count)) {
        if (clause->count->kind != AST_PLACEHOLDER)
            ddl_refuse(ddl, DIAG_INVALID_DDL, clause->count->span,
                       "the number of buckets must be a whole number");
    } else if (count > INT32_MAX || (count == 0 && !is_creating && clause->columns.count)) {
        ddl_refuse(ddl, DIAG_INVALID_BUCKET_COUNT, clause->count->span,
                   "the number of buckets must be from 1 to %d", INT32_MAX);
    } else {
        buckets.count = (int32_t)count;
    }
    return buckets;
}

static StrVec skewed_value(Ddl *ddl, const Ast *value)
{
    const AstTuple *tuple = AST_AS(AstTuple, value);
    AstList items = tuple ? tuple->items : (AstList){&value, 1, 1};
    StrVec texts = {0};
    AST_FOREACH (Ast, item, items) {
        Str text = partition_constant_text(item);
        vec_push(ddl->cx->arena, &texts,
                 text.data ? text : span_text(&ddl->cx->sources, item->span));
    }
    return texts;
}

Skew ddl_skew(Ddl *ddl, const AstSkew *clause, const Table *table)
{
    Skew skew = {.as_directories = clause->as_directories};
    AST_FOREACH (AstName, name, clause->columns) {
        if (ddl_names_have(skew.columns, name->name))
            ddl_refuse(ddl, DIAG_SKEW_COLUMN_REPEATED, name->span, "SKEWED BY names `%s` twice",
                       name->name.text);
        else if (!ddl_is_data_column(table, name->name))
            ddl_report_column(ddl, ddl_refuse, DIAG_SKEW_COLUMN_UNKNOWN, table, name);
        vec_push(ddl->cx->arena, &skew.columns, name->name);
    }
    if (ddl_is_refused(ddl))
        return skew;
    AST_FOREACH (Ast, value, clause->values) {
        StrVec texts = skewed_value(ddl, value);
        if (texts.count != skew.columns.count)
            ddl_refuse(ddl, DIAG_SKEW_VALUE_COUNT, value->span,
                       "SKEWED BY names %u columns, but this value has %u parts",
                       skew.columns.count, texts.count);
        vec_push(ddl->cx->arena, &skew.values, texts);
    }
    return skew;
}
