/* Open addressing over an array of entries. */
#include "ast/base/map.h"

MapEntry *map_find(const Map *map, Str key, uint32_t hash)
{
    if (!map->slot_count)
        return NULL;
    uint32_t mask = map->slot_count - 1;
    for (uint32_t slot = hash & mask; map->slots[slot]; slot = (slot + 1) & mask) {
        MapEntry *entry = &map->entries.items[map->slots[slot] - 1];
        if (entry->hash == hash && str_equal(entry->key, key))
            return entry;
    }
    return NULL;
}

static void index_entry(Map *map, uint32_t index)
{
    uint32_t mask = map->slot_count - 1;
    uint32_t slot = map->entries.items[index].hash & mask;
    while (map->slots[slot])
        slot = (slot + 1) & mask;
    map->slots[slot] = index + 1;
}

MapEntry *map_insert(Arena *arena, Map *map, Str key, uint32_t hash)
{
    MapEntry *found = map_find(map, key, hash);
    if (found)
        return found;
    uint32_t count = map->entries.count;
    if (count >= map->slot_count / 2) {
        uint32_t slot_count = map->slot_count ? map->slot_count * 2 : 16;
        map->slots = ARENA_ARRAY(arena, uint32_t, slot_count);
        map->slot_count = slot_count;
        for (uint32_t i = 0; i < count; i++)
            index_entry(map, i);
    }
    vec_push(arena, &map->entries, (MapEntry){key, NULL, hash});
    index_entry(map, count);
    return &map->entries.items[count];
}
