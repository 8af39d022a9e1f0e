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

/* Shorter lists cost less than an arena of their own. */
enum { SHORTEST_HELD_LIST = 32 };

typedef struct Holding {
    Arena memory;
    uint32_t users;
} Holding;

typedef struct KeptColumns {
    TableColumn *items;
    Holding *holding;
} KeptColumns;

static void free_holding(void *holding)
{
    arena_release(&((Holding *)holding)->memory);
}

/* A later edit of the same statement may have taken the list up again. */
static void free_if_unused(void *holding)
{
    if (!((Holding *)holding)->users)
        free_holding(holding);
}

/* NULL if the list is not worth one. */
static Holding *holding_for(Keeper *keeper, const Table *earlier, uint32_t count)
{
    if (!earlier || count < SHORTEST_HELD_LIST)
        return NULL;
    Holding *holding = ARENA_NEW(keeper->arena, Holding);
    holding->memory.budget = keeper->arena->budget;
    arena_defer(keeper->arena, free_holding, holding);
    return holding;
}

static Keeper keeper_in(const Keeper *keeper, Holding *holding)
{
    if (!holding)
        return (Keeper){.arena = keeper->arena};
    holding->memory.guard = keeper->arena->guard;
    return (Keeper){.arena = &holding->memory};
}

static Holding *if_own(const Keeper *keeper, const Catalog *writer, Holding *holding)
{
    return writer == keeper->writer ? holding : NULL;
}

static Holding *use(Holding *holding)
{
    if (holding)
        holding->users++;
    return holding;
}

static void release(Keeper *keeper, const Catalog *writer, Holding *holding)
{
    if (if_own(keeper, writer, holding) && !--holding->users)
        arena_defer(keeper->scratch, free_if_unused, holding);
}

void release_table(Keeper *keeper, const Table *table)
{
    release(keeper, table->writer, table->held_columns);
    release(keeper, table->writer, table->held_constraints);
    release(keeper, table->writer, table->held_properties);
}

void release_partition(Keeper *keeper, const Partition *partition)
{
    release(keeper, partition->writer, partition->held_columns);
}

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

static void note_as_kept(Keeper *keeper, TableColumns columns, Holding *holding,
                         const TableStorage *storage)
{
    void **copy = copy_slot(keeper, columns.items);
    if (!*copy)
        *copy = arena_copy(keeper->scratch, &(KeptColumns){columns.items, holding},
                           sizeof(KeptColumns));
    *copy_slot(keeper, storage) = (void *)storage;
}

/* Names and types stay outside any holding, so that the next version can share them. */
static void keep_column(Keeper *keeper, TableColumn *column, const Table *earlier)
{
    int32_t position = earlier ? table_find_column(earlier, column->name) : -1;
    const TableColumn *old = position < 0 ? NULL : table_column(earlier, (uint32_t)position);
    if (old && old->type == column->type && old->comment.data == column->comment.data &&
        old->comment.length == column->comment.length) {
        *column = *old;
        return;
    }
    keep_name(keeper, &column->name);
    column->type = type_copy(keeper->arena, column->type);
    keep_text(keeper, &column->comment);
}

