/* ORDER BY, SORT BY, DISTRIBUTE BY, CLUSTER BY and LIMIT, with strict mode's checks of them. */
#include "analyzer/bind/binder.h"
#include "analyzer/plan/strict_hint.h"

static SortKey with_direction(const Ctx *cx, const Expr *value, const AstOrderItem *item)
{
    bool descending = item && item->direction == DIRECTION_DESC;
    bool nulls_are_greatest = setting_bool(cx, SETTING_HIVE_DEFAULT_NULLS_LAST);
    bool is_stated = item && item->nulls != NULLS_UNSTATED;
    return (SortKey){value, descending,
                     is_stated ? item->nulls == NULLS_FIRST : descending == nulls_are_greatest};
}

SortKey bind_sort_key(Block *block, const AstOrderItem *item)
{
    return with_direction(block->cx, bind_expr(block, item->value), item);
}

typedef struct {
    Block *block;
    ExprSet values;
    ColumnIds ids;
    ColSet outputs;
    bool only_outputs, has_star;
    bool is_open; /* it has columns that cannot be listed */
} Selected;

/* Replaces what the select list has computed already. */
static const Expr *from_select_list(void *data, const Expr *expr)
{
    Selected *selected = data;
    Block *block = selected->block;
    Ctx *cx = block->cx;
    if (colset_is_subset(expr->columns, selected->outputs))
        return expr;
    int32_t index = expr_set_find(cx, &selected->values, expr);
    if (index >= 0)
        return expr_column(cx, selected->ids.items[index], expr->span);
    if (!selected->only_outputs || (expr->kind != EXPR_COLUMN && expr->kind != EXPR_UNLISTED))
        return expr_map_args(cx, expr, from_select_list, data);
    Diag *diag = bind_error(block->binder, DIAG_UNRESOLVED_NAME, expr->span,
                            "`%.*s` is not in the select list",
                            STR_ARG(span_text(&cx->sources, expr->span)));
    diag_hint(cx, diag,
              block->clause == CLAUSE_SORT_BY
                  ? "SORT BY, DISTRIBUTE BY and CLUSTER BY see only the select list"
                  : "here ORDER BY sees only the select list; add it there");
    return bind_failure(block->binder, expr->span);
}

static Selected selected_by(Block *block)
{
    Ctx *cx = block->cx;
    Selected selected = {.block = block};
    ColSetBuilder outputs = {0};
    VEC_FOREACH (item, block->items) {
        colset_add_all(cx->arena, &outputs, colset_of(item->output.id));
        selected.has_star |= item->output.from_star;
        selected.is_open |= column_is_rest(cx, item->output.id);
        if (item->value->kind != EXPR_COLUMN && expr_set_add(cx, &selected.values, item->value))
            vec_push(cx->arena, &selected.ids, item->output.id);
    }
    selected.outputs = colset_finish(&outputs);
    return selected;
}

static const Expr *bind_position(const Selected *selected, const Ast *node)
{
    Block *block = selected->block;
    Ctx *cx = block->cx;
    int64_t position;
    bool takes_positions = setting_bool(cx, SETTING_HIVE_ORDERBY_POSITION_ALIAS) ||
                           setting_bool(cx, SETTING_HIVE_GROUPBY_ORDERBY_POSITION_ALIAS);
    if (!takes_positions || !ast_integer(node, &position))
        return NULL;
    if (selected->has_star &&
        !(uses_cbo(block->binder) && ctx_has(cx, BEHAVIOUR_ORDER_BY_READS_INPUT)))
        bind_error(block->binder, DIAG_POSITION_WITH_STAR, node->span,
                   "before Hive 3, and without its optimizer, a position cannot come with SELECT *")
            ->hint = "order by the column's name";
    if (position >= 1 && position <= block->items.count)
        return expr_column(cx, block->items.items[position - 1].output.id, node->span);
    VEC_FOREACH (item, block->items)
        if (column_is_rest(cx, item->output.id))
            return expr_column(cx, item->output.id, node->span);
    bind_error(block->binder, DIAG_ORDER_BY_POSITION, node->span,
               "position %lld is not in the select list, which has %u columns", (long long)position,
               block->items.count);
    return bind_failure(block->binder, node->span);
}

static bool is_selected(const Block *block, Name qualifier, Name name)
{
    VEC_FOREACH (item, block->items) {
        const OutputColumn *output = &item->output;
        if (column_is_rest(block->cx, output->id) || name_has_placeholder(output->name))
            return true;
        if (name_equal(output->name, name) &&
            (!qualifier.text || (!item->has_alias && name_equal(output->qualifier, qualifier))))
            return true;
    }
    return false;
}

