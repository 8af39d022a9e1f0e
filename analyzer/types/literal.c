/* The types of literals. */
#include "analyzer/types/literal.h"

#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"
#include "analyzer/types/zone.h"

static bool read_integer(const Type *type, Str text, Literal *literal)
{
    *literal = (Literal){.type = type};
    return !memchr(text.data, '.', text.length) &&
           integer_parse(type->kind, text, &literal->value.integer);
}

static bool read_double(Str text, Literal *literal)
{
    *literal = (Literal){.type = T_DOUBLE};
    return real_parse(text, false, &literal->value.real);
}

static bool read_decimal(Str text, Literal *literal)
{
    Decimal number;
    if (!decimal_parse(text, &number)) {
        *literal = (Literal){type_decimal(1, 0), NULL_VALUE};
        return false;
    }
    *literal = (Literal){decimal_literal_type(number), value_wide(number.digits)};
    return true;
}

/* The narrowest of int, bigint, decimal and double. An exponent makes a double. */
static bool read_plain(Str text, Literal *literal)
{
    bool has_exponent = memchr(text.data, 'e', text.length) || memchr(text.data, 'E', text.length);
    return read_integer(T_INT, text, literal) || read_integer(T_BIGINT, text, literal) ||
           (!has_exponent && read_decimal(text, literal)) || read_double(text, literal);
}

bool literal_number(Ctx *cx, TypeKind kind, Str text, Span span, Literal *literal)
{
    bool valid = true;
    if (kind == TYPE_DECIMAL)
        read_decimal(text, literal); /* one that is too long is NULL, and no error */
    else if (kind == TYPE_DOUBLE)
        valid = read_double(text, literal);
    else if (kind != TYPE_UNKNOWN)
        valid = read_integer(&primitive_types[kind], text, literal);
    else
        valid = read_plain(text, literal);
    if (!valid)
        diag_report(cx, DIAG_INVALID_NUMBER, span, "`%.*s` does not fit in a %s", STR_ARG(text),
                    type_kind_name(literal->type->kind));
    return valid;
}

void literal_negate(Literal *number)
{
    if (number->type->storage == STORAGE_INTEGER)
        number->value.integer = -number->value.integer;
    else if (number->type->storage == STORAGE_REAL)
        number->value.real = -number->value.real;
    else
        number->value.wide = -number->value.wide;
}

static bool read_datetime(Ctx *cx, Str text, Literal *literal)
{
    bool sql = ctx_has(cx, BEHAVIOUR_SQL_DATETIMES);
    Scanner s = scanner_on(str_trim(text));
    if (literal->type->kind == TYPE_DATE)
        return date_scan(&s, cx->version, &literal->value.integer) && (scan_done(&s) || !sql);
    if (literal->type->kind == TYPE_TIMESTAMP)
        return timestamp_parse(text, cx->version, &literal->value.wide);
    const Zone *zone = zone_of_session(cx->arena, cx->settings, cx->version);
    return zoned_timestamp_parse(text, zone, &literal->value.wide);
}

bool literal_datetime(Ctx *cx, TypeKind kind, Str text, Span span, Literal *literal)
{
    *literal = (Literal){.type = &primitive_types[kind]};
    if (read_datetime(cx, text, literal))
        return true;
    Diag *diag = diag_report(cx, DIAG_INVALID_LITERAL, span, "`%.*s` is not a valid %s",
                             STR_ARG(text), type_kind_name(kind));
    diag_hint(cx, diag, "write it like '2024-01-31%s'", kind == TYPE_DATE ? "" : " 23:59:00");
    return false;
}

const Type *interval_type(IntervalOf unit)
{
    bool months = unit == INTERVAL_OF_YEAR_TO_MONTH || unit == INTERVAL_OF_YEARS ||
                  unit == INTERVAL_OF_MONTHS;
    return months ? T_INTERVAL_YEAR_MONTH : T_INTERVAL_DAY_TIME;
}

bool interval_parse(IntervalOf unit, Str text, Value *value)
{
    static const int64_t sizes[] = {
        [INTERVAL_OF_YEARS] = 12,
        [INTERVAL_OF_MONTHS] = 1,
        [INTERVAL_OF_DAYS] = NANOS_PER_DAY,
        [INTERVAL_OF_HOURS] = 3600 * NANOS_PER_SECOND,
        [INTERVAL_OF_MINUTES] = 60 * NANOS_PER_SECOND,
    };
    *value = (Value){0};
    if (unit == INTERVAL_OF_YEAR_TO_MONTH)
        return year_month_parse(text, &value->integer);
    if (unit == INTERVAL_OF_DAY_TO_SECOND)
        return day_time_parse(text, &value->wide);
    if (unit == INTERVAL_OF_SECONDS) {
        Decimal seconds;
        return decimal_parse(text, &seconds) &&
               decimal_convert(seconds, type_decimal(19, 9), &value->wide);
    }
    Literal count;
    if (!text.length || !read_integer(T_INT, text, &count))
        return false;
    if (interval_type(unit) == T_INTERVAL_YEAR_MONTH)
        value->integer = (int32_t)(count.value.integer * sizes[unit]);
    else
        value->wide = (Int128)count.value.integer * sizes[unit];
    return true;
}

bool literal_interval(Ctx *cx, IntervalOf unit, Str text, Span span, Literal *literal)
{
    literal->type = interval_type(unit);
    if (interval_parse(unit, text, &literal->value))
        return true;
    Diag *diag = diag_report(cx, DIAG_INVALID_LITERAL, span,
                             "`%.*s` is not a valid interval of this unit", STR_ARG(text));
    diag_hint(cx, diag, "write %s",
              unit == INTERVAL_OF_YEAR_TO_MONTH   ? "it like '1-6'"
              : unit == INTERVAL_OF_DAY_TO_SECOND ? "it like '2 12:30:00'"
              : unit == INTERVAL_OF_SECONDS       ? "a number"
                                                  : "a whole number");
    return false;
}
