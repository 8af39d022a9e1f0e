/* The settings table, and overlays against a plain model. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "analyzer/catalog/setting_table.h"

Test(settings, every_name_is_found)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        cr_assert_eq(setting_find(str_from(setting_name(id))), id, "%s", setting_name(id));
}

Test(settings, defaults_follow_the_version)
{
    Ctx old, new;
    ctx_init(&old, HIVE_2);
    ctx_init(&new, HIVE_4);
    cr_assert(setting_is(&old, SETTING_HIVE_EXECUTION_ENGINE, "mr"));
    cr_assert(setting_is(&new, SETTING_HIVE_EXECUTION_ENGINE, "tez"));
    cr_assert(strict_check_is_on(&old, STRICT_CARTESIAN_PRODUCT));
    cr_assert_not(strict_check_is_on(&new, STRICT_CARTESIAN_PRODUCT));
    cr_assert_not(setting_bool(&old, SETTING_HIVE_STRICT_TIMESTAMP_CONVERSION));
    cr_assert_eq(setting_size(&new, SETTING_HIVE_QUERY_MAX_LENGTH), 10 << 20);
    ctx_release(&old);
    ctx_release(&new);
}

enum { KEYS = 40, LAYERS = 6 };

static void check_layer(Arena *arena, const Overlay *layer, const void *const *model)
{
    OverlayEntries listed = overlay_list(arena, layer);
    uint32_t next = 0;
    for (int key = 0; key < KEYS; key++) {
        cr_assert_eq(overlay_get(layer, str_format(arena, "%02d", key)), model[key]);
        if (model[key])
            cr_assert(next < listed.count && listed.items[next++].value == model[key]);
    }
    cr_assert_eq(listed.count, next);
    cr_assert_eq(layer->count, next);
}

Test(overlay, layers_never_change_those_beneath)
{
    static const char values[100];
    Guard guard = {0};
    Arena arena;
    arena_init(&arena, &guard);
    Overlay layers[LAYERS] = {0};
    const void *models[LAYERS][KEYS] = {0};
    unsigned seed = 1;
    for (int top = 0; top < LAYERS; top++) {
        if (top) {
            layers[top] = overlay_on(&layers[top - 1]);
            memcpy(models[top], models[top - 1], sizeof models[top]);
        }
        for (int step = top == 2 ? 0 : 50; step > 0; step--) {
            int key = rand_r(&seed) % KEYS;
            models[top][key] = rand_r(&seed) % 3 ? &values[rand_r(&seed) % 100] : NULL;
            overlay_put(&arena, &layers[top], str_format(&arena, "%02d", key), models[top][key]);
        }
        for (int layer = 0; layer <= top; layer++)
            check_layer(&arena, &layers[layer], models[layer]);
    }
    arena_release(&arena);
}
