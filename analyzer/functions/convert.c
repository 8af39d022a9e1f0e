/* What a value of one type is in another. */
#include "analyzer/functions/convert.h"

#include <math.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/functions/kernel.h"
#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"
#include "analyzer/types/zone.h"

static bool text_to_timestamp(HiveVersions version, Str text, Int128 *timestamp)
{
    Scanner s = scanner_on(str_trim(text));
    Int128 instant;
    if (!timestamp_scan(&s, version, timestamp))
        return false;
    if (scan_done(&s) || version & BEHAVIOUR_SQL_DATETIMES)
        return scan_done(&s);
    /* A zone after the time is ignored. With anything else there, only the date counts. */
    if (zoned_timestamp_parse(text, NULL, &instant))
        return true;
    s = scanner_on(str_trim(text));
    int64_t days;
    date_scan(&s, version, &days);
    *timestamp = timestamp_of_days(days);
    return scan_peek(&s) == ' ' || !(version & BEHAVIOUR_DAYS_ROLL_OVER);
}

bool date_argument(CallSite *site, uint32_t index, Value value, int64_t *days)
{
    const Type *type = site->call->params[index];
    if (!type_is_text(type)) {
        *days = type->kind == TYPE_DATE ? value.integer
                                        : value_convert(site->eval, type, T_DATE, value).integer;
        return true;
    }
    Scanner s = scanner_on(str_trim(value.string));
    return date_scan(&s, site->eval->version, days) &&
           (scan_done(&s) || *s.at == ' ' || !site_has(site, BEHAVIOUR_DATE_ENDS_AT_SPACE));
}

static Int128 epoch_nanos(Eval *eval, const Type *from, Value value)
{
    bool local =
        from->kind == TYPE_TIMESTAMP && eval->version & BEHAVIOUR_TIMESTAMP_NUMBERS_USE_ZONE;
    return local ? zone_to_instant(eval_zone(eval), value.wide) : value.wide;
}

static Value to_boolean(Eval *eval, const Type *from, Value value)
{
    static const char *const false_words[] = {"false", "off", "no", "0"};
    switch (from->storage) {
    case STORAGE_INTEGER:
        return from->kind == TYPE_DATE ? NULL_VALUE : value_boolean(value.integer != 0);
    case STORAGE_REAL:
        return value_boolean(value.real != 0);
    case STORAGE_WIDE:
        return value_boolean(epoch_nanos(eval, from, value) != 0);
    case STORAGE_STRING:
        for (size_t i = 0; eval->version & BEHAVIOUR_FALSE_WORDS && i < COUNT_OF(false_words); i++)
            if (str_equal_nocase(value.string, str_from(false_words[i])))
                return value_boolean(false);
        return value_boolean(value.string.length != 0);
    case STORAGE_LIST:
        break;
    }
    return value_boolean(true);
}

static Value integer_if_fits(const Type *to, Int128 number)
{
    return number == integer_wrap(to->kind, (int64_t)number) ? value_integer((int64_t)number)
                                                             : NULL_VALUE;
}

static Value to_integer(Eval *eval, const Type *from, const Type *to, Value value)
{
    if (from->kind == TYPE_BOOLEAN || type_is_integer(from))
        return value_integer(integer_wrap(to->kind, value.integer));
    if (type_is_floating(from))
        return value_integer(integer_from_real(to->kind, value.real));
    if (from->kind == TYPE_DECIMAL)
        return integer_if_fits(to, decimal_drop_digits(value.wide, from->scale, ROUND_DOWN));
    if (type_is_text(from))
        return value_parse(to,
                           eval->version & BEHAVIOUR_INTEGER_CAST_TRIMS ? str_trim(value.string)
                                                                        : value.string,
                           NULL);
    if (from->kind != TYPE_TIMESTAMP)
        return NULL_VALUE;
    int64_t seconds = timestamp_seconds(epoch_nanos(eval, from, value));
    if (eval->version & BEHAVIOUR_CHECKED_TIMESTAMP_NARROWING)
        return integer_if_fits(to, seconds);
    return value_integer(integer_wrap(to->kind, seconds));
}

static Value to_real(Eval *eval, const Type *from, const Type *to, Value value)
{
    double real;
    if (from->kind == TYPE_BOOLEAN || type_is_integer(from))
        real = to->kind == TYPE_FLOAT ? (float)value.integer : (double)value.integer;
    else if (type_is_floating(from))
        real = value.real;
    else if (from->kind == TYPE_DECIMAL)
        real = decimal_to_double(decimal_of(from, value));
    else if (from->kind == TYPE_TIMESTAMP)
        real = (double)timestamp_seconds(epoch_nanos(eval, from, value)) +
               (eval->version & BEHAVIOUR_TIMESTAMP_REALS_ARE_WHOLE
                    ? 0
                    : (double)floor_modulo(value.wide, NANOS_PER_SECOND) / 1e9);
    else
        return type_is_text(from) ? value_parse(to, value.string, NULL) : NULL_VALUE;
    return value_real(to->kind == TYPE_FLOAT ? (float)real : real);
}

static Value to_decimal(Eval *eval, const Type *from, const Type *to, Value value)
{
    if (from->kind == TYPE_BOOLEAN || type_is_integer(from))
        return decimal_value((Decimal){value.integer, 0}, to);
    if (from->kind == TYPE_DECIMAL)
        return decimal_value(decimal_of(from, value), to);
    if (type_is_text(from))
        return value_parse(to, value.string, NULL);
    if (from->kind == TYPE_DATE)
        return eval_fail(eval, "a date cannot be converted to a decimal");
    Decimal number;
    if (from->kind == TYPE_TIMESTAMP) {
        Int128 nanos =
            eval->version & BEHAVIOUR_SQL_DATETIMES ? epoch_nanos(eval, from, value) : value.wide;
        value = value_real(decimal_to_double((Decimal){nanos, 9}));
        from = T_DOUBLE;
    }
    Value real = to_real(eval, from, T_DOUBLE, value);
    if (real.is_null || !decimal_from_real(real.real, from->kind == TYPE_FLOAT, &number))
        return NULL_VALUE;
    return decimal_value(number, to);
}

