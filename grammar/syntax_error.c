/* Explains a failed parse. The parser knows only the token that it could not take, and the mistake
 * often lies just before. So this tries what the author may have meant (another version, a quoted
 * name, a keyword spelt right, a comma more or less) and reports the first reading that works. */
#include "ast/base/limits.h"
#include "ast/base/scanner.h"
#include "ast/base/suggest.h"
#include "ast/keywords.h"
#include "grammar/attempt.h"

/* A mended text that gets this many tokens past the mistake is taken to be right. */
#define CONVINCING_TOKENS 6
#define QUOTED_BYTES 40

typedef struct Inquiry {
    const Parser *failed;
    Ctx *cx;
    Ctx scratch;                   /* for further attempts: the same, but for its arena */
    const Token *token, *previous; /* there is no `previous` at the start */
} Inquiry;

static Parser new_attempt(Inquiry *q)
{
    arena_reset(q->scratch.arena);
    const Parser *p = q->failed;
    return (Parser){.cx = &q->scratch,
                    .text = p->text,
                    .source = p->source,
                    .span = p->span,
                    .goal = p->goal,
                    .version = p->version,
                    .options = p->options};
}

/* Whether the statement reads well with this text in place of those bytes. */
static bool mends(Inquiry *q, uint32_t start, uint32_t end, const char *replacement)
{
    Parser p = new_attempt(q);
    Buf text = buf_new(p.cx->arena);
    buf_str(&text, str_slice(p.text, p.span.start, start));
    buf_text(&text, replacement);
    buf_str(&text, str_slice(p.text, end, p.span.end));
    p.text = buf_view(&text);
    p.span = (Span){p.source, 0, (uint32_t)text.length};
    if (parser_attempt(&p))
        return true;
    if (!p.failure.token)
        return false;
    ptrdiff_t before = q->token - q->failed->tokens.items, now = p.failure.token - p.tokens.items;
    /* Where one name is a reserved word, the next often is too. */
    bool is_at_keyword = p.failure.token->keyword || p.failure.token[-1].keyword;
    bool ends_name = q->token->kind == TOKEN_COMMA || q->token[1].kind == TOKEN_COMMA ||
                     q->token[2].kind == TOKEN_COMMA;
    return now >=
           before + (replacement[0] == '`' && is_at_keyword && ends_name ? 1 : CONVINCING_TOKENS);
}

static bool mends_token(Inquiry *q, const Token *token, const char *replacement)
{
    return token && mends(q, token->start, token->end, replacement);
}

static bool mends_before(Inquiry *q, const Token *token, const char *insertion)
{
    return token && mends(q, token->start, token->start, insertion);
}

static const Keyword *keyword_of(const Inquiry *q, const Token *token)
{
    return token ? keyword_find(token_text(q->failed, token)) : NULL;
}

/* "`FROM`", or "the end of the statement". */
static const char *describe(const Inquiry *q, const Token *token)
{
    if (token->kind == TOKEN_END_OF_TEXT)
        return q->failed->goal == TOKEN_START_STATEMENT ? "the end of the statement" : "the end";
    Str text = token_text(q->failed, token);
    size_t length = 0;
    while (length < text.length && text.data[length] != '\n' && text.data[length] != '\r' &&
           (length < QUOTED_BYTES || utf8_is_continuation(text.data[length])))
        length++;
    const char *quote = text.data[0] == '`' ? "" : "`";
    return str_format(q->cx->arena, "%s%.*s%s%s", quote, (int)length, text.data,
                      length < text.length ? "..." : "", quote)
        .data;
}

static Diag *report(const Inquiry *q, const Token *token, const char *message, const char *hint)
{
    Diag *diag = diag_report(q->cx, DIAG_SYNTAX_ERROR, token_span(q->failed, token), "%s", message);
    diag->hint = hint;
    return diag;
}

static const char *quoted(const Inquiry *q, const Token *token)
{
    return str_format(q->cx->arena, "`%.*s`", STR_ARG(token_text(q->failed, token))).data;
}

/* Versions */

static HiveVersions versions_that_get_further(Inquiry *q)
{
    HiveVersions versions = 0;
    for (HiveVersions version = 1; version & HIVE_ALL; version <<= 1) {
        Parser p = new_attempt(q);
        p.version = version;
        if (version == q->failed->version)
            continue;
        if (parser_attempt(&p) ||
            (p.failure.token && q->token && p.failure.span.start > q->token->start &&
             p.failure.token - p.tokens.items >=
                 q->token - q->failed->tokens.items + CONVINCING_TOKENS))
            versions |= version;
    }
    return versions;
}

