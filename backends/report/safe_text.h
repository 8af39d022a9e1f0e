/* Users' text for a terminal or a page, where it must stay text. */
#pragma once

#include "ast/base/buffer.h"

/* Appends it with its control characters made visible and its bad bytes as U+FFFD, so that a
 * terminal obeys none of it. Line feeds and tabs stay only if `keep_layout`. */
void terminal_write(Buf *out, Str text, bool keep_layout);
/* The same for XML and HTML, in an element or a quoted attribute. A CR before a line feed is
 * dropped. */
void markup_write(Buf *out, Str text, bool keep_layout);

/* The cells that text without control characters takes on a terminal. */
size_t display_width(Str text);
