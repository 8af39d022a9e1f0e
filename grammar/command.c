/* Commands are told by their first words, and their arguments are plain text. */
#include "grammar/command.h"

#include <ctype.h>

typedef struct Command {
    Ctx *cx;
    Span span;
    Str text;    /* all of the source */
    uint32_t at; /* after the first word */
} Command;

static bool is_space(char c)
{
    return isspace((unsigned char)c);
}

/* Takes the first run of letters, if a space, a semicolon or the end comes after it. */
static Str take_word(Str *text)
{
    size_t start = 0;
    while (start < text->length && is_space(text->data[start]))
        start++;
    size_t end = start;
    while (end < text->length && isalpha((unsigned char)text->data[end]))
        end++;
    bool is_whole = end == text->length || is_space(text->data[end]) || text->data[end] == ';';
    Str word = str_slice(*text, start, is_whole ? end : start);
    *text = str_slice(*text, end, text->length);
    return word;
}

/* The index of the word among the texts of an enumeration, which it may follow with an S; or -1. */
static int find_word(Str word, const char *const *texts, int count)
{
    for (int i = 0; i < count; i++) {
        Str text = str_from(texts[i]);
        if (str_starts_with_nocase(word, text) &&
            (word.length == text.length ||
             (word.length == text.length + 1 && ascii_lower(word.data[text.length]) == 's')))
            return i;
    }
    return -1;
}

/* The command's text from `at` to `end`, trimmed, without comments, and with \; as a semicolon. */
static Str plain_text(const Command *c, uint32_t at, uint32_t end, Span *span)
{
    const char *text = c->text.data;
    Buf out = buf_new(c->cx->arena);
    *span = (Span){c->span.source, end, end};
    for (char quote = 0; at < end; at++) {
        if (!quote && text[at] == '-' && at + 1 < end && text[at + 1] == '-') {
            while (at + 1 < end && text[at + 1] != '\n')
                at++;
            continue;
        }
        if (text[at] == '\r' || (text[at] == '\\' && at + 1 < end && text[at + 1] == ';'))
            continue;
        if (text[at] == '\'' || text[at] == '"')
            quote = !quote ? text[at] : quote == text[at] ? 0 : quote;
        if (!is_space(text[at]))
            *span = (Span){span->source, span->start < at ? span->start : at, at + 1};
        buf_char(&out, text[at]);
    }
    return str_copy(c->cx->arena, str_trim(buf_view(&out)));
}

static AstList take_words(Command *c)
{
    AstList words = {0};
    const char *text = c->text.data;
    for (uint32_t at = c->at, end = c->span.end; at < end;) {
        if (is_space(text[at])) {
            at++;
            continue;
        }
        bool is_comment = text[at] == '-' && at + 1 < end && text[at + 1] == '-';
        Span span = {c->span.source, at, at};
        Buf word = buf_new(c->cx->arena);
        for (char quote = 0;
             at < end && (is_comment ? text[at] != '\n' : quote || !is_space(text[at])); at++) {
            if (quote ? text[at] == quote : text[at] == '\'' || text[at] == '"')
                quote = quote ? 0 : text[at];
            else if (text[at] != '\\' || at + 1 == end || text[at + 1] != ';')
                buf_char(&word, text[at]);
        }
        span.end = at;
        if (!is_comment)
            vec_push(c->cx->arena, &words,
                     &AST_NEW(c->cx, AstWord, span, .text = buf_view(&word))->base);
    }
    return words;
}

static const Ast *refuse(const Command *c, const char *usage)
{
    diag_report(c->cx, DIAG_SYNTAX_ERROR, c->span, "expected %s", usage);
    return NULL;
}

static const Ast *parse_set(Command *c)
{
    AstSet *set = AST_NEW(c->cx, AstSet, c->span, );
    const char *equals = memchr(c->text.data + c->at, '=', c->span.end - c->at);
    uint32_t name_end = equals ? (uint32_t)(equals - c->text.data) : c->span.end;
    set->name = plain_text(c, c->at, name_end, &set->name_span);
    if (equals)
        set->value = plain_text(c, name_end + 1, c->span.end, &set->value_span);
    else
        set->verbose = str_equal(set->name, STR("-v"));
    if (equals && !set->name.length)
        return refuse(c, "a name before `=`");
    if (set->verbose || !set->name.length)
        set->name = (Str){0};
    return &set->base;
}

static const Ast *parse_reset(Command *c)
{
    AstReset *reset = AST_NEW(c->cx, AstReset, c->span, );
    AstList words = take_words(c);
    AST_FOREACH (AstWord, word, words) {
        if (str_equal(word->text, STR("-d")))
            reset->to_default = true;
        else
            vec_push(c->cx->arena, &reset->names, &word->base);
    }
    return &reset->base;
}

