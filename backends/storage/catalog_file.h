/* The catalog of a kept warehouse: a line that names the format and its version, then one line of
 * JSON for each statement's edits. A line without its line feed was never committed. */
#pragma once

#include "analyzer/catalog/change.h"
#include "backends/storage/warehouse.h"

/* Applies the file to cx->catalog, creating or shortening it where need be. Returns NULL, or what
 * is wrong. */
const char *catalog_file_load(Ctx *cx, const Warehouse *warehouse);
/* Leaves out what is temporary, and writes no line for nothing unless `always`. 0 or an errno. */
int catalog_file_append(Ctx *cx, const Warehouse *warehouse, CatalogChange change, bool always);
/* The bytes up to the last line feed. */
int64_t catalog_file_size(Ctx *cx, const Warehouse *warehouse);
