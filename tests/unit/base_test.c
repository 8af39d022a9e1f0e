/* Arenas, maps, spans and suggestions. */
#include <criterion/criterion.h>

#include "ast/base/ctx.h"
#include "ast/base/map.h"
#include "ast/base/suggest.h"

static Ctx context;

static void set_up(void)
{
    ctx_init(&context, HIVE_4);
}

static void tear_down(void)
{
    ctx_release(&context);
}

TestSuite(base, .init = set_up, .fini = tear_down);

Test(base, map_keeps_values_and_order)
{
    Map map = {0};
    static int values[5000];
    for (int i = 0; i < 5000; i++)
        map_put(context.arena, &map, str_format(context.arena, "key%d", i), &values[i]);
    for (int i = 0; i < 5000; i++) {
        cr_assert_eq(map_get(&map, str_format(context.arena, "key%d", i)), &values[i]);
        cr_assert_eq(map.entries.items[i].value, &values[i]);
    }
    cr_assert_null(map_get(&map, STR("key5000")));
}

Test(base, span_leads_back_through_a_substitution)
{
    Sources *sources = &context.sources;
    SourceId file = source_add_file(sources, "a.hql", STR("-- é\r\nselect ${v}, é, bad"));
    SourcePiece pieces[] = {
        {0, {file, 7, 14}, true}, {7, {file, 14, 18}, false}, {15, {file, 18, 27}, true}};
    SourceId derived =
        source_add_derived(sources, STR("select a + long, é, bad"), (SourcePieces){pieces, 3, 3});

    Location bad = span_locate(sources, (Span){derived, 21, 24});
    cr_assert(bad.line == 2 && bad.column == 17 && bad.end_column == 20 && bad.exact);
    Location inside = span_locate(sources, (Span){derived, 11, 15});
    cr_assert(inside.column == 8 && inside.end_column == 12 && !inside.exact);
}

static void exhaust_memory(void *data)
{
    arena_alloc_raw(data, SIZE_MAX - 8);
}

Test(base, exhausted_memory_is_a_diagnostic)
{
    cr_assert_not(ctx_protect(&context, (Span){0}, exhaust_memory, context.arena));
    cr_assert_eq(diag_first_error(&context, 0)->code, DIAG_OUT_OF_MEMORY);
}

Test(base, suggestion_takes_the_nearest_and_only_a_near_one)
{
    Suggestion suggestion = suggestion_for(STR("itme_id"));
    suggestion_consider(&suggestion, STR("user_id"));
    cr_assert_null(suggestion.best.data);
    suggestion_consider(&suggestion, STR("item_ids"));
    suggestion_consider(&suggestion, STR("ITEM_ID"));
    cr_assert(str_equal(suggestion.best, STR("ITEM_ID")));
}
