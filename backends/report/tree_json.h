/* A syntax tree as JSON. */
#pragma once

#include <jansson.h>

#include "ast/ast.h"

/* Adds it to `object` under that key. A node has "kind", "at" (line and column) and the fields that
 * are set. Reports an error instead, and returns false, for a tree too deep for a JSON reader. */
bool tree_to_json(Ctx *cx, json_t *object, const char *key, const Ast *tree);
