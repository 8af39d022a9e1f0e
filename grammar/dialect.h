/* Tells HiveQL from other SQL by words that only one of them has. */
#pragma once

#include "ast/base/text.h"

/* "MySQL", or NULL if nothing shows that the text is not for Hive. A folder or file named after an
 * engine counts as a sign; `path` may be NULL. */
const char *dialect_of(Arena *scratch, Str text, const char *path);

/* Whether it has something of Hive's own, such as INSERT OVERWRITE. */
bool dialect_shows_hive(Arena *scratch, Str text);

/* Whether it starts as a statement does. Prose that starts with "select" seldom passes. */
bool dialect_starts_statement(Arena *scratch, Str text);
/* Whether it ends where no statement can, as the first part of one does. */
bool dialect_breaks_off(Arena *scratch, Str text);
