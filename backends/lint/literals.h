/* What several rules ask of string literals. */
#pragma once

#include "backends/lint/rule.h"

/* The argument of a built-in function, if it is there and is a string whose text is known. */
const AstLiteral *string_argument(const AstCall *call, uint32_t index);

typedef struct Patterns {
    const AstLiteral *items[2]; /* each may be NULL */
} Patterns;

/* The regular expressions that a call, an RLIKE or a SerDe's property is given as literals. */
Patterns regex_literals(const Ast *node);

/* Whether it is given to split or the like, and plainly is a delimiter that was meant literally. */
bool is_unescaped_delimiter(const Ast *node, const AstLiteral *pattern);
