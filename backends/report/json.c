/* A thin layer over jansson. */
#include "backends/report/json.h"

#include "ast/base/utf8.h"

json_t *json_text(Arena *arena, Str text)
{
    if (!text.data)
        return json_null();
    text = utf8_repair(arena, text);
    return json_stringn_nocheck(text.data, text.length);
}

static void release(void *value)
{
    json_decref(value);
}

json_t *json_owned(Arena *arena, json_t *value)
{
    if (!value)
        guard_fail(arena->guard, GUARD_OUT_OF_MEMORY);
    arena_defer(arena, release, value);
    return value;
}

/* A callback must not leave jansson through the guard, so the buffer grows between two tries. */
void json_append(Buf *out, const json_t *value, size_t flags)
{
    size_t needed = 512;
    for (size_t room = 0; needed > room;) {
        char *end = buf_reserve(out, needed);
        room = out->capacity - out->length - 1;
        needed = json_dumpb(value, end, room, flags | JSON_ENCODE_ANY);
    }
    if (!needed)
        guard_fail(out->arena->guard, GUARD_OUT_OF_MEMORY);
    out->length += needed;
}
