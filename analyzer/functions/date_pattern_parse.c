/* Reads dates by Java's patterns. The old dialect forgives nearly everything: it takes any number
 * of digits, lets fields overflow and ignores what follows. The modern one wants the widths that
 * the pattern shows, valid fields, a whole date and nothing after it. */
#include <sys/param.h>
#include <time.h>

#include "analyzer/functions/date_pattern.h"
#include "analyzer/types/decimal.h"

typedef struct Reading {
    Arena *scratch;
    DateStyle style;
    Scanner text;
    int64_t values[128]; /* by letter; 'E' is the weekday from Monday, 'S' the nanoseconds */
    bool seen[128];
} Reading;

static bool record(Reading *reading, char letter, int64_t value)
{
    int at = letter & 0x7F;
    bool conflicts = reading->style.modern && reading->seen[at] && reading->values[at] != value;
    reading->seen[at] = true;
    reading->values[at] = value;
    return !conflicts;
}

static int64_t value_or(const Reading *reading, int letter, int64_t otherwise)
{
    return reading->seen[letter] ? reading->values[letter] : otherwise;
}

static bool is_numeric(const DateField *field, bool modern)
{
    if (!is_letter(field->letter) || strchr("GEazZXxVO", field->letter))
        return false;
    return field->count < 3 || !strchr(modern ? "MLQqec" : "ML", field->letter);
}

static bool read_name(Reading *reading, const DateField *field)
{
    bool month = field->letter == 'M' || field->letter == 'L', modern = reading->style.modern;
    for (int number = 1; number <= (month ? 12 : 7); number++) {
        Str name = month ? month_name(number) : weekday_name(number);
        if (((!modern || field->count == 4) && scan_word(&reading->text, name)) ||
            ((!modern || field->count < 4) && scan_word(&reading->text, str_slice(name, 0, 3))))
            return record(reading, month ? 'M' : 'E', number);
    }
    return false;
}

static bool read_either(Reading *reading, char letter, Str first, Str second)
{
    bool is_second = scan_word(&reading->text, second);
    return (is_second || scan_word(&reading->text, first)) && record(reading, letter, is_second);
}

/* Abbreviations name a fixed offset, and anything else a zone. */
static bool read_zone_name(Reading *reading)
{
    static const struct {
        char name[5];
        int hours;
    } abbreviations[] = {{"PST", -8}, {"PDT", -7}, {"MST", -7}, {"MDT", -6},  {"CST", -6},
                         {"CDT", -5}, {"EST", -5}, {"EDT", -4}, {"ICT", 7},   {"SGT", 8},
                         {"HKT", 8},  {"KST", 9},  {"MSK", 3},  {"AEST", 10}, {"BST", 1},
                         {"CET", 1},  {"CEST", 2}, {"EEST", 3}};
    Scanner *s = &reading->text;
    Str name = {s->at, 0};
    int32_t offset;
    while (is_letter(scan_peek(s)) || scan_peek(s) == '/' || scan_peek(s) == '_')
        s->at++;
    zone_offset_scan(s, &offset);
    name.length = (size_t)(s->at - name.data);
    Buf own = buf_new(reading->scratch);
    zone_print_display_name(&own, reading->style.zone, 0, false);
    if (str_equal_nocase(name, buf_view(&own)) && reading->style.modern)
        return true;
    for (size_t i = 0; i < COUNT_OF(abbreviations); i++)
        if (str_equal_nocase(name, str_from(abbreviations[i].name)))
            return record(reading, 'Z', (int64_t)abbreviations[i].hours * 3600);
    reading->style.zone = zone_find(reading->scratch, name);
    return reading->style.zone;
}

static bool read_zone(Reading *reading, char letter)
{
    int32_t offset = 0;
    Scanner rest = reading->text;
    if (zone_offset_scan(&rest, &offset) || (letter == 'X' && scan_char(&rest, 'Z'))) {
        reading->text = rest;
        return record(reading, 'Z', offset);
    }
    return !strchr(reading->style.modern ? "XxZ" : "X", letter) && read_zone_name(reading);
}

/* How many digits the numeric fields that follow at once need. */
static int digits_reserved(DateFields rest)
{
    int count = 0;
    for (DateField field; date_field_next(&rest, &field) && is_numeric(&field, rest.modern);)
        count += field.count;
    return count;
}

