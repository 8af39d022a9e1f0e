/* Builds the parts of queries that take more than filling in a node. */
#include "grammar/actions.h"

/* A hint is a list of names, each perhaps with arguments. Reading stops where it is anything else.
 */
AstList make_hints(Parser *p, Span span)
{
    Span inside = {span.source, span.start + 3, span.end - 2};
    AstList hints = {0};
    if (inside.start >= inside.end)
        return hints;
    Tokens tokens = scan_tokens(p->cx->arena, p->text, inside, TOKEN_HINT, p->version, p->options);
    for (const Token *token = tokens.items + 1; token_is_name(token);) {
        const AstName *name = make_name(p, token_span(p, token++));
        AstHint *hint = AST_NEW(p->cx, AstHint, name->span, .name = name->name);
        if (token->kind == TOKEN_LPAREN) {
            for (token++; token->kind != TOKEN_RPAREN && token->kind != TOKEN_END_OF_TEXT; token++)
                if (token_is_name(token) || token->keyword || token->kind == TOKEN_NUMBER)
                    hint->args = list_append(p, hint->args, make_name(p, token_span(p, token)));
            hint->span.end = token->end;
            token += token->kind == TOKEN_RPAREN;
        }
        hints = list_append(p, hints, hint);
        token += token->kind == TOKEN_COMMA;
    }
    return hints;
}

AstSelect *finish_select(Span span, AstSelect *head, const AstSelect *tail)
{
    head->span = span;
    head->where = tail->where;
    head->group_by = tail->group_by;
    head->having = tail->having;
    head->windows = tail->windows;
    head->qualify = tail->qualify;
    return head;
}

AstTransform *feed_transform(Span span, AstList args, AstTransform *transform)
{
    transform->span = span;
    transform->args = args;
    return transform;
}

static const char *const CLAUSE_NAMES[] = {NULL,      "ORDER BY", "CLUSTER BY", "DISTRIBUTE BY",
                                           "SORT BY", "LIMIT"};

/* An index into CLAUSE_NAMES. */
static int last_clause(const AstQuery *query)
{
    return query->limit                 ? 5
           : query->sort_by.count       ? 4
           : query->distribute_by.count ? 3
           : query->cluster_by.count    ? 2
                                        : query->order_by.count > 0;
}

AstQuery *add_clause(Parser *p, Span span, AstQuery *query, const AstQuery *clause)
{
    int last = last_clause(query), added = last_clause(clause);
    if (added <= last) {
        Str message = added == last ? str_format(p->cx->arena, "a second %s", CLAUSE_NAMES[added])
                                    : str_format(p->cx->arena, "%s must come before %s",
                                                 CLAUSE_NAMES[added], CLAUSE_NAMES[last]);
        parser_refuse(p, clause->span, message.data, NULL);
        return NULL;
    }
    query->span = span;
    query->limit = clause->limit;
    query->offset = clause->offset;
    query->sort_by = clause->sort_by.count ? clause->sort_by : query->sort_by;
    query->distribute_by =
        clause->distribute_by.count ? clause->distribute_by : query->distribute_by;
    query->cluster_by = clause->cluster_by.count ? clause->cluster_by : query->cluster_by;
    query->order_by = clause->order_by.count ? clause->order_by : query->order_by;
    return query;
}

/* A query that starts with FROM has no parentheses to keep, so it needs its node only for clauses.
 */
static const Ast *as_set_input(const Ast *input)
{
    const AstQuery *query = AST_AS(AstQuery, input);
    const AstSelect *select = query ? AST_AS(AstSelect, query->body) : NULL;
    return select && select->from_first && !last_clause(query) ? query->body : input;
}

AstSetOperation *make_set_operation(Parser *p, Span span, AstSetOperator op, bool all, Ast *left,
                                    const Ast *right)
{
    AstSetOperation *run = (AstSetOperation *)left;
    if (left->kind != AST_SET_OPERATION || run->op != op || run->all != all)
        run = AST_NEW(p->cx, AstSetOperation, span, .op = op, .all = all,
                      .inputs = list_append(p, (AstList){0}, as_set_input(left)));
    run->span = span;
    run->inputs = list_append(p, run->inputs, as_set_input(right));
    return run;
}

static const AstSelectItem *first_alias(const AstTuple *row)
{
    AST_FOREACH (Ast, item, row->items)
        if (item->kind == AST_SELECT_ITEM)
            return AST_TO(AstSelectItem, item);
    return NULL;
}

