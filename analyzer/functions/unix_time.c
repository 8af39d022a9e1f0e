/* Date functions that involve a pattern or a time zone. */
#include "analyzer/catalog/settings.h"
#include "analyzer/functions/convert.h"
#include "analyzer/functions/date_pattern.h"
#include "analyzer/functions/family.h"
#include "ast/base/map.h"

#define DEFAULT_PATTERN STR("yyyy-MM-dd HH:mm:ss")

static DateStyle session_style(CallSite *site)
{
    if (site->state)
        return *(DateStyle *)site->state;
    DateStyle *style = site_state(site, sizeof *style);
    Ctx settings = eval_settings(site->eval);
    SettingId resolution = SETTING_HIVE_DATETIME_FORMATTER_RESOLVER_STYLE;
    style->modern = setting_is(&settings, SETTING_HIVE_DATETIME_FORMATTER, "datetime");
    style->julian = !style->modern;
    style->resolution = setting_is(&settings, resolution, "strict")    ? RESOLVE_STRICT
                        : setting_is(&settings, resolution, "lenient") ? RESOLVE_LENIENT
                                                                       : RESOLVE_SMART;
    style->zone = site_has(site, BEHAVIOUR_UNIX_TIME_IS_UTC) ? NULL : eval_zone(site->eval);
    return *style;
}

KERNEL(from_unix_time)
{
    DateStyle style = session_style(site);
    Str pattern = site->call->count > 1 ? args[1].string
                  : style.modern        ? STR("uuuu-MM-dd HH:mm:ss")
                                        : DEFAULT_PATTERN;
    Int128 instant = style.modern ? (Int128)args[0].integer * NANOS_PER_SECOND
                                  : (Int128)(args[0].integer * 1000) * NANOS_PER_MILLI;
    Buf out = result_buffer(site);
    if (!timestamp_is_valid(instant))
        return eval_fail(site->eval, "%ld seconds is past the range of timestamps",
                         (long)args[0].integer);
    if (!date_pattern_format(&out, pattern, style, instant))
        return eval_fail(site->eval, "`%.*s` is not a valid date pattern", STR_ARG(pattern));
    return buffer_value(&out);
}

KERNEL(to_unix_time)
{
    if (!site->call->count)
        return value_integer(timestamp_seconds(site->eval->now));
    const Type *type = site->call->params[0];
    DateStyle style = session_style(site);
    bool has_pattern = site->call->count > 1;
    Int128 instant = args[0].wide;
    if (args[0].is_null)
        return NULL_VALUE;
    if (type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP) {
        instant = zone_to_instant(
            style.zone, type->kind == TYPE_DATE ? timestamp_of_days(args[0].integer) : instant);
    } else if (type_is_text(type) && style.modern && !has_pattern) {
        if (!timestamp_parse(args[0].string, site->eval->version, &instant))
            return NULL_VALUE;
        instant = zone_to_instant(style.zone, instant);
    } else if (type_is_text(type)) {
        if ((has_pattern && args[1].is_null) ||
            !date_pattern_parse(site->eval->arena, has_pattern ? args[1].string : DEFAULT_PATTERN,
                                style, args[0].string, &instant))
            return NULL_VALUE;
    }
    bool truncates = site_has(site, BEHAVIOUR_SQL_DATETIMES);
    return value_integer(truncates ? (int64_t)(instant / NANOS_PER_SECOND)
                                   : timestamp_seconds(instant));
}

static bool to_unix_time_rule(Resolver *r)
{
    static const Function now =
        SCALAR("unix_timestamp", HIVE_ALL, FUNCTION_QUERY_CONSTANT, "bigint <-", to_unix_time,
               "unix_timestamp(): the seconds since 1970 at the start of the query");
    if (!r->count)
        r->call->function = &now;
    return r->count < 2 || !type_is_text(arg_type(r, 0)) || type_is_text(arg_type(r, 1)) ||
           refuse_type(r, 1, "a string");
}

/* Up to Hive 3, a string that is no timestamp may still start with a date. */
static Value timestamp_argument(CallSite *site, Value value)
{
    Value timestamp = value_convert(site->eval, site->call->params[0], T_TIMESTAMP, value);
    int64_t days;
    if (timestamp.is_null && date_argument(site, 0, value, &days))
        return value_wide(timestamp_of_days(days));
    return timestamp;
}

KERNEL(format_date)
{
    DateStyle style = session_style(site);
    Value timestamp = timestamp_argument(site, args[0]);
    Buf out = result_buffer(site);
    style.julian &= !site_has(site, BEHAVIOUR_SQL_DATETIMES);
    if (timestamp.is_null || !date_pattern_format(&out, args[1].string, style,
                                                  zone_to_instant(style.zone, timestamp.wide)))
        return NULL_VALUE;
    return buffer_value(&out);
}

