/* A zone is a table of the offsets that ICU gives up to the year 2100. UTC and fixed offsets need
 * no ICU. */
#include "analyzer/types/zone.h"

#include <stdlib.h>
#include <time.h>
#include <unicode/ucal.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/types/icu.h"
#include "ast/base/bisect.h"

enum { TABLE_END_YEAR = 2100, MAX_PERIODS = 1024, MAX_NAME = 64, MAX_OFFSET = 18 * 3600 };

typedef struct Period {
    int64_t start; /* in seconds; ignored for the first */
    int32_t offset;
    bool daylight;
} Period;

struct Zone {
    char name[MAX_NAME];
    char display_names[2][2][MAX_NAME]; /* by daylight, and then short or full */
    size_t count;
    Period periods[MAX_PERIODS];
};

bool zone_offset_scan(Scanner *s, int32_t *offset)
{
    int sign = scan_char(s, '+') ? 1 : scan_char(s, '-') ? -1 : 0;
    int64_t hours, minutes = 0, seconds = 0;
    if (!sign || !scan_number(s, 1, 2, &hours))
        return false;
    if ((scan_char(s, ':') || is_digit(scan_peek(s))) && !scan_number(s, 2, 2, &minutes))
        return false;
    if (scan_char(s, ':') && !scan_number(s, 2, 2, &seconds))
        return false;
    *offset = sign * (int32_t)(hours * 3600 + minutes * 60 + seconds);
    return minutes < 60 && seconds < 60 && abs(*offset) <= MAX_OFFSET;
}

static bool load_fixed(Zone *zone, Str name)
{
    Scanner s = scanner_on(name);
    bool named = scan_word(&s, STR("UTC")) || scan_word(&s, STR("GMT")) ||
                 scan_word(&s, STR("UT")) || scan_char(&s, 'Z');
    size_t prefix = name.length - scan_rest(&s).length;
    int32_t offset = 0;
    if (!(named && scan_done(&s)) && !(zone_offset_scan(&s, &offset) && scan_done(&s)))
        return false;
    if (offset) {
        unsigned minutes = (unsigned)abs(offset) / 60;
        char text[] = {offset < 0 ? '-' : '+',
                       (char)('0' + minutes / 600),
                       (char)('0' + minutes / 60 % 10),
                       ':',
                       (char)('0' + minutes % 60 / 10),
                       (char)('0' + minutes % 10),
                       '\0'};
        memcpy(zone->name + prefix, text, sizeof text);
    }
    for (int full = 0; full < 2; full++)
        memcpy(zone->display_names[0][full], zone->name, MAX_NAME);
    zone->periods[zone->count++] = (Period){.offset = offset};
    return true;
}

static void narrow(char *out, const UChar *text, int32_t length)
{
    for (int32_t i = 0; i < length && i < MAX_NAME - 1; i++)
        out[i] = (char)(text[i] < 0x80 ? text[i] : '?');
}

static void load_periods(Zone *zone, UCalendar *calendar, UErrorCode *status)
{
    __typeof__(ucal_get) *get = ICU_I18N(ucal_get);
    __typeof__(ucal_setMillis) *set = ICU_I18N(ucal_setMillis);
    __typeof__(ucal_getTimeZoneTransitionDate) *next = ICU_I18N(ucal_getTimeZoneTransitionDate);
    UDate at = (UDate)days_of_date(1700, 1, 1) * SECONDS_PER_DAY * 1000;
    UDate end = (UDate)days_of_date(TABLE_END_YEAR + 1, 1, 1) * SECONDS_PER_DAY * 1000;
    do {
        set(calendar, at, status);
        int32_t saving = get(calendar, UCAL_DST_OFFSET, status);
        int32_t offset = (get(calendar, UCAL_ZONE_OFFSET, status) + saving) / 1000;
        zone->periods[zone->count++] = (Period){(int64_t)(at / 1000), offset, saving != 0};
    } while (zone->count < MAX_PERIODS && next(calendar, UCAL_TZ_TRANSITION_NEXT, &at, status) &&
             at < end);
}

