/* Compares two lists of names by position. */
#include "backends/lint/misplaced.h"

#include "ast/base/map.h"

static bool agree(NameVec given, NameVec expected, uint32_t at)
{
    return given.items[at].text && expected.items[at].text &&
           name_equal(given.items[at], expected.items[at]);
}

Misplacements find_misplaced(Ctx *cx, NameVec given, NameVec expected)
{
    Map unfilled = {0};
    Misplacements found = {0};
    for (uint32_t i = 0; i < expected.count; i++)
        if (expected.items[i].text && !agree(given, expected, i))
            map_put_name(cx->arena, &unfilled, expected.items[i], &expected.items[i]);
    for (uint32_t i = 0; i < given.count; i++) {
        const Name *home = given.items[i].text && !agree(given, expected, i)
                               ? map_get_name(&unfilled, given.items[i])
                               : NULL;
        if (home)
            vec_push(cx->arena, &found, (Misplaced){i, (uint32_t)(home - expected.items)});
    }
    return found;
}
