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

uint32_t overlay_put(Arena *arena, Overlay *overlay, Str key, const void *value)
{
    uint32_t hash = (uint32_t)str_hash(key);
    const MapEntry *old = overlay_find(overlay, key, hash);
    bool was_visible = old && old->value;
    MapEntry *entry = map_insert(arena, &overlay->own, old ? old->key : str_copy(arena, key), hash);
    entry->value = (void *)value;
    overlay->count += (value != NULL) - was_visible;
    return (uint32_t)(entry - overlay->own.entries.items);
}

static int compare_keys(const void *a, const void *b)
{
    return str_compare(((const MapEntry *)a)->key, ((const MapEntry *)b)->key);
}

static bool is_hidden(const Overlay *overlay, const Overlay *layer, const MapEntry *entry)
{
    for (; overlay != layer; overlay = overlay->base)
        if (map_find(&overlay->own, entry->key, entry->hash))
            return true;
    return false;
}

void overlay_gather(Arena *arena, const Overlay *overlay, const Overlay *layer, uint32_t first,
                    uint32_t count, OverlayEntries *list)
{
    for (uint32_t i = first; i - first < count && i < layer->own.entries.count; i++) {
        const MapEntry *entry = &layer->own.entries.items[i];
        if (entry->value && !is_hidden(overlay, layer, entry))
            vec_push(arena, list, *entry);
    }
}

void overlay_sort(OverlayEntries list)
{
    for (uint32_t i = 1; i < list.count; i++) {
        if (compare_keys(&list.items[i - 1], &list.items[i]) > 0) {
            qsort(list.items, list.count, sizeof(MapEntry), compare_keys);
            return;
        }
    }
}

OverlayEntries overlay_list_unsorted(Arena *arena, const Overlay *overlay)
{
    OverlayEntries list = {.capacity = overlay->count};
    list.items = arena_alloc_raw(arena, overlay->count * sizeof(MapEntry));
    for (const Overlay *layer = overlay; layer; layer = layer->base)
        overlay_gather(arena, overlay, layer, 0, layer->own.entries.count, &list);
    return list;
}

OverlayEntries overlay_list(Arena *arena, const Overlay *overlay)
{
    OverlayEntries list = overlay_list_unsorted(arena, overlay);
    overlay_sort(list);
    return list;
}
