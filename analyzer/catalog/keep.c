/* Deep copies of catalog entries. */
#include "analyzer/catalog/keep.h"

#include "analyzer/types/type.h"

#define COPY(keeper, pointer) arena_copy((keeper)->arena, pointer, sizeof *(pointer))
/* Gives a vector its own items, with no room to spare. */
#define OWN_ITEMS(keeper, vec)                                                                     \
    ((vec).capacity = (vec).count,                                                                 \
     (vec).items =                                                                                 \
         (vec).count ? arena_copy((keeper)->arena, (vec).items, (vec).count * sizeof *(vec).items) \
                     : NULL)
#define SAME_ITEMS(a, b) ((a).items == (b).items && (a).count == (b).count)

static void keep_text(Keeper *keeper, Str *text)
{
    *text = str_copy(keeper->arena, *text);
}

static void keep_name(Keeper *keeper, Name *name)
{
    if (name->text)
        *name = name_copy(keeper->arena, *name);
}

static void keep_names(Keeper *keeper, NameVec *names)
{
    OWN_ITEMS(keeper, *names);
    VEC_FOREACH (name, *names)
        keep_name(keeper, name);
}

static void keep_texts(Keeper *keeper, StrVec *texts)
{
    OWN_ITEMS(keeper, *texts);
    VEC_FOREACH (text, *texts)
        keep_text(keeper, text);
}

static void keep_properties(Keeper *keeper, Properties *properties)
{
    OWN_ITEMS(keeper, *properties);
    VEC_FOREACH (property, *properties) {
        keep_text(keeper, &property->key);
        keep_text(keeper, &property->value);
    }
}

static void keep_origin(Keeper *keeper, Origin *origin)
{
    origin->path = str_copy(keeper->arena, str_from(origin->path)).data;
}

/* Where the copy of what lies at the address is noted. */
static void **copy_slot(Keeper *keeper, const void *address)
{
    Str key = {(const char *)&address, sizeof address};
    uint32_t hash = (uint32_t)str_hash(key);
    MapEntry *entry = map_find(&keeper->copies, key, hash);
    if (!entry)
        entry = map_insert(keeper->scratch, &keeper->copies, str_copy(keeper->scratch, key), hash);
    return &entry->value;
}

static void note_as_kept(Keeper *keeper, TableColumns columns, const TableStorage *storage)
{
    *copy_slot(keeper, columns.items) = columns.items;
    *copy_slot(keeper, storage) = (void *)storage;
}

static void keep_columns(Keeper *keeper, TableColumns *columns)
{
    if (!columns->count) {
        *columns = (TableColumns){0};
        return;
    }
    void **copy = copy_slot(keeper, columns->items);
    if (!*copy) {
        OWN_ITEMS(keeper, *columns);
        VEC_FOREACH (column, *columns) {
            keep_name(keeper, &column->name);
            column->type = type_copy(keeper->arena, column->type);
            keep_text(keeper, &column->comment);
        }
        *copy = columns->items;
    }
    *columns = (TableColumns){*copy, columns->count, columns->count};
}

static const TableStorage *keep_storage(Keeper *keeper, const TableStorage *storage)
{
    void **copy = copy_slot(keeper, storage);
    if (*copy)
        return *copy;
    TableStorage *kept = *copy = COPY(keeper, storage);
    keep_text(keeper, &kept->input_format);
    keep_text(keeper, &kept->output_format);
    keep_text(keeper, &kept->serde);
    keep_text(keeper, &kept->location);
    keep_properties(keeper, &kept->serde_properties);
    return kept;
}

static void keep_layout(Keeper *keeper, Table *table)
{
    keep_names(keeper, &table->buckets.columns);
    OWN_ITEMS(keeper, table->buckets.sorted_by);
    VEC_FOREACH (column, table->buckets.sorted_by)
        keep_name(keeper, &column->name);
    keep_names(keeper, &table->skew.columns);
    OWN_ITEMS(keeper, table->skew.values);
    VEC_FOREACH (values, table->skew.values)
        keep_texts(keeper, values);
}

