/* CAST, implicit conversions, and the functions named after types. */
#include "analyzer/catalog/settings.h"
#include "analyzer/functions/convert.h"
#include "analyzer/functions/family.h"
#include "analyzer/functions/sql_format.h"
#include "analyzer/types/calendar.h"
#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"
#include "analyzer/types/zone.h"

KERNEL(convert)
{
    return value_convert(site->eval, site->call->params[0], site->call->type, args[0]);
}

KERNEL(spell_boolean)
{
    return value_string(args[0].integer ? STR("true") : STR("false"));
}

/* As an aggregate reads a timestamp: with its fraction, which CAST may drop. */
KERNEL(timestamp_as_seconds)
{
    Int128 time = args[0].wide;
    if (site_has(site, BEHAVIOUR_SQL_DATETIMES))
        time = zone_to_instant(eval_zone(site->eval), time);
    return value_real((double)timestamp_seconds(time) +
                      (double)floor_modulo(time, NANOS_PER_SECOND) / 1e9);
}

KERNEL(relabel)
{
    return args[0];
}

static Vector relabel_batch(CallSite *site UNUSED, const Vector *args, size_t rows UNUSED)
{
    return args[0];
}

INLINE_KERNEL(narrow_integer)
{
    return value_integer(integer_wrap(site->call->type->kind, args[0].integer));
}
BATCH(narrow_integer, TOTAL, INTEGER, 1, INTEGER)

INLINE_KERNEL(integer_to_double)
{
    return value_real((double)args[0].integer);
}
BATCH(integer_to_double, TOTAL, REAL, 1, INTEGER)

/* The variant is the number of zeros to add, for these two. */
INLINE_KERNEL(integer_to_decimal)
{
    return value_wide(args[0].integer * powers_of_ten[site->call->variant]);
}
BATCH(integer_to_decimal, TOTAL, WIDE, 1, INTEGER)

INLINE_KERNEL(widen_decimal)
{
    return value_wide(args[0].wide * powers_of_ten[site->call->variant]);
}
BATCH(widen_decimal, TOTAL, WIDE, 1, WIDE)

INLINE_KERNEL(narrow_decimal)
{
    return decimal_value(decimal_of(site->call->params[0], args[0]), site->call->type);
}
BATCH(narrow_decimal, PARTIAL, WIDE, 1, WIDE)

INLINE_KERNEL(decimal_to_real)
{
    return value_real(decimal_to_double(decimal_of(site->call->params[0], args[0])));
}
BATCH(decimal_to_real, PARTIAL, REAL, 1, WIDE)

INLINE_KERNEL(date_to_timestamp)
{
    return value_wide(timestamp_of_days(args[0].integer));
}
BATCH(date_to_timestamp, TOTAL, WIDE, 1, INTEGER)

static bool same_bits(const Type *from, const Type *to)
{
    if (type_equal(from, to))
        return true;
    if (type_is_text(from))
        return to->kind == TYPE_STRING || (to->length >= from->length && from->length &&
                                           (to->kind == TYPE_VARCHAR || from->kind == TYPE_CHAR));
    return from->storage == to->storage && type_is_numeric(from) && type_is_numeric(to) &&
           from->kind < to->kind;
}

static Kernels choose_kernels(BoundCall *call, const Type *from, const Type *to)
{
    if (same_bits(from, to))
        return KERNELS(relabel);
    if (to->kind == TYPE_DECIMAL && (type_is_integer(from) || from->kind == TYPE_DECIMAL)) {
        const Type *exact = type_as_decimal(from);
        call->variant = to->scale - exact->scale;
        bool widens = call->variant >= 0 && to->precision - call->variant >= exact->precision;
        if (from->kind == TYPE_DECIMAL)
            return !widens         ? KERNELS(narrow_decimal)
                   : call->variant ? KERNELS(widen_decimal)
                                   : KERNELS(relabel);
        if (widens)
            return KERNELS(integer_to_decimal);
    }
    if (type_is_integer(from) && type_is_integer(to))
        return KERNELS(narrow_integer);
    if (to->kind == TYPE_DOUBLE && type_is_numeric(from))
        return from->kind == TYPE_DECIMAL ? KERNELS(decimal_to_real) : KERNELS(integer_to_double);
    if (from->kind == TYPE_DATE && to->kind == TYPE_TIMESTAMP)
        return KERNELS(date_to_timestamp);
    return (Kernels){convert, NULL};
}

void check_timestamp_conversion(Resolver *r, uint32_t argument, const Type *to)
{
    const Type *from = arg_type(r, argument);
    bool to_number = type_is_datetime(from) && (type_is_numeric(to) || to->kind == TYPE_BOOLEAN);
    if (r->request->rewritten ||
        !(to_number || (type_is_numeric(from) && to->kind == TYPE_TIMESTAMP)) ||
        !setting_bool(r->cx, SETTING_HIVE_STRICT_TIMESTAMP_CONVERSION))
        return;
    Diag *diag =
        diag_report(r->cx, DIAG_TIMESTAMP_CONVERSION, r->request->span,
                    "Hive refuses to convert %s to %s, which may count seconds or milliseconds",
                    type_kind_name(from->kind), type_kind_name(to->kind));
    diag_hint(r->cx, diag, "use %s, or set hive.strict.timestamp.conversion=false",
              to_number ? "unix_timestamp()" : "from_unixtime()");
}

