/* Finding the partitions that a statement means, and those that an insert adds. */
#include "analyzer/ddl/internal.h"

bool ddl_bind_spec(Ddl *ddl, const Table *table, const AstPartition *clause)
{
    return partition_spec_bind(ddl->cx, table, clause, &ddl->result->spec);
}

static Str describe_spec(Ddl *ddl, const Table *table, const PartitionSpec *spec)
{
    Buf text = buf_new(ddl->cx->arena);
    for (uint32_t i = 0; i < spec->values.count; i++)
        if (spec->values.items[i].data)
            buf_format(&text, "%s%s=%.*s", text.length ? "/" : "",
                       table->partition_columns.items[i].name.text, STR_ARG(spec->values.items[i]));
    return buf_view(&text);
}

bool ddl_find_partitions(Ddl *ddl, const Table *table, DiagCode code, bool at_compile_time)
{
    const PartitionSpec *spec = &ddl->result->spec;
    ddl->result->partitions = partition_spec_matches(ddl->cx, table, spec);
    if (ddl->result->partitions.count)
        return true;
    if (!table->partitions_open && !spec->has_unknown)
        (at_compile_time ? ddl_refuse
                         : ddl_fail)(ddl, code, spec->span, "`%s` has no partition `%s`",
                                     table->full_name.text, describe_spec(ddl, table, spec).data);
    return false;
}

bool ddl_need_full_spec(Ddl *ddl, const Table *table, DiagCode code)
{
    const PartitionSpec *spec = &ddl->result->spec;
    for (uint32_t i = 0; i < spec->values.count && !spec->has_unknown; i++) {
        if (spec->values.items[i].data)
            continue;
        ddl_refuse(ddl, code, spec->span, "the partition needs a value for `%s` too",
                   table->partition_columns.items[i].name.text);
        return false;
    }
    return true;
}

typedef struct Condition {
    uint32_t position;
    AstOperator op;
    Str value;
} Condition;

static bool satisfies(Ddl *ddl, const Table *table, const Partition *partition,
                      const Condition *condition)
{
    Str value = partition->values.items[condition->position],
        null = default_partition_name(ddl->cx);
    if (str_equal(condition->value, null))
        return str_equal(value, null) == (condition->op == OP_EQ);
    const Type *type = table->partition_columns.items[condition->position].type;
    if (str_equal(value, null) && !type_is_text(type))
        return false;
    int order = partition_value_compare(type, value, condition->value);
    switch (condition->op) {
    case OP_NE:
        return order != 0;
    case OP_LT:
        return order < 0;
    case OP_LE:
        return order <= 0;
    case OP_GT:
        return order > 0;
    case OP_GE:
        return order >= 0;
    case OP_LIKE:
        return like_matches(ddl->cx, condition->value, value);
    default:
        return order == 0;
    }
}

static void narrow(ValueRange *ranges, const Table *table, const Condition *condition)
{
    const Type *type = table->partition_columns.items[condition->position].type;
    if (condition->op == OP_GT || condition->op == OP_GE)
        ranges[condition->position].low = partition_value_parse(type, condition->value);
    else if (condition->op == OP_LT || condition->op == OP_LE)
        ranges[condition->position].high = partition_value_parse(type, condition->value);
}

/* A value that does not fit its column is NULL here, and selects nothing. */
static bool bind_condition(Ddl *ddl, const Table *table, const AstPartitionValue *item,
                           Condition *condition, bool *is_certain)
{
    Ctx *cx = ddl->cx;
    int32_t position = partition_column_resolve(cx, table, item->column);
    if (position < 0)
        return false;
    uint32_t mark = cx->diags.count;
    Str value =
        item->op == OP_LIKE
            ? partition_constant_text(item->value)
            : partition_value_bind(cx, &table->partition_columns.items[position], item->value);
    diag_rewind(cx, mark);
    *condition = (Condition){(uint32_t)position, item->op, value};
    *is_certain &= !text_has_placeholder(value);
    if (item->op == OP_EQ || item->op == OP_NE || !str_equal(value, default_partition_name(cx)))
        return true;
    ddl_refuse(ddl, DIAG_INVALID_DDL, item->span,
               "the default partition stands for NULL, and compares only with = and !=");
    return false;
}

bool ddl_filter_partitions(Ddl *ddl, const Table *table, const AstPartition *clause,
                           Partitions *selected, bool *is_certain)
{
    Ctx *cx = ddl->cx;
    PartitionSpec equalities;
    partition_spec_bind(cx, table, NULL, &equalities);
    *selected = (Partitions){0};
    *is_certain = !equalities.has_unknown;
    VEC(Condition) conditions = {0};
    bool can_match = true;
    AST_FOREACH (AstPartitionValue, item, clause->values) {
        Condition condition;
        if (equalities.has_unknown || !item->column || name_has_placeholder(item->column->name)) {
            *is_certain = false;
            continue;
        }
        if (!item->value || !bind_condition(ddl, table, item, &condition, is_certain))
            return false;
        can_match &= condition.value.data != NULL;
        if (condition.op != OP_EQ || equalities.values.items[condition.position].data) {
            vec_push(cx->arena, &conditions, condition);
        } else {
            equalities.values.items[condition.position] = condition.value;
            equalities.given++;
        }
    }
    if (!*is_certain || !can_match)
        return true;
    ValueRange *ranges = partition_ranges_new(cx->arena, table);
    VEC_FOREACH (condition, conditions)
        narrow(ranges, table, condition);
    Partitions candidates = partition_spec_matches_near(cx, table, &equalities, ranges);
    VEC_FOREACH (partition, candidates) {
        bool passes = true;
        VEC_FOREACH (condition, conditions)
            passes = passes && satisfies(ddl, table, *partition, condition);
        if (passes)
            vec_push(cx->arena, selected, *partition);
    }
    return true;
}

