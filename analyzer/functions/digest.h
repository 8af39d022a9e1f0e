/* Shared with mask_hash. */
#pragma once

#include "analyzer/types/value.h"

enum { DIGEST_MD5 = 5, DIGEST_SHA1 = 1 };

/* In small hexadecimal digits. The algorithm is one of those, or the bits of a SHA-2; else NULL. */
Value digest_of(Arena *arena, int64_t algorithm, Str bytes);
