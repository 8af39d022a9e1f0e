/* ADD, REPLACE, CHANGE and DROP of columns. Files are matched to columns by position, so the
 * metastore compares the old and the new types position by position. */
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/alter.h"
#include "analyzer/types/coercion.h"

static int32_t position_of(TableColumns columns, Name name)
{
    for (uint32_t i = 0; i < columns.count; i++)
        if (name_equal(columns.items[i].name, name))
            return (int32_t)i;
    return -1;
}

static void report_missing(const Alteration *alter, DiagCode code, const AstName *name)
{
    if (!alter->table->open && !name_has_placeholder(name->name))
        ddl_report_column(alter->ddl, ddl_fail, code, alter->table, name);
}

static bool is_evolving_orc(const Alteration *alter, const TableStorage *storage)
{
    return serde_kind(storage->serde) == SERDE_ORC && alter_evolves_schema(alter);
}

static void check_dropping(const Alteration *alter, const TableStorage *storage, bool cascade,
                           DiagCode for_orc)
{
    Ddl *ddl = alter->ddl;
    if (is_evolving_orc(alter, storage))
        ddl_fail(ddl, for_orc, alter->span, "an ORC table cannot lose columns");
    else if (storage->format == FORMAT_PARQUET && alter_evolves_schema(alter) && !cascade &&
             alter->table->partition_columns.count &&
             ctx_has(ddl->cx, BEHAVIOUR_PARQUET_DROP_NEEDS_CASCADE))
        ddl_fail(ddl, DIAG_DROP_COLUMN_NEEDS_CASCADE, alter->span,
                 "a partitioned Parquet table loses columns only with CASCADE");
}

static TableColumns replaced(const Alteration *alter, TableColumns old, const TableStorage *storage,
                             TableColumns written, bool cascade)
{
    SerdeKind serde = serde_kind(storage->serde);
    /* Clusters differ in the SerDe that STORED AS RCFILE means. */
    if (serde == SERDE_BINARY_COLUMNAR &&
        !setting_was_set(alter->ddl->cx, SETTING_HIVE_DEFAULT_RCFILE_SERDE))
        diag_report(alter->ddl->cx, DIAG_DEPENDS_ON_CLUSTER, alter->span,
                    "REPLACE COLUMNS fails on an RCFILE table unless its SerDe is ColumnarSerDe");
    else if (serde != SERDE_LAZY_SIMPLE && serde != SERDE_COLUMNAR && serde != SERDE_COLUMN_SET &&
             serde != SERDE_PARQUET && serde != SERDE_ORC && !table_is_iceberg(alter->table))
        ddl_fail(alter->ddl, DIAG_CANNOT_REPLACE_COLUMNS, alter->span,
                 "REPLACE COLUMNS does not work with the SerDe `%.*s`", STR_ARG(storage->serde));
    else if (written.count < old.count)
        check_dropping(alter, storage, cascade, DIAG_REPLACE_DROPS_COLUMNS);
    return written;
}

static TableColumns appended(Ctx *cx, TableColumns old, TableColumns written)
{
    TableColumns columns = {0};
    VEC_FOREACH (column, old)
        vec_push(cx->arena, &columns, *column);
    VEC_FOREACH (column, written)
        vec_push(cx->arena, &columns, *column);
    return columns;
}

static bool is_stored_alike(const Type *a, const Type *b)
{
    return a->kind == b->kind || (type_is_text(a) && type_is_text(b)) ||
           (a->kind == TYPE_INT && b->kind == TYPE_BIGINT);
}

