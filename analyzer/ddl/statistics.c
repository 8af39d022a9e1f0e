/* UPDATE STATISTICS and ANALYZE TABLE. */
#include "analyzer/catalog/setting_table.h"
#include "analyzer/ddl/alter.h"
#include "analyzer/types/value_text.h"

static void update_basic(const Alteration *alter, const AstUpdateStatistics *action)
{
    Ddl *ddl = alter->ddl;
    AST_FOREACH (AstProperty, entry, action->properties) {
        int64_t number;
        if (!str_equal(entry->key->text, STR("numRows")) &&
            !str_equal(entry->key->text, STR("rawDataSize")))
            ddl_refuse(ddl, DIAG_INVALID_DDL, entry->key->span,
                       "UPDATE STATISTICS sets 'numRows' and 'rawDataSize' only");
        else if (!entry->value)
            ddl_refuse(ddl, DIAG_INVALID_DDL, entry->span, "this statistic has no value");
        else if (!entry->value->has_placeholder && !setting_parse_long(entry->value->text, &number))
            ddl_refuse(ddl, DIAG_INVALID_DDL, entry->value->span, "`%s` takes a whole number",
                       entry->key->text.data);
    }
    Properties numbers = ddl_properties(ddl, action->properties);
    VEC_FOREACH (partition, ddl->result->partitions)
        ddl_take_statistics(ddl, numbers, &alter_partition_draft(alter, *partition)->stats);
    if (!alter->statement->partition)
        ddl_take_statistics(ddl, numbers, &alter_draft(alter)->stats);
}

static bool has_range(const Type *type)
{
    return type_is_numeric(type) || type_is_datetime(type);
}

static bool has_length(const Type *type)
{
    return type_is_text(type) || type->kind == TYPE_BINARY;
}

static int64_t *count_named(ColumnStats *stats, const Type *type, Str key)
{
    if (str_equal(key, STR("numNulls")))
        return &stats->nulls;
    if (str_equal(key, STR("numDVs")) && (has_range(type) || type_is_text(type)))
        return &stats->distinct;
    if (str_equal(key, STR("maxColLen")) && has_length(type))
        return &stats->max_length;
    if (str_equal(key, STR("numTrues")) && type->kind == TYPE_BOOLEAN)
        return &stats->trues;
    if (str_equal(key, STR("numFalses")) && type->kind == TYPE_BOOLEAN)
        return &stats->falses;
    return NULL;
}

/* A date or a timestamp may be written out, or as its number of days or seconds. */
static bool read_bound(Ddl *ddl, const Type *type, Str text, double *number, Str *shown)
{
    *shown = text;
    int64_t whole;
    if (!type_is_datetime(type))
        return (!type_is_integer(type) || setting_parse_long(text, &whole)) &&
               setting_parse_double(text, number);
    bool is_date = type->kind == TYPE_DATE;
    const Type *calendar = is_date ? T_DATE : T_TIMESTAMP;
    Value value = value_parse(calendar, text, NULL);
    if (setting_parse_long(text, &whole) && whole == (int32_t)whole)
        value = is_date ? value_integer(whole) : value_wide((Int128)whole * 1000000000);
    if (value.is_null)
        return false;
    *number = is_date ? (double)value.integer : (double)value.wide / 1e9;
    *shown = partition_value_print(ddl->cx->arena, calendar, value);
    return true;
}

static void read_statistic(Ddl *ddl, const TableColumn *column, const AstProperty *entry,
                           ColumnStats *stats)
{
    if (!entry->value) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, entry->span, "this statistic has no value");
        return;
    }
    Str key = entry->key->text, text = entry->value->text;
    const Type *type = column->type;
    int64_t *count = count_named(stats, type, key);
    bool parses;
    if (count) {
        parses = setting_parse_long(text, count);
    } else if (str_equal(key, STR("avgColLen")) && has_length(type)) {
        parses = setting_parse_double(text, &stats->average_length);
    } else if (str_equal(key, STR("lowValue")) && has_range(type)) {
        parses = read_bound(ddl, type, text, &stats->low, &stats->low_text);
    } else if (str_equal(key, STR("highValue")) && has_range(type)) {
        parses = read_bound(ddl, type, text, &stats->high, &stats->high_text);
    } else {
        ddl_fail(ddl, DIAG_INVALID_DDL, entry->key->span, "a %s column has no statistic `%s`",
                 type_kind_name(type->kind), key.data);
        return;
    }
    if (!parses && !entry->value->has_placeholder)
        ddl_fail(ddl, DIAG_INVALID_DDL, entry->value->span, "`%s` is no value for `%s`", text.data,
                 key.data);
}

