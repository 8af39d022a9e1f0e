/* Translates Java's regular expressions for PCRE2. They differ in some escapes, in the names of
 * properties, and in character classes, which Java can nest and intersect:
 *
 *   [a-z&&[^aeiou]]  =>  (?:(?=[a-z])[^aeiou]) */
#include "analyzer/functions/regex.h"
#include "ast/base/scanner.h"
#include "ast/base/utf8.h"

enum { MAX_CLASS_DEPTH = 100 };

/* The members of a class, by Java's name for it. */
static const char *property_members(Str name)
{
    static const char *const properties[][2] = {
        {"Lower", "a-z"},
        {"Upper", "A-Z"},
        {"ASCII", "[:ascii:]"},
        {"Alpha", "[:alpha:]"},
        {"Digit", "0-9"},
        {"Alnum", "[:alnum:]"},
        {"Punct", "[:punct:]"},
        {"Graph", "[:graph:]"},
        {"Print", "[:print:]"},
        {"Blank", "[:blank:]"},
        {"Cntrl", "[:cntrl:]"},
        {"XDigit", "[:xdigit:]"},
        {"Space", "[:space:]"},
        {"javaLowerCase", "\\p{Ll}"},
        {"javaUpperCase", "\\p{Lu}"},
        {"javaLetter", "\\p{L}"},
        {"javaDigit", "\\p{Nd}"},
        {"javaLetterOrDigit", "\\p{L}\\p{Nd}"},
        {"javaWhitespace", "\\s\\x1C-\\x1F\\p{Z}"},
        {"IsLetter", "\\p{L}"},
        {"IsDigit", "\\p{Nd}"},
        {"IsPunctuation", "\\p{P}"},
        {"IsControl", "\\p{Cc}"},
        {"InBasicLatin", "[:ascii:]"},
        {"InLatin-1Supplement", "\\x80-\\xFF"},
        {"InGreek", "\\x{370}-\\x{3FF}"},
        {"InCyrillic", "\\x{400}-\\x{4FF}"},
        {"InHebrew", "\\x{590}-\\x{5FF}"},
        {"InArabic", "\\x{600}-\\x{6FF}"},
        {"InThai", "\\x{E00}-\\x{E7F}"},
        {"InHiragana", "\\x{3040}-\\x{309F}"},
        {"InKatakana", "\\x{30A0}-\\x{30FF}"},
        {"InCJKUnifiedIdeographs", "\\x{4E00}-\\x{9FFF}"},
        {"InHangulSyllables", "\\x{AC00}-\\x{D7AF}"},
        {"InCombiningDiacriticalMarks", "\\x{300}-\\x{36F}"},
    };
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (str_equal(name, str_from(properties[i][0])))
            return properties[i][1];
    return NULL;
}

/* Writes a whole class. */
static void translate_property(Buf *out, Scanner *s, bool negated)
{
    Str name = {s->at, !scan_done(s)};
    const char *close = scan_peek(s) == '{' ? memchr(s->at, '}', scan_rest(s).length) : NULL;
    if (close)
        name = (Str){s->at + 1, (size_t)(close - s->at - 1)};
    s->at = close ? close + 1 : s->at + name.length;
    const char *members = property_members(name);
    if (members) {
        buf_format(out, "[%s%s]", negated ? "^" : "", members);
        return;
    }
    const char *equals = name.length ? memchr(name.data, '=', name.length) : NULL;
    size_t prefix = equals                             ? (size_t)(equals - name.data) + 1
                    : str_starts_with(name, STR("Is")) ? 2
                                                       : 0;
    buf_format(out, "\\%c{%.*s}", negated ? 'P' : 'p',
               STR_ARG(str_slice(name, prefix, name.length)));
}

static const char *translate_code_point(Buf *out, Scanner *s, bool in_class)
{
    uint32_t code;
    if (!scan_utf16_escape(s, &code))
        return "\\u needs four hexadecimal digits";
    /* No text holds half of a surrogate pair: as the end of a range, it stands for its neighbour.
     */
    if (is_surrogate(code))
        code = in_class && scan_peek(s) != '-' ? 0xE000 : 0xD7FF;
    buf_format(out, "\\x{%X}", code);
    return NULL;
}

