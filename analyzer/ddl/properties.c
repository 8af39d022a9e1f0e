/* Table properties, and what follows from them: the table's kind, its statistics, whether it is
 * transactional. */
#include "analyzer/catalog/formats.h"
#include "analyzer/catalog/setting_table.h"
#include "analyzer/ddl/alter.h"

static int64_t *statistic_named(BasicStats *stats, Str key)
{
    if (str_equal(key, STR("numRows")))
        return &stats->rows;
    if (str_equal(key, STR("rawDataSize")))
        return &stats->raw_bytes;
    if (str_equal(key, STR("totalSize")))
        return &stats->file_bytes;
    return str_equal(key, STR("numFiles")) ? &stats->files : NULL;
}

Properties ddl_take_statistics(Ddl *ddl, Properties properties, BasicStats *stats)
{
    Properties rest = {0};
    VEC_FOREACH (property, properties) {
        int64_t *statistic = statistic_named(stats, property->key), number;
        if (!statistic)
            vec_push(ddl->cx->arena, &rest, *property);
        else if (setting_parse_long(property->value, &number))
            *statistic = number < 0 ? STATISTIC_UNKNOWN : number;
    }
    return rest;
}

/* The metastore reads these two keys in any letter case. */
static Str get_nocase(Properties properties, Str key)
{
    VEC_FOREACH (property, properties)
        if (str_equal_nocase(property->key, key))
            return property->value;
    return (Str){0};
}

static Str transactional(const Table *table)
{
    return get_nocase(table->properties, STR("transactional"));
}

static Str transactional_properties(const Table *table)
{
    return get_nocase(table->properties, STR("transactional_properties"));
}

static void derive_kinds(Table *table)
{
    if (table->kind == TABLE_MANAGED || table->kind == TABLE_EXTERNAL)
        table->kind =
            properties_is_true(table->properties, "EXTERNAL") ? TABLE_EXTERNAL : TABLE_MANAGED;
    if (!str_equal_nocase(transactional(table), STR("true")) || table_is_view(table))
        table->acid = ACID_NONE;
    else if (str_equal_nocase(transactional_properties(table), STR("insert_only")))
        table->acid = ACID_INSERT_ONLY;
    else
        table->acid = ACID_FULL;
}

void ddl_set_table_properties(Ddl *ddl, Table *table, Properties properties)
{
    Arena *arena = ddl->cx->arena;
    properties = ddl_take_statistics(ddl, properties, &table->stats);
    VEC_FOREACH (property, properties)
        if (str_equal_nocase(property->key, STR("transactional")))
            property->key = STR("transactional");
    table->properties = properties_merge(arena, table->properties, properties);
    derive_kinds(table);
    if (table->acid && !transactional_properties(table).data &&
        !ctx_has(ddl->cx, BEHAVIOUR_ACID_NEEDS_BUCKETS))
        table->properties =
            properties_with(arena, table->properties, "transactional_properties", STR("default"));
}

static void put_default(Ddl *ddl, Table *table, Str key, Str value)
{
    if (!get_nocase(table->properties, key).data)
        table->properties = properties_with(ddl->cx->arena, table->properties,
                                            str_copy(ddl->cx->arena, key).data, value);
}

/* hive.table.parameters.default is "key=value,key=value". */
static void put_configured_defaults(Ddl *ddl, Table *table)
{
    Str rest = setting_text(ddl->cx, SETTING_HIVE_TABLE_PARAMETERS_DEFAULT);
    while (rest.length) {
        const char *comma = memchr(rest.data, ',', rest.length);
        Str pair = {rest.data, comma ? (size_t)(comma - rest.data) : rest.length};
        const char *equals = memchr(pair.data, '=', pair.length);
        if (equals) {
            size_t at = (size_t)(equals - pair.data);
            put_default(ddl, table, str_slice(pair, 0, at), str_slice(pair, at + 1, pair.length));
        }
        rest = str_slice(rest, pair.length + (comma != NULL), rest.length);
    }
}

