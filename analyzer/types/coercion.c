/* Implicit conversions and common types. The numeric kinds, and the date kinds, are declared from
 * the narrowest to the widest, so the wider of two is the greater. */
#include "analyzer/types/coercion.h"

#include <sys/param.h>

typedef const Type *(*CommonRule)(Ctx *cx, const Type *a, const Type *b);

bool type_converts_implicitly(const Type *from, const Type *to)
{
    if (type_has_unknown(from) || type_has_unknown(to) || type_equal(from, to))
        return true;
    if (!type_is_primitive(from) || !type_is_primitive(to))
        return false;
    if (from->kind == to->kind || from->kind == TYPE_VOID)
        return true;
    if (type_is_text(to))
        return type_is_text(from) || type_is_numeric(from) || type_is_datetime(from);
    if (type_is_text(from))
        return to->kind == TYPE_DOUBLE;
    return type_is_numeric(from) && type_is_numeric(to) && from->kind < to->kind;
}

bool type_can_cast(const Ctx *cx, const Type *from, const Type *to)
{
    if (type_is_unknown(from) || type_is_unknown(to) || from->kind == TYPE_VOID)
        return true;
    if (!type_is_primitive(from) || !type_is_primitive(to))
        return type_has_unknown(from) || type_equal(from, to) ||
               (to->kind == TYPE_STRING && ctx_has(cx, BEHAVIOUR_COMPLEX_CASTS_TO_STRING));
    if (from->kind == to->kind || type_is_text(to))
        return true;
    if (type_is_text(from))
        return to->kind != TYPE_VOID;
    bool countable = type_is_numeric(from) || from->kind == TYPE_BOOLEAN;
    switch (to->kind) {
    case TYPE_DATE:
    case TYPE_TIMESTAMP_LOCAL:
        return type_is_datetime(from);
    case TYPE_TIMESTAMP:
        return type_is_datetime(from) || countable;
    case TYPE_BOOLEAN:
    case TYPE_DECIMAL:
        return countable || from->kind == TYPE_TIMESTAMP || from->kind == TYPE_DATE;
    default:
        /* A date passes as a string would, and gives NULL. */
        return type_is_numeric(to) &&
               (countable || from->kind == TYPE_TIMESTAMP ||
                (type_is_datetime(from) &&
                 (from->kind == TYPE_DATE || !ctx_has(cx, BEHAVIOUR_SQL_DATETIMES))));
    }
}

const Type *type_as_decimal(const Type *type)
{
    switch (type->kind) {
    case TYPE_DECIMAL:
        return type;
    case TYPE_VOID:
        return type_decimal(1, 0);
    case TYPE_TINYINT:
        return type_decimal(3, 0);
    case TYPE_SMALLINT:
        return type_decimal(5, 0);
    case TYPE_INT:
        return type_decimal(10, 0);
    case TYPE_BIGINT:
        return type_decimal(19, 0);
    case TYPE_FLOAT:
        return type_decimal(7, 7);
    case TYPE_DOUBLE:
        return type_decimal(15, 15);
    default:
        return type_decimal(38, 18);
    }
}

/* The type of the wider kind, with room for both. */
static const Type *wider(const Type *a, const Type *b)
{
    if (MAX(a->kind, b->kind) != TYPE_DECIMAL)
        return a->kind > b->kind || (a->kind == b->kind && a->length >= b->length) ? a : b;
    a = type_as_decimal(a);
    b = type_as_decimal(b);
    int whole = MAX(a->precision - a->scale, b->precision - b->scale);
    int scale = MIN(MAX(a->scale, b->scale), DECIMAL_MAX_PRECISION - whole);
    return type_decimal(whole + scale, scale);
}

/* What every rule shares. Returns NULL where they differ. */
static const Type *plain_common(const Type *a, const Type *b)
{
    if (type_is_unknown(a) || b->kind == TYPE_VOID || type_equal(a, b))
        return a;
    if (type_is_unknown(b) || a->kind == TYPE_VOID)
        return b;
    if (!type_is_primitive(a) || !type_is_primitive(b))
        return a->kind == b->kind && (type_has_unknown(a) || type_has_unknown(b)) ? T_UNKNOWN
                                                                                  : NULL;
    if (a->kind == b->kind || (type_is_numeric(a) && type_is_numeric(b)))
        return wider(a, b);
    return type_is_text(a) && type_is_text(b) ? T_STRING : NULL;
}

static const Type *common_struct(Ctx *cx, const Type *a, const Type *b, CommonRule rule)
{
    if (a->kind != TYPE_STRUCT || b->kind != TYPE_STRUCT || a->field_count != b->field_count)
        return NULL;
    ctx_check_depth(cx);
    Field *fields = NEW_ARRAY(cx, Field, a->field_count);
    for (uint32_t i = 0; i < a->field_count; i++) {
        fields[i] = (Field){a->fields[i].name, rule(cx, a->fields[i].type, b->fields[i].type)};
        if (!fields[i].type || !name_equal(a->fields[i].name, b->fields[i].name))
            return NULL;
    }
    return type_complex(cx->arena, TYPE_STRUCT, fields, a->field_count);
}

/* The text type, if the other can be written as it. */
static const Type *common_text(Ctx *cx, const Type *text, const Type *other)
{
    if (!ctx_has(cx, BEHAVIOUR_COMMON_TYPE_WITHIN_GROUP))
        return type_is_datetime(other) || (type_is_numeric(other) && text->kind == TYPE_STRING)
                   ? T_STRING
                   : NULL;
    bool fits =
        type_is_numeric(other) || type_is_datetime(other) ||
        (other->kind == TYPE_BOOLEAN && ctx_has(cx, BEHAVIOUR_COMMON_TYPE_OF_BOOLEAN_AND_STRING));
    return fits ? text : NULL;
}

const Type *type_common(Ctx *cx, const Type *a, const Type *b)
{
    bool within_group = ctx_has(cx, BEHAVIOUR_COMMON_TYPE_WITHIN_GROUP);
    if (!within_group && type_is_text(a) && type_is_text(b) && !type_equal(a, b))
        return T_STRING;
    const Type *common = plain_common(a, b);
    if (common)
        return common;
    if (type_is_datetime(a) && type_is_datetime(b))
        return within_group ? wider(a, b) : NULL;
    if (type_is_text(a) || type_is_text(b))
        return type_is_text(a) ? common_text(cx, a, b) : common_text(cx, b, a);
    return common_struct(cx, a, b, type_common);
}

const Type *type_common_for_comparison(Ctx *cx, const Type *a, const Type *b)
{
    const Type *common = plain_common(a, b);
    if (common)
        return common;
    const Type *low = a->kind < b->kind ? a : b, *high = a->kind < b->kind ? b : a;
    if (type_is_datetime(high) && (type_is_datetime(low) || type_is_text(low)))
        return high;
    if (type_is_numeric(low) && (type_is_text(high) || high->kind == TYPE_TIMESTAMP))
        return T_DOUBLE;
    if (type_is_numeric(low) && type_is_datetime(high))
        return T_STRING;
    return common_struct(cx, a, b, type_common_for_comparison);
}

const Type *type_common_for_union(const Type *a, const Type *b)
{
    const Type *common = plain_common(a, b);
    return !common && type_is_datetime(a) && type_is_datetime(b) ? T_TIMESTAMP : common;
}
