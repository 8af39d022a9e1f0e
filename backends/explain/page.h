/* Plans as one HTML page that has no script and loads nothing: page_begin, a page_add for each
 * statement, and PAGE_END. */
#pragma once

#include "backends/explain/view.h"
#include "backends/lint/advice.h"

void page_begin(Buf *out);
/* Shows the statement's diagnostics as advice. `view` is NULL if it has no plan; `number` is unique
 * in the page. */
void page_add(Ctx *cx, Buf *out, Span statement, const PlanView *view, Advices advices,
              unsigned number);
#define PAGE_END "</main></html>\n"
