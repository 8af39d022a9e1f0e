/* Trees as text. */
#pragma once

#include "ast/ast.h"

/* Appends SQL that parses to an equal tree, on one line and with no semicolon. */
void ast_print_sql(Ctx *cx, Buf *out, const Ast *node);
/* The same with a line for each clause, indented. */
void ast_print_sql_lines(Ctx *cx, Buf *out, const Ast *node);

/* A name, in backticks if it needs them, and a string literal. */
void ast_print_name(Buf *out, Str name);
void ast_print_string(Buf *out, Str value);

/* Appends the tree with a line for each node. */
void ast_dump(Ctx *cx, Buf *out, const Ast *node);
