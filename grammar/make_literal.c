/* Names and literals from the text of their tokens. */
#include "ast/base/scanner.h"
#include "grammar/actions.h"

Str unquote_name(Parser *p, Span span)
{
    return str_copy(p->cx->arena, ast_unquote(p->cx->arena, parser_text(p, span)));
}

Name name_at(Parser *p, Span span)
{
    return name_make(p->cx->arena, ast_unquote(p->cx->arena, parser_text(p, span)));
}

AstName *make_name(Parser *p, Span span)
{
    return AST_NEW(p->cx, AstName, span, .name = name_at(p, span));
}

AstName *join_names(Parser *p, Span span, AstList names)
{
    Buf path = buf_new(p->cx->arena);
    AST_FOREACH (AstName, step, names) {
        if (path.length)
            buf_char(&path, '.');
        buf_name(&path, step->name);
    }
    return AST_NEW(p->cx, AstName, span, .name = name_make(p->cx->arena, buf_view(&path)));
}

AstLiteral *make_literal(Parser *p, AstLiteralKind type, Span span)
{
    return AST_NEW(p->cx, AstLiteral, span, .type = type, .text = parser_copy(p, span));
}

AstLiteral *make_suffixed_number(Parser *p, Span span)
{
    Str text = parser_text(p, span);
    char suffix = ascii_lower(text.data[--text.length]);
    AstLiteralKind type = suffix == 'y'   ? LITERAL_TINYINT
                          : suffix == 's' ? LITERAL_SMALLINT
                          : suffix == 'l' ? LITERAL_BIGINT
                                          : LITERAL_DOUBLE;
    if (ascii_lower(text.data[text.length - 1]) == 'b') {
        type = LITERAL_DECIMAL;
        text.length--;
    }
    return AST_NEW(p->cx, AstLiteral, span, .type = type, .text = str_copy(p->cx->arena, text));
}

static bool is_octal(char c)
{
    return c >= '0' && c <= '7';
}

/* Appends what the escape at the start of the text means, and returns its length. */
static size_t unescape(Buf *out, Str text)
{
    const char *at = text.data;
    Scanner s = scanner_on(str_slice(text, 1, text.length));
    uint32_t character;
    if (scan_char(&s, 'u') && scan_utf16_escape(&s, &character)) {
        utf8_append(out, is_surrogate(character) ? '?' : character);
        return (size_t)(s.at - at);
    }
    if (text.length > 4 && (at[1] == '0' || at[1] == '1') && is_octal(at[2]) && is_octal(at[3])) {
        buf_char(out, (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0')));
        return 4;
    }
    static const char LETTERS[] = "0bnrtZ", MEANINGS[] = "\0\b\n\r\t\x1A";
    const char *letter = memchr(LETTERS, at[1], sizeof LETTERS - 1);
    if (at[1] == '%' || at[1] == '_') /* LIKE needs to see these escaped */
        buf_char(out, '\\');
    buf_char(out, letter ? MEANINGS[letter - LETTERS] : at[1]);
    return 2;
}

/* The token is one quoted string or several with nothing between them. */
static Str string_value(Arena *arena, Str text)
{
    Str inside = str_slice(text, 1, text.length - 1);
    size_t plain = 0;
    while (text.data[plain + 1] != text.data[0] && inside.data[plain] != '\\' &&
           inside.data[plain] != '\r')
        plain++;
    if (plain == inside.length)
        return str_copy(arena, inside);

    Buf value = buf_new(arena);
    buf_reserve(&value, text.length);
    char quote = 0;
    for (size_t at = 0; at < text.length;) {
        char c = text.data[at];
        if (!quote || c == quote) {
            quote = quote ? 0 : c;
            at++;
        } else if (c == '\\') {
            at += unescape(&value, str_slice(text, at, text.length));
        } else {
            /* Hive's clients read a script by lines, so a line ends in a line feed alone. */
            if (c != '\r' || text.data[at + 1] != '\n')
                buf_char(&value, c);
            at++;
        }
    }
    return buf_view(&value);
}

AstLiteral *make_string(Parser *p, Span span)
{
    Str text = parser_text(p, span);
    return AST_NEW(p->cx, AstLiteral, span, .type = LITERAL_STRING,
                   .text = string_value(p->cx->arena, text),
                   .has_placeholder = !p->options.no_placeholders && text_has_placeholder(text));
}

AstLiteral *make_unknown_string(Parser *p, Span span)
{
    AstLiteral *string = make_literal(p, LITERAL_STRING, span);
    string->has_placeholder = true;
    return string;
}

AstLiteral *make_charset_string(Parser *p, Span charset, Span digits)
{
    AstLiteral *string = make_literal(p, LITERAL_STRING, digits);
    string->span.start = charset.start++;
    string->charset = parser_copy(p, charset);
    return string;
}

AstLiteral *join_strings(Parser *p, Span span, AstLiteral *first, AstList others)
{
    Buf value = buf_new(p->cx->arena);
    buf_str(&value, first->text);
    AST_FOREACH (AstLiteral, other, others) {
        buf_str(&value, other->text);
        first->has_placeholder |= other->has_placeholder;
    }
    first->span = span;
    first->text = buf_view(&value);
    return first;
}

AstLiteral *retype_string(Span span, AstLiteral *string, AstLiteralKind type)
{
    string->span = span;
    string->type = type;
    return string;
}

void *make_placeholder(Parser *p, Span span)
{
    return AST_NEW(p->cx, AstPlaceholder, span, .text = parser_copy(p, span));
}
