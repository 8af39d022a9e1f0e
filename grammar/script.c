/* Splits a script at its semicolons.
 *
 * Hive's clients gather lines until one ends in a semicolon, and then split what they have outside
 * quotes. So a semicolon at the end of a line ends a statement even inside a string, and a quote
 * that is never closed spoils one statement only. */
#include "grammar/script.h"

#include "grammar/command.h"
#include "grammar/variables.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

ScriptReader script_open(Ctx *cx, SourceId source)
{
    return (ScriptReader){source, source_get(&cx->sources, source)->text, 0};
}

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool has_at(Str text, size_t at, char first, char second)
{
    return at + 1 < text.length && text.data[at] == first && text.data[at + 1] == second;
}

static size_t end_of_line(Str text, size_t at)
{
    while (at < text.length && text.data[at] != '\n' && text.data[at] != '\r')
        at++;
    return at;
}

/* Zero if the comment that starts here is never closed. Comments nest. */
static size_t end_of_block_comment(Str text, size_t at)
{
    for (size_t depth = 0; at < text.length; at++) {
        if (has_at(text, at, '/', '*')) {
            depth++;
            at++;
        } else if (has_at(text, at, '*', '/')) {
            at++;
            if (--depth == 0)
                return at + 1;
        }
    }
    return 0;
}

static bool ends_line(Str text, size_t at)
{
    while (at < text.length && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    return at == text.length || text.data[at] == '\n' || text.data[at] == '\r';
}

/* Just past the closing quote, or at the semicolon that ends the statement without it. */
static size_t end_of_quoted(Str text, size_t at)
{
    char quote = text.data[at];
    for (at++; at < text.length; at++) {
        char c = text.data[at];
        if (c == quote)
            return at + 1;
        if (c == ';' && ends_line(text, at + 1))
            return at;
        at += c == '\\' && (quote != '`' || has_at(text, at, '\\', ';'));
    }
    return text.length;
}

/* Beeline's comment: a line that starts with #. */
static bool starts_hash_comment(Str text, size_t at)
{
    if (text.data[at] != '#')
        return false;
    while (at && (text.data[at - 1] == ' ' || text.data[at - 1] == '\t'))
        at--;
    return !at || is_blank(text.data[at - 1]) ||
           str_ends_with(str_slice(text, 0, at), STR(BYTE_ORDER_MARK));
}

static size_t skip_to_statement(Str text, size_t at)
{
    while (at < text.length) {
        size_t after;
        if (is_blank(text.data[at]) || text.data[at] == ';')
            at++;
        else if (has_at(text, at, '-', '-') || starts_hash_comment(text, at))
            at = end_of_line(text, at);
        else if (has_at(text, at, '/', '*') && (after = end_of_block_comment(text, at)))
            at = after;
        else if (str_starts_with(str_slice(text, at, text.length), STR(BYTE_ORDER_MARK)))
            at += sizeof BYTE_ORDER_MARK - 1; /* files that were joined have several */
        else
            break;
    }
    return at;
}

/* A command has no block comments, but may have paths with stars. */
static size_t end_of_statement(Str text, size_t at, bool is_command)
{
    static const bool IS_SPECIAL[256] = {[';'] = true, ['\''] = true, ['"'] = true, ['`'] = true,
                                         ['-'] = true, ['/'] = true,  ['\\'] = true};
    for (;;) {
        while (at < text.length && !IS_SPECIAL[(unsigned char)text.data[at]])
            at++;
        if (at == text.length || text.data[at] == ';')
            return at;
        char c = text.data[at];
        if (c == '\'' || c == '"' || c == '`') {
            at = end_of_quoted(text, at);
        } else if (has_at(text, at, '-', '-')) {
            at = end_of_line(text, at);
        } else if (!is_command && has_at(text, at, '/', '*')) {
            at = end_of_block_comment(text, at);
            if (!at)
                return text.length;
        } else {
            at += has_at(text, at, '\\', ';') ? 2 : 1;
        }
    }
}

/* Beeline's commands need no semicolon, and a shell's options are no comments. */
static size_t end_of_shell_command(Str text, size_t at)
{
    Str line = str_slice(text, 0, at);
    for (; line.length < text.length && text.data[line.length] != '\n'; line.length++) {
        char c = text.data[line.length];
        if (c == ';' && text.data[line.length - 1] != '\\')
            break;
        if (c == '\'' || c == '"')
            line.length = end_of_quoted(text, line.length) - 1;
    }
    return line.length;
}

bool script_next(ScriptReader *reader, Span *statement)
{
    Str text = reader->text;
    size_t start = skip_to_statement(text, reader->at);
    if (start == text.length)
        return false;
    size_t end = text.data[start] == '!'
                     ? end_of_shell_command(text, start)
                     : end_of_statement(text, start,
                                        starts_with_command(str_slice(text, start, text.length)));
    reader->at = end;
    while (is_blank(text.data[end - 1]))
        end--;
    *statement = (Span){reader->source, start, end};
    return true;
}

const Ast *script_parse(Ctx *cx, Span statement, const ScriptOptions *options)
{
    bool is_command = starts_with_command(span_text(&cx->sources, statement));
    if (options->lookup && !substitute_variables(cx, &statement, options))
        return NULL;
    /* A variable may turn SET into the statement SET ROLE. */
    if (is_command && starts_with_command(span_text(&cx->sources, statement)))
        return parse_command(cx, statement);
    return parse_statement(cx, statement, options->parse);
}