static bool bind_cast(Resolver *r, const Type *to)
{
    use_kernels(r, choose_kernels(r->call, arg_type(r, 0), to));
    r->call->strict = to->kind != TYPE_BOOLEAN || type_is_primitive(arg_type(r, 0));
    return returns(r, to);
}

static bool bind_explicit(Resolver *r, const Type *to)
{
    const Type *from = arg_type(r, 0);
    if (!type_can_cast(r->cx, from, to)) {
        bool typed = to->kind == TYPE_TIMESTAMP || to->kind == TYPE_DATE;
        return refuse(r, typed ? DIAG_ARGUMENT_TYPE : DIAG_WRONG_ARGUMENTS, WHOLE_CALL,
                      "%s cannot be cast to %s", arg_type_name(r, 0), type_name(r->cx->arena, to));
    }
    if (to->kind != TYPE_DECIMAL)
        check_timestamp_conversion(r, 0, to);
    return bind_cast(r, to);
}

const BoundCall *cast_resolve(Ctx *cx, const Argument *from, const Type *to, CastMode mode,
                              Str format, Span span)
{
    CallRequest request = {
        .function = cast_family.functions, .args = from, .count = 1, .span = span};
    Resolver r = resolver_start(cx, &request);
    if (mode == CAST_ASSIGNMENT && !type_can_cast(cx, from->type, to))
        return NULL;
    if (format.data)
        return bind_formatted_cast(&r, to, format) ? r.call : NULL;
    bool bound = mode == CAST_IMPLICIT ? bind_cast(&r, to) : bind_explicit(&r, to);
    if (mode == CAST_IMPLICIT && from->type->kind == TYPE_BOOLEAN && to->kind == TYPE_STRING &&
        ctx_has(cx, BEHAVIOUR_IMPLICIT_BOOLEAN_IS_LOWER_CASE))
        r.call->scalar = spell_boolean;
    if (mode == CAST_IMPLICIT && from->type->kind == TYPE_TIMESTAMP && to->kind == TYPE_DOUBLE)
        r.call->scalar = timestamp_as_seconds;
    return bound ? r.call : NULL;
}

/* The signature's result is the type to cast to. */
static bool named_cast_rule(Resolver *r)
{
    return bind_explicit(r, r->call->type);
}

#define NAMED_CAST(name, versions, type)                                                           \
    SCALAR(name, versions, STRICT | PLAIN_COUNT, type " <- any", NULL,                             \
           name "(x): the same as CAST(x AS " type ")", .rule = named_cast_rule, .id = FN_CAST)

static const Function functions[] = {
    SCALAR("cast", HIVE_ALL, STRICT | FUNCTION_HIDDEN, NULL, NULL,
           "CAST(x AS type): x in another type", .id = FN_CAST),
    NAMED_CAST("boolean", HIVE_ALL, "boolean"),
    NAMED_CAST("tinyint", HIVE_ALL, "tinyint"),
    NAMED_CAST("smallint", HIVE_ALL, "smallint"),
    NAMED_CAST("int", HIVE_ALL, "int"),
    NAMED_CAST("bigint", HIVE_ALL, "bigint"),
    NAMED_CAST("float", HIVE_ALL, "float"),
    NAMED_CAST("double", HIVE_ALL, "double"),
    NAMED_CAST("decimal", HIVE_ALL, "decimal"),
    NAMED_CAST("string", HIVE_ALL, "string"),
    NAMED_CAST("binary", HIVE_ALL, "binary"),
    NAMED_CAST("date", HIVE_ALL, "date"),
    NAMED_CAST("timestamp", HIVE_ALL, "timestamp"),
    NAMED_CAST("interval_year_month", HIVE_ALL, "interval_year_month"),
    NAMED_CAST("interval_day_time", HIVE_ALL, "interval_day_time"),
    SYNONYM("udftoboolean", HIVE_FROM_3, "boolean"),
    SYNONYM("udftobyte", HIVE_FROM_3, "tinyint"),
    SYNONYM("udftoshort", HIVE_FROM_3, "smallint"),
    SYNONYM("udftointeger", HIVE_FROM_3, "int"),
    SYNONYM("udftolong", HIVE_FROM_3, "bigint"),
    SYNONYM("udftofloat", HIVE_FROM_3, "float"),
    SYNONYM("udftodouble", HIVE_FROM_3, "double"),
    SYNONYM("udftostring", HIVE_3, "string"),
};
DEFINE_FAMILY(cast, functions);
