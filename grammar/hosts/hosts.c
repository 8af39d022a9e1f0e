/* What the readers of host files share. */
#include "grammar/hosts/hosts.h"

#include "grammar/dialect.h"

static bool mentions_word(Str text, Str word)
{
    for (size_t at = 0; at + word.length <= text.length; at++)
        if (ascii_lower(text.data[at]) == word.data[0] &&
            str_equal_nocase(str_slice(text, at, at + word.length), word) &&
            !(at >= 3 &&
              str_equal_nocase(str_slice(text, at - 3, at + word.length), STR("archive"))))
            return true;
    return false;
}

bool mentions(Str text, const char *words)
{
    while (*words) {
        Str word = {words, strcspn(words, " ")};
        if (mentions_word(text, word))
            return true;
        words += word.length + (words[word.length] == ' ');
    }
    return false;
}

bool is_loose_hql(Ctx *cx, Str sql, bool file_is_mixed)
{
    return dialect_starts_statement(cx->arena, sql) && !dialect_breaks_off(cx->arena, sql) &&
           !dialect_of(cx->arena, sql, NULL) &&
           (!file_is_mixed || dialect_shows_hive(cx->arena, sql));
}
