/* Splits date patterns into fields, and writes dates by them. */
#include "analyzer/functions/date_pattern.h"

#include <stdlib.h>
#include <sys/param.h>

#include "analyzer/types/decimal.h"

enum { GREGORIAN_START = -141427, JULIAN_DAYS_BEFORE_1970 = 719470 };

Civil hybrid_date_of_days(int64_t days)
{
    if (days >= GREGORIAN_START)
        return civil_of_days(days);
    /* Any four Julian years match 2000 to 2004, counted from March. */
    int64_t cycle = floor_divide(days + JULIAN_DAYS_BEFORE_1970, 1461);
    Civil date = civil_of_days(days_of_date(2000, 3, 1) +
                               floor_modulo(days + JULIAN_DAYS_BEFORE_1970, 1461));
    date.year += cycle * 4 - 2000;
    return date;
}

int64_t days_of_hybrid_date(int64_t year, int64_t month, int64_t day)
{
    int64_t days = days_of_date(year, month, day), cycle = floor_divide(year * 12 + month - 3, 48);
    if (days >= GREGORIAN_START)
        return days;
    return cycle * 1461 + days_of_date(2000 + year - cycle * 4, month, day) -
           days_of_date(2000, 3, 1) - JULIAN_DAYS_BEFORE_1970;
}

static bool is_valid(const DateField *field, bool modern)
{
    if (!modern)
        return strchr("GyYMLwWDdFEuaHkKhmsSzZX", field->letter) &&
               (field->letter != 'X' || field->count <= 3);
    static const struct {
        const char *letters;
        int longest;
    } limits[] = {{"aWF", 1},         {"dhHkKmswV", 2}, {"D", 3},      {"zO", 4},
                  {"GMLQqEecXxZ", 5}, {"S", 9},         {"uyYAnN", 19}};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (strchr(limits[i].letters, field->letter))
            return field->count <= limits[i].longest;
    return false;
}

bool date_field_next(DateFields *fields, DateField *field)
{
    Scanner *s = &fields->rest;
    while (!str_starts_with(scan_rest(s), STR("''")) && scan_char(s, '\''))
        fields->quoted = !fields->quoted;
    if (scan_done(s)) {
        fields->invalid = fields->quoted;
        return false;
    }
    *field = (DateField){.text = {s->at, 1}};
    char c = *s->at;
    if (!fields->quoted && is_letter(c)) {
        for (field->letter = c; scan_char(s, c);)
            field->count++;
        fields->invalid = !is_valid(field, fields->modern);
        return !fields->invalid;
    }
    s->at += c == '\'' ? 2 : 1;
    if (!fields->quoted && fields->modern) {
        field->letter = c == '[' || c == ']' ? c : '\0';
        fields->invalid = c == '#' || c == '{' || c == '}';
    }
    return !fields->invalid;
}

typedef struct Moment {
    DateStyle style;
    Int128 instant;
    int64_t days, day_of_year;
    Civil civil;
} Moment;

static void print_name(Buf *out, Str name, int count, bool modern)
{
    buf_str(out, count < 4              ? str_slice(name, 0, 3)
                 : modern && count == 5 ? str_slice(name, 0, 1)
                                        : name);
}

static void print_year(Buf *out, int64_t year, int count, bool modern)
{
    if (modern && count >= 4 && year >= powers_of_ten[count])
        buf_char(out, '+');
    padded_print(out, count == 2 ? floor_modulo(year, 100) : year, count);
}

/* As X, XX and XXX have it: +08, +0800, +08:00. */
static void print_offset(Buf *out, int32_t offset, int count, bool modern)
{
    int minutes = abs(offset) / 60;
    buf_format(out, "%c%02d", offset < 0 ? '-' : '+', minutes / 60);
    if (count > 1 || (modern && minutes % 60))
        buf_format(out, "%s%02d", count == 3 || count == 5 ? ":" : "", minutes % 60);
}

static void print_zone(Buf *out, const Moment *moment, char letter, int count)
{
    const Zone *zone = moment->style.zone;
    bool modern = moment->style.modern;
    int32_t offset = zone_offset(zone, moment->instant);
    if (letter == 'z') {
        zone_print_display_name(out, zone, moment->instant, count >= 4);
    } else if (letter == 'V') {
        buf_str(out, zone_name(zone));
    } else if (letter == 'O' || (letter == 'Z' && modern && count == 4)) {
        buf_text(out, "GMT");
        if (offset && count == 1 && offset % 3600 == 0)
            buf_format(out, "%+d", offset / 3600);
        else if (offset)
            print_offset(out, offset, 3, modern);
    } else if (letter == 'Z' && !(modern && count == 5)) {
        print_offset(out, offset, 2, modern);
    } else if (!offset && letter != 'x') {
        buf_char(out, 'Z');
    } else {
        print_offset(out, offset, count, modern);
    }
}

