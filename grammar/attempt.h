/* One run of the parser. It reports nothing, so that a failure can be explained by trying again
 * with another version or a mended text. Private to grammar/. */
#pragma once

#include "grammar/tokens.h"

typedef enum {
#define SYNTAX(name, versions, description, elsewhere) SYNTAX_##name,
#include "grammar/syntax.def"
#undef SYNTAX
} Syntax;

typedef struct SyntaxInfo {
    HiveVersions versions;
    const char *description, *elsewhere;
} SyntaxInfo;

/* In the order that CREATE TABLE wants them. */
typedef enum {
    TABLE_CLAUSE_NONE,
    TABLE_CLAUSE_COMMENT,
    TABLE_CLAUSE_PARTITIONED,
    TABLE_CLAUSE_CLUSTERED,
    TABLE_CLAUSE_WRITE_ORDER,
    TABLE_CLAUSE_SKEWED,
    TABLE_CLAUSE_ROW_FORMAT,
    TABLE_CLAUSE_STORED,
    TABLE_CLAUSE_LOCATION,
    TABLE_CLAUSE_PROPERTIES,
} TableClause;

/* One of `token`, `message` and `missing_syntax` says what went wrong, unless it is too deep. */
typedef struct Failure {
    Span span;
    const Token *token; /* that no rule accepts */
    VEC(TokenKind) expected;
    const char *message, *hint;
    const SyntaxInfo *missing_syntax;
    bool too_deep;
} Failure;

struct Parser {
    Ctx *cx;
    Str text; /* all of the source */
    SourceId source;
    Span span;
    TokenKind goal;
    HiveVersions version;
    ParseOptions options;

    Tokens tokens;
    const Token *next;
    TableClause last_table_clause;
    AstStorage *storage; /* of the table being created */

    const Ast *result;
    Failure failure;
};

/* Reads p->span, given the fields down to `options`; the others must be zero. */
bool parser_attempt(Parser *p);

/* Reports why an attempt failed. Returns false instead if a variable with no value may be the
 * cause. */
bool report_failure(const Parser *failed);

/* If the failure is at one of the patterns of foreign.def, the guesses or the others, reports it.
 */
bool report_known_pattern(const Parser *p, bool guess);
/* Reports a TOKEN_INVALID. */
void report_invalid_token(const Parser *p, const Token *token);

bool failure_expects(const Parser *p, TokenKind kind);
/* "a name", or "FROM or `,`"; NULL if too many tokens would do. */
const char *describe_expected(const Parser *p);
/* Hints at an expected keyword of near spelling, where too much follows for a repair to show. */
void suggest_expected_keyword(const Parser *p, Diag *diag);

static inline Str parser_text(const Parser *p, Span span)
{
    return str_slice(p->text, span.start, span.end);
}

static inline Span token_span(const Parser *p, const Token *token)
{
    return (Span){p->source, token->start, token->end};
}

static inline Str token_text(const Parser *p, const Token *token)
{
    return str_slice(p->text, token->start, token->end);
}
