/* INSERT OVERWRITE LOCAL DIRECTORY empties a folder on the user's own disk. So hqlc leaves a list
 * of what it wrote there, and overwrites only a folder that holds nothing else. */
#pragma once

#include "backends/storage/transaction.h"

/* False after a report. */
bool local_output_check(Ctx *cx, const char *folder, Span span);
bool local_output_mark(Ctx *cx, Transaction *transaction, const char *folder);
