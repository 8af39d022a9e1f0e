/* Letter case and classes of characters. ASCII needs no ICU. */
#pragma once

#include "ast/base/text.h"

Str text_to_upper(Arena *arena, Str text);
Str text_to_lower(Arena *arena, Str text);

typedef enum {
    CHARACTER_OTHER,
    CHARACTER_UPPER,
    CHARACTER_LOWER,
    CHARACTER_LETTER,
    CHARACTER_DIGIT,
    CHARACTER_SPACE
} CharacterClass;

/* CHARACTER_LETTER is a letter without case. */
CharacterClass character_class(uint32_t character);
uint32_t character_to_title(uint32_t character);
