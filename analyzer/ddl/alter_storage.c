/* The actions on how a table or a partition is stored. */
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/alter.h"

static void set_serde(const Alteration *alter, TableStorage *storage, const AstSetSerde *action)
{
    Ddl *ddl = alter->ddl;
    ddl_check_class(ddl, action->serde);
    if (serde_kind(storage->serde) == SERDE_ORC && serde_kind(action->serde->text) != SERDE_ORC &&
        alter_evolves_schema(alter))
        ddl_fail(ddl, DIAG_CANNOT_CHANGE_SERDE, alter->span,
                 "an ORC table cannot change its SerDe");
    storage->serde = action->serde->text;
    storage->serde_properties = properties_merge(ddl->cx->arena, storage->serde_properties,
                                                 ddl_properties(ddl, action->properties));
}

static void set_format(const Alteration *alter, TableStorage *storage, const AstFileFormat *format)
{
    bool was_orc = storage->format == FORMAT_ORC;
    if (format->format)
        storage->serde = (Str){0};
    ddl_set_file_format(alter->ddl, format, storage);
    if (was_orc && storage->format != FORMAT_ORC && alter_evolves_schema(alter))
        ddl_fail(alter->ddl, DIAG_CANNOT_CHANGE_FORMAT, alter->span,
                 "an ORC table cannot change its file format");
}

static const TableStorage *altered_storage(const Alteration *alter, const TableStorage *old)
{
    Ddl *ddl = alter->ddl;
    const Ast *action = alter->statement->action;
    TableStorage *storage = storage_draft(ddl->cx, old);
    const AstSetProperties *properties = AST_AS(AstSetProperties, action);
    if (action->kind == AST_SET_SERDE) {
        set_serde(alter, storage, AST_TO(AstSetSerde, action));
    } else if (action->kind == AST_SET_FILE_FORMAT) {
        set_format(alter, storage, AST_TO(AstSetFileFormat, action)->format);
    } else if (properties->unset) {
        AST_FOREACH (AstProperty, property, properties->properties)
            storage->serde_properties =
                properties_without(ddl->cx->arena, storage->serde_properties, property->key->text);
    } else {
        storage->serde_properties = properties_merge(ddl->cx->arena, storage->serde_properties,
                                                     ddl_properties(ddl, properties->properties));
    }
    return storage;
}

void alter_storage(const Alteration *alter)
{
    VEC_FOREACH (partition, alter->ddl->result->partitions)
        alter_partition_draft(alter, *partition)->storage =
            altered_storage(alter, (*partition)->storage);
    if (alter->statement->partition)
        return;
    Table *table = alter_draft(alter);
    table->storage = altered_storage(alter, table->storage);
    ddl_apply_serde(alter->ddl, table, alter->span);
}

void alter_location(const Alteration *alter, const AstSetLocation *action)
{
    ddl_check_location(alter->ddl, action->location, true);
    VEC_FOREACH (partition, alter->ddl->result->partitions)
        alter_partition_draft(alter, *partition)->location = action->location->text;
    if (alter->statement->partition)
        return;
    TableStorage *storage = storage_draft(alter->ddl->cx, alter->table->storage);
    storage->location = action->location->text;
    alter_draft(alter)->storage = storage;
}

void alter_buckets(const Alteration *alter, const AstSetBuckets *action)
{
    Buckets buckets = ddl_buckets(alter->ddl, action->buckets, alter->table, false);
    if (!buckets.columns.count) {
        if (!alter->table->buckets.columns.count)
            ddl_refuse(alter->ddl, DIAG_NOT_BUCKETED, alter->span,
                       "`%s` is not CLUSTERED BY anything", alter->table->full_name.text);
        buckets.columns = alter->table->buckets.columns;
        buckets.sorted_by = alter->table->buckets.sorted_by;
    }
    if (!alter->statement->partition)
        alter_draft(alter)->buckets = buckets;
}

