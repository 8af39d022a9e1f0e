/* Operators and the other built-in syntax of expressions, as calls. */
#include "analyzer/bind/binder.h"
#include "analyzer/catalog/type_syntax.h"
#include "analyzer/types/value_text.h"

static const FunctionId OPERATORS[] = {
    [OP_EQ] = FN_EQ,
    [OP_NE] = FN_NE,
    [OP_LT] = FN_LT,
    [OP_LE] = FN_LE,
    [OP_GT] = FN_GT,
    [OP_GE] = FN_GE,
    [OP_NULL_SAFE_EQ] = FN_NULL_SAFE_EQ,
    [OP_DISTINCT_FROM] = FN_NULL_SAFE_EQ,
    [OP_LIKE] = FN_LIKE,
    [OP_RLIKE] = FN_RLIKE,
    [OP_ADD] = FN_ADD,
    [OP_SUBTRACT] = FN_SUBTRACT,
    [OP_MULTIPLY] = FN_MULTIPLY,
    [OP_DIVIDE] = FN_DIVIDE,
    [OP_MODULO] = FN_MODULO,
    [OP_DIV] = FN_INTEGER_DIVIDE,
    [OP_CONCAT] = FN_CONCAT,
    [OP_BIT_AND] = FN_BIT_AND,
    [OP_BIT_OR] = FN_BIT_OR,
    [OP_BIT_XOR] = FN_BIT_XOR,
    [OP_BIT_NOT] = FN_BIT_NOT,
    [OP_NEGATE] = FN_NEGATE,
    [OP_POSITIVE] = FN_POSITIVE,
    [OP_NOT] = FN_NOT,
    [OP_AND] = FN_AND,
    [OP_OR] = FN_OR,
};

FunctionId operator_function(AstOperator op)
{
    return OPERATORS[op];
}

const Expr *bind_operator(Block *block, FunctionId id, Exprs args, Span span)
{
    return bind_checked(block->binder,
                        expr_resolve_call(block->cx, function_get(id), args, (CallSyntax){0}, span),
                        span);
}

static const Expr *negated_if(Block *block, bool negated, const Expr *expr)
{
    return negated ? bind_operator(block, FN_NOT, EXPRS(expr), expr->span) : expr;
}

static Exprs bind_list(Block *block, const Ast *first, AstList rest)
{
    Exprs args = {0};
    if (first)
        vec_push(block->cx->arena, &args, bind_expr(block, first));
    AST_FOREACH (Ast, item, rest)
        vec_push(block->cx->arena, &args, bind_expr(block, item));
    return args;
}

static const Expr *bind_unary(Block *block, const AstUnary *unary)
{
    const AstLiteral *literal = AST_AS(AstLiteral, unary->operand);
    if (unary->op == OP_NEGATE && literal && literal->type >= LITERAL_NUMBER &&
        literal->type <= LITERAL_DECIMAL)
        return bind_literal(block, literal, true, unary->span);
    if (unary->op == OP_NOT && block->whole_conjunct == &unary->base)
        block->whole_conjunct = unary->operand;
    return bind_operator(block, OPERATORS[unary->op], EXPRS(bind_expr(block, unary->operand)),
                         unary->span);
}

/* A string that is no number, beside a numeric column. */
static bool is_unreadable_for(const Expr *column, const Expr *text)
{
    return column->kind == EXPR_COLUMN && type_is_numeric(column->type) &&
           text->kind == EXPR_CONSTANT && text->type->kind == TYPE_STRING &&
           !text->value->is_null && value_parse(T_DOUBLE, text->value->string, NULL).is_null;
}

static bool is_plainly_unequal(const Block *block, AstOperator op, const Expr *left,
                               const Expr *right)
{
    return (op == OP_EQ || op == OP_NULL_SAFE_EQ) &&
           ctx_has(block->cx, BEHAVIOUR_UNREADABLE_NUMBER_IS_UNEQUAL) &&
           left->type->kind != TYPE_DECIMAL && right->type->kind != TYPE_DECIMAL &&
           (is_unreadable_for(left, right) || is_unreadable_for(right, left));
}

/* Hive's old planner never builds a join's equalities as comparisons, so strict mode misses them.
 */
static bool is_unchecked_join_key(const Block *block, const AstBinary *binary)
{
    return block->clause == CLAUSE_ON && block->whole_conjunct == &binary->base &&
           (binary->op == OP_EQ || binary->op == OP_NULL_SAFE_EQ) &&
           (!uses_cbo(block->binder) || ctx_has(block->cx, BEHAVIOUR_FALLS_BACK_TO_OLD_PLANNER));
}

