/* A thin layer over jansson. */
#include "ast/base/json.h"

#include <errno.h>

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

static void need(Arena *arena, bool had_memory)
{
    if (!had_memory)
        guard_fail(arena->guard, GUARD_OUT_OF_MEMORY);
}

json_t *json_owned(Arena *arena, json_t *value)
{
    need(arena, value);
    arena_defer(arena, release, value);
    return value;
}

json_t *json_put(Arena *arena, json_t *object, const char *key, json_t *value)
{
    need(arena, json_object_set_new(object, key, value) == 0);
    return value;
}

json_t *json_push(Arena *arena, json_t *array, json_t *value)
{
    need(arena, json_array_append_new(array, value) == 0);
    return value;
}

/* jansson reports most failed allocations as errors in the text. */
json_t *json_parse(Arena *arena, Str text, size_t flags, json_error_t *problem)
{
    errno = 0;
    json_t *value = json_loadb(text.data, text.length, flags, problem);
    bool had_memory = errno != ENOMEM;
    if (value)
        json_owned(arena, value);
    need(arena, had_memory);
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
        need(out->arena, needed);
    }
    if (!needed)
        guard_fail(out->arena->guard, GUARD_OUT_OF_MEMORY);
    out->length += needed;
}