/* Just after the backslash. */
static const char *translate_escape(Buf *out, Scanner *s, bool in_class)
{
    uint32_t code;
    if (scan_done(s))
        return "it ends with a backslash";
    char c = *s->at++;
    if (c == 'u')
        return translate_code_point(out, s, in_class);
    if (c == '0') {
        if (!scan_code(s, 8, 1, scan_peek(s) <= '3' ? 3 : 2, &code))
            return "\\0 needs octal digits";
        buf_format(out, "\\x{%X}", code);
    } else if (c == 'p' || c == 'P') {
        translate_property(out, s, c == 'P');
    } else if (c == 'Q') {
        const char *end = memmem(s->at, scan_rest(s).length, "\\E", 2);
        buf_text(out, "\\Q");
        buf_str(out, (Str){s->at, (size_t)((end ? end : s->end) - s->at)});
        buf_text(out, "\\E");
        s->at = end ? end + 2 : s->end;
    } else if (c == 'C' || c == 'K' || c == 'g' || c == 'o') {
        return "it has an escape that Java does not know";
    } else {
        buf_char(out, '\\');
        buf_char(out, c);
        if (c == 'c' && !scan_done(s))
            buf_char(out, *s->at++);
        if (c == 'x' && scan_peek(s) == '{')
            while (!scan_done(s) && out->data[out->length - 1] != '}')
                buf_char(out, *s->at++);
    }
    return NULL;
}

static const char *translate_class(Buf *out, Scanner *s, int depth);

static bool at_pair(const Scanner *s, char first, const char *seconds)
{
    return scan_rest(s).length > 1 && s->at[0] == first && s->at[1] && strchr(seconds, s->at[1]);
}

/* Reads up to the next && or the closing bracket. `others` gets each nested class after a `|`. */
static const char *read_members(Buf *members, Buf *others, Scanner *s, bool first, int depth)
{
    const char *problem = NULL;
    for (bool starts_range = false;
         !problem && !at_pair(s, '&', "&") && (first || scan_peek(s) != ']'); first = false) {
        if (scan_done(s))
            return "a [ is not closed";
        if (scan_peek(s) == '[' || at_pair(s, '\\', "pP")) {
            buf_char(others, '|');
            problem = *s->at++ == '[' ? translate_class(others, s, depth + 1)
                                      : translate_escape(others, s, true);
            starts_range = false;
            continue;
        }
        bool is_range = starts_range && scan_peek(s) == '-' && !at_pair(s, '-', "[]");
        starts_range = !is_range && !at_pair(s, '\\', "dDsSwWhHvV");
        if (scan_char(s, '\\')) {
            problem = translate_escape(members, s, true);
            continue;
        }
        if (!is_range && strchr("-^]:.=", *s->at))
            buf_char(members, '\\');
        buf_char(members, *s->at++);
    }
    return problem;
}

/* Just after the opening bracket. */
static const char *translate_class(Buf *out, Scanner *s, int depth)
{
    if (depth > MAX_CLASS_DEPTH)
        return "its classes nest too deeply";
    bool negated = scan_char(s, '^');
    for (bool first = true, last = false; !last; first = false) {
        Buf members = buf_new(out->arena), others = buf_new(out->arena);
        const char *problem = read_members(&members, &others, s, first, depth);
        if (problem)
            return problem;
        last = scan_char(s, ']');
        s->at += last ? 0 : 2;
        if (first && last && !others.length) {
            buf_text(out, negated ? "[^" : "[");
            buf_str(out, buf_view(&members));
            buf_char(out, ']');
            return NULL;
        }
        if (first)
            buf_text(out, negated ? "(?:(?!" : "(?:(?=");
        if (!members.length && !others.length)
            continue;
        buf_text(out, members.length ? "(?=[" : "(?=(*F)");
        buf_str(out, buf_view(&members));
        buf_text(out, members.length ? "]" : "");
        buf_str(out, buf_view(&others));
        buf_char(out, ')');
    }
    buf_text(out, ")[\\s\\S])");
    return NULL;
}

/* After "(?". PCRE2 lacks the flags for Unix lines and for Unicode. */
static void translate_flags(Buf *out, Scanner *s)
{
    for (; scan_peek(s) && strchr("idmsuxU-", *s->at); s->at++)
        if (!strchr("duU", *s->at))
            buf_char(out, *s->at);
}

const char *regex_translate(Buf *out, Str pattern)
{
    Scanner s = scanner_on(pattern);
    const char *problem = NULL;
    while (!problem && !scan_done(&s)) {
        char c = *s.at++;
        if (c == '\\') {
            problem = translate_escape(out, &s, false);
        } else if (c == '[') {
            problem = translate_class(out, &s, 0);
        } else if ((c == '{' && !is_digit(scan_peek(&s))) || (c == '(' && scan_peek(&s) == '*')) {
            problem = c == '{' ? "a { needs a count after it, or a backslash before it"
                               : "a * has nothing to repeat";
        } else {
            buf_char(out, c);
            if (c == '(' && scan_char(&s, '?')) {
                buf_char(out, '?');
                translate_flags(out, &s);
            }
        }
    }
    return problem;
}
