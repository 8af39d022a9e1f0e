/* ALTER TABLE and ALTER VIEW: what every action must pass, and the actions on the table's name. */
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/alter.h"

enum {
    ON_VIEWS = 1 << 0,
    ON_NON_NATIVE = 1 << 1,
    ON_SEVERAL_PARTITIONS = 1 << 2, /* its PARTITION clause may leave columns out */
    OWN_CLAUSE = 1 << 3,            /* it looks for the clause's partitions itself */
    ICEBERG_ONLY = 1 << 4,
};

static const uint8_t TRAITS[AST_KIND_COUNT] = {
    [AST_RENAME] = ON_VIEWS,
    [AST_SET_PROPERTIES] = ON_VIEWS | ON_NON_NATIVE | ON_SEVERAL_PARTITIONS,
    [AST_SET_SERDE] = ON_SEVERAL_PARTITIONS,
    [AST_SET_FILE_FORMAT] = ON_SEVERAL_PARTITIONS,
    [AST_ADD_COLUMNS] = ON_NON_NATIVE | ON_SEVERAL_PARTITIONS,
    [AST_CHANGE_COLUMN] = ON_SEVERAL_PARTITIONS,
    [AST_DROP_COLUMN] = ON_SEVERAL_PARTITIONS,
    [AST_UPDATE_COLUMNS] = ON_SEVERAL_PARTITIONS,
    [AST_ADD_PARTITIONS] = ON_VIEWS,
    [AST_DROP_PARTITIONS] = ON_VIEWS,
    [AST_RENAME_PARTITION] = ON_VIEWS | OWN_CLAUSE,
    [AST_UPDATE_STATISTICS] = ON_NON_NATIVE | ON_SEVERAL_PARTITIONS,
    [AST_DROP_CONSTRAINT] = ON_NON_NATIVE,
    [AST_SET_PARTITION_SPEC] = ICEBERG_ONLY,
    [AST_RUN_PROCEDURE] = ICEBERG_ONLY,
    [AST_DEFINE_REF] = ICEBERG_ONLY,
    [AST_DROP_REF] = ICEBERG_ONLY,
    [AST_RENAME_BRANCH] = ICEBERG_ONLY,
};

Table *alter_draft(const Alteration *alter)
{
    Table *draft = table_draft(alter->ddl->cx, alter->table);
    change_table(alter->ddl->cx, alter->ddl->change, alter->table, draft);
    return draft;
}

Partition *alter_partition_draft(const Alteration *alter, const Partition *partition)
{
    Partition *draft = partition_draft(alter->ddl->cx, partition);
    change_partition(alter->ddl->cx, alter->ddl->change, alter->table, partition, draft);
    return draft;
}

bool alter_evolves_schema(const Alteration *alter)
{
    return alter->table->acid || setting_bool(alter->ddl->cx, SETTING_HIVE_EXEC_SCHEMA_EVOLUTION);
}

static bool is_concatenate(const Ast *action)
{
    const AstAlterSimply *simply = AST_AS(AstAlterSimply, action);
    return simply && simply->action == ACTION_CONCATENATE;
}

static bool is_cascade(const Ast *action)
{
    return (action->kind == AST_ADD_COLUMNS && AST_TO(AstAddColumns, action)->cascade) ||
           (action->kind == AST_CHANGE_COLUMN && AST_TO(AstChangeColumn, action)->cascade) ||
           (action->kind == AST_DROP_COLUMN && AST_TO(AstDropColumn, action)->cascade);
}

static unsigned traits_of(const Ast *action)
{
    const AstAddColumns *columns = AST_AS(AstAddColumns, action);
    const AstSetProperties *properties = AST_AS(AstSetProperties, action);
    if ((columns && columns->replace) || (properties && properties->type == PROPERTIES_SERDE))
        return ON_SEVERAL_PARTITIONS;
    return is_concatenate(action) ? ON_NON_NATIVE | OWN_CLAUSE : TRAITS[action->kind];
}

