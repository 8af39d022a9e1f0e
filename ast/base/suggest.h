/* "Did you mean": finds the candidate nearest to a misspelt word. */
#pragma once

#include "ast/base/diag.h"

typedef struct Suggestion {
    Str word;
    Str best; /* absent while no candidate is near enough */
    size_t distance;
} Suggestion;

Suggestion suggestion_for(Str word);
/* Borrows the candidate. Among equally near ones, the first wins. */
void suggestion_consider(Suggestion *suggestion, Str candidate);
/* Gives the diagnostic a "did you mean" hint, and says whether there was one. */
bool suggestion_hint(Ctx *cx, const Suggestion *suggestion, Diag *diag);
