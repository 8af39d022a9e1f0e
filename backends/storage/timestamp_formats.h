/* The SerDe property timestamp.formats: Java patterns, or `millis`, separated by commas. */
#pragma once

#include "backends/storage/file_format.h"

typedef struct TimestampFormats TimestampFormats;

/* NULL if the table has none. */
const TimestampFormats *timestamp_formats_of(Arena *arena, const FileLayout *layout);
/* Tries each in turn, and then the usual form. */
Value timestamp_formats_parse(const TimestampFormats *formats, Arena *scratch, Str text);
