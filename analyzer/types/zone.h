/* Time zones. A Zone is immutable, so threads may share it. Everywhere, NULL stands for UTC. */
#pragma once

#include "analyzer/types/calendar.h"
#include "ast/base/ctx.h"

typedef struct Zone Zone;

/* "Asia/Shanghai", "PST", "GMT+8" or "-03:30"; NULL if there is no such zone. */
const Zone *zone_find(Arena *arena, Str name);
/* That of hive.local.time.zone, or else the machine's. */
const Zone *zone_of_session(Arena *arena, const struct Settings *settings, HiveVersions version);

Str zone_name(const Zone *zone);
/* Seconds east of UTC at an instant. */
int32_t zone_offset(const Zone *zone, Int128 instant);
/* "PDT" or "Pacific Daylight Time". */
void zone_print_display_name(Buf *out, const Zone *zone, Int128 instant, bool full);

static inline Int128 zone_to_local(const Zone *zone, Int128 instant)
{
    return instant + (Int128)zone_offset(zone, instant) * NANOS_PER_SECOND;
}

/* A time that the clocks skipped moves forward; one that they showed twice is the earlier. */
Int128 zone_to_instant(const Zone *zone, Int128 local);

/* Takes "+8", "-0330" or "+05:30:15", as seconds. */
bool zone_offset_scan(Scanner *s, int32_t *offset);
/* A timestamp, perhaps followed by its own zone, as an instant. */
bool zoned_timestamp_parse(Str text, const Zone *zone, Int128 *instant);
/* "2024-01-31 12:00:00.0 US/Pacific" */
void zoned_timestamp_print(Buf *out, Int128 instant, const Zone *zone);
