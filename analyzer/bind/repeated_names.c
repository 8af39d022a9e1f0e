/* Select lists that give two columns one name. Hive's old planner refuses them in any subquery, and
 * before Hive 4 some of them are what sends a statement to that planner. */
#include "analyzer/bind/binder.h"

/* `u.a, v.a` and `a, v.a` are told apart; `v.a, v.a` and `v.a, a` are not. */
void note_repeated_items(Block *block)
{
    Ctx *cx = block->cx;
    if (ctx_has(cx, BEHAVIOUR_RENAMES_REPEATED_COLUMNS))
        return;
    Map seen = {0};
    VEC_FOREACH (item, block->items) {
        const OutputColumn *column = &item->output;
        if (!column->named || name_is(column->name, "*"))
            continue;
        Str label = column->qualifier.text
                        ? str_format(cx->arena, "%s.%s", column->qualifier.text, column->name.text)
                        : name_str(column->name);
        if (map_get(&seen, label))
            note_beyond_cbo(block->binder, "a select list that repeats a name", false);
        map_put(cx->arena, &seen, label, column);
        map_put_name(cx->arena, &seen, column->name, column);
    }
}

const OutputColumn *first_repeated_column(Ctx *cx, OutputColumns columns)
{
    Map seen = {0};
    VEC_FOREACH (column, columns) {
        if (!column->named || column_is_rest(cx, column->id))
            continue;
        if (map_get_name(&seen, column->name))
            return column;
        map_put_name(cx->arena, &seen, column->name, column);
    }
    return NULL;
}

void note_repeated_columns(Binder *binder, OutputColumns columns)
{
    Ctx *cx = binder->cx;
    const OutputColumn *column = first_repeated_column(cx, columns);
    if (!column)
        return;
    Str what = str_format(cx->arena, "a subquery with two columns named `%s`", column->name.text);
    add_cbo_need(binder, (CboNeed){what.data, column->span, DIAG_REPEATED_COLUMN,
                                   "give one of them another alias"});
}

bool only_passes_on_columns(const AstQuery *query)
{
    const AstSelect *select = AST_AS(AstSelect, query->body);
    if (ast_has_ordering(query))
        return false;
    if (!select)
        return query->body->kind == AST_SET_OPERATION;
    if (select->group_by || AST_AS(AstJoin, select->from))
        return false;
    AST_FOREACH (AstSelectItem, item, select->items)
        if (item->value->kind != AST_STAR)
            return false;
    return true;
}

void number_repeated_results(Ctx *cx, OutputColumns columns)
{
    Map seen = {0}; /* for each label, the last number that was tried after it */
    uint32_t *numbers = NEW_ARRAY(cx, uint32_t, columns.count);
    VEC_FOREACH (column, columns) {
        Name name = column->name;
        uint32_t *number = map_get(&seen, output_label(cx, column));
        while (number && map_get(&seen, output_label(cx, column)))
            column->name = name_from(str_format(cx->arena, "%s_%u", name.text, ++*number).data);
        map_put(cx->arena, &seen, output_label(cx, column), numbers++);
    }
}
