/* How tightly each kind of expression binds. */
#pragma once

#include "ast/ast.h"

typedef enum {
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_IS, /* tighter on some versions, so its operand is always a primary */
    LEVEL_EQUALITY,
    LEVEL_COMPARISON,
    LEVEL_BIT_OR,
    LEVEL_BIT_AND,
    LEVEL_CONCAT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_XOR,
    LEVEL_SIGN,
    LEVEL_PRIMARY,
} Level;

/* That of the outermost operator, whatever parentheses the text had. */
Level ast_level(const Ast *node);
