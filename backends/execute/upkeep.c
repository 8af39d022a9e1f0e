/* TRUNCATE, ANALYZE and MSCK. */
#include "backends/execute/work.h"
#include "backends/storage/row_deleter.h"
#include "backends/storage/scan.h"

typedef VEC(Place *) Places;

static Places places_of_statement(Work *work)
{
    const Table *table = work->ddl->table;
    Places places = {0};
    if (!table->partition_columns.count)
        vec_push(work->cx->arena, &places, ledger_place(&work->ledger, table, (StrVec){0}, false));
    VEC_FOREACH (partition, work->ddl->partitions)
        vec_push(work->cx->arena, &places,
                 ledger_place(&work->ledger, table, (*partition)->values, false));
    return places;
}

static bool list_files(Work *work, const char *folder, DiskEntries *files)
{
    int error = disk_list_files(work->cx->arena, folder, files);
    return !error || transaction_fail(work->transaction, "read", folder, error);
}

static bool blank_columns(Work *work, Place *place, AstList names)
{
    bool *blanked = NEW_ARRAY(work->cx, bool, place->table->columns.count);
    AST_FOREACH (AstName, name, names)
        if (table_find_column(place->table, name->name) >= 0)
            blanked[table_find_column(place->table, name->name)] = true;
    DiskEntries files = {0};
    if (!list_files(work, place->folder, &files))
        return false;
    VEC_FOREACH (file, files)
        if (!rewrite_file(&work->ledger, place, file, NULL, 0, blanked))
            return false;
    return true;
}

bool run_truncate(Work *work, const AstTruncate *truncate)
{
    if (table_is_view(work->ddl->table))
        return true;
    Places places = places_of_statement(work);
    VEC_FOREACH (place, places)
        if (!(truncate->columns.count ? blank_columns(work, *place, truncate->columns)
                                      : place_clear(&work->ledger, *place)))
            return false;
    return true;
}

static bool tally_batch(void *tally, const Batch *batch)
{
    tally_add(tally, batch->columns, batch->rows);
    return true;
}

static bool is_analyzed(const AstAnalyze *analyze, Name column)
{
    AST_FOREACH (AstName, name, analyze->columns)
        if (name_equal(name->name, column))
            return true;
    return !analyze->columns.count;
}

static void keep_statistics(Work *work, const Partition *partition, BasicStats stats)
{
    const Table *table = work->ddl->table;
    if (partition) {
        Partition *draft = partition_draft(work->cx, partition);
        draft->stats = stats;
        change_partition(work->cx, &work->change, table, partition, draft);
    } else {
        Table *draft = table_draft(work->cx, table);
        draft->stats = stats;
        change_table(work->cx, &work->change, table, draft);
    }
}

static bool analyze_place(Work *work, const AstAnalyze *analyze, const Partition *partition)
{
    Ctx *cx = work->cx;
    const Table *table = work->ddl->table;
    const char *folder = table_folder(cx, work->warehouse, table, partition);
    FileFormat format = (partition ? partition->storage : table->storage)->format;
    BasicStats stats = partition ? partition->stats : table->stats;
    count_files(cx, folder, &stats);
    DiskEntries files = {0};
    Tally *tally = tally_new(cx->arena, table->columns, analyze->for_columns);
    if (!analyze->noscan || format == FORMAT_ORC) {
        ScanRequest request = scan_request_for(cx, table, work->span);
        if (!list_files(work, folder, &files) ||
            !scan_each_batch(cx, scan_plan_files(cx, &request, partition, files), tally_batch,
                             tally))
            return false;
        stats.rows = tally_rows(tally);
        stats.raw_bytes = format == FORMAT_TEXT && stats.file_bytes > stats.rows
                              ? stats.file_bytes - stats.rows
                              : tally_raw_bytes(tally, format);
    }
    keep_statistics(work, partition, stats);
    for (uint32_t i = 0; analyze->for_columns && i < table->columns.count; i++)
        if (is_analyzed(analyze, table->columns.items[i].name))
            change_column_stats(cx, &work->change, table, partition, table->columns.items[i].name,
                                tally_column(tally, i));
    return true;
}

bool run_analyze(Work *work, const AstAnalyze *analyze)
{
    if (work->ddl->table->storage_handler.data)
        return work_unsupported(work, "ANALYZE on a table that is STORED BY a handler");
    if (analyze->cache_metadata)
        return true;
    VEC_FOREACH (partition, work->ddl->partitions)
        if (!analyze_place(work, analyze, *partition))
            return false;
    return work->ddl->table->partition_columns.count || analyze_place(work, analyze, NULL);
}

typedef struct Search {
    Work *work;
    const Table *table;
    Map known_folders;
    Overlay found; /* new partitions by name */
} Search;