static void check_whitelist(Ddl *ddl, Str value, Span span)
{
    Str pattern = setting_text(ddl->cx, SETTING_HIVE_METASTORE_PARTITION_NAME_WHITELIST_PATTERN);
    if (!pattern.length)
        pattern = settings_get(ddl->cx, STR("metastore.partition.name.whitelist.pattern"));
    if (pattern.length && !regex_matches_all(ddl->cx, pattern, value))
        ddl_fail(ddl, DIAG_INVALID_DDL, span,
                 "`%.*s` does not match hive.metastore.partition.name.whitelist.pattern",
                 STR_ARG(value));
}

void ddl_check_partition_values(Ddl *ddl, const PartitionSpec *spec, bool checks_reserved)
{
    static const SettingId RESERVED[] = {
        SETTING_HIVE_EXEC_DEFAULT_PARTITION_NAME,
        SETTING_HIVE_LOCKMGR_ZOOKEEPER_DEFAULT_PARTITION_NAME,
        SETTING_HIVE_METASTORE_ARCHIVE_INTERMEDIATE_ORIGINAL,
        SETTING_HIVE_METASTORE_ARCHIVE_INTERMEDIATE_ARCHIVED,
        SETTING_HIVE_METASTORE_ARCHIVE_INTERMEDIATE_EXTRACTED,
    };
    VEC_FOREACH (value, spec->values) {
        if (!value->data || text_has_placeholder(*value))
            continue;
        if (!value->length)
            ddl_fail(ddl, DIAG_BAD_PARTITION_SPEC, spec->span,
                     "a partition's value cannot be empty");
        check_whitelist(ddl, *value, spec->span);
        for (size_t i = 0; i < COUNT_OF(RESERVED) && checks_reserved; i++) {
            Str reserved = setting_text(ddl->cx, RESERVED[i]);
            if (reserved.length &&
                memmem(value->data, value->length, reserved.data, reserved.length))
                ddl_refuse(ddl, DIAG_RESERVED_PARTITION_VALUE, spec->span,
                           "a partition's value cannot hold `%s`, which Hive keeps for itself",
                           reserved.data);
        }
    }
}

void ddl_ensure_partition(Ctx *cx, CatalogChange *change, const Table *table, StrVec values)
{
    bool is_known = values.count == table->partition_columns.count;
    VEC_FOREACH (value, values)
        is_known &= value->data && !text_has_placeholder(*value);
    if (!is_known) {
        change_open_partitions(cx, change, table);
        return;
    }
    Partition *partition = partition_new(cx->arena, table, values);
    if (values.count && !table_find_partition(table, partition->name))
        change_partition(cx, change, table, NULL, partition);
}

/* Hive refuses to add to an immutable table or partition that has files. */
static void note_immutable_write(Ctx *cx, CatalogChange *change, const Sink *sink)
{
    const Table *table = sink->table;
    Str name = partition_name(cx->arena, table, sink->static_partition);
    const Partition *partition = table_find_partition(table, name);
    if (sink->dynamic_count || text_has_placeholder(name) || table->partitions_open ||
        table->presumed)
        return;
    if (!sink->overwrite && (partition ? partition->stats : table->stats).files > 0)
        diag_report(cx, DIAG_INSERT_INTO_FULL_IMMUTABLE, sink->span,
                    "`%s` is immutable, and has rows already", table->full_name.text);
    if (sink->static_partition.count) {
        Partition *written = partition ? partition_draft(cx, partition)
                                       : partition_new(cx->arena, table, sink->static_partition);
        written->stats.files = 1;
        change_partition(cx, change, table, partition, written);
    } else {
        Table *written = table_draft(cx, table);
        written->stats.files = 1;
        change_table(cx, change, table, written);
    }
}

CatalogChange ddl_insert_effects(Ctx *cx, const Statement *statement)
{
    CatalogChange change = {0};
    VEC_FOREACH (sink, statement->sinks) {
        if (sink->kind == SINK_DIRECTORY)
            ddl_directory_storage(cx, sink->destination);
        if (sink->kind != SINK_INSERT)
            continue;
        ddl_ensure_partition(cx, &change, sink->table, sink->static_partition);
        if (properties_is_true(sink->table->properties, "immutable"))
            note_immutable_write(cx, &change, sink);
    }
    return change;
}

Partitions ddl_select_partitions(Ctx *cx, const Table *table, const AstPartition *clause)
{
    Partitions selected;
    bool is_certain;
    ddl_filter_partitions(&(Ddl){.cx = cx}, table, clause, &selected, &is_certain);
    return selected;
}
