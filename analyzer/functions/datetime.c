/* Parts of dates and timestamps, and counting days and months. */
#include "analyzer/functions/convert.h"
#include "analyzer/functions/date_pattern.h"
#include "analyzer/functions/family.h"
#include "analyzer/functions/rounding.h"

typedef enum { YEAR = 1, QUARTER, MONTH, WEEK, WEEKDAY, DAY, HOUR, MINUTE, SECOND } Part;

static Value date_text(const CallSite *site, int64_t days)
{
    Buf out = result_buffer(site);
    date_print(&out, days);
    return buffer_value(&out);
}

/* Some functions also take whatever CAST does. */
static bool castable_date(CallSite *site, uint32_t index, Value value, int64_t *days)
{
    if (date_argument(site, index, value, days))
        return true;
    Value date = value_convert(site->eval, site->call->params[index], T_DATE, value);
    *days = date.integer;
    return !date.is_null;
}

static int64_t time_part(Part part, int64_t seconds)
{
    return part == DAY      ? seconds / SECONDS_PER_DAY
           : part == HOUR   ? seconds / 3600 % 24
           : part == MINUTE ? seconds / 60 % 60
                            : seconds % 60;
}

KERNEL(date_part)
{
    Part part = site->call->variant;
    TypeKind kind = site->call->params[0]->kind;
    int64_t days;
    if (kind == TYPE_INTERVAL_YEAR_MONTH)
        return value_integer(part == YEAR ? args[0].integer / 12 : args[0].integer % 12);
    if (kind == TYPE_INTERVAL_DAY_TIME)
        return value_integer(time_part(part, (int64_t)(args[0].wide / NANOS_PER_SECOND)));
    if (!castable_date(site, 0, args[0], &days))
        return NULL_VALUE;
    if (part == WEEK || part == WEEKDAY)
        return value_integer(part == WEEK ? week_of(days, true).number : day_of_week(days) % 7 + 1);
    Civil date = civil_of_days(days);
    return value_integer(part == YEAR      ? date.year
                         : part == QUARTER ? (date.month + 2) / 3
                         : part == MONTH   ? date.month
                                           : date.day);
}

/* Hive 2 wants a time of day in a string, with or without a date. */
static Value clock_argument(CallSite *site, Value value)
{
    const Type *type = site->call->params[0];
    Int128 time;
    bool sql = type_is_text(type) && site_has(site, BEHAVIOUR_SQL_DATETIMES);
    Value cast = sql ? NULL_VALUE : value_convert(site->eval, type, T_TIMESTAMP, value);
    if (!cast.is_null || !type_is_text(type) || !site_has(site, BEHAVIOUR_CLOCK_WITHOUT_DATE))
        return cast;
    Arena *arena = site->eval->arena;
    bool found = (sql && date_pattern_parse(arena, STR("yyyy-MM-dd HH:mm:ss"), (DateStyle){0},
                                            value.string, &time)) ||
                 date_pattern_parse(arena, STR("HH:mm:ss"), (DateStyle){0}, value.string, &time);
    return found ? value_wide(time) : NULL_VALUE;
}

KERNEL(clock_part)
{
    if (type_is_interval(site->call->params[0]))
        return date_part(site, args);
    Value time = clock_argument(site, args[0]);
    return time.is_null ? time
                        : value_integer(
                              time_part(site->call->variant,
                                        floor_modulo(time.wide, NANOS_PER_DAY) / NANOS_PER_SECOND));
}

KERNEL(to_date)
{
    int64_t days;
    return date_argument(site, 0, args[0], &days) ? value_integer(days) : NULL_VALUE;
}

/* The variant is the direction. */
KERNEL(add_days)
{
    int64_t days;
    return date_argument(site, 0, args[0], &days)
               ? value_integer((int32_t)(days + site->call->variant * args[1].integer))
               : NULL_VALUE;
}

KERNEL(days_between)
{
    int64_t end, start;
    return castable_date(site, 0, args[0], &end) && castable_date(site, 1, args[1], &start)
               ? value_integer((int32_t)(end - start))
               : NULL_VALUE;
}

KERNEL(last_day)
{
    int64_t days;
    if (!date_argument(site, 0, args[0], &days))
        return NULL_VALUE;
    Civil date = civil_of_days(days);
    return date_text(site, days_of_date(date.year, date.month + 1, 0));
}

KERNEL(next_day)
{
    Str wanted = args[1].string;
    int64_t days;
    if (!date_argument(site, 0, args[0], &days))
        return NULL_VALUE;
    for (int64_t next = days + 1; next <= days + 7; next++) {
        Str name = weekday_name(day_of_week(next));
        if ((wanted.length == 2 || wanted.length == 3 || wanted.length == name.length) &&
            str_starts_with_nocase(name, wanted))
            return date_text(site, next);
    }
    return NULL_VALUE;
}

