/* CAST … FORMAT: the date patterns of SQL:2016, such as 'YYYY-MM-DD HH24:MI'. */
#pragma once

#include "analyzer/functions/resolver.h"

/* Binds the one argument's cast between a string and a date or timestamp. */
bool bind_formatted_cast(Resolver *r, const Type *to, Str format);
