/* What the grammar's actions call. A helper that refuses its input records why in the parser, and
 * returns false or NULL. Nodes stay mutable until the parse ends. Private to grammar/. */
#pragma once

#include "grammar/attempt.h"

static inline AstList list_append(Parser *p, AstList list, const void *node)
{
    vec_push(p->cx->arena, &list, (const Ast *)node);
    return list;
}

static inline AstList append_present(Parser *p, AstList list, const void *node)
{
    return node ? list_append(p, list, node) : list;
}

static inline Str parser_copy(Parser *p, Span span)
{
    return str_copy(p->cx->arena, parser_text(p, span));
}

/* parser.c */
bool parser_refuse(Parser *p, Span span, const char *message, const char *hint);
void parser_refuse_nesting(Parser *p, Span span);
bool parser_require(Parser *p, Syntax syntax, Span span);
bool parser_allow_as_name(Parser *p, const Token *keyword);

/* FROM t ${more}: a variable there is more likely a clause than an alias. */
bool parser_allow_alias(Parser *p, Span span);

/* make_literal.c */
Str unquote_name(Parser *p, Span span);
Name name_at(Parser *p, Span span);
AstName *make_name(Parser *p, Span span);
AstName *join_names(Parser *p, Span span, AstList names);
AstLiteral *make_literal(Parser *p, AstLiteralKind type, Span span);
AstLiteral *make_suffixed_number(Parser *p, Span span);
AstLiteral *make_string(Parser *p, Span span);
AstLiteral *make_unknown_string(Parser *p, Span span);
AstLiteral *make_charset_string(Parser *p, Span charset, Span digits);
AstLiteral *join_strings(Parser *p, Span span, AstLiteral *first, AstList others);
AstLiteral *retype_string(Span span, AstLiteral *string, AstLiteralKind type);
void *make_placeholder(Parser *p, Span span);

/* make_expr.c. A `place` is a span with the parentheses around a node, if it has any. */
void *make_identifier(Parser *p, Span span);
void *make_dot(Parser *p, Span span, const Ast *value, const AstName *field);
AstStar *make_star(Parser *p, Span span, const Ast *qualifier);
void *make_binary(Parser *p, Span span, AstOperator op, Span op_span, const Ast *left,
                  const Ast *right);
AstLogical *make_logical(Parser *p, AstOperator op, Span left_place, Ast *left, Span right_place,
                         const Ast *right);
AstTuple *make_tuple(Parser *p, Span span, AstList items);
AstList untuple(AstList items);
AstList as_order(Parser *p, AstList values);
AstCall *make_call(Parser *p, Span span, Span name_span, const char *name, AstList args);
AstCall *make_arguments(Parser *p, Span span, AstList args);
AstCall *name_call(Parser *p, Span span, Span name_span, AstCall *call);
AstCall *qualify_call(Parser *p, Span span, const Ast *database, const AstName *name,
                      AstCall *call);
AstCall *treat_nulls(Parser *p, AstCall *call, const Token *treatment, const AstWindow *over);
AstCall *make_extract(Parser *p, Span span, Span name_span, Span unit, const Ast *value);
AstCall *make_floor(Parser *p, Span span, Span name_span, Span unit, const Ast *value);
AstCall *make_trim(Parser *p, Span span, Span name_span, const char *name, const Ast *characters,
                   const Ast *value);
AstAssignment *make_assignment(Parser *p, Span span, const AstName *column, Span value_place,
                               const Ast *value);
bool is_complex_type(const AstType *type);

/* make_query.c */
AstList make_hints(Parser *p, Span span);
AstSelect *finish_select(Span span, AstSelect *head, const AstSelect *tail);
AstTransform *feed_transform(Span span, AstList args, AstTransform *transform);
AstQuery *add_clause(Parser *p, Span span, AstQuery *query, const AstQuery *clause);
AstSetOperation *make_set_operation(Parser *p, Span span, AstSetOperator op, bool all, Ast *left,
                                    const Ast *right);
AstValues *make_values(Parser *p, Span span, AstList rows);
void *make_from_first(Parser *p, Span span, const Ast *from, AstList branches);
void *attach_ctes(Span span, AstList ctes, Ast *statement);
void *as_statement(Parser *p, Ast *from_first);
AstQuery *as_query(Parser *p, Ast *statement);
void *parser_allow_values(Parser *p, AstValues *values);
void *parser_allow_first_source(Parser *p, Ast *source);
bool parser_allow_merge_clause(Parser *p, AstList earlier, Span span);

/* make_ddl.c */
typedef enum { GRANT_OPTION_NONE, GRANT_OPTION_GRANT, GRANT_OPTION_ADMIN } GrantOption;

bool parser_allow_table_clause(Parser *p, TableClause clause, Span span);
AstCreateTable *finish_table(Parser *p, Span span, AstCreateTable *table, const AstQuery *query);
AstCreateView *finish_view(const AstCreateView *layout, AstCreateView *view);
AstConstraint *finish_constraint(Span span, const AstName *name, AstConstraint *constraint,
                                 const AstConstraint *options);
AstDefineRef *finish_ref(Span span, AstDefineRef *ref, bool create, bool replace);
AstPartitionTransform *make_partition_transform(Parser *p, Span span, Span function,
                                                const Ast *width, const AstName *column);
void *make_privilege_or_role(Parser *p, Span span, AstName *name, AstList columns);
/* The grant's privileges may be roles, and the result is then an AstGrantRoles. */
void *make_grant(Parser *p, AstGrant *grant, GrantOption option);
