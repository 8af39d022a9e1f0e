/* What the formats that store columns, or carry their own schema, have in common. */
#pragma once

#include "ast/base/map.h"
#include "backends/storage/file_format.h"

/* Reading. */

/* For each wanted column, its place among the fields of the file's rows, or -1. */
int32_t *match_columns(const FileRead *read, const Type *row, bool by_name);

/* Whether statistics show that no value lies in the range. An end that is NULL shows nothing. */
bool range_is_missed(const FileRead *read, const ScanRange *range, const Type *stored, Value low,
                     Value high);

/* Moves the values at the vector's start out to the rows that are not NULL. */
void spread_values(Vector *vector, Storage storage, size_t rows, size_t present);
/* Drops a char's padding, and cuts what is too long. */
void fit_strings(const Type *type, Str *strings, size_t count);

/* Writing. */

/* The values that are not NULL, in a vector that is not constant. */
Vector present_values(Arena *arena, const Type *type, const Vector *vector, size_t rows,
                      size_t *count);

typedef struct Extremes {
    uint64_t values, nulls;
    Value low, high; /* of a primitive type, if there are values; NaN is the highest */
} Extremes;

/* `values` has no NULLs. A string that is kept is copied to the arena. */
void extremes_add(Arena *arena, Extremes *extremes, const Type *type, const Vector *values,
                  size_t count);
void extremes_merge(Arena *arena, Extremes *extremes, const Type *type, const Extremes *other);

/* Whether a sample repeats itself enough for a dictionary to pay. */
bool dictionary_pays(Arena *scratch, const Str *strings, size_t count);
/* The numbers of the strings, which are added if new. The map's entries are the dictionary. */
int64_t *dictionary_numbers(Arena *arena, Map *dictionary, Arena *scratch, const Str *strings,
                            size_t count);

/* Sets the FileWrite's error. */
void file_refuse_type(FileWrite *write, const Type *type);
