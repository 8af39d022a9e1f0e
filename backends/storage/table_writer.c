/* Routing rows to files. A batch that goes to one file is written at once. Scattered rows wait in
 * memory, so that each file is written in long runs; those of a sorted table wait to the end. */
#include "backends/storage/table_writer.h"

#include <stdlib.h>

#include "analyzer/catalog/partition_spec.h"
#include "analyzer/catalog/settings.h"
#include "backends/storage/file_output.h"
#include "backends/storage/local_output.h"
#include "backends/storage/scan.h"

enum { WAITING_BYTES = 64 << 20, ROWS_WORTH_A_WRITE = 256 };

typedef struct Destination {
    Place *place; /* NULL for a directory */
    FileLayout layout;
    Map files; /* by their number's bytes */
} Destination;

typedef struct OpenFile {
    Destination *destination;
    uint32_t number;
    FileOutput *output;
    VEC(const Value *) waiting;
} OpenFile;

struct TableWriter {
    Ctx *cx;
    Ledger *ledger;
    WriteTarget target;
    const Zone *zone;
    const char *stage;
    uint32_t reducer, made_by_reducer; /* the last one to give rows, and its new partitions */
    Map destinations;                  /* by the dynamic values, each followed by a NUL */
    VEC(OpenFile *) files;
    Arena *waiting, *scratch, *batch;
};

static uint32_t dynamic_count(const TableWriter *writer)
{
    return writer->target.table->partition_columns.count - writer->target.static_partition.count;
}

static bool is_within_limit(TableWriter *writer, SettingId limit, uint32_t count)
{
    if (count < setting_int(writer->cx, limit))
        return true;
    Diag *diag = diag_report(writer->cx, DIAG_TOO_MANY_PARTITIONS, writer->target.span,
                             "the insert makes more than %u partitions", count);
    diag_hint(writer->cx, diag, "is the last column the one to partition by? If so, raise %s",
              setting_name(limit));
    return false;
}

static Destination *add_destination(TableWriter *writer, Str key, StrVec dynamic_values)
{
    Ctx *cx = writer->cx;
    const WriteTarget *target = &writer->target;
    StrVec values = {0};
    VEC_FOREACH (value, target->static_partition)
        vec_push(cx->arena, &values, *value);
    VEC_FOREACH (value, dynamic_values)
        vec_push(cx->arena, &values, str_copy(cx->arena, *value));
    Destination *destination = NEW(cx, Destination);
    destination->layout = (FileLayout){cx, target->table, target->table->storage,
                                       target->table->columns, writer->zone};
    if (!target->directory) {
        destination->place = ledger_place(writer->ledger, target->table, values, target->overwrite);
        destination->layout.storage = destination->place->storage;
    }
    map_put(cx->arena, &writer->destinations, str_copy(cx->arena, key), destination);
    return destination;
}

TableWriter *table_writer_open(Ledger *ledger, const WriteTarget *target)
{
    Ctx *cx = ledger->cx;
    TableWriter *writer = NEW(cx, TableWriter);
    *writer = (TableWriter){.cx = cx,
                            .ledger = ledger,
                            .target = *target,
                            .zone = zone_for_table(cx, target->table),
                            .waiting = arena_inside(cx->arena),
                            .scratch = arena_inside(cx->arena),
                            .batch = arena_inside(cx->arena)};
    if (target->is_local) {
        transaction_allow_local(ledger->transaction);
        if (!local_output_check(cx, target->directory, target->span))
            return NULL;
    }
    if (!dynamic_count(writer))
        add_destination(writer, STR(""), (StrVec){0});
    return writer;
}

static Destination *destination_of(TableWriter *writer, const Batch *batch, size_t row)
{
    const Table *table = writer->target.table;
    if (!dynamic_count(writer))
        return writer->destinations.entries.items[0].value;
    const TableColumn *columns =
        table->partition_columns.items + writer->target.static_partition.count;
    StrVec values = {0};
    Buf key = buf_new(writer->batch);
    for (uint32_t i = 0; i < dynamic_count(writer); i++) {
        const Type *type = columns[i].type;
        Value value = vector_get(&batch->columns[table->columns.count + i], type->storage, row);
        Str text = value.is_null ? (Str){0} : partition_value_print(writer->batch, type, value);
        vec_push(writer->batch, &values, text.length ? text : default_partition_name(writer->cx));
        buf_str(&key, values.items[i]);
        buf_char(&key, '\0');
    }
    Destination *destination = map_get(&writer->destinations, buf_view(&key));
    if (destination ||
        !is_within_limit(writer, SETTING_HIVE_EXEC_MAX_DYNAMIC_PARTITIONS,
                         writer->destinations.entries.count) ||
        !is_within_limit(writer, SETTING_HIVE_EXEC_MAX_DYNAMIC_PARTITIONS_PERNODE,
                         writer->made_by_reducer++))
        return destination;
    return add_destination(writer, buf_view(&key), values);
}

