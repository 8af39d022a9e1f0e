/* What the two halves of the SQL printer share. Private to ast/. */
#pragma once

#include "ast/print.h"

typedef struct Printer {
    Ctx *cx;
    Buf *out;
    bool breaks_lines;
    unsigned indent;
} Printer;

/* Does nothing for NULL. */
void print_node(Printer *p, const Ast *node);
/* ast/print.def explains templates. */
void print_template(Printer *p, const Ast *node, const char *template);

/* Prints the expressions that have no template, and returns false for other nodes. */
bool print_expression(Printer *p, const Ast *node);
/* In parentheses, unless it is arithmetic. */
void print_assigned_value(Printer *p, const Ast *value);
