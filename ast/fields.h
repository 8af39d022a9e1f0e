/* The fields of each kind of node, for code that treats all nodes alike. */
#pragma once

#include "ast/ast.h"

typedef enum {
    FIELD_END,
    FIELD_CHILD,
    FIELD_CHILDREN,
    FIELD_NAME,
    FIELD_TEXT,
    FIELD_FLAG,
    FIELD_ENUM,
} AstFieldKind;

typedef struct AstField {
    AstFieldKind kind;
    uint32_t offset;
    const char *name;
    const char *const *texts; /* of an enumeration's values */
} AstField;

/* The list ends in FIELD_END, and leaves out the spans. */
const AstField *ast_fields(AstKind kind);

#define AST_FIELD_READER(Type, reader)                                                             \
    static inline Type reader(const Ast *node, const AstField *field)                              \
    {                                                                                              \
        Type value;                                                                                \
        memcpy(&value, (const char *)node + field->offset, sizeof value);                          \
        return value;                                                                              \
    }
AST_FIELD_READER(const Ast *, field_child)
AST_FIELD_READER(AstList, field_children)
AST_FIELD_READER(Name, field_name)
AST_FIELD_READER(Str, field_text)
AST_FIELD_READER(bool, field_flag)
AST_FIELD_READER(unsigned, field_enum)
#undef AST_FIELD_READER

/* Whether the field says anything: it is not absent, empty, false, or a value with no text. */
bool field_is_set(const Ast *node, const AstField *field);
