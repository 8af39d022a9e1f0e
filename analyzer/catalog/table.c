/* Questions about one table, and the names of partitions. */
#include "analyzer/catalog/table.h"

#include <ctype.h>
#include <stdlib.h>

#include "analyzer/types/type.h"

Str properties_get(Properties properties, const char *key)
{
    Str wanted = str_from(key);
    VEC_FOREACH (property, properties)
        if (str_equal(property->key, wanted))
            return property->value;
    return (Str){0};
}

bool properties_is_true(Properties properties, const char *key)
{
    return str_equal_nocase(properties_get(properties, key), STR("true"));
}

Properties properties_merge(Arena *arena, Properties properties, Properties changes)
{
    if (!changes.count)
        return properties;
    Map by_key = {0};
    VEC_FOREACH (property, properties)
        map_put(arena, &by_key, property->key, property);
    VEC_FOREACH (change, changes)
        map_put(arena, &by_key, change->key, change);
    Properties merged = {0};
    VEC_FOREACH (entry, by_key.entries)
        vec_push(arena, &merged, *(const Property *)entry->value);
    return merged;
}

Properties properties_with(Arena *arena, Properties properties, const char *key, Str value)
{
    Property change = {str_from(key), value};
    Properties changed = properties_without(arena, properties, change.key);
    vec_push(arena, &changed, change);
    return changed;
}

Properties properties_without(Arena *arena, Properties properties, Str key)
{
    Properties rest = {0};
    VEC_FOREACH (property, properties)
        if (!str_equal(property->key, key))
            vec_push(arena, &rest, *property);
    return rest;
}

int32_t table_find_column(const Table *table, Name name)
{
    const uint32_t *position = table->column_index ? map_get_name(table->column_index, name) : NULL;
    return position ? (int32_t)*position : -1;
}

int32_t table_find_data_column(const Table *table, Name name)
{
    int32_t position = table_find_column(table, name);
    return position < (int32_t)table->columns.count ? position : -1;
}

bool table_columns_equal(TableColumns a, TableColumns b)
{
    for (uint32_t i = 0; i < a.count && i < b.count; i++)
        if (!name_equal(a.items[i].name, b.items[i].name) ||
            !type_equal(a.items[i].type, b.items[i].type))
            return false;
    return a.count == b.count;
}

void table_index_columns(Arena *arena, Table *table)
{
    Map *index = ARENA_NEW(arena, Map);
    uint32_t count = table_column_count(table);
    uint32_t *positions = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = i;
        map_put_name(arena, index, table_column(table, i)->name, &positions[i]);
    }
    table->column_index = index;
}

const ColumnStats *table_column_stats(const Table *table, Name column)
{
    return overlay_get(&table->column_stats, name_str(column));
}

const ColumnStats *partition_column_stats(const Partition *partition, Name column)
{
    return overlay_get(&partition->column_stats, name_str(column));
}

const Constraint *table_column_constraint(const Table *table, Name column, ConstraintKind kind)
{
    VEC_FOREACH (constraint, table->constraints) {
        if (constraint->kind != kind)
            continue;
        VEC_FOREACH (name, constraint->columns)
            if (name_equal(*name, column))
                return constraint;
    }
    return NULL;
}

int table_bucketing_version(const Table *table)
{
    return str_equal(properties_get(table->properties, "bucketing_version"), STR("2")) ? 2 : 1;
}

Partitions partitions_of_entries(Arena *arena, OverlayEntries entries)
{
    Partitions partitions = {ARENA_ARRAY(arena, const Partition *, entries.count), entries.count,
                             entries.count};
    for (uint32_t i = 0; i < entries.count; i++)
        partitions.items[i] = entries.items[i].value;
    return partitions;
}

Partitions table_partitions(Arena *arena, const Table *table)
{
    return partitions_of_entries(arena, overlay_list(arena, &table->partitions));
}

const Partition *table_find_partition(const Table *table, Str name)
{
    return overlay_get(&table->partitions, name);
}

static void append_escaped(Buf *buf, Str text)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.data[i];
        if (c < ' ' || strchr("\"#%'*/:=?\\\x7f{[]^", c))
            buf_format(buf, "%%%02X", c);
        else
            buf_char(buf, (char)c);
    }
}

Str partition_name(Arena *arena, const Table *table, StrVec values)
{
    Buf name = buf_new(arena);
    for (uint32_t i = 0; i < values.count; i++) {
        if (i)
            buf_char(&name, '/');
        append_escaped(&name, name_str(table->partition_columns.items[i].name));
        buf_char(&name, '=');
        append_escaped(&name, values.items[i].length ? values.items[i] : STR(DEFAULT_PARTITION));
    }
    return buf_view(&name);
}

Str partition_unescape(Arena *arena, Str text)
{
    Buf plain = buf_new(arena);
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '%' && i + 2 < text.length &&
            isxdigit((unsigned char)text.data[i + 1]) &&
            isxdigit((unsigned char)text.data[i + 2])) {
            char digits[] = {text.data[i + 1], text.data[i + 2], '\0'};
            buf_char(&plain, (char)strtol(digits, NULL, 16));
            i += 2;
        } else {
            buf_char(&plain, text.data[i]);
        }
    }
    return buf_view(&plain);
}

Partition *partition_new(Arena *arena, const Table *table, StrVec values)
{
    Partition *partition = ARENA_NEW(arena, Partition);
    partition->name = partition_name(arena, table, values);
    partition->values = values;
    partition->storage = table->storage;
    partition->columns = table->columns;
    partition->stats = BASIC_STATS_UNKNOWN;
    return partition;
}
