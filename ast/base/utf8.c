/* Decoding and encoding UTF-8. */
#include "ast/base/utf8.h"

static bool decode(Str text, size_t *at, uint32_t *character)
{
    unsigned char first = (unsigned char)text.data[(*at)++];
    *character = first;
    if (first < 0x80)
        return true;
    if (first < 0xC2 || first > 0xF4)
        return false;
    int more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    /* The second byte's range shuts out overlong forms, surrogates and what is past Unicode. */
    unsigned char least = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
    unsigned char most = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
    for (*character &= 0x3F >> more; more; more--, least = 0x80, most = 0xBF) {
        unsigned char next = *at < text.length ? (unsigned char)text.data[*at] : 0;
        if (next < least || next > most)
            return false;
        *character = *character << 6 | (next & 0x3F);
        (*at)++;
    }
    return true;
}

uint32_t utf8_next(Str text, size_t *at)
{
    uint32_t character;
    return decode(text, at, &character) ? character : REPLACEMENT_CHARACTER;
}

void utf8_append(Buf *out, uint32_t character)
{
    static const unsigned char leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    buf_char(out, (char)(leads[more] | character >> (6 * more)));
    while (more--)
        buf_char(out, (char)(0x80 | (character >> (6 * more) & 0x3F)));
}

bool utf8_is_valid(Str text)
{
    uint32_t character;
    for (size_t at = utf8_is_ascii(text) ? text.length : 0; at < text.length;)
        if (!decode(text, &at, &character))
            return false;
    return true;
}

Str utf8_repair(Arena *arena, Str text)
{
    if (utf8_is_valid(text))
        return text;
    Buf out = buf_new(arena);
    for (size_t at = 0; at < text.length;)
        utf8_append(&out, utf8_next(text, &at));
    return buf_view(&out);
}
