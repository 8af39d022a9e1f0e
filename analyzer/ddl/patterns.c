/* One-off matches against regular expressions and LIKE patterns. */
#include "analyzer/ddl/patterns.h"

#include "analyzer/functions/eval.h"
#include "analyzer/functions/regex.h"

const char *regex_fault(Ctx *cx, Str pattern)
{
    return regex_compile(regex_new(cx->arena), cx->arena, pattern);
}

bool regex_matches_all(Ctx *cx, Str pattern, Str text)
{
    Regex *regex = regex_new(cx->arena);
    return !regex_compile(regex, cx->arena, pattern) &&
           regex_match_whole(regex, text) == REGEX_MATCH;
}

bool like_matches(Ctx *cx, Str pattern, Str text)
{
    Argument arguments[] = {{.type = T_STRING}, {.type = T_STRING}};
    CallRequest request = {.function = function_get(FN_LIKE), .args = arguments, .count = 2};
    Eval eval;
    eval_init(&eval, cx);
    CallSite site = {&eval, function_resolve(cx, &request), NULL};
    return value_is_true(call_value(&site, (Value[]){value_string(text), value_string(pattern)}));
}