static void update_column(const Alteration *alter, const AstUpdateStatistics *action)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    Name name = action->column->name;
    if (!ddl_is_data_column(table, name)) {
        ddl_report_column(ddl, ddl_refuse, DIAG_INVALID_DDL, table, action->column);
        return;
    }
    int32_t position = table_find_column(table, name);
    const TableColumn *column = position < 0 ? NULL : table_column(table, (uint32_t)position);
    if (!column || type_is_unknown(column->type))
        return;
    ColumnStats *stats = NEW(ddl->cx, ColumnStats);
    *stats = COLUMN_STATS_UNKNOWN;
    AST_FOREACH (AstProperty, entry, action->properties)
        read_statistic(ddl, column, entry, stats);
    stats->has_range = stats->low_text.data && stats->high_text.data;
    VEC_FOREACH (partition, ddl->result->partitions)
        change_column_stats(ddl->cx, ddl->change, table, *partition, name, stats);
    if (!alter->statement->partition)
        change_column_stats(ddl->cx, ddl->change, table, NULL, name, stats);
}

void alter_statistics(const Alteration *alter, const AstUpdateStatistics *action)
{
    if (action->column)
        update_column(alter, action);
    else
        update_basic(alter, action);
}

static void check_analyzed_columns(Ddl *ddl, const Table *table, const AstAnalyze *analyze)
{
    bool has_primitive = table->open;
    AST_FOREACH (AstName, name, analyze->columns) {
        int32_t position = table_find_column(table, name->name);
        if (!ddl_is_data_column(table, name->name))
            ddl_report_column(ddl, ddl_refuse,
                              position < 0 ? DIAG_NO_SUCH_TABLE_COLUMN : DIAG_STATISTICS_COLUMN,
                              table, name);
        has_primitive |=
            position < 0 || type_is_primitive(table_column(table, (uint32_t)position)->type);
    }
    VEC_FOREACH (column, table->columns)
        has_primitive |= !analyze->columns.count && type_is_primitive(column->type);
    if (!has_primitive)
        ddl_refuse(ddl, DIAG_STATISTICS_NO_COLUMN_LEFT, analyze->span,
                   "only columns of primitive types have statistics");
}

static void bind_analyzed_partitions(Ddl *ddl, const Table *table, const AstAnalyze *analyze)
{
    const PartitionSpec *spec = &ddl->result->spec;
    if (!ddl_bind_spec(ddl, table, analyze->partition) || !table->partition_columns.count)
        return;
    if (!analyze->partition && !analyze->for_columns &&
        !ctx_has(ddl->cx, BEHAVIOUR_WHOLE_TABLE_MAINTENANCE))
        ddl_refuse(ddl, DIAG_PARTITION_NEEDED, analyze->table->span,
                   "before Hive 4, analyzing a partitioned table needs a PARTITION clause");
    else if (spec->named > spec->given && !partition_spec_is_prefix(spec) && !analyze->for_columns)
        ddl_refuse(ddl, DIAG_VALUE_AFTER_DYNAMIC, spec->span,
                   "a partition column with a value cannot follow one without");
    else if (partition_spec_is_full(spec))
        ddl_find_partitions(
            ddl, table, analyze->for_columns ? DIAG_STATISTICS_PARTITION : DIAG_UNKNOWN_PARTITION,
            true);
    else if (ddl->options.has_data)
        ddl->result->partitions = partition_spec_matches(ddl->cx, table, spec);
}

void ddl_analyze(Ddl *ddl, const AstAnalyze *analyze)
{
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, analyze->table);
    if (!table || table->undefined)
        return;
    if (table_is_view(table)) {
        ddl_refuse(ddl, DIAG_ANALYZE_VIEW, analyze->table->span,
                   "`%s` is a view, and has no statistics", table->full_name.text);
        return;
    }
    if (analyze->for_columns)
        check_analyzed_columns(ddl, table, analyze);
    bind_analyzed_partitions(ddl, table, analyze);
    if (analyze->noscan && table->storage_handler.data)
        ddl_refuse(ddl, DIAG_NOSCAN_NON_NATIVE, analyze->span,
                   "NOSCAN counts files, and a table that is STORED BY a handler has none");
}
