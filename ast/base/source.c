/* Maps spans back through derived texts to lines and columns. */
#include "ast/base/source.h"

#include "ast/base/bisect.h"
#include "ast/base/utf8.h"

SourceId source_add_file(Sources *sources, const char *path, Str text)
{
    vec_push(sources->arena, &sources->all, (Source){.path = path, .text = text});
    return sources->all.count;
}

SourceId source_add_derived(Sources *sources, Str text, SourcePieces pieces)
{
    vec_push(sources->arena, &sources->all, (Source){.text = text, .pieces = pieces});
    return sources->all.count;
}

Span source_add_stored(Sources *sources, Str text, Span use)
{
    SourcePieces pieces = {0};
    vec_push(sources->arena, &pieces, (SourcePiece){0, use, false});
    return (Span){source_add_derived(sources, text, pieces), 0, (uint32_t)text.length};
}

const Source *source_get(const Sources *sources, SourceId id)
{
    return &sources->all.items[id - 1];
}

Str span_text(const Sources *sources, Span span)
{
    if (!span.source)
        return STR("");
    return str_slice(source_get(sources, span.source)->text, span.start, span.end);
}

static const SourcePiece *piece_at(const Source *source, uint32_t offset)
{
    const SourcePiece *pieces = source->pieces.items;
    return &pieces[BISECT(i, 1, source->pieces.count, pieces[i].start <= offset) - 1];
}

static uint32_t origin_offset(const SourcePiece *piece, uint32_t offset)
{
    uint32_t mapped = piece->origin.start + (offset - piece->start);
    return mapped < piece->origin.end ? mapped : piece->origin.end;
}

static Span span_in_origin(const Source *source, Span span, bool *exact)
{
    if (!source->pieces.count)
        return (Span){0};
    const SourcePiece *first = piece_at(source, span.start);
    const SourcePiece *last = span.end > span.start ? piece_at(source, span.end - 1) : first;
    *exact &= first == last && first->verbatim;
    Span origin = first->origin;
    if (first->verbatim)
        origin.start = origin_offset(first, span.start);
    if (last->origin.source == origin.source)
        origin.end = last->verbatim ? origin_offset(last, span.end) : last->origin.end;
    if (origin.end < origin.start)
        origin.end = origin.start;
    return origin;
}

static void index_lines(Arena *arena, Source *source)
{
    Str text = source->text;
    __typeof__(source->line_starts) starts = {0};
    vec_push(arena, &starts, str_starts_with(text, STR("\xEF\xBB\xBF")) ? 3 : 0);
    for (uint32_t at = 0; at < text.length; at++) {
        char c = text.data[at];
        if (c == '\n' || (c == '\r' && (at + 1 == text.length || text.data[at + 1] != '\n')))
            vec_push(arena, &starts, at + 1);
    }
    source->line_starts = starts;
}

static void find_position(Source *source, uint32_t offset, uint32_t *line, uint32_t *column)
{
    const uint32_t *starts = source->line_starts.items;
    uint32_t index = BISECT(i, 1, source->line_starts.count, starts[i] <= offset) - 1;
    *line = index + 1;
    /* Counting from the last place found keeps a file that is one long line linear. */
    bool is_near =
        source->last.line == *line && offset >= starts[index] &&
        (offset >= source->last.offset || source->last.offset - offset < offset - starts[index]);
    uint32_t at = is_near ? source->last.offset : starts[index];
    *column = is_near ? source->last.column : 1;
    for (; at < offset; at++)
        *column += !utf8_is_continuation(source->text.data[at]);
    for (; is_near && at > offset; at--)
        *column -= !utf8_is_continuation(source->text.data[at - 1]);
    source->last = (SourcePosition){at, *line, *column};
}

static Str line_text(const Source *source, uint32_t line)
{
    const uint32_t *starts = source->line_starts.items;
    size_t start = starts[line - 1];
    size_t end = line < source->line_starts.count ? starts[line] : source->text.length;
    while (end > start &&
           (source->text.data[end - 1] == '\n' || source->text.data[end - 1] == '\r'))
        end--;
    return str_slice(source->text, start, end);
}

Location span_locate(Sources *sources, Span span)
{
    bool exact = true;
    while (span.source && !source_get(sources, span.source)->path)
        span = span_in_origin(source_get(sources, span.source), span, &exact);
    if (!span.source)
        return (Location){0};

    Source *source = &sources->all.items[span.source - 1];
    if (!source->line_starts.count)
        index_lines(sources->arena, source);
    Location location = {.path = source->path, .span = span, .exact = exact};
    find_position(source, span.start, &location.line, &location.column);
    find_position(source, span.end, &location.end_line, &location.end_column);
    location.line_text = line_text(source, location.line);
    return location;
}
