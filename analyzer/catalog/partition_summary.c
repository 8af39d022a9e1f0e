/* One summary for each layer of a table's partitions. */
#include "analyzer/catalog/partition_summary.h"

#include "analyzer/types/value_text.h"
#include "ast/ast.h"

/* A zone of the lowest level has 2^5 partitions, and one of a higher level that many zones. */
enum { ZONE_BITS = 5, ZONE_LEVELS = 3 };

typedef struct Extent {
    ValueRange range; /* NULL until there is a value */
    bool is_unbounded;
} Extent;

typedef struct Summary {
    TableColumns columns;             /* the partition columns as they were at first */
    VEC(Extent) extents[ZONE_LEVELS]; /* for each zone, one for each column */
    /* These two include the layers beneath. */
    PartitionTotals totals;
    Overlay *uses; /* for each column: how many partitions have a value, as a uint32_t */
} Summary;

Value partition_value_parse(const Type *type, Str text)
{
    return type_is_unknown(type) ? NULL_VALUE : value_parse(type, text, NULL);
}

ValueRange *partition_ranges_new(Arena *arena, const Table *table)
{
    ValueRange *ranges = ARENA_ARRAY(arena, ValueRange, table->partition_columns.count);
    for (uint32_t i = 0; i < table->partition_columns.count; i++)
        ranges[i] = (ValueRange){NULL_VALUE, NULL_VALUE};
    return ranges;
}

static void widen(Extent *extent, const Type *type, Value value)
{
    extent->is_unbounded |= value.is_null;
    if (extent->is_unbounded)
        return;
    if (extent->range.low.is_null || value_compare(type, value, extent->range.low) < 0)
        extent->range.low = value;
    if (extent->range.high.is_null || value_compare(type, value, extent->range.high) > 0)
        extent->range.high = value;
}

void partition_totals_add(PartitionTotals *totals, BasicStats stats, int sign)
{
    totals->count += sign;
    if (stats.rows > 0 || stats.file_bytes > 0)
        totals->measured += sign;
    if (stats.rows > 0 || (stats.rows == 0 && stats.file_bytes <= 0)) {
        totals->with_rows += sign;
        totals->rows += sign * (double)stats.rows;
    } else if (stats.file_bytes > 0) {
        totals->with_bytes += sign;
        totals->bytes += sign * (double)stats.file_bytes;
    }
}

static const Summary *topmost_summary(const Table *table)
{
    const Overlay *layer = &table->partitions;
    while (layer && !layer->summary)
        layer = layer->base;
    return layer ? layer->summary : NULL;
}

static Summary *own_summary(Arena *arena, Table *table)
{
    if (table->partitions.summary)
        return table->partitions.summary;
    const Summary *beneath = topmost_summary(table);
    Summary *summary = ARENA_NEW(arena, Summary);
    summary->columns = table->partition_columns;
    summary->uses = ARENA_ARRAY(arena, Overlay, summary->columns.count);
    if (beneath && beneath->columns.count == summary->columns.count) {
        summary->totals = beneath->totals;
        for (uint32_t i = 0; i < summary->columns.count; i++)
            summary->uses[i] = overlay_on(&beneath->uses[i]);
    }
    return table->partitions.summary = summary;
}

static void count_use(Arena *arena, Overlay *uses, Str value, int sign)
{
    uint32_t *own = map_get(&uses->own, value);
    const uint32_t *seen = own ? own : overlay_get(uses, value);
    uint32_t count = (seen ? *seen : 0) + (uint32_t)sign;
    if (own && count)
        *own = count;
    else
        overlay_put(arena, uses, value, count ? arena_copy(arena, &count, sizeof count) : NULL);
}

/* With one column, there are as many values as partitions. */
static void count_uses(Arena *arena, Summary *summary, const Partition *partition, int sign)
{
    if (summary->columns.count > 1 && summary->columns.count == partition->values.count)
        for (uint32_t i = 0; i < summary->columns.count; i++)
            count_use(arena, &summary->uses[i], partition->values.items[i], sign);
}

static uint32_t zone_size(int level)
{
    return 1U << ZONE_BITS * (level + 1);
}

static void make_room_for(Arena *arena, Summary *summary, uint32_t place)
{
    for (int level = 0; level < ZONE_LEVELS; level++)
        while (summary->extents[level].count <
               (place / zone_size(level) + 1) * summary->columns.count)
            vec_push(arena, &summary->extents[level], (Extent){{NULL_VALUE, NULL_VALUE}, false});
}

