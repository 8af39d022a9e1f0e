/* The line that --format jsonl prints for a statement. */
#pragma once

#include "ast/base/json.h"
#include "backends/session/session.h"

/* file, line, ok, ms, the first error and any other findings. The statement arena owns it. */
json_t *record_new(Ctx *cx, const Outcome *outcome);
/* Appends it and a line feed. */
void record_write(Buf *out, const json_t *record);
