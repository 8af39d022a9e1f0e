/* What beeline and Hive's CLI print around a result. */
#pragma once

#include "ast/base/text.h"

/* Without its ending. */
Str pasted_take_line(Str *text);
/* +-----+ */
bool pasted_is_rule(Str line);
/* Leaves what is inside `| text |`; false if the line is not so. */
bool pasted_unframe(Str *line);
/* A prompt with its statement, a log line, a count of rows, or a timing. */
bool pasted_is_chatter(Str line);

/* Turns framed output of SHOW CREATE TABLE into statements, by putting spaces and semicolons over
 * the rest, so that every place in the text stays where it was. Any other text is given back. */
Str pasted_to_script(Arena *arena, Str text);
