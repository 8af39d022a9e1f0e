/* Compiles and runs patterns. One that is used often is compiled to machine code. */
#include "analyzer/functions/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

enum { USES_BEFORE_JIT = 64 };

struct Regex {
    pcre2_code *code;
    pcre2_match_data *match;
    char *pattern; /* from malloc, since a column of patterns replaces it for each row */
    size_t pattern_length, uses;
    const char *subject;
};

static void clear(void *data)
{
    Regex *regex = data;
    pcre2_code_free(regex->code);
    pcre2_match_data_free(regex->match);
    free(regex->pattern);
    *regex = (Regex){0};
}

Regex *regex_new(Arena *arena)
{
    Regex *regex = ARENA_NEW(arena, Regex);
    arena_defer(arena, clear, regex);
    return regex;
}

const char *regex_compile(Regex *regex, Arena *scratch, Str pattern)
{
    if (regex->code && str_equal((Str){regex->pattern, regex->pattern_length}, pattern))
        return NULL;
    clear(regex);
    Buf translated = buf_new(scratch);
    buf_text(&translated, "(*ANYCRLF)");
    const char *problem = regex_translate(&translated, pattern);
    if (problem)
        return problem;
    int error;
    PCRE2_SIZE offset;
    regex->code = pcre2_compile((PCRE2_SPTR)translated.data, translated.length,
                                PCRE2_UTF | PCRE2_MATCH_INVALID_UTF, &error, &offset, NULL);
    if (!regex->code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(error, message, sizeof message);
        return str_copy(scratch, str_from((const char *)message)).data;
    }
    regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL);
    regex->pattern = malloc(pattern.length + 1);
    if (!regex->match || !regex->pattern) {
        clear(regex);
        guard_fail(scratch->guard, GUARD_OUT_OF_MEMORY);
    }
    regex->pattern_length = pattern.length;
    if (pattern.length)
        memcpy(regex->pattern, pattern.data, pattern.length);
    return NULL;
}

static RegexResult run(Regex *regex, Str text, size_t from, uint32_t options)
{
    if (++regex->uses == USES_BEFORE_JIT)
        pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
    regex->subject = text.data ? text.data : "";
    PCRE2_SPTR subject = (PCRE2_SPTR)regex->subject;
    int result = pcre2_match(regex->code, subject, text.length, from, options, regex->match, NULL);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result = pcre2_match(regex->code, subject, text.length, from, options | PCRE2_NO_JIT,
                             regex->match, NULL);
    return result >= 0                     ? REGEX_MATCH
           : result == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH
                                           : REGEX_GAVE_UP;
}

RegexResult regex_find(Regex *regex, Str text, size_t from)
{
    return from > text.length ? REGEX_NO_MATCH : run(regex, text, from, 0);
}

RegexResult regex_match_whole(Regex *regex, Str text)
{
    return run(regex, text, 0, PCRE2_ANCHORED | PCRE2_ENDANCHORED);
}

uint32_t regex_group_count(const Regex *regex)
{
    return pcre2_get_ovector_count(regex->match) - 1;
}

int regex_group_named(const Regex *regex, Arena *scratch, Str name)
{
    int number =
        pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)str_copy(scratch, name).data);
    return number < 0 ? -1 : number;
}

Str regex_group(const Regex *regex, uint32_t group)
{
    const PCRE2_SIZE *range = pcre2_get_ovector_pointer(regex->match) + 2 * (size_t)group;
    if (range[0] == PCRE2_UNSET || range[1] < range[0])
        return (Str){0};
    return (Str){regex->subject + range[0], range[1] - range[0]};
}
