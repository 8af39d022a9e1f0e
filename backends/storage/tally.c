/* Counts, ranges and lengths are exact. Distinct values are counted exactly up to a point, and
 * estimated by HyperLogLog beyond it. */
#include "backends/storage/tally.h"

#include <math.h>

#include "analyzer/catalog/partition_spec.h"
#include "analyzer/types/decimal.h"

enum { EXACT_LIMIT = 2048, REGISTER_BITS = 14, REGISTERS = 1 << REGISTER_BITS };

typedef struct Distinct {
    uint64_t *hashes; /* an open table; 0 is a free slot */
    uint32_t count, capacity;
    uint8_t *registers;
} Distinct;

typedef struct ColumnTally {
    int64_t nulls, trues, total_length, max_length;
    Value low, high;
    Distinct distinct;
} ColumnTally;

struct Tally {
    Arena *arena;
    TableColumns columns;
    ColumnTally *tallies;
    bool with_columns;
    int64_t rows;
};

static void add_hash(Arena *arena, Distinct *distinct, uint64_t hash);

static void enlarge(Arena *arena, Distinct *distinct)
{
    Distinct old = *distinct;
    *distinct = (Distinct){.capacity = old.capacity ? old.capacity * 2 : 16};
    if (old.count >= EXACT_LIMIT)
        distinct->registers = arena_alloc(arena, REGISTERS);
    else
        distinct->hashes = ARENA_ARRAY(arena, uint64_t, distinct->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.hashes[i])
            add_hash(arena, distinct, old.hashes[i]);
}

static void add_hash(Arena *arena, Distinct *distinct, uint64_t hash)
{
    if (!distinct->registers && distinct->count * 2 >= distinct->capacity)
        enlarge(arena, distinct);
    if (distinct->registers) {
        uint8_t rank = (uint8_t)(__builtin_clzll(hash | REGISTERS) + 1);
        uint8_t *slot = &distinct->registers[hash % REGISTERS];
        *slot = rank > *slot ? rank : *slot;
        return;
    }
    hash += !hash;
    uint32_t slot = hash & (distinct->capacity - 1);
    while (distinct->hashes[slot] && distinct->hashes[slot] != hash)
        slot = (slot + 1) & (distinct->capacity - 1);
    distinct->count += !distinct->hashes[slot];
    distinct->hashes[slot] = hash;
}

static int64_t count_distinct(const Distinct *distinct)
{
    if (!distinct->registers)
        return distinct->count;
    double sum = 0, empty = 0;
    for (size_t i = 0; i < REGISTERS; i++) {
        sum += ldexp(1, -distinct->registers[i]);
        empty += !distinct->registers[i];
    }
    double estimate = 0.7213 / (1 + 1.079 / REGISTERS) * REGISTERS * REGISTERS / sum;
    return llround(estimate <= 2.5 * REGISTERS && empty ? REGISTERS * log(REGISTERS / empty)
                                                        : estimate);
}

Tally *tally_new(Arena *arena, TableColumns columns, bool with_columns)
{
    Tally *tally = ARENA_NEW(arena, Tally);
    *tally =
        (Tally){arena, columns, ARENA_ARRAY(arena, ColumnTally, columns.count), with_columns, 0};
    for (uint32_t i = 0; i < columns.count; i++)
        tally->tallies[i].low = tally->tallies[i].high = NULL_VALUE;
    return tally;
}

static bool has_range(const Type *type)
{
    return type_is_numeric(type) || type_is_datetime(type);
}

static void add_value(Tally *tally, ColumnTally *column, const Type *type, Value value)
{
    if (type->storage == STORAGE_STRING) {
        int64_t length = (int64_t)value.string.length;
        column->total_length += length;
        column->max_length = length > column->max_length ? length : column->max_length;
    }
    if (!tally->with_columns || !type_is_primitive(type))
        return;
    column->trues += type->kind == TYPE_BOOLEAN && value.integer;
    add_hash(tally->arena, &column->distinct, value_hash(type, value));
    if (!has_range(type))
        return;
    if (column->low.is_null || value_compare(type, value, column->low) < 0)
        column->low = value;
    if (value_compare(type, value, column->high) > 0)
        column->high = value;
}

