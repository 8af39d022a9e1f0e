/* Builds calls and casts: asks the function for its signature, and converts the arguments. */
#pragma once

#include "analyzer/plan/expr.h"

/* How a call was written, beyond its arguments. Zero is plain. */
typedef struct CallSyntax {
    bool distinct, star, windowed;
    uint32_t order_count; /* the keys of WITHIN GROUP, which are the last arguments */
    const bool *descending, *nulls_first;
} CallSyntax;

/* Reports what Hive would refuse, and then returns NULL. */
const Expr *expr_resolve_call(Ctx *cx, const Function *function, Exprs args, CallSyntax syntax,
                              Span span);
/* A CAST in the text. `format` may be absent. Reports, and then returns NULL. */
const Expr *expr_resolve_cast(Ctx *cx, const Expr *value, const Type *type, Str format, Span span);

/* The rest are for what the compiler itself writes. They report nothing. */

/* NULL if the arguments do not fit. */
const Expr *expr_call(Ctx *cx, FunctionId id, Exprs args, Span span);
/* The value itself if it has the type. NULL if there is no such conversion. */
const Expr *expr_convert(Ctx *cx, const Expr *value, const Type *type);

/* The same for a column that an INSERT fills, which takes more than a function's argument does. */
const Expr *expr_assign(Ctx *cx, const Expr *value, const Type *type);

/* Of no operands, TRUE and FALSE; of one, that one. */
const Expr *expr_and(Ctx *cx, Exprs operands);
const Expr *expr_or(Ctx *cx, Exprs operands);
const Expr *expr_not(Ctx *cx, const Expr *operand);
const Expr *expr_is_not_null(Ctx *cx, const Expr *operand);

/* The comparison that is true where this one is false, and the one with the operands exchanged.
 * FN_OTHER for anything else. */
FunctionId comparison_negated(FunctionId id);
FunctionId comparison_reversed(FunctionId id);
