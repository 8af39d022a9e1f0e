/* Derived texts and their pieces. */
#include "ast/base/derived.h"

Derived derived_new(Sources *sources, Arena *arena, SourceId origin)
{
    return (Derived){sources, origin, source_get(sources, origin)->text, buf_new(arena), {0}};
}

static void add_piece(Derived *derived, size_t start, size_t end, Str text, bool verbatim)
{
    if (!text.length)
        return;
    SourcePiece *last =
        derived->pieces.count ? &derived->pieces.items[derived->pieces.count - 1] : NULL;
    if (verbatim && last && last->verbatim && last->origin.end == start)
        last->origin.end = end;
    else
        vec_push(derived->text.arena, &derived->pieces,
                 (SourcePiece){derived->text.length, {derived->origin, start, end}, verbatim});
    buf_str(&derived->text, text);
}

void derived_copy(Derived *derived, size_t start, size_t end)
{
    add_piece(derived, start, end, str_slice(derived->origin_text, start, end), true);
}

void derived_replace(Derived *derived, size_t start, size_t end, Str replacement)
{
    add_piece(derived, start, end, replacement, false);
}

Span derived_finish(Derived *derived)
{
    SourceId source =
        source_add_derived(derived->sources, buf_view(&derived->text), derived->pieces);
    return (Span){source, 0, derived->text.length};
}
