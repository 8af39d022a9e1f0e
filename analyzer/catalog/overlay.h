/* A map that lies over a frozen one: reads fall through, writes and removals stay on top. This is
 * how many sessions share one catalog and one set of settings without copies or locks. */
#pragma once

#include "ast/base/map.h"

/* Zero is empty. */
typedef struct Overlay {
    const struct Overlay *base; /* must not change while this one is in use */
    Map own;                    /* a NULL value hides the base's */
    uint32_t count;             /* of visible entries */
    void *summary;              /* what the map's user notes about `own`, or NULL */
} Overlay;

typedef VEC(MapEntry) OverlayEntries;

Overlay overlay_on(const Overlay *base);
/* The topmost entry, whose value is NULL if it was removed; NULL if the key was never put. */
const MapEntry *overlay_find(const Overlay *overlay, Str key, uint32_t hash);
const void *overlay_get(const Overlay *overlay, Str key);
/* Copies a new key into the arena and borrows the value. NULL removes. Returns the
 * place of the entry in `own`, which never changes. */
uint32_t overlay_put(Arena *arena, Overlay *overlay, Str key, const void *value);
/* The visible entries in byte order of their keys. */
OverlayEntries overlay_list(Arena *arena, const Overlay *overlay);
/* Its two halves, for those who need no order or keep few of many. */
OverlayEntries overlay_list_unsorted(Arena *arena, const Overlay *overlay);
void overlay_sort(OverlayEntries list);
/* Appends what is visible of `count` entries of one layer, from the place `first` on. */
void overlay_gather(Arena *arena, const Overlay *overlay, const Overlay *layer, uint32_t first,
                    uint32_t count, OverlayEntries *list);
