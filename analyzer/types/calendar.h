/* The proleptic Gregorian calendar, and dates, timestamps and intervals as text. */
#pragma once

#include "analyzer/types/value.h"
#include "ast/base/scanner.h"
#include "ast/base/version.h"

#define NANOS_PER_MILLI INT64_C(1000000)
#define NANOS_PER_SECOND INT64_C(1000000000)
#define SECONDS_PER_DAY INT64_C(86400)
#define NANOS_PER_DAY (SECONDS_PER_DAY * NANOS_PER_SECOND)

/* Fields beyond their range carry over when a Civil is read: month 13 is the next January. */
typedef struct Civil {
    int64_t year, month, day, hour, minute, second, nano;
} Civil;

/* The divisor is positive. */
static inline int64_t floor_divide(Int128 number, int64_t divisor)
{
    int64_t narrow = (int64_t)number;
    if (narrow == number)
        return narrow / divisor - (narrow % divisor < 0);
    return (int64_t)(number / divisor - (number % divisor < 0));
}

static inline int64_t floor_modulo(Int128 number, int64_t divisor)
{
    return (int64_t)(number - (Int128)floor_divide(number, divisor) * divisor);
}

static inline Int128 timestamp_of_days(int64_t days)
{
    return (Int128)days * NANOS_PER_DAY;
}

static inline int64_t timestamp_days(Int128 timestamp)
{
    return floor_divide(timestamp, NANOS_PER_DAY);
}

static inline int64_t timestamp_seconds(Int128 timestamp)
{
    return floor_divide(timestamp, NANOS_PER_SECOND);
}

/* Java's timestamps end with the year 999,999,999. */
static inline bool timestamp_is_valid(Int128 timestamp)
{
    Int128 limit = timestamp_of_days(INT64_C(365241780471));
    return timestamp > -limit && timestamp < limit;
}

/* Monday is 1 and Sunday 7. */
static inline int day_of_week(int64_t days)
{
    return (int)floor_modulo(days + 3, 7) + 1;
}

int64_t days_of_date(int64_t year, int64_t month, int64_t day);
int days_in_month(int64_t year, int64_t month);
Civil civil_of_days(int64_t days);
Civil civil_of_timestamp(Int128 timestamp);
Int128 timestamp_of_civil(Civil civil);
/* The same time of day; the day of the month stops at that month's last. */
Int128 timestamp_add_months(Int128 timestamp, int64_t months);

typedef struct Week {
    int64_t year;
    int number;
} Week;
/* ISO weeks start on Monday, and the first has the year's first Thursday. American weeks start on
 * Sunday, and the first has January 1. */
Week week_of(int64_t days, bool iso);
int64_t week_start(Week week, bool iso);

/* In English. Both count from 1. */
Str month_name(int64_t month);
Str weekday_name(int weekday);

/* Takes "2024-1-31". How a day past the month's end fares depends on the version. */
bool date_scan(Scanner *s, HiveVersions version, int64_t *days);
/* Takes a date, and a time of day if a well-formed one follows. */
bool timestamp_scan(Scanner *s, HiveVersions version, Int128 *timestamp);
/* A whole text with a time of day, and perhaps spaces around. */
bool timestamp_parse(Str text, HiveVersions version, Int128 *timestamp);
/* "1-2" and "1 02:03:04.5", with an optional sign. */
bool year_month_parse(Str text, int64_t *months);
bool day_time_parse(Str text, Int128 *nanos);

/* With zeros in front up to the width. */
void padded_print(Buf *out, int64_t number, int width);
void date_print(Buf *out, int64_t days);
void timestamp_print(Buf *out, Int128 timestamp);
void year_month_print(Buf *out, int64_t months);
void day_time_print(Buf *out, Int128 nanos);