static AcidKind default_acid_kind(const Ddl *ddl, const Table *table, bool is_asked_for)
{
    const Ctx *cx = ddl->cx;
    bool follows_settings =
        !table->temporary && !setting_bool(cx, SETTING_HIVE_CREATE_AS_EXTERNAL_LEGACY);
    bool wants_full = is_asked_for || (follows_settings && catalog_supports_acid(cx) &&
                                       (setting_bool(cx, SETTING_HIVE_CREATE_AS_ACID) ||
                                        setting_bool(cx, SETTING_METASTORE_CREATE_AS_ACID)));
    if (wants_full && table->storage->format == FORMAT_ORC && !table->buckets.sorted_by.count)
        return ACID_FULL;
    bool wants_insert_only =
        is_asked_for || (follows_settings && setting_bool(cx, SETTING_HIVE_CREATE_AS_INSERT_ONLY));
    return wants_insert_only ? ACID_INSERT_ONLY : ACID_NONE;
}

static Str database_property(Ddl *ddl, const Table *table, const char *key)
{
    const Database *database = catalog_find_database(ddl->cx, table->database);
    return database ? properties_get(database->properties, key) : (Str){0};
}

void ddl_add_default_properties(Ddl *ddl, Table *table, bool is_transactional)
{
    Ctx *cx = ddl->cx;
    put_configured_defaults(ddl, table);
    if (ctx_has(cx, BEHAVIOUR_MURMUR_BUCKETS))
        put_default(ddl, table, STR("bucketing_version"), STR("2"));
    Str usual_kind = database_property(ddl, table, "defaultTableType");
    if (str_equal_nocase(usual_kind, STR("external")) && !is_transactional && !table->acid &&
        table->kind == TABLE_MANAGED)
        put_default(ddl, table, STR("EXTERNAL"), STR("TRUE"));
    is_transactional |= str_equal_nocase(usual_kind, STR("acid"));
    derive_kinds(table);

    if (table->kind == TABLE_EXTERNAL) {
        if (setting_bool(cx, SETTING_HIVE_EXTERNAL_TABLE_PURGE_DEFAULT))
            put_default(ddl, table, STR("external.table.purge"), STR("true"));
    } else if (!table->storage_handler.data && !transactional(table).data) {
        AcidKind acid = default_acid_kind(ddl, table, is_transactional);
        if (acid) {
            put_default(ddl, table, STR("transactional"), STR("true"));
            put_default(ddl, table, STR("transactional_properties"),
                        acid == ACID_FULL ? STR("default") : STR("insert_only"));
        }
    }
    ddl_set_table_properties(ddl, table, (Properties){0});
}

static const char *why_not_transactional(Ddl *ddl, const Table *table)
{
    Ctx *cx = ddl->cx;
    Str kind = transactional_properties(table);
    bool is_old = ctx_has(cx, BEHAVIOUR_ACID_NEEDS_BUCKETS);
    if (kind.data && !text_has_placeholder(kind) && !str_equal_nocase(kind, STR("default")) &&
        !str_equal_nocase(kind, is_old ? STR("legacy") : STR("insert_only")))
        return "its transactional_properties are neither `default` nor `insert_only`";
    if (table->kind == TABLE_EXTERNAL)
        return "it is external";
    if (str_equal_nocase(database_property(ddl, table, "EXTERNAL_TABLES_ONLY"), STR("true")))
        return "its database allows external tables only";
    if (table->storage->format == FORMAT_OTHER || table->acid != ACID_FULL)
        return NULL;
    if (table->storage->format != FORMAT_ORC)
        return "it is not stored as ORC";
    if (is_old)
        return table->buckets.count ? NULL : "Hive 2 needs it to be bucketed";
    return table->buckets.sorted_by.count ? "it is sorted" : NULL;
}

static void check_conversion(Ddl *ddl, const Table *before, const Table *table, Span span)
{
    if (before->acid && !table->acid)
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "`%s` is transactional, which cannot be undone",
                 table->name.text);
    else if (before->acid == ACID_FULL && table->acid == ACID_INSERT_ONLY)
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "a full ACID table cannot become insert-only");
    else if (!before->acid && table->acid == ACID_INSERT_ONLY && table->skew.as_directories)
        ddl_fail(ddl, DIAG_INVALID_DDL, span,
                 "a table that is STORED AS DIRECTORIES cannot become transactional");
}

