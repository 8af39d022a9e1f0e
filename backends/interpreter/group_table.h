/* The distinct values of some keys, numbered in order of appearance, each with some bytes of state.
 */
#pragma once

#include "backends/interpreter/vectors.h"

/* Zero but for the first three fields is an empty table. */
typedef struct GroupTable {
    Arena *arena;
    Types types;
    size_t state_size;

    uint32_t count, capacity;
    Vector *keys; /* a row for each group */
    char *states; /* zeroed at first; moves as the table grows */
    struct GroupSlot {
        uint32_t hash, group; /* the group plus one */
    } * slots;
    uint32_t mask;
    char *text, *text_end; /* room for the bytes of string keys */
} GroupTable;

/* After this, adding that many groups moves nothing. */
void group_table_reserve(GroupTable *table, size_t more);
/* The group of each row, added if it is new. The keys are not constant. */
uint32_t *group_table_add(GroupTable *table, Arena *scratch, const Vector *keys, size_t rows);

static inline char *group_state(const GroupTable *table, uint32_t group)
{
    return table->states + group * table->state_size;
}
