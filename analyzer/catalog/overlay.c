/* Layered maps. */
#include "analyzer/catalog/overlay.h"

#include <stdlib.h>

Overlay overlay_on(const Overlay *base)
{
    return (Overlay){.base = base->own.entries.count ? base : base->base, .count = base->count};
}

const MapEntry *overlay_find(const Overlay *overlay, Str key, uint32_t hash)
{
    for (; overlay; overlay = overlay->base) {
        const MapEntry *entry = map_find(&overlay->own, key, hash);
        if (entry)
            return entry;
    }
    return NULL;
}

const void *overlay_get(const Overlay *overlay, Str key)
{
    if (!overlay->count)
        return NULL;
    const MapEntry *entry = overlay_find(overlay, key, (uint32_t)str_hash(key));
    return entry ? entry->value : NULL;
}

void overlay_put(Arena *arena, Overlay *overlay, Str key, const void *value)
{
    uint32_t hash = (uint32_t)str_hash(key);
    const MapEntry *old = overlay_find(overlay, key, hash);
    bool was_visible = old && old->value;
    map_insert(arena, &overlay->own, old ? old->key : str_copy(arena, key), hash)->value =
        (void *)value;
    overlay->count += (value != NULL) - was_visible;
}

static int compare_keys(const void *a, const void *b)
{
    return str_compare(((const MapEntry *)a)->key, ((const MapEntry *)b)->key);
}

OverlayEntries overlay_list(Arena *arena, const Overlay *overlay)
{
    OverlayEntries list = {.capacity = overlay->count};
    list.items = arena_alloc_raw(arena, overlay->count * sizeof(MapEntry));
    bool is_sorted = true;
    for (const Overlay *layer = overlay; layer; layer = layer->base) {
        VEC_FOREACH (entry, layer->own.entries) {
            if (!entry->value ||
                (layer != overlay && overlay_find(overlay, entry->key, entry->hash) != entry))
                continue;
            if (is_sorted && list.count && compare_keys(&list.items[list.count - 1], entry) > 0)
                is_sorted = false;
            list.items[list.count++] = *entry;
        }
    }
    if (!is_sorted)
        qsort(list.items, list.count, sizeof(MapEntry), compare_keys);
    return list;
}
