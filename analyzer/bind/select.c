/* One SELECT, in the order in which its clauses act:
 * WHERE, GROUP BY, HAVING, windows, the select list, QUALIFY, DISTINCT, ordering, LIMIT. */
#include "analyzer/bind/binder.h"

static const Plan *filter_by_clause(Ctx *cx, const Plan *input, const Expr *predicate,
                                    FilterClause clause)
{
    if (!predicate)
        return input;
    return plan_over(cx, &(PlanFilter){PLAN_BASE(FILTER, predicate->span), predicate, clause},
                     input);
}

static bool selects_unknown_function(const Block *block)
{
    VEC_FOREACH (item, block->items)
        if (item->value->has_opaque)
            return true;
    return false;
}

static void check_grouping(Block *block)
{
    const AstSelect *select = block->select;
    Binder *binder = block->binder;
    bool aggregates = block_aggregates(block);
    if (select->having && !aggregates && !select->distinct && !selects_unknown_function(block))
        diag_hint(block->cx,
                  bind_error(binder, DIAG_INVALID_QUERY, select->having->span,
                             "HAVING needs GROUP BY or an aggregate"),
                  "filter rows with WHERE");
    if (select->having && !select->distinct && aggregates && !block->grouping.is_explicit &&
        !block->names_outer_table)
        note_needs_cbo(binder, DIAG_INVALID_QUERY, select->having->span, "HAVING without GROUP BY");
    if (select->having && !ctx_has(block->cx, BEHAVIOUR_CBO_PLANS_ALIAS_IN_HAVING) &&
        names_aggregate_item(block, select->having))
        note_beyond_cbo(binder, "the alias of an aggregate in HAVING", false);
    if (!select->distinct || !aggregates ||
        (ctx_has(block->cx, BEHAVIOUR_DISTINCT_WITH_GROUP_BY) && uses_cbo(binder)))
        return;
    Span span =
        select->group_by ? select->group_by->span : block->grouping.node.calls.items[0].call->span;
    Diag *diag =
        bind_error(binder, select->group_by ? DIAG_INVALID_QUERY : DIAG_AGGREGATE_MISPLACED, span,
                   "before Hive 4, and without its optimizer, SELECT DISTINCT cannot come with "
                   "GROUP BY or an aggregate");
    diag_hint(block->cx, diag, "drop DISTINCT, or group in a subquery");
}

static const Expr *bind_qualify(Block *block)
{
    const Ast *node = block->select->qualify;
    if (!node)
        return NULL;
    note_needs_cbo(block->binder, DIAG_NEEDS_CBO, node->span, "QUALIFY");
    return after_grouping(block, bind_predicate(block, CLAUSE_QUALIFY, node));
}

static OutputColumns outputs_of(const Block *block)
{
    OutputColumns columns = {0};
    VEC_FOREACH (item, block->items)
        vec_push(block->cx->arena, &columns, item->output);
    return columns;
}

static const Plan *build_distinct(Block *block, const Plan *input)
{
    Ctx *cx = block->cx;
    ColSetBuilder keys = {0};
    VEC_FOREACH (item, block->items)
        colset_add_all(cx->arena, &keys, colset_of(item->output.id));
    return plan_group(cx, input, colset_finish(&keys), (AggregateCalls){0}, block->select->span);
}

static Exprs item_columns(const Block *block)
{
    Exprs columns = {0};
    VEC_FOREACH (item, block->items)
        vec_push(block->cx->arena, &columns,
                 expr_column(block->cx, item->output.id, item->output.span));
    return columns;
}

/* The select list's items, which for a table function or a script are what it reads. */
static void bind_items(Block *block, bool is_table_function)
{
    const AstSelect *select = block->select;
    block->clause = CLAUSE_SELECT;
    if (!select->transform && !is_table_function) {
        bind_select_list(block);
        note_repeated_items(block);
        return;
    }
    const AstCall *call =
        select->transform ? NULL : AST_TO(AstCall, AST_AT(AstSelectItem, select->items, 0)->value);
    Exprs args = bind_arguments(block, call ? call->args : select->transform->args);
    if (call && call->star)
        args = bind_arguments(
            block,
            (AstList){(const Ast *[]){&AST_NEW(block->cx, AstStar, call->span)->base}, 1, 0});
    VEC_FOREACH (arg, args)
        add_select_item(block, *arg, (OutputColumn){.name = name_from(""), .span = (*arg)->span},
                        false);
}

static void note_hints(Block *block)
{
    AstList hints = block->select->hints;
    AST_FOREACH (AstHint, hint, hints)
        vec_push(block->cx->arena, &block->binder->statement->hints, hint);
    const AstHint *first = hints.count ? AST_AT(AstHint, hints, 0) : NULL;
    if (first && !name_is(first->name, "mapjoin") && !name_is(first->name, "streamtable") &&
        !name_is(first->name, "semi") && !name_is(first->name, "pkfk_join") &&
        !name_has_placeholder(first->name))
        diag_hint(block->cx,
                  bind_error(block->binder, DIAG_INVALID_QUERY, first->span,
                             "Hive has no hint `%s`", first->name.text),
                  "it has MAPJOIN and STREAMTABLE; Spark's BROADCAST is the first");
}

Rows bind_select(Block *block, const AstQuery *query, const Plan *input)
{
    Ctx *cx = block->cx;
    const AstSelect *select = block->select;
    note_hints(block);
    if (select->lateral_view)
        input = bind_lateral_view(block, select->lateral_view, input);
    const Expr *where = select->where ? bind_predicate(block, CLAUSE_WHERE, select->where) : NULL;
    input = filter_by_clause(cx, input, where, FILTER_WHERE);
    block->grouping.input = input->output;
    if (select->group_by)
        bind_group_by(block, select->group_by);
    check_named_windows(block);

    bool is_table_function = selects_table_function(block),
         pipes = is_table_function || select->transform;
    bind_items(block, is_table_function);
    if (block->names_outer_table)
        check_correlation(block, where);
    const Expr *having =
        select->having ? bind_predicate(block, CLAUSE_HAVING, select->having) : NULL;
    check_grouping(block);
    block->clause = CLAUSE_SELECT;
    VEC_FOREACH (item, block->items)
        item->value = after_grouping(block, item->value);
    having = having ? after_grouping(block, having) : NULL;

    bool aggregated = block_aggregates(block);
    Assignments computed = is_table_function ? (Assignments){0} : assign_item_columns(block);
    const Expr *qualify = bind_qualify(block);
    PlanSort sort = pipes ? (PlanSort){0} : bind_ordering(block, query);
    block->clause = CLAUSE_SELECT;
    for (uint32_t i = 0; !aggregated && i < block->items.count; i++)
        after_grouping(block, block->items.items[i].value);
    regroup_windows(block);

    const Plan *plan = filter_by_clause(cx, build_aggregate(block, input), having, FILTER_HAVING);
    plan = plan_project(cx, build_windows(block, plan), computed);
    plan = filter_by_clause(cx, plan, qualify, FILTER_QUALIFY);
    if (pipes) {
        Rows piped = is_table_function
                         ? bind_selected_function(block, query, plan)
                         : bind_transform(block, select->transform, item_columns(block), plan);
        return order_rows(block->binder, query, piped);
    }
    if (select->distinct)
        plan = build_distinct(block, plan);
    return (Rows){build_ordering(block->binder, query, sort, plan), outputs_of(block)};
}
