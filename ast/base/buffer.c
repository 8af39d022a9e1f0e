/* Growth and formatting behind buffer.h. */
#include "ast/base/buffer.h"

#include <stdio.h>

void buf_enlarge(Buf *buf, size_t extra)
{
    if (extra > PTRDIFF_MAX / 4)
        guard_fail(buf->arena->guard, GUARD_OUT_OF_MEMORY);
    size_t capacity = buf->capacity ? buf->capacity * 2 : 64;
    if (capacity <= buf->length + extra)
        capacity = buf->length + extra + 1;
    buf->data = arena_grow(buf->arena, buf->data, buf->capacity, capacity);
    buf->capacity = capacity;
}

void buf_repeat(Buf *buf, char c, size_t count)
{
    memset(buf_reserve(buf, count), c, count);
    buf->length += count;
}

void buf_int(Buf *buf, int64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        buf_char(buf, '-');
    buf_str(buf, (Str){digits + start, sizeof digits - start});
}

void buf_format(Buf *buf, const char *format, ...)
{
    for (size_t needed = 32;;) {
        char *end = buf_reserve(buf, needed);
        size_t room = buf->capacity - buf->length;
        va_list arguments;
        va_start(arguments, format);
        int written = vsnprintf(end, room, format, arguments);
        va_end(arguments);
        needed = written < 0 ? 0 : (size_t)written;
        if (needed < room) {
            buf->length += needed;
            return;
        }
    }
}
