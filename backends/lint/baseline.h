/* A file of the findings that a repository already had, so that only new ones fail its build. */
#pragma once

#include "backends/lint/lint.h"

/* Names a finding by its file, its rule and the words of its line, so it survives moves and
 * indenting. Findings on lines that read the same share one. */
Str finding_fingerprint(Arena *arena, const LintFinding *finding);

/* Takes the known findings out of the result. */
void baseline_apply(Repository *repository, const char *path, LintResult *result);
/* Records the errors and warnings, keeping what the baseline has of files that were not checked,
 * and takes them out of the result. */
void baseline_write(Repository *repository, const char *path, LintResult *result);
