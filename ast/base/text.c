/* Strings and names. */
#include "ast/base/text.h"

#include <stdio.h>

int str_compare(Str a, Str b)
{
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool str_starts_with_nocase(Str str, Str prefix)
{
    if (str.length < prefix.length)
        return false;
    for (size_t i = 0; i < prefix.length; i++)
        if (ascii_lower(str.data[i]) != ascii_lower(prefix.data[i]))
            return false;
    return true;
}

bool str_equal_nocase(Str a, Str b)
{
    return a.length == b.length && str_starts_with_nocase(a, b);
}

Str str_lower(Arena *arena, Str str)
{
    char *lower = arena_alloc_raw(arena, str.length + 1);
    for (size_t i = 0; i < str.length; i++)
        lower[i] = ascii_lower(str.data[i]);
    lower[str.length] = '\0';
    return (Str){lower, str.length};
}

bool str_starts_with(Str str, Str prefix)
{
    return str.length >= prefix.length && str_equal(str_slice(str, 0, prefix.length), prefix);
}

bool str_ends_with(Str str, Str suffix)
{
    return str.length >= suffix.length &&
           str_equal(str_slice(str, str.length - suffix.length, str.length), suffix);
}

Str str_trim(Str str)
{
    size_t start = 0, end = str.length;
    while (start < end && (unsigned char)str.data[start] <= ' ')
        start++;
    while (end > start && (unsigned char)str.data[end - 1] <= ' ')
        end--;
    return str_slice(str, start, end);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
    __uint128_t product = (__uint128_t)(hash ^ word) * 0x9E3779B97F4A7C15U;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t str_hash(Str str)
{
    uint64_t hash = 0x243F6A8885A308D3U + str.length, word;
    size_t at = 0;
    for (; at + sizeof word <= str.length; at += sizeof word) {
        memcpy(&word, str.data + at, sizeof word);
        hash = mix(hash, word);
    }
    if (str.length >= sizeof word) { /* the last word overlaps the one before */
        memcpy(&word, str.data + str.length - sizeof word, sizeof word);
        return mix(hash, word);
    }
    for (word = 0; at < str.length; at++)
        word = word << 8 | (unsigned char)str.data[at];
    return mix(hash, word);
}

Str str_copy(Arena *arena, Str str)
{
    if (!str.data)
        return str;
    char *copy = arena_alloc_raw(arena, str.length + 1);
    memcpy(copy, str.data, str.length);
    copy[str.length] = '\0';
    return (Str){copy, str.length};
}

Str str_vformat(Arena *arena, const char *format, va_list arguments)
{
    char first_try[256];
    va_list again;
    va_copy(again, arguments);
    int written = vsnprintf(first_try, sizeof first_try, format, again);
    va_end(again);
    size_t length = written < 0 ? 0 : (size_t)written;
    if (length < sizeof first_try)
        return str_copy(arena, (Str){first_try, length});
    char *text = arena_alloc_raw(arena, length + 1);
    vsnprintf(text, length + 1, format, arguments);
    return (Str){text, length};
}

Str str_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

static Name name_of_lower(Str lower)
{
    return (Name){lower.data, (uint32_t)lower.length, (uint32_t)str_hash(lower)};
}

Name name_make(Arena *arena, Str text)
{
    return name_of_lower(str_lower(arena, text));
}

Name name_from(const char *lower_case)
{
    return name_of_lower(str_from(lower_case));
}

Name name_copy(Arena *arena, Name name)
{
    name.text = str_copy(arena, name_str(name)).data;
    return name;
}