static void check_kind(const Alteration *alter, unsigned traits)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    Span span = alter->statement->name->span;
    bool expects_view = alter->statement->object == OBJECT_VIEW;
    if (table_is_view(table) && !expects_view)
        ddl_refuse(ddl, DIAG_ALTER_TABLE_ON_VIEW, span, "`%s` is a view, and takes ALTER VIEW",
                   table->full_name.text);
    else if (!table_is_view(table) && expects_view)
        ddl_refuse(ddl, DIAG_ALTER_VIEW_ON_TABLE, span, "`%s` is a %s, and takes ALTER TABLE",
                   table->full_name.text, ddl_noun(table));
    else if (expects_view && !(traits & ON_VIEWS))
        ddl_refuse(ddl, DIAG_ALTER_VIEW_ACTION, alter->span, "a view cannot be altered this way");
    else if (table_is_iceberg(table))
        return;
    else if (traits & ICEBERG_ONLY)
        ddl_refuse(ddl, DIAG_INVALID_DDL, alter->span, "`%s` is not an Iceberg table",
                   table->full_name.text);
    else if (table->storage_handler.data && !(traits & ON_NON_NATIVE))
        ddl_refuse(ddl, DIAG_ALTER_NON_NATIVE, alter->span,
                   "`%s` is STORED BY a handler, and can only gain columns and change properties",
                   table->full_name.text);
}

static bool find_partitions(const Alteration *alter, unsigned traits)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    const AstPartition *clause = alter->statement->partition;
    if (!ddl_bind_spec(ddl, table, clause))
        return false;
    if (is_cascade(alter->statement->action)) {
        if (clause)
            ddl_refuse(ddl, DIAG_CASCADE_ON_PARTITION, alter->span,
                       "CASCADE is for a whole table, not for a partition");
        else if (!table->partition_columns.count && !table->storage_handler.data &&
                 ctx_has(ddl->cx, BEHAVIOUR_CASCADE_NEEDS_PARTITIONS))
            ddl_refuse(ddl, DIAG_CASCADE_ON_UNPARTITIONED, alter->span,
                       "`%s` has no partitions to CASCADE to", table->full_name.text);
    }
    if (!clause || (traits & OWN_CLAUSE) || ddl_is_refused(ddl))
        return true;
    if (!(traits & ON_SEVERAL_PARTITIONS))
        ddl_need_full_spec(ddl, table, DIAG_PARTIAL_SPEC_UNSUPPORTED);
    else if (!setting_bool(ddl->cx, SETTING_HIVE_EXEC_DYNAMIC_PARTITION))
        ddl_need_full_spec(ddl, table, DIAG_PARTIAL_SPEC_DISABLED);
    if (!ddl_is_refused(ddl))
        ddl_find_partitions(ddl, table, DIAG_UNKNOWN_PARTITION, true);
    return true;
}

static void rename_table(const Alteration *alter, const AstRename *action)
{
    Ddl *ddl = alter->ddl;
    Table *named = ddl_new_table(ddl, action->name);
    named->temporary = alter->table->temporary;
    const Table *existing = ddl_existing_table(ddl, named);
    if (existing && existing != alter->table)
        ddl_fail(ddl, DIAG_OBJECT_EXISTS, action->name->span, "the %s `%s` exists already",
                 ddl_noun(existing), existing->full_name.text);
    Table *table = alter_draft(alter);
    table->database = named->database;
    table->name = named->name;
    table->full_name = named->full_name;
}

static void convert(const Alteration *alter, const AstConvert *action)
{
    Ddl *ddl = alter->ddl;
    Arena *arena = ddl->cx->arena;
    Table *table = alter_draft(alter);
    bool to_acid = name_is(action->format->name, "acid");
    if (!to_acid && !name_is(action->format->name, "iceberg"))
        ddl_fail(ddl, DIAG_INVALID_DDL, action->format->span,
                 "a table is converted to ICEBERG or to ACID");
    else if (to_acid ? table->acid == ACID_FULL : table_is_iceberg(table))
        ddl_fail(ddl, DIAG_INVALID_DDL, action->format->span, "`%s` is of that kind already",
                 table->full_name.text);
    Properties changes = ddl_properties(ddl, action->properties);
    if (to_acid) {
        changes = properties_with(arena, changes, "transactional", STR("true"));
        if (!properties_get(changes, "transactional_properties").data)
            changes = properties_with(arena, changes, "transactional_properties", STR("default"));
    } else {
        table->storage_handler = STR(ICEBERG_HANDLER);
        changes = properties_with(arena, changes, "storage_handler", table->storage_handler);
    }
    ddl_set_table_properties(ddl, table, changes);
    ddl_check_transactional(ddl, alter->table, table, alter->span);
}

static void set_owner(const Alteration *alter, const AstSetOwner *action)
{
    const AstName *name = action->owner->name;
    alter_draft(alter)->owner = ast_spelling(alter->ddl->cx, name->name, name->span);
}

