/* Gathers the doomed rows by partition and file, and rewrites those files. */
#include "backends/storage/row_deleter.h"

#include <stdlib.h>

#include "analyzer/catalog/partition_spec.h"
#include "backends/storage/file_output.h"
#include "backends/storage/gather.h"
#include "backends/storage/scan.h"

typedef VEC(int64_t) RowNumbers;

typedef struct Losses {
    const Partition *partition; /* once it is found */
    Map files;                  /* RowNumbers by the write id and the bucket id */
} Losses;

struct RowDeleter {
    Ledger *ledger;
    const Table *table;
    Span span;
    /* Losses by the name that a partition's values make, which may not be its own: hr=07 makes
     * hr=7. */
    Map partitions;
    Arena *scratch;
};

RowDeleter *row_deleter_open(Ledger *ledger, const Table *table, Span span)
{
    RowDeleter *deleter = NEW(ledger->cx, RowDeleter);
    *deleter = (RowDeleter){ledger, table, span, .scratch = arena_inside(ledger->cx->arena)};
    return deleter;
}

static Str name_of_values(const RowDeleter *deleter, const Value *values)
{
    StrVec texts = {0};
    VEC_FOREACH (column, deleter->table->partition_columns) {
        Value value = *values++;
        vec_push(deleter->scratch, &texts,
                 value.is_null ? default_partition_name(deleter->ledger->cx)
                               : partition_value_print(deleter->scratch, column->type, value));
    }
    return partition_name(deleter->scratch, deleter->table, texts);
}

static RowNumbers *rows_of_file(Ctx *cx, Losses *losses, int64_t write_id, int64_t bucket_id)
{
    int64_t ids[] = {write_id, bucket_id};
    Str key = {(const char *)ids, sizeof ids};
    RowNumbers *rows = map_get(&losses->files, key);
    if (!rows)
        map_put(cx->arena, &losses->files, str_copy(cx->arena, key), rows = NEW(cx, RowNumbers));
    return rows;
}

void row_deleter_add(RowDeleter *deleter, const Batch *batch)
{
    Ctx *cx = deleter->ledger->cx;
    TableColumns columns = deleter->table->partition_columns;
    Value *values = ARENA_ARRAY(deleter->scratch, Value, columns.count);
    for (size_t row = 0; row < batch->rows; row++) {
        for (uint32_t i = 0; i < columns.count; i++)
            values[i] = vector_get(&batch->columns[1 + i], columns.items[i].type->storage, row);
        Str name = name_of_values(deleter, values);
        Losses *losses = map_get(&deleter->partitions, name);
        if (!losses)
            map_put(cx->arena, &deleter->partitions, str_copy(cx->arena, name),
                    losses = NEW(cx, Losses));
        Value id = vector_get(&batch->columns[0], STORAGE_LIST, row);
        if (id.is_null)
            continue;
        RowNumbers *rows =
            rows_of_file(cx, losses, id.list.items[0].integer, id.list.items[1].integer);
        vec_push(cx->arena, rows, id.list.items[2].integer);
    }
    arena_reset(deleter->scratch);
}

typedef struct Rewriting {
    TableColumns columns;
    FileOutput *output;
    Arena *arena;
    const int64_t *dropped, *dropped_end;
    const bool *blanked;
    int64_t next_row, kept_rows;
} Rewriting;

static bool keep_rows(void *data, const Batch *batch)
{
    Rewriting *work = data;
    arena_reset(work->arena);
    uint32_t *kept = ARENA_ARRAY(work->arena, uint32_t, batch->rows);
    size_t count = 0;
    for (uint32_t row = 0; row < batch->rows; row++, work->next_row++) {
        while (work->dropped != work->dropped_end && *work->dropped < work->next_row)
            work->dropped++;
        if (work->dropped == work->dropped_end || *work->dropped != work->next_row)
            kept[count++] = row;
    }
    Vector *columns = ARENA_ARRAY(work->arena, Vector, work->columns.count);
    for (uint32_t c = 0; c < work->columns.count; c++) {
        const Type *type = work->columns.items[c].type;
        columns[c] = work->blanked && work->blanked[c]
                         ? vector_constant(work->arena, type, NULL_VALUE)
                         : vector_gather(work->arena, &batch->columns[c], type->storage,
                                         (Selection){kept, count});
    }
    work->kept_rows += (int64_t)count;
    return !count || file_output_write(work->output, columns, count);
}

