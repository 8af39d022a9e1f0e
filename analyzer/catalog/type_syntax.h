/* Types as a column definition or a CAST writes them. */
#pragma once

#include "analyzer/types/type.h"
#include "ast/ast.h"

/* NULL after a report. Where a variable with no value stands, the type is unknown. */
const Type *type_from_ast(Ctx *cx, const AstType *written);
