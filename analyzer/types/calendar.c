/* Calendar arithmetic works on 400-year eras whose years start in March, so that the leap day
 * comes last. */
#include "analyzer/types/calendar.h"

#include <sys/param.h>

#include "analyzer/types/decimal.h"

enum { DAYS_PER_ERA = 146097, DAYS_BEFORE_1970 = 719468 };

int64_t days_of_date(int64_t year, int64_t month, int64_t day)
{
    int64_t months = year * 12 + month - 3;
    int64_t era = floor_divide(months, 4800), in_era = months - era * 4800, years = in_era / 12;
    return era * DAYS_PER_ERA + years * 365 + years / 4 - years / 100 +
           (153 * (in_era % 12) + 2) / 5 + day - 1 - DAYS_BEFORE_1970;
}

int days_in_month(int64_t year, int64_t month)
{
    return (int)(days_of_date(year, month + 1, 1) - days_of_date(year, month, 1));
}

Civil civil_of_days(int64_t days)
{
    int64_t era = floor_divide(days + DAYS_BEFORE_1970, DAYS_PER_ERA);
    int64_t in_era = days + DAYS_BEFORE_1970 - era * DAYS_PER_ERA;
    int64_t years = (in_era - in_era / 1460 + in_era / 36524 - in_era / 146096) / 365;
    int64_t in_year = in_era - (365 * years + years / 4 - years / 100);
    int64_t months = (5 * in_year + 2) / 153;
    return (Civil){.year = era * 400 + years + (months >= 10),
                   .month = (months + 2) % 12 + 1,
                   .day = in_year - (153 * months + 2) / 5 + 1};
}

static void set_time(Civil *civil, int64_t nanos_of_day)
{
    int64_t seconds = nanos_of_day / NANOS_PER_SECOND;
    civil->hour = seconds / 3600;
    civil->minute = seconds / 60 % 60;
    civil->second = seconds % 60;
    civil->nano = nanos_of_day % NANOS_PER_SECOND;
}

Civil civil_of_timestamp(Int128 timestamp)
{
    Civil civil = civil_of_days(timestamp_days(timestamp));
    set_time(&civil, floor_modulo(timestamp, NANOS_PER_DAY));
    return civil;
}

static Int128 time_of_civil(Civil civil)
{
    return (Int128)((civil.hour * 60 + civil.minute) * 60 + civil.second) * NANOS_PER_SECOND +
           civil.nano;
}

Int128 timestamp_of_civil(Civil civil)
{
    return timestamp_of_days(days_of_date(civil.year, civil.month, civil.day)) +
           time_of_civil(civil);
}

Int128 timestamp_add_months(Int128 timestamp, int64_t months)
{
    Civil civil = civil_of_timestamp(timestamp);
    civil.month += months;
    civil.day = MIN(civil.day, days_in_month(civil.year, civil.month));
    return timestamp_of_civil(civil);
}

static int64_t start_of_week(int64_t days, bool iso)
{
    return days - (iso ? day_of_week(days) - 1 : day_of_week(days) % 7);
}

Week week_of(int64_t days, bool iso)
{
    /* A week belongs to the year of its Thursday, or its Saturday. */
    int64_t deciding = start_of_week(days, iso) + (iso ? 3 : 6),
            year = civil_of_days(deciding).year;
    return (Week){year, (int)(deciding - days_of_date(year, 1, 1)) / 7 + 1};
}

int64_t week_start(Week week, bool iso)
{
    return start_of_week(days_of_date(week.year, 1, iso ? 4 : 1), iso) +
           (int64_t)(week.number - 1) * 7;
}

Str month_name(int64_t month)
{
    static const char names[][10] = {"January",   "February", "March",    "April",
                                     "May",       "June",     "July",     "August",
                                     "September", "October",  "November", "December"};
    return str_from(names[month - 1]);
}

Str weekday_name(int weekday)
{
    static const char names[][10] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                     "Friday", "Saturday", "Sunday"};
    return str_from(names[weekday - 1]);
}

bool date_scan(Scanner *s, HiveVersions version, int64_t *days)
{
    bool sql = version & BEHAVIOUR_SQL_DATETIMES, rolls = version & BEHAVIOUR_DAYS_ROLL_OVER;
    bool negative = !sql && scan_char(s, '-');
    int64_t year, month, day;
    if (!scan_number(s, sql ? 4 : 1, rolls && !sql ? 9 : 4, &year) || !scan_char(s, '-') ||
        !scan_number(s, 1, 2, &month) || !scan_char(s, '-') || !scan_number(s, 1, 2, &day) ||
        is_digit(scan_peek(s)))
        return false;
    year = negative ? -year : year;
    *days = days_of_date(year, month, day);
    if (rolls && !sql)
        return true;
    return month >= 1 && month <= 12 && day >= 1 &&
           (day <= 28 || day <= (sql ? 31 : days_in_month(year, month)));
}

