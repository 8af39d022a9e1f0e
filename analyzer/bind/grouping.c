/* GROUP BY, grouping sets, and the rule that what is selected from groups is a key or an aggregate.
 *
 * Expressions are first bound over the input rows, with each aggregate replaced by its column. Then
 * after_grouping replaces every part that equals a key; an input column that is left is an error.
 */
#include "analyzer/bind/binder.h"
#include "ast/base/limits.h"

static bool takes_positions(const Ctx *cx)
{
    return setting_bool(cx, SETTING_HIVE_GROUPBY_POSITION_ALIAS) ||
           setting_bool(cx, SETTING_HIVE_GROUPBY_ORDERBY_POSITION_ALIAS);
}

/* The select item that a position stands for, or the node itself; NULL after an error. */
static const Ast *key_syntax(Block *block, const Ast *node)
{
    AstList items = block->select->items;
    int64_t position;
    if (!takes_positions(block->cx) || !ast_integer(node, &position))
        return node;
    if (position >= 1 && position <= items.count)
        return AST_AT(AstSelectItem, items, position - 1)->value;
    bind_error(block->binder, DIAG_GROUP_BY_POSITION, node->span,
               "GROUP BY %lld: the select list has %u items", (long long)position, items.count);
    return NULL;
}

static const Expr *bind_key(Block *block, const Ast *node)
{
    const Ast *syntax = key_syntax(block, node);
    return syntax ? bind_in_clause(block, CLAUSE_GROUP_BY, syntax)
                  : bind_failure(block->binder, node->span);
}

/* In a grouping set and in grouping(), even a bare column must be written as its key is. */
static void check_key_is_repeated(Block *block, DiagCode code, const Ast *use, uint32_t index)
{
    const Expr *key = block->grouping.keys.list.items[index];
    if (key->has_opaque)
        return;
    AST_FOREACH (Ast, written, block->select->group_by->keys)
        if (ast_equal(block->cx, use, key_syntax(block, written)))
            return;
    refuse_spelling(block, code, use->span, key);
}

/* Returns its position among the keys. */
static uint32_t add_key(Block *block, const Expr *value, bool has_sets)
{
    Ctx *cx = block->cx;
    Grouping *grouping = &block->grouping;
    if (!expr_set_add(cx, &grouping->keys, value))
        return (uint32_t)expr_set_find(cx, &grouping->keys, value);
    Name name = value->kind == EXPR_COLUMN ? column_info(cx, value->column)->name : (Name){0};
    ColumnId id =
        value->kind == EXPR_COLUMN && !has_sets ? value->column : column_new(cx, name, value->type);
    vec_push(cx->arena, &grouping->node.keys, (Assignment){id, value});
    return grouping->node.keys.count - 1;
}

static uint64_t low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static uint64_t bind_set(Block *block, const AstTuple *set)
{
    uint32_t key_count = block->grouping.node.keys.count;
    uint64_t absent = low_bits(key_count);
    AST_FOREACH (Ast, item, set->items) {
        const Expr *value = bind_key(block, item);
        int32_t index = expr_set_find(block->cx, &block->grouping.keys, value);
        if (index >= 0) {
            absent &= ~((uint64_t)1 << (key_count - 1 - (uint32_t)index));
            check_key_is_repeated(block, DIAG_GROUPING_SET_NOT_A_KEY, key_syntax(block, item),
                                  (uint32_t)index);
        } else if (!value->has_opaque) {
            bind_error(block->binder, DIAG_GROUPING_SET_NOT_A_KEY, item->span,
                       "a grouping set can hold only the keys of GROUP BY");
        }
    }
    return absent;
}

