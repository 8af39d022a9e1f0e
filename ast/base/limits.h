/* Every limit on size and nesting. Each lies far above real use; docs/limits.md lists them. */
#pragma once

/* Spans hold 32-bit offsets. */
#define LIMIT_SOURCE_BYTES (1U << 30)

/* The stack of a worker thread, and the part of any stack kept free for libraries. */
#define LIMIT_STACK_BYTES (64U << 20)
#define LIMIT_STACK_RESERVE_BYTES (512U << 10)

/* Parentheses within parentheses, and the constructs of any kind that are open at one point. */
#define LIMIT_PARENTHESES 5000
#define LIMIT_PARSER_STACK 50000

/* A statement once its variables have been replaced by their values. */
#define LIMIT_SUBSTITUTED_BYTES (256U << 20)

/* What the variables of one shell script may expand to, in all. */
#define LIMIT_HOST_EXPANSION_BYTES (64U << 20)

/* How often --fix checks a file again, as one fix may uncover the next. */
#define LIMIT_FIX_ROUNDS 50

/* Diagnostics kept for one statement. */
#define LIMIT_STATEMENT_DIAGNOSTICS 1000

/* Nesting of a type given as text. */
#define LIMIT_TYPE_DEPTH 1000
/* A string or array that a function builds from a count, as repeat() does: Java's own limit. */
#define LIMIT_VALUE_BYTES 2147483647
/* Files that `source` one another. */
#define LIMIT_SOURCE_DEPTH 32
/* The operations that one call of a macro expands to. */
#define LIMIT_EXPRESSION_NODES 1000000

/* The grouping sets of one GROUP BY: a CUBE of 16 keys. */
#define LIMIT_GROUPING_SETS 65536

/* One line of a text table. */
#define LIMIT_LINE_BYTES (256U << 20)
/* The nodes of an SVG or PNG picture: Graphviz's layout takes minutes beyond. */
#define LIMIT_PICTURE_NODES 3000
/* Nesting of JSON given to a function. A deeper document counts as malformed, as in Hive. */
#define LIMIT_JSON_DEPTH 1000

/* Nesting of a Thrift message. */
#define LIMIT_THRIFT_DEPTH 64
/* A page or block of a binary file once expanded, and the values in one page or batch of rows. */
#define LIMIT_BLOCK_BYTES (1U << 30)
#define LIMIT_BLOCK_VALUES (1U << 26)

/* `serve`: connections at once, and the sessions and statements that are open on each. */
#define LIMIT_CONNECTIONS 500
#define LIMIT_OPEN_HANDLES 1000
/* One request; before the client has logged in; and the values in it. */
#define LIMIT_REQUEST_BYTES (100U << 20)
#define LIMIT_LOGIN_BYTES (64U << 10)
#define LIMIT_REQUEST_VALUES 100000
/* The rows that wait to be fetched on one connection, and where one page of them ends. */
#define LIMIT_RESULT_BYTES (1U << 30)
#define LIMIT_PAGE_BYTES (16U << 20)
/* The time to log in; and to finish sending a request, or to take the next part of an answer. */
#define LIMIT_LOGIN_MS 10000
#define LIMIT_STALL_MS 60000
