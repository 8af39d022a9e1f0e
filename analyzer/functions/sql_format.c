/* A format is split into tokens once, when the cast is resolved. */
#include "analyzer/functions/sql_format.h"

#include <sys/param.h>
#include <time.h>

#include "analyzer/functions/kernel.h"
#include "analyzer/types/calendar.h"
#include "analyzer/types/decimal.h"

typedef enum {
    YEAR,
    MONTH,
    DAY,
    DAY_OF_YEAR,
    HOUR_12,
    HOUR_24,
    MINUTE,
    SECOND,
    SECOND_OF_DAY,
    FRACTION,
    HALF_DAY,
    ISO_YEAR,
    ISO_WEEK,
    ISO_WEEKDAY,
    ZONE_HOUR,
    ZONE_MINUTE,
    /* These can only be written. */
    WEEKDAY,
    QUARTER,
    WEEK_OF_YEAR,
    WEEK_OF_MONTH,
    UNIT_COUNT,
    SEPARATOR = UNIT_COUNT,
    TEXT,
} Unit;

typedef struct Token {
    Unit unit;
    int width; /* digits, or the letters of a name */
    bool named, unpadded;
    Str text; /* as written */
} Token;

typedef struct Format {
    VEC(Token) tokens;
    bool exact;
} Format;

static bool is_separator(char c)
{
    return c && strchr("-./,';: ", c);
}

static Str take_separators(Scanner *s)
{
    const char *start = s->at;
    while (is_separator(scan_peek(s)))
        s->at++;
    return (Str){start, (size_t)(s->at - start)};
}

static bool take_quoted(Arena *arena, Scanner *s, Token *token)
{
    Buf text = buf_new(arena);
    while (!scan_done(s) && *s->at != '"') {
        s->at += str_starts_with(scan_rest(s), STR("\\\""));
        buf_char(&text, *s->at++);
    }
    *token = (Token){TEXT, .text = buf_view(&text)};
    return scan_char(s, '"');
}

static bool take_token(Arena *arena, Scanner *s, Token *token)
{
    /* A longer spelling comes before its prefixes. */
    static const struct {
        char spelling[8];
        Unit unit;
        int width;
        bool named;
    } known[] = {
        {"yyyy", YEAR, 4, false},
        {"yyy", YEAR, 3, false},
        {"yy", YEAR, 2, false},
        {"y", YEAR, 1, false},
        {"rrrr", YEAR, 4, false},
        {"rr", YEAR, 2, false},
        {"month", MONTH, 9, true},
        {"mon", MONTH, 3, true},
        {"mm", MONTH, 2, false},
        {"mi", MINUTE, 2, false},
        {"ddd", DAY_OF_YEAR, 3, false},
        {"dd", DAY, 2, false},
        {"day", ISO_WEEKDAY, 9, true},
        {"dy", ISO_WEEKDAY, 3, true},
        {"d", WEEKDAY, 1, false},
        {"hh24", HOUR_24, 2, false},
        {"hh12", HOUR_12, 2, false},
        {"hh", HOUR_12, 2, false},
        {"sssss", SECOND_OF_DAY, 5, false},
        {"ss", SECOND, 2, false},
        {"ff", FRACTION, 9, false},
        {"a.m.", HALF_DAY, 4, false},
        {"p.m.", HALF_DAY, 4, false},
        {"am", HALF_DAY, 2, false},
        {"pm", HALF_DAY, 2, false},
        {"q", QUARTER, 1, false},
        {"ww", WEEK_OF_YEAR, 2, false},
        {"w", WEEK_OF_MONTH, 1, false},
        {"iyyy", ISO_YEAR, 4, false},
        {"iyy", ISO_YEAR, 3, false},
        {"iy", ISO_YEAR, 2, false},
        {"iw", ISO_WEEK, 2, false},
        {"id", ISO_WEEKDAY, 2, false},
        {"i", ISO_YEAR, 1, false},
        {"tzh", ZONE_HOUR, 2, false},
        {"tzm", ZONE_MINUTE, 2, false},
    };
    const char *start = s->at;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (!scan_word(s, str_from(known[i].spelling)))
            continue;
        *token = (Token){known[i].unit, known[i].width, .named = known[i].named};
        if (token->unit == FRACTION && scan_peek(s) > '0' && scan_peek(s) <= '9')
            token->width = *s->at++ - '0';
        token->text = str_copy(arena, (Str){start, (size_t)(s->at - start)});
        return true;
    }
    if (scan_char(s, '"'))
        return take_quoted(arena, s, token);
    if (scan_word(s, STR("t")) || scan_word(s, STR("z")))
        *token = (Token){TEXT, .text = ascii_lower(*start) == 't' ? STR("T") : STR("Z")};
    else
        *token = (Token){SEPARATOR, .text = str_copy(arena, take_separators(s))};
    return token->text.length;
}

