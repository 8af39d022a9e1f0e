/* Functions that take a regular expression. */
#include "analyzer/functions/family.h"
#include "analyzer/functions/regex.h"
#include "analyzer/types/value_set.h"
#include "ast/base/scanner.h"
#include "ast/base/utf8.h"

#define BAD_PATTERN "`%.*s` is not a valid regular expression: %s"

typedef VEC(Value) Values;

/* The site keeps two. NULL after an error. */
static Regex *site_regex(CallSite *site, int which, Str pattern)
{
    Regex **regexes = site_state(site, 2 * sizeof(Regex *));
    if (!regexes[which])
        regexes[which] = regex_new(site->eval->state_arena);
    const char *problem = regex_compile(regexes[which], site->eval->arena, pattern);
    if (problem)
        eval_fail(site->eval, BAD_PATTERN, STR_ARG(pattern), problem);
    return problem ? NULL : regexes[which];
}

/* Finds the next match, and moves *from to where the one after it may start. */
static bool next_match(CallSite *site, Regex *regex, Str text, size_t *from, size_t *start,
                       size_t *end)
{
    RegexResult result = regex ? regex_find(regex, text, *from) : REGEX_NO_MATCH;
    if (result == REGEX_GAVE_UP)
        eval_fail(site->eval, "the regular expression of `%s` backtracks too much",
                  site->call->function->name.data);
    if (result != REGEX_MATCH)
        return false;
    Str match = regex_group(regex, 0);
    *start = text.length ? (size_t)(match.data - text.data) : 0;
    *end = *start + match.length;
    *from = match.length ? *end : *end < text.length ? utf8_skip(text, *end, 1) : *end + 1;
    return true;
}

static bool first_match(CallSite *site, Regex *regex, Str text)
{
    size_t from = 0, start, end;
    return next_match(site, regex, text, &from, &start, &end);
}

static bool check_pattern_rule(Resolver *r)
{
    const Value *pattern = type_is_text(arg_type(r, 1)) ? arg_value(r, 1) : NULL;
    const char *problem =
        pattern ? regex_compile(regex_new(r->cx->arena), r->cx->arena, pattern->string) : NULL;
    return !problem ||
           refuse(r, DIAG_CALL_REFUSED, 1, BAD_PATTERN, STR_ARG(pattern->string), problem);
}

KERNEL(rlike)
{
    return value_boolean(args[1].string.length &&
                         first_match(site, site_regex(site, 0, args[1].string), args[0].string));
}

/* The group matters only if there is a match. */
KERNEL(extract)
{
    if (args[0].is_null || args[1].is_null)
        return NULL_VALUE;
    Regex *regex = site_regex(site, 0, args[1].string);
    Value group = site->call->count > 2 ? args[2] : value_integer(1);
    if (!first_match(site, regex, args[0].string))
        return value_string(STR(""));
    if (group.is_null || group.integer < 0 || group.integer > regex_group_count(regex))
        return eval_fail(site->eval, "`regexp_extract` asks for a group that `%.*s` does not have",
                         STR_ARG(args[1].string));
    Str part = regex_group(regex, (uint32_t)group.integer);
    return part.data ? value_string(part) : NULL_VALUE;
}

/* After a `$`: as many digits as still name a group, or {name}. */
static int64_t scan_group(CallSite *site, const Regex *regex, Scanner *s)
{
    int64_t group, count = regex_group_count(regex);
    if (scan_char(s, '{')) {
        const char *start = s->at;
        while (is_letter(scan_peek(s)) || is_digit(scan_peek(s)))
            s->at++;
        Str name = {start, (size_t)(s->at - start)};
        return scan_char(s, '}') ? regex_group_named(regex, site->eval->arena, name) : -1;
    }
    if (!scan_number(s, 1, 1, &group) || group > count)
        return -1;
    while (is_digit(scan_peek(s)) && group * 10 + digit_value(*s->at) <= count)
        group = group * 10 + digit_value(*s->at++);
    return group;
}

