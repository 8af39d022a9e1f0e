/* Gives syntax its meaning: resolves names and types, and builds the typed plan. Each function
 * reports what is wrong and returns NULL. Strict mode's refusals are reported too, but binding goes
 * on, so a result may come with errors. */
#pragma once

#include "analyzer/plan/statement.h"
#include "grammar/parser.h"

/* How the settings say that text is to be parsed. */
ParseOptions bind_parse_options(const Ctx *cx);

/* Whether the node is a query, an INSERT, an UPDATE, a DELETE or a MERGE. */
bool bind_accepts(const Ast *node);

/* `arguments` are the values of a prepared statement's parameters, or empty. */
Statement *bind_statement(Ctx *cx, const Ast *node, AstList arguments);
/* The same for PREPARE, where the parameters have no values yet. */
Statement *bind_prepared(Ctx *cx, const Ast *node);

/* The body of a view or of CREATE TABLE AS: a statement with one SINK_RESULT. */
Statement *bind_query(Ctx *cx, const AstQuery *query);
/* The query that fills it. Reports nothing. */
Statement *bind_materialized_view(Ctx *cx, const Table *view, Span use);
/* Turns the result of bind_query into an overwrite of a table that is about to be made. The query's
 * columns are matched by position, the table's partition columns last, unless all the table's names
 * are the query's in another order. */
bool bind_into_new_table(Ctx *cx, Statement *statement, const Table *table);
/* The full names of the tables and views that the statement itself names. */
NameVec statement_reads(Ctx *cx, const Statement *statement);

/* An expression over the given columns: a CHECK, a DEFAULT, a macro's body, a partition filter.
 * `first_column`, if given, receives the id of the first; the others follow it. */
const Expr *bind_standalone(Ctx *cx, const Ast *node, TableColumns columns, ColumnId *first_column);