void tally_add(Tally *tally, const Vector *columns, size_t rows)
{
    tally->rows += (int64_t)rows;
    for (uint32_t c = 0; c < tally->columns.count; c++) {
        const Type *type = tally->columns.items[c].type;
        for (size_t row = 0; row < rows; row++) {
            Value value = vector_get(&columns[c], type->storage, row);
            if (value.is_null)
                tally->tallies[c].nulls++;
            else
                add_value(tally, &tally->tallies[c], type, value);
        }
    }
}

int64_t tally_rows(const Tally *tally)
{
    return tally->rows;
}

/* ORC counts what the values would take as Java objects. */
static int64_t size_in_java(const Type *type)
{
    switch (type->kind) {
    case TYPE_BIGINT:
    case TYPE_DOUBLE:
        return 8;
    case TYPE_DECIMAL:
        return 112;
    case TYPE_DATE:
        return 56;
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMP_LOCAL:
        return 40;
    case TYPE_BINARY:
        return 0;
    default:
        return type->storage >= STORAGE_STRING ? 84 : 4;
    }
}

int64_t tally_raw_bytes(const Tally *tally, FileFormat format)
{
    int64_t bytes = 0;
    for (uint32_t c = 0; c < tally->columns.count; c++) {
        const Type *type = tally->columns.items[c].type;
        int64_t values = tally->rows - tally->tallies[c].nulls;
        int64_t fixed = format == FORMAT_ORC              ? size_in_java(type)
                        : type->storage == STORAGE_STRING ? 0
                                                          : 4;
        bytes += values * fixed + tally->tallies[c].total_length;
    }
    return bytes;
}

static double as_number(const Type *type, Value value)
{
    if (type->kind == TYPE_DECIMAL)
        return decimal_to_double(decimal_of(type, value));
    if (type->storage == STORAGE_WIDE)
        return (double)value.wide / 1e9;
    return type->storage == STORAGE_REAL ? value.real : (double)value.integer;
}

ColumnStats *tally_column(const Tally *tally, uint32_t index)
{
    const Type *type = tally->columns.items[index].type;
    const ColumnTally *column = &tally->tallies[index];
    if (!tally->with_columns || !type_is_primitive(type))
        return NULL;
    ColumnStats *stats = ARENA_NEW(tally->arena, ColumnStats);
    *stats = COLUMN_STATS_UNKNOWN;
    stats->nulls = column->nulls;
    int64_t values = tally->rows - column->nulls, distinct = count_distinct(&column->distinct);
    if (type->kind == TYPE_BOOLEAN) {
        stats->trues = column->trues;
        stats->falses = values - column->trues;
    } else if (type->kind != TYPE_BINARY) {
        stats->distinct = distinct < values ? distinct : values;
    }
    if (type->storage == STORAGE_STRING) {
        stats->max_length = column->max_length;
        stats->average_length =
            tally->rows ? (double)column->total_length / (double)tally->rows : 0;
    }
    if (column->low.is_null || !isfinite(as_number(type, column->low)) ||
        !isfinite(as_number(type, column->high)))
        return stats;
    stats->has_range = true;
    stats->low = as_number(type, column->low);
    stats->high = as_number(type, column->high);
    stats->low_text = partition_value_print(tally->arena, type, column->low);
    stats->high_text = partition_value_print(tally->arena, type, column->high);
    return stats;
}

static int64_t sum(int64_t a, int64_t b)
{
    return a < 0 || b < 0 ? STATISTIC_UNKNOWN : a + b;
}

ColumnStats *column_stats_merge(Arena *arena, const ColumnStats *a, const ColumnStats *b)
{
    ColumnStats *merged = arena_copy(arena, a, sizeof *a);
    merged->distinct = a->distinct > b->distinct ? a->distinct : b->distinct;
    merged->nulls = sum(a->nulls, b->nulls);
    merged->trues = sum(a->trues, b->trues);
    merged->falses = sum(a->falses, b->falses);
    merged->max_length = a->max_length > b->max_length ? a->max_length : b->max_length;
    merged->average_length = fmax(a->average_length, b->average_length);
    merged->has_range |= b->has_range;
    if (b->has_range && (!a->has_range || b->low < a->low)) {
        merged->low = b->low;
        merged->low_text = b->low_text;
    }
    if (b->has_range && (!a->has_range || b->high > a->high)) {
        merged->high = b->high;
        merged->high_text = b->high_text;
    }
    return merged;
}
