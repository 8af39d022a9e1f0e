/* Typed expressions. They are immutable; their constructors derive the properties, and fold a
 * deterministic call of constants. Operators are calls, and every implicit cast is explicit here.
 */
#pragma once

#include "analyzer/functions/function.h"
#include "analyzer/plan/columns.h"

typedef struct Plan Plan;
typedef struct Expr Expr;
typedef VEC(const Expr *) Exprs;

typedef enum {
    EXPR_CONSTANT,
    EXPR_COLUMN,
    EXPR_CALL,
    EXPR_CAST,
    EXPR_UNLISTED, /* a column of an open table; its arguments are the `*` that may hold it */
    EXPR_SUBQUERY, /* gone once the optimizer has decorrelated */
    EXPR_OPAQUE, /* a variable with no value, or with `is_function` a call of an unknown function */
} ExprKind;

typedef enum { SUBQUERY_SCALAR, SUBQUERY_EXISTS, SUBQUERY_ANY, SUBQUERY_ALL } SubqueryKind;

/* ANY and ALL compare the expression's one argument with `column`. IN is = ANY. */
typedef struct Subquery {
    SubqueryKind kind;
    FunctionId comparison;
    const Plan *plan;
    ColumnId column;
} Subquery;

struct Expr {
    ExprKind kind : 8;
    bool varies : 1;       /* may differ between calls with equal arguments, as rand() does */
    bool has_subquery : 1; /* the first four hold if they hold of anything beneath */
    bool has_opaque : 1;
    bool is_late : 1; /* is known only when the query runs, as current_date is */
    bool implied : 1; /* a predicate that the optimizer added, which others imply */
    bool written : 1; /* a cast or a literal just as it stands in the text */
    uint32_t arg_count;
    uint32_t hash;
    uint32_t size; /* nodes, counted as a tree; saturates */
    Span span;
    const Type *type;
    const Expr *const *args;
    ColSet columns; /* those that it reads; of a subquery, the correlated ones */
    union {
        const Value *value;
        ColumnId column;
        struct {
            const BoundCall *call; /* also of a cast */
            const char
                *detail; /* a cast's FORMAT; the directions of WITHIN GROUP, with commas between */
        };
        const Subquery *subquery;
        Name unlisted;
        struct {
            Str text;
            bool is_function;
        } opaque;
    };
};

const Expr *expr_constant(Ctx *cx, const Type *type, Value value, Span span);
const Expr *expr_null(Ctx *cx, const Type *type, Span span);
const Expr *expr_boolean(Ctx *cx, bool truth, Span span);
const Expr *expr_integer(Ctx *cx, const Type *type, int64_t number, Span span);
const Expr *expr_string(Ctx *cx, Str text, Span span);
const Expr *expr_column(Ctx *cx, ColumnId id, Span span);
const Expr *expr_variable(Ctx *cx, const Type *type, Str text, Span span);
const Expr *expr_unknown_call(Ctx *cx, Str name, Exprs args, Span span);
const Expr *expr_unlisted(Ctx *cx, Name name, Exprs holders, Span span);
/* `operand` is that of ANY or ALL, and otherwise NULL. */
const Expr *expr_subquery(Ctx *cx, Subquery subquery, const Expr *operand, Span span);
/* Derives the properties of a node whose kind, type, span, arguments and payload are set. */
const Expr *expr_finish(Ctx *cx, Expr node);

const Expr *expr_as_implied(Ctx *cx, const Expr *expr);

static inline bool expr_is_call(const Expr *expr, FunctionId id)
{
    return expr->kind == EXPR_CALL && expr->call->function->id == id;
}

static inline bool expr_is_null(const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && expr->value->is_null;
}

static inline bool expr_is_boolean(const Expr *expr, bool truth)
{
    return expr->kind == EXPR_CONSTANT && expr->type->kind == TYPE_BOOLEAN &&
           !expr->value->is_null && (expr->value->integer != 0) == truth;
}

static inline bool expr_is_true(const Expr *expr)
{
    return expr_is_boolean(expr, true);
}

static inline const Expr *expr_without_implicit_cast(const Expr *expr)
{
    return expr->kind == EXPR_CAST && !expr->written ? expr->args[0] : expr;
}

static inline Exprs expr_args(const Expr *expr)
{
    return (Exprs){(const Expr **)expr->args, expr->arg_count, expr->arg_count};
}

#define EXPRS(...)                                                                                 \
    ((Exprs){(const Expr *[]){__VA_ARGS__}, COUNT_OF(((const Expr *[]){__VA_ARGS__})), 0})

/* Equal in all but their spans and marks. */
bool expr_equal(Ctx *cx, const Expr *a, const Expr *b);
/* For short lists; an ExprSet serves long ones. */
bool exprs_contain(Ctx *cx, Exprs list, const Expr *expr);

/* A list that holds no two equal expressions, in the order of adding. Zero is empty. */
typedef struct ExprSet {
    Exprs list;
    uint32_t *slots, slot_count;
} ExprSet;

/* The index of the equal member, or -1. */
int32_t expr_set_find(Ctx *cx, const ExprSet *set, const Expr *expr);
/* Says whether it was new. */
bool expr_set_add(Ctx *cx, ExprSet *set, const Expr *expr);

typedef const Expr *ExprMapper(void *data, const Expr *expr);

/* The new arguments must have the types of the old. */
const Expr *expr_with_args(Ctx *cx, const Expr *expr, const Expr *const *args);
/* These return the expression itself if nothing changed. Only expr_substitute enters subqueries. */
const Expr *expr_map_args(Ctx *cx, const Expr *expr, ExprMapper *map, void *data);
/* Replaces each column that the map has an expression for. */
const Expr *expr_substitute(Ctx *cx, const Expr *expr, const ColumnMap *replacements);

/* The operands of AND, or of OR, however nested; otherwise the expression alone. TRUE has no
 * conjuncts. */
Exprs expr_conjuncts(Ctx *cx, const Expr *expr);
Exprs expr_disjuncts(Ctx *cx, const Expr *expr);
void expr_add_conjuncts(Ctx *cx, Exprs *list, const Expr *expr);
