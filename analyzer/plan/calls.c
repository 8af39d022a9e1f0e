/* The bridge from expressions to the functions' signature rules. */
#include "analyzer/plan/calls.h"

#include "analyzer/plan/evaluate.h"

static Argument argument_of(const Expr *expr)
{
    Argument argument = {.type = expr->type, .span = expr->span};
    if (expr->kind == EXPR_CONSTANT) {
        argument.constant = expr->value;
        argument.form = expr->written ? ARGUMENT_LITERAL : ARGUMENT_EXPRESSION;
    } else if (expr->kind == EXPR_COLUMN) {
        argument.form = ARGUMENT_COLUMN;
    } else if (colset_is_empty(expr->columns) && !expr->varies && !expr->has_subquery) {
        argument.form = ARGUMENT_VARIABLE;
    }
    return argument;
}

static const Expr *cast(Ctx *cx, const Expr *value, const Type *type, CastMode mode, Str format,
                        Span span)
{
    Argument argument = argument_of(value);
    const BoundCall *call = cast_resolve(cx, &argument, type, mode, format, span);
    if (!call)
        return NULL;
    if (type_equal(value->type, type) && !format.data)
        return value;
    Expr node = {.kind = EXPR_CAST,
                 .written = mode == CAST_EXPLICIT,
                 .type = call->type,
                 .span = span,
                 .args = &value,
                 .arg_count = 1,
                 .call = call,
                 .detail = format.data};
    return expr_fold(cx, expr_finish(cx, node), NULL);
}

const Expr *expr_resolve_cast(Ctx *cx, const Expr *value, const Type *type, Str format, Span span)
{
    return cast(cx, value, type, CAST_EXPLICIT, format, span);
}

const Expr *expr_convert(Ctx *cx, const Expr *value, const Type *type)
{
    return type_equal(value->type, type)
               ? value
               : cast(cx, value, type, CAST_IMPLICIT, (Str){0}, value->span);
}

const Expr *expr_assign(Ctx *cx, const Expr *value, const Type *type)
{
    return type_equal(value->type, type)
               ? value
               : cast(cx, value, type, CAST_ASSIGNMENT, (Str){0}, value->span);
}

static const char *order_text(Ctx *cx, CallSyntax syntax)
{
    Buf text = buf_new(cx->arena);
    for (uint32_t i = 0; i < syntax.order_count; i++)
        buf_format(&text, "%s%s NULLS %s", i ? "," : "", syntax.descending[i] ? "DESC" : "ASC",
                   syntax.nulls_first[i] ? "FIRST" : "LAST");
    return syntax.order_count ? buf_view(&text).data : NULL;
}

static const Expr *build_call(Ctx *cx, CallRequest request, Exprs args, const char *detail)
{
    Argument few[4];
    Argument *arguments = args.count <= COUNT_OF(few) ? few : NEW_ARRAY(cx, Argument, args.count);
    for (uint32_t i = 0; i < args.count; i++)
        arguments[i] = argument_of(args.items[i]);
    request.args = arguments;
    request.count = args.count;
    const BoundCall *call = function_resolve(cx, &request);
    if (!call)
        return NULL;

    const Expr **converted = args.items;
    for (uint32_t i = 0; i < args.count; i++) {
        if (type_equal(args.items[i]->type, call->params[i]) || type_is_unknown(call->params[i]))
            continue;
        if (converted == args.items)
            converted = arena_copy(cx->arena, args.items, args.count * sizeof *converted);
        converted[i] = expr_convert(cx, args.items[i], call->params[i]);
        if (!converted[i])
            return NULL;
    }
    return expr_finish(cx, (Expr){.kind = EXPR_CALL,
                                  .type = call->type,
                                  .span = request.span,
                                  .args = converted,
                                  .arg_count = args.count,
                                  .call = call,
                                  .detail = detail});
}

const Expr *expr_resolve_call(Ctx *cx, const Function *function, Exprs args, CallSyntax syntax,
                              Span span)
{
    CallRequest request = {
        .function = function,
        .span = span,
        .distinct = syntax.distinct,
        .star = syntax.star,
        .windowed = syntax.windowed,
        .order_count = syntax.order_count,
        .descending = syntax.descending,
        .nulls_first = syntax.nulls_first,
    };
    const Expr *call = build_call(cx, request, args, order_text(cx, syntax));
    const char *error = NULL;
    if (call)
        call = expr_fold(cx, call, &error);
    if (error)
        diag_report(cx, DIAG_CONSTANT_FAILS, span, "%s", error);
    return error ? NULL : call;
}

const Expr *expr_call(Ctx *cx, FunctionId id, Exprs args, Span span)
{
    uint32_t mark = cx->diags.count;
    const Function *function = function_get(id);
    CallRequest request = {.function = function,
                           .span = span,
                           .rewritten = true,
                           .star = id == FN_COUNT && !args.count,
                           .windowed = function->kind == FUNCTION_WINDOW};
    const Expr *call = build_call(cx, request, args, NULL);
    diag_rewind(cx, mark);
    return call ? expr_fold(cx, call, NULL) : NULL;
}

static const Expr *connect(Ctx *cx, FunctionId id, Exprs operands)
{
    if (operands.count <= 1)
        return operands.count ? operands.items[0] : expr_boolean(cx, id == FN_AND, (Span){0});
    return expr_call(cx, id, operands,
                     span_join(operands.items[0]->span, operands.items[operands.count - 1]->span));
}

const Expr *expr_and(Ctx *cx, Exprs operands)
{
    return connect(cx, FN_AND, operands);
}

const Expr *expr_or(Ctx *cx, Exprs operands)
{
    return connect(cx, FN_OR, operands);
}

const Expr *expr_not(Ctx *cx, const Expr *operand)
{
    return expr_call(cx, FN_NOT, EXPRS(operand), operand->span);
}

const Expr *expr_is_not_null(Ctx *cx, const Expr *operand)
{
    return expr_call(cx, FN_IS_NOT_NULL, EXPRS(operand), operand->span);
}

static const struct {
    FunctionId negated, reversed;
} COMPARISONS[FN_NULL_SAFE_EQ] = {
    [FN_EQ] = {FN_NE, FN_EQ}, [FN_NE] = {FN_EQ, FN_NE}, [FN_LT] = {FN_GE, FN_GT},
    [FN_LE] = {FN_GT, FN_GE}, [FN_GT] = {FN_LE, FN_LT}, [FN_GE] = {FN_LT, FN_LE},
};

FunctionId comparison_negated(FunctionId id)
{
    return id < COUNT_OF(COMPARISONS) ? COMPARISONS[id].negated : FN_OTHER;
}

FunctionId comparison_reversed(FunctionId id)
{
    return id < COUNT_OF(COMPARISONS) ? COMPARISONS[id].reversed : FN_OTHER;
}
