/* Dates and timestamps as Java once stored them: in a calendar that is Julian before 15 October
 * 1582, and as instants that mean a time on the clocks of the writer's zone. */
#pragma once

#include "analyzer/types/zone.h"

/* The same year, month and day in the other calendar. */
int64_t days_from_hybrid(int64_t days);
int64_t days_to_hybrid(int64_t days);
Int128 timestamp_from_hybrid(Int128 timestamp);

typedef struct WriterClock {
    const Zone *zone; /* NULL: UTC */
    bool is_hybrid;
    bool is_legacy; /* as java.util.TimeZone, which knows no local mean time before 1900 */
} WriterClock;

/* What the writer's clock showed at the instant. */
Int128 clock_wall_time(const WriterClock *clock, Int128 instant);

static inline int64_t clock_date(const WriterClock *clock, int32_t days)
{
    return clock->is_hybrid ? days_from_hybrid(days) : days;
}