static uint32_t bucket_of(const Table *table, const Batch *batch, size_t row, bool is_murmur)
{
    uint32_t hash = 0;
    VEC_FOREACH (name, table->buckets.columns) {
        int32_t position = table_find_data_column(table, *name);
        if (position < 0)
            continue;
        const Type *type = table->columns.items[position].type;
        Value value = vector_get(&batch->columns[position], type->storage, row);
        hash = 31 * hash + (uint32_t)(is_murmur ? value_murmur_hash(type, value)
                                                : value_hive_hash(type, value));
    }
    return (hash & INT32_MAX) % (uint32_t)table->buckets.count;
}

static OpenFile *file_of(TableWriter *writer, Destination *destination, uint32_t number)
{
    Ctx *cx = writer->cx;
    Transaction *transaction = writer->ledger->transaction;
    OpenFile *file = map_get(&destination->files, (Str){(const char *)&number, sizeof number});
    if (file)
        return file;
    if (!writer->stage && !(writer->stage = transaction_stage(
                                transaction, destination->place ? destination->place->folder
                                                                : writer->target.directory)))
        return NULL;
    file = NEW(cx, OpenFile);
    *file = (OpenFile){.destination = destination, .number = number};
    const char *path = str_format(cx->arena, "%s/%u", writer->stage, writer->files.count).data;
    file->output = file_output_open(cx, transaction, &destination->layout, path, writer->scratch,
                                    writer->target.span);
    if (!file->output)
        return NULL;
    map_put(cx->arena, &destination->files, (Str){(const char *)&file->number, sizeof number},
            file);
    vec_push(cx->arena, &writer->files, file);
    return file;
}

static bool write_rows(TableWriter *writer, OpenFile *file, const Vector *columns, size_t rows)
{
    if (file->destination->place)
        tally_add(place_tally(writer->ledger, file->destination->place), columns, rows);
    return file_output_write(file->output, columns, rows);
}

/* Equal rows stay in the order of their arrival, which follows their values. */
static int compare_rows(const void *left, const void *right, void *data)
{
    const Table *table = data;
    const Value *a = *(const Value *const *)left, *b = *(const Value *const *)right;
    VEC_FOREACH (key, table->buckets.sorted_by) {
        int32_t position = table_find_data_column(table, key->name);
        int order = position < 0 ? 0
                                 : value_compare(table->columns.items[position].type, a[position],
                                                 b[position]);
        if (order)
            return key->descending ? -order : order;
    }
    return value_compare(T_BIGINT, a[table->columns.count], b[table->columns.count]);
}

static bool write_waiting(TableWriter *writer, OpenFile *file)
{
    const Table *table = writer->target.table;
    if (table->buckets.sorted_by.count && file->waiting.count)
        qsort_r(file->waiting.items, file->waiting.count, sizeof(Value *), compare_rows,
                (void *)table);
    for (size_t first = 0; first < file->waiting.count; first += BATCH_ROWS) {
        size_t rows =
            file->waiting.count - first < BATCH_ROWS ? file->waiting.count - first : BATCH_ROWS;
        Vector *columns = ARENA_ARRAY(writer->batch, Vector, table->columns.count);
        for (uint32_t c = 0; c < table->columns.count; c++) {
            const Type *type = table->columns.items[c].type;
            columns[c] = vector_new(writer->batch, type, rows);
            for (size_t row = 0; row < rows; row++)
                vector_set(writer->batch, &columns[c], type->storage, rows, row,
                           file->waiting.items[first + row][c]);
        }
        if (!write_rows(writer, file, columns, rows))
            return false;
        arena_reset(writer->batch);
    }
    file->waiting.items = NULL;
    file->waiting.count = file->waiting.capacity = 0;
    return true;
}

