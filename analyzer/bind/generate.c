/* What makes several rows of one: lateral views, a table function as a select list, and TRANSFORM.
 */
#include "analyzer/bind/binder.h"
#include "analyzer/catalog/type_syntax.h"

static void add_output(Ctx *cx, Rows *rows, ColumnIds *ids, Name name, const Type *type, Span span)
{
    ColumnId id = column_new(cx, name, type);
    vec_push(cx->arena, ids, id);
    vec_push(cx->arena, &rows->columns,
             (OutputColumn){.id = id, .name = name, .span = span, .named = true});
}

static void check_distinct_aliases(Binder *binder, OutputColumns columns)
{
    const OutputColumn *column = first_repeated_column(binder->cx, columns);
    if (column)
        bind_error(binder, DIAG_COLUMN_ALIAS_EXISTS, column->span, "the alias `%s` is given twice",
                   column->name.text);
}

static Rows generate(Block *block, const Expr *call, AstList aliases, bool outer, const Plan *input)
{
    Ctx *cx = block->cx;
    PlanGenerate node = {PLAN_BASE(GENERATE, call->span), .call = call, .outer = outer};
    const Type *row = call->type;
    bool is_known = row->kind == TYPE_STRUCT;
    if (is_known && aliases.count && aliases.count != row->field_count) {
        bind_error(block->binder, DIAG_UDTF_ALIAS_COUNT, aliases.items[0]->span,
                   "`%s` gives %u columns here, but there are aliases for %u",
                   call->call->function->name.data, row->field_count, aliases.count);
        is_known = false;
    }
    Rows rows = {0};
    for (uint32_t i = 0; i < (is_known ? row->field_count : aliases.count); i++) {
        const AstName *alias = aliases.count ? AST_AT(AstName, aliases, i) : NULL;
        add_output(cx, &rows, &node.columns, alias ? alias->name : row->fields[i].name,
                   is_known ? row->fields[i].type : T_UNKNOWN, alias ? alias->span : call->span);
    }
    if (!is_known && !aliases.count)
        add_output(cx, &rows, &node.columns, name_from("*"), T_UNKNOWN, call->span);
    if (aliases.count)
        check_distinct_aliases(block->binder, rows.columns);
    rows.plan = plan_over(cx, &node, input);
    return rows;
}

static const Expr *bind_lateral_call(Block *block, const AstCall *call)
{
    const Function *function = table_function_of(block->cx, call);
    if (function || is_unknown_function(block, call))
        return bind_plain_call(block, call, function, false);
    if (!function_find(call->name, block->cx->version))
        return bind_call(block, call);
    bind_error(block->binder, DIAG_INVALID_QUERY, call->span,
               "`%s` is not a table function, as LATERAL VIEW needs", call->name.text);
    return bind_failure(block->binder, call->span);
}

/* LATERAL TABLE(VALUES ...) is inline(array(struct(...), ...)). */
static const Expr *bind_lateral_values(Block *block, const AstValues *values)
{
    const Expr *rows =
        bind_operator(block, FN_ARRAY, bind_arguments(block, values->rows), values->span);
    return bind_operator(block, FN_INLINE, EXPRS(rows), values->span);
}

const Plan *bind_lateral_view(Block *block, const AstLateralView *view, const Plan *input)
{
    block->clause = CLAUSE_OTHER;
    note_beyond_cbo(block->binder, view->outer ? "LATERAL VIEW OUTER" : "LATERAL VIEW",
                    !view->outer);
    const Expr *call = view->call ? bind_lateral_call(block, view->call)
                                  : bind_lateral_values(block, view->values);
    Rows rows = generate(block, call, view->columns, view->outer, input);
    Name alias = view->alias ? view->alias->name : (Name){0};
    vec_push(block->cx->arena, &block->scope.relations,
             relation_of_rows(block->cx, alias, view->span, rows.columns));
    return rows.plan;
}

static const AstCall *first_call(const AstSelect *select)
{
    return select->items.count ? AST_AS(AstCall, AST_AT(AstSelectItem, select->items, 0)->value)
                               : NULL;
}

