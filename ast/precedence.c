/* The levels of the operators. */
#include "ast/precedence.h"

static const Level OPERATOR_LEVELS[] = {
    [OP_OR] = LEVEL_OR,
    [OP_AND] = LEVEL_AND,
    [OP_NOT] = LEVEL_NOT,
    [OP_EQ] = LEVEL_EQUALITY,
    [OP_NE] = LEVEL_EQUALITY,
    [OP_NULL_SAFE_EQ] = LEVEL_EQUALITY,
    [OP_DISTINCT_FROM] = LEVEL_EQUALITY,
    [OP_LT] = LEVEL_COMPARISON,
    [OP_LE] = LEVEL_COMPARISON,
    [OP_GT] = LEVEL_COMPARISON,
    [OP_GE] = LEVEL_COMPARISON,
    [OP_LIKE] = LEVEL_COMPARISON,
    [OP_RLIKE] = LEVEL_COMPARISON,
    [OP_BIT_OR] = LEVEL_BIT_OR,
    [OP_BIT_AND] = LEVEL_BIT_AND,
    [OP_CONCAT] = LEVEL_CONCAT,
    [OP_ADD] = LEVEL_SUM,
    [OP_SUBTRACT] = LEVEL_SUM,
    [OP_MULTIPLY] = LEVEL_PRODUCT,
    [OP_DIVIDE] = LEVEL_PRODUCT,
    [OP_MODULO] = LEVEL_PRODUCT,
    [OP_DIV] = LEVEL_PRODUCT,
    [OP_BIT_XOR] = LEVEL_XOR,
    [OP_BIT_NOT] = LEVEL_SIGN,
    [OP_NEGATE] = LEVEL_SIGN,
    [OP_POSITIVE] = LEVEL_SIGN,
};

Level ast_level(const Ast *node)
{
    switch (node->kind) {
    case AST_LOGICAL:
        return OPERATOR_LEVELS[AST_TO(AstLogical, node)->op];
    case AST_UNARY:
        return OPERATOR_LEVELS[AST_TO(AstUnary, node)->op];
    case AST_BINARY:
        return OPERATOR_LEVELS[AST_TO(AstBinary, node)->op];
    case AST_IS:
        return LEVEL_IS;
    case AST_BETWEEN:
    case AST_IN_LIST:
    case AST_IN_SUBQUERY:
    case AST_EXISTS:
    case AST_QUANTIFIED:
    case AST_LIKE_LIST:
        return LEVEL_COMPARISON;
    default:
        return LEVEL_PRIMARY;
    }
}