/* Within 80 years before now and 20 after. */
static int64_t old_century(int64_t year)
{
    int64_t first = civil_of_days(time(NULL) / SECONDS_PER_DAY).year - 80;
    return first + floor_modulo(year - first, 100);
}

static bool read_old_number(Reading *reading, const DateField *field, bool abuts)
{
    Scanner *s = &reading->text;
    bool negative = scan_char(s, '-');
    const char *start = s->at;
    int64_t number;
    if (!scan_number(s, 1, abuts ? MIN(field->count - negative, 18) : 18, &number))
        return false;
    number = (int32_t)(negative ? -number : number);
    if (ascii_lower(field->letter) == 'y' && field->count <= 2 && s->at - start == 2 && !negative)
        number = old_century(number);
    if (field->letter == 'S')
        return record(reading, 'S', number * NANOS_PER_MILLI);
    return record(reading,
                  field->letter == 'u'   ? 'E'
                  : field->letter == 'L' ? 'M'
                                         : field->letter,
                  number);
}

static bool read_modern_number(Reading *reading, const DateField *field, int reserved)
{
    Scanner *s = &reading->text;
    char letter = field->letter;
    bool year = strchr("yuY", letter), signed_year = year && field->count != 2;
    bool extended = signed_year && field->count >= 4 && scan_char(s, '+'),
         negative = signed_year && scan_char(s, '-');
    Scanner ahead = *s;
    size_t digits = scan_digits(&ahead).length;
    int available = (int)MIN(digits, 18);
    bool fixed = letter == 'S' || (field->count >= 2 && !extended && !(year && field->count == 3) &&
                                   !(letter == 'D' && field->count == 2));
    int64_t number;
    if (field->count > 18 ||
        !scan_number(s, field->count,
                     fixed ? field->count : MAX(available - reserved, field->count), &number) ||
        number > INT32_MAX)
        return false;
    if (letter == 'S')
        number *= (int64_t)powers_of_ten[9 - field->count];
    if (year && field->count == 2)
        number += 2000;
    if (letter == 'e' || letter == 'c')
        return record(reading, 'E', (number + 5) % 7 + 1);
    return record(reading,
                  letter == 'L'   ? 'M'
                  : letter == 'n' ? 'S'
                                  : letter,
                  negative ? -number : number);
}

static bool read_field(Reading *reading, const DateField *field, DateFields rest)
{
    Scanner *s = &reading->text;
    bool modern = reading->style.modern;
    if (!field->letter)
        return modern ? scan_word(s, field->text) : scan_char(s, field->text.data[0]);
    while (!modern && (scan_peek(s) == ' ' || scan_peek(s) == '\t'))
        s->at++;
    if (is_numeric(field, modern))
        return modern ? read_modern_number(reading, field, digits_reserved(rest))
                      : read_old_number(reading, field, digits_reserved(rest));
    if (field->letter == 'G' || field->letter == 'a')
        return field->letter == 'G' ? read_either(reading, 'G', STR("AD"), STR("BC"))
                                    : read_either(reading, 'a', STR("AM"), STR("PM"));
    return strchr("MLEec", field->letter)
               ? read_name(reading, field)
               : strchr("zZXxVO", field->letter) && read_zone(reading, field->letter);
}

/* Reads to the end of the pattern or of the optional section that it is in, even after a failure.
 */
static bool read_section(Reading *reading, DateFields *fields, int depth)
{
    enum { MAX_DEPTH = 32 };
    bool fits = true;
    for (DateField field; date_field_next(fields, &field) && field.letter != ']';) {
        if (field.letter != '[') {
            fits = fits && read_field(reading, &field, *fields);
            continue;
        }
        Reading attempt = *reading;
        if (depth < MAX_DEPTH && read_section(&attempt, fields, depth + 1))
            *reading = attempt;
    }
    return fits && !fields->invalid;
}

static int64_t year_of(const Reading *reading)
{
    int64_t year = value_or(reading, 'y', 1970);
    return value_or(reading, 'u', value_or(reading, 'G', 0) ? 1 - year : year);
}

static int64_t weekday_in(Week week, int64_t weekday)
{
    return week_start(week, false) + weekday % 7;
}

static Civil time_but_hour(const Reading *reading)
{
    return (Civil){1970,
                   1,
                   1,
                   0,
                   value_or(reading, 'm', 0),
                   value_or(reading, 's', 0),
                   value_or(reading, 'S', 0)};
}