static TableColumns changed(const Alteration *alter, TableColumns old, const TableStorage *storage,
                            TableColumn column)
{
    const AstChangeColumn *action = AST_TO(AstChangeColumn, alter->statement->action);
    Ddl *ddl = alter->ddl;
    int32_t from = position_of(old, action->old_name->name);
    if ((action->first || action->after) && is_evolving_orc(alter, storage))
        ddl_fail(ddl, DIAG_CANNOT_REORDER_COLUMNS, alter->span,
                 "the columns of an ORC table cannot be reordered");
    if (from < 0) {
        report_missing(alter, DIAG_NO_SUCH_TABLE_COLUMN, action->old_name);
        return alter->table->open ? appended(ddl->cx, old, (TableColumns){&column, 1, 1}) : old;
    }
    if (!column.comment.data)
        column.comment = old.items[from].comment;
    if (serde_kind(storage->serde) == SERDE_BINARY_COLUMNAR &&
        !is_stored_alike(old.items[from].type, column.type) &&
        (alter->statement->partition || action->cascade || !alter->table->partition_columns.count))
        diag_report(ddl->cx, DIAG_DEPENDS_ON_CLUSTER, alter->span,
                    "Hive misreads the old RCFiles of `%s` as the new type, unless their SerDe is "
                    "ColumnarSerDe",
                    column.name.text);
    int32_t after = action->after ? position_of(old, action->after->name) : from;
    if (after < 0 || (action->after && after == from)) {
        report_missing(alter, DIAG_NO_SUCH_TABLE_COLUMN, action->after);
        after = from;
    }
    TableColumns columns = {0};
    if (action->first)
        vec_push(ddl->cx->arena, &columns, column);
    for (int32_t i = 0; i < (int32_t)old.count; i++) {
        if (i != from)
            vec_push(ddl->cx->arena, &columns, old.items[i]);
        if (i == after && !action->first)
            vec_push(ddl->cx->arena, &columns, column);
    }
    return columns;
}

static TableColumns dropped(const Alteration *alter, TableColumns old, const TableStorage *storage)
{
    const AstDropColumn *action = AST_TO(AstDropColumn, alter->statement->action);
    check_dropping(alter, storage, action->cascade, DIAG_CANNOT_DROP_COLUMN);
    TableColumns columns = {0};
    VEC_FOREACH (column, old)
        if (!name_equal(column->name, action->name->name))
            vec_push(alter->ddl->cx->arena, &columns, *column);
    if (columns.count == old.count && !action->if_exists)
        report_missing(alter, DIAG_INVALID_COLUMN_NAME, action->name);
    else if (!columns.count && !alter->table->open)
        ddl_fail(alter->ddl, DIAG_INVALID_DDL, alter->span, "a table needs at least one column");
    return columns;
}

static void check_repeated(const Alteration *alter, TableColumns columns)
{
    Ddl *ddl = alter->ddl;
    Map seen = {0};
    VEC_FOREACH (column, columns) {
        if (map_get_name(&seen, column->name))
            ddl_fail(ddl, DIAG_COLUMN_DEFINED_TWICE, alter->span,
                     "`%s` would have two columns `%s`", alter->table->name.text,
                     column->name.text);
        map_put_name(ddl->cx->arena, &seen, column->name, column);
    }
    VEC_FOREACH (column, alter->table->partition_columns)
        if (map_get_name(&seen, column->name))
            ddl_fail(ddl, DIAG_INVALID_DDL, alter->span, "`%s` is a partition column already",
                     column->name.text);
}

static TableColumns altered(const Alteration *alter, TableColumns old, const TableStorage *storage,
                            TableColumns written, bool cascade)
{
    const Ast *action = alter->statement->action;
    TableColumns columns;
    if (action->kind == AST_DROP_COLUMN)
        columns = dropped(alter, old, storage);
    else if (action->kind == AST_CHANGE_COLUMN)
        columns = changed(alter, old, storage, written.items[0]);
    else if (AST_TO(AstAddColumns, action)->replace)
        columns = replaced(alter, old, storage, written, cascade);
    else
        columns = appended(alter->ddl->cx, old, written);
    check_repeated(alter, columns);
    return columns;
}

static bool can_read_as(const Ctx *cx, const Type *from, const Type *to)
{
    if (type_is_unknown(from) || type_is_unknown(to) || type_equal(from, to))
        return true;
    if (ctx_has(cx, BEHAVIOUR_IMPLICIT_TYPE_CHANGES))
        return type_converts_implicitly(from, to);
    if (from->kind == to->kind || from->kind == TYPE_VOID)
        return true;
    if (type_is_text(to))
        return type_is_text(from) || type_is_numeric(from) || type_is_datetime(from);
    if (type_is_text(from))
        return to->kind == TYPE_DOUBLE && ctx_has(cx, BEHAVIOUR_STRING_CHANGES_TO_DOUBLE);
    if (type_is_datetime(from) && type_is_datetime(to))
        return from->kind != TYPE_DATE && to->kind != TYPE_DATE;
    return type_is_numeric(from) && type_is_numeric(to) && from->kind < to->kind;
}

