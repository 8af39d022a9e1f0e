/* Hive takes base64 with or without its padding, but never with spaces. */
#include "backends/storage/base64.h"

#include <nettle/base64.h>

Str base64_or_plain(Arena *arena, Str text)
{
    for (size_t i = 0; i < text.length; i++)
        if ((uint8_t)text.data[i] <= ' ')
            return text;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    size_t length = BASE64_DECODE_LENGTH(text.length);
    uint8_t *bytes = arena_alloc_raw(arena, length);
    bool is_padded = text.length && text.data[text.length - 1] == '=';
    bool decodes = text.length % 4 != 1 &&
                   base64_decode_update(&decoder, &length, bytes, text.length, text.data) &&
                   (!is_padded || base64_decode_final(&decoder));
    return decodes ? (Str){(const char *)bytes, length} : text;
}

void base64_append(Buf *out, Str bytes)
{
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    base64_encode_raw(buf_reserve(out, length), bytes.length, (const uint8_t *)bytes.data);
    out->length += length;
}
