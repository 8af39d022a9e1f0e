/* Patterns in DDL and SHOW. */
#pragma once

#include "ast/base/ctx.h"

/* What is wrong with a Java regular expression, or NULL. */
const char *regex_fault(Ctx *cx, Str pattern);
/* Whether all of the text matches. A faulty pattern matches nothing. */
bool regex_matches_all(Ctx *cx, Str pattern, Str text);
bool like_matches(Ctx *cx, Str pattern, Str text);
