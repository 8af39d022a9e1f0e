/* Scripts in another encoding than UTF-8, under any name that ICU knows. */
#pragma once

#include "ast/base/text.h"

bool encoding_exists(const char *name);
/* The result ends in NUL. A malformed sequence becomes a replacement character. Absent if the
 * encoding is unknown or the text is too long. */
Str encoding_convert(Arena *arena, Str text, const char *from, const char *to);