/* The old planner also lets the keys of a grouping through, under the names that they had. */
static bool is_selected_key(Block *block, const Ast *node)
{
    if (!uses_old_planner(block->binder) && ctx_has(block->cx, BEHAVIOUR_SORT_BY_LIKE_ORDER_BY))
        return false;
    const Expr *column = bind_expr(block, node);
    if (expr_set_find(block->cx, &block->grouping.keys, column) >= 0)
        return true;
    VEC_FOREACH (item, block->items)
        if (block->select->distinct && expr_equal(block->cx, item->value, column))
            return true;
    return false;
}

/* Stops at a column that is not written as the select list names it. */
static WalkAction check_name(void *data, const Ast *node)
{
    Block *block = data;
    const AstDot *dot = AST_AS(AstDot, node);
    const AstIdentifier *first = AST_AS(AstIdentifier, dot ? dot->value : node);
    if (!first)
        return WALK_CONTINUE;
    bool is_qualified = dot && scope_find_relation(&block->scope, first->name);
    Name name = is_qualified ? dot->field->name : first->name;
    const Ast *column = is_qualified ? node : &first->base;
    if (is_selected(block, is_qualified ? first->name : (Name){0}, name) ||
        name_has_placeholder(name) || name_has_placeholder(first->name) ||
        name_is(name, "grouping__id") || is_selected_key(block, column))
        return WALK_SKIP_CHILDREN;
    Diag *diag = bind_error(block->binder, DIAG_UNRESOLVED_NAME, column->span,
                            "the select list has nothing called `%.*s`",
                            STR_ARG(span_text(&block->cx->sources, column->span)));
    diag_hint(block->cx, diag,
              "%s only the names that it gives; use one of them, or add the column to it",
              block->clause == CLAUSE_SORT_BY ? "SORT BY, DISTRIBUTE BY and CLUSTER BY see"
                                              : "here ORDER BY sees");
    return WALK_STOP;
}

static const Expr *bind_key(Selected *selected, Clause clause, const Ast *node)
{
    Block *block = selected->block;
    block->clause = clause;
    bool takes_position =
        clause == CLAUSE_ORDER_BY ||
        (ctx_has(block->cx, BEHAVIOUR_SORT_BY_LIKE_ORDER_BY) && !uses_old_planner(block->binder));
    const Expr *key = takes_position ? bind_position(selected, node) : NULL;
    if (key)
        return key;
    bool by_names = clause == CLAUSE_SORT_BY || !order_by_reads_input(block);
    selected->only_outputs =
        by_names || !block->select || block->select->distinct || block->select->transform;
    uint32_t reported = block->cx->diags.count;
    key = bind_expr(block, node);
    if (by_names && block->select && block->cx->diags.count == reported &&
        !ast_walk(block->cx, node, check_name, block))
        return bind_failure(block->binder, node->span);
    key = from_select_list(selected, after_grouping(block, key));
    if (!colset_is_subset(key->columns, selected->outputs) && !key->has_opaque &&
        !selected->is_open)
        note_needs_cbo(block->binder, DIAG_UNRESOLVED_NAME, node->span,
                       "ORDER BY on what is not selected");
    return key;
}

bool order_by_reads_input(const Block *block)
{
    return ctx_has(block->cx, BEHAVIOUR_ORDER_BY_READS_INPUT) && !uses_old_planner(block->binder);
}

static void check_clauses(Binder *binder, const AstQuery *query)
{
    const char *first = query->cluster_by.count ? "CLUSTER BY"
                        : query->order_by.count ? "ORDER BY"
                                                : NULL;
    AstList second = query->sort_by;
    const char *second_name = "SORT BY";
    if (query->cluster_by.count && query->order_by.count) {
        second = query->order_by;
        second_name = "ORDER BY";
    } else if (query->distribute_by.count) {
        second = query->distribute_by;
        second_name = "DISTRIBUTE BY";
    }
    if (first && second.count)
        bind_error(binder, DIAG_INVALID_QUERY, second.items[0]->span,
                   "a query cannot have both %s and %s", first, second_name);
}

