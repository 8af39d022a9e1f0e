/* Edit distance, in which swapping two neighbours is one edit and letter case is none. */
#include "ast/base/suggest.h"

#include <sys/param.h>

enum { LONGEST_WORD = 127 };

static bool same_letter(char a, char b)
{
    return ascii_lower(a) == ascii_lower(b);
}

/* Any result from `bound` up only says that it is no less. */
static size_t edit_distance(Str a, Str b, size_t bound)
{
    size_t rows[3][LONGEST_WORD + 1];
    for (size_t j = 0; j <= b.length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a.length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t least = row[0] = i;
        for (size_t j = 1; j <= b.length; j++) {
            size_t replaced = above[j - 1] + !same_letter(a.data[i - 1], b.data[j - 1]);
            row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.data[i - 1], b.data[j - 2]) &&
                same_letter(a.data[i - 2], b.data[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
            least = MIN(least, row[j]);
        }
        if (least >= bound)
            return bound;
    }
    return rows[a.length % 3][b.length];
}

Suggestion suggestion_for(Str word)
{
    return (Suggestion){.word = word, .distance = MIN((word.length + 1) / 4, 3) + 1};
}

void suggestion_consider(Suggestion *suggestion, Str candidate)
{
    Str word = suggestion->word;
    size_t shorter = MIN(word.length, candidate.length);
    size_t longer = word.length + candidate.length - shorter;
    if (longer > LONGEST_WORD || longer - shorter >= suggestion->distance)
        return;
    size_t distance = edit_distance(word, candidate, suggestion->distance);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        suggestion->best = candidate;
    }
}

bool suggestion_hint(Ctx *cx, const Suggestion *suggestion, Diag *diag)
{
    if (suggestion->best.data)
        diag_hint(cx, diag, "did you mean `%.*s`?", STR_ARG(suggestion->best));
    return suggestion->best.data;
}