/* Days and times count as parts of a month of 31 days, unless both are the same day or the last. */
KERNEL(months_between)
{
    Civil ends[2];
    int64_t seconds[2];
    bool both_last = true;
    for (uint32_t i = 0; i < 2; i++) {
        Value time = value_convert(site->eval, site->call->params[i], T_TIMESTAMP, args[i]);
        int64_t days;
        if (time.is_null && (args[i].is_null || !date_argument(site, i, args[i], &days)))
            return NULL_VALUE;
        Civil end = ends[i] =
            civil_of_timestamp(time.is_null ? timestamp_of_days(days) : time.wide);
        seconds[i] = ((end.day * 24 + end.hour) * 60 + end.minute) * 60 + end.second;
        both_last &= end.day == days_in_month(end.year, end.month);
    }
    double months = (double)((ends[0].year - ends[1].year) * 12 + ends[0].month - ends[1].month);
    if (ends[0].day == ends[1].day || both_last)
        return value_real(months);
    months += (double)(seconds[0] - seconds[1]) / (31.0 * SECONDS_PER_DAY);
    bool rounds = site->call->count < 3 || args[2].is_null || args[2].integer;
    return value_real(rounds ? round_real(months, 8, ROUND_HALF_UP) : months);
}

static Int128 floor_to(Part part, Int128 time)
{
    static const int64_t seconds[] = {
        [DAY] = SECONDS_PER_DAY, [HOUR] = 3600, [MINUTE] = 60, [SECOND] = 1};
    int64_t days = timestamp_days(time);
    if (part >= DAY)
        return time - floor_modulo(time, seconds[part] * NANOS_PER_SECOND);
    if (part == WEEK)
        return timestamp_of_days(days - day_of_week(days) + 1);
    Civil date = civil_of_days(days);
    return timestamp_of_days(days_of_date(date.year,
                                          part == YEAR      ? 1
                                          : part == QUARTER ? (date.month - 1) / 3 * 3 + 1
                                                            : date.month,
                                          1));
}

KERNEL(floor_time)
{
    const Zone *zone = site->call->type->kind == TYPE_TIMESTAMP ? NULL : eval_zone(site->eval);
    return value_wide(
        zone_to_instant(zone, floor_to(site->call->variant, zone_to_local(zone, args[0].wide))));
}

KERNEL(truncate_date)
{
    static const struct {
        const char *name;
        Part part;
    } units[] = {{"MM", MONTH},        {"MON", MONTH}, {"MONTH", MONTH}, {"Q", QUARTER},
                 {"QUARTER", QUARTER}, {"YY", YEAR},   {"YYYY", YEAR},   {"YEAR", YEAR}};
    int64_t days;
    if (!date_argument(site, 0, args[0], &days))
        return NULL_VALUE;
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (str_equal(args[1].string, str_from(units[i].name)))
            return date_text(site,
                             timestamp_days(floor_to(units[i].part, timestamp_of_days(days))));
    return NULL_VALUE;
}

/* A NULL count of digits is 0. */
KERNEL(truncate_number)
{
    bool counted = site->call->count > 1 && !args[1].is_null;
    return args[0].is_null
               ? NULL_VALUE
               : round_number(site, (Value[]){args[0], counted ? args[1] : value_integer(0)});
}

static bool truncate_rule(Resolver *r)
{
    const Type *type = arg_type(r, 0);
    if (r->count == 2 && (type_is_text(type) || type_is_datetime(type)) &&
        type_is_text(arg_type(r, 1)))
        return type->kind != TYPE_TIMESTAMP_LOCAL
                   ? returns(r, T_STRING)
                   : refuse_type(r, 0, "a date, timestamp or string");
    if (!type_is_numeric(type) || (r->count == 2 && !type_is_numeric(arg_type(r, 1))))
        return refuse_combination(r);
    if (r->count == 2 && !type_is_integer(arg_type(r, 1)))
        return refuse(r, r->args[1].constant ? DIAG_WRONG_ARGUMENTS : DIAG_ARGUMENT_TYPE, 1,
                      "the number of digits for `trunc` must be an integer");
    r->call->scalar = truncate_number;
    r->call->strict = false;
    r->call->variant = ROUND_DOWN;
    if (type->kind != TYPE_DECIMAL)
        return returns(r, type);
    if (ctx_has(r->cx, BEHAVIOUR_TRUNC_GIVES_DEFAULT_DECIMAL))
        return returns(r, type_decimal(38, 18));
    int64_t scale = arg_value(r, 1) && arg_value(r, 1)->integer > 0 ? arg_value(r, 1)->integer : 0;
    const Type *result = scale > DECIMAL_MAX_PRECISION
                             ? NULL
                             : type_decimal(type->precision - type->scale + (int)scale, (int)scale);
    return result ? returns(r, result)
                  : refuse(r, DIAG_CALL_REFUSED, WHOLE_CALL,
                           "the result of `trunc` would have no digits, or more than 38");
}

KERNEL(tumbling_window)
{
    Int128 origin = site->call->count > 2 ? args[2].wide : 0, size = args[1].wide;
    if (size <= 0)
        return eval_fail(site->eval, "the interval of `tumbling_window` must be above zero");
    return value_wide(args[0].wide - ((args[0].wide - origin) % size + size) % size);
}

