/* Case mapping and character classes, by ICU past ASCII. Without ICU, only ASCII has case. */
#include "analyzer/functions/unicode.h"

#include <unicode/ucasemap.h>
#include <unicode/uchar.h>

#include "analyzer/types/icu.h"
#include "ast/base/scanner.h"
#include "ast/base/utf8.h"

static Str map_ascii(Arena *arena, Str text, bool upper)
{
    char *mapped = arena_alloc_raw(arena, text.length);
    for (size_t i = 0; i < text.length; i++)
        mapped[i] = upper ? ascii_upper(text.data[i]) : ascii_lower(text.data[i]);
    return (Str){mapped, text.length};
}

static Str map_case(Arena *arena, Str text, bool upper)
{
    if (utf8_is_ascii(text) || text.length > INT32_MAX / 3 || !ICU(ucasemap_open))
        return map_ascii(arena, text, upper);
    int32_t room = (int32_t)text.length * 3;
    char *mapped = arena_alloc_raw(arena, (size_t)room);
    UErrorCode status = U_ZERO_ERROR;
    UCaseMap *map = ICU(ucasemap_open)("", 0, &status);
    int32_t length = (upper ? ICU(ucasemap_utf8ToUpper) : ICU(ucasemap_utf8ToLower))(
        map, mapped, room, text.data, (int32_t)text.length, &status);
    ICU(ucasemap_close)(map);
    return U_SUCCESS(status) ? (Str){mapped, (size_t)length} : map_ascii(arena, text, upper);
}

Str text_to_upper(Arena *arena, Str text)
{
    return map_case(arena, text, true);
}

Str text_to_lower(Arena *arena, Str text)
{
    return map_case(arena, text, false);
}

static CharacterClass ascii_class(char c)
{
    if (is_letter(c))
        return c == ascii_lower(c) ? CHARACTER_LOWER : CHARACTER_UPPER;
    bool space = (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= ' ');
    return is_digit(c) ? CHARACTER_DIGIT : space ? CHARACTER_SPACE : CHARACTER_OTHER;
}

CharacterClass character_class(uint32_t character)
{
    if (character < 0x80)
        return ascii_class((char)character);
    __typeof__(u_charType) *category = ICU(u_charType);
    switch (category ? category((UChar32)character) : U_OTHER_LETTER) {
    case U_UPPERCASE_LETTER:
        return CHARACTER_UPPER;
    case U_LOWERCASE_LETTER:
        return CHARACTER_LOWER;
    case U_TITLECASE_LETTER:
    case U_MODIFIER_LETTER:
    case U_OTHER_LETTER:
        return CHARACTER_LETTER;
    case U_DECIMAL_DIGIT_NUMBER:
        return CHARACTER_DIGIT;
    default:
        return ICU(u_isWhitespace)((UChar32)character) ? CHARACTER_SPACE : CHARACTER_OTHER;
    }
}

uint32_t character_to_title(uint32_t character)
{
    if (character < 0x80)
        return (uint32_t)ascii_upper((char)character);
    return ICU(u_totitle) ? (uint32_t)ICU(u_totitle)((UChar32)character) : character;
}
