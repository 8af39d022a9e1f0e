/* Java's date patterns, such as "yyyy-MM-dd HH:mm", in English. Hive has two dialects of them. */
#pragma once

#include "analyzer/types/zone.h"

typedef enum { RESOLVE_SMART, RESOLVE_STRICT, RESOLVE_LENIENT } DateResolution;

typedef struct DateStyle {
    bool modern;               /* DateTimeFormatter, and not SimpleDateFormat */
    bool julian;               /* days before October 15, 1582 are in the Julian calendar */
    DateResolution resolution; /* how the modern dialect reads a day such as February 30 */
    const Zone *zone;
} DateStyle;

/* False if the pattern is not valid. */
bool date_pattern_format(Buf *out, Str pattern, DateStyle style, Int128 instant);
/* False if the pattern is not valid or the text does not fit it. */
bool date_pattern_parse(Arena *scratch, Str pattern, DateStyle style, Str text, Int128 *instant);

/* In the calendar that is Julian before October 15, 1582. */
Civil hybrid_date_of_days(int64_t days);
int64_t days_of_hybrid_date(int64_t year, int64_t month, int64_t day);

/* One piece of a pattern: a run of one letter, a bracket of the modern dialect, or text. */
typedef struct DateField {
    char letter; /* NUL for text */
    int count;
    Str text;
} DateField;

typedef struct DateFields {
    Scanner rest;
    bool modern, quoted, invalid;
} DateFields;

/* False at the end, or if the pattern proves invalid. */
bool date_field_next(DateFields *fields, DateField *field);
