/* The table of keywords. */
#include "ast/keywords.h"

#include <stdlib.h>

const Keyword KEYWORDS[] = {
#define KEYWORD(text, token, class, known, reserved) {text, KEYWORD_##class, known, reserved},
#include "ast/keywords.def"
};
const size_t KEYWORD_COUNT = COUNT_OF(KEYWORDS);

static int compare_keyword(const void *word, const void *keyword)
{
    return strcmp(word, ((const Keyword *)keyword)->text);
}

const Keyword *keyword_find(Str word)
{
    char lower[sizeof KEYWORDS[0].text] = {0};
    if (word.length >= sizeof lower)
        return NULL;
    for (size_t i = 0; i < word.length; i++)
        lower[i] = ascii_lower(word.data[i]);
    return bsearch(lower, KEYWORDS, KEYWORD_COUNT, sizeof(Keyword), compare_keyword);
}