static Int128 resolve_old(const Reading *reading)
{
    const bool *seen = reading->seen;
    Civil time = time_but_hour(reading);
    int64_t twelve = value_or(reading, 'h', 12), day_long = value_or(reading, 'k', 24);
    time.hour = seen['H']   ? reading->values['H']
                : seen['k'] ? (day_long == 24 ? 0 : day_long)
                            : value_or(reading, 'K', twelve == 12 ? 0 : twelve) +
                                  12 * value_or(reading, 'a', 0);
    int64_t days = (reading->style.julian ? days_of_hybrid_date : days_of_date)(
        year_of(reading), seen['D'] ? 1 : value_or(reading, 'M', 1),
        value_or(reading, 'D', value_or(reading, 'd', 1)));
    if (seen['Y'] || seen['w'])
        days = weekday_in(
            (Week){value_or(reading, 'Y', year_of(reading)), (int)value_or(reading, 'w', 1)},
            value_or(reading, 'E', 7));
    return timestamp_of_days(days) + timestamp_of_civil(time);
}

static bool resolve_modern_date(const Reading *reading, int64_t *days)
{
    const bool *seen = reading->seen;
    const int64_t *values = reading->values;
    DateResolution resolution = reading->style.resolution;
    int64_t year = year_of(reading), month = values['M'], day = values['d'];
    if (seen['Y'] && seen['w'] && seen['E']) {
        *days = weekday_in((Week){values['Y'], (int)values['w']}, values['E']);
        return true;
    }
    if (!seen['u'] && (!seen['y'] || (resolution == RESOLVE_STRICT && !seen['G']) ||
                       (resolution != RESOLVE_LENIENT && values['y'] < 1)))
        return false;
    if (!(seen['M'] && seen['d'])) {
        *days = days_of_date(year, 1, values['D']);
        return seen['D'] && (resolution == RESOLVE_LENIENT || civil_of_days(*days).year == year);
    }
    if (resolution != RESOLVE_LENIENT) {
        if (month < 1 || month > 12 || day < 1 ||
            day > (resolution == RESOLVE_SMART ? 31 : days_in_month(year, month)))
            return false;
        day = MIN(day, days_in_month(year, month));
    }
    *days = days_of_date(year, month, day);
    return !seen['E'] || values['E'] == day_of_week(*days);
}

static bool resolve_modern(const Reading *reading, Int128 *local)
{
    const bool *seen = reading->seen;
    int64_t days;
    if (!resolve_modern_date(reading, &days))
        return false;
    *local = timestamp_of_days(days);
    /* An hour of the half day says nothing without AM or PM, nor a second without a minute. */
    bool has_hour = seen['H'] || seen['k'] || (seen['a'] && (seen['h'] || seen['K']));
    bool lenient = reading->style.resolution == RESOLVE_LENIENT;
    if (!lenient && (value_or(reading, 'h', 0) > 12 || value_or(reading, 'K', 0) > 11 ||
                     value_or(reading, 'k', 0) > 24))
        return false;
    if (!has_hour || (seen['s'] && !seen['m']))
        return true;
    Civil time = time_but_hour(reading);
    time.hour = value_or(reading, 'H',
                         seen['k'] ? reading->values['k'] % 24
                                   : value_or(reading, 'K', value_or(reading, 'h', 0) % 12) +
                                         12 * value_or(reading, 'a', 0));
    Int128 nanos = timestamp_of_civil(time);
    *local += nanos;
    bool next_midnight = nanos == NANOS_PER_DAY && reading->style.resolution == RESOLVE_SMART;
    return lenient || (time.minute < 60 && time.second < 60 && (time.hour < 24 || next_midnight));
}

bool date_pattern_parse(Arena *scratch, Str pattern, DateStyle style, Str text, Int128 *instant)
{
    Reading reading = {scratch, style, .text = scanner_on(text)};
    DateFields fields = {.rest = scanner_on(pattern), .modern = style.modern};
    Int128 local;
    if (!read_section(&reading, &fields, 0) || !pattern.length)
        return false;
    if (!style.modern)
        local = resolve_old(&reading);
    else if (!scan_done(&reading.text) || !resolve_modern(&reading, &local))
        return false;
    *instant = reading.seen['Z'] ? local - (Int128)reading.values['Z'] * NANOS_PER_SECOND
                                 : zone_to_instant(reading.style.zone, local);
    return true;
}
