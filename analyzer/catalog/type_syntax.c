/* From the syntax of a type to the type, with Hive's limits on its parameters. */
#include "analyzer/catalog/type_syntax.h"

#include "ast/base/map.h"

static const TypeKind KINDS[] = {
    [AST_TYPE_TINYINT] = TYPE_TINYINT,
    [AST_TYPE_SMALLINT] = TYPE_SMALLINT,
    [AST_TYPE_INT] = TYPE_INT,
    [AST_TYPE_BIGINT] = TYPE_BIGINT,
    [AST_TYPE_BOOLEAN] = TYPE_BOOLEAN,
    [AST_TYPE_FLOAT] = TYPE_FLOAT,
    [AST_TYPE_DOUBLE] = TYPE_DOUBLE,
    [AST_TYPE_DECIMAL] = TYPE_DECIMAL,
    [AST_TYPE_STRING] = TYPE_STRING,
    [AST_TYPE_VARCHAR] = TYPE_VARCHAR,
    [AST_TYPE_CHAR] = TYPE_CHAR,
    [AST_TYPE_BINARY] = TYPE_BINARY,
    [AST_TYPE_DATE] = TYPE_DATE,
    [AST_TYPE_DATETIME] = TYPE_UNKNOWN,
    [AST_TYPE_TIMESTAMP] = TYPE_TIMESTAMP,
    [AST_TYPE_TIMESTAMP_LOCAL] = TYPE_TIMESTAMP_LOCAL,
    [AST_TYPE_ARRAY] = TYPE_ARRAY,
    [AST_TYPE_MAP] = TYPE_MAP,
    [AST_TYPE_STRUCT] = TYPE_STRUCT,
    [AST_TYPE_UNION] = TYPE_UNION,
    [AST_TYPE_PLACEHOLDER] = TYPE_UNKNOWN,
};

static const Type *with_parameters(Ctx *cx, const AstType *written, TypeKind kind)
{
    int64_t numbers[2] = {0};
    for (uint32_t i = 0; i < written->parameters.count && i < COUNT_OF(numbers); i++) {
        if (written->parameters.items[i]->kind == AST_PLACEHOLDER)
            return T_UNKNOWN;
        if (!ast_integer(written->parameters.items[i], &numbers[i]) || numbers[i] > INT32_MAX)
            numbers[i] = INT32_MAX;
    }
    const Type *type = kind == TYPE_DECIMAL ? type_decimal((int)numbers[0], (int)numbers[1])
                       : kind == TYPE_CHAR  ? type_char(cx->arena, numbers[0])
                                            : type_varchar(cx->arena, numbers[0]);
    if (type)
        return type;
    if (kind == TYPE_DECIMAL)
        diag_report(cx, DIAG_TYPE_PARAMETER, written->span,
                    "a decimal has a precision from 1 to %d, and a scale no greater than that",
                    DECIMAL_MAX_PRECISION);
    else
        diag_hint(cx,
                  diag_report(cx, DIAG_TYPE_PARAMETER, written->span,
                              "a %s has a length from 1 to %d", type_kind_name(kind),
                              kind == TYPE_CHAR ? CHAR_MAX_LENGTH : VARCHAR_MAX_LENGTH),
                  "a STRING has no limit");
    return NULL;
}

static const Type *struct_type(Ctx *cx, const AstType *written)
{
    Field *fields = NEW_ARRAY(cx, Field, written->fields.count);
    uint32_t count = 0;
    bool is_valid = true;
    Map seen = {0};
    AST_FOREACH (AstStructField, field, written->fields) {
        Name name = name_make(cx->arena, field->name);
        if (map_get_name(&seen, name) && ctx_has(cx, BEHAVIOUR_UNIQUE_STRUCT_FIELDS)) {
            diag_report(cx, DIAG_STRUCT_FIELD_REPEATED, field->span,
                        "the struct has two fields named `%s`", name.text);
            is_valid = false;
        }
        map_put_name(cx->arena, &seen, name, field);
        fields[count] = (Field){name, type_from_ast(cx, field->type)};
        is_valid &= fields[count++].type != NULL;
    }
    return is_valid ? type_complex(cx->arena, TYPE_STRUCT, fields, count) : NULL;
}

static const Type *container_type(Ctx *cx, const AstType *written, TypeKind kind)
{
    Field *fields = NEW_ARRAY(cx, Field, written->elements.count);
    uint32_t count = 0;
    bool is_valid = true;
    AST_FOREACH (AstType, element, written->elements) {
        fields[count].type = type_from_ast(cx, element);
        is_valid &= fields[count++].type != NULL;
    }
    return is_valid ? type_complex(cx->arena, kind, fields, count) : NULL;
}

const Type *type_from_ast(Ctx *cx, const AstType *written)
{
    ctx_check_depth(cx);
    if (written->type == AST_TYPE_DATETIME) {
        diag_hint(cx, diag_report(cx, DIAG_DATETIME_TYPE, written->span, "Hive has no DATETIME"),
                  "write TIMESTAMP");
        return NULL;
    }
    TypeKind kind = KINDS[written->type];
    if (kind == TYPE_STRUCT)
        return struct_type(cx, written);
    if (kind >= TYPE_ARRAY)
        return container_type(cx, written, kind);
    return written->parameters.count ? with_parameters(cx, written, kind) : &primitive_types[kind];
}

void name_print_quoted(Buf *out, Name name)
{
    buf_char(out, '`');
    for (uint32_t i = 0; i < name.length; i++)
        buf_repeat(out, name.text[i], name.text[i] == '`' ? 2 : 1);
    buf_char(out, '`');
}

void type_print_quoted(Buf *out, const Type *type)
{
    if (type_is_primitive(type)) {
        type_print(out, type);
        return;
    }
    guard_check_depth(out->arena->guard);
    buf_format(out, "%s<", type_kind_name(type->kind));
    for (uint32_t i = 0; i < type->field_count; i++) {
        buf_text(out, !i ? "" : type->kind == TYPE_STRUCT ? ", " : ",");
        if (type->kind == TYPE_STRUCT) {
            name_print_quoted(out, type->fields[i].name);
            buf_char(out, ':');
        }
        type_print_quoted(out, type->fields[i].type);
    }
    buf_char(out, '>');
}