static void check_type_changes(const Alteration *alter, TableColumns columns)
{
    Ctx *cx = alter->ddl->cx;
    const Table *table = alter->table;
    SettingId setting = SETTING_HIVE_METASTORE_DISALLOW_INCOMPATIBLE_COL_TYPE_CHANGES;
    if (!setting_bool(cx, setting) || table->open || table->temporary ||
        table->storage_handler.data || serde_kind(table->storage->serde) == SERDE_CSV)
        return;
    for (uint32_t i = 0; i < columns.count && i < table->columns.count; i++) {
        const TableColumn *old = &table->columns.items[i], *new = &columns.items[i];
        if (can_read_as(cx, old->type, new->type))
            continue;
        Diag *diag = ddl_fail(alter->ddl, DIAG_INCOMPATIBLE_TYPE_CHANGE, alter->span,
                              "column %u holds %s (`%s`), which cannot be read as %s (`%s`)", i + 1,
                              type_name(cx->arena, old->type), old->name.text,
                              type_name(cx->arena, new->type), new->name.text);
        diag_hint(cx, diag, "if the data allows it, SET %s=false", setting_name(setting));
    }
}

/* Hive lists it last from then on, which changes the buckets of later rows. */
static void follow_bucket_column(Ctx *cx, Table *table, Name old_name, Name new_name)
{
    NameVec names = {0};
    VEC_FOREACH (name, table->buckets.columns)
        if (!name_equal(*name, old_name))
            vec_push(cx->arena, &names, *name);
    if (names.count < table->buckets.columns.count)
        vec_push(cx->arena, &names, new_name);
    table->buckets.columns = names;
}

static void check_bucket_columns(const Alteration *alter, const Table *table)
{
    VEC_FOREACH (name, table->buckets.columns)
        if (!ddl_is_data_column(table, *name) &&
            ctx_has(alter->ddl->cx, BEHAVIOUR_KEEPS_BUCKET_COLUMNS))
            diag_hint(alter->ddl->cx,
                      ddl_fail(alter->ddl, DIAG_INVALID_DDL, alter->span,
                               "`%s` is CLUSTERED BY `%s`, so it cannot lose that column",
                               table->name.text, name->text),
                      "first ALTER TABLE %s NOT CLUSTERED", table->name.text);
}

static void follow_change(const Alteration *alter, Table *table, const AstChangeColumn *action)
{
    Ddl *ddl = alter->ddl;
    Name old_name = action->old_name->name, new_name = action->column->name->name;
    if (ctx_has(ddl->cx, BEHAVIOUR_KEEPS_BUCKET_COLUMNS))
        follow_bucket_column(ddl->cx, table, old_name, new_name);
    ddl_move_constraints(ddl, table, old_name, new_name);
    if (!name_equal(old_name, new_name))
        change_column_stats(ddl->cx, ddl->change, table, NULL, old_name, NULL);
    if (action->column->constraint)
        ddl_add_constraint(ddl, table, action->column->constraint, action->column);
}

/* Statistics and constraints go with the column that they describe. */
static void forget_lost_columns(const Alteration *alter, Table *table)
{
    Ddl *ddl = alter->ddl;
    ddl_drop_lost_constraints(ddl, alter->table, table);
    VEC_FOREACH (old, alter->table->columns) {
        int32_t position = table_find_column(table, old->name);
        if (table_column_stats(alter->table, old->name) &&
            (position < 0 || !type_equal(old->type, table_column(table, (uint32_t)position)->type)))
            change_column_stats(ddl->cx, ddl->change, table, NULL, old->name, NULL);
    }
}

