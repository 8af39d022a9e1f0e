/* Hive's grammar looks further ahead than one token, and lets most keywords be names. This pass
 * settles those choices beforehand, by giving a token another kind or joining it with the next. */
#include "ast/base/limits.h"
#include "ast/keywords.h"
#include "grammar/tokens.h"

typedef struct Filter {
    Token *first, *in, *out; /* tokens before `out` are done; those from `in` on are as scanned */
    HiveVersions version;
    Token *last_opened; /* the partner of the latest closing parenthesis */
} Filter;

bool token_is_name(const Token *token)
{
    if (token->kind == TOKEN_IDENTIFIER || token->kind == TOKEN_QUOTED_IDENTIFIER ||
        token->kind == TOKEN_PLACEHOLDER)
        return true;
    return token->keyword && KEYWORDS[token->keyword - 1].class != KEYWORD_RESERVED;
}

static bool is_count(const Token *token)
{
    return token->kind == TOKEN_NUMBER || token->kind == TOKEN_PLACEHOLDER;
}

/* Makes one token of the current one and the `extra` that follow. */
static void join(Filter *f, TokenKind kind, int extra, int value)
{
    f->in[extra] = (Token){kind, 0, f->in->start, f->in[extra].end, value};
    f->in += extra;
}

static void keyword_only_if(Filter *f, bool condition)
{
    if (!condition)
        f->in->kind = TOKEN_IDENTIFIER;
}

/* The token after the parenthesis that closes this one. */
static Token *past_parentheses(Token *token)
{
    for (int depth = 0; token->kind != TOKEN_END_OF_TEXT && depth <= LIMIT_PARENTHESES; token++) {
        depth += (token->kind == TOKEN_LPAREN) - (token->kind == TOKEN_RPAREN);
        if (depth == 0)
            return token + 1;
    }
    return token;
}

static Token *past_dotted_name(Token *token)
{
    while (token_is_name(token) && token[1].kind == TOKEN_DOT)
        token += 2;
    return token_is_name(token) ? token + 1 : token;
}

/* `1 DAY` is an interval, and `x DAY` is x under an alias. */
static bool follows_interval_value(const Filter *f)
{
    const Token *last = f->out - 1;
    if (last->kind == TOKEN_NUMBER || last->kind == TOKEN_QUOTED_STRING)
        return last[-1].kind != TOKEN_DATE && last[-1].kind != TOKEN_TIMESTAMP;
    if (last->kind == TOKEN_PLACEHOLDER)
        return last[-1].kind == TOKEN_INTERVAL || last[-1].kind == TOKEN_PLUS ||
               last[-1].kind == TOKEN_DASH;
    if (last->kind != TOKEN_RPAREN)
        return false;
    const Token *before = f->last_opened - 1, *inside = f->last_opened + 1;
    if (before->kind == TOKEN_INTERVAL)
        return true;
    bool holds_literal =
        inside + 1 == last && (inside->kind == TOKEN_NUMBER || inside->kind == TOKEN_QUOTED_STRING);
    switch (before->kind) {
    case TOKEN_SELECT:
    case TOKEN_WHEN:
    case TOKEN_THEN:
    case TOKEN_ELSE:
    case TOKEN_AND:
    case TOKEN_BETWEEN:
        return holds_literal;
    default: /* after any other word it is a call */
        return holds_literal && !before->keyword && !token_is_name(before);
    }
}

static void filter_unit(Filter *f, AstUnit unit)
{
    if (!follows_interval_value(f))
        return;
    bool has_to = f->in[1].kind == TOKEN_TO;
    if (has_to && unit == UNIT_YEAR && f->in[2].kind == TOKEN_MONTH)
        join(f, TOKEN_INTERVAL_UNIT, 2, UNIT_YEAR_TO_MONTH);
    else if (has_to && unit == UNIT_DAY && f->in[2].kind == TOKEN_SECOND)
        join(f, TOKEN_INTERVAL_UNIT, 2, UNIT_DAY_TO_SECOND);
    else
        join(f, TOKEN_INTERVAL_UNIT, 0, unit);
}

static void filter_is(Filter *f)
{
    int negated = f->in[1].kind == TOKEN_NOT;
    if (f->in[1 + negated].kind == TOKEN_DISTINCT && f->in[2 + negated].kind == TOKEN_FROM)
        join(f, negated ? TOKEN_IS_NOT_DISTINCT_FROM : TOKEN_IS_DISTINCT_FROM, 2 + negated, 0);
    else if (f->version & BEHAVIOUR_IS_BINDS_TIGHTLY)
        f->in->kind = TOKEN_IS_TIGHT;
}

static void filter_comparison(Filter *f, AstOperator op)
{
    if (f->in[1].kind == TOKEN_ANY || f->in[1].kind == TOKEN_ALL)
        join(f, TOKEN_QUANTIFIED_OPERATOR, 0, op);
}