static void load_display_names(Zone *zone, UCalendar *calendar)
{
    static const UCalendarDisplayNameType kinds[2][2] = {{UCAL_SHORT_STANDARD, UCAL_STANDARD},
                                                         {UCAL_SHORT_DST, UCAL_DST}};
    for (int i = 0; i < 4; i++) {
        UErrorCode status = U_ZERO_ERROR;
        UChar text[MAX_NAME];
        int32_t length = ICU_I18N(ucal_getTimeZoneDisplayName)(calendar, kinds[i / 2][i % 2],
                                                               "en_US", text, MAX_NAME, &status);
        if (U_SUCCESS(status))
            narrow(zone->display_names[i / 2][i % 2], text, length);
    }
}

static bool load_named(Zone *zone, Str name, bool with_names)
{
    UChar id[MAX_NAME], canonical[MAX_NAME];
    UErrorCode status = U_ZERO_ERROR;
    UBool known = false;
    for (size_t i = 0; i < name.length; i++)
        id[i] = (unsigned char)name.data[i];
    if (!ICU_I18N(ucal_open))
        return false;
    ICU_I18N(ucal_getCanonicalTimeZoneID)
    (id, (int32_t)name.length, canonical, MAX_NAME, &known, &status);
    if (!known)
        return false;
    UCalendar *calendar =
        ICU_I18N(ucal_open)(id, (int32_t)name.length, "en_US", UCAL_GREGORIAN, &status);
    if (U_FAILURE(status))
        return false;
    if (with_names)
        load_display_names(zone, calendar);
    else
        load_periods(zone, calendar, &status);
    ICU_I18N(ucal_close)(calendar);
    return U_SUCCESS(status);
}

static bool load(Zone *zone, Str name)
{
    if (!name.length || name.length >= MAX_NAME)
        return false;
    memset(zone, 0, offsetof(Zone, periods));
    memcpy(zone->name, name.data, name.length);
    return load_fixed(zone, name) || load_named(zone, name, false);
}

const Zone *zone_find(Arena *arena, Str name)
{
    Zone zone;
    if (!load(&zone, name))
        return NULL;
    return arena_copy(arena, &zone, offsetof(Zone, periods) + zone.count * sizeof(Period));
}

static const Zone *zone_of_machine(Arena *arena)
{
    time_t winter = 0, summer = 1720000000;
    struct tm first, second;
    if (!localtime_r(&winter, &first) || !localtime_r(&summer, &second) ||
        (!first.tm_gmtoff && !second.tm_gmtoff) || !ICU_I18N(ucal_getDefaultTimeZone))
        return NULL;
    UChar id[MAX_NAME];
    char name[MAX_NAME] = {0};
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = ICU_I18N(ucal_getDefaultTimeZone)(id, MAX_NAME, &status);
    narrow(name, id, U_SUCCESS(status) ? length : 0);
    return zone_find(arena, str_from(name));
}

const Zone *zone_of_session(Arena *arena, const struct Settings *settings, HiveVersions version)
{
    Ctx view = {.settings = (struct Settings *)settings, .version = version};
    Str name = str_trim(setting_text(&view, SETTING_HIVE_LOCAL_TIME_ZONE));
    if (!name.length || str_equal_nocase(name, STR("local")))
        return zone_of_machine(arena);
    return zone_find(arena, name);
}

Str zone_name(const Zone *zone)
{
    return zone ? str_from(zone->name) : STR("UTC");
}

/* Past the table, the rules repeat in any year that has the same calendar. */
static int64_t within_table(int64_t seconds)
{
    if (seconds < (TABLE_END_YEAR - 1970) * SECONDS_PER_DAY * 365)
        return seconds;
    int64_t year = civil_of_days(seconds / SECONDS_PER_DAY).year, twin = TABLE_END_YEAR - 1;
    int64_t march = days_of_date(year, 3, 1);
    while ((march - days_of_date(twin, 3, 1)) % 7)
        twin--;
    return seconds - (march - days_of_date(twin, 3, 1)) * SECONDS_PER_DAY;
}