static void alter_table_columns(const Alteration *alter, TableColumns written, bool is_open,
                                bool cascade)
{
    Ddl *ddl = alter->ddl;
    const AstChangeColumn *change = AST_AS(AstChangeColumn, alter->statement->action);
    TableColumns columns =
        altered(alter, alter->table->columns, alter->table->storage, written, cascade);
    Table *table = alter_draft(alter);
    table->columns = columns;
    table->open |= is_open;
    table_index_columns(ddl->cx->arena, table);
    ddl_apply_serde(ddl, table, alter->span);
    if (!ddl->task_failures.count)
        check_type_changes(alter, table->columns);
    if (change)
        follow_change(alter, table, change);
    forget_lost_columns(alter, table);
    check_bucket_columns(alter, table);
    Partitions partitions =
        cascade ? table_partitions(ddl->cx->arena, alter->table) : (Partitions){0};
    VEC_FOREACH (partition, partitions)
        alter_partition_draft(alter, *partition)->columns = table->columns;
}

void alter_columns(const Alteration *alter, bool cascade)
{
    Ddl *ddl = alter->ddl;
    const AstAddColumns *add = AST_AS(AstAddColumns, alter->statement->action);
    const AstChangeColumn *change = AST_AS(AstChangeColumn, alter->statement->action);
    Table marks = {0};
    TableColumns written = add ? ddl_columns(ddl, add->columns, &marks) : (TableColumns){0};
    if (change) {
        vec_push(ddl->cx->arena, &written, ddl_column(ddl, change->column));
        if (ddl_names_have(alter->table->skew.columns, change->old_name->name))
            ddl_refuse(ddl, DIAG_INVALID_DDL, change->old_name->span,
                       "`%s` is a skewed column, which cannot change", change->old_name->name.text);
    }
    if (ddl_has_avro_schema(alter->table) && !(add && add->replace) &&
        ctx_has(ddl->cx, BEHAVIOUR_AVRO_SCHEMA_IS_FIXED)) {
        ddl_fail(ddl, DIAG_INVALID_DDL, alter->span,
                 "the columns of `%s` come from its Avro schema; change that instead",
                 alter->table->name.text);
        return;
    }
    if (!alter->statement->partition)
        alter_table_columns(alter, written, marks.open, cascade);
    VEC_FOREACH (partition, ddl->result->partitions)
        alter_partition_draft(alter, *partition)->columns =
            altered(alter, (*partition)->columns, (*partition)->storage, written, false);
}

void alter_update_columns(const Alteration *alter)
{
    if (schema_is_in_metastore(alter->ddl->cx, alter->table->storage))
        ddl_fail(alter->ddl, DIAG_INVALID_DDL, alter->span,
                 "the SerDe of `%s` has no schema of its own to take columns from",
                 alter->table->name.text);
}

void alter_partition_column(const Alteration *alter, const AstChangePartitionColumn *action)
{
    Ddl *ddl = alter->ddl;
    Ctx *cx = ddl->cx;
    TableColumn column = ddl_column(ddl, action->column);
    int32_t position = position_of(alter->table->partition_columns, column.name);
    if (position < 0) {
        ddl_refuse(ddl, DIAG_NO_SUCH_TABLE_COLUMN, action->column->name->span,
                   "`%s` has no partition column `%s`", alter->table->name.text, column.name.text);
        return;
    }
    if (!type_is_primitive(column.type)) {
        ddl_fail(ddl, DIAG_INVALID_DDL, alter->span, "a partition column needs a primitive type");
        return;
    }
    Partitions partitions = table_partitions(cx->arena, alter->table);
    VEC_FOREACH (partition, partitions) {
        Str value = (*partition)->values.items[position];
        if (!partition_value_convert(cx, column.type, value).data) {
            ddl_fail(ddl, DIAG_INVALID_DDL, alter->span, "the partition value `%.*s` is no %s",
                     STR_ARG(value), type_name(cx->arena, column.type));
            return;
        }
    }
    Table *table = alter_draft(alter);
    table->partition_columns = appended(cx, table->partition_columns, (TableColumns){0});
    table->partition_columns.items[position] = column;
}
