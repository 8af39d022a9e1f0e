/* Builds a text from pieces of a source, so that spans in it lead back there. */
#pragma once

#include "ast/base/buffer.h"
#include "ast/base/source.h"

typedef struct Derived {
    Sources *sources;
    SourceId origin;
    Str origin_text;
    Buf text;
    SourcePieces pieces;
} Derived;

/* Allocates nothing yet. The arena must outlive every use of a span in the result. */
Derived derived_new(Sources *sources, Arena *arena, SourceId origin);
/* Appends those bytes of the origin. */
void derived_copy(Derived *derived, size_t start, size_t end);
/* Appends a text that stands for those bytes of the origin. */
void derived_replace(Derived *derived, size_t start, size_t end, Str replacement);
/* Adds the text to the sources, and returns the span of all of it. */
Span derived_finish(Derived *derived);
