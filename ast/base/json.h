/* Users' text into jansson's values, and those into text. */
#pragma once

#include <jansson.h>

#include "ast/base/buffer.h"

/* A new string, with U+FFFD for malformed UTF-8; JSON's null for absent text. */
json_t *json_text(Arena *arena, Str text);
/* Hands the value to the arena, which frees it. Out of memory if it is NULL. */
json_t *json_owned(Arena *arena, json_t *value);
/* These take the value over, and run out of memory if it could not be made or added. */
json_t *json_put(Arena *arena, json_t *object, const char *key, json_t *value);
json_t *json_push(Arena *arena, json_t *array, json_t *value);
/* The arena owns the result. NULL, with the problem, if the text is not JSON. */
json_t *json_parse(Arena *arena, Str text, size_t flags, json_error_t *problem);
/* `flags` are those of json_dumps. */
void json_append(Buf *out, const json_t *value, size_t flags);
