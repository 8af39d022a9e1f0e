/* The Julian calendar, counted here in years that start in March, so that a leap day comes last. */
#include "backends/formats/old_time.h"

enum {
    FIRST_GREGORIAN_DAY = -141427,
    JULIAN_MARCH_OF_YEAR_0 = -719470,
    DAYS_IN_4_YEARS = 1461,
    DAYS_IN_5_MONTHS = 153,
    FIRST_DAY_OF_1900 = -25567,
};

int64_t days_from_hybrid(int64_t days)
{
    if (days >= FIRST_GREGORIAN_DAY)
        return days;
    int64_t quarters = 4 * (days - JULIAN_MARCH_OF_YEAR_0) + 3;
    int64_t year = floor_divide(quarters, DAYS_IN_4_YEARS);
    int64_t day = floor_modulo(quarters, DAYS_IN_4_YEARS) / 4;
    int64_t month = (5 * day + 2) / DAYS_IN_5_MONTHS;
    day -= (DAYS_IN_5_MONTHS * month + 2) / 5;
    return days_of_date(year + (month >= 10), (month + 2) % 12 + 1, 1) + day;
}

int64_t days_to_hybrid(int64_t days)
{
    if (days >= FIRST_GREGORIAN_DAY)
        return days;
    Civil date = civil_of_days(days);
    int64_t year = date.year - (date.month < 3), month = (date.month + 9) % 12;
    return JULIAN_MARCH_OF_YEAR_0 + floor_divide((Int128)year * DAYS_IN_4_YEARS, 4) +
           (DAYS_IN_5_MONTHS * month + 2) / 5 + date.day - 1;
}

Int128 timestamp_from_hybrid(Int128 timestamp)
{
    if (timestamp >= timestamp_of_days(FIRST_GREGORIAN_DAY))
        return timestamp;
    int64_t days = timestamp_days(timestamp);
    return timestamp + timestamp_of_days(days_from_hybrid(days) - days);
}

/* Today's offset without daylight saving, in either hemisphere. */
static int32_t standard_offset(const Zone *zone)
{
    int32_t january = zone_offset(zone, timestamp_of_days(days_of_date(2030, 1, 1)));
    int32_t july = zone_offset(zone, timestamp_of_days(days_of_date(2030, 7, 1)));
    return january < july ? january : july;
}

Int128 clock_wall_time(const WriterClock *clock, Int128 instant)
{
    if (clock->zone && clock->is_legacy && instant < timestamp_of_days(FIRST_DAY_OF_1900))
        instant += (Int128)standard_offset(clock->zone) * NANOS_PER_SECOND;
    else if (clock->zone)
        instant = zone_to_local(clock->zone, instant);
    return clock->is_hybrid ? timestamp_from_hybrid(instant) : instant;
}
