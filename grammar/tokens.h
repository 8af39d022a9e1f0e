/* A statement as an array of tokens. Private to grammar/. */
#pragma once

#include <hql_parser.h>

#include "grammar/parser.h"

typedef hql_token_kind_t TokenKind;

typedef struct Token {
    uint16_t kind;
    uint16_t keyword; /* its index in KEYWORDS plus one, even if it is read as a name; or 0 */
    uint32_t start, end;
    uint32_t value; /* for the filter's own tokens: the unit, operator or treatment of nulls */
} Token;
typedef VEC(Token) Tokens;

/* So many TOKEN_END_OF_TEXT close the array, so that looking ahead needs no test. */
#define TOKEN_PADDING 4

/* The span's tokens, after one of kind `first` that tells the parser what to read. */
Tokens scan_tokens(Arena *arena, Str text, Span span, TokenKind first, HiveVersions version,
                   ParseOptions options);

/* Rewrites the tokens so that one of lookahead is enough. Returns the parenthesis that goes past
 * LIMIT_PARENTHESES, if one does. */
const Token *filter_tokens(Tokens *tokens, HiveVersions version);

/* Whether the token can be a name. */
bool token_is_name(const Token *token);

/* The grammar's name for it: SELECT, or an operator in double quotes. */
const char *token_kind_name(TokenKind kind);