/* Returns NULL, or what is wrong. */
static const char *read_format(Arena *arena, Str text, Format *format)
{
    Scanner s = scanner_on(text);
    while (!scan_done(&s)) {
        Token token;
        if (scan_word(&s, STR("fx"))) {
            format->exact = true;
            continue;
        }
        bool unpadded = scan_word(&s, STR("fm"));
        Str rest = scan_rest(&s);
        if (!take_token(arena, &s, &token))
            return str_format(arena, "it makes no sense from `%.*s` on", STR_ARG(rest)).data;
        if (unpadded && token.unit >= UNIT_COUNT)
            return "FM must come just before a field";
        token.unpadded = unpadded;
        vec_push(arena, &format->tokens, token);
    }
    return text.length ? NULL : "it is empty";
}

static const char *check_for_reading(const int *uses)
{
    bool iso = uses[ISO_YEAR] || uses[ISO_WEEK] || uses[ISO_WEEKDAY],
         month_or_day = uses[MONTH] || uses[DAY];
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        if (uses[unit] > (unit < WEEKDAY))
            return unit < WEEKDAY ? "it has a field twice"
                                  : "D, Q, W and WW can be written but not read";
    if (iso ? !(uses[ISO_YEAR] && uses[ISO_WEEK] && uses[ISO_WEEKDAY])
            : !uses[YEAR] || !((uses[MONTH] && uses[DAY]) || uses[DAY_OF_YEAR]))
        return "it does not give a whole date";
    if (iso ? uses[YEAR] || month_or_day || uses[DAY_OF_YEAR] : month_or_day && uses[DAY_OF_YEAR])
        return "it gives the date in two ways";
    bool half = uses[HOUR_12] || uses[HALF_DAY];
    if ((uses[HOUR_24] && half) ||
        (uses[SECOND_OF_DAY] && (half || uses[HOUR_24] || uses[MINUTE] || uses[SECOND])))
        return "it gives the time in two ways";
    return uses[ZONE_MINUTE] && !uses[ZONE_HOUR] ? "TZM needs TZH" : NULL;
}

static const char *check_format(const Format *format, bool reads)
{
    int uses[TEXT + 1] = {0};
    VEC_FOREACH (token, format->tokens)
        uses[token->unit]++;
    if (reads)
        return check_for_reading(uses);
    return uses[ZONE_HOUR] || uses[ZONE_MINUTE] ? "a date or timestamp has no zone to write" : NULL;
}

static void split_time(Int128 time, int64_t *fields)
{
    Civil civil = civil_of_timestamp(time);
    int64_t days = timestamp_days(time), day_of_year = days - days_of_date(civil.year, 1, 0);
    Week week = week_of(days, true);
    const int64_t all[UNIT_COUNT] = {[YEAR] = civil.year,
                                     [MONTH] = civil.month,
                                     [DAY] = civil.day,
                                     [DAY_OF_YEAR] = day_of_year,
                                     [HOUR_12] = (civil.hour + 11) % 12 + 1,
                                     [HOUR_24] = civil.hour,
                                     [MINUTE] = civil.minute,
                                     [SECOND] = civil.second,
                                     [SECOND_OF_DAY] =
                                         floor_modulo(time, NANOS_PER_DAY) / NANOS_PER_SECOND,
                                     [FRACTION] = civil.nano,
                                     [HALF_DAY] = civil.hour / 12,
                                     [ISO_YEAR] = week.year,
                                     [ISO_WEEK] = week.number,
                                     [ISO_WEEKDAY] = day_of_week(days),
                                     [WEEKDAY] = day_of_week(days) % 7 + 1,
                                     [QUARTER] = (civil.month + 2) / 3,
                                     [WEEK_OF_YEAR] = (day_of_year + 6) / 7,
                                     [WEEK_OF_MONTH] = (civil.day + 6) / 7};
    memcpy(fields, all, sizeof all);
}