/* Digits past the ninth are dropped. */
static bool scan_fraction(Scanner *s, int64_t *nanos)
{
    Str digits = scan_digits(s);
    *nanos = 0;
    for (size_t i = 0; i < 9; i++)
        *nanos = *nanos * 10 + (i < digits.length ? digits.data[i] - '0' : 0);
    return digits.length;
}

static bool scan_time(Scanner *s, bool needs_seconds, Civil *time)
{
    if (!scan_number(s, 1, 2, &time->hour) || !scan_char(s, ':') ||
        !scan_number(s, 1, 2, &time->minute))
        return false;
    if (!scan_char(s, ':'))
        return !needs_seconds;
    return scan_number(s, 1, 2, &time->second) &&
           (!scan_char(s, '.') || scan_fraction(s, &time->nano));
}

static bool time_is_valid(Civil time)
{
    return time.hour < 24 && time.minute < 60 && time.second < 60;
}

bool timestamp_scan(Scanner *s, HiveVersions version, Int128 *timestamp)
{
    int64_t days;
    if (!date_scan(s, version, &days))
        return false;
    *timestamp = timestamp_of_days(days);
    Scanner rest = *s;
    Civil time = {0};
    bool iso = !(version & BEHAVIOUR_SQL_DATETIMES) && scan_char(&rest, 'T');
    if ((iso || scan_char(&rest, ' ')) && scan_time(&rest, !iso, &time) &&
        (time_is_valid(time) || (!iso && version & BEHAVIOUR_DAYS_ROLL_OVER))) {
        *timestamp += time_of_civil(time);
        *s = rest;
    }
    return true;
}

bool timestamp_parse(Str text, HiveVersions version, Int128 *timestamp)
{
    Scanner s = scanner_on(str_trim(text));
    if (!timestamp_scan(&s, version, timestamp) || !scan_done(&s))
        return false;
    const char *point = memchr(text.data, '.', text.length);
    return memchr(text.data, ':', text.length) && (!point || s.end - point <= 10);
}

bool year_month_parse(Str text, int64_t *months)
{
    Scanner s = scanner_on(str_trim(text));
    bool negative = scan_minus(&s);
    int64_t years;
    if (!scan_number(&s, 1, 18, &years) || years > INT32_MAX || !scan_char(&s, '-') ||
        !scan_number(&s, 1, 18, months) || *months > 11)
        return false;
    *months = (int32_t)((years * 12 + *months) * (negative ? -1 : 1));
    return scan_done(&s);
}

bool day_time_parse(Str text, Int128 *nanos)
{
    Scanner s = scanner_on(str_trim(text));
    bool negative = scan_minus(&s);
    Civil time = {0};
    if (!scan_number(&s, 1, 18, &time.day) || time.day > INT32_MAX || !scan_char(&s, ' ') ||
        !scan_time(&s, true, &time) || !time_is_valid(time))
        return false;
    *nanos = (timestamp_of_days(time.day) + time_of_civil(time)) * (negative ? -1 : 1);
    return scan_done(&s);
}

void padded_print(Buf *out, int64_t number, int width)
{
    if (number < 0)
        buf_char(out, '-');
    for (int count = MAX(decimal_digit_count(number), 1); count < width; count++)
        buf_char(out, '0');
    decimal_print(out, (Decimal){wide_abs(number), 0});
}

static void print_pair(Buf *out, char before, int64_t number)
{
    char text[] = {before, (char)('0' + number / 10), (char)('0' + number % 10)};
    buf_str(out, (Str){text, sizeof text});
}

void date_print(Buf *out, int64_t days)
{
    Civil date = civil_of_days(days);
    if (date.year > 9999)
        buf_char(out, '+');
    padded_print(out, date.year, 4);
    print_pair(out, '-', date.month);
    print_pair(out, '-', date.day);
}

static void print_time(Buf *out, int64_t nanos_of_day)
{
    Civil time;
    set_time(&time, nanos_of_day);
    print_pair(out, ' ', time.hour);
    print_pair(out, ':', time.minute);
    print_pair(out, ':', time.second);
    buf_char(out, '.');
    padded_print(out, time.nano, 9);
}

void timestamp_print(Buf *out, Int128 timestamp)
{
    date_print(out, timestamp_days(timestamp));
    print_time(out, floor_modulo(timestamp, NANOS_PER_DAY));
    while (out->data[out->length - 1] == '0')
        out->length--;
    out->length -= out->data[out->length - 1] == '.';
}

void year_month_print(Buf *out, int64_t months)
{
    int size = (int)MIN(wide_abs(months), INT32_MAX);
    buf_format(out, "%s%d-%d", months < 0 ? "-" : "", size / 12, size % 12);
}

void day_time_print(Buf *out, Int128 nanos)
{
    if (nanos < 0)
        buf_char(out, '-');
    buf_int(out, timestamp_days(wide_abs(nanos)));
    print_time(out, floor_modulo(wide_abs(nanos), NANOS_PER_DAY));
}