bool selects_table_function(Block *block)
{
    const AstSelect *select = block->select;
    const AstCall *call = first_call(select);
    if (!call)
        return false;
    if (is_unknown_function(block, call))
        return select->items.count == 1 && AST_AT(AstSelectItem, select->items, 0)->aliases.count;
    if (!table_function_of(block->cx, call))
        return false;
    if (select->items.count > 1)
        diag_hint(block->cx,
                  bind_error(block->binder, DIAG_INVALID_QUERY, select->items.items[1]->span,
                             "`%s` gives rows, so it must be the whole select list",
                             call->name.text),
                  "to keep other columns, use LATERAL VIEW");
    if (select->group_by)
        bind_error(block->binder, DIAG_UDTF_WITH_GROUP_BY, select->group_by->span,
                   "a table function in the select list cannot come with GROUP BY");
    return true;
}

static void refuse_beside_function(Binder *binder, AstList clause, DiagCode code, const char *name)
{
    if (clause.count)
        bind_error(binder, code, clause.items[0]->span,
                   "a table function in the select list cannot come with %s", name);
}

Rows bind_selected_function(Block *block, const AstQuery *query, const Plan *input)
{
    Ctx *cx = block->cx;
    Binder *binder = block->binder;
    const AstCall *call = first_call(block->select);
    const AstSelectItem *item = AST_AT(AstSelectItem, block->select->items, 0);
    refuse_beside_function(binder, query->distribute_by, DIAG_UDTF_WITH_DISTRIBUTE_BY,
                           "DISTRIBUTE BY");
    refuse_beside_function(binder, query->sort_by, DIAG_UDTF_WITH_SORT_BY, "SORT BY");
    refuse_beside_function(binder, query->cluster_by, DIAG_UDTF_WITH_CLUSTER_BY, "CLUSTER BY");
    if (block->select->from && block->select->from->kind == AST_LATERAL_VIEW)
        bind_error(binder, DIAG_UDTF_WITH_LATERAL_VIEW, call->span,
                   "a table function in the select list cannot come with LATERAL VIEW");
    if (block->select->distinct)
        bind_error(binder, DIAG_UDTF_MISPLACED, call->span,
                   "a table function cannot follow SELECT DISTINCT; use LATERAL VIEW");
    if (call->distinct)
        bind_error(binder, DIAG_INVALID_QUERY, call->span,
                   "`%s` is not an aggregate, so it does not take DISTINCT", call->name.text);

    Exprs args = {0};
    VEC_FOREACH (arg, block->items)
        vec_push(cx->arena, &args, arg->value);
    const Expr *bound =
        is_unknown_function(block, call)
            ? expr_unknown_call(cx, name_str(call->name), args, call->span)
            : expr_resolve_call(cx, table_function_of(cx, call), args, (CallSyntax){0}, call->span);
    AstList aliases = item->aliases;
    if (item->alias)
        vec_push(cx->arena, &aliases, &item->alias->base);
    return generate(block, bind_checked(binder, bound, call->span), aliases, false, input);
}

Rows bind_transform(Block *block, const AstTransform *transform, Exprs args, const Plan *input)
{
    Ctx *cx = block->cx;
    PlanTransform node = {PLAN_BASE(TRANSFORM, transform->span), .script = transform->script->text,
                          .syntax = transform, .args = args};
    Rows rows = {0};
    note_beyond_cbo(block->binder, "TRANSFORM", false);
    AST_FOREACH (AstColumn, column, transform->columns) {
        const Type *type = column->type ? type_from_ast(cx, column->type) : T_STRING;
        block->binder->failed |= !type;
        add_output(cx, &rows, &node.columns, column->name->name, type ? type : T_UNKNOWN,
                   column->span);
    }
    if (!transform->columns.count) {
        add_output(cx, &rows, &node.columns, name_from("key"), T_STRING, transform->span);
        add_output(cx, &rows, &node.columns, name_from("value"), T_STRING, transform->span);
    }
    check_distinct_aliases(block->binder, rows.columns);
    rows.plan = plan_over(cx, &node, input);
    return rows;
}