bool rewrite_file(Ledger *ledger, Place *place, const DiskEntry *file, const int64_t *dropped,
                  size_t dropped_count, const bool *blanked)
{
    Ctx *cx = ledger->cx;
    Transaction *transaction = ledger->transaction;
    const Table *table = place->table;
    ScanRequest request = scan_request_for(cx, table, ledger->span);
    FileLayout layout = {cx, table, place->storage, table->columns, request.zone};
    const char *stage = transaction_stage(transaction, file->path);
    Rewriting work = {table->columns, .arena = arena_inside(cx->arena), dropped,
                      dropped ? dropped + dropped_count : NULL, blanked};
    if (!stage || !(work.output = file_output_open(cx, transaction, &layout,
                                                   path_join(cx->arena, stage, "new"),
                                                   arena_inside(cx->arena), ledger->span)))
        return false;
    const Scan *scan =
        scan_plan_files(cx, &request, place->partition, (DiskEntries){(DiskEntry *)file, 1, 1});
    bool succeeded = scan_each_batch(cx, scan, keep_rows, &work) &&
                     file_output_finish(work.output) &&
                     transaction_remove(transaction, file->path) &&
                     transaction_move(transaction, work.output->path, file->path);
    arena_release(work.arena);
    arena_release(work.output->scratch);
    if (place->stats.rows >= 0)
        place->stats.rows -= work.next_row - work.kept_rows;
    return succeeded;
}

static int compare_numbers(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a, right = *(const int64_t *)b;
    return ORDER_OF(left, right);
}

static bool delete_from(RowDeleter *deleter, StrVec partition_values, Losses *losses)
{
    Ledger *ledger = deleter->ledger;
    Ctx *cx = ledger->cx;
    Place *place = ledger_place(ledger, deleter->table, partition_values, false);
    DiskEntries files = {0}, deletes = {0};
    int error = disk_list_files(cx->arena, place->folder, &files);
    if (error)
        return transaction_fail(ledger->transaction, "read", place->folder, error);
    files = acid_current_files(cx->arena, files, &deletes);
    if (deletes.count) {
        diag_hint(cx,
                  diag_report(cx, DIAG_WRITE_REFUSED, deleter->span,
                              "cannot change rows of `%s`, which has Hive's delete deltas",
                              deleter->table->full_name.text),
                  "write it anew first: INSERT OVERWRITE it from itself");
        return false;
    }
    const RowSource *sources = row_sources(cx->arena, files);
    for (uint32_t i = 0; i < files.count; i++) {
        RowNumbers *rows = rows_of_file(cx, losses, sources[i].write_id, sources[i].bucket_id);
        if (!rows->count)
            continue;
        qsort(rows->items, rows->count, sizeof *rows->items, compare_numbers);
        if (!rewrite_file(ledger, place, &files.items[i], rows->items, rows->count, NULL))
            return false;
    }
    return true;
}

static Losses *losses_of(RowDeleter *deleter, const Partition *partition, const Zone *zone)
{
    TableColumns columns = deleter->table->partition_columns;
    arena_reset(deleter->scratch);
    Value *values = ARENA_ARRAY(deleter->scratch, Value, columns.count);
    for (uint32_t i = 0; i < columns.count; i++)
        values[i] = value_parse(columns.items[i].type, partition->values.items[i], zone);
    return map_get(&deleter->partitions, name_of_values(deleter, values));
}

bool row_deleter_finish(RowDeleter *deleter)
{
    Ctx *cx = deleter->ledger->cx;
    if (!deleter->partitions.entries.count)
        return true;
    if (!deleter->table->partition_columns.count)
        return delete_from(deleter, (StrVec){0}, deleter->partitions.entries.items[0].value);
    const Zone *zone = zone_for_table(cx, deleter->table);
    Partitions partitions = table_partitions(cx->arena, deleter->table);
    VEC_FOREACH (partition, partitions) {
        Losses *losses = losses_of(deleter, *partition, zone);
        if (!losses)
            continue;
        if (losses->partition) {
            diag_hint(cx,
                      diag_report(cx, DIAG_WRITE_REFUSED, deleter->span,
                                  "cannot tell the rows of partition `%s` from those of `%s`",
                                  losses->partition->name.data, (*partition)->name.data),
                      "their values are equal; move the rows into one, and drop the other");
            return false;
        }
        losses->partition = *partition;
        if (!delete_from(deleter, (*partition)->values, losses))
            return false;
    }
    return true;
}
