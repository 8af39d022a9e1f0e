/* Sets of expressions: searched in order while short, hashed once long. */
#include "analyzer/plan/expr.h"

enum { LONGEST_UNHASHED = 24 };

int32_t expr_set_find(Ctx *cx, const ExprSet *set, const Expr *expr)
{
    const Expr *const *items = set->list.items;
    if (!set->slots) {
        for (uint32_t i = 0; i < set->list.count; i++)
            if (items[i]->hash == expr->hash && expr_equal(cx, items[i], expr))
                return (int32_t)i;
        return -1;
    }
    uint32_t mask = set->slot_count - 1;
    for (uint32_t at = expr->hash & mask; set->slots[at]; at = (at + 1) & mask)
        if (expr_equal(cx, items[set->slots[at] - 1], expr))
            return (int32_t)set->slots[at] - 1;
    return -1;
}

static void index_item(ExprSet *set, uint32_t index)
{
    uint32_t mask = set->slot_count - 1, at = set->list.items[index]->hash & mask;
    while (set->slots[at])
        at = (at + 1) & mask;
    set->slots[at] = index + 1;
}

bool expr_set_add(Ctx *cx, ExprSet *set, const Expr *expr)
{
    if (expr_set_find(cx, set, expr) >= 0)
        return false;
    vec_push(cx->arena, &set->list, expr);
    uint32_t count = set->list.count;
    if (count <= LONGEST_UNHASHED)
        return true;
    if (count > set->slot_count / 2) {
        set->slot_count = set->slot_count ? set->slot_count * 4 : 128;
        set->slots = NEW_ARRAY(cx, uint32_t, set->slot_count);
        for (uint32_t i = 0; i + 1 < count; i++)
            index_item(set, i);
    }
    index_item(set, count - 1);
    return true;
}