static void bind_sets(Block *block, const AstGroupBy *group_by)
{
    Ctx *cx = block->cx;
    PlanAggregate *node = &block->grouping.node;
    bool is_wide = ctx_has(cx, BEHAVIOUR_WIDE_GROUPING_ID);
    uint32_t count = node->keys.count, most = is_wide ? 64 : 32;
    node->grouping_id = column_new(cx, name_from("grouping__id"), is_wide ? T_BIGINT : T_INT);
    if (count > most) {
        bind_error(block->binder, DIAG_TOO_MANY_GROUPING_KEYS, group_by->span,
                   "grouping sets can have %u keys, not %u", most, count);
        return;
    }
    if (group_by->grouping == GROUPING_CUBE && low_bits(count) >= LIMIT_GROUPING_SETS) {
        bind_error(block->binder, DIAG_LIMIT_EXCEEDED, group_by->span,
                   "a CUBE of %u keys has more than %d grouping sets", count, LIMIT_GROUPING_SETS);
        return;
    }
    for (uint32_t absent = 0; group_by->grouping == GROUPING_ROLLUP && absent <= count; absent++)
        vec_push(cx->arena, &node->sets, low_bits(absent));
    for (uint64_t absent = 0; group_by->grouping == GROUPING_CUBE && absent <= low_bits(count);
         absent++)
        vec_push(cx->arena, &node->sets, absent);

    Map seen = {0};
    bool has_keys = group_by->grouping != GROUPING_PLAIN;
    AST_FOREACH (AstTuple, set, group_by->sets) {
        uint64_t absent = bind_set(block, set);
        Str key = str_copy(cx->arena, (Str){(const char *)&absent, sizeof absent});
        has_keys |= set->items.count;
        if (!map_get(&seen, key))
            vec_push(cx->arena, &node->sets, absent);
        map_put(cx->arena, &seen, key, set);
    }
    if (!has_keys)
        bind_error(block->binder, DIAG_GROUPING_SETS_EMPTY, group_by->span,
                   "at least one grouping set must have a key");
}

void bind_group_by(Block *block, const AstGroupBy *group_by)
{
    bool has_sets = group_by->grouping != GROUPING_PLAIN || group_by->sets.count;
    AST_FOREACH (Ast, key, group_by->keys)
        add_key(block, bind_key(block, key), has_sets);

    block->grouping.node.base.span = group_by->span;
    block->grouping.is_explicit = block->grouping.node.keys.count;
    if (has_sets)
        bind_sets(block, group_by);
}

const Expr *add_aggregate_call(Block *block, const Expr *call, bool distinct)
{
    Ctx *cx = block->cx;
    Grouping *grouping = &block->grouping;
    if (call->kind == EXPR_CALL && call->call->function->flags & FUNCTION_IGNORES_DUPLICATES)
        distinct = false;
    if (expr_set_add(cx, &grouping->calls[distinct], call)) {
        ColumnId id = column_new(cx, (Name){0}, call->type);
        vec_push(cx->arena, &grouping->call_ids[distinct], id);
        vec_push(cx->arena, &grouping->node.calls, (AggregateCall){id, call, distinct});
    }
    int32_t index = expr_set_find(cx, &grouping->calls[distinct], call);
    return expr_column(cx, grouping->call_ids[distinct].items[index], call->span);
}

const Expr *bind_grouping_function(Block *block, const AstCall *call)
{
    Ctx *cx = block->cx;
    if (block->clause >= CLAUSE_ORDER_BY) {
        bind_error(block->binder, DIAG_GROUPING_MISPLACED, call->span,
                   "Hive cannot order or distribute by grouping()")
            ->hint = "give it an alias in the select list, and use that";
        return bind_failure(block->binder, call->span);
    }
    const PlanAggregate *node = &block->grouping.node;
    const Type *type = ctx_has(cx, BEHAVIOUR_WIDE_GROUPING_ID) ? T_BIGINT : T_INT;
    Exprs args = {0};
    vec_push(cx->arena, &args,
             node->grouping_id ? expr_column(cx, node->grouping_id, call->span)
                               : expr_integer(cx, type, 0, call->span));
    AST_FOREACH (Ast, arg, call->args) {
        const Expr *value = bind_expr(block, arg);
        int32_t index =
            block->clause > CLAUSE_GROUP_BY ? expr_set_find(cx, &block->grouping.keys, value) : -1;
        if (index < 0) {
            if (!value->has_opaque)
                bind_error(block->binder, DIAG_GROUPING_OF_NON_KEY, arg->span,
                           "grouping() takes only the keys of GROUP BY");
            return expr_variable(cx, T_UNKNOWN, STR("grouping"), call->span);
        }
        if (block->clause != CLAUSE_QUALIFY)
            check_key_is_repeated(block, DIAG_GROUPING_OF_NON_KEY, arg, (uint32_t)index);
        vec_push(cx->arena, &args,
                 expr_integer(cx, T_INT, node->keys.count - 1 - (uint32_t)index, arg->span));
    }
    return bind_operator(block, FN_GROUPING, args, call->span);
}

