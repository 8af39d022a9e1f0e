/* Text to trees. Each function parses all of a span, allocates in cx->arena, and follows the syntax
 * of cx->version. On a syntax error it reports one diagnostic and returns NULL. */
#pragma once

#include "ast/ast.h"

/* hive.support.quoted.identifiers */
typedef enum {
    QUOTING_COLUMN,  /* `any text` is a name */
    QUOTING_NONE,    /* backticks hold only word characters or a pattern for a select list */
    QUOTING_STANDARD /* "any text" is a name too */
} Quoting;

/* Zero gives Hive's defaults. */
typedef struct ParseOptions {
    Quoting quoting;
    bool no_placeholders; /* ${x} is plain text in a string and an error elsewhere, as in Hive */
} ParseOptions;

/* A statement of the language; grammar/script.h also reads commands such as SET. */
const Ast *parse_statement(Ctx *cx, Span span, ParseOptions options);
/* A view's body. */
const AstQuery *parse_query(Ctx *cx, Span span, ParseOptions options);
const Ast *parse_expression(Ctx *cx, Span span, ParseOptions options);