/* `earlier` is given if they replace its columns. Returns their holding, with one more user. */
static Holding *keep_columns(Keeper *keeper, TableColumns *columns, const Table *earlier)
{
    if (!columns->count) {
        *columns = (TableColumns){0};
        return NULL;
    }
    void **copy = copy_slot(keeper, columns->items);
    if (!*copy) {
        Holding *holding = holding_for(keeper, earlier, columns->count);
        Keeper holder = keeper_in(keeper, holding);
        OWN_ITEMS(&holder, *columns);
        VEC_FOREACH (column, *columns)
            keep_column(keeper, column, earlier);
        *copy = arena_copy(keeper->scratch, &(KeptColumns){columns->items, holding},
                           sizeof(KeptColumns));
    }
    const KeptColumns *kept = *copy;
    *columns = (TableColumns){kept->items, columns->count, columns->count};
    return use(kept->holding);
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

static void keep_table_columns(Keeper *keeper, Table *kept, const Table *earlier)
{
    kept->held_columns = keep_columns(keeper, &kept->columns, earlier);
    keep_columns(keeper, &kept->partition_columns, NULL);
    if (earlier && SAME_ITEMS(kept->columns, earlier->columns) &&
        SAME_ITEMS(kept->partition_columns, earlier->partition_columns))
        kept->column_index = earlier->column_index;
    else
        table_index_columns(keeper_in(keeper, kept->held_columns).arena, kept);
}

static void keep_table_constraints(Keeper *keeper, Table *kept, const Table *earlier)
{
    if (earlier && SAME_ITEMS(kept->constraints, earlier->constraints)) {
        kept->held_constraints = use(if_own(keeper, earlier->writer, earlier->held_constraints));
        return;
    }
    kept->held_constraints = use(holding_for(keeper, earlier, kept->constraints.count));
    Keeper holder = keeper_in(keeper, kept->held_constraints);
    keep_constraints(&holder, &kept->constraints);
}

static void keep_table_properties(Keeper *keeper, Table *kept, const Table *earlier)
{
    if (earlier && SAME_ITEMS(kept->properties, earlier->properties)) {
        kept->held_properties = use(if_own(keeper, earlier->writer, earlier->held_properties));
        return;
    }
    kept->held_properties = use(holding_for(keeper, earlier, kept->properties.count));
    Keeper holder = keeper_in(keeper, kept->held_properties);
    keep_properties(&holder, &kept->properties);
}

static void note_table_as_kept(Keeper *keeper, const Table *table)
{
    note_as_kept(keeper, table->columns, if_own(keeper, table->writer, table->held_columns),
                 table->storage);
}

Table *keep_table(Keeper *keeper, const Table *table, const Table *earlier)
{
    Table *kept = COPY(keeper, table);
    kept->partitions = kept->column_stats = (Overlay){0};
    if (earlier) {
        note_table_as_kept(keeper, earlier);
        note_as_kept(keeper, earlier->partition_columns, NULL, earlier->storage);
    }
    keep_name(keeper, &kept->database);
    keep_name(keeper, &kept->name);
    keep_name(keeper, &kept->full_name);
    keep_text(keeper, &kept->storage_handler);
    keep_table_columns(keeper, kept, earlier);
    keep_layout(keeper, kept);
    keep_table_constraints(keeper, kept, earlier);
    kept->storage = keep_storage(keeper, kept->storage);
    keep_table_properties(keeper, kept, earlier);
    keep_text(keeper, &kept->owner);
    keep_origin(keeper, &kept->origin);
    keep_text(keeper, &kept->fetched_schema);
    keep_text(keeper, &kept->view_text);
    keep_name(keeper, &kept->view_database);
    keep_names(keeper, &kept->view_reads);
    keep_names(keeper, &kept->view_stars);
    return kept;
}

Partition keep_partition(Keeper *keeper, const Partition *partition, const Partition *earlier,
                         const Table *kept_owner)
{
    Partition kept = *partition;
    kept.column_stats = (Overlay){0};
    note_table_as_kept(keeper, kept_owner);
    if (earlier)
        note_as_kept(keeper, earlier->columns,
                     if_own(keeper, earlier->writer, earlier->held_columns), earlier->storage);
    if (!earlier || !SAME_ITEMS(kept.values, earlier->values) ||
        kept.name.data != earlier->name.data) {
        keep_text(keeper, &kept.name);
        keep_texts(keeper, &kept.values);
    }
    kept.storage = keep_storage(keeper, kept.storage);
    keep_text(keeper, &kept.location);
    kept.held_columns = keep_columns(keeper, &kept.columns, NULL);
    keep_properties(keeper, &kept.properties);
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
    keep_columns(keeper, &kept->parameters, NULL);
    keep_properties(keeper, &kept->properties);
    keep_origin(keeper, &kept->origin);
    if (!object->table)
        return kept;
    Table *table = keep_table(keeper, object->table, NULL);
    Partitions partitions = table_partitions(keeper->scratch, object->table);
    VEC_FOREACH (partition, partitions) {
        Partition own = keep_partition(keeper, *partition, NULL, table);
        overlay_put(keeper->arena, &table->partitions, own.name, COPY(keeper, &own));
    }
    kept->table = table;
    return kept;
}