static int newest_number(HiveVersions versions)
{
    return hive_version_number(1U << (31 - __builtin_clz(versions)));
}

/* "from Hive 3 on", "up to Hive 2", "in Hive 3". */
static const char *describe_versions(Ctx *cx, HiveVersions versions)
{
    int oldest = hive_version_number(versions), newest = newest_number(versions);
    if (newest == newest_number(HIVE_ALL))
        return str_format(cx->arena, "from Hive %d on", oldest).data;
    if (oldest == hive_version_number(HIVE_ALL))
        return str_format(cx->arena, "up to Hive %d", newest).data;
    return str_format(cx->arena, "in Hive %d", oldest).data;
}

static void report_missing_syntax(const Inquiry *q, Span span, const SyntaxInfo *syntax)
{
    Diag *diag = diag_report(q->cx, DIAG_SYNTAX_OF_OTHER_VERSION, span, "%s exists only %s",
                             syntax->description, describe_versions(q->cx, syntax->versions));
    diag_hint(q->cx, diag, "%s%spass --hive-version %d", syntax->elsewhere ? syntax->elsewhere : "",
              syntax->elsewhere ? ", or " : "", newest_number(syntax->versions));
}

static bool report_newly_reserved(const Inquiry *q, const Token *token, HiveVersions accepting)
{
    const Keyword *keyword = keyword_of(q, token);
    if (!keyword || !(keyword->reserved & q->failed->version) || !(accepting & ~keyword->reserved))
        return false;
    Diag *diag = diag_report(q->cx, DIAG_SYNTAX_OF_OTHER_VERSION, token_span(q->failed, token),
                             "%s is reserved %s; quote it, or pass --hive-version %d",
                             quoted(q, token), describe_versions(q->cx, keyword->reserved),
                             newest_number(accepting & ~keyword->reserved));
    diag->fix_span = diag->span;
    diag->fix_text = quoted(q, token);
    return true;
}

static bool report_other_version(Inquiry *q)
{
    HiveVersions accepting = versions_that_get_further(q);
    if (!accepting)
        return false;
    if (report_newly_reserved(q, q->token, accepting) ||
        report_newly_reserved(q, q->previous, accepting))
        return true;
    const Keyword *before = keyword_of(q, q->previous);
    const Token *token = before && !(before->known & q->failed->version) ? q->previous : q->token;
    const char *what = str_format(q->cx->arena, "the syntax at %s", describe(q, token)).data;
    report_missing_syntax(q, token_span(q->failed, token), &(SyntaxInfo){accepting, what, NULL});
    return true;
}

/* Mended texts */

static bool report_stray_comma(Inquiry *q)
{
    const Token *comma = q->previous;
    if (!comma || (comma->kind != TOKEN_COMMA && comma->kind != TOKEN_ALIAS_COMMA) ||
        !mends_token(q, comma, " "))
        return false;
    report(q, comma,
           str_format(q->cx->arena, "nothing follows this comma before %s", describe(q, q->token))
               .data,
           "remove the comma");
    return true;
}

static bool report_reserved(Inquiry *q, const Token *token)
{
    const Keyword *keyword = keyword_of(q, token);
    if (!keyword || !(keyword->reserved & q->failed->version) ||
        !mends_token(q, token, quoted(q, token)))
        return false;
    report(q, token, str_format(q->cx->arena, "%s is a reserved word", quoted(q, token)).data,
           "to use it as a name, put it in backticks")
        ->code = DIAG_RESERVED_WORD;
    return true;
}

static bool report_misspelling(Inquiry *q, const Token *token)
{
    if (!token || token->kind != TOKEN_IDENTIFIER || token->end - token->start < 2)
        return false;
    Str word = str_lower(q->cx->arena, token_text(q->failed, token));
    const Keyword *best = NULL;
    size_t best_distance = SIZE_MAX;
    for (const Keyword *keyword = KEYWORDS; keyword < KEYWORDS + KEYWORD_COUNT; keyword++) {
        Suggestion near = suggestion_for(word);
        suggestion_consider(&near, str_from(keyword->text));
        if (near.best.data && near.distance < best_distance && !str_equal(near.best, word) &&
            mends_token(q, token, keyword->text)) {
            best = keyword;
            best_distance = near.distance;
        }
    }
    if (!best)
        return false;
    Diag *diag =
        report(q, token, str_format(q->cx->arena, "unexpected %s", describe(q, token)).data, NULL);
    Buf upper = buf_new(q->cx->arena);
    for (const char *c = best->text; *c; c++)
        buf_char(&upper, ascii_upper(*c));
    diag_hint(q->cx, diag, "did you mean %s?", buf_view(&upper).data);
    return true;
}