PlanSort bind_ordering(Block *block, const AstQuery *query)
{
    Ctx *cx = block->cx;
    PlanSort sort = {PLAN_BASE(SORT, query->span), .global = query->order_by.count,
                     .top = NO_LIMIT};
    note_ordering(block->binder, query);
    if (!ast_has_ordering(query))
        return sort;
    check_clauses(block->binder, query);

    Selected selected = selected_by(block);
    AST_FOREACH (Ast, node, query->distribute_by)
        vec_push(cx->arena, &sort.distribute_by, bind_key(&selected, CLAUSE_SORT_BY, node));
    AST_FOREACH (Ast, node, query->cluster_by) {
        const Expr *key = bind_key(&selected, CLAUSE_SORT_BY, node);
        vec_push(cx->arena, &sort.distribute_by, key);
        vec_push(cx->arena, &sort.keys, with_direction(cx, key, NULL));
    }
    AST_FOREACH (AstOrderItem, item, query->sort_by) {
        const Expr *key = bind_key(&selected, CLAUSE_SORT_BY, item->value);
        vec_push(cx->arena, &sort.keys, with_direction(cx, key, item));
    }
    AST_FOREACH (AstOrderItem, item, query->order_by)
        vec_push(cx->arena, &sort.keys,
                 with_direction(cx, bind_key(&selected, CLAUSE_ORDER_BY, item->value), item));
    sort.base.span = sort.distribute_by.count ? sort.distribute_by.items[0]->span
                                              : sort.keys.items[0].value->span;
    return sort;
}

static void check_limit_follows(Binder *binder, const AstQuery *query, bool is_removed)
{
    Ctx *cx = binder->cx;
    if (query->limit || !strict_check_is_on(cx, STRICT_ORDER_BY_WITHOUT_LIMIT))
        return;
    bool has_cbo = !uses_old_planner(binder);
    bool counts_sort_by =
        has_cbo && !binder->nesting && ctx_has(cx, BEHAVIOUR_SORT_BY_LIKE_ORDER_BY);
    Diag *diag = NULL;
    /* Before its optimizer checks, Hive has dropped the order only of the outermost subqueries. */
    bool is_dropped_first = is_removed && (!has_cbo || binder->nesting == 1);
    if (query->order_by.count && !is_dropped_first)
        diag = diag_report(
            cx, DIAG_ORDER_BY_WITHOUT_LIMIT, query->order_by.items[0]->span,
            "strict mode refuses ORDER BY without LIMIT: one reducer would sort every row");
    else if (query->sort_by.count && counts_sort_by)
        diag = diag_report(cx, DIAG_ORDER_BY_WITHOUT_LIMIT, query->sort_by.items[0]->span,
                           "strict mode refuses this SORT BY without LIMIT: Hive 4 checks an "
                           "outermost SORT BY as it does ORDER BY");
    if (diag)
        strict_hint(cx, diag, STRICT_ORDER_BY_WITHOUT_LIMIT,
                    query->order_by.count ? "add a LIMIT" : "add a LIMIT, or use CLUSTER BY");
}

static int64_t bind_count(Binder *binder, const Ast *node, bool *unknown)
{
    int64_t count = 0;
    if (node && node->kind == AST_PLACEHOLDER) {
        *unknown = binder->statement->has_unknowns = true;
        return 1;
    }
    if (node && (!ast_integer(node, &count) || count > INT32_MAX)) {
        bind_error(binder, DIAG_INVALID_QUERY, node->span,
                   "LIMIT and OFFSET take whole numbers up to %d", INT32_MAX);
        return 1;
    }
    return count;
}

static const Plan *build_limit(Binder *binder, const AstQuery *query, const Plan *input)
{
    Ctx *cx = binder->cx;
    PlanLimit limit = {PLAN_BASE(LIMIT, query->limit->span)};
    limit.count = bind_count(binder, query->limit, &limit.unknown);
    limit.offset = bind_count(binder, query->offset, &limit.unknown);
    return plan_over(cx, &limit, input);
}

const Plan *build_ordering(Binder *binder, const AstQuery *query, PlanSort sort, const Plan *input)
{
    Ctx *cx = binder->cx;
    bool is_removed = binder->nesting && !query->limit && !sort.distribute_by.count &&
                      setting_bool(cx, SETTING_HIVE_REMOVE_ORDERBY_IN_SUBQUERY);
    check_limit_follows(binder, query, is_removed);
    if ((sort.keys.count || sort.distribute_by.count) && !is_removed)
        input = plan_over(cx, &sort, input);
    return query->limit ? build_limit(binder, query, input) : input;
}
