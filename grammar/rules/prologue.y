/* The parser's options, its tokens other than keywords, and the entry points. CMake joins the
 * fragments: the declarations of all, above their %% lines, and then the rules of all. */
%require "3.8"
%expect 0
%define api.pure full
%define api.prefix {hql_}
%define api.token.prefix {TOKEN_}
%define api.token.raw
%define api.location.type {Span}
%define parse.error custom
%locations
%param {Parser *p}

%code requires {
#include "ast/ast.h"
typedef struct Parser Parser;
}

%code {
#include "ast/base/limits.h"
#include "grammar/actions.h"

#define YYMAXDEPTH LIMIT_PARSER_STACK
#define YYMALLOC(size) arena_alloc_raw(p->cx->arena, size)
#define YYFREE(memory) ((void)(memory))

/* An empty rule lies at the end of what precedes it, so no rule that makes a node starts with one. */
#define YYLLOC_DEFAULT(place, parts, count)                                                        \
    ((place) = (Span){p->source, (count) ? YYRHSLOC(parts, 1).start : YYRHSLOC(parts, 0).end,      \
                      YYRHSLOC(parts, count).end})

/* A node that spans the rule. */
#define NODE(Type, ...) AST_NEW(p->cx, Type, yyloc, __VA_ARGS__)
#define NO_ITEMS ((AstList){0})
#define LIST(item) list_append(p, NO_ITEMS, item)
#define APPEND(list, item) list_append(p, list, item)

/* For helpers that return false or NULL once they have recorded why the text is refused. */
#define ENSURE(result) do { if (!(result)) YYABORT; } while (0)
#define REFUSE(place, message, hint) ENSURE(parser_refuse(p, place, message, hint))
#define REQUIRE(syntax, place) ENSURE(parser_require(p, SYNTAX_##syntax, place))

static inline int hql_lex(HQL_STYPE *value, Span *place, Parser *p)
{
    const Token *token = p->next++;
    value->token = token;
    *place = (Span){p->source, token->start, token->end};
    return token->kind;
}

/* Only a full stack comes this way. */
static void hql_error(const Span *place, Parser *p, const char *message)
{
    (void)message;
    parser_refuse_nesting(p, *place);
}
}

%union {
    const struct Token *token;
    void *node;
    AstList list;
    bool flag;
    int choice;
    struct { void *first, *second; } pair;
}

%token END_OF_TEXT 0
%token START_STATEMENT START_QUERY START_EXPRESSION
%token IDENTIFIER QUOTED_IDENTIFIER PLACEHOLDER
%token QUOTED_STRING NUMBER SUFFIXED_NUMBER BYTE_COUNT CHARSET HEXADECIMAL HINT
%token INVALID   /* what no rule accepts, such as an unclosed string */
%token LPAREN "(" RPAREN ")" LBRACKET "[" RBRACKET "]" COMMA "," DOT "." COLON ":" QUESTION "?"
%token EQ "=" NE "<>" NULL_SAFE_EQ "<=>" LT "<" LE "<=" GT ">" GE ">="
%token PLUS "+" DASH "-" STAR "*" SLASH "/" MODULO "%" CONCAT "||"
%token AMPERSAND "&" BAR "|" CARET "^" TILDE "~"

/* Made by filter.c, where one token of lookahead is too few. */
%token <token> INTERVAL_UNIT QUANTIFIED_OPERATOR NULLS_AFTER NULLS_INSIDE
%token IS_TIGHT IS_DISTINCT_FROM IS_NOT_DISTINCT_FROM NOT_ENFORCED
%token LPAREN_ON LPAREN_LIST ALIAS_COMMA COMMA_LATERAL MAP_TRANSFORM
%token FILE_SCHEMA STORED_AS_DIRECTORIES POOL_STRING STATUS_STRING
%token DESCRIBED_CATALOG DESCRIBED_CONNECTOR DESCRIBED_FORMATTED

/* Three choices are settled by taking the longer reading, and the rules concerned say so with
 * %prec SHORTER: ((SELECT 1)) is one subquery, STORED BY x STORED AS y is one clause, and in
 * f(ON t a(1)) the `a` is an alias. */
%precedence SHORTER
%precedence ")" STORED IDENTIFIER

/* Hive's operators, loosest first. Comparisons have rules of their own, as they do not chain. */
%left OR
%left AND
%precedence NOT
%left "|"
%left "&"
%left "||"
%left "+" "-"
%left "*" "/" "%" DIV
%left "^"
%precedence IS_TIGHT
%precedence UNARY

%type <node> statement plain_statement
%start input

%%

input
    : START_STATEMENT statement   { p->result = $statement; }
    | START_QUERY query_with_ctes { p->result = &$query_with_ctes->base; }
    | START_EXPRESSION expr       { p->result = $expr; }
    ;

statement
    : plain_statement
    | explain
    ;

plain_statement
    : query_or_insert
    | data_statement
    | create_statement
    | drop_statement
    | table_statement
    | alter_statement
    | show_statement
    | describe_statement
    | security_statement
    | admin_statement
    | workload_statement
    ;
