/* Timestamps in a table's own formats. */
#include "backends/storage/timestamp_formats.h"

#include "analyzer/catalog/formats.h"
#include "analyzer/functions/date_pattern.h"
#include "analyzer/types/number_text.h"

struct TimestampFormats {
    StrVec patterns;
};

const TimestampFormats *timestamp_formats_of(Arena *arena, const FileLayout *layout)
{
    Str list = serde_property(layout->table, layout->storage, "timestamp.formats");
    if (!list.length)
        return NULL;
    TimestampFormats *formats = ARENA_NEW(arena, TimestampFormats);
    Buf pattern = buf_new(arena);
    for (size_t i = 0; i <= list.length; i++) {
        if (i == list.length || list.data[i] == ',') {
            vec_push(arena, &formats->patterns, buf_view(&pattern));
            pattern = buf_new(arena);
        } else {
            i += list.data[i] == '\\' && i + 1 < list.length;
            buf_char(&pattern, list.data[i]);
        }
    }
    return formats;
}

Value timestamp_formats_parse(const TimestampFormats *formats, Arena *scratch, Str text)
{
    VEC_FOREACH (pattern, formats->patterns) {
        int64_t millis;
        Int128 instant;
        if (!str_equal_nocase(*pattern, STR("millis"))) {
            if (date_pattern_parse(scratch, *pattern, (DateStyle){.modern = true}, text, &instant))
                return value_wide(instant);
        } else if (integer_parse(TYPE_BIGINT, text, &millis)) {
            return value_wide((Int128)millis * NANOS_PER_MILLI);
        }
    }
    return value_parse(T_TIMESTAMP, text, NULL);
}