#define A_DAY "text|datetime|null"
/* In Hive 2 these are overloaded, and take numbers as strings. */
#define PART(name, part, kernel, interval, old_forms, meaning)                                     \
    SCALAR(name, HIVE_2, STRICT, "int(string) int(timestamp) int(" interval ")" old_forms, kernel, \
           name "(time): " meaning, .variant = (part)),                                            \
        SCALAR(name, HIVE_FROM_3, STRICT, "int <- " A_DAY "|" interval, kernel,                    \
               name "(time): " meaning, .variant = (part))
#define FLOOR(unit, part)                                                                          \
    SCALAR("floor_" unit, HIVE_ALL, STRICT, "timestamp(timestamp) zoned(zoned)", floor_time,       \
           "floor_" unit "(timestamp): the start of its " unit, .variant = (part))
#define ADD_DAYS "date <- text|date|timestamp int32"
#define DATEDIFF "datediff(end, start): the number of days from start to end"
#define MONTHS_BETWEEN                                                                             \
    "months_between(end, start): the number of months from start to end, with a fraction"

static const Function functions[] = {
    SCALAR("date_add", HIVE_ALL, STRICT | PLAIN_PRIMITIVE, ADD_DAYS, add_days,
           "date_add(date, n): n days later", .variant = 1),
    SCALAR("date_sub", HIVE_ALL, STRICT | PLAIN_PRIMITIVE, ADD_DAYS, add_days,
           "date_sub(date, n): n days earlier", .variant = -1),
    SCALAR("datediff", HIVE_UNTIL_3, STRICT | PLAIN_PRIMITIVE, "int <- text|datetime text|datetime",
           days_between, DATEDIFF),
    SCALAR("datediff", HIVE_4, STRICT, "int <- text|datetime text|datetime", days_between,
           DATEDIFF),
    SCALAR("to_date", HIVE_ALL, STRICT | PLAIN_TYPE, "date <- " A_DAY, to_date,
           "to_date(time): its date"),
    PART("year", YEAR, date_part, "interval_year_month", " int(date)", "its year"),
    PART("month", MONTH, date_part, "interval_year_month", " int(date)", "its month, from 1 to 12"),
    PART("day", DAY, date_part, "interval_day_time", " int(date)", "its day of the month"),
    PART("hour", HOUR, clock_part, "interval_day_time", "", "its hour, from 0 to 23"),
    PART("minute", MINUTE, clock_part, "interval_day_time", "", "its minute"),
    PART("second", SECOND, clock_part, "interval_day_time", "", "its second"),
    SYNONYM("dayofmonth", HIVE_ALL, "day"),
    SCALAR("quarter", HIVE_ALL, STRICT, "int <- " A_DAY, date_part,
           "quarter(date): its quarter, from 1 to 4", .variant = QUARTER),
    SCALAR("weekofyear", HIVE_4, STRICT | PLAIN_TYPE | PLAIN_COUNT, "int <- " A_DAY, date_part,
           "weekofyear(date): its ISO week", .variant = WEEK),
    SCALAR("weekofyear", HIVE_UNTIL_3, STRICT, "int(string) int(date) int(timestamp)", date_part,
           "weekofyear(date): its ISO week", .variant = WEEK),
    SCALAR("dayofweek", HIVE_ALL, STRICT, "int(string) int(date) int(timestamp)", date_part,
           "dayofweek(date): from 1 for Sunday to 7 for Saturday", .variant = WEEKDAY),
    SCALAR("last_day", HIVE_ALL, STRICT, "string <- " A_DAY, last_day,
           "last_day(date): the last day of its month"),
    SCALAR("next_day", HIVE_ALL, STRICT, "string <- " A_DAY " text|null", next_day,
           "next_day(date, weekday): the first later date that falls on a weekday such as 'TU' or "
           "'Friday'"),
    SCALAR("months_between", HIVE_UNTIL_3, 0, "double <- text|datetime text|datetime",
           months_between, MONTHS_BETWEEN),
    SCALAR("months_between", HIVE_4, 0, "double <- text|datetime text|datetime [boolean|null",
           months_between, MONTHS_BETWEEN),
    SCALAR("trunc", HIVE_ALL, STRICT | PLAIN_COUNT, "? <- primitive [primitive", truncate_date,
           "trunc(date, 'MM' or 'Q' or 'YY'), trunc(x[, digits]): the first day of that period, or "
           "x with the rest cut off",
           .rule = truncate_rule),
    FLOOR("year", YEAR),
    FLOOR("quarter", QUARTER),
    FLOOR("month", MONTH),
    FLOOR("week", WEEK),
    FLOOR("day", DAY),
    FLOOR("hour", HOUR),
    FLOOR("minute", MINUTE),
    FLOOR("second", SECOND),
    SCALAR("tumbling_window", HIVE_4, STRICT | PLAIN_PRIMITIVE,
           "timestamp <- datetime>timestamp interval_day_time [datetime>timestamp", tumbling_window,
           "tumbling_window(time, interval[, origin]): the start of the window of that length "
           "which holds the time"),
};
DEFINE_FAMILY(datetime, functions);
