/* What a file of functions needs: it defines their rules and kernels, and ends with their table. */
#pragma once

#include "analyzer/functions/kernel.h"
#include "analyzer/functions/resolver.h"

typedef struct Family {
    const Function *functions;
    size_t count;
} Family;

#define FAMILY(name) extern const Family name##_family;
#include "analyzer/functions/families.def"
#undef FAMILY

#define DEFINE_FAMILY(name, table) const Family name##_family = {table, COUNT_OF(table)}

/* Short names for the tables. */
enum {
    STRICT = FUNCTION_STRICT,
    PLAIN_TYPE = FUNCTION_PLAIN_TYPE_ERROR,
    PLAIN_PRIMITIVE = FUNCTION_PLAIN_PRIMITIVE_ERROR,
    PLAIN_COUNT = FUNCTION_PLAIN_COUNT_ERROR,
};

/* The rows of a table. Further fields of the Function may follow the description. */
#define FUNCTION_ROW(name_, versions_, flags_, signature_, ...)                                    \
    {                                                                                              \
        .name = {name_, sizeof(name_) - 1}, .versions = (versions_), .flags = (flags_),            \
        .signature = (signature_), __VA_ARGS__                                                     \
    }
#define SCALAR(name, versions, flags, signature, kernel, ...)                                      \
    FUNCTION_ROW(name, versions, flags, signature, .scalar = (kernel), .description = __VA_ARGS__)
#define AGGREGATE(name, versions, flags, signature, kernels, ...)                                  \
    FUNCTION_ROW(name, versions, flags, signature, .kind = FUNCTION_AGGREGATE,                     \
                 .aggregate = (kernels), .description = __VA_ARGS__)
#define WINDOW(name, versions, flags, signature, ...)                                              \
    FUNCTION_ROW(name, versions, flags, signature, .kind = FUNCTION_WINDOW,                        \
                 .description = __VA_ARGS__)
#define TABLE(name, versions, flags, signature, kernel, ...)                                       \
    FUNCTION_ROW(name, versions, flags, signature, .kind = FUNCTION_TABLE, .table = (kernel),      \
                 .description = __VA_ARGS__)
#define SYNONYM(name, versions, other)                                                             \
    FUNCTION_ROW(name, versions, 0, NULL, .synonym_of = (other),                                   \
                 .description = name ": another name for " other)
