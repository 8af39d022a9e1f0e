/* Binary values in text files. */
#pragma once

#include "ast/base/buffer.h"

/* What is not base64 reads as the bytes that it is. */
Str base64_or_plain(Arena *arena, Str text);
void base64_append(Buf *out, Str bytes);
