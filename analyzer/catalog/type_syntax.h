/* Types as a column definition or a CAST writes them. */
#pragma once

#include "analyzer/types/type.h"
#include "ast/ast.h"

/* NULL after a report. Where a variable with no value stands, the type is unknown. */
const Type *type_from_ast(Ctx *cx, const AstType *written);

/* In backticks; and as DDL must write a type, with its fields' names so. */
void name_print_quoted(Buf *out, Name name);
void type_print_quoted(Buf *out, const Type *type);