static bool starts_line(const Inquiry *q, const Token *token)
{
    return memchr(q->failed->text.data + token[-1].end, '\n', token->start - token[-1].end);
}

static bool report_missing_semicolon(Inquiry *q, const Token *token)
{
    const Parser *failed = q->failed;
    if (!token || token - 1 == failed->tokens.items || failed->goal != TOKEN_START_STATEMENT ||
        !starts_line(q, token))
        return false;
    Parser before = new_attempt(q);
    before.span.end = token->start;
    if (!parser_attempt(&before))
        return false;
    Parser after = new_attempt(q);
    after.span.start = token->start;
    if (token->kind != TOKEN_SET && !parser_attempt(&after) &&
        !(after.failure.token && after.failure.token - after.tokens.items > CONVINCING_TOKENS))
        return false;
    report(q, token, "a new statement starts here, but the one before has not ended",
           "put a semicolon after it");
    return true;
}

/* The innermost parenthesis that is open at the token. */
static const Token *open_parenthesis(const Inquiry *q, const Token *token)
{
    int depth = 0;
    while (--token > q->failed->tokens.items) {
        depth += token->kind == TOKEN_RPAREN;
        if (q->failed->text.data[token->start] == '(' && depth-- == 0)
            return token;
    }
    return NULL;
}

/* DISTRIBUTE BY (a + b) % 10 */
static bool report_closed_list(Inquiry *q)
{
    const Token *open =
        q->previous && q->previous->kind == TOKEN_RPAREN ? open_parenthesis(q, q->previous) : NULL;
    if (!open || open->kind != TOKEN_LPAREN_LIST || open[-1].kind != TOKEN_BY ||
        !mends_before(q, open, "x + "))
        return false;
    report(q, open, "Hive takes a parenthesis straight after BY to hold the whole list",
           "put the whole list in another pair");
    return true;
}

static bool report_parenthesis(Inquiry *q)
{
    const Token *open = open_parenthesis(q, q->token);
    if (!open && q->token->kind == TOKEN_RPAREN) {
        report(q, q->token, "this parenthesis closes nothing", NULL);
        return true;
    }
    if (!open || (q->token->kind != TOKEN_END_OF_TEXT && !mends_before(q, q->token, ") ")))
        return false;
    Diag *diag = report(q, open, "this parenthesis is never closed", NULL);
    diag_hint(q->cx, diag, "expected `)` before %s", describe(q, q->token));
    return true;
}

static bool report_missing_token(Inquiry *q)
{
    if (q->token->kind == TOKEN_QUOTED_STRING && !starts_line(q, q->token) &&
        mends_token(q, q->token, "`x`")) {
        report(q, q->token, "an alias or a name cannot be a string", "put it in backticks");
        return true;
    }
    static const struct {
        const char *insertion, *message, *hint;
    } MISSING[] = {
        {", ", "expected a comma before %s", NULL},
        {" END ", "expected END before %s", "every CASE needs its END"},
        {" AND ", "expected AND, OR or another operator before %s", NULL},
    };
    if (q->previous && q->previous->kind == TOKEN_RPAREN && failure_expects(q->failed, TOKEN_AS) &&
        failure_expects(q->failed, TOKEN_IDENTIFIER) && mends_before(q, q->token, " AS alias ")) {
        report(q, q->previous, "a subquery in FROM needs an alias", "add one, as in `) t`");
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(MISSING); i++) {
        /* In `a x b y` the mistake shows at b; in `a b.c`, at the dot after b. */
        bool is_dot = q->token->kind == TOKEN_DOT || q->token->kind == TOKEN_LPAREN ||
                      q->token->kind == TOKEN_AS;
        const Token *token =
            is_dot && q->previous && token_is_name(q->previous) ? q->previous : q->token;
        if (i == 0 && q->previous && token_is_name(q->previous) && starts_line(q, q->previous) &&
            !starts_line(q, q->token))
            token = q->previous;
        if (token - 1 == q->failed->tokens.items || !mends_before(q, token, MISSING[i].insertion))
            continue;
        report(q, token, str_format(q->cx->arena, MISSING[i].message, describe(q, token)).data,
               MISSING[i].hint);
        return true;
    }
    return false;
}

