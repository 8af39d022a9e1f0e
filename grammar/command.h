/* The commands that Hive's client handles itself. Private to grammar/. */
#pragma once

#include "ast/ast.h"

/* Whether the text starts with a command. Its end need not be known yet. */
bool starts_with_command(Str text);

/* The text must start with one. Reports an error and returns NULL if it is malformed. */
const Ast *parse_command(Ctx *cx, Span span);
