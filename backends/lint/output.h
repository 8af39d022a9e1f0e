/* Findings for people and for CI systems. */
#pragma once

#include "backends/lint/lint.h"

#define LINT_FORMAT_NAMES "text|jsonl|json|sarif|github|gitlab|junit"
typedef enum {
    LINT_FORMAT_TEXT,
    LINT_FORMAT_JSONL,
    LINT_FORMAT_JSON,
    LINT_FORMAT_SARIF,
    LINT_FORMAT_GITHUB,
    LINT_FORMAT_GITLAB,
    LINT_FORMAT_JUNIT,
} LintFormat;

void lint_write(Buf *out, const LintResult *result, LintFormat format, bool color);

/* The counts, what went unchecked, and how to supply it. */
void lint_write_summary(Buf *out, const LintResult *result, bool fixes_were_written);