static void filter_null_treatment(Filter *f, AstNullTreatment treatment)
{
    if (f->in[1].kind == TOKEN_NULLS && f->in[2].kind == TOKEN_OVER)
        join(f, TOKEN_NULLS_AFTER, 1, treatment);
    else if (f->in[1].kind == TOKEN_NULLS && f->in[2].kind == TOKEN_RPAREN)
        join(f, TOKEN_NULLS_INSIDE, 1, treatment);
    else
        f->in->kind = TOKEN_IDENTIFIER;
}

/* SORT BY (a, b DESC): the parenthesis holds the list, not an expression. */
static void mark_list_after_by(Token *keyword)
{
    if (keyword[1].kind == TOKEN_BY && keyword[2].kind == TOKEN_LPAREN &&
        keyword[3].kind != TOKEN_SELECT)
        keyword[2].kind = TOKEN_LPAREN_LIST;
}

/* INSERT INTO t (a, b), against INSERT INTO t (SELECT ...). */
static void mark_inserted_columns(Token *into)
{
    Token *token = past_dotted_name(into + 1 + (into[1].kind == TOKEN_TABLE));
    if (token->kind == TOKEN_PARTITION && token[1].kind == TOKEN_LPAREN)
        token = past_parentheses(token + 1);
    if (token->kind == TOKEN_LPAREN && token[1].kind != TOKEN_SELECT &&
        (token_is_name(token + 1) || token[2].kind == TOKEN_COMMA || token[2].kind == TOKEN_RPAREN))
        token->kind = TOKEN_LPAREN_LIST;
}

/* LATERAL VIEW f(x) v AS a, b: a comma before a name goes on with the aliases, and starts no join.
 */
static void mark_lateral_aliases(Token *lateral)
{
    if (lateral[1].kind != TOKEN_VIEW)
        return;
    Token *token = past_dotted_name(lateral + 2 + (lateral[2].kind == TOKEN_OUTER));
    if (token->kind != TOKEN_LPAREN && token->kind != TOKEN_END_OF_TEXT)
        token++; /* a reserved word names the function */
    if (token->kind != TOKEN_LPAREN)
        return;
    token = past_parentheses(token);
    if (!token_is_name(token) || token[1].kind != TOKEN_AS || token[2].kind == TOKEN_END_OF_TEXT)
        return;
    for (token += 3; token->kind == TOKEN_COMMA && token_is_name(token + 1); token += 2)
        token->kind = TOKEN_ALIAS_COMMA;
}

static bool opens_parenthesis(const Token *token)
{
    return token->kind == TOKEN_LPAREN || token->kind == TOKEN_LPAREN_LIST ||
           token->kind == TOKEN_LPAREN_ON;
}

/* MAP a, map(1, 2) USING 'script': looking back from USING, the earliest MAP starts the clause. */
static void mark_map_clause(const Filter *f)
{
    Token *earliest = NULL;
    int depth = 0;
    for (Token *token = f->out - 1; token > f->first && depth >= 0; token--) {
        depth += (token->kind == TOKEN_RPAREN) - opens_parenthesis(token);
        if (depth != 0)
            continue;
        if (token->kind == TOKEN_REDUCE || token->kind == TOKEN_TRANSFORM)
            return;
        if (token->kind == TOKEN_USING || token->kind == TOKEN_SELECT || token->kind == TOKEN_FROM)
            break;
        if (token->kind == TOKEN_MAP && token[1].kind != TOKEN_LT &&
            !(token[1].kind == TOKEN_KEYS && token[2].kind == TOKEN_TERMINATED))
            earliest = token;
    }
    if (earliest)
        earliest->kind = TOKEN_MAP_TRANSFORM;
}

/* DESCRIBE SCHEMA s, against DESCRIBE schema, of a table by that name. */
static void filter_subject(Filter *f, TokenKind kind)
{
    TokenKind before = f->out[-1].kind;
    bool is_shown =
        kind == TOKEN_DATABASE && (before == TOKEN_LOCKS || before == TOKEN_COMPACTIONS);
    if ((before == TOKEN_DESCRIBE || before == TOKEN_DESC || is_shown) &&
        (token_is_name(f->in + 1) || (f->in[1].kind == TOKEN_EXTENDED && !is_shown)))
        f->in->kind = kind;
}

