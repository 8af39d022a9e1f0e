/* The settings table; overlays and partition summaries against plain models; the catalog's memory.
 */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "analyzer/catalog/partition_summary.h"
#include "analyzer/catalog/setting_table.h"
#include "backends/session/session.h"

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

enum { DAYS = 700, HOURS = 3 };

static void run_sql(Session *session, Str sql)
{
    cr_assert_eq(session_run_text(session, "test", sql), 0);
    cr_assert_eq(session->failures, 0, "%s", sql.data);
}

static const Table *table_named(Session *session, const char *name)
{
    return catalog_find_table(&session->cx, (Name){0}, name_from(name));
}

static void check_summary(Session *session, bool model[DAYS][HOURS], int low, int high)
{
    Arena *arena = session->cx.arena;
    const Table *table = table_named(session, "t");
    ValueRange *ranges = partition_ranges_new(arena, table);
    ranges[0] = (ValueRange){value_integer(low), value_integer(high)};
    Map near = {0};
    OverlayEntries entries = table_partitions_near(arena, table, ranges);
    VEC_FOREACH (entry, entries)
        map_put(arena, &near, entry->key, entry->value);
    cr_assert_eq(near.entries.count, entries.count);

    uint32_t days = 0, count = 0;
    for (int day = 0; day < DAYS; day++) {
        days += model[day][0] || model[day][1] || model[day][2];
        for (int hour = 0; hour < HOURS; hour++) {
            bool is_near = map_get(&near, str_format(arena, "day=%d/hour=%d", day, hour));
            count += model[day][hour];
            if (!model[day][hour] || (low <= day && day <= high))
                cr_assert_eq(is_near, model[day][hour], "day %d", day);
        }
    }
    cr_assert_lt(entries.count, count / 2);
    cr_assert_eq(table_partition_totals(table).count, count);
    cr_assert_eq(table_distinct_partition_values(table, 0), days);
}

Test(partitions, summaries_follow_every_change_in_every_layer)
{
    SessionConfig config = {.mode = SESSION_DEFINE};
    Session sessions[3];
    bool model[DAYS][HOURS] = {0};
    unsigned seed = 1;
    for (int top = 0; top < 3; top++) {
        Session *session = &sessions[top];
        cr_assert(session_open(session, HIVE_4, top ? session - 1 : NULL, &config));
        run_sql(session,
                STR("CREATE TABLE IF NOT EXISTS t (a INT) PARTITIONED BY (day INT, hour INT)"));
        for (int step = 0; step < DAYS * HOURS; step += 1 + top) {
            int day = step / HOURS, hour = rand_r(&seed) % HOURS;
            model[day][hour] = rand_r(&seed) % 4;
            run_sql(session, str_format(session->cx.script_arena,
                                        "ALTER TABLE t %s PARTITION (day=%d, hour=%d)",
                                        model[day][hour] ? "ADD IF NOT EXISTS" : "DROP IF EXISTS",
                                        day, hour));
        }
        for (int low = 0; low < DAYS; low += 37)
            check_summary(session, model, low, low + rand_r(&seed) % 50);
    }
    for (int top = 2; top >= 0; top--)
        session_close(&sessions[top]);
}

Test(catalog, a_replaced_list_of_columns_is_given_back)
{
    enum { WIDTH = 400 };
    Session session;
    cr_assert(session_open(&session, HIVE_4, NULL, &(SessionConfig){.mode = SESSION_DEFINE}));
    Arena *arena = session.cx.script_arena;
    MemoryBudget budget = {arena->reserved, 6 << 20}; /* all versions together take 20 MB */
    arena->budget = &budget;
    run_sql(
        &session,
        STR("CREATE TABLE t (a INT) PARTITIONED BY (p INT); ALTER TABLE t ADD PARTITION (p=1)"));
    for (int i = 1; i < WIDTH; i++)
        run_sql(&session, str_format(arena,
                                     "ALTER TABLE t ADD COLUMNS (c%d INT) CASCADE; ALTER TABLE t "
                                     "SET TBLPROPERTIES ('k%d'='v')",
                                     i, i));
    run_sql(&session,
            STR("ALTER TABLE t CHANGE c1 first BIGINT; ALTER TABLE t RENAME TO u; SET a=b"));

    const Table *table = table_named(&session, "u");
    const Partition *partition = table_find_partition(table, STR("p=1"));
    cr_assert_eq(table_find_column(table, name_from("c399")), WIDTH - 1);
    cr_assert_str_eq(table->columns.items[1].name.text, "first");
    cr_assert_str_eq(partition->columns.items[1].name.text, "c1");
    cr_assert_str_eq(properties_get(table->properties, "k7").data, "v");
    session_close(&session);
}
