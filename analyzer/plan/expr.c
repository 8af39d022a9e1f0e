/* Builds, compares and rewrites expressions. */
#include "analyzer/plan/expr.h"

#include "analyzer/plan/evaluate.h"
#include "analyzer/plan/walk.h"

static uint32_t mix(uint32_t hash, uint64_t more)
{
    return (uint32_t)(((hash + 1) * 0x9E3779B97F4A7C15U + more) * 0xD6E8FEB86659FD93U >> 32);
}

static uint64_t payload_hash(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return value_hash(expr->type, *expr->value);
    case EXPR_COLUMN:
        return expr->column;
    case EXPR_CALL:
        return expr->call->function->id;
    case EXPR_CAST:
        return expr->type->kind;
    case EXPR_UNLISTED:
        return expr->unlisted.hash;
    case EXPR_SUBQUERY:
        return expr->subquery->kind;
    case EXPR_OPAQUE:
        break;
    }
    return str_hash(expr->opaque.text);
}

static ColSet columns_of_args(Ctx *cx, const Expr *node)
{
    if (node->arg_count <= 2) {
        ColSet first = node->arg_count ? node->args[0]->columns : (ColSet){0};
        return node->arg_count == 2 ? colset_union(cx->arena, first, node->args[1]->columns)
                                    : first;
    }
    ColSetBuilder columns = {0};
    for (uint32_t i = 0; i < node->arg_count; i++)
        colset_add_all(cx->arena, &columns, node->args[i]->columns);
    return colset_finish(&columns);
}

const Expr *expr_finish(Ctx *cx, Expr node)
{
    unsigned flags = node.kind == EXPR_CALL ? node.call->function->flags : 0;
    node.args = arena_copy(cx->arena, node.args, node.arg_count * sizeof *node.args);
    node.varies = flags & FUNCTION_RANDOM;
    node.is_late = flags & FUNCTION_QUERY_CONSTANT;
    node.has_subquery = node.kind == EXPR_SUBQUERY;
    node.has_opaque = node.kind == EXPR_OPAQUE;
    node.hash = mix(node.kind, payload_hash(&node));
    node.columns = node.kind == EXPR_COLUMN ? colset_of(node.column) : columns_of_args(cx, &node);
    if (node.kind == EXPR_SUBQUERY)
        node.columns = colset_union(cx->arena, node.columns, node.subquery->plan->outer);
    uint64_t size = 1;
    for (uint32_t i = 0; i < node.arg_count; i++) {
        const Expr *arg = node.args[i];
        node.varies |= arg->varies;
        node.is_late |= arg->is_late;
        node.has_subquery |= arg->has_subquery;
        node.has_opaque |= arg->has_opaque;
        size += arg->size;
        /* `x` and `t.x` may be one column of an open table, though more tables may hold `x`. */
        if (node.kind != EXPR_UNLISTED)
            node.hash = mix(node.hash, arg->hash);
    }
    node.size = size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
    return arena_copy(cx->arena, &node, sizeof node);
}

const Expr *expr_constant(Ctx *cx, const Type *type, Value value, Span span)
{
    return expr_finish(cx, (Expr){.kind = EXPR_CONSTANT,
                                  .type = type,
                                  .span = span,
                                  .value = arena_copy(cx->arena, &value, sizeof value)});
}

const Expr *expr_null(Ctx *cx, const Type *type, Span span)
{
    return expr_constant(cx, type, NULL_VALUE, span);
}

const Expr *expr_boolean(Ctx *cx, bool truth, Span span)
{
    return expr_constant(cx, T_BOOLEAN, value_boolean(truth), span);
}

const Expr *expr_integer(Ctx *cx, const Type *type, int64_t number, Span span)
{
    return expr_constant(cx, type, value_integer(number), span);
}

const Expr *expr_string(Ctx *cx, Str text, Span span)
{
    return expr_constant(cx, T_STRING, value_string(text), span);
}

const Expr *expr_column(Ctx *cx, ColumnId id, Span span)
{
    Expr *expr = arena_alloc_raw(cx->arena, sizeof *expr);
    *expr = (Expr){.kind = EXPR_COLUMN,
                   .hash = mix(EXPR_COLUMN, id),
                   .size = 1,
                   .span = span,
                   .type = column_type(cx, id),
                   .columns = colset_of(id),
                   .column = id};
    return expr;
}

const Expr *expr_variable(Ctx *cx, const Type *type, Str text, Span span)
{
    return expr_finish(
        cx, (Expr){.kind = EXPR_OPAQUE, .type = type, .span = span, .opaque = {text, false}});
}

const Expr *expr_unknown_call(Ctx *cx, Str name, Exprs args, Span span)
{
    return expr_finish(cx, (Expr){.kind = EXPR_OPAQUE,
                                  .type = T_UNKNOWN,
                                  .span = span,
                                  .args = args.items,
                                  .arg_count = args.count,
                                  .opaque = {name, true}});
}

const Expr *expr_unlisted(Ctx *cx, Name name, Exprs holders, Span span)
{
    return expr_finish(cx, (Expr){.kind = EXPR_UNLISTED,
                                  .type = T_UNKNOWN,
                                  .span = span,
                                  .args = holders.items,
                                  .arg_count = holders.count,
                                  .unlisted = name});
}

const Expr *expr_subquery(Ctx *cx, Subquery subquery, const Expr *operand, Span span)
{
    const Type *type =
        subquery.kind == SUBQUERY_SCALAR ? column_type(cx, subquery.column) : T_BOOLEAN;
    return expr_finish(cx, (Expr){.kind = EXPR_SUBQUERY,
                                  .type = type,
                                  .span = span,
                                  .args = &operand,
                                  .arg_count = operand != NULL,
                                  .subquery = arena_copy(cx->arena, &subquery, sizeof subquery)});
}

