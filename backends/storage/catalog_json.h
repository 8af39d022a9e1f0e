/* Catalog edits as JSON, for the catalog file and for exports. */
#pragma once

#include "analyzer/catalog/change.h"
#include "ast/base/json.h"

/* An array, which the statement arena owns. */
json_t *change_to_json(Ctx *cx, CatalogChange change, bool with_temporary);
/* What the edit refers to is looked up in the catalog, but for `owner` if that is given. False if
 * the JSON is no edit. */
bool edit_from_json(Ctx *cx, json_t *json, const Table *owner, Edit *edit);