static int64_t field_number(const Moment *moment, char letter)
{
    const Civil *civil = &moment->civil;
    int64_t nano_of_day =
        ((civil->hour * 60 + civil->minute) * 60 + civil->second) * NANOS_PER_SECOND + civil->nano;
    switch (letter) {
    case 'M':
    case 'L':
        return civil->month;
    case 'Q':
    case 'q':
        return (civil->month + 2) / 3;
    case 'w':
        return week_of(moment->days, false).number;
    case 'W':
        return (civil->day - 1 + day_of_week(moment->days - civil->day + 1) % 7) / 7 + 1;
    case 'D':
        return moment->day_of_year;
    case 'd':
        return civil->day;
    case 'F':
        return moment->style.modern ? (civil->day - 1) % 7 + 1 : (civil->day - 1) / 7 + 1;
    case 'u':
        return day_of_week(moment->days);
    case 'e':
    case 'c':
        return day_of_week(moment->days) % 7 + 1;
    case 'H':
        return civil->hour;
    case 'k':
        return (civil->hour + 23) % 24 + 1;
    case 'K':
        return civil->hour % 12;
    case 'h':
        return (civil->hour + 11) % 12 + 1;
    case 'm':
        return civil->minute;
    case 's':
        return civil->second;
    case 'S':
        return civil->nano / NANOS_PER_MILLI;
    case 'A':
        return nano_of_day / NANOS_PER_MILLI;
    case 'n':
        return civil->nano;
    default:
        return nano_of_day;
    }
}

static void print_field(Buf *out, const Moment *moment, char letter, int count)
{
    static const char *const ordinals[] = {"1st", "2nd", "3rd", "4th"};
    const Civil *civil = &moment->civil;
    bool modern = moment->style.modern, common_era = civil->year > 0;
    if (letter == 'y')
        print_year(out, common_era ? civil->year : 1 - civil->year, count, modern);
    else if (letter == 'Y' || (letter == 'u' && modern))
        print_year(out, letter == 'u' ? civil->year : week_of(moment->days, false).year, count,
                   modern);
    else if (letter == 'G' && modern && count == 4)
        buf_text(out, common_era ? "Anno Domini" : "Before Christ");
    else if (letter == 'G')
        buf_str(out, (Str){common_era ? "AD" : "BC", modern && count == 5 ? 1 : 2});
    else if (strchr("ML", letter) && count >= 3)
        print_name(out, month_name(civil->month), count, modern);
    else if (letter == 'E' || (strchr("ec", letter) && count >= 3))
        print_name(out, weekday_name(day_of_week(moment->days)), count, modern);
    else if (strchr("Qq", letter) && count == 3)
        buf_format(out, "Q%d", (int)field_number(moment, letter));
    else if (strchr("Qq", letter) && count == 4)
        buf_format(out, "%s quarter", ordinals[field_number(moment, letter) - 1]);
    else if (letter == 'a')
        buf_text(out, civil->hour < 12 ? "AM" : "PM");
    else if (letter == 'S' && modern)
        padded_print(out, civil->nano / (int64_t)powers_of_ten[9 - count], count);
    else if (strchr("zZXxVO", letter))
        print_zone(out, moment, letter, count);
    else
        padded_print(out, field_number(moment, letter),
                     strchr("Qq", letter) && count == 5 ? 1 : count);
}

bool date_pattern_format(Buf *out, Str pattern, DateStyle style, Int128 instant)
{
    Int128 local = zone_to_local(style.zone, instant);
    Moment moment = {style, instant, timestamp_days(local), 0, civil_of_timestamp(local)};
    if (style.julian) {
        Civil date = hybrid_date_of_days(moment.days);
        moment.civil.year = date.year;
        moment.civil.month = date.month;
        moment.civil.day = date.day;
    }
    moment.day_of_year =
        moment.days + 1 -
        (style.julian ? days_of_hybrid_date : days_of_date)(moment.civil.year, 1, 1);
    DateFields fields = {.rest = scanner_on(pattern), .modern = style.modern};
    for (DateField field; date_field_next(&fields, &field);) {
        if (!field.letter)
            buf_str(out, field.text);
        else if (is_letter(field.letter))
            print_field(out, &moment, field.letter, field.count);
    }
    return !fields.invalid;
}
