/* The syntax tree. ast/nodes.def lists the nodes and ast/enums.def their enumerations.
 *
 * Every node has a `kind` and a `span`, and `&node->base` is it as an Ast. Trees are immutable once
 * parsed and live in the statement arena. */
#pragma once

#include <assert.h>

#include "ast/base/ctx.h"

#define AST_ENUM(Type, values)                                                                     \
    typedef enum { values } Type; /* NOLINT(bugprone-macro-parentheses) */
#define VALUE(constant, text) constant,
#include "ast/enums.def"
#undef AST_ENUM
#undef VALUE

typedef enum {
#define AST_NODE(KIND, Type, fields) AST_##KIND,
#include "ast/nodes.def"
#undef AST_NODE
} AstKind;

enum {
#define AST_NODE(KIND, Type, fields) AST_KIND_OF_##Type = AST_##KIND,
#include "ast/nodes.def"
#undef AST_NODE
    AST_KIND_COUNT
};

typedef struct Ast {
    AstKind kind;
    Span span;
} Ast;
typedef VEC(const Ast *) AstList;

#define AST_NODE(KIND, Type, fields) typedef struct Type Type;
#include "ast/nodes.def"
#undef AST_NODE

#define CHILD(Type, field) const Type *field;
#define CHILDREN(Type, field) AstList field;
#define NAME(field) Name field;
#define TEXT(field) Str field;
#define FLAG(field) bool field;
#define ENUM(Type, field) Type field;
#define PLACE(field) Span field;
#define AST_NODE(KIND, Type, fields)                                                               \
    struct Type {                                                                                  \
        union {                                                                                    \
            Ast base;                                                                              \
            struct {                                                                               \
                AstKind kind;                                                                      \
                Span span;                                                                         \
            };                                                                                     \
        };                                                                                         \
        fields                                                                                     \
    };
#include "ast/nodes.def"
#undef AST_NODE
#undef CHILD
#undef CHILDREN
#undef NAME
#undef TEXT
#undef FLAG
#undef ENUM
#undef PLACE

/* A new node: AST_NEW(cx, AstBetween, span, .value = x, .low = a, .high = b). */
#define AST_NEW(cx, Type, place, ...)                                                              \
    ((Type *)arena_copy((cx)->arena,                                                               \
                        &(Type){.base = {(AstKind)AST_KIND_OF_##Type, place}, __VA_ARGS__},        \
                        sizeof(Type)))

static inline const void *ast_if_kind(const Ast *node, int kind)
{
    return node && (int)node->kind == kind ? node : NULL;
}

static inline const void *ast_of_kind(const Ast *node, int kind)
{
    assert(node && (int)node->kind == kind);
    (void)kind;
    return node;
}

/* The node as that type, or NULL if it is another or NULL. */
#define AST_AS(Type, node) ((const Type *)ast_if_kind(node, AST_KIND_OF_##Type))
/* The node as the type that it is known to be. */
#define AST_TO(Type, node) ((const Type *)ast_of_kind(node, AST_KIND_OF_##Type))
#define AST_AT(Type, list, index) ((const Type *)(list).items[index])

/* Declares `const Type *item` for each node of an AstList; Type may be Ast. */
/* NOLINTBEGIN(bugprone-macro-parentheses): item is a declarator */
#define AST_FOREACH(Type, item, list)                                                              \
    for (const Type *item, *const *item##_at = (const Type *const *)(list).items,                  \
                                  *const *item##_end = item##_at ? item##_at + (list).count        \
                                                                 : NULL;                           \
         item##_at != item##_end && (memcpy(&item, item##_at, sizeof(Ast *)), true); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef enum { WALK_CONTINUE, WALK_SKIP_CHILDREN, WALK_STOP } WalkAction;
typedef WalkAction AstVisitor(void *data, const Ast *node);

/* Visits the node, which may be NULL, and then all beneath it, in the order of the fields. To stay
 * out of subqueries, skip the children of AST_QUERY. Returns false if the visitor stopped. */
bool ast_walk(Ctx *cx, const Ast *node, AstVisitor *visit, void *data);

/* Equal in everything but their spans. Either may be NULL. */
bool ast_equal(Ctx *cx, const Ast *a, const Ast *b);

/* "SELECT_ITEM" */
const char *ast_kind_name(AstKind kind);

/* The SQL for a value of any enumeration: AST_ENUM_TEXT(AstOperator, OP_LE) is "<=". */
#define AST_ENUM_TEXT(Type, value) (AST_TEXTS_##Type[value])
#define AST_ENUM(Type, values) extern const char *const AST_TEXTS_##Type[];
#include "ast/enums.def"
#undef AST_ENUM

/* Reads a literal that is all digits. False for a placeholder, a fraction or too many digits. */
bool ast_integer(const Ast *node, int64_t *value);
bool ast_is_null(const Ast *node);

/* Whether it has ORDER BY, SORT BY, DISTRIBUTE BY or CLUSTER BY. */
static inline bool ast_has_ordering(const AstQuery *query)
{
    return query->order_by.count || query->sort_by.count || query->distribute_by.count ||
           query->cluster_by.count;
}

/* A name without its quotes. One that has none is borrowed. */
Str ast_unquote(Arena *arena, Str word);
/* The name at the span as it was written, without its quotes. */
Str ast_spelling(Ctx *cx, Name name, Span span);

/* A variable with no value stays in names and strings as ${name}, whatever the template language
 * that it was written in. */
bool text_has_placeholder(Str text);

static inline bool name_has_placeholder(Name name)
{
    return text_has_placeholder(name_str(name));
}