bool block_aggregates(const Block *block)
{
    return block->grouping.is_explicit || block->grouping.node.calls.count;
}

static bool has_unknown_key(const Grouping *grouping)
{
    VEC_FOREACH (key, grouping->node.keys)
        if (key->value->kind == EXPR_OPAQUE && !key->value->opaque.is_function)
            return true;
    return false;
}

static const Expr *refuse_ungrouped(Block *block, const Expr *expr)
{
    Ctx *cx = block->cx;
    /* A variable among the keys may stand for any columns, and `*` of an open table for the keys.
     */
    if (has_unknown_key(&block->grouping) ||
        (expr->kind == EXPR_COLUMN && column_is_rest(cx, expr->column)))
        return add_aggregate_call(block, expr_unknown_call(cx, STR("any"), EXPRS(expr), expr->span),
                                  false);
    Name name = expr->kind == EXPR_COLUMN ? column_info(cx, expr->column)->name : expr->unlisted;
    Str text = span_text(&cx->sources, expr->span);
    bool names_itself = name.text && (!text.length || text.data[text.length - 1] == '*');
    Diag *diag =
        bind_error(block->binder,
                   block->clause == CLAUSE_ORDER_BY ? DIAG_UNRESOLVED_NAME : DIAG_NOT_IN_GROUP_BY,
                   expr->span, "`%.*s` is neither a key of GROUP BY nor inside an aggregate",
                   STR_ARG(names_itself ? name_str(name) : text));
    bool has_number_key = false;
    VEC_FOREACH (key, block->grouping.node.keys)
        has_number_key |= key->value->written && type_is_integer(key->value->type);
    diag->hint =
        has_number_key
            ? "a number in GROUP BY is a constant unless hive.groupby.position.alias is true"
            : "add it to GROUP BY, or wrap it in an aggregate such as max()";
    return bind_failure(block->binder, expr->span);
}

typedef struct {
    Block *block;
    bool is_probing; /* only finds out whether there would be an error */
    bool found_ungrouped;
} Regrouping;

static const Expr *regroup(void *data, const Expr *expr);

static const Expr *regroup_subquery(Regrouping *regrouping, const Expr *expr)
{
    Ctx *cx = regrouping->block->cx;
    ColumnMap keys = {0};
    COLSET_FOREACH (id, expr->subquery->plan->outer)
        if (colset_has(regrouping->block->grouping.input, id))
            column_map_put(cx, &keys, id, regroup(regrouping, expr_column(cx, id, expr->span)));
    return expr_substitute(cx, expr, &keys);
}

/* A function from a jar may be an aggregate, and is taken for one if it must be. */
static bool must_be_aggregate(const Regrouping *regrouping, const Expr *expr)
{
    if (expr->kind != EXPR_OPAQUE ||
        !colset_is_subset(expr->columns, regrouping->block->grouping.input))
        return false;
    Regrouping probe = {regrouping->block, true, false};
    expr_map_args(regrouping->block->cx, expr, regroup, &probe);
    return probe.found_ungrouped;
}

static const Expr *regroup(void *data, const Expr *expr)
{
    Regrouping *regrouping = data;
    Block *block = regrouping->block;
    Ctx *cx = block->cx;
    if (!colset_overlaps(expr->columns, block->grouping.input))
        return expr;
    int32_t index = expr_set_find(cx, &block->grouping.keys, expr);
    if (index >= 0 && !regrouping->is_probing)
        check_spelling(block, expr, block->grouping.keys.list.items[index]);
    if (index >= 0)
        return expr_column(cx, block->grouping.node.keys.items[index].id, expr->span);
    if (expr->kind == EXPR_COLUMN || expr->kind == EXPR_UNLISTED) {
        regrouping->found_ungrouped = true;
        return regrouping->is_probing ? expr : refuse_ungrouped(block, expr);
    }
    if (expr->kind == EXPR_OPAQUE && regrouping->is_probing)
        return expr;
    if (must_be_aggregate(regrouping, expr))
        return add_aggregate_call(block, expr, false);
    expr = expr_map_args(cx, expr, regroup, data);
    return expr->kind == EXPR_SUBQUERY ? regroup_subquery(regrouping, expr) : expr;
}