/* When nothing mends it */

static void report_unexpected(const Inquiry *q)
{
    const char *expected = describe_expected(q->failed), *found = describe(q, q->token);
    bool at_end = q->token->kind == TOKEN_END_OF_TEXT;
    Str message = expected ? str_format(q->cx->arena, "expected %s, found %s", expected, found)
                  : at_end ? STR("the statement ends too soon")
                           : str_format(q->cx->arena, "unexpected %s", found);
    Diag *diag = report(q, at_end && q->previous ? q->previous : q->token, message.data, NULL);
    suggest_expected_keyword(q->failed, diag);
    TokenKind kind = q->token->kind;
    if (!failure_expects(q->failed, TOKEN_IDENTIFIER) &&
        (kind == TOKEN_WHERE || kind == TOKEN_GROUP || kind == TOKEN_HAVING || kind == TOKEN_JOIN ||
         kind == TOKEN_LATERAL))
        diag->hint = "a query's clauses come once each, in the order FROM, JOIN, WHERE, GROUP BY, "
                     "HAVING, ORDER BY, LIMIT";
}

static bool is_variable(const Inquiry *q, const Token *token)
{
    return token && (token->kind == TOKEN_PLACEHOLDER ||
                     (token->kind == TOKEN_IDENTIFIER &&
                      text_has_placeholder(token_text(q->failed, token))));
}

/* A clause such as FROM that is out of place is no name that wants quoting. */
static bool is_structural(const Token *token)
{
    return token &&
           (token->kind == TOKEN_FROM || token->kind == TOKEN_WHERE ||
            token->kind == TOKEN_SELECT || token->kind == TOKEN_AND || token->kind == TOKEN_OR ||
            token->kind == TOKEN_ON || token->kind == TOKEN_AS || token->kind == TOKEN_BY ||
            token->kind == TOKEN_JOIN || token->kind == TOKEN_THEN || token->kind == TOKEN_NOT ||
            token->kind == TOKEN_LIKE || token->kind == TOKEN_UNION);
}

static bool report_token(Inquiry *q)
{
    if (q->token->kind == TOKEN_INVALID || q->token->kind == TOKEN_CHARSET ||
        (q->previous && q->previous->kind == TOKEN_CHARSET)) {
        const Token *invalid =
            q->previous && q->previous->kind == TOKEN_CHARSET ? q->previous : q->token;
        report_invalid_token(q->failed, invalid);
        return true;
    }
    if (report_other_version(q) || report_known_pattern(q->failed, false) ||
        report_closed_list(q) || report_stray_comma(q) || report_misspelling(q, q->token) ||
        report_misspelling(q, q->previous))
        return true;
    if (is_variable(q, q->token) || is_variable(q, q->previous))
        return false;
    bool explained =
        report_missing_semicolon(q, q->token) || report_missing_semicolon(q, q->previous) ||
        (!is_structural(q->token) && report_reserved(q, q->token)) ||
        (!is_structural(q->previous) && report_reserved(q, q->previous)) ||
        report_missing_token(q) || report_parenthesis(q) || report_known_pattern(q->failed, true);
    if (!explained)
        report_unexpected(q);
    return true;
}

bool report_failure(const Parser *failed)
{
    Ctx *cx = failed->cx;
    const Failure *failure = &failed->failure;
    Inquiry q = {.failed = failed, .cx = cx, .scratch = *cx, .token = failure->token};
    if (failure->too_deep) {
        diag_report(cx, DIAG_LIMIT_EXCEEDED, failure->span,
                    "nested too deeply: the limit is %d levels", LIMIT_PARENTHESES);
    } else if (failure->missing_syntax) {
        report_missing_syntax(&q, failure->span, failure->missing_syntax);
    } else if (failure->message) {
        diag_report(cx, DIAG_SYNTAX_ERROR, failure->span, "%s", failure->message)->hint =
            failure->hint;
    } else {
        q.previous = q.token - 1 > failed->tokens.items ? q.token - 1 : NULL;
        q.scratch.arena = arena_inside(cx->arena);
        return report_token(&q);
    }
    return true;
}
