/* Users' text into jansson's values, and those into text. */
#pragma once

#include <jansson.h>

#include "ast/base/buffer.h"

/* A new string, with U+FFFD for malformed UTF-8; JSON's null for absent text. */
json_t *json_text(Arena *arena, Str text);
/* Hands the value to the arena, which frees it. Out of memory if it is NULL. */
json_t *json_owned(Arena *arena, json_t *value);
/* `flags` are those of json_dumps. */
void json_append(Buf *out, const json_t *value, size_t flags);