static void filter_token(Filter *f)
{
    Token *token = f->in;
    TokenKind next = token[1].kind;
    switch (token->kind) {
    case TOKEN_LIMIT:
        keyword_only_if(f, is_count(token + 1));
        break;
    case TOKEN_SORT:
    case TOKEN_CLUSTER:
    case TOKEN_DISTRIBUTE:
        keyword_only_if(f, next == TOKEN_BY);
        mark_list_after_by(token);
        break;
    case TOKEN_PARTITION:
        mark_list_after_by(token);
        break;
    case TOKEN_WITHIN:
        keyword_only_if(f, next == TOKEN_GROUP && token[2].kind == TOKEN_LPAREN);
        break;
    case TOKEN_TYPE:
        keyword_only_if(f, next == TOKEN_QUOTED_STRING);
        break;
    case TOKEN_IGNORE:
        filter_null_treatment(f, NULL_TREATMENT_IGNORE);
        break;
    case TOKEN_RESPECT:
        filter_null_treatment(f, NULL_TREATMENT_RESPECT);
        break;
    case TOKEN_YEAR:
        filter_unit(f, UNIT_YEAR);
        break;
    case TOKEN_MONTH:
        filter_unit(f, UNIT_MONTH);
        break;
    case TOKEN_DAY:
        filter_unit(f, UNIT_DAY);
        break;
    case TOKEN_HOUR:
        filter_unit(f, UNIT_HOUR);
        break;
    case TOKEN_MINUTE:
        filter_unit(f, UNIT_MINUTE);
        break;
    case TOKEN_SECOND:
        filter_unit(f, UNIT_SECOND);
        break;
    case TOKEN_IS:
        filter_is(f);
        break;
    case TOKEN_EQ:
        filter_comparison(f, OP_EQ);
        break;
    case TOKEN_NE:
        filter_comparison(f, OP_NE);
        break;
    case TOKEN_LT:
        filter_comparison(f, OP_LT);
        break;
    case TOKEN_LE:
        filter_comparison(f, OP_LE);
        break;
    case TOKEN_GT:
        filter_comparison(f, OP_GT);
        break;
    case TOKEN_GE:
        filter_comparison(f, OP_GE);
        break;
    case TOKEN_NOT:
        if (next == TOKEN_ENFORCED && f->out[-1].kind != TOKEN_WHERE &&
            f->out[-1].kind != TOKEN_AND)
            join(f, TOKEN_NOT_ENFORCED, 1, 0);
        break;
    case TOKEN_LPAREN:
        if (next == TOKEN_ON)
            token->kind = TOKEN_LPAREN_ON;
        break;
    case TOKEN_COMMA:
        if (next == TOKEN_LATERAL) {
            mark_lateral_aliases(token + 1);
            join(f, TOKEN_COMMA_LATERAL, 1, 0);
        }
        break;
    case TOKEN_LATERAL:
        mark_lateral_aliases(token);
        break;
    case TOKEN_INSERT:
        if (next == TOKEN_INTO)
            mark_inserted_columns(token + 1);
        break;
    case TOKEN_USING:
        if (next == TOKEN_QUOTED_STRING)
            mark_map_clause(f);
        break;
    case TOKEN_FILE:
        if (f->out[-1].kind == TOKEN_LIKE && token_is_name(token + 1) && next != TOKEN_LOCATION &&
            token[2].kind == TOKEN_QUOTED_STRING)
            token->kind = TOKEN_FILE_SCHEMA;
        break;
    case TOKEN_STORED:
        if (next == TOKEN_AS && token[2].kind == TOKEN_DIRECTORIES)
            join(f, TOKEN_STORED_AS_DIRECTORIES, 2, 0);
        break;
    case TOKEN_POOL:
        if (next == TOKEN_QUOTED_STRING)
            token->kind = TOKEN_POOL_STRING;
        break;
    case TOKEN_STATUS:
        if (next == TOKEN_QUOTED_STRING)
            token->kind = TOKEN_STATUS_STRING;
        break;
    case TOKEN_SCHEMA:
        filter_subject(f, TOKEN_DATABASE);
        break;
    case TOKEN_CATALOG:
        filter_subject(f, TOKEN_DESCRIBED_CATALOG);
        break;
    case TOKEN_CONNECTOR:
        filter_subject(f, TOKEN_DESCRIBED_CONNECTOR);
        break;
    case TOKEN_FORMATTED:
        filter_subject(f, TOKEN_DESCRIBED_FORMATTED);
        break;
    default:
        break;
    }
}

const Token *filter_tokens(Tokens *tokens, HiveVersions version)
{
    Token *opened[LIMIT_PARENTHESES];
    size_t depth = 0;
    Filter f = {tokens->items, tokens->items + 1, tokens->items + 1, version, tokens->items + 1};
    for (; f.in->kind != TOKEN_END_OF_TEXT; f.in++, f.out++) {
        filter_token(&f);
        *f.out = *f.in;
        if (opens_parenthesis(f.out)) {
            if (depth == LIMIT_PARENTHESES)
                return f.out;
            opened[depth++] = f.out;
        } else if (f.out->kind == TOKEN_RPAREN && depth > 0) {
            f.last_opened = opened[--depth];
        }
    }
    memmove(f.out, f.in, TOKEN_PADDING * sizeof(Token));
    tokens->count = (uint32_t)(f.out - tokens->items) + TOKEN_PADDING;
    return NULL;
}
