/* ADD, DROP, RENAME, EXCHANGE, TOUCH and ARCHIVE of partitions. */
#include "analyzer/ddl/alter.h"

static void add_partition(const Alteration *alter, const AstPartition *clause, bool if_not_exists,
                          Map *added)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    const PartitionSpec *spec = &ddl->result->spec;
    if (!ddl_bind_spec(ddl, table, clause) ||
        !ddl_need_full_spec(ddl, table, DIAG_BAD_PARTITION_SPEC))
        return;
    ddl_check_partition_values(ddl, spec, true);
    ddl_check_location(ddl, clause->location, false);
    if (clause->location && table_is_view(table))
        ddl_refuse(ddl, DIAG_INVALID_DDL, clause->location->span,
                   "a view's partition has no LOCATION");
    if (spec->has_unknown) {
        change_open_partitions(ddl->cx, ddl->change, table);
        return;
    }
    Partition *partition = partition_new(ddl->cx->arena, table, spec->values);
    partition->location = ddl_text(clause->location);
    bool is_repeated = map_get(added, partition->name);
    map_put(ddl->cx->arena, added, partition->name, partition);
    if (!is_repeated && !table_find_partition(table, partition->name))
        change_partition(ddl->cx, ddl->change, table, NULL, partition);
    else if (!if_not_exists)
        diag_hint(ddl->cx,
                  ddl_fail(ddl, DIAG_OBJECT_EXISTS, clause->span,
                           "`%s` has the partition `%s` already", table->full_name.text,
                           partition->name.data),
                  "write ADD IF NOT EXISTS");
}

void alter_add_partitions(const Alteration *alter, const AstAddPartitions *action)
{
    Map added = {0};
    AST_FOREACH (AstPartition, clause, action->partitions)
        add_partition(alter, clause, action->if_not_exists, &added);
}

void alter_drop_partitions(const Alteration *alter, const AstDropPartitions *action)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    Map dropped = {0};
    AST_FOREACH (AstPartition, clause, action->partitions) {
        Partitions selected;
        bool is_certain;
        if (!ddl_filter_partitions(ddl, table, clause, &selected, &is_certain))
            continue;
        if (!selected.count && is_certain && !table->partitions_open && !action->replication &&
            !ddl_ignores_missing(ddl, action->if_exists))
            ddl_refuse(ddl, DIAG_UNKNOWN_PARTITION, clause->span, "no partition of `%s` matches",
                       table->full_name.text);
        VEC_FOREACH (partition, selected)
            map_put(ddl->cx->arena, &dropped, (*partition)->name, *partition);
    }
    VEC_FOREACH (entry, dropped.entries)
        change_partition(ddl->cx, ddl->change, table, entry->value, NULL);
}

void alter_rename_partition(const Alteration *alter, const AstRenamePartition *action)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    PartitionSpec target;
    if (!partition_spec_bind(ddl->cx, table, action->partition, &target))
        return;
    ddl_check_partition_values(ddl, &target, false);
    if (target.has_unknown || ddl->result->spec.has_unknown) {
        change_open_partitions(ddl->cx, ddl->change, table);
        return;
    }
    if (!partition_spec_is_full(&target) || !partition_spec_is_full(&ddl->result->spec)) {
        ddl_fail(ddl, DIAG_BAD_PARTITION_SPEC, alter->statement->span,
                 "both partitions need a value for every partition column");
        return;
    }
    Str name = partition_name(ddl->cx->arena, table, target.values);
    if (!ddl_find_partitions(ddl, table, DIAG_UNKNOWN_OBJECT, false))
        return;
    if (table_find_partition(table, name))
        ddl_fail(ddl, DIAG_OBJECT_EXISTS, target.span, "`%s` has the partition `%s` already",
                 table->full_name.text, name.data);
    Partition *partition = alter_partition_draft(alter, ddl->result->partitions.items[0]);
    partition->values = target.values;
    partition->name = name;
}

static bool have_same_columns(const Table *a, const Table *b)
{
    if (a->open || b->open)
        return true;
    if (a->columns.count != b->columns.count || table_column_count(a) != table_column_count(b))
        return false;
    for (uint32_t i = 0; i < table_column_count(a); i++) {
        const TableColumn *own = table_column(a, i), *other = table_column(b, i);
        if (!name_equal(own->name, other->name) ||
            (!type_equal(own->type, other->type) && !type_has_unknown(own->type) &&
             !type_has_unknown(other->type)))
            return false;
    }
    return true;
}

