/* Hive's two oddest sources: partitioned table functions and UNIQUEJOIN. */
#include "analyzer/bind/binder.h"

static bool passes_rows_through(Name name)
{
    return name_is(name, "noop") || name_is(name, "noopstreaming") ||
           name_is(name, "noopwithmap") || name_is(name, "noopwithmapstreaming");
}

static const Plan *partition_input(Block *inner, const AstTableFunction *function,
                                   const Plan *input)
{
    Ctx *cx = inner->cx;
    PlanSort sort = {PLAN_BASE(SORT, function->span), .top = NO_LIMIT};
    sort.distribute_by = bind_arguments(inner, function->partition_by);
    VEC_FOREACH (key, sort.distribute_by)
        vec_push(cx->arena, &sort.keys, (SortKey){*key, false, true});
    AST_FOREACH (AstOrderItem, item, function->order_by)
        vec_push(cx->arena, &sort.keys, bind_sort_key(inner, item));
    VEC_FOREACH (key, sort.keys)
        if (!type_is_primitive(key->value->type))
            bind_error(inner->binder, DIAG_INVALID_QUERY, key->value->span,
                       "a table function's rows cannot be partitioned or ordered by %s",
                       type_name(cx->arena, key->value->type));
    sort.global = !sort.distribute_by.count;
    return sort.keys.count ? plan_over(cx, &sort, input) : input;
}

const Plan *bind_table_function(Block *block, const AstTableFunction *function)
{
    Ctx *cx = block->cx;
    Name name = function->name->name;
    Block inner = block_new(block->binder, NULL);
    note_beyond_cbo(block->binder, "this kind of FROM clause", false);
    const Plan *plan = partition_input(&inner, function, bind_from(&inner, function->input));
    OutputColumns columns = scope_list(cx, &inner.scope, (Name){0}, function->span);
    Name alias = function->alias ? function->alias->name : (Name){0};
    if (!passes_rows_through(name)) {
        if (!name_is(name, "matchpath") && !catalog_find_function(cx, name) &&
            !cx->catalog->open_world)
            bind_error(block->binder, DIAG_UNRESOLVED_FUNCTION, function->name->span,
                       "there is no partitioned table function `%s`", name.text);
        PlanTransform node = {PLAN_BASE(TRANSFORM, function->span), .script = name_str(name)};
        AST_FOREACH (AstNamedArgument, arg, function->args)
            vec_push(cx->arena, &node.args, bind_expr(&inner, arg->value));
        vec_push(cx->arena, &node.columns, column_new_rest(cx));
        columns = (OutputColumns){0};
        vec_push(cx->arena, &columns,
                 (OutputColumn){
                     .id = node.columns.items[0], .name = name_from("*"), .span = function->span});
        plan = plan_over(cx, &node, plan);
        block->binder->statement->has_unknowns = true;
    }
    add_relation(block, relation_of_rows(cx, alias, function->span, columns));
    return plan;
}

typedef struct {
    const Plan *plan;
    Exprs keys;
    const Expr *present;
} UniqueInput;

static UniqueInput bind_unique_input(Block *block, const AstUniqueJoinInput *node)
{
    Ctx *cx = block->cx;
    UniqueInput input = {.plan = bind_table(block, node->table)};
    Block own = block_new(block->binder, NULL);
    add_relation(&own, block->scope.relations.items[block->scope.relations.count - 1]);
    input.keys = bind_arguments(&own, node->keys);
    Assignments marker = {0};
    vec_push(
        cx->arena, &marker,
        (Assignment){column_new(cx, (Name){0}, T_BOOLEAN), expr_boolean(cx, true, node->span)});
    input.plan = plan_project(cx, input.plan, marker);
    input.present = expr_is_not_null(cx, expr_column(cx, marker.items[0].id, node->span));
    return input;
}

/* A full join on the keys that keeps a key if every table has it, or any PRESERVE table does. */
const Plan *bind_unique_join(Block *block, const AstUniqueJoin *join)
{
    Ctx *cx = block->cx;
    UniqueInput joined = {0};
    note_beyond_cbo(block->binder, "this kind of FROM clause", false);
    Exprs all_present = {0}, reasons = {0};
    AST_FOREACH (AstUniqueJoinInput, node, join->inputs) {
        UniqueInput input = bind_unique_input(block, node);
        vec_push(cx->arena, &all_present, input.present);
        if (node->preserve)
            vec_push(cx->arena, &reasons, input.present);
        if (!joined.plan) {
            joined = input;
            continue;
        }
        if (input.keys.count != joined.keys.count)
            bind_error(block->binder, DIAG_INVALID_QUERY, node->span,
                       "every table of a UNIQUEJOIN needs the same number of keys");
        Exprs equalities = {0};
        for (uint32_t k = 0; k < input.keys.count && k < joined.keys.count; k++) {
            Exprs pair = EXPRS(joined.keys.items[k], input.keys.items[k]);
            vec_push(cx->arena, &equalities, bind_operator(block, FN_EQ, pair, node->span));
            joined.keys.items[k] = bind_operator(block, FN_COALESCE, pair, node->span);
        }
        joined.plan =
            plan_join(cx, JOIN_FULL, joined.plan, input.plan, expr_and(cx, equalities), node->span);
    }
    vec_push(cx->arena, &reasons, expr_and(cx, all_present));
    return plan_filter(cx, joined.plan, expr_or(cx, reasons));
}