static bool write_all_waiting(TableWriter *writer)
{
    VEC_FOREACH (file, writer->files)
        if (!write_waiting(writer, *file))
            return false;
    arena_reset(writer->waiting);
    return true;
}

static void hold_back(TableWriter *writer, OpenFile *file, const Batch *batch, size_t row)
{
    TableColumns columns = writer->target.table->columns;
    Value *values = arena_alloc_raw(writer->waiting, (columns.count + 1) * sizeof *values);
    for (uint32_t c = 0; c < columns.count; c++) {
        const Type *type = columns.items[c].type;
        values[c] =
            value_copy(writer->waiting, type, vector_get(&batch->columns[c], type->storage, row));
    }
    values[columns.count] = value_integer(file->waiting.count);
    vec_push(writer->waiting, &file->waiting, values);
}

bool table_writer_add(TableWriter *writer, uint32_t reducer, const Batch *batch)
{
    const Table *table = writer->target.table;
    bool is_bucketed = table->buckets.count > 0, is_sorted = table->buckets.sorted_by.count;
    bool is_murmur = is_bucketed && table_bucketing_version(table) == 2;
    if (reducer != writer->reducer)
        writer->made_by_reducer = 0;
    writer->reducer = reducer;
    for (size_t row = 0; row < batch->rows; row++) {
        Destination *destination = destination_of(writer, batch, row);
        uint32_t number = is_bucketed ? bucket_of(table, batch, row, is_murmur) : reducer;
        OpenFile *file = destination ? file_of(writer, destination, number) : NULL;
        if (!file)
            return false;
        if (!is_bucketed && !is_sorted && !dynamic_count(writer) &&
            batch->rows >= ROWS_WORTH_A_WRITE)
            return write_waiting(writer, file) &&
                   write_rows(writer, file, batch->columns, batch->rows);
        hold_back(writer, file, batch, row);
    }
    arena_reset(writer->batch);
    return is_sorted || writer->waiting->reserved < WAITING_BYTES || write_all_waiting(writer);
}

static bool prepare_places(TableWriter *writer)
{
    const WriteTarget *target = &writer->target;
    VEC_FOREACH (entry, writer->destinations.entries) {
        Place *place = ((Destination *)entry->value)->place;
        if (target->overwrite && !place_clear(writer->ledger, place))
            return false;
        if (!place->was_empty && properties_is_true(target->table->properties, "immutable")) {
            diag_report(writer->cx, DIAG_INSERT_INTO_FULL_IMMUTABLE, target->span,
                        "`%s` is immutable, and has rows already", target->table->full_name.text);
            return false;
        }
        place_tally(writer->ledger, place);
    }
    return true;
}

static bool move_into_place(TableWriter *writer, const OpenFile *file)
{
    Arena *arena = writer->cx->arena;
    const WriteTarget *target = &writer->target;
    const char *name =
        target->table->acid == ACID_FULL
            ? str_format(arena, "bucket_%05u", file->number).data
            : str_format(arena, "%06u_0%s", file->number, codec_suffix(file->output->compression))
                  .data;
    if (!target->directory)
        file->destination->place->text_bytes += (int64_t)file->output->write.raw_bytes;
    return file_output_finish(file->output) &&
           transaction_publish(
               writer->ledger->transaction, file->output->path,
               target->directory ? path_join(arena, target->directory, name)
                                 : place_new_path(writer->ledger, file->destination->place, name));
}

bool table_writer_finish(TableWriter *writer)
{
    Transaction *transaction = writer->ledger->transaction;
    const char *directory = writer->target.directory;
    if (!writer->destinations.entries.count &&
        setting_bool(writer->cx, SETTING_HIVE_ERROR_ON_EMPTY_PARTITION)) {
        diag_report(writer->cx, DIAG_WRITE_REFUSED, writer->target.span,
                    "the insert makes no partition, and hive.error.on.empty.partition is true");
        return false;
    }
    if (directory && !writer->files.count &&
        !file_of(writer, writer->destinations.entries.items[0].value, 0))
        return false;
    if (!write_all_waiting(writer) ||
        !(directory ? transaction_empty(transaction, directory) : prepare_places(writer)))
        return false;
    VEC_FOREACH (file, writer->files)
        if (!move_into_place(writer, *file))
            return false;
    return !writer->target.is_local || local_output_mark(writer->cx, transaction, directory);
}
