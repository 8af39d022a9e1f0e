/* Derives the tables of fields, kinds and enumerations. */
#include "ast/fields.h"

#define AST_ENUM(Type, values) const char *const AST_TEXTS_##Type[] = {values};
#define VALUE(constant, text) text,
#include "ast/enums.def"

const AstField *ast_fields(AstKind kind)
{
#define FIELD(kind, field, texts) {kind, offsetof(Node, field), #field, texts},
#define CHILD(Type, field) FIELD(FIELD_CHILD, field, NULL)
#define CHILDREN(Type, field) FIELD(FIELD_CHILDREN, field, NULL)
#define NAME(field) FIELD(FIELD_NAME, field, NULL)
#define TEXT(field) FIELD(FIELD_TEXT, field, NULL)
#define FLAG(field) FIELD(FIELD_FLAG, field, NULL)
#define ENUM(Type, field) FIELD(FIELD_ENUM, field, AST_TEXTS_##Type)
#define PLACE(field)
#define AST_NODE(KIND, Type, fields)                                                               \
    case AST_##KIND: {                                                                             \
        typedef Type Node __attribute__((unused));                                                 \
        static const AstField FIELDS[] = {fields{0}}; /* NOLINT(bugprone-macro-parentheses) */     \
        return FIELDS;                                                                             \
    }
    switch (kind) {
#include "ast/nodes.def"
    }
#undef AST_NODE
    __builtin_unreachable();
}

const char *ast_kind_name(AstKind kind)
{
    static const char *const NAMES[] = {
#define AST_NODE(KIND, Type, fields) #KIND,
#include "ast/nodes.def"
    };
    return NAMES[kind];
}

bool field_is_set(const Ast *node, const AstField *field)
{
    switch (field->kind) {
    case FIELD_CHILD:
        return field_child(node, field);
    case FIELD_CHILDREN:
        return field_children(node, field).count;
    case FIELD_NAME:
        return field_name(node, field).text;
    case FIELD_TEXT:
        return field_text(node, field).data;
    case FIELD_FLAG:
        return field_flag(node, field);
    case FIELD_ENUM:
        return field->texts[field_enum(node, field)][0];
    case FIELD_END:
        break;
    }
    return false;
}
