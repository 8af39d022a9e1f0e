/* Text built piece by piece in an arena. */
#pragma once

#include "ast/base/text.h"

typedef struct Buf {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Buf;

static inline Buf buf_new(Arena *arena)
{
    return (Buf){.arena = arena};
}

void buf_enlarge(Buf *buf, size_t extra);

/* Room for `extra` more bytes and a NUL. The caller adds what it writes to `length`. */
static inline char *buf_reserve(Buf *buf, size_t extra)
{
    if (extra >= buf->capacity - buf->length)
        buf_enlarge(buf, extra);
    return buf->data + buf->length;
}

static inline void buf_char(Buf *buf, char c)
{
    *buf_reserve(buf, 1) = c;
    buf->length++;
}

static inline void buf_str(Buf *buf, Str str)
{
    if (str.length)
        memcpy(buf_reserve(buf, str.length), str.data, str.length);
    buf->length += str.length;
}

static inline void buf_text(Buf *buf, const char *text)
{
    buf_str(buf, str_from(text));
}

static inline void buf_name(Buf *buf, Name name)
{
    buf_str(buf, name_str(name));
}

void buf_repeat(Buf *buf, char c, size_t count);
void buf_int(Buf *buf, int64_t number);
void buf_format(Buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);

/* The text so far, NUL-terminated; valid until the next append. */
static inline Str buf_view(Buf *buf)
{
    *buf_reserve(buf, 0) = '\0';
    return (Str){buf->data, buf->length};
}