static const Expr *bind_binary(Block *block, const AstBinary *binary)
{
    bool is_key = is_unchecked_join_key(block, binary);
    const Expr *left = bind_expr(block, binary->left), *right = bind_expr(block, binary->right);
    const Expr *call =
        is_key ? expr_call(block->cx, OPERATORS[binary->op], EXPRS(left, right), binary->span)
               : NULL;
    if (is_plainly_unequal(block, binary->op, left, right))
        call = expr_boolean(block->cx, false, binary->span);
    else if (!call || colset_is_empty(left->columns) || colset_is_empty(right->columns))
        call = bind_operator(block, OPERATORS[binary->op], EXPRS(left, right), binary->span);
    return negated_if(block, binary->negated || binary->op == OP_DISTINCT_FROM, call);
}

static const Expr *bind_logical(Block *block, const AstLogical *logical)
{
    bool holds_conjuncts = logical->op == OP_AND && block->whole_conjunct == &logical->base;
    Exprs args = {0};
    AST_FOREACH (Ast, operand, logical->operands) {
        if (holds_conjuncts)
            block->whole_conjunct = operand;
        vec_push(block->cx->arena, &args, bind_expr(block, operand));
    }
    return bind_operator(block, OPERATORS[logical->op], args, logical->span);
}

static const Expr *bind_cast(Block *block, const AstCast *cast)
{
    Ctx *cx = block->cx;
    const Expr *value = bind_expr(block, cast->value);
    const Type *type = type_from_ast(cx, cast->type);
    if (!type)
        return bind_failure(block->binder, cast->span);
    Str format = cast->format && !cast->format->has_placeholder ? cast->format->text : (Str){0};
    return bind_checked(block->binder, expr_resolve_cast(cx, value, type, format, cast->span),
                        cast->span);
}

static const Expr *bind_case(Block *block, const AstCase *node)
{
    Arena *arena = block->cx->arena;
    Exprs args = bind_list(block, node->operand, (AstList){0});
    AST_FOREACH (AstWhen, when, node->whens) {
        vec_push(arena, &args, bind_expr(block, when->condition));
        vec_push(arena, &args, bind_expr(block, when->result));
    }
    if (node->otherwise)
        vec_push(arena, &args, bind_expr(block, node->otherwise));
    return bind_operator(block, node->operand ? FN_CASE : FN_WHEN, args, node->span);
}

/* BETWEEN or IN, split into comparisons if its operands meet in no one type. */
static const Expr *bind_comparisons(Block *block, FunctionId id, Exprs args, Span span)
{
    Ctx *cx = block->cx;
    const Expr *whole = bind_operator(block, id, args, span);
    if (!expr_is_call(whole, id) || !whole->call->pairwise)
        return whole;
    Exprs parts = {0};
    for (uint32_t i = 1; i < args.count; i++) {
        FunctionId test = id == FN_IN ? FN_EQ : i == 1 ? FN_GE : FN_LE;
        Exprs pair = EXPRS(args.items[0], args.items[i]);
        const Expr *part = expr_call(cx, test, pair, span);
        vec_push(cx->arena, &parts, part ? part : bind_operator(block, test, pair, span));
    }
    if (id == FN_IN)
        return expr_call(cx, FN_OR, parts, span);
    return expr_call(cx, FN_IF, EXPRS(parts.items[0], parts.items[1], parts.items[0]), span);
}

static const Expr *bind_between(Block *block, const AstBetween *between)
{
    const Expr *value = bind_expr(block, between->value), *low = bind_expr(block, between->low);
    const Expr *high = bind_expr(block, between->high);
    return negated_if(block, between->negated,
                      bind_comparisons(block, FN_BETWEEN, EXPRS(value, low, high), between->span));
}

static const Expr *bind_in_list(Block *block, const AstInList *in)
{
    Exprs args = bind_list(block, in->value, in->items);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < args.count; i++)
        if (!ctx_has(block->cx, BEHAVIOUR_IN_COMPARES_WITH_EQUALS) ||
            !is_unreadable_for(args.items[0], args.items[i]))
            args.items[kept++] = args.items[i];
    args.count = kept;
    return negated_if(block, in->negated,
                      kept > 1 ? bind_comparisons(block, FN_IN, args, in->span)
                               : expr_boolean(block->cx, false, in->span));
}

static const Expr *bind_like_list(Block *block, const AstLikeList *like)
{
    Exprs args = bind_list(block, like->value, like->patterns);
    return negated_if(
        block, like->negated,
        bind_operator(block, like->all ? FN_LIKE_ALL : FN_LIKE_ANY, args, like->span));
}

