/* The statements that move or remove a table's files: LOAD, TRUNCATE and MSCK.
 * Without data, what only the files could tell leaves the list of partitions open. */
#include "analyzer/catalog/formats.h"
#include "analyzer/ddl/internal.h"

static void check_load_target(Ddl *ddl, const Table *table, const AstLoad *load)
{
    Ctx *cx = ddl->cx;
    Span span = load->table->span;
    bool rewrites = ctx_has(cx, BEHAVIOUR_LOAD_REWRITES_AS_INSERT);
    if (table->kind == TABLE_VIEW || table->kind == TABLE_MATERIALIZED_VIEW)
        ddl_refuse(ddl, DIAG_LOAD_INTO_VIEW, span, "`%s` is a %s, and cannot be loaded",
                   table->full_name.text, ddl_noun(table));
    else if (table->storage_handler.data && !table_is_iceberg(table))
        ddl_refuse(ddl, DIAG_LOAD_INTO_NON_NATIVE, span,
                   "`%s` is STORED BY a handler, and cannot be loaded", table->full_name.text);
    else if (table->skew.as_directories)
        ddl_refuse(ddl, DIAG_LOAD_INTO_SKEW_FOLDERS, span,
                   "`%s` is STORED AS DIRECTORIES, and cannot be loaded", table->full_name.text);
    else if (table->partition_columns.count && !load->partition && !rewrites)
        ddl_refuse(ddl, DIAG_LOAD_NEEDS_PARTITION, span,
                   "`%s` is partitioned, so LOAD needs a PARTITION clause", table->full_name.text);
    else if (table->buckets.columns.count && !rewrites && strict_check_is_on(cx, STRICT_BUCKETING))
        diag_hint(cx,
                  ddl_refuse(ddl, DIAG_LOAD_INTO_BUCKETED, span,
                             "LOAD would put files into the bucketed table `%s` as they are",
                             table->full_name.text),
                  "load a plain table, and INSERT from it");
}

void ddl_load(Ddl *ddl, const AstLoad *load)
{
    const char *path = load->path->text.data, *scheme_end = strstr(path, "://");
    ddl_check_location(ddl, load->path, false);
    if (load->local && scheme_end && !load->path->has_placeholder && strncmp(path, "file:", 5) != 0)
        ddl_refuse(ddl, DIAG_ILLEGAL_PATH, load->path->span, "a LOCAL path cannot be on `%.*s`",
                   (int)(scheme_end - path), path);
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, load->table);
    const PartitionSpec *spec = &ddl->result->spec;
    if (!table || !ddl_bind_spec(ddl, table, load->partition) || table->undefined)
        return;
    check_load_target(ddl, table, load);
    if (!load->partition) {
        if (!ddl->options.has_data)
            change_open_partitions(ddl->cx, ddl->change, table);
        return;
    }
    bool is_dynamic = table->buckets.count && spec->named == spec->values.count &&
                      partition_spec_is_prefix(spec) &&
                      ctx_has(ddl->cx, BEHAVIOUR_LOAD_REWRITES_AS_INSERT);
    if (!is_dynamic && !ddl_need_full_spec(ddl, table, DIAG_UNKNOWN_PARTITION))
        return;
    ddl_check_partition_values(ddl, spec, false);
    if (!ddl->options.has_data)
        ddl_ensure_partition(ddl->cx, ddl->change, table, spec->values);
}

static void check_truncated_columns(Ddl *ddl, const Table *table, const AstTruncate *truncate)
{
    const TableStorage *storage = table->storage;
    if (table->partition_columns.count) {
        ddl->result->spec.span = truncate->partition ? truncate->partition->span : truncate->span;
        if (!ddl_need_full_spec(ddl, table, DIAG_BAD_PARTITION_SPEC) ||
            !ddl->result->partitions.count)
            return;
        storage = ddl->result->partitions.items[0]->storage;
    }
    if (storage->format != FORMAT_RCFILE || table->acid) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, truncate->columns.items[0]->span,
                   "only the columns of an RCFILE table can be truncated");
        return;
    }
    AST_FOREACH (AstName, name, truncate->columns) {
        if (!ddl_is_data_column(table, name->name))
            ddl_report_column(ddl, ddl_refuse, DIAG_INVALID_DDL, table, name);
        else if (ddl_names_have(table->buckets.columns, name->name) ||
                 (table->skew.as_directories && ddl_names_have(table->skew.columns, name->name)))
            ddl_refuse(ddl, DIAG_INVALID_DDL, name->span,
                       "`%s` decides which file a row is in, and cannot be truncated",
                       name->name.text);
    }
}

