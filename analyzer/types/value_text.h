/* Values to and from text. A zone matters only to timestamps with local time zone; NULL is UTC. */
#pragma once

#include "analyzer/types/value.h"

typedef struct Zone Zone;

/* As Hive's CLI prints a cell: NULL as "NULL", chars padded, nested values much like JSON. */
void value_print(Buf *out, const Type *type, Value value, const Zone *zone);
/* As Hive prints a value inside a nested one: strings and dates quoted, NULL as "null". */
void value_print_json(Buf *out, const Type *type, Value value, const Zone *zone);
/* As HiveQL that gives the value again: 5L, 'it\'s', DATE '2024-01-31', array(1, 2). */
void value_print_sql(Buf *out, const Type *type, Value value);
/* The same, with a CAST wherever the literal alone would have another type. */
void value_print_typed_sql(Buf *out, const Type *type, Value value);

/* Reads a primitive as Hive reads a field of a text table or a partition's value: NULL if it does
 * not fit the type. A string borrows the text. */
Value value_parse(const Type *type, Str text, const Zone *zone);