static const Expr *bind_is(Block *block, const AstIs *is)
{
    static const FunctionId TESTS[][2] = {
        [IS_NULL] = {FN_IS_NULL, FN_IS_NOT_NULL},
        [IS_TRUE] = {FN_IS_TRUE, FN_IS_NOT_TRUE},
        [IS_FALSE] = {FN_IS_FALSE, FN_IS_NOT_FALSE},
        [IS_UNKNOWN] = {FN_IS_NULL, FN_IS_NOT_NULL},
    };
    return bind_operator(block, TESTS[is->test][is->negated], EXPRS(bind_expr(block, is->value)),
                         is->span);
}

static const Expr *bind_subscript(Block *block, const AstSubscript *subscript)
{
    const Expr *value = bind_expr(block, subscript->value);
    return bind_operator(block, FN_INDEX, EXPRS(value, bind_expr(block, subscript->index)),
                         subscript->span);
}

static const Expr *refuse_misplaced(Block *block, const Ast *node)
{
    if (node->kind == AST_DEFAULT)
        bind_error(block->binder, DIAG_UNRESOLVED_NAME, node->span,
                   "DEFAULT stands only for a whole value in INSERT, UPDATE or MERGE");
    else
        bind_error(block->binder, DIAG_INVALID_QUERY, node->span,
                   "`*` stands only in a select list or among a function's arguments");
    return bind_failure(block->binder, node->span);
}

const Expr *bind_expr(Block *block, const Ast *node)
{
    ctx_check_depth(block->cx);
    switch (node->kind) {
    case AST_IDENTIFIER:
        return bind_identifier(block, AST_TO(AstIdentifier, node)->name, node->span);
    case AST_DOT:
        return bind_dot(block, AST_TO(AstDot, node));
    case AST_LITERAL:
        return bind_literal(block, AST_TO(AstLiteral, node), false, node->span);
    case AST_PLACEHOLDER:
        block->binder->statement->has_unknowns = true;
        return expr_variable(block->cx, T_UNKNOWN, AST_TO(AstPlaceholder, node)->text, node->span);
    case AST_PARAMETER:
        return bind_parameter(block, node);
    case AST_INTERVAL:
        return bind_interval(block, AST_TO(AstInterval, node));
    case AST_SUBSCRIPT:
        return bind_subscript(block, AST_TO(AstSubscript, node));
    case AST_UNARY:
        return bind_unary(block, AST_TO(AstUnary, node));
    case AST_BINARY:
        return bind_binary(block, AST_TO(AstBinary, node));
    case AST_LOGICAL:
        return bind_logical(block, AST_TO(AstLogical, node));
    case AST_CALL:
        return bind_call(block, AST_TO(AstCall, node));
    case AST_CAST:
        return bind_cast(block, AST_TO(AstCast, node));
    case AST_CASE:
        return bind_case(block, AST_TO(AstCase, node));
    case AST_BETWEEN:
        return bind_between(block, AST_TO(AstBetween, node));
    case AST_IN_LIST:
        return bind_in_list(block, AST_TO(AstInList, node));
    case AST_LIKE_LIST:
        return bind_like_list(block, AST_TO(AstLikeList, node));
    case AST_IS:
        return bind_is(block, AST_TO(AstIs, node));
    case AST_TUPLE:
        return bind_operator(block, FN_STRUCT,
                             bind_list(block, NULL, AST_TO(AstTuple, node)->items), node->span);
    case AST_IN_SUBQUERY:
    case AST_EXISTS:
    case AST_SCALAR_SUBQUERY:
    case AST_QUANTIFIED:
        return bind_subquery(block, node);
    default:
        return refuse_misplaced(block, node);
    }
}

const Expr *bind_in_clause(Block *block, Clause clause, const Ast *node)
{
    block->clause = clause;
    return bind_expr(block, node);
}

const Expr *bind_predicate(Block *block, Clause clause, const Ast *node)
{
    block->whole_conjunct = node;
    const Expr *value = bind_in_clause(block, clause, node);
    const Expr *predicate = expr_assign(block->cx, value, T_BOOLEAN);
    if (predicate)
        return predicate;
    bind_error(block->binder, DIAG_INVALID_QUERY, node->span, "a condition cannot be of type %s",
               type_name(block->cx->arena, value->type));
    return expr_boolean(block->cx, true, node->span);
}

const Expr *bind_stored_expr(Block *block, Str text, Span use)
{
    const Ast *node = parse_expression(block->cx, source_add_stored(&block->cx->sources, text, use),
                                       (ParseOptions){0});
    return node ? bind_expr(block, node) : bind_failure(block->binder, use);
}