static Value to_text(Eval *eval, const Type *from, const Type *to, Value value)
{
    Str text = value.string;
    if (from->kind == TYPE_BOOLEAN) {
        text = value.integer ? STR("TRUE") : STR("FALSE");
    } else if (from->storage != STORAGE_STRING ||
               (from->kind == TYPE_CHAR && to->kind == TYPE_BINARY)) {
        Buf out = buf_new(eval->arena);
        if (from->kind == TYPE_DECIMAL && !(eval->version & BEHAVIOUR_PADDED_DECIMAL_STRINGS))
            decimal_print(&out, decimal_normalize(decimal_of(from, value)));
        else
            value_print(&out, from, value,
                        from->kind == TYPE_TIMESTAMP_LOCAL ? eval_zone(eval) : NULL);
        text = buf_view(&out);
    }
    return value_parse(to, text, NULL);
}

static bool number_to_nanos(Eval *eval, const Type *from, Value value, Int128 *nanos)
{
    if (from->storage == STORAGE_INTEGER) {
        Ctx settings = eval_settings(eval);
        bool seconds = setting_bool(&settings, SETTING_HIVE_INT_TIMESTAMP_CONVERSION_IN_SECONDS);
        *nanos = (Int128)(seconds ? value.integer * 1000 : value.integer) * NANOS_PER_MILLI;
        return true;
    }
    Decimal seconds = decimal_of(from, value);
    if (type_is_floating(from) && !decimal_from_real(value.real, false, &seconds))
        return false;
    if (!timestamp_is_valid((Int128)(fmin(fabs(decimal_to_double(seconds)), 1e18) * 1e9)))
        return false;
    *nanos = seconds.scale <= 9
                 ? seconds.digits * powers_of_ten[9 - seconds.scale]
                 : decimal_drop_digits(seconds.digits, seconds.scale - 9, ROUND_DOWN);
    return true;
}

static Value to_timestamp(Eval *eval, const Type *from, Value value)
{
    Int128 nanos;
    if (from->kind == TYPE_DATE)
        return value_wide(timestamp_of_days(value.integer));
    if (from->kind == TYPE_TIMESTAMP)
        return value;
    if (from->kind == TYPE_TIMESTAMP_LOCAL)
        return value_wide(zone_to_local(eval_zone(eval), value.wide));
    if (type_is_text(from))
        return text_to_timestamp(eval->version, value.string, &nanos) ? value_wide(nanos)
                                                                      : NULL_VALUE;
    if (from->kind > TYPE_DOUBLE || !number_to_nanos(eval, from, value, &nanos))
        return NULL_VALUE;
    return value_wide(
        eval->version & BEHAVIOUR_SQL_DATETIMES ? zone_to_local(eval_zone(eval), nanos) : nanos);
}

static Value to_datetime(Eval *eval, const Type *from, const Type *to, Value value)
{
    if (to->kind == TYPE_TIMESTAMP_LOCAL && type_is_text(from))
        return value_parse(to, value.string, eval_zone(eval));
    Value local = to_timestamp(eval, from, value);
    if (local.is_null || to->kind == TYPE_TIMESTAMP)
        return local;
    if (to->kind == TYPE_DATE)
        return value_integer(timestamp_days(local.wide));
    return value_wide(zone_to_instant(eval_zone(eval), local.wide));
}

static Value to_complex(Eval *eval, const Type *from, const Type *to, ValueList list)
{
    size_t count = to->kind == TYPE_STRUCT ? to->field_count : list.count;
    Value *items = arena_alloc_raw(eval->arena, count * sizeof(Value));
    for (size_t i = 0; i < count; i++)
        items[i] = i >= list.count ? NULL_VALUE
                                   : value_convert(eval, value_item_type(from, list, i),
                                                   value_item_type(to, list, i), list.items[i]);
    return value_list(items, count);
}

Value value_convert(Eval *eval, const Type *from, const Type *to, Value value)
{
    if (value.is_null)
        return to->kind == TYPE_BOOLEAN && !type_is_primitive(from) ? value_boolean(false)
                                                                    : NULL_VALUE;
    if (type_equal(from, to))
        return value;
    if ((type_is_interval(from) || from->kind == TYPE_BINARY) && to->storage != STORAGE_STRING)
        return eval_fail(eval, "%s cannot be converted to %s", type_kind_name(from->kind),
                         type_kind_name(to->kind));
    if (to->kind == TYPE_BOOLEAN)
        return to_boolean(eval, from, value);
    if (type_is_integer(to))
        return to_integer(eval, from, to, value);
    if (type_is_floating(to))
        return to_real(eval, from, to, value);
    if (to->kind == TYPE_DECIMAL)
        return to_decimal(eval, from, to, value);
    if (to->storage == STORAGE_STRING)
        return to_text(eval, from, to, value);
    if (type_is_datetime(to))
        return to_datetime(eval, from, to, value);
    if (type_is_interval(to) && type_is_text(from))
        return value_parse(to, value.string, NULL);
    return from->kind == to->kind ? to_complex(eval, from, to, value.list) : NULL_VALUE;
}
