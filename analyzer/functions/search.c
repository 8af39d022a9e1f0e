/* Finding, replacing and comparing plain text. */
#include <sys/param.h>

#include "analyzer/functions/convert.h"
#include "analyzer/functions/family.h"
#include "analyzer/functions/unicode.h"
#include "ast/base/scanner.h"
#include "ast/base/utf8.h"

/* The offset of the first match at or after `from`, or -1. */
static int64_t find_forward(Str text, Str part, int64_t from)
{
    if (from > (int64_t)text.length)
        return -1;
    if (!part.length || !text.length)
        return part.length ? -1 : from;
    const char *found =
        memmem(text.data + from, text.length - (size_t)from, part.data, part.length);
    return found ? found - text.data : -1;
}

/* Of the last match at or before `from`. */
static int64_t find_backward(Str text, Str part, int64_t from)
{
    for (int64_t at = MIN(from, (int64_t)text.length - (int64_t)part.length); at >= 0; at--)
        if (str_starts_with(str_slice(text, (size_t)at, text.length), part))
            return at;
    return -1;
}

/* Of the nth match, overlapping ones counted; if n is negative, going backwards. */
static int64_t find_nth(Str text, Str part, int64_t from, int64_t n)
{
    int64_t step = n > 0 ? 1 : -1, at = from - step;
    do
        at = (n > 0 ? find_forward : find_backward)(text, part, at + step);
    while (at >= 0 && (n -= step));
    return at;
}

static Value position_of(Str text, int64_t offset)
{
    return value_integer(offset < 0 ? 0
                                    : (int64_t)utf8_length(str_slice(text, 0, (size_t)offset)) + 1);
}

KERNEL(instr)
{
    return position_of(args[0].string, find_forward(args[0].string, args[1].string, 0));
}

KERNEL(instr_from)
{
    Str text = args[0].string;
    int64_t start = site->call->count > 2 ? args[2].integer : 1,
            n = site->call->count > 3 ? args[3].integer : 1;
    if (n <= 0)
        return NULL_VALUE;
    int64_t length = (int64_t)utf8_length(text), skipped = start > 0 ? start - 1 : length + start;
    if (skipped < 0 || skipped >= length)
        return value_integer(0);
    return position_of(text,
                       find_nth(text, args[1].string, (int64_t)utf8_skip(text, 0, (size_t)skipped),
                                start > 0 ? n : -n));
}

static bool instr_rule(Resolver *r)
{
    const Value *n = arg_value(r, 3);
    return !n || n->integer > 0 ||
           refuse(r, DIAG_WRONG_ARGUMENTS, 3,
                  "the occurrence that `instr` looks for must be 1 or more");
}

KERNEL(locate)
{
    if (args[0].is_null || args[1].is_null)
        return NULL_VALUE;
    Str text = args[1].string;
    int64_t start = site->call->count < 3 ? 1 : args[2].is_null ? 0 : args[2].integer;
    if (start < 1 || start - 1 > (int64_t)text.length)
        return value_integer(0);
    if (!args[0].string.length)
        return value_integer(1);
    return position_of(
        text, find_forward(text, args[0].string, (int64_t)utf8_skip(text, 0, (size_t)start - 1)));
}

KERNEL(substring_index)
{
    Str text = args[0].string, delimiter = args[1].string;
    if (args[0].is_null ||
        (text.length && (args[1].is_null || (delimiter.length && args[2].is_null))))
        return NULL_VALUE;
    int64_t n = args[2].integer;
    if (!text.length || !delimiter.length || !n)
        return value_string(STR(""));
    int64_t at = find_nth(text, delimiter, n > 0 ? 0 : (int64_t)text.length, n);
    if (at < 0)
        return args[0];
    /* Hive skips only the first character of the delimiter. */
    return value_string(n > 0 ? str_slice(text, 0, (size_t)at)
                              : str_slice(text, utf8_skip(text, (size_t)at, 1), text.length));
}

KERNEL(replace)
{
    Str text = args[0].string, old = args[1].string;
    Buf out = result_buffer(site);
    size_t copied = 0;
    for (int64_t at, from = 0;
         (at = find_forward(text, old, from)) >= 0 && check_result_size(site, out.length);) {
        buf_str(&out, str_slice(text, copied, (size_t)at));
        buf_str(&out, args[2].string);
        copied = (size_t)at + old.length;
        from = (int64_t)(old.length ? copied : MAX(utf8_skip(text, copied, 1), copied + 1));
    }
    buf_str(&out, str_slice(text, copied, text.length));
    return buffer_value(&out);
}

KERNEL(translate)
{
    Str text = args[0].string, from = args[1].string, to = args[2].string;
    Buf out = result_buffer(site);
    for (size_t at = 0, next; at < text.length; at = next) {
        next = utf8_skip(text, at, 1);
        Str character = str_slice(text, at, next);
        int64_t position = position_of(from, find_forward(from, character, 0)).integer;
        if (position)
            character =
                utf8_prefix(str_slice(to, utf8_skip(to, 0, (size_t)position - 1), to.length), 1);
        buf_str(&out, character);
    }
    return buffer_value(&out);
}