AstValues *make_values(Parser *p, Span span, AstList rows)
{
    for (uint32_t i = 1; i < rows.count; i++) {
        const AstSelectItem *named = first_alias(AST_AT(AstTuple, rows, i));
        if (named) {
            parser_refuse(p, named->alias->span,
                          "only the first row of VALUES may name its columns",
                          "is a comma missing before this?");
            return NULL;
        }
    }
    AstValues *values = AST_NEW(p->cx, AstValues, span, .rows = rows);
    const AstTuple *first = AST_AT(AstTuple, rows, 0);
    if (!first_alias(first))
        return values;
    VEC_FOREACH (item, first->items) {
        const AstSelectItem *named = AST_AS(AstSelectItem, *item);
        const AstName *name = named ? named->alias : AST_NEW(p->cx, AstName, (*item)->span, );
        values->names = list_append(p, values->names, name);
        *item = named ? named->value : *item;
    }
    return values;
}

void *make_from_first(Parser *p, Span span, const Ast *from, AstList branches)
{
    const AstInsert *first = AST_AT(AstInsert, branches, 0);
    if (branches.count > 1 || first->destination)
        return AST_NEW(p->cx, AstMultiInsert, span, .from = from, .branches = branches);
    AstQuery *query = (AstQuery *)first->query;
    AstSelect *select = (AstSelect *)query->body;
    query->span = span;
    select->span.start = span.start;
    select->from = from;
    select->from_first = true;
    return query;
}

void *attach_ctes(Span span, AstList ctes, Ast *statement)
{
    statement->span = span;
    if (statement->kind == AST_INSERT)
        ((AstInsert *)statement)->with = ctes;
    else if (statement->kind == AST_MULTI_INSERT)
        ((AstMultiInsert *)statement)->with = ctes;
    else
        ((AstQuery *)statement)->with = ctes;
    return statement;
}

void *as_statement(Parser *p, Ast *from_first)
{
    return from_first->kind == AST_SET_OPERATION ? &as_query(p, from_first)->base : from_first;
}

AstQuery *as_query(Parser *p, Ast *statement)
{
    if (statement->kind == AST_QUERY)
        return (AstQuery *)statement;
    return AST_NEW(p->cx, AstQuery, statement->span, .body = statement);
}

/* Every version has VALUES straight after an INSERT's destination, which ends in a name or `)`. */
void *parser_allow_values(Parser *p, AstValues *values)
{
    const Token *token = p->next - 1;
    while (token->start > values->span.start)
        token--;
    bool is_inserted = token[-1].kind == TOKEN_RPAREN || token_is_name(token - 1);
    return is_inserted || parser_require(p, SYNTAX_VALUES_QUERY, token_span(p, token)) ? values
                                                                                       : NULL;
}

static bool starts_with_compound_query(const Ast *body)
{
    while (AST_AS(AstSetOperation, body))
        body = AST_TO(AstSetOperation, body)->inputs.items[0];
    const AstQuery *first = AST_AS(AstQuery, body);
    return first && (last_clause(first) || first->body->kind == AST_SET_OPERATION) &&
           !(AST_AS(AstSelect, first->body) && AST_TO(AstSelect, first->body)->from_first);
}

/* At the start of FROM, Hive takes two parentheses for a join unless a set operation follows. */
void *parser_allow_first_source(Parser *p, Ast *source)
{
    const Ast *input = source;
    while (input->kind == AST_LATERAL_VIEW)
        input = AST_TO(AstLateralView, input)->input;
    const AstSubquery *subquery = AST_AS(AstSubquery, input);
    const Ast *body = subquery && !subquery->query->with.count ? subquery->query->body : NULL;
    if (AST_AS(AstQuery, body))
        parser_refuse(p, subquery->span,
                      "the first subquery in FROM cannot be in double parentheses",
                      "remove one pair");
    else if (AST_AS(AstInsert, body) && !AST_TO(AstInsert, body)->with.count)
        parser_refuse(p, body->span, "a subquery cannot be an INSERT", NULL);
    else if (!starts_with_compound_query(body) ||
             parser_require(p, SYNTAX_NESTED_SET_OPERATION, subquery->span))
        return source;
    return NULL;
}

bool parser_allow_merge_clause(Parser *p, AstList earlier, Span span)
{
    if (!earlier.count ||
        AST_AT(AstMergeClause, earlier, earlier.count - 1)->action != MERGE_INSERT)
        return true;
    return parser_refuse(p, span, "WHEN NOT MATCHED must be the last clause of MERGE", NULL);
}