static bool pass_over(Work *work, const DiskEntry *entry)
{
    if (!setting_is(work->cx, SETTING_HIVE_MSCK_PATH_VALIDATION, "throw"))
        return true;
    Diag *diag = diag_report(work->cx, DIAG_COMMAND_FAILED, work->span,
                             "`%s` is not a folder of the table's partitions", entry->path);
    diag_hint(work->cx, diag, "to pass over it, SET hive.msck.path.validation=skip");
    return false;
}

static void add_found(Search *search, StrVec values, const char *folder)
{
    Ctx *cx = search->work->cx;
    values.items = arena_copy(cx->arena, values.items, values.count * sizeof(Str));
    Partition *partition = partition_new(cx->arena, search->table, values);
    if (map_get(&search->known_folders, str_from(folder)) ||
        table_find_partition(search->table, partition->name))
        return;
    if (strcmp(folder, table_folder(cx, search->work->warehouse, search->table, partition)) != 0)
        partition->location = str_from(folder);
    count_files(cx, folder, &partition->stats);
    overlay_put(cx->arena, &search->found, partition->name, partition);
}

/* `values` has room for all the partition columns. */
static bool search_folder(Search *search, const char *folder, StrVec values)
{
    Work *work = search->work;
    Ctx *cx = work->cx;
    if (values.count == search->table->partition_columns.count) {
        add_found(search, values, folder);
        return true;
    }
    DiskEntries entries = {0};
    int error = disk_list(cx->arena, folder, false, &entries);
    if (error)
        return transaction_fail(work->transaction, "read", folder, error);
    const TableColumn *column = &search->table->partition_columns.items[values.count++];
    Str prefix = str_format(cx->arena, "%s=", column->name.text);
    VEC_FOREACH (entry, entries) {
        Str name = partition_unescape(cx->arena, str_from(entry->name)), value = {0};
        if (entry->is_folder && str_starts_with_nocase(name, prefix) && name.length > prefix.length)
            value = partition_value_convert(cx, column->type,
                                            str_slice(name, prefix.length, name.length));
        values.items[values.count - 1] = value;
        if (!(value.data ? search_folder(search, entry->path, values) : pass_over(work, entry)))
            return false;
    }
    return true;
}

static Partitions chosen(Work *work, const AstMsck *msck, Overlay partitions)
{
    Table *table = table_draft(work->cx, work->ddl->table);
    table->partitions = partitions;
    return msck->filter ? ddl_select_partitions(work->cx, table, msck->filter)
                        : table_partitions(work->cx->arena, table);
}

static void report_partitions(Work *work, Partitions partitions, const char *heading,
                              const char *repair)
{
    const char *table = work->ddl->table->name.text;
    Buf line = buf_new(work->cx->arena);
    VEC_FOREACH (partition, partitions)
        buf_format(&line, "\t%s:%s", table, (*partition)->name.data);
    if (partitions.count)
        result_line(work, "%s:%s", heading, buf_view(&line).data);
    VEC_FOREACH (partition, partitions)
        if (repair)
            result_line(work, "Repair: %s metastore %s:%s", repair, table, (*partition)->name.data);
}

bool run_msck(Work *work, const AstMsck *msck)
{
    Ctx *cx = work->cx;
    const Table *table = work->ddl->table;
    uint32_t depth = table->partition_columns.count;
    if (!depth || table_is_view(table))
        return true;
    Search search = {.work = work, .table = table};
    Overlay missing = {0};
    Partitions known = table_partitions(cx->arena, table);
    VEC_FOREACH (partition, known) {
        const char *folder = table_folder(cx, work->warehouse, table, *partition);
        map_put(cx->arena, &search.known_folders, str_from(folder), *partition);
        if (!disk_exists(folder))
            overlay_put(cx->arena, &missing, (*partition)->name, *partition);
    }
    if (!search_folder(&search, table_folder(cx, work->warehouse, table, NULL),
                       (StrVec){NEW_ARRAY(cx, Str, depth), 0, depth}))
        return false;
    bool adds = msck->repair && msck->mode != MSCK_DROP;
    bool drops = msck->repair && (msck->mode == MSCK_DROP || msck->mode == MSCK_SYNC);
    Partitions added = chosen(work, msck, search.found), dropped = chosen(work, msck, missing);
    for (uint32_t i = 0; adds && i < added.count; i++)
        change_partition(cx, &work->change, table, NULL, added.items[i]);
    for (uint32_t i = 0; drops && i < dropped.count; i++)
        change_partition(cx, &work->change, table, dropped.items[i], NULL);
    result_begin_text(work, "result");
    report_partitions(work, added, "Partitions not in metastore",
                      adds ? "Added partition to" : NULL);
    report_partitions(work, dropped, "Partitions missing from filesystem",
                      drops ? "Dropped partition from" : NULL);
    return true;
}