const Expr *after_grouping(Block *block, const Expr *expr)
{
    const Grouping *grouping = &block->grouping;
    if (!block_aggregates(block))
        return expr;
    /* A key that reads no column, such as a constant or rand(), is matched only as a whole. */
    int32_t index = expr->varies || grouping->node.sets.count
                        ? expr_set_find(block->cx, &grouping->keys, expr)
                        : -1;
    if (index >= 0)
        return expr_column(block->cx, grouping->node.keys.items[index].id, expr->span);
    return regroup(&(Regrouping){block, false, false}, expr);
}

static bool has_distincts_on_different_columns(Ctx *cx, const Grouping *grouping)
{
    Exprs calls = grouping->calls[true].list;
    VEC_FOREACH (call, calls) {
        if ((*call)->arg_count != calls.items[0]->arg_count)
            return true;
        for (uint32_t i = 0; i < (*call)->arg_count; i++)
            if (!expr_equal(cx, expr_without_implicit_cast((*call)->args[i]),
                            expr_without_implicit_cast(calls.items[0]->args[i])))
                return true;
    }
    return false;
}

/* The optimizer gives each expression a column of its own, so under it only a whole key counts. */
static void check_aggregated_keys(Block *block)
{
    Ctx *cx = block->cx;
    const Grouping *grouping = &block->grouping;
    ColSet key_columns = {0};
    VEC_FOREACH (key, grouping->node.keys)
        key_columns = colset_union(cx->arena, key_columns, key->value->columns);
    VEC_FOREACH (item, grouping->node.calls) {
        bool reads_key =
            uses_old_planner(block->binder) && colset_overlaps(item->call->columns, key_columns);
        for (uint32_t i = 0; i < item->call->arg_count; i++)
            reads_key |= !colset_is_empty(item->call->args[i]->columns) &&
                         expr_set_find(cx, &grouping->keys,
                                       expr_without_implicit_cast(item->call->args[i])) >= 0;
        if (!reads_key || item->call->has_opaque)
            continue;
        Diag *diag = bind_error(
            block->binder, DIAG_INVALID_QUERY, item->call->span,
            "before Hive 4, an aggregate cannot read a key of ROLLUP, CUBE or GROUPING SETS");
        diag->hive_code = 10210;
        diag_hint(cx, diag, "select the column a second time, under another name, in a subquery");
    }
}

/* Combinations that Hive's planner cannot build under some settings. */
static void check_settings(Block *block)
{
    Ctx *cx = block->cx;
    Binder *binder = block->binder;
    const PlanAggregate *node = &block->grouping.node;
    Span span = node->base.span;
    bool skewed = setting_bool(cx, SETTING_HIVE_GROUPBY_SKEWINDATA);
    /* The optimizer rewrites DISTINCT away only if every aggregate has it, on one column. */
    if (skewed && block->grouping.calls[true].list.count > 1 &&
        (block->grouping.calls[false].list.count || binder->statement->bypasses_cbo ||
         has_distincts_on_different_columns(cx, &block->grouping)))
        bind_error(binder, DIAG_DISTINCTS_WITH_SKEW, span,
                   "hive.groupby.skewindata allows only one DISTINCT aggregate here");
    if (!node->sets.count)
        return;
    if (!ctx_has(cx, BEHAVIOUR_AGGREGATES_GROUPING_SET_KEYS))
        check_aggregated_keys(block);
    if (!setting_bool(cx, SETTING_HIVE_MAP_AGGR))
        bind_error(binder, DIAG_GROUPING_SETS_WITHOUT_MAP_SIDE, span,
                   "grouping sets need hive.map.aggr=true");
    if (node->sets.count <= setting_int(cx, SETTING_HIVE_NEW_JOB_GROUPING_SET_CARDINALITY))
        return;
    if (skewed || block->grouping.calls[true].list.count)
        bind_error(binder, skewed ? DIAG_GROUPING_SETS_WITH_SKEW : DIAG_GROUPING_SETS_WITH_DISTINCT,
                   span,
                   "%u grouping sets are more than hive.new.job.grouping.set.cardinality, which %s "
                   "does not allow",
                   node->sets.count, skewed ? "hive.groupby.skewindata" : "a DISTINCT aggregate");
}

const Plan *build_aggregate(Block *block, const Plan *input)
{
    PlanAggregate *node = &block->grouping.node;
    if (!block_aggregates(block))
        return input;
    node->base.kind = PLAN_AGGREGATE;
    if (!node->base.span.source)
        node->base.span = node->calls.items[0].call->span;
    check_settings(block);
    return plan_over(block->cx, node, input);
}
