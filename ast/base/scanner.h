/* A cursor for the small readers of types, numbers, dates, escapes and patterns. */
#pragma once

#include "ast/base/utf8.h"

typedef struct Scanner {
    const char *at, *end;
} Scanner;

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static inline char ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

/* A digit's value in any base up to 36; 36 or more for anything else. */
static inline int digit_value(char c)
{
    return is_digit(c) ? c - '0' : is_letter(c) ? ascii_lower(c) - 'a' + 10 : 99;
}

static inline Scanner scanner_on(Str text)
{
    const char *start = text.length ? text.data : "";
    return (Scanner){start, start + text.length};
}

static inline bool scan_done(const Scanner *s)
{
    return s->at == s->end;
}

/* The next byte, or NUL at the end. */
static inline char scan_peek(const Scanner *s)
{
    return scan_done(s) ? '\0' : *s->at;
}

static inline Str scan_rest(const Scanner *s)
{
    return (Str){s->at, (size_t)(s->end - s->at)};
}

static inline bool scan_char(Scanner *s, char c)
{
    if (scan_done(s) || *s->at != c)
        return false;
    s->at++;
    return true;
}

/* Takes these bytes, in any letter case. */
static inline bool scan_word(Scanner *s, Str word)
{
    if (!str_starts_with_nocase(scan_rest(s), word))
        return false;
    s->at += word.length;
    return true;
}

/* Takes an optional sign, and says whether it was a minus. */
static inline bool scan_minus(Scanner *s)
{
    return !scan_char(s, '+') && scan_char(s, '-');
}

static inline Str scan_digits(Scanner *s)
{
    const char *start = s->at;
    while (is_digit(scan_peek(s)))
        s->at++;
    return (Str){start, (size_t)(s->at - start)};
}

/* Takes from `least` to `most` digits, at most 18. */
static inline bool scan_number(Scanner *s, int least, int most, int64_t *number)
{
    int count = 0;
    for (*number = 0; count < most && is_digit(scan_peek(s)); count++)
        *number = *number * 10 + (*s->at++ - '0');
    return count >= least;
}

static inline void scan_spaces(Scanner *s)
{
    while (!scan_done(s) && (unsigned char)*s->at <= ' ')
        s->at++;
}

/* Takes the character, after any spaces. */
static inline bool scan_symbol(Scanner *s, char c)
{
    scan_spaces(s);
    return scan_char(s, c);
}

/* Takes from `least` to `most` digits of a character's code. */
static inline bool scan_code(Scanner *s, int base, int least, int most, uint32_t *code)
{
    int count = 0;
    for (*code = 0; count < most && digit_value(scan_peek(s)) < base; count++)
        *code = *code * (uint32_t)base + (uint32_t)digit_value(*s->at++);
    return count >= least;
}

/* After \u: takes four digits, and a second such escape if the two are a surrogate pair. */
static inline bool scan_utf16_escape(Scanner *s, uint32_t *character)
{
    if (!scan_code(s, 16, 4, 4, character))
        return false;
    Scanner rest = *s;
    uint32_t low;
    if (scan_char(&rest, '\\') && scan_char(&rest, 'u') && scan_code(&rest, 16, 4, 4, &low) &&
        utf16_join(character, low))
        *s = rest;
    return true;
}
