/* The table that ORC, Parquet or Avro files make. */
#pragma once

#include "ast/base/buffer.h"
#include "ast/base/ctx.h"

/* Appends its CREATE TABLE, partitions and statistics. `path` is a file, or a folder whose
 * KEY=VALUE folders are partitions. `name` may be NULL. False after a report. */
bool catalog_infer(Ctx *cx, const char *path, const char *name, bool with_statistics, Buf *out);