static bool can_truncate(Ddl *ddl, const Table *table, const AstTruncate *truncate)
{
    Span span = truncate->table->span;
    bool is_purged = properties_is_true(table->properties, "external.table.purge") &&
                     ctx_has(ddl->cx, BEHAVIOUR_TRUNCATE_PURGED_EXTERNAL);
    if (table_is_iceberg(table))
        return true;
    if (table->storage_handler.data)
        ddl_refuse(ddl, DIAG_TRUNCATE_NON_NATIVE, span,
                   "`%s` is STORED BY a handler, and cannot be truncated", table->full_name.text);
    else if (table->kind != TABLE_MANAGED && !truncate->force && !is_purged)
        ddl_refuse(ddl, DIAG_TRUNCATE_NOT_MANAGED, span,
                   "only a managed table can be truncated, and `%s` is %s", table->full_name.text,
                   table->kind == TABLE_EXTERNAL ? "external" : "a view");
    else if (truncate->partition && !table->partition_columns.count)
        ddl_refuse(ddl, DIAG_PARTITION_OF_UNPARTITIONED, truncate->partition->span,
                   "`%s` is not partitioned", table->full_name.text);
    return !ddl_is_refused(ddl);
}

static void forget_files(Ddl *ddl, const Table *table)
{
    Partitions partitions = partition_spec_matches(ddl->cx, table, &ddl->result->spec);
    VEC_FOREACH (partition, partitions) {
        Partition *emptied = partition_draft(ddl->cx, *partition);
        emptied->stats = BASIC_STATS_UNKNOWN;
        change_partition(ddl->cx, ddl->change, table, *partition, emptied);
    }
    Table *emptied = table_draft(ddl->cx, table);
    emptied->stats = BASIC_STATS_UNKNOWN;
    if (!table->partition_columns.count)
        change_table(ddl->cx, ddl->change, table, emptied);
}

void ddl_truncate(Ddl *ddl, const AstTruncate *truncate)
{
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, truncate->table);
    const PartitionSpec *spec = &ddl->result->spec;
    if (!table || table->undefined || !can_truncate(ddl, table, truncate) ||
        !ddl_bind_spec(ddl, table, truncate->partition))
        return;
    if (spec->given && partition_spec_is_full(spec))
        ddl_find_partitions(ddl, table, DIAG_UNKNOWN_PARTITION, true);
    else if (ddl->options.has_data)
        ddl->result->partitions = partition_spec_matches(ddl->cx, table, spec);
    if (truncate->columns.count)
        check_truncated_columns(ddl, table, truncate);
    else if (!ddl->options.has_data)
        forget_files(ddl, table);
}

void ddl_msck(Ddl *ddl, const AstMsck *msck)
{
    if (!msck->table) {
        ddl_refuse(ddl, DIAG_INVALID_DDL, msck->span, "MSCK needs a table");
        return;
    }
    const Table *table = ddl->result->table = ddl_resolve_table(ddl, msck->table);
    bool is_certain;
    if (!table || (msck->filter && !ddl_filter_partitions(ddl, table, msck->filter,
                                                          &ddl->result->partitions, &is_certain)))
        return;
    if (!msck->repair || ddl->options.has_data)
        return;
    if (msck->mode == MSCK_DROP || msck->mode == MSCK_SYNC) {
        Partitions doubtful = table_partitions(ddl->cx->arena, table);
        VEC_FOREACH (partition, doubtful)
            change_partition(ddl->cx, ddl->change, table, *partition, NULL);
    }
    change_open_partitions(ddl->cx, ddl->change, table);
}
