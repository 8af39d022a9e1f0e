/* Hive's keywords: see ast/keywords.def. */
#pragma once

#include "ast/base/text.h"
#include "ast/base/version.h"

typedef enum { KEYWORD_RESERVED, KEYWORD_UNRESERVED, KEYWORD_CONTEXTUAL } KeywordClass;

typedef struct Keyword {
    char text[22]; /* in lower case; not a pointer, which would need relocating at start-up */
    uint8_t class;
    uint8_t known, reserved; /* HiveVersions */
} Keyword;

extern const Keyword KEYWORDS[];
extern const size_t KEYWORD_COUNT;

/* In any letter case; NULL for another word. */
const Keyword *keyword_find(Str word);
