/* Escapes and measures text, one character at a time. */
#include "backends/report/safe_text.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>

#include "ast/base/utf8.h"

/* C0 and C1 controls, and the marks that reorder text. */
static uint32_t visible(uint32_t c)
{
    if (c < ' ')
        return 0x2400 + c;
    bool is_hidden =
        (c >= 0x7F && c < 0xA0) || (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return is_hidden || c == 0xFFFE || c == 0xFFFF ? REPLACEMENT_CHARACTER : c;
}

void terminal_write(Buf *out, Str text, bool keep_layout)
{
    for (size_t at = 0; at < text.length;) {
        char c = text.data[at];
        if ((c >= ' ' && c < 0x7F) || (keep_layout && (c == '\n' || c == '\t')))
            buf_char(out, text.data[at++]);
        else
            utf8_append(out, visible(utf8_next(text, &at)));
    }
}

/* Loading it costs as much as measuring a thousand cells, so it is kept, and never changes. */
static locale_t unicode;

static void load_unicode(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

size_t display_width(Str text)
{
    if (utf8_is_ascii(text))
        return text.length;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_unicode);
    locale_t before = uselocale(unicode);
    size_t total = 0;
    for (size_t at = 0; at < text.length;) {
        int width = wcwidth((wchar_t)utf8_next(text, &at));
        total += width < 0 ? 1 : (size_t)width;
    }
    uselocale(before);
    return total;
}

void markup_write(Buf *out, Str text, bool keep_layout)
{
    size_t done = 0;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        bool is_line_end =
            keep_layout && c == '\r' && (at + 1 == text.length || text.data[at + 1] == '\n');
        if (!is_line_end && c != '<' && c != '>' && c != '&' && c != '"' && c != '\'')
            continue;
        terminal_write(out, str_slice(text, done, at), keep_layout);
        if (!is_line_end)
            buf_format(out, "&#%d;", c);
        done = at + 1;
    }
    terminal_write(out, str_slice(text, done, text.length), keep_layout);
}
