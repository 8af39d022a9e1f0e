/* Renders a diagnostic with an excerpt of its line. */
#include "backends/report/finding.h"

#include "ast/base/utf8.h"

/* Of a long line, about this many bytes are shown before the place, and this many in all. */
enum { EXCERPT_LEAD = 60, EXCERPT_BYTES = 160, TAB_WIDTH = 4 };

Finding finding_of(Ctx *cx, const Diag *diag)
{
    Finding finding = {diag_rule(diag->code),
                       diag->severity,
                       diag->hive_code,
                       diag->message,
                       diag->hint,
                       span_locate(&cx->sources, diag->span),
                       0};
    if (finding.place.path) {
        const char *start = span_text(&cx->sources, finding.place.span).data;
        Str line = finding.place.line_text;
        size_t offset = start > line.data ? (size_t)(start - line.data) : 0;
        finding.column_offset = offset < line.length ? offset : line.length;
    }
    return finding;
}

/* Appends a part of a line, and returns the columns that it takes. */
static size_t write_part(Buf *out, Str text)
{
    size_t start = out->length;
    for (const char *tab; text.length && (tab = memchr(text.data, '\t', text.length));) {
        size_t length = (size_t)(tab - text.data);
        terminal_write(out, str_slice(text, 0, length), false);
        buf_repeat(out, ' ', TAB_WIDTH);
        text = str_slice(text, length + 1, text.length);
    }
    terminal_write(out, text, false);
    return display_width(str_slice(buf_view(out), start, out->length));
}

static size_t character_start(Str text, size_t at)
{
    if (at >= text.length)
        return text.length;
    for (int steps = 0; at > 0 && steps < 3 && utf8_is_continuation(text.data[at]); steps++)
        at--;
    return at;
}

typedef struct Palette {
    const char *strong, *faint, *severity, *plain;
} Palette;

static void write_excerpt(Buf *out, const Finding *finding, const Palette *ink, int gutter)
{
    Str line = finding->place.line_text;
    size_t start = finding->column_offset;
    size_t from = line.length > EXCERPT_BYTES && start > EXCERPT_LEAD
                      ? character_start(line, start - EXCERPT_LEAD)
                      : 0;
    size_t to = character_start(line, from + EXCERPT_BYTES);
    size_t end = start + (finding->place.span.end - finding->place.span.start);
    end = end < to ? end : to;

    buf_format(out, "%s%*u |%s ", ink->faint, gutter, finding->place.line, ink->plain);
    size_t lead = write_part(out, from ? STR("...") : STR(""));
    lead += write_part(out, str_slice(line, from, start));
    size_t width = write_part(out, str_slice(line, start, end));
    write_part(out, str_slice(line, end, to));
    buf_format(out, "%s\n%s%*s |%s ", to < line.length ? "..." : "", ink->faint, gutter, "",
               ink->plain);
    buf_repeat(out, ' ', lead);
    buf_text(out, ink->severity);
    buf_repeat(out, '^', width ? width : 1);
    buf_format(out, "%s\n", ink->plain);
}

void finding_write(Buf *out, const Finding *finding, bool color)
{
    static const char *const SEVERITY_INKS[] = {"\033[1;36m", "\033[1;33m", "\033[1;31m"};
    Palette ink = color
                      ? (Palette){"\033[1m", "\033[2m", SEVERITY_INKS[finding->severity], "\033[0m"}
                      : (Palette){"", "", "", ""};
    const Location *place = &finding->place;
    buf_text(out, ink.strong);
    terminal_write(out, str_from(place->path ? place->path : "hqlc"), false);
    if (place->line)
        buf_format(out, ":%u:%u", place->line, place->column);
    buf_format(out, ":%s %s%s:%s ", ink.plain, ink.severity, severity_name(finding->severity),
               ink.plain);
    terminal_write(out, str_from(finding->message), false);
    buf_format(out, " %s[%s", ink.faint, finding->rule);
    if (finding->hive_code)
        buf_format(out, ", Hive error %d", finding->hive_code);
    buf_format(out, "]%s\n", ink.plain);

    int gutter = place->line < 100000 ? 5 : 10;
    if (place->line)
        write_excerpt(out, finding, &ink, gutter);
    if (finding->hint) {
        buf_format(out, "%s%*s =%s ", ink.faint, gutter, "", ink.plain);
        terminal_write(out, str_from(finding->hint), false);
        buf_char(out, '\n');
    }
}

void findings_write(Ctx *cx, Buf *out, bool color)
{
    VEC_FOREACH (diag, cx->diags) {
        Finding finding = finding_of(cx, *diag);
        finding_write(out, &finding, color);
    }
}
