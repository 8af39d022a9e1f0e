/* Characters in UTF-8 text. A malformed byte counts as a character of its own or of the last. */
#pragma once

#include "ast/base/buffer.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static inline bool utf8_is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static inline bool utf8_is_ascii(Str text)
{
    uint64_t seen = 0, word;
    size_t i = 0;
    for (; i + sizeof word <= text.length; i += sizeof word) {
        memcpy(&word, text.data + i, sizeof word);
        seen |= word;
    }
    for (; i < text.length; i++)
        seen |= (unsigned char)text.data[i];
    return !(seen & 0x8080808080808080);
}

static inline size_t utf8_length(Str text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !utf8_is_continuation(text.data[i]);
    return count;
}

/* The offset `count` characters after `at`, or the end. */
static inline size_t utf8_skip(Str text, size_t at, size_t count)
{
    for (; count && at < text.length; count--)
        for (at++; at < text.length && utf8_is_continuation(text.data[at]);)
            at++;
    return at;
}

/* At most `count` characters from the start. */
static inline Str utf8_prefix(Str text, size_t count)
{
    return text.length <= count ? text : (Str){text.data, utf8_skip(text, 0, count)};
}

/* The character at *at, which moves past it. */
uint32_t utf8_next(Str text, size_t *at);
void utf8_append(Buf *out, uint32_t character);
bool utf8_is_valid(Str text);
/* The text with U+FFFD for each malformed sequence, as Java decodes it. May borrow the text. */
Str utf8_repair(Arena *arena, Str text);

static inline bool is_surrogate(uint32_t unit)
{
    return unit >= 0xD800 && unit <= 0xDFFF;
}

/* If the two UTF-16 units are a pair, puts their character in place of the first. */
static inline bool utf16_join(uint32_t *high, uint32_t low)
{
    if (*high >> 10 != 0xD800 >> 10 || low >> 10 != 0xDC00 >> 10)
        return false;
    *high = 0x10000 + ((*high & 0x3FF) << 10 | (low & 0x3FF));
    return true;
}
