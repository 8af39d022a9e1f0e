/* Regular expressions in Java's syntax, run by PCRE2. A Regex belongs to one thread. */
#pragma once

#include "ast/base/buffer.h"

typedef struct Regex Regex;

/* An empty Regex that is freed with the arena. */
Regex *regex_new(Arena *arena);
/* Makes it match the pattern, at no cost if it does already. Returns NULL, or what is wrong with
 * the pattern, in `scratch`. */
const char *regex_compile(Regex *regex, Arena *scratch, Str pattern);

typedef enum { REGEX_NO_MATCH, REGEX_MATCH, REGEX_GAVE_UP } RegexResult;

/* Looks for a match that starts at or after an offset. */
RegexResult regex_find(Regex *regex, Str text, size_t from);
/* Matches all of the text. */
RegexResult regex_match_whole(Regex *regex, Str text);

uint32_t regex_group_count(const Regex *regex);
/* The group's number, or -1. */
int regex_group_named(const Regex *regex, Arena *scratch, Str name);
/* A part of the text in the last match; absent if the group took no part. Group 0 is all of it. */
Str regex_group(const Regex *regex, uint32_t group);

/* The pattern in PCRE2's syntax. Returns NULL, or what is wrong. */
const char *regex_translate(Buf *out, Str pattern);
