/* Patterns of paths, as .gitignore writes them. */
#pragma once

#include "ast/base/text.h"

/* Whether the pattern matches the path, which is relative to the pattern's folder. A pattern with
 * no slash before its end matches at any depth; one that ends in a slash, only folders. `*` and `?`
 * stay within a name, and `**` spans folders. */
bool glob_matches(Str pattern, Str path, bool is_folder);

/* The same, or matches a folder that the file lies in. */
bool glob_covers(Str pattern, Str file);
