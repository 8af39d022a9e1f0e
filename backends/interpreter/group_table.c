/* Open addressing over columns of keys. */
#include "backends/interpreter/group_table.h"

static void *enlarged(Arena *arena, void *old, size_t old_count, size_t count, size_t size)
{
    return arena_grow(arena, old, old_count * size, count * size);
}

static void enlarge_rows(GroupTable *table, uint32_t capacity)
{
    Arena *arena = table->arena;
    if (!table->keys)
        table->keys = ARENA_ARRAY(arena, Vector, table->types.count + 1);
    for (uint32_t k = 0; k < table->types.count; k++) {
        Vector *key = &table->keys[k];
        key->data = enlarged(arena, key->data, table->capacity, capacity,
                             storage_size(table->types.items[k]->storage));
        key->nulls = enlarged(arena, key->nulls, table->capacity, capacity, 1);
    }
    table->states = enlarged(arena, table->states, table->capacity, capacity, table->state_size);
    table->capacity = capacity;
}

static void enlarge_slots(GroupTable *table)
{
    uint32_t mask = table->capacity * 2 - 1;
    struct GroupSlot *slots = ARENA_ARRAY(table->arena, struct GroupSlot, (size_t)mask + 1);
    for (size_t i = 0; table->slots && i <= table->mask; i++) {
        if (!table->slots[i].group)
            continue;
        uint32_t at = table->slots[i].hash & mask;
        while (slots[at].group)
            at = (at + 1) & mask;
        slots[at] = table->slots[i];
    }
    table->slots = slots;
    table->mask = mask;
}

void group_table_reserve(GroupTable *table, size_t more)
{
    if (table->keys && table->count + more <= table->capacity)
        return;
    size_t capacity = table->capacity ? (size_t)table->capacity * 2 : 16;
    while (capacity < table->count + more)
        capacity *= 2;
    if (capacity > UINT32_MAX / 2)
        guard_fail(table->arena->guard, GUARD_OUT_OF_MEMORY);
    enlarge_rows(table, (uint32_t)capacity);
    enlarge_slots(table);
}

static Str kept_text(GroupTable *table, Str text)
{
    enum { TEXT_BLOCK_BYTES = 8192 };
    if (!table->text || text.length > (size_t)(table->text_end - table->text)) {
        size_t size = text.length > TEXT_BLOCK_BYTES ? text.length : TEXT_BLOCK_BYTES;
        table->text = arena_alloc_raw(table->arena, size);
        table->text_end = table->text + size;
    }
    Str kept = {table->text, text.length};
    if (text.length)
        memcpy(table->text, text.data, text.length);
    table->text += text.length;
    return kept;
}

static void add_group(GroupTable *table, const Vector *keys, size_t row)
{
    uint32_t group = table->count++;
    for (uint32_t k = 0; k < table->types.count; k++) {
        const Type *type = table->types.items[k];
        Vector *own = &table->keys[k];
        bool is_null = keys[k].nulls && keys[k].nulls[row];
        own->nulls[group] = is_null;
        if (type->storage <= STORAGE_REAL)
            own->integers[group] = is_null ? 0 : keys[k].integers[row];
        else if (is_null)
            own->wides[group] = 0;
        else if (type->storage == STORAGE_STRING)
            own->strings[group] = kept_text(table, keys[k].strings[row]);
        else if (type->storage == STORAGE_WIDE)
            own->wides[group] = keys[k].wides[row];
        else
            own->lists[group] =
                value_copy(table->arena, type, vector_get(&keys[k], STORAGE_LIST, row)).list;
    }
    memset(group_state(table, group), 0, table->state_size);
}

uint32_t *group_table_add(GroupTable *table, Arena *scratch, const Vector *keys, size_t rows)
{
    enum { PREFETCH_DISTANCE = 16 };
    group_table_reserve(table, rows);
    const uint64_t *hashes = hash_rows(scratch, keys, table->types, rows);
    uint32_t *groups = rows_new(scratch, rows), mask = table->mask;
    struct GroupSlot *slots = table->slots;
    for (size_t row = 0; row < rows; row++) {
        if (row + PREFETCH_DISTANCE < rows)
            __builtin_prefetch(&slots[(uint32_t)hashes[row + PREFETCH_DISTANCE] & mask]);
        uint32_t hash = (uint32_t)hashes[row], at = hash & mask;
        while (slots[at].group &&
               (slots[at].hash != hash ||
                !keys_equal(table->types, table->keys, slots[at].group - 1, keys, row)))
            at = (at + 1) & mask;
        if (!slots[at].group) {
            add_group(table, keys, row);
            slots[at] = (struct GroupSlot){hash, table->count};
        }
        groups[row] = slots[at].group - 1;
    }
    return groups;
}