static bool append_replacement(CallSite *site, Buf *out, const Regex *regex, Str replacement)
{
    Scanner s = scanner_on(replacement);
    while (!scan_done(&s)) {
        if (scan_char(&s, '$')) {
            int64_t group = scan_group(site, regex, &s);
            if (group < 0)
                return false;
            buf_str(out, regex_group(regex, (uint32_t)group));
        } else if (scan_char(&s, '\\') && scan_done(&s)) {
            return false;
        } else {
            buf_char(out, *s.at++);
        }
    }
    return true;
}

KERNEL(replace_matches)
{
    Regex *regex = site_regex(site, 0, args[1].string);
    Str text = args[0].string;
    Buf out = result_buffer(site);
    size_t from = 0, copied = 0, start, end;
    for (;
         next_match(site, regex, text, &from, &start, &end) && check_result_size(site, out.length);
         copied = end) {
        buf_str(&out, str_slice(text, copied, start));
        if (!append_replacement(site, &out, regex, args[2].string))
            return eval_fail(site->eval,
                             "in the replacement `%.*s`, each $ must name a group and each \\ must "
                             "have a character after it",
                             STR_ARG(args[2].string));
    }
    buf_str(&out, str_slice(text, copied, text.length));
    return buffer_value(&out);
}

/* As Java splits, into at most `limit` parts. */
static Values split_text(CallSite *site, Regex *regex, Str text, uint32_t limit)
{
    Values parts = {0};
    size_t from = 0, taken = 0, start, end;
    while (parts.count + 1 < limit && next_match(site, regex, text, &from, &start, &end)) {
        if (end)
            vec_push(site->eval->arena, &parts, value_string(str_slice(text, taken, start)));
        taken = end;
    }
    vec_push(site->eval->arena, &parts, value_string(str_slice(text, taken, text.length)));
    return parts;
}

KERNEL(split)
{
    Values parts =
        split_text(site, site_regex(site, 0, args[1].string), args[0].string, UINT32_MAX);
    return value_list(parts.items, parts.count);
}

KERNEL(text_to_map)
{
    if (args[0].is_null)
        return value_list(NULL, 0);
    Regex *between =
        site_regex(site, 0, site->call->count > 1 && !args[1].is_null ? args[1].string : STR(","));
    Regex *within =
        site_regex(site, 1, site->call->count > 2 && !args[2].is_null ? args[2].string : STR(":"));
    Values entries = split_text(site, between, args[0].string, UINT32_MAX);
    while (args[0].string.length && entries.count &&
           !entries.items[entries.count - 1].string.length)
        entries.count--;
    Value *pairs = new_values(site, 2 * (size_t)entries.count);
    for (size_t i = 0; i < entries.count; i++) {
        Values halves = split_text(site, within, entries.items[i].string, 2);
        pairs[2 * i] = halves.items[0];
        pairs[2 * i + 1] = halves.count > 1 ? halves.items[1] : NULL_VALUE;
    }
    return map_from_pairs(site->eval->arena, T_STRING, pairs, 2 * (size_t)entries.count);
}

static const Function functions[] = {
    SCALAR("rlike", HIVE_ALL, STRICT, "boolean <- text text", rlike,
           "text RLIKE regex: whether any part of it matches", .rule = check_pattern_rule,
           .id = FN_RLIKE, .spelling = "RLIKE"),
    SYNONYM("regexp", HIVE_ALL, "rlike"),
    SCALAR("regexp_extract", HIVE_ALL, 0, "string(string,string) string(string,string,int)",
           extract,
           "regexp_extract(text, regex[, group]): a group of the first match, by default group 1; "
           "'' if none"),
    SCALAR("regexp_replace", HIVE_ALL, STRICT, "string(string,string,string)", replace_matches,
           "regexp_replace(text, regex, replacement): with every match replaced; $1 stands for a "
           "group"),
    SCALAR("split", HIVE_ALL, STRICT, "array<string> <- primitive>string primitive>string", split,
           "split(text, regex): the parts between the matches", .rule = check_pattern_rule),
    SCALAR("str_to_map", HIVE_ALL, PLAIN_TYPE, "map<string,string> <- text [text text", text_to_map,
           "str_to_map(text[, between[, within]]): a map from pairs such as 'a:1,b:2'; both "
           "separators are regexes"),
};
DEFINE_FAMILY(pattern, functions);