void ddl_check_transactional(Ddl *ddl, const Table *before, const Table *table, Span span)
{
    Str flag = transactional(table);
    if (before) {
        check_conversion(ddl, before, table, span);
    } else if (!flag.data && transactional_properties(table).data) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, span,
                   "`transactional_properties` needs 'transactional'='true' beside it");
    } else if (table->acid && !catalog_supports_acid(ddl->cx) &&
               ctx_has(ddl->cx, BEHAVIOUR_CREATE_ACID_NEEDS_MANAGER)) {
        catalog_report_no_acid(ddl->cx, table, span);
    }
    if (flag.data && !table->acid && !table_is_view(table) && !text_has_placeholder(flag) &&
        !str_equal_nocase(flag, STR("false")))
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "`transactional` is 'true' or 'false', not '%.*s'",
                 STR_ARG(flag));
    bool has_changed = !before || before->acid != table->acid || before->kind != table->kind;
    const char *why =
        table->acid && has_changed && !table->temporary ? why_not_transactional(ddl, table) : NULL;
    if (why)
        ddl_fail(ddl, DIAG_INVALID_DDL, span, "`%s` cannot be transactional: %s", table->name.text,
                 why);
}

/* Hive keeps these by itself, so a script may unset them without having set them. */
static bool is_automatic(Str key)
{
    static const char *const KEYS[] = {"transient_lastDdlTime", "last_modified_by",
                                       "last_modified_time", "COLUMN_STATS_ACCURATE",
                                       "numFilesErasureCoded"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (str_equal(key, str_from(KEYS[i])))
            return true;
    return statistic_named(&(BasicStats){0}, key) != NULL;
}

static void check_entry(const Alteration *alter, const AstSetProperties *action,
                        const AstProperty *entry)
{
    Ddl *ddl = alter->ddl;
    const Table *table = alter->table;
    Str key = entry->key->text;
    int64_t number;
    if (action->unset) {
        if (action->if_exists || ddl->lenient || entry->key->has_placeholder || is_automatic(key) ||
            properties_get(table->properties, key.data).data)
            return;
        Diag *diag = ddl_refuse(ddl, DIAG_UNKNOWN_PROPERTY, entry->span,
                                "`%s` has no property `%s`", table->name.text, key.data);
        diag_hint(ddl->cx, diag, "write UNSET TBLPROPERTIES IF EXISTS");
    } else if (statistic_named(&(BasicStats){0}, key) && !entry->value->has_placeholder &&
               !setting_parse_long(entry->value->text, &number)) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, entry->value->span, "`%s` takes a whole number",
                   key.data);
    } else if (str_equal(key, STR("external")) && str_equal(entry->value->text, STR("true"))) {
        VEC_FOREACH (constraint, table->constraints)
            if (constraint->enabled &&
                (constraint->kind == CONSTRAINT_NOT_NULL || constraint->kind == CONSTRAINT_DEFAULT))
                ddl_refuse(ddl, DIAG_INVALID_CONSTRAINT, entry->span,
                           "`%s` has enforced constraints, which an external table cannot have",
                           table->name.text);
    }
}

static Properties unset(Ddl *ddl, Properties properties, Properties keys, BasicStats *stats)
{
    VEC_FOREACH (key, keys) {
        int64_t *statistic = statistic_named(stats, key->key);
        if (statistic)
            *statistic = STATISTIC_UNKNOWN;
        properties = properties_without(ddl->cx->arena, properties, key->key);
    }
    return properties;
}

void alter_properties(const Alteration *alter, const AstSetProperties *action)
{
    Ddl *ddl = alter->ddl;
    AST_FOREACH (AstProperty, entry, action->properties)
        check_entry(alter, action, entry);
    Properties changes = ddl_properties(ddl, action->properties);
    VEC_FOREACH (partition, ddl->result->partitions) {
        Partition *draft = alter_partition_draft(alter, *partition);
        draft->properties =
            action->unset ? unset(ddl, draft->properties, changes, &draft->stats)
                          : properties_merge(ddl->cx->arena, draft->properties,
                                             ddl_take_statistics(ddl, changes, &draft->stats));
    }
    if (alter->statement->partition)
        return;
    Table *table = alter_draft(alter);
    if (action->unset)
        table->properties = unset(ddl, table->properties, changes, &table->stats);
    ddl_set_table_properties(ddl, table, action->unset ? (Properties){0} : changes);
    ddl_check_transactional(ddl, alter->table, table, alter->span);
    if (serde_kind(table->storage->serde) == SERDE_AVRO)
        ddl_apply_serde(ddl, table, alter->span);
}
