/* Calls of RLIKE and LIKE on two constants. */
#include "analyzer/ddl/patterns.h"

#include "analyzer/functions/eval.h"

static bool call_matcher(Ctx *cx, FunctionId id, Str pattern, Str text, const char **fault)
{
    Argument arguments[] = {{.type = T_STRING}, {.type = T_STRING}};
    CallRequest request = {.function = function_get(id), .args = arguments, .count = 2};
    Eval eval;
    eval_init(&eval, cx);
    CallSite site = {&eval, function_resolve(cx, &request), NULL};
    Value result = call_value(&site, (Value[]){value_string(text), value_string(pattern)});
    if (fault)
        *fault = eval.error;
    return !eval.error && value_is_true(result);
}

const char *regex_fault(Ctx *cx, Str pattern)
{
    const char *fault;
    call_matcher(cx, FN_RLIKE, pattern, STR(""), &fault);
    return fault;
}

bool regex_matches_all(Ctx *cx, Str pattern, Str text)
{
    Str anchored = str_format(cx->arena, "\\A(?:%.*s)\\z", STR_ARG(pattern));
    return call_matcher(cx, FN_RLIKE, anchored, text, NULL);
}

bool like_matches(Ctx *cx, Str pattern, Str text)
{
    return call_matcher(cx, FN_LIKE, pattern, text, NULL);
}
