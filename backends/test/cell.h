/* The value in a cell of a test's rows. */
#pragma once

#include "analyzer/types/value_text.h"

/* False if the cell is not exactly a value of the type. An empty cell is NULL, unless of text. */
bool cell_value(Arena *arena, const Type *type, Str cell, const Zone *zone, Value *value);
/* How to write one, to follow "is not of type TYPE". */
const char *cell_advice(const Type *type);
