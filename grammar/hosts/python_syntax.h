/* Python's tokens, and the values of its strings. */
#pragma once

#include "ast/base/map.h"
#include "grammar/hosts/hosts.h"

/* A PYTHON_SYMBOL is one character. Lines end only outside brackets. */
typedef enum {
    PYTHON_END,
    PYTHON_LINE_END,
    PYTHON_WORD,
    PYTHON_STRING,
    PYTHON_SYMBOL
} PythonTokenKind;

typedef struct PythonToken {
    PythonTokenKind kind;
    uint32_t start, end;
    /* For a string: what lies between its quotes, and its prefixes r and f. */
    uint32_t content_start, content_end;
    bool is_raw, is_formatted;
    uint32_t opener; /* the index of the innermost bracket around it, or 0; a closer's own */
} PythonToken;
typedef VEC(PythonToken) PythonTokens;

/* In cx->arena. Two PYTHON_LINE_END come first, and three PYTHON_END last. */
PythonTokens python_tokens(Ctx *cx, Str text);

/* Appends the string's value. With `formats`, as under str.format, and in an f-string, {x} becomes
 * the Str that `constants` has for x, or else a variable. %s is always a variable. */
void python_append_string(Ctx *cx, Derived *out, const PythonToken *string, bool formats,
                          const Map *constants);