KERNEL(find_in_set)
{
    Str list = args[1].string;
    for (int64_t position = 1, start = 0; start <= (int64_t)list.length; position++) {
        int64_t comma = find_forward(list, STR(","), start),
                end = comma < 0 ? (int64_t)list.length : comma;
        if (str_equal(str_slice(list, (size_t)start, (size_t)end), args[0].string))
            return value_integer(position);
        start = end + 1;
    }
    return value_integer(0);
}

/* Values of different kinds are never equal here. */
KERNEL(field)
{
    const Type *const *types = site->call->params;
    for (uint32_t i = 1; !args[0].is_null && i < site->call->count; i++)
        if (types[i]->kind == types[0]->kind &&
            value_equal(types[0], args[0],
                        value_convert(site->eval, types[i], types[0], args[i])) &&
            value_equal(types[i], args[i], value_convert(site->eval, types[0], types[i], args[0])))
            return value_integer(i);
    return value_integer(0);
}

KERNEL(levenshtein)
{
    Str a = args[0].string, b = args[1].string;
    uint32_t *letters = ARENA_ARRAY(site->eval->arena, uint32_t, 2 * b.length + 1),
             *costs = letters + b.length;
    uint32_t length = 0;
    for (size_t at = 0; at < b.length; costs[length] = length)
        letters[length++] = utf8_next(b, &at);
    for (size_t at = 0; at < a.length;) {
        uint32_t letter = utf8_next(a, &at), diagonal = costs[0]++;
        for (uint32_t j = 1; j <= length; j++) {
            uint32_t cost =
                MIN(MIN(costs[j], costs[j - 1]) + 1, diagonal + (letter != letters[j - 1]));
            diagonal = costs[j];
            costs[j] = cost;
        }
    }
    return value_integer(costs[length]);
}

KERNEL(soundex)
{
    static const char codes[] = "01230120022455012623010202";
    Str text = args[0].string;
    Buf out = result_buffer(site);
    char last = 0;
    for (size_t at = 0; at < text.length && out.length < 4;) {
        uint32_t character = utf8_next(text, &at);
        CharacterClass class = character_class(character);
        if (class != CHARACTER_UPPER && class != CHARACTER_LOWER && class != CHARACTER_LETTER)
            continue;
        if (character >= 0x80)
            return NULL_VALUE;
        char letter = ascii_upper((char)character), code = codes[letter - 'A'];
        if (out.length && (letter == 'H' || letter == 'W'))
            continue;
        if (!out.length || (code != '0' && code != last))
            buf_char(&out, out.length ? code : letter);
        last = code;
    }
    buf_repeat(&out, '0', out.length ? 4 - out.length : 0);
    return buffer_value(&out);
}

#define TWO_TEXTS "int <- primitive>string primitive>string"

static const Function functions[] = {
    SCALAR("instr", HIVE_UNTIL_3, STRICT, TWO_TEXTS, instr,
           "instr(text, part): where the part first starts, from 1; 0 if nowhere"),
    SCALAR("instr", HIVE_4, STRICT, TWO_TEXTS " [int32|null int32|null", instr_from,
           "instr(text, part[, start[, n]]): where the part starts for the nth time, from 1; 0 if "
           "nowhere",
           .rule = instr_rule),
    SCALAR("locate", HIVE_ALL, 0, TWO_TEXTS " [primitive>int", locate,
           "locate(part, text[, start]): where the part first starts, from 1; 0 if nowhere"),
    SYNONYM("position", HIVE_4, "locate"),
    SCALAR("substring_index", HIVE_ALL, 0, "string <- text text int32", substring_index,
           "substring_index(text, delimiter, n): what is before the nth delimiter; if n is "
           "negative, after the nth from the end"),
    SCALAR("replace", HIVE_ALL, STRICT, "string(string,string,string)", replace,
           "replace(text, old, new): with each old replaced by new"),
    SCALAR("translate", HIVE_ALL, STRICT, "string <- text|null text|null text|null", translate,
           "translate(text, from, to): with each character of from replaced by its fellow in to, "
           "or dropped"),
    SCALAR("find_in_set", HIVE_ALL, STRICT, "int(string,string)", find_in_set,
           "find_in_set(text, list): its position in a list separated by commas, or 0"),
    SCALAR("field", HIVE_ALL, PLAIN_COUNT, "int <- primitive primitive...", field,
           "field(x, a, b, …): the position of x among the other values, or 0"),
    SCALAR(
        "levenshtein", HIVE_ALL, STRICT, "int <- text|null text|null", levenshtein,
        "levenshtein(a, b): how many characters must be added, dropped or changed to make b of a"),
    SCALAR("soundex", HIVE_ALL, STRICT, "string <- text|null", soundex,
           "soundex(text): a code of four characters for how it sounds in English"),
};
DEFINE_FAMILY(search, functions);
