/* LIKE. Matching needs no compiled pattern: it backtracks only to the last %. */
#include "analyzer/functions/family.h"
#include "ast/base/utf8.h"

static bool is_wildcard(char c)
{
    return c == '%' || c == '_';
}

static bool like_matches(Str text, Str pattern)
{
    size_t t = 0, p = 0, retry_text = 0, retry_pattern = 0;
    while (t < text.length) {
        if (p < pattern.length && pattern.data[p] == '%') {
            retry_pattern = ++p;
            retry_text = t;
            if (p == pattern.length)
                return true;
            continue;
        }
        bool escaped =
            p + 1 < pattern.length && pattern.data[p] == '\\' && is_wildcard(pattern.data[p + 1]);
        if (p < pattern.length && pattern.data[p] == '_') {
            t = utf8_skip(text, t, 1);
            p++;
        } else if (p < pattern.length && pattern.data[p + escaped] == text.data[t]) {
            t++;
            p += 1 + escaped;
        } else if (retry_pattern) {
            t = retry_text = utf8_skip(text, retry_text, 1);
            p = retry_pattern;
        } else {
            return false;
        }
    }
    while (p < pattern.length && pattern.data[p] == '%')
        p++;
    return p == pattern.length;
}

INLINE_KERNEL(like)
{
    return value_boolean(like_matches(args[0].string, args[1].string));
}
BATCH(like, PARTIAL, INTEGER, 2, STRING)

/* For the patterns %text%. */
INLINE_KERNEL(contains)
{
    Str text = args[0].string, part = args[1].string;
    return value_boolean(text.length &&
                         memmem(text.data, text.length, part.data + 1, part.length - 2));
}
BATCH(contains, PARTIAL, INTEGER, 2, STRING)

static bool like_rule(Resolver *r)
{
    if (!arg_value(r, 1) || !type_is_text(arg_type(r, 1)))
        return true;
    Str pattern = arg_value(r, 1)->string;
    if (pattern.length < 3 || pattern.data[0] != '%' || pattern.data[pattern.length - 1] != '%')
        return true;
    for (size_t i = 1; i + 1 < pattern.length; i++)
        if (is_wildcard(pattern.data[i]) || pattern.data[i] == '\\')
            return true;
    use_kernels(r, KERNELS(contains));
    return true;
}

/* The variant is the outcome that decides: true for ANY, false for ALL. */
KERNEL(like_several)
{
    bool decisive = site->call->variant;
    for (uint32_t i = 1; i < site->call->count; i++)
        if (like_matches(args[0].string, args[i].string) == decisive)
            return value_boolean(decisive);
    return value_boolean(!decisive);
}

#define SEVERAL "boolean <- text|null>string text|null>string..."

static const Function functions[] = {
    SCALAR("like", HIVE_ALL, STRICT, "boolean(string,string)", like,
           "text LIKE pattern: whether it matches, with % for any text and _ for any character",
           .rule = like_rule, .batch = like_batch, .id = FN_LIKE, .spelling = "LIKE"),
    SCALAR("likeany", HIVE_FROM_3, STRICT, SEVERAL, like_several,
           "text LIKE ANY (pattern, …): whether it matches one of them", .id = FN_LIKE_ANY,
           .spelling = "LIKE ANY", .variant = true),
    SCALAR("likeall", HIVE_FROM_3, STRICT, SEVERAL, like_several,
           "text LIKE ALL (pattern, …): whether it matches each of them", .id = FN_LIKE_ALL,
           .spelling = "LIKE ALL", .variant = false),
};
DEFINE_FAMILY(like, functions);
