/* Texts and places in them. A text made from another (a host file's HQL, a statement after
 * variable substitution, a view's body) remembers where each piece came from, so every span leads
 * back to a line of a file. */
#pragma once

#include "ast/base/text.h"

/* Zero is no source. */
typedef uint32_t SourceId;

/* A range of bytes. Zero is no place. */
typedef struct Span {
    SourceId source;
    uint32_t start, end;
} Span;

/* A piece of a derived text, from `start` to the next piece's start. */
typedef struct SourcePiece {
    uint32_t start;
    Span origin;
    bool verbatim; /* copied byte for byte; otherwise all of it maps to all of the origin */
} SourcePiece;
typedef VEC(SourcePiece) SourcePieces;

typedef struct SourcePosition {
    uint32_t offset, line, column;
} SourcePosition;

typedef struct Source {
    const char *path; /* NULL for a derived text */
    Str text;
    SourcePieces pieces;
    VEC(uint32_t) line_starts; /* filled on first use */
    SourcePosition last;       /* that was located */
} Source;

typedef struct Sources {
    Arena *arena;
    VEC(Source) all;
} Sources;

/* Where a span lies in a file. Lines and columns count from 1; columns count code points. */
typedef struct Location {
    const char *path; /* NULL if the span is no place */
    uint32_t line, column, end_line, end_column;
    Span span;     /* in the file */
    Str line_text; /* the first line, without its ending */
    bool exact;    /* the file has the span's very bytes, so they can be edited */
} Location;

/* Both borrow their arguments, which must outlive every use of a span in them. */
SourceId source_add_file(Sources *sources, const char *path, Str text);
SourceId source_add_derived(Sources *sources, Str text, SourcePieces pieces);
/* All of a text that the catalog kept, such as a view's; each part of it leads back to `use`. */
Span source_add_stored(Sources *sources, Str text, Span use);
/* Valid until the next source is added. */
const Source *source_get(const Sources *sources, SourceId id);

Str span_text(const Sources *sources, Span span);
Location span_locate(Sources *sources, Span span);

static inline bool span_encloses(Span outer, Span inner)
{
    return outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

/* From the start of the first to the end of the last, where they share a source. */
static inline Span span_join(Span first, Span last)
{
    if (!first.source)
        return last;
    if (first.source == last.source && last.end > first.end)
        first.end = last.end;
    return first;
}
