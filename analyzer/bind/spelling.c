/* Hive finds an expression among the keys of GROUP BY by its syntax, not by its meaning:
 * `substr(t.s, 1)` is not the key `substr(s, 1)`, nor `nvl(a, 0)` the key `coalesce(a, 0)`. */
#include <ctype.h>

#include "analyzer/bind/binder.h"

/* The text without what leaves no trace in Hive's tree: case, blanks, backticks, parentheses, line
 * comments and the spelling of a cast's type. Absent if it is too odd to be compared. */
static Str spelling_of(Ctx *cx, const Expr *expr)
{
    Str text = str_lower(cx->arena, span_text(&cx->sources, expr->span));
    Buf out = buf_new(cx->arena);
    for (const char *c = text.data, *end = c + text.length; c < end; c++) {
        Str rest = {c, (size_t)(end - c)};
        bool is_blank = isspace((unsigned char)*c);
        Str word = {c + is_blank, rest.length - is_blank};
        if (str_starts_with(rest, STR("/*")) || *c == '$' || str_starts_with(word, STR("from ")))
            return (Str){0};
        const char *skip_to = str_starts_with(rest, STR("--")) ? memchr(c, '\n', rest.length)
                              : is_blank && str_starts_with(word, STR("as "))
                                  ? memchr(c, ')', rest.length)
                                  : NULL;
        if (skip_to)
            c = skip_to;
        else if (!is_blank && !strchr("`()", *c))
            buf_char(&out, *c);
    }
    return buf_view(&out);
}

static bool is_one_word(Str text)
{
    for (size_t i = 0; i < text.length; i++)
        if (!isalnum((unsigned char)text.data[i]) && !strchr("_`.*", text.data[i]))
            return false;
    return true;
}

static bool has_only_keys(Block *block, const Expr *expr)
{
    COLSET_FOREACH (id, expr->columns)
        if (expr_set_find(block->cx, &block->grouping.keys,
                          expr_column(block->cx, id, expr->span)) < 0)
            return false;
    return true;
}

void refuse_spelling(Block *block, DiagCode code, Span use, const Expr *key)
{
    Diag *diag = bind_error(block->binder, code, use,
                            "this means a key of GROUP BY, but Hive needs it written the same way");
    diag_hint(block->cx, diag, "write `%.*s`", STR_ARG(span_text(&block->cx->sources, key->span)));
}

void check_spelling(Block *block, const Expr *use, const Expr *key)
{
    Ctx *cx = block->cx;
    if (use->kind != EXPR_CALL || use->has_opaque || expr_is_call(use, FN_FIELD) ||
        has_only_keys(block, use))
        return;
    Str written = span_text(&cx->sources, key->span), own = spelling_of(cx, use),
        wanted = spelling_of(cx, key);
    if (!own.data || !wanted.data || str_equal(own, wanted) || is_one_word(written) ||
        is_one_word(span_text(&cx->sources, use->span)))
        return;
    refuse_spelling(block,
                    block->clause == CLAUSE_ORDER_BY ? DIAG_UNRESOLVED_NAME : DIAG_NOT_IN_GROUP_BY,
                    use->span, key);
}