const Expr *expr_as_implied(Ctx *cx, const Expr *expr)
{
    Expr *copy = arena_copy(cx->arena, expr, sizeof *expr);
    copy->implied = true;
    return copy;
}

static bool same_call(const Expr *a, const Expr *b)
{
    const Function *f = a->call->function, *g = b->call->function;
    bool is_synonym = f->id == g->id && f->id != FN_OTHER;
    return (f == g || is_synonym) && str_equal(str_from(a->detail), str_from(b->detail));
}

static bool same_payload(const Expr *a, const Expr *b)
{
    switch (a->kind) {
    case EXPR_CONSTANT:
        return value_equal(a->type, *a->value, *b->value);
    case EXPR_COLUMN:
        return a->column == b->column;
    case EXPR_CALL:
        return same_call(a, b);
    case EXPR_CAST: /* an implicit one may give other values than CAST */
        return a->call->scalar == b->call->scalar && same_call(a, b);
    case EXPR_UNLISTED:
        return name_equal(a->unlisted, b->unlisted) && colset_overlaps(a->columns, b->columns);
    case EXPR_SUBQUERY:
        return a->subquery == b->subquery;
    case EXPR_OPAQUE:
        break;
    }
    return a->opaque.is_function == b->opaque.is_function &&
           str_equal(a->opaque.text, b->opaque.text);
}

bool expr_equal(Ctx *cx, const Expr *a, const Expr *b)
{
    if (a == b)
        return true;
    if (a->hash != b->hash || a->kind != b->kind || !type_equal(a->type, b->type) ||
        !same_payload(a, b))
        return false;
    if (a->kind == EXPR_UNLISTED)
        return true;
    if (a->arg_count != b->arg_count)
        return false;
    ctx_check_depth(cx);
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (!expr_equal(cx, a->args[i], b->args[i]))
            return false;
    return true;
}

const Expr *expr_with_args(Ctx *cx, const Expr *expr, const Expr *const *args)
{
    Expr node = *expr;
    node.args = args;
    return expr_fold(cx, expr_finish(cx, node), NULL);
}

const Expr *expr_map_args(Ctx *cx, const Expr *expr, ExprMapper *map, void *data)
{
    const Expr **args = NULL;
    ctx_check_depth(cx);
    for (uint32_t i = 0; i < expr->arg_count; i++) {
        const Expr *arg = map(data, expr->args[i]);
        if (arg == expr->args[i])
            continue;
        if (!args)
            args = arena_copy(cx->arena, expr->args, expr->arg_count * sizeof *args);
        args[i] = arg;
    }
    return args ? expr_with_args(cx, expr, args) : expr;
}

typedef struct {
    Ctx *cx;
    const ColumnMap *replacements;
} Substitution;

static const Expr *substitute(void *data, const Expr *expr);

static const Plan *substitute_in_plan(void *data, const Plan *plan)
{
    Ctx *cx = ((const Substitution *)data)->cx;
    if (colset_is_empty(plan->outer))
        return plan;
    return plan_map_exprs(cx, plan_map_inputs(cx, plan, substitute_in_plan, data), substitute,
                          data);
}

static const Expr *substitute(void *data, const Expr *expr)
{
    const Substitution *substitution = data;
    Ctx *cx = substitution->cx;
    if (colset_is_empty(expr->columns))
        return expr;
    if (expr->kind == EXPR_COLUMN) {
        const Expr *replacement = column_map_get(substitution->replacements, expr->column);
        if (replacement && replacement->kind == EXPR_COLUMN)
            return expr_column(cx, replacement->column, expr->span);
        return replacement ? replacement : expr;
    }
    expr = expr_map_args(cx, expr, substitute, data);
    if (expr->kind != EXPR_SUBQUERY)
        return expr;
    Subquery subquery = *expr->subquery;
    subquery.plan = substitute_in_plan(data, subquery.plan);
    return expr_subquery(cx, subquery, expr->arg_count ? expr->args[0] : NULL, expr->span);
}

const Expr *expr_substitute(Ctx *cx, const Expr *expr, const ColumnMap *replacements)
{
    return replacements->count ? substitute(&(Substitution){cx, replacements}, expr) : expr;
}

static void add_operands(Ctx *cx, Exprs *list, const Expr *expr, FunctionId id)
{
    if (!expr_is_call(expr, id)) {
        vec_push(cx->arena, list, expr);
        return;
    }
    ctx_check_depth(cx);
    for (uint32_t i = 0; i < expr->arg_count; i++)
        add_operands(cx, list, expr->args[i], id);
}

void expr_add_conjuncts(Ctx *cx, Exprs *list, const Expr *expr)
{
    if (!expr_is_true(expr))
        add_operands(cx, list, expr, FN_AND);
}

Exprs expr_conjuncts(Ctx *cx, const Expr *expr)
{
    Exprs list = {0};
    expr_add_conjuncts(cx, &list, expr);
    return list;
}

Exprs expr_disjuncts(Ctx *cx, const Expr *expr)
{
    Exprs list = {0};
    add_operands(cx, &list, expr, FN_OR);
    return list;
}

bool exprs_contain(Ctx *cx, Exprs list, const Expr *expr)
{
    VEC_FOREACH (item, list)
        if ((*item)->hash == expr->hash && expr_equal(cx, *item, expr))
            return true;
    return false;
}
