/* Which types convert to which, and the type in which two others meet. An unknown type converts
 * to and from anything, and makes a common type unknown. Nothing here reports. */
#pragma once

#include "analyzer/types/type.h"
#include "ast/base/ctx.h"

/* Does Hive convert one to the other without being asked, as for a function's argument? */
bool type_converts_implicitly(const Type *from, const Type *to);

/* Does CAST accept the pair? */
bool type_can_cast(const Ctx *cx, const Type *from, const Type *to);

/* Each of these returns NULL if the two have no common type. */

/* For CASE, IF, COALESCE and the items of array() and map(). */
const Type *type_common(Ctx *cx, const Type *a, const Type *b);
/* For =, <, IN, BETWEEN and join keys. */
const Type *type_common_for_comparison(Ctx *cx, const Type *a, const Type *b);
/* For the columns of UNION, INTERSECT and EXCEPT. */
const Type *type_common_for_union(const Type *a, const Type *b);

/* The decimal that Hive takes a type for in decimal arithmetic: decimal(10,0) for int. */
const Type *type_as_decimal(const Type *type);