static void act(const Alteration *alter, const Ast *action)
{
    const AstSetProperties *properties = AST_AS(AstSetProperties, action);
    switch (action->kind) {
    case AST_RENAME:
        rename_table(alter, AST_TO(AstRename, action));
        break;
    case AST_SET_OWNER:
        set_owner(alter, AST_TO(AstSetOwner, action));
        break;
    case AST_CONVERT:
        convert(alter, AST_TO(AstConvert, action));
        break;
    case AST_SET_PROPERTIES:
        if (properties->type == PROPERTIES_SERDE)
            alter_storage(alter);
        else
            alter_properties(alter, properties);
        break;
    case AST_SET_SERDE:
    case AST_SET_FILE_FORMAT:
        alter_storage(alter);
        break;
    case AST_SET_LOCATION:
        alter_location(alter, AST_TO(AstSetLocation, action));
        break;
    case AST_SET_BUCKETS:
        alter_buckets(alter, AST_TO(AstSetBuckets, action));
        break;
    case AST_SET_SKEW:
        alter_draft(alter)->skew =
            ddl_skew(alter->ddl, AST_TO(AstSetSkew, action)->skew, alter->table);
        break;
    case AST_SET_SKEWED_LOCATIONS:
        alter_skewed_locations(alter, AST_TO(AstSetSkewedLocations, action));
        break;
    case AST_ALTER_SIMPLY:
        alter_simply(alter, AST_TO(AstAlterSimply, action)->action);
        break;
    case AST_COMPACT:
        alter_compact(alter, AST_TO(AstCompact, action));
        break;
    case AST_ADD_COLUMNS:
    case AST_CHANGE_COLUMN:
    case AST_DROP_COLUMN:
        alter_columns(alter, is_cascade(action));
        break;
    case AST_UPDATE_COLUMNS:
        alter_update_columns(alter);
        break;
    case AST_CHANGE_PARTITION_COLUMN:
        alter_partition_column(alter, AST_TO(AstChangePartitionColumn, action));
        break;
    case AST_ADD_CONSTRAINT:
        ddl_add_constraint(alter->ddl, alter_draft(alter),
                           AST_TO(AstAddConstraint, action)->constraint, NULL);
        break;
    case AST_DROP_CONSTRAINT:
        alter_drop_constraint(alter, AST_TO(AstDropConstraint, action));
        break;
    case AST_ADD_PARTITIONS:
        alter_add_partitions(alter, AST_TO(AstAddPartitions, action));
        break;
    case AST_DROP_PARTITIONS:
        alter_drop_partitions(alter, AST_TO(AstDropPartitions, action));
        break;
    case AST_RENAME_PARTITION:
        alter_rename_partition(alter, AST_TO(AstRenamePartition, action));
        break;
    case AST_EXCHANGE_PARTITION:
        alter_exchange_partition(alter, AST_TO(AstExchangePartition, action));
        break;
    case AST_MARK_PARTITIONS:
        alter_mark_partitions(alter, AST_TO(AstMarkPartitions, action));
        break;
    case AST_UPDATE_STATISTICS:
        alter_statistics(alter, AST_TO(AstUpdateStatistics, action));
        break;
    default: /* Iceberg's snapshots and hidden partitions are no part of the catalog. */
        break;
    }
}

/* Of a table that nothing defines, only the statement's own parts can be wrong. */
static void alter_undefined(const Alteration *alter, const Ast *action)
{
    if (action->kind == AST_RENAME)
        rename_table(alter, AST_TO(AstRename, action));
    else if (action->kind == AST_CHANGE_COLUMN)
        ddl_column(alter->ddl, AST_TO(AstChangeColumn, action)->column);
    else if (action->kind == AST_ADD_COLUMNS)
        ddl_columns(alter->ddl, AST_TO(AstAddColumns, action)->columns, &(Table){0});
}

void ddl_alter_table(Ddl *ddl, const AstAlter *statement)
{
    const Ast *action = statement->action;
    const AstDropPartitions *drop = AST_AS(AstDropPartitions, action);
    const Table *table = drop && drop->replication
                             ? catalog_lookup_table(ddl->cx, table_name_of(statement->name))
                             : ddl_resolve_table(ddl, statement->name);
    if (!table)
        return;
    ddl->result->table = table;
    ddl->lenient = table->presumed;
    Alteration alter = {ddl, statement, table, action->span};
    unsigned traits = traits_of(action);
    if (table->undefined) {
        alter_undefined(&alter, action);
    } else if (find_partitions(&alter, traits)) {
        check_kind(&alter, traits);
        if (!ddl_is_refused(ddl))
            act(&alter, action);
    }
}
