/* For --format json, which is one array of records: the listener calls json_array_item, the driver
 * writes through json_array_write, and json_array_end follows the run. `begun` starts as false. */
#pragma once

#include "ast/base/json.h"

void json_array_item(Buf *out, const json_t *record);
void json_array_write(bool *begun, Str out, Str err);
void json_array_end(bool begun);