static Str name_of(const Token *token, int64_t number)
{
    if (token->unit == HALF_DAY)
        return token->width == 2 ? (number ? STR("PM") : STR("AM"))
               : number          ? STR("P.M.")
                                 : STR("A.M.");
    Str name = token->unit == MONTH ? month_name(number) : weekday_name((int)number);
    return str_slice(name, 0, MIN(name.length, (size_t)token->width));
}

/* In the letter case of the token. */
static void write_name(Buf *out, const Token *token, Str name)
{
    const char *model = token->text.data;
    bool small = model[0] == ascii_lower(model[0]),
         capitals = token->unit == HALF_DAY || model[1] != ascii_lower(model[1]);
    for (size_t i = 0; i < name.length; i++)
        buf_char(out, small      ? ascii_lower(name.data[i])
                      : capitals ? ascii_upper(name.data[i])
                                 : name.data[i]);
    buf_repeat(out, ' ', token->unpadded ? 0 : (size_t)token->width - name.length);
}

static void write_field(Buf *out, const Token *token, int64_t number)
{
    if (token->named || token->unit == HALF_DAY) {
        write_name(out, token, name_of(token, number));
    } else if (token->unit != FRACTION) {
        padded_print(out, number % (int64_t)powers_of_ten[token->width],
                     token->unpadded ? 1 : token->width);
    } else {
        size_t start = out->length;
        padded_print(out, number / (int64_t)powers_of_ten[9 - token->width], token->width);
        while (token->text.length == 2 && out->length > start + 1 &&
               out->data[out->length - 1] == '0')
            out->length--;
    }
}

KERNEL(write_formatted)
{
    const Format *format = site->call->data;
    int64_t fields[UNIT_COUNT];
    Buf out = result_buffer(site);
    split_time(site->call->params[0]->kind == TYPE_DATE ? timestamp_of_days(args[0].integer)
                                                        : args[0].wide,
               fields);
    VEC_FOREACH (token, format->tokens) {
        if (token->unit >= UNIT_COUNT)
            buf_str(&out, token->text);
        else
            write_field(&out, token, fields[token->unit]);
    }
    return value_parse(site->call->type, buf_view(&out), NULL);
}

/* The digits that a year lacks are the current year's. RR takes the nearer century. */
static int64_t complete_year(const Token *token, int64_t year, int digits, int64_t current)
{
    int64_t whole = current - current % (int64_t)powers_of_ten[digits] + year;
    if (ascii_lower(token->text.data[0]) == 'r' && digits == 2)
        whole += 100 * ((current % 100 >= 50) - (year >= 50));
    return whole;
}

static bool read_name(Scanner *s, const Token *token, bool exact, int64_t *number)
{
    Token other = {HALF_DAY, .width = 6 - token->width};
    bool half = token->unit == HALF_DAY;
    for (*number = !half; *number <= (half ? 1 : token->unit == MONTH ? 12 : 7); ++*number)
        if (scan_word(s, name_of(token, *number)) ||
            (half && !exact && scan_word(s, name_of(&other, *number))))
            return true;
    return false;
}