static void concatenate(const Alteration *alter)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    const PartitionSpec *spec = &ddl->result->spec;
    if (table->storage_handler.data) {
        ddl_refuse(ddl, DIAG_CONCATENATE_NON_NATIVE, alter->span,
                   "the files of a table that is STORED BY a handler cannot be concatenated");
        return;
    }
    if (table->kind != TABLE_MANAGED && !table->acid &&
        (table->kind != TABLE_EXTERNAL ||
         !setting_bool(ddl->cx, SETTING_HIVE_CONCATENATE_EXTERNAL_TABLE))) {
        ddl_refuse(ddl, DIAG_CONCATENATE_NOT_MANAGED, alter->span,
                   "only the files of a managed table can be concatenated");
        return;
    }
    const TableStorage *storage = table->storage;
    if (table->partition_columns.count && (!table->acid || alter->statement->partition)) {
        ddl->result->spec.span = spec->span.source ? spec->span : alter->span;
        if (!ddl_need_full_spec(ddl, table, DIAG_BAD_PARTITION_SPEC) ||
            !ddl_find_partitions(ddl, table, DIAG_UNKNOWN_OBJECT, true))
            return;
        storage = ddl->result->partitions.items[0]->storage;
        if (ddl->result->partitions.items[0]->archived)
            ddl_refuse(ddl, DIAG_CONCATENATE_ARCHIVED, alter->span, "the partition is archived");
    }
    if (table->acid)
        return;
    if (storage->format != FORMAT_ORC && storage->format != FORMAT_RCFILE)
        ddl_refuse(ddl, DIAG_CONCATENATE_FORMAT, alter->span,
                   "only ORC and RCFILE files can be concatenated");
    else if (table->buckets.columns.count)
        ddl_refuse(ddl, DIAG_CONCATENATE_BUCKETED, alter->span,
                   "the files of a bucketed table cannot be concatenated");
}

void alter_simply(const Alteration *alter, AstSimpleAction action)
{
    if (action == ACTION_CONCATENATE) {
        concatenate(alter);
        return;
    }
    if (alter->statement->partition)
        return;
    Table *table = alter_draft(alter);
    if (action == ACTION_NOT_CLUSTERED) {
        table->buckets = (Buckets){0};
    } else if (action == ACTION_NOT_SORTED) {
        table->buckets =
            (Buckets){.count = table->buckets.count, .columns = table->buckets.columns};
    } else if (action == ACTION_NOT_SKEWED) {
        table->skew = (Skew){0};
    } else if (table->skew.columns.count) {
        table->skew.as_directories = false;
    } else {
        ddl_refuse(alter->ddl, DIAG_NOT_SKEWED, alter->span, "`%s` is not skewed",
                   table->full_name.text);
    }
}

void alter_skewed_locations(const Alteration *alter, const AstSetSkewedLocations *action)
{
    AST_FOREACH (AstSkewedLocation, entry, action->locations)
        ddl_check_location(alter->ddl, entry->location, true);
}

void alter_compact(const Alteration *alter, const AstCompact *action)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    Str type = action->type->text;
    bool is_modern = ctx_has(ddl->cx, BEHAVIOUR_WHOLE_TABLE_MAINTENANCE);
    if (!action->type->has_placeholder && !str_equal_nocase(type, STR("major")) &&
        !str_equal_nocase(type, STR("minor")) &&
        !(is_modern && (str_equal_nocase(type, STR("rebalance")) ||
                        str_equal_nocase(type, STR("abort_txn_cleanup")) ||
                        str_equal_nocase(type, STR("smart_optimize")))))
        ddl_refuse(ddl, DIAG_COMPACTION_TYPE, action->type->span,
                   "a compaction is 'major' or 'minor'%s", is_modern ? " or 'rebalance'" : "");
    if (table_is_iceberg(table))
        return;
    if (!table->acid)
        ddl_fail(ddl, DIAG_COMPACTION_NOT_ACID, alter->span,
                 "`%s` is not transactional, and has nothing to compact", table->full_name.text);
    else if (action->where)
        ddl_fail(ddl, DIAG_COMPACTION_FILTER, action->where->span,
                 "only an Iceberg table is compacted with WHERE");
    else if (table->partition_columns.count && !alter->statement->partition && !is_modern)
        ddl_fail(ddl, DIAG_COMPACTION_NEEDS_PARTITION, alter->span,
                 "before Hive 4, a compaction names its partition");
}
