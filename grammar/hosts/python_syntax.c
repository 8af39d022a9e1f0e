/* Reads as much of Python as it takes to find its strings and undo their escapes. */
#include "grammar/hosts/python_syntax.h"

#include <ctype.h>

#include "ast/base/scanner.h"

static bool is_string_prefix(Str word)
{
    for (size_t i = 0; i < word.length; i++)
        if (!strchr("rbfu", ascii_lower(word.data[i])))
            return false;
    return word.length <= 2;
}

static PythonToken read_string(Str text, size_t start, Str prefix)
{
    size_t at = start + prefix.length;
    char quotes[4] = {text.data[at], text.data[at], text.data[at], 0};
    if (!text_at(text, at, quotes))
        quotes[1] = 0;
    PythonToken token = {PYTHON_STRING, start, .content_start = at + strlen(quotes),
                         .is_raw = mentions(prefix, "r"), .is_formatted = mentions(prefix, "f")};
    for (at = token.content_start;
         at < text.length && !text_at(text, at, quotes) && (quotes[1] || text.data[at] != '\n');
         at++)
        if (text.data[at] == '\\' && at + 1 < text.length)
            at += text_at(text, at + 1, "\r\n") ? 2 : 1;
    token.content_end = at;
    token.end = text_at(text, at, quotes) ? at + strlen(quotes) : at;
    return token;
}

PythonTokens python_tokens(Ctx *cx, Str text)
{
    PythonTokens tokens = {0};
    for (int i = 0; i < 2; i++)
        vec_push(cx->arena, &tokens, (PythonToken){.kind = PYTHON_LINE_END});
    uint32_t opener = 0;
    for (size_t at = 0; at < text.length;) {
        char c = text.data[at];
        Str word = word_at(text, at);
        char next = char_at(text, at + word.length);
        if (c == '#' || c == '\\') {
            at = find_from(text, at, "\n") + (c == '\\');
            continue;
        }
        if (isspace((unsigned char)c) && (c != '\n' || opener)) {
            at++;
            continue;
        }
        PythonToken token = {word.length ? PYTHON_WORD
                             : c == '\n' ? PYTHON_LINE_END
                                         : PYTHON_SYMBOL,
                             at, .end = at + (word.length ? word.length : 1)};
        if ((next == '\'' || next == '"') && is_string_prefix(word))
            token = read_string(text, at, word);
        token.opener = opener;
        if (c == '(' || c == '[' || c == '{')
            opener = tokens.count;
        else if (c == ')' || c == ']' || c == '}')
            opener = tokens.items[opener].opener;
        vec_push(cx->arena, &tokens, token);
        at = token.end;
    }
    for (int i = 0; i < 3; i++)
        vec_push(cx->arena, &tokens, (PythonToken){PYTHON_END, text.length, .end = text.length});
    return tokens;
}

/* Returns where the escape ends. One that Python does not know keeps its backslash. */
static size_t append_escape(Ctx *cx, Derived *out, Str text, size_t at)
{
    static const char LETTERS[] = "\\'\"abfnrtv", MEANINGS[] = "\\'\"\a\b\f\n\r\t\v";
    char next = char_at(text, at + 1);
    const char *letter = next ? strchr(LETTERS, next) : NULL;
    if (next == '\n' || next == '\r')
        return at + (text_at(text, at + 1, "\r\n") ? 3 : 2);
    if (letter) {
        derived_replace(out, at, at + 2, (Str){&MEANINGS[letter - LETTERS], 1});
        return at + 2;
    }
    uint32_t character;
    int width = next == 'x' ? 2 : next == 'u' ? 4 : next == 'U' ? 8 : 0;
    Scanner s = scanner_on(str_slice(text, at + 1 + (width > 0), text.length));
    if (!(width ? scan_code(&s, 16, width, width, &character)
                : scan_code(&s, 8, 1, 3, &character)) ||
        character > 0x10FFFF) {
        derived_copy(out, at, at + 1);
        return at + 1;
    }
    Buf bytes = buf_new(cx->arena);
    utf8_append(&bytes, character);
    size_t end = text.length - scan_rest(&s).length;
    derived_replace(out, at, end, buf_view(&bytes));
    return end;
}

static size_t append_field(Ctx *cx, Derived *out, Str text, size_t at, const Map *constants)
{
    size_t end = at + 1;
    for (int depth = 1; end < text.length && depth; end++)
        depth += (text.data[end] == '{') - (text.data[end] == '}');
    Str field = str_trim(str_slice(text, at + 1, end > at + 1 ? end - 1 : end));
    const Str *constant = constants ? map_get(constants, field) : NULL;
    /* Fields without a name are told apart by where they stand. */
    Str name = field.length ? field : str_format(cx->arena, "field%zu", at);
    derived_replace(out, at, end, constant ? *constant : variable_for(cx->arena, name));
    return end;
}

void python_append_string(Ctx *cx, Derived *out, const PythonToken *string, bool formats,
                          const Map *constants)
{
    Str text = str_slice(out->origin_text, 0, string->content_end);
    formats |= string->is_formatted;
    for (size_t at = string->content_start; at < text.length;) {
        char c = text.data[at], next = char_at(text, at + 1);
        if (c == '\\' && !string->is_raw) {
            at = append_escape(cx, out, text, at);
        } else if (formats && (c == '{' || c == '}') && next == c) {
            derived_copy(out, at, at + 1);
            at += 2;
        } else if (formats && c == '{') {
            at = append_field(cx, out, text, at, string->is_formatted ? constants : NULL);
        } else if (c == '%' && next == '%') {
            /* As a pattern, or as modulo under the % operator, one is as good. */
            derived_copy(out, at, at + 1);
            at += 2;
        } else if (c == '%' && (next == 's' || next == 'd') &&
                   !(at > 0 && text.data[at - 1] == '{')) {
            derived_replace(out, at, at + 2, str_format(cx->arena, "${field%zu}", at));
            at += 2;
        } else {
            derived_copy(out, at, at + 1);
            at++;
        }
    }
}
