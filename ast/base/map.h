/* A hash map from byte strings to pointers that keeps insertion order. Zero is an empty map.
 * Keys are borrowed: they must live as long as the map. Reading from many threads is safe. */
#pragma once

#include "ast/base/text.h"

typedef struct MapEntry {
    Str key;
    void *value;
    uint32_t hash;
} MapEntry;

typedef struct Map {
    VEC(MapEntry) entries;
    uint32_t *slots; /* an index into entries, plus one */
    uint32_t slot_count;
} Map;

/* The entry, or NULL. Tells a missing key from one whose value is NULL. */
MapEntry *map_find(const Map *map, Str key, uint32_t hash);
/* The entry, added with a NULL value if missing; valid until the next addition. */
MapEntry *map_insert(Arena *arena, Map *map, Str key, uint32_t hash);

static inline void *map_get(const Map *map, Str key)
{
    MapEntry *entry = map_find(map, key, (uint32_t)str_hash(key));
    return entry ? entry->value : NULL;
}

static inline void *map_get_name(const Map *map, Name name)
{
    MapEntry *entry = map_find(map, name_str(name), name.hash);
    return entry ? entry->value : NULL;
}

static inline void map_put(Arena *arena, Map *map, Str key, const void *value)
{
    map_insert(arena, map, key, (uint32_t)str_hash(key))->value = (void *)value;
}

static inline void map_put_name(Arena *arena, Map *map, Name name, const void *value)
{
    map_insert(arena, map, name_str(name), name.hash)->value = (void *)value;
}

/* The key's value, which starts as `size` zeroed bytes if it has none. */
static inline void *map_ensure(Arena *arena, Map *map, Str key, size_t size)
{
    MapEntry *entry = map_insert(arena, map, key, (uint32_t)str_hash(key));
    if (!entry->value)
        entry->value = arena_alloc(arena, size);
    return entry->value;
}
#define MAP_ENSURE(arena, map, key, Type) ((Type *)map_ensure(arena, map, key, sizeof(Type)))