static void keep_constraints(Keeper *keeper, Constraints *constraints)
{
    OWN_ITEMS(keeper, *constraints);
    VEC_FOREACH (constraint, *constraints) {
        keep_name(keeper, &constraint->name);
        keep_names(keeper, &constraint->columns);
        keep_text(keeper, &constraint->expression);
        keep_name(keeper, &constraint->parent_database);
        keep_name(keeper, &constraint->parent_table);
        keep_names(keeper, &constraint->parent_columns);
    }
}

Table *keep_table(Keeper *keeper, const Table *table, const Table *earlier)
{
    Table *kept = COPY(keeper, table);
    kept->partitions = kept->column_stats = (Overlay){0};
    if (earlier) {
        note_as_kept(keeper, earlier->columns, earlier->storage);
        note_as_kept(keeper, earlier->partition_columns, earlier->storage);
    }
    keep_name(keeper, &kept->database);
    keep_name(keeper, &kept->name);
    keep_name(keeper, &kept->full_name);
    keep_text(keeper, &kept->storage_handler);
    keep_columns(keeper, &kept->columns);
    keep_columns(keeper, &kept->partition_columns);
    if (earlier && SAME_ITEMS(kept->columns, earlier->columns) &&
        SAME_ITEMS(kept->partition_columns, earlier->partition_columns))
        kept->column_index = earlier->column_index;
    else
        table_index_columns(keeper->arena, kept);
    keep_layout(keeper, kept);
    if (!earlier || !SAME_ITEMS(kept->constraints, earlier->constraints))
        keep_constraints(keeper, &kept->constraints);
    kept->storage = keep_storage(keeper, kept->storage);
    if (!earlier || !SAME_ITEMS(kept->properties, earlier->properties))
        keep_properties(keeper, &kept->properties);
    keep_text(keeper, &kept->owner);
    keep_origin(keeper, &kept->origin);
    keep_text(keeper, &kept->fetched_schema);
    keep_text(keeper, &kept->view_text);
    keep_name(keeper, &kept->view_database);
    keep_names(keeper, &kept->view_reads);
    return kept;
}

Partition *keep_partition(Keeper *keeper, const Partition *partition, const Partition *earlier,
                          const Table *kept_owner)
{
    Partition *kept = COPY(keeper, partition);
    kept->column_stats = (Overlay){0};
    note_as_kept(keeper, kept_owner->columns, kept_owner->storage);
    if (earlier)
        note_as_kept(keeper, earlier->columns, earlier->storage);
    keep_text(keeper, &kept->name);
    keep_texts(keeper, &kept->values);
    kept->storage = keep_storage(keeper, kept->storage);
    keep_text(keeper, &kept->location);
    keep_columns(keeper, &kept->columns);
    keep_properties(keeper, &kept->properties);
    return kept;
}

ColumnStats *keep_stats(Keeper *keeper, const ColumnStats *stats)
{
    ColumnStats *kept = COPY(keeper, stats);
    keep_text(keeper, &kept->low_text);
    keep_text(keeper, &kept->high_text);
    return kept;
}

Database *keep_database(Keeper *keeper, const Database *database)
{
    Database *kept = COPY(keeper, database);
    keep_name(keeper, &kept->name);
    keep_text(keeper, &kept->comment);
    keep_text(keeper, &kept->location);
    keep_text(keeper, &kept->managed_location);
    keep_text(keeper, &kept->owner);
    keep_text(keeper, &kept->owner_kind);
    keep_name(keeper, &kept->connector);
    keep_properties(keeper, &kept->properties);
    return kept;
}

CatalogObject *keep_object(Keeper *keeper, const CatalogObject *object)
{
    CatalogObject *kept = COPY(keeper, object);
    keep_text(keeper, &kept->name);
    keep_text(keeper, &kept->text);
    keep_columns(keeper, &kept->parameters);
    keep_properties(keeper, &kept->properties);
    keep_origin(keeper, &kept->origin);
    if (!object->table)
        return kept;
    Table *table = keep_table(keeper, object->table, NULL);
    Partitions partitions = table_partitions(keeper->scratch, object->table);
    VEC_FOREACH (partition, partitions)
        overlay_put(keeper->arena, &table->partitions, (*partition)->name,
                    keep_partition(keeper, *partition, NULL, table));
    kept->table = table;
    return kept;
}