static void widen_zones(Summary *summary, uint32_t place, const Partition *partition)
{
    uint32_t width = summary->columns.count;
    bool is_unknown = partition->values.count != width;
    VEC_FOREACH (text, partition->values)
        is_unknown |= text_has_placeholder(*text);
    for (uint32_t i = 0; i < width; i++) {
        const Type *type = summary->columns.items[i].type;
        Value value =
            is_unknown ? NULL_VALUE : partition_value_parse(type, partition->values.items[i]);
        for (int level = 0; level < ZONE_LEVELS; level++)
            widen(&summary->extents[level].items[place / zone_size(level) * width + i], type,
                  value);
    }
}

void table_put_partition(Arena *arena, Table *table, const Partition *partition)
{
    Overlay *layer = &table->partitions;
    Summary *summary = own_summary(arena, table);
    make_room_for(arena, summary, layer->own.entries.count);
    const Partition *namesake = table_find_partition(table, partition->name);
    uint32_t place = overlay_put(arena, layer, partition->name, partition);
    widen_zones(summary, place, partition);
    partition_totals_add(&summary->totals, partition->stats, 1);
    if (namesake)
        partition_totals_add(&summary->totals, namesake->stats, -1);
    else
        count_uses(arena, summary, partition, 1);
}

void table_overwrite_partition(Arena *arena, Table *table, Partition *own,
                               const Partition *namesake)
{
    PartitionTotals *totals = &own_summary(arena, table)->totals;
    partition_totals_add(totals, own->stats, -1);
    partition_totals_add(totals, namesake->stats, 1);
    *own = *namesake;
}

void table_drop_partition(Arena *arena, Table *table, const Partition *partition)
{
    Summary *summary = own_summary(arena, table);
    overlay_put(arena, &table->partitions, partition->name, NULL);
    partition_totals_add(&summary->totals, partition->stats, -1);
    count_uses(arena, summary, partition, -1);
}

static bool misses(const Extent *extent, const Type *type, const ValueRange *range)
{
    return !extent->is_unbounded && value_ranges_are_apart(type, extent->range, *range);
}

static bool zone_misses(const Summary *summary, int level, uint32_t place, const ValueRange *ranges)
{
    uint32_t width = summary->columns.count, at = place / zone_size(level) * width;
    for (uint32_t i = 0; i < width && at < summary->extents[level].count; i++, at++)
        if (misses(&summary->extents[level].items[at], summary->columns.items[i].type, &ranges[i]))
            return true;
    return false;
}

/* The size of the largest zone that starts at the place and has nothing in the ranges, or 0. */
static uint32_t missed_from(const Summary *summary, uint32_t place, const ValueRange *ranges)
{
    for (int level = ZONE_LEVELS - 1; level >= 0; level--)
        if (place % zone_size(level) == 0 && zone_misses(summary, level, place, ranges))
            return zone_size(level);
    return 0;
}

/* ALTER TABLE can give a partition column another type, and so another order. */
static bool is_current(const Summary *summary, const Table *table)
{
    if (!summary || summary->columns.count != table->partition_columns.count)
        return false;
    for (uint32_t i = 0; i < summary->columns.count; i++)
        if (!type_equal(summary->columns.items[i].type, table->partition_columns.items[i].type))
            return false;
    return true;
}

OverlayEntries table_partitions_near(Arena *arena, const Table *table, const ValueRange *ranges)
{
    OverlayEntries found = {0};
    for (const Overlay *layer = &table->partitions; layer; layer = layer->base) {
        bool has_zones = is_current(layer->summary, table);
        for (uint32_t place = 0; place < layer->own.entries.count;) {
            uint32_t missed = has_zones ? missed_from(layer->summary, place, ranges) : 0;
            if (!missed)
                overlay_gather(arena, &table->partitions, layer, place, zone_size(0), &found);
            place += missed ? missed : zone_size(0);
        }
    }
    return found;
}

PartitionTotals table_partition_totals(const Table *table)
{
    const Summary *summary = topmost_summary(table);
    return summary ? summary->totals : (PartitionTotals){0};
}

uint32_t table_distinct_partition_values(const Table *table, uint32_t index)
{
    const Summary *summary = topmost_summary(table);
    return summary && summary->columns.count > 1 && index < summary->columns.count
               ? summary->uses[index].count
               : table_partition_count(table);
}
