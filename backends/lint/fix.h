/* --fix and --diff. */
#pragma once

#include "backends/lint/lint.h"

/* Gives the file a new text with the fixes of its findings, which are in order; of two that
 * overlap, the first. False if there was none. */
bool fix_text(LintedFile *file, Arena *arena);

/* Replaces the file with its fixed text, in its own encoding. Trouble goes to the repository's
 * problems. */
void fix_write(const LintedFile *file);

/* Appends the fixes as a unified diff. */
void fix_diff(Buf *out, const LintedFile *file);
