/* Places, and the statistics that Hive keeps of them. */
#include "backends/storage/ledger.h"

#include "analyzer/catalog/settings.h"
#include "backends/storage/acid.h"

void count_files(Ctx *cx, const char *folder, BasicStats *stats)
{
    DiskEntries files = {0};
    disk_list_files(cx->arena, folder, &files);
    stats->files = files.count;
    stats->file_bytes = 0;
    VEC_FOREACH (file, files)
        stats->file_bytes += (int64_t)file->size;
}

static void choose_partition(Ctx *cx, Place *place, StrVec values, bool overwrites)
{
    const Table *table = place->table;
    Partition *fresh = partition_new(cx->arena, table, values);
    place->before = table_find_partition(table, fresh->name);
    place->partition = place->before ? partition_draft(cx, place->before) : fresh;
    if (overwrites)
        place->partition->storage = table->storage;
    place->storage = place->partition->storage;
    place->stats = place->partition->stats;
}

Place *ledger_place(Ledger *ledger, const Table *table, StrVec values, bool overwrites)
{
    Ctx *cx = ledger->cx;
    Str key = str_format(cx->arena, "%s/%s", table->full_name.text,
                         partition_name(cx->arena, table, values).data);
    Place *place = map_get(&ledger->places, key);
    if (place)
        return place;
    place = NEW(cx, Place);
    *place = (Place){.table = table, .storage = table->storage, .stats = table->stats};
    if (values.count)
        choose_partition(cx, place, values, overwrites);
    place->folder =
        table_folder(cx, transaction_warehouse(ledger->transaction), table, place->partition);
    count_files(cx, place->folder, &place->stats);
    DiskEntries files = {0};
    if (table->acid)
        disk_list_files(cx->arena, place->folder, &files);
    int64_t found = acid_last_write(files);
    place->last_write_id = found > table->last_write_id ? found : table->last_write_id;
    place->was_empty = !place->stats.file_bytes;
    if (place->was_empty)
        place->stats.rows = place->stats.raw_bytes = 0;
    map_put(cx->arena, &ledger->places, key, place);
    return place;
}

bool place_clear(Ledger *ledger, Place *place)
{
    if (place->is_cleared)
        return true;
    place->is_cleared = place->was_empty = true;
    place->stats.rows = place->stats.raw_bytes = 0;
    return transaction_empty(ledger->transaction, place->folder);
}

const char *place_new_path(Ledger *ledger, const Place *place, const char *name)
{
    Arena *arena = ledger->cx->arena;
    const char *folder = place->folder;
    unsigned long long write_id = (unsigned long long)place->last_write_id + 1;
    if (place->table->acid)
        folder =
            place->is_cleared
                ? str_format(arena, "%s/base_%07llu", folder, write_id).data
                : str_format(arena, "%s/delta_%07llu_%07llu_0000", folder, write_id, write_id).data;
    const char *path = path_join(arena, folder, name), *dot = strrchr(name, '.');
    int stem = (int)(dot ? (size_t)(dot - name) : strlen(name));
    for (unsigned copy = 1; disk_exists(path); copy++)
        path = str_format(arena, "%s/%.*s_copy_%u%s", folder, stem, name, copy, name + stem).data;
    return path;
}

Tally *place_tally(Ledger *ledger, Place *place)
{
    const Ctx *cx = ledger->cx;
    if (!place->added)
        place->added = tally_new(cx->arena, place->table->columns,
                                 setting_bool(cx, SETTING_HIVE_STATS_AUTOGATHER) &&
                                     setting_bool(cx, SETTING_HIVE_STATS_COLUMN_AUTOGATHER));
    return place->added;
}

static void settle_column_stats(Ctx *cx, const Place *place, CatalogChange *change)
{
    const Table *table = place->table;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        Name name = table->columns.items[i].name;
        const ColumnStats *old = place->partition ? partition_column_stats(place->partition, name)
                                                  : table_column_stats(table, name);
        const ColumnStats *new =
            place->added && !place->has_lost_track ? tally_column(place->added, i) : NULL;
        if (new && !place->was_empty)
            new = old ? column_stats_merge(cx->arena, old, new) : NULL;
        if (old || new)
            change_column_stats(cx, change, table, place->partition, name, new);
    }
}

static Table *table_in_change(Ledger *ledger, const Table *table, CatalogChange *change)
{
    Table *draft = map_get_name(&ledger->tables, table->full_name);
    if (!draft) {
        draft = table_draft(ledger->cx, table);
        draft->last_write_id += table->acid != ACID_NONE;
        change_table(ledger->cx, change, table, draft);
        map_put_name(ledger->cx->arena, &ledger->tables, table->full_name, draft);
    }
    return draft;
}

static void add_rows(Place *place)
{
    FileFormat format = place->storage->format;
    if (place->added && place->stats.rows >= 0)
        place->stats.rows += tally_rows(place->added);
    if (place->added && place->stats.raw_bytes >= 0)
        place->stats.raw_bytes +=
            format == FORMAT_TEXT ? place->text_bytes : tally_raw_bytes(place->added, format);
}

bool ledger_close(Ledger *ledger, CatalogChange *change)
{
    Ctx *cx = ledger->cx;
    VEC_FOREACH (entry, ledger->places.entries) {
        Place *place = entry->value;
        if (!transaction_make_folder(ledger->transaction, place->folder))
            return false;
        count_files(cx, place->folder, &place->stats);
        add_rows(place);
        if (place->has_lost_track || !setting_bool(cx, SETTING_HIVE_STATS_AUTOGATHER))
            place->stats.rows = place->stats.raw_bytes = STATISTIC_UNKNOWN;
        if (place->table->acid)
            table_in_change(ledger, place->table, change);
        if (place->partition) {
            place->partition->stats = place->stats;
            change_partition(cx, change, place->table, place->before, place->partition);
        } else {
            table_in_change(ledger, place->table, change)->stats = place->stats;
        }
        settle_column_stats(cx, place, change);
    }
    return true;
}
