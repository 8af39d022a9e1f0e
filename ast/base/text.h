/* Byte strings with a length, and names: identifiers as Hive compares them. */
#pragma once

#include <stdarg.h>

#include "ast/base/arena.h"
#include "ast/base/vec.h"

/* A view of bytes that may hold NUL and need not end in one. NULL data means "absent". */
typedef struct Str {
    const char *data;
    size_t length;
} Str;
typedef VEC(Str) StrVec;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* For printf's "%.*s". */
#define STR_ARG(str) (int)(str).length, ((str).data ? (str).data : "")
#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))

static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline Str str_from(const char *text)
{
    return (Str){text, text ? strlen(text) : 0};
}

static inline Str str_slice(Str str, size_t start, size_t end)
{
    return (Str){str.data ? str.data + start : NULL, end - start};
}

static inline bool str_equal(Str a, Str b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

/* Orders by unsigned bytes. */
int str_compare(Str a, Str b);
/* These three fold ASCII letters only. */
bool str_equal_nocase(Str a, Str b);
bool str_starts_with_nocase(Str str, Str prefix);
Str str_lower(Arena *arena, Str str);
bool str_starts_with(Str str, Str prefix);
bool str_ends_with(Str str, Str suffix);
/* Removes the prefix if it is there, and says whether it was. */
static inline bool str_take_prefix(Str *str, Str prefix)
{
    if (!str_starts_with(*str, prefix))
        return false;
    *str = str_slice(*str, prefix.length, str->length);
    return true;
}

/* Without the spaces and control characters at either end, as in Java. */
Str str_trim(Str str);
uint64_t str_hash(Str str);

/* The results of these end in a NUL that the length does not count. Absent copies to absent. */
Str str_copy(Arena *arena, Str str);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
Str str_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* An identifier in lower case, NUL-terminated, with its hash. Unequal names differ in one integer
 * comparison, and no table is shared between threads. NULL text means "absent". */
typedef struct Name {
    const char *text;
    uint32_t length, hash;
} Name;
typedef VEC(Name) NameVec;

/* Copies and lowers the text. */
Name name_make(Arena *arena, Str text);
/* Borrows a string that is in lower case already. */
Name name_from(const char *lower_case);
Name name_copy(Arena *arena, Name name);

static inline Str name_str(Name name)
{
    return (Str){name.text, name.length};
}

static inline bool name_equal(Name a, Name b)
{
    return a.hash == b.hash && str_equal(name_str(a), name_str(b));
}

static inline bool name_is(Name name, const char *lower_case)
{
    return name.text && strcmp(name.text, lower_case) == 0;
}
