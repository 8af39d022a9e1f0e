/* Finds columns whose names say that they stand in the wrong place. */
#pragma once

#include "ast/base/ctx.h"

typedef struct Misplaced {
    uint32_t at, belongs; /* positions, from 0 */
} Misplaced;
typedef VEC(Misplaced) Misplacements;

/* The names of `given` that `expected` has at another position, where `given` has something else.
 * The two are equally long, and a name may be absent. */
Misplacements find_misplaced(Ctx *cx, NameVec given, NameVec expected);