KERNEL(add_months)
{
    Value timestamp =
        args[0].is_null || args[1].is_null ? NULL_VALUE : timestamp_argument(site, args[0]);
    if (timestamp.is_null)
        return NULL_VALUE;
    Civil civil = civil_of_timestamp(timestamp.wide);
    bool last_day = civil.day == days_in_month(civil.year, civil.month);
    civil = civil_of_timestamp(timestamp_add_months(timestamp.wide, args[1].integer));
    civil.day = last_day ? days_in_month(civil.year, civil.month) : civil.day;
    Str pattern = site->call->count > 2 && !args[2].is_null ? args[2].string : STR("yyyy-MM-dd");
    Buf out = result_buffer(site);
    if (!date_pattern_format(&out, pattern, (DateStyle){0}, timestamp_of_civil(civil)))
        return eval_fail(site->eval, "`%.*s` is not a valid date pattern", STR_ARG(pattern));
    return buffer_value(&out);
}

enum { FROM_UTC = 1, TO_UTC };

/* The site keeps each zone that it has met. Before Hive 4, an offset must start with GMT. */
KERNEL(shift_zone)
{
    Map *zones = site_state(site, sizeof *zones);
    Arena *arena = site->eval->state_arena;
    Str name = args[1].string;
    bool bare_offset = name.length && !str_starts_with(name, STR("GMT")) &&
                       !memchr(name.data, '/', name.length) && is_digit(name.data[name.length - 1]);
    if (bare_offset && !site_has(site, BEHAVIOUR_UNKNOWN_ZONE_FAILS))
        return args[0];
    if (!map_find(zones, name, (uint32_t)str_hash(name)))
        map_put(arena, zones, str_copy(arena, name), zone_find(arena, name));
    const Zone *zone = map_get(zones, name);
    if (!zone && site_has(site, BEHAVIOUR_UNKNOWN_ZONE_FAILS))
        return eval_fail(site->eval, "there is no time zone `%.*s`", STR_ARG(name));
    return value_wide(
        (site->call->variant == FROM_UTC ? zone_to_local : zone_to_instant)(zone, args[0].wide));
}

KERNEL(epoch_millis)
{
    return value_integer(floor_divide(args[0].wide, NANOS_PER_MILLI));
}

KERNEL(to_hybrid_calendar)
{
    bool is_date = site->call->type->kind == TYPE_DATE;
    int64_t days = is_date ? args[0].integer : timestamp_days(args[0].wide);
    Civil date = hybrid_date_of_days(days);
    int64_t shift = days_of_date(date.year, date.month, date.day) - days;
    return is_date ? value_integer(days + shift)
                   : value_wide(args[0].wide + timestamp_of_days(shift));
}

#define FROM_UNIX_TIME "from_unixtime(seconds[, pattern]): a count of seconds since 1970 as text"
#define ADD_MONTHS "string <- text|datetime|null int32|null"
#define SHIFTS "timestamp <- primitive>timestamp primitive>string"

static const Function functions[] = {
    SCALAR("from_unixtime", HIVE_UNTIL_3, STRICT,
           "string(int) string(bigint) string(int,string) string(bigint,string)", from_unix_time,
           FROM_UNIX_TIME),
    SCALAR("from_unixtime", HIVE_4, STRICT | PLAIN_PRIMITIVE, "string <- int|bigint [text",
           from_unix_time, FROM_UNIX_TIME),
    SCALAR("unix_timestamp", HIVE_ALL, PLAIN_TYPE, "bigint <- [text|datetime primitive...",
           to_unix_time,
           "unix_timestamp([time[, pattern]]): the seconds since 1970 at that time, or now",
           .rule = to_unix_time_rule),
    SCALAR("to_unix_timestamp", HIVE_ALL, PLAIN_TYPE, "bigint <- text|datetime [primitive...",
           to_unix_time, "to_unix_timestamp(time[, pattern]): the seconds since 1970 at that time",
           .rule = to_unix_time_rule),
    SCALAR("date_format", HIVE_ALL, STRICT, "string <- text|datetime text!", format_date,
           "date_format(time, pattern): the time written by a pattern such as 'yyyy-MM-dd'"),
    SCALAR("add_months", HIVE_2, 0, ADD_MONTHS, add_months,
           "add_months(date, n): n months later; a month's last day stays the last"),
    SCALAR("add_months", HIVE_FROM_3, 0, ADD_MONTHS " [text!", add_months,
           "add_months(date, n[, pattern]): n months later; a month's last day stays the last"),
    SCALAR("from_utc_timestamp", HIVE_ALL, STRICT | PLAIN_TYPE, SHIFTS, shift_zone,
           "from_utc_timestamp(time, zone): what the zone's clocks show at that time in UTC",
           .variant = FROM_UTC),
    SCALAR("to_utc_timestamp", HIVE_ALL, STRICT | PLAIN_TYPE, SHIFTS, shift_zone,
           "to_utc_timestamp(time, zone): the time in UTC when the zone's clocks show that",
           .variant = TO_UTC),
    SCALAR("to_epoch_milli", HIVE_FROM_3, STRICT, "bigint <- timestamp|zoned", epoch_millis,
           "to_epoch_milli(timestamp): the milliseconds since 1970"),
    SCALAR("datetime_legacy_hybrid_calendar", HIVE_FROM_3, STRICT | PLAIN_TYPE,
           "$1 <- date|timestamp", to_hybrid_calendar,
           "datetime_legacy_hybrid_calendar(time): the same day in the calendar that is Julian "
           "before 1582"),
};
DEFINE_FAMILY(unix_time, functions);