static const Ast *parse_resource(Command *c, AstResourceAction action)
{
    AstList words = take_words(c);
    int type = words.count ? find_word(AST_AT(AstWord, words, 0)->text, AST_TEXTS_AstResourceKind,
                                       RESOURCE_ARCHIVE + 1)
                           : -1;
    if (type < 0)
        return refuse(c, "JAR, FILE or ARCHIVE");
    if (action == RESOURCE_ADD && words.count == 1)
        return refuse(c, "a path to add");
    AstList paths = {words.items + 1, words.count - 1, 0};
    return &AST_NEW(c->cx, AstResourceCommand, c->span, .action = action, .type = type,
                    .paths = paths)
                ->base;
}

static const Ast *parse_add(Command *c)
{
    return parse_resource(c, RESOURCE_ADD);
}

static const Ast *parse_list(Command *c)
{
    return parse_resource(c, RESOURCE_LIST);
}

static const Ast *parse_delete(Command *c)
{
    return parse_resource(c, RESOURCE_DELETE);
}

static const Ast *parse_dfs(Command *c)
{
    return &AST_NEW(c->cx, AstDfs, c->span, .args = take_words(c))->base;
}

static const Ast *parse_llap(Command *c)
{
    return &AST_NEW(c->cx, AstLlap, c->span, .args = take_words(c))->base;
}

static const Ast *parse_source(Command *c)
{
    AstWord *path = AST_NEW(c->cx, AstWord, c->span, );
    path->text = plain_text(c, c->at, c->span.end, &path->span);
    if (!path->text.length)
        return refuse(c, "a file after `source`");
    return &AST_NEW(c->cx, AstSource, c->span, .path = path)->base;
}

static const Ast *parse_quit(Command *c)
{
    return take_words(c).count ? refuse(c, "nothing after it")
                               : &AST_NEW(c->cx, AstQuit, c->span, )->base;
}

static const Ast *parse_compile(Command *c)
{
    static const char USAGE[] = "COMPILE `code` AS language NAMED name";
    Str rest = str_trim(str_slice(c->text, c->at, c->span.end));
    const char *close = rest.length > 1 && rest.data[0] == '`'
                            ? memrchr(rest.data + 1, '`', rest.length - 1)
                            : NULL;
    if (!close)
        return refuse(c, USAGE);
    c->at = (uint32_t)(close + 1 - c->text.data);
    AstList words = take_words(c);
    if (words.count != 4 || !str_equal_nocase(AST_AT(AstWord, words, 0)->text, STR("as")) ||
        !str_equal_nocase(AST_AT(AstWord, words, 2)->text, STR("named")))
        return refuse(c, USAGE);
    Str code = str_copy(c->cx->arena, str_slice(rest, 1, (size_t)(close - rest.data)));
    return &AST_NEW(c->cx, AstCompile, c->span, .code = code,
                    .language = AST_AT(AstWord, words, 1)->text,
                    .name = AST_AT(AstWord, words, 3)->text)
                ->base;
}

static const Ast *parse_shell(Command *c)
{
    Str command = str_trim(str_slice(c->text, c->span.start + 1, c->span.end));
    return &AST_NEW(c->cx, AstShell, c->span, .command = str_copy(c->cx->arena, command))->base;
}

typedef const Ast *CommandParser(Command *c);

/* Takes the first word from the text. */
static CommandParser *find_command(Str *text)
{
    static const struct {
        char word[8];
        CommandParser *parse;
    } COMMANDS[] = {
        {"set", parse_set},   {"reset", parse_reset},     {"add", parse_add},
        {"list", parse_list}, {"delete", parse_delete},   {"dfs", parse_dfs},
        {"llap", parse_llap}, {"source", parse_source},   {"quit", parse_quit},
        {"exit", parse_quit}, {"compile", parse_compile},
    };
    if (str_starts_with(*text, STR("!")))
        return parse_shell;
    Str word = take_word(text), rest = *text;
    CommandParser *parse = NULL;
    for (size_t i = 0; i < COUNT_OF(COMMANDS) && !parse; i++)
        if (str_equal_nocase(word, str_from(COMMANDS[i].word)))
            parse = COMMANDS[i].parse;
    if (parse == parse_delete)
        return find_word(take_word(&rest), AST_TEXTS_AstResourceKind, RESOURCE_ARCHIVE + 1) < 0
                   ? NULL
                   : parse;
    if (parse != parse_set)
        return parse;
    word = take_word(&rest);
    bool is_statement =
        str_equal_nocase(word, STR("role")) || str_equal_nocase(word, STR("autocommit"));
    while (rest.length && is_space(rest.data[0]))
        rest = str_slice(rest, 1, rest.length);
    return is_statement && rest.length && rest.data[0] != '=' && rest.data[0] != ';' ? NULL : parse;
}

bool starts_with_command(Str text)
{
    return find_command(&text);
}

const Ast *parse_command(Ctx *cx, Span span)
{
    Str source = source_get(&cx->sources, span.source)->text, rest = span_text(&cx->sources, span);
    CommandParser *parse = find_command(&rest);
    return parse(&(Command){cx, span, source, (uint32_t)(rest.data - source.data)});
}
