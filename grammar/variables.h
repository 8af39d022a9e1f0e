/* Replaces ${name} with its value. Private to grammar/. */
#pragma once

#include "grammar/script.h"

/* Moves the span to a derived source if anything changed. Reports an error and returns false if
 * values nest too deeply or grow too large. */
bool substitute_variables(Ctx *cx, Span *span, const ScriptOptions *options);
