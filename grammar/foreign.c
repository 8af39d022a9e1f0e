/* Names what is not Hive's: the syntax of other engines, and characters that only look right. */
#include "ast/base/utf8.h"
#include "grammar/attempt.h"

static const struct Pattern {
    const char *statement, *tokens, *what, *engines, *hint;
    bool is_guess;
} PATTERNS[] = {
#define FOREIGN(statement, tokens, what, engines, hint)                                            \
    {statement, tokens, what, engines, hint, false},
#define ABSENT(statement, tokens, message, hint) {statement, tokens, message, NULL, hint, false},
#define GUESS(statement, tokens, message, hint) {statement, tokens, message, NULL, hint, true},
#include "grammar/foreign.def"
};

/* The token after those that match, or NULL. */
static const Token *match(const Parser *p, const char *pattern, const Token *token)
{
    for (; *pattern; token++) {
        Str word = {pattern, strcspn(pattern, " ")};
        bool matches = *pattern == '#' ? token->kind == TOKEN_NUMBER
                       : *pattern == '$'
                           ? token->kind == TOKEN_QUOTED_STRING
                           : *pattern == '_' || str_equal_nocase(word, token_text(p, token));
        if (!matches || token->kind == TOKEN_END_OF_TEXT)
            return NULL;
        pattern += word.length + (pattern[word.length] == ' ');
    }
    return token;
}

/* Whether the failure is close enough after the match to be its effect: the parser takes the start
 * of UNNEST( for a table with properties, and fails on what is inside. */
static bool is_cause(const Token *end, const Token *failure)
{
    return failure < end ||
           (failure == end && (end[-1].kind == TOKEN_LPAREN || token_is_name(end - 1)));
}

bool report_known_pattern(const Parser *p, bool guess)
{
    const Token *first = p->tokens.items + 1, *failure = p->failure.token;
    for (const struct Pattern *pattern = PATTERNS; pattern < PATTERNS + COUNT_OF(PATTERNS);
         pattern++) {
        if (pattern->is_guess != guess ||
            (pattern->statement && !match(p, pattern->statement, first)))
            continue;
        for (const Token *start = failure; start >= first && failure - start <= 4; start--) {
            const Token *end = match(p, pattern->tokens, start);
            if (!end || !is_cause(end, failure))
                continue;
            Span span = {p->source, start->start, end[-1].end};
            Diag *diag = pattern->engines
                             ? diag_report(p->cx, DIAG_FOREIGN_SYNTAX, span,
                                           "%s is syntax of %s, not of Hive", pattern->what,
                                           pattern->engines)
                             : diag_report(p->cx, DIAG_SYNTAX_ERROR, span, "%s", pattern->what);
            diag->hint = pattern->hint;
            return true;
        }
    }
    return false;
}

/* The ASCII character that a character from an input method or a word processor stands for. */
static char ascii_twin(uint32_t c)
{
    if (c >= 0xFF01 && c <= 0xFF5E)
        return (char)(c - 0xFF01 + '!');
    if (c == 0xA0 || c == 0x3000 || c == 0x202F || (c >= 0x2000 && c <= 0x200A))
        return ' ';
    switch (c) {
    case 0x2018:
    case 0x2019:
        return '\'';
    case 0x201C:
    case 0x201D:
        return '"';
    case 0x2013:
    case 0x2014:
    case 0x2212:
        return '-';
    case 0x3001:
        return ',';
    case 0x3002:
        return '.';
    case 0x3010:
        return '[';
    case 0x3011:
        return ']';
    default:
        return 0;
    }
}

static void report_non_ascii(Ctx *cx, Span span, Str text)
{
    size_t length = 0;
    uint32_t c = utf8_next(text, &length);
    if (!utf8_is_valid(text)) {
        diag_report(cx, DIAG_SYNTAX_ERROR, span, "the byte 0x%02X is not UTF-8",
                    text.data[0] & 0xFF)
            ->hint = "name the file's encoding, as in --encoding GBK";
        return;
    }
    char twin = ascii_twin(c);
    Diag *diag;
    if (twin == ' ' || c == 0xFEFF || (c >= 0x200B && c <= 0x200F)) {
        diag = diag_report(cx, DIAG_SYNTAX_ERROR, span,
                           "the invisible character U+%04X is no space to Hive", c);
        diag->hint = "replace it with a plain space";
        twin = ' ';
    } else if (twin) {
        diag = diag_report(cx, DIAG_SYNTAX_ERROR, span, "`%.*s` is %s punctuation (U+%04X)",
                           STR_ARG(text), c >= 0x3000 ? "full-width" : "typographic", c);
        diag_hint(cx, diag, "write the ASCII `%c`", twin);
    } else {
        diag = diag_report(cx, DIAG_SYNTAX_ERROR, span, "`%.*s` cannot stand outside quotes",
                           STR_ARG(text));
        diag->hint = "put a name that has it in backticks";
    }
    /* A quote or a dash may be only half of what is wrong. */
    if (twin && !strchr("'\"`-", twin)) {
        diag->fix_span = span;
        diag->fix_text = str_copy(cx->arena, (Str){&twin, 1}).data;
    }
}

void report_invalid_token(const Parser *p, const Token *token)
{
    static const struct {
        const char *start, *message, *hint;
    } INVALID[] = {
        {"'", "this string is never closed", "a quote inside a string is written \\'"},
        {"\"", "this string is never closed", "a quote inside a string is written \\\""},
        {"`", "this quoted name is never closed, or holds what it may not", NULL},
        {"/*", "this comment is never closed", "comments nest: each /* inside needs its own */"},
        {"_", "a name cannot start with an underscore", "put it in backticks"},
        {"#", "`#` starts no comment in Hive", "write --"},
        {"@", "`@` starts no variable in Hive", "write SET hivevar:name=value, and use ${name}"},
        {"${", "this variable has no value, or no closing brace",
         "give it one with --hivevar NAME=VALUE"},
        {"$", "a variable needs braces", "write ${name}"},
        {";", "only one statement may stand here", NULL},
    };
    Str text = token_text(p, token);
    Span span = token_span(p, token);
    if (text.data[0] & 0x80) {
        report_non_ascii(p->cx, span, text);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(INVALID); i++) {
        if (str_starts_with(text, str_from(INVALID[i].start))) {
            diag_report(p->cx, DIAG_SYNTAX_ERROR, span, "%s", INVALID[i].message)->hint =
                INVALID[i].hint;
            return;
        }
    }
    if (text.data[0] >= ' ' && text.data[0] < 0x7F)
        diag_report(p->cx, DIAG_SYNTAX_ERROR, span, "unexpected `%.*s`", STR_ARG(text));
    else
        diag_report(p->cx, DIAG_SYNTAX_ERROR, span, "unexpected control character 0x%02X",
                    text.data[0])
            ->hint = text.data[0] ? NULL : "if the file is in UTF-16, pass --encoding UTF-16";
}