static const Period *period_at(const Zone *zone, Int128 instant)
{
    int64_t seconds = within_table(timestamp_seconds(instant));
    return &zone->periods[BISECT(i, 1, zone->count, zone->periods[i].start <= seconds) - 1];
}

int32_t zone_offset(const Zone *zone, Int128 instant)
{
    return zone ? period_at(zone, instant)->offset : 0;
}

/* ICU abbreviates only American names, and gives the others as offsets. Most are the initials of
 * the full name. */
static void print_abbreviation(Buf *out, const char *full)
{
    static const char *const irregular[][2] = {{"Central European Standard", "CET"},
                                               {"Eastern European Standard", "EET"},
                                               {"Western European Standard", "WET"},
                                               {"West Africa Standard", "WAT"},
                                               {"Moscow Standard", "MSK"},
                                               {"Indochina", "ICT"},
                                               {"Singapore", "SGT"},
                                               {"Hong Kong Standard", "HKT"},
                                               {"Taipei Standard", "CST"},
                                               {"Pakistan Standard", "PKT"},
                                               {"Western Indonesia", "WIB"},
                                               {"Malaysia", "MYT"},
                                               {"Brasilia Standard", "BRT"},
                                               {"Argentina Standard", "ART"}};
    for (size_t i = 0; i < COUNT_OF(irregular); i++) {
        if (str_starts_with(str_from(full), str_from(irregular[i][0]))) {
            buf_text(out, irregular[i][1]);
            return;
        }
    }
    for (const char *at = full; *at; at++)
        if (at == full || at[-1] == ' ')
            buf_char(out, *at);
}

void zone_print_display_name(Buf *out, const Zone *zone, Int128 instant, bool full)
{
    if (str_equal(zone_name(zone), STR("UTC"))) {
        buf_text(out, full ? "Coordinated Universal Time" : "UTC");
        return;
    }
    Zone named;
    memcpy(&named, zone, offsetof(Zone, periods));
    if (!zone->display_names[0][0][0])
        load_named(&named, zone_name(zone), true);
    bool daylight = period_at(zone, instant)->daylight;
    const char *brief = named.display_names[daylight][0], *whole = named.display_names[daylight][1];
    if (!full && strpbrk(brief, "+-") && strchr(whole, ' '))
        print_abbreviation(out, whole);
    else
        buf_text(out, full ? whole : brief);
}

Int128 zone_to_instant(const Zone *zone, Int128 local)
{
    int32_t before = zone_offset(zone, local - NANOS_PER_DAY);
    int32_t after = zone_offset(zone, local + NANOS_PER_DAY);
    Int128 early = local - (Int128)before * NANOS_PER_SECOND;
    Int128 late = local - (Int128)after * NANOS_PER_SECOND;
    if (before == after || zone_offset(zone, early) == before)
        return early;
    return zone_offset(zone, late) == after ? late : early;
}

bool zoned_timestamp_parse(Str text, const Zone *zone, Int128 *instant)
{
    Scanner s = scanner_on(str_trim(text));
    Zone own;
    Int128 local;
    if (!timestamp_scan(&s, HIVE_4, &local))
        return false;
    scan_spaces(&s);
    if (!scan_done(&s) && !str_equal(scan_rest(&s), zone_name(zone))) {
        if (!load(&own, scan_rest(&s)))
            return false;
        zone = &own;
    }
    *instant = zone_to_instant(zone, local);
    return true;
}

void zoned_timestamp_print(Buf *out, Int128 instant, const Zone *zone)
{
    timestamp_print(out, zone_to_local(zone, instant));
    buf_text(out, instant % NANOS_PER_SECOND ? " " : ".0 ");
    buf_str(out, zone_name(zone));
}
