/* One call of ICU. */
#include "backends/session/encoding.h"

#include <unicode/ucnv.h>

#include "analyzer/types/icu.h"
#include "ast/base/limits.h"

static int32_t convert(Str text, const char *from, const char *to, char *out, int32_t room)
{
    UErrorCode status = U_ZERO_ERROR;
    __typeof__(ucnv_convert) *function = ICU(ucnv_convert);
    int32_t length =
        function ? function(to, from, out, room, text.data, (int32_t)text.length, &status) : -1;
    return U_SUCCESS(status) || status == U_BUFFER_OVERFLOW_ERROR ? length : -1;
}

bool encoding_exists(const char *name)
{
    return *name && convert(STR("a"), "UTF-8", name, NULL, 0) > 0;
}

Str encoding_convert(Arena *arena, Str text, const char *from, const char *to)
{
    int32_t length = text.length <= LIMIT_SOURCE_BYTES / 4 ? convert(text, from, to, NULL, 0) : -1;
    if (length < 0)
        return (Str){0};
    char *out = arena_alloc(arena, (size_t)length + 1);
    convert(text, from, to, out, length);
    return (Str){out, (size_t)length};
}