static bool read_token(Scanner *s, const Token *token, bool exact, int64_t this_year,
                       int64_t *fields)
{
    if (token->unit == TEXT || (token->unit == SEPARATOR && exact))
        return scan_word(s, token->text);
    if (token->unit == SEPARATOR)
        return take_separators(s).length;
    int64_t *number = &fields[token->unit];
    if (token->named || token->unit == HALF_DAY)
        return read_name(s, token, exact, number);
    if (token->unit == ZONE_HOUR)
        scan_minus(s);
    const char *start = s->at;
    bool any_width = !exact || token->unpadded || str_equal_nocase(token->text, STR("ff"));
    if (!scan_number(s, any_width ? 1 : token->width, token->width, number))
        return false;
    int digits = (int)(s->at - start);
    if (token->unit == FRACTION)
        *number *= (int64_t)powers_of_ten[9 - digits];
    if (token->unit == YEAR || token->unit == ISO_YEAR)
        *number = complete_year(token, *number, digits, this_year);
    return true;
}

static Int128 join_time(const int64_t *fields)
{
    int64_t days =
        fields[ISO_WEEK] >= 0 ? week_start((Week){fields[ISO_YEAR], (int)fields[ISO_WEEK]}, true) +
                                    fields[ISO_WEEKDAY] - 1
        : fields[DAY_OF_YEAR] >= 0 ? days_of_date(fields[YEAR], 1, fields[DAY_OF_YEAR])
                                   : days_of_date(fields[YEAR], fields[MONTH], fields[DAY]);
    int64_t hour =
        MAX(fields[HOUR_24], 0) + MAX(fields[HOUR_12], 0) % 12 + 12 * MAX(fields[HALF_DAY], 0);
    int64_t seconds = hour * 3600 + MAX(fields[MINUTE], 0) * 60 + MAX(fields[SECOND], 0) +
                      MAX(fields[SECOND_OF_DAY], 0);
    return timestamp_of_days(days) + seconds * NANOS_PER_SECOND + MAX(fields[FRACTION], 0);
}

KERNEL(read_formatted)
{
    const Format *format = site->call->data;
    Scanner s = scanner_on(str_trim(args[0].string));
    int64_t fields[UNIT_COUNT], check[UNIT_COUNT];
    int64_t this_year = civil_of_days(site->eval->now ? timestamp_days(site->eval->now)
                                                      : time(NULL) / SECONDS_PER_DAY)
                            .year;
    memset(fields, -1, sizeof fields);
    VEC_FOREACH (token, format->tokens)
        if (!read_token(&s, token, format->exact, this_year, fields))
            return NULL_VALUE;
    /* A field that was out of range comes back changed. */
    Int128 time = join_time(fields);
    split_time(time, check);
    for (int unit = 0; unit < ZONE_HOUR; unit++)
        if (fields[unit] >= 0 && fields[unit] != check[unit])
            return NULL_VALUE;
    if (!scan_done(&s) || fields[ZONE_HOUR] > 15 || fields[ZONE_MINUTE] > 59)
        return NULL_VALUE;
    return site->call->type->kind == TYPE_DATE ? value_integer(timestamp_days(time))
                                               : value_wide(time);
}

static bool is_plain_time(const Type *type)
{
    return type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP;
}

bool bind_formatted_cast(Resolver *r, const Type *to, Str format)
{
    const Type *from = arg_type(r, 0);
    bool reads = is_plain_time(to);
    if (!(reads || type_is_text(to)) ||
        (from->kind > TYPE_VOID && !(reads ? type_is_text(from) : is_plain_time(from))))
        return refuse(
            r, DIAG_WRONG_ARGUMENTS, WHOLE_CALL,
            "FORMAT is for casts between a string and a date or timestamp, not from %s to %s",
            arg_type_name(r, 0), type_name(r->cx->arena, to));
    Format *tokens = NEW(r->cx, Format);
    const char *problem = read_format(r->cx->arena, format, tokens);
    problem = problem ? problem : check_format(tokens, reads);
    if (problem)
        return refuse(r, DIAG_CALL_REFUSED, WHOLE_CALL, "`%.*s` is not a valid format: %s",
                      STR_ARG(format), problem);
    r->call->data = tokens;
    r->call->scalar = reads ? read_formatted : write_formatted;
    return returns(r, to);
}
