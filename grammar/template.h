/* Turns the variables of every template language into Hive's own. Private to grammar/. */
#pragma once

#include "ast/base/derived.h"
#include "grammar/units.h"

/* These return the source itself if there is nothing to change. With `binds`, a `?` is a variable.
 */
SourceId read_templates(Ctx *cx, SourceId source, bool binds, const TemplateOptions *options);
SourceId read_jinja(Ctx *cx, SourceId source);

/* "${text}", without the characters that would end a variable, a string or a statement. */
Str variable_for(Arena *arena, Str text);

static inline bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/* The letters, digits and underscores from `at` on. */
static inline Str word_at(Str text, size_t at)
{
    size_t end = at;
    while (end < text.length && is_word_character(text.data[end]))
        end++;
    return str_slice(text, at, end);
}

static inline bool text_at(Str text, size_t at, const char *wanted)
{
    return at <= text.length && str_starts_with(str_slice(text, at, text.length), str_from(wanted));
}

/* Where the wanted text next starts, or the length. */
static inline size_t find_from(Str text, size_t at, const char *wanted)
{
    const char *found =
        at < text.length ? memmem(text.data + at, text.length - at, wanted, strlen(wanted)) : NULL;
    return found ? (size_t)(found - text.data) : text.length;
}

/* Zero past the end. */
static inline char char_at(Str text, size_t at)
{
    return (char)(at < text.length ? text.data[at] : 0);
}