static bool check_exchange(const Alteration *alter, const Table *source, Span span)
{
    Ddl *ddl = alter->ddl;
    const Table *target = alter->table;
    if (!have_same_columns(source, target))
        ddl_refuse(ddl, DIAG_EXCHANGE_SCHEMAS_DIFFER, span, "`%s` and `%s` differ in their columns",
                   target->full_name.text, source->full_name.text);
    else if (source->acid || target->acid)
        ddl_refuse(ddl, DIAG_EXCHANGE_TRANSACTIONAL, span,
                   "a transactional table cannot exchange partitions");
    else if (source->temporary != target->temporary)
        ddl_fail(ddl, DIAG_INVALID_DDL, span,
                 "a temporary table exchanges partitions only with another");
    return !ddl_is_refused(ddl);
}

void alter_exchange_partition(const Alteration *alter, const AstExchangePartition *action)
{
    Ddl *ddl = alter->ddl;
    const Table *target = alter->table;
    const Table *source = ddl->result->source = ddl_resolve_table(ddl, action->table);
    const PartitionSpec *spec = &ddl->result->spec;
    if (!source || !ddl_bind_spec(ddl, source, action->partition))
        return;
    ddl_check_partition_values(ddl, spec, true);
    if (!check_exchange(alter, source, action->table->span))
        return;
    if (source->partitions_open || spec->has_unknown)
        change_open_partitions(ddl->cx, ddl->change, target);
    if (source->open || target->open ||
        !ddl_find_partitions(ddl, source, DIAG_UNKNOWN_PARTITION, true))
        return;
    Partitions taken = partition_spec_matches(ddl->cx, target, spec);
    if (!partition_spec_is_prefix(spec))
        ddl_refuse(ddl, DIAG_PARTITION_VALUES_NOT_PREFIX, spec->span,
                   "the values must be those of the first partition columns");
    else if (taken.count && !target->presumed)
        ddl_refuse(ddl, DIAG_PARTITION_EXISTS, spec->span, "`%s` has the partition `%s` already",
                   target->full_name.text, taken.items[0]->name.data);
    VEC_FOREACH (partition, ddl->result->partitions) {
        Partition *moved = partition_draft(ddl->cx, *partition);
        moved->location = (Str){0};
        change_partition(ddl->cx, ddl->change, source, *partition, NULL);
        change_partition(ddl->cx, ddl->change, target, NULL, moved);
    }
}

static void touch(const Alteration *alter, const AstPartition *clause)
{
    Ddl *ddl = alter->ddl;
    if (ddl_bind_spec(ddl, alter->table, clause) &&
        ddl_need_full_spec(ddl, alter->table, DIAG_BAD_PARTITION_SPEC))
        ddl_find_partitions(ddl, alter->table, DIAG_UNKNOWN_OBJECT, false);
}

static void archive(const Alteration *alter, const AstPartition *clause, bool archives)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    if (!ddl_bind_spec(ddl, table, clause))
        return;
    if (!partition_spec_is_prefix(&ddl->result->spec))
        ddl_refuse(ddl, DIAG_BAD_PARTITION_SPEC, clause->span,
                   "the values must be those of the first partition columns");
    else if (table->kind != TABLE_MANAGED || table->acid)
        ddl_fail(ddl, DIAG_INVALID_DDL, alter->span,
                 "only a managed table that is not transactional has archives");
    ddl_find_partitions(ddl, table, DIAG_UNKNOWN_OBJECT, false);
    VEC_FOREACH (partition, ddl->result->partitions) {
        if ((*partition)->archived == archives)
            ddl_fail(ddl, DIAG_INVALID_DDL, clause->span, "the partition `%s` is %s",
                     (*partition)->name.data, archives ? "archived already" : "not archived");
        alter_partition_draft(alter, *partition)->archived = archives;
    }
}

void alter_mark_partitions(const Alteration *alter, const AstMarkPartitions *action)
{
    Ddl *ddl = alter->ddl;
    bool archives = action->mark == MARK_ARCHIVE;
    if (action->mark == MARK_TOUCH) {
        AST_FOREACH (AstPartition, clause, action->partitions)
            touch(alter, clause);
    } else if (!setting_bool(ddl->cx, SETTING_HIVE_ARCHIVE_ENABLED)) {
        ddl_refuse(ddl, DIAG_ARCHIVING_DISABLED, alter->span,
                   "archives need SET hive.archive.enabled=true");
    } else if (action->partitions.count != 1) {
        ddl_refuse(ddl,
                   !action->partitions.count ? DIAG_ARCHIVE_WHOLE_TABLE
                   : archives                ? DIAG_ARCHIVE_SEVERAL
                                             : DIAG_UNARCHIVE_SEVERAL,
                   alter->span, "%s takes one PARTITION clause",
                   AST_ENUM_TEXT(AstPartitionMark, action->mark));
    } else {
        archive(alter, AST_AT(AstPartition, action->partitions, 0), archives);
    }
}
