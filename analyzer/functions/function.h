/* Built-in functions and operators: finding one, and binding a call of it to its arguments. */
#pragma once

#include "analyzer/types/vector.h"
#include "ast/base/ctx.h"

/* The functions that other layers know by name. Synonyms share an id. */
typedef enum {
    FN_OTHER,
    FN_EQ,
    FN_NE,
    FN_LT,
    FN_LE,
    FN_GT,
    FN_GE,
    FN_NULL_SAFE_EQ,
    FN_AND, /* two or more arguments */
    FN_OR,  /* two or more arguments */
    FN_NOT,
    FN_IN,      /* value, item, item… */
    FN_BETWEEN, /* value, low, high; NOT BETWEEN and NOT IN are wrapped in FN_NOT */
    FN_IS_NULL,
    FN_IS_NOT_NULL,
    FN_IS_TRUE,
    FN_IS_NOT_TRUE,
    FN_IS_FALSE,
    FN_IS_NOT_FALSE,
    FN_LIKE,
    FN_RLIKE,
    FN_LIKE_ANY, /* value, pattern, pattern… */
    FN_LIKE_ALL,
    FN_ADD,
    FN_SUBTRACT,
    FN_MULTIPLY,
    FN_DIVIDE,
    FN_INTEGER_DIVIDE,
    FN_MODULO,
    FN_NEGATE,
    FN_POSITIVE,
    FN_BIT_AND,
    FN_BIT_OR,
    FN_BIT_XOR,
    FN_BIT_NOT,
    FN_WHEN, /* condition, result, condition, result… [, else] */
    FN_CASE, /* operand, value, result, value, result… [, else] */
    FN_IF,
    FN_COALESCE, /* also nvl */
    FN_CAST,     /* what cast_resolve gives */
    FN_INDEX,    /* array or map, subscript */
    FN_FIELD,    /* struct or array of structs, the field's name as a constant string */
    FN_ARRAY,
    FN_STRUCT,
    FN_CONCAT,
    FN_INTERVAL, /* see literal.h */
    FN_GROUPING, /* grouping id, constant bit position… */
    FN_RAND,
    FN_COUNT,
    FN_SUM,
    FN_AVG,
    FN_MIN,
    FN_MAX,
    FN_ROW_NUMBER,
    FN_RANK,
    FN_DENSE_RANK,
    FN_PERCENT_RANK,
    FN_CUME_DIST,
    FN_NTILE,
    FN_LEAD,
    FN_LAG,
    FN_FIRST_VALUE,
    FN_LAST_VALUE,
    FN_INLINE,
    FN_REPLICATE_ROWS,
} FunctionId;

typedef enum {
    FUNCTION_SCALAR,
    FUNCTION_AGGREGATE, /* also usable with OVER */
    FUNCTION_WINDOW,    /* only with OVER, or WITHIN GROUP if it has that flag */
    FUNCTION_TABLE,
} FunctionKind;

/* A function is deterministic unless it has one of the first three. */
typedef enum {
    FUNCTION_RANDOM = 1 << 0,         /* may differ between calls with the same arguments */
    FUNCTION_STATEFUL = 1 << 1,       /* depends on the calls before; always RANDOM too */
    FUNCTION_QUERY_CONSTANT = 1 << 2, /* the same throughout a query, like current_date */
    FUNCTION_STRICT = 1 << 3,         /* NULL if any argument is NULL */
    FUNCTION_NOT_RUNNABLE = 1 << 4,   /* needs a JVM or a library: compiles, and fails when run */
    FUNCTION_NO_FRAME = 1 << 5,       /* a window function that takes no ROWS or RANGE */
    FUNCTION_NULL_TREATMENT = 1 << 6, /* accepts IGNORE NULLS and RESPECT NULLS */
    FUNCTION_WITHIN_GROUP = 1 << 7,   /* accepts WITHIN GROUP (ORDER BY …) */
    FUNCTION_IGNORES_DUPLICATES = 1 << 8, /* an aggregate to which DISTINCT makes no difference */
    FUNCTION_HIDDEN = 1 << 9,             /* syntax only: function_find does not give it */
    /* Hive numbers a wrong type, or a wrong count of arguments, 10014 for these functions. */
    FUNCTION_PLAIN_TYPE_ERROR = 1 << 10,
    FUNCTION_PLAIN_COUNT_ERROR = 1 << 11,
    FUNCTION_PLAIN_PRIMITIVE_ERROR = 1 << 12, /* only for a wrong type that is primitive */
} FunctionFlags;

typedef struct Resolver Resolver;
typedef struct CallSite CallSite;
typedef struct Aggregate Aggregate;

/* Kernels are called through eval.h. */
typedef Value (*ScalarKernel)(CallSite *site, const Value *args);
typedef Vector (*BatchKernel)(CallSite *site, const Vector *args, size_t rows);
/* Takes one row of a table function. The array is valid only during the call; what its values
 * point to lives as long as the arguments and the Eval's arena. */
typedef void (*RowSink)(void *data, const Value *row);
typedef void (*TableKernel)(CallSite *site, const Value *args, RowSink emit, void *data);

typedef struct Function {
    Str name; /* in lower case and NUL-terminated: "substr", "+", "isnull" */
    HiveVersions versions;
    unsigned flags;
    /* What Hive accepts and returns: a signature (see resolver.h), a rule, or both in turn. */
    const char *signature;
    ScalarKernel scalar;
    const char *description; /* one line: "substr(text, start[, length]): a part of a string" */
    bool (*rule)(Resolver *resolver);
    BatchKernel batch;
    const Aggregate *aggregate;
    TableKernel table;
    FunctionKind kind;
    FunctionId id;
    /* An operator's spelling in SQL: "=", "AND", "NOT", "-", "IS NULL", "IN". Else NULL. */
    const char *spelling;
    int variant; /* tells apart functions that share a rule or a kernel */
    /* In a row that only gives another name: function_find gives the function of this name. */
    const char *synonym_of;
} Function;

/* The function of that name in any of these versions, or NULL. */
const Function *function_find(Name name, HiveVersions versions);
/* Never NULL. Not for FN_OTHER. */
const Function *function_get(FunctionId id);
/* Each function of every version, in no order: give NULL for the first; NULL follows the last. */
const Function *function_next(const Function *previous);

static inline bool function_is_deterministic(const Function *function)
{
    return !(function->flags & FUNCTION_RANDOM);
}

/* = <> < <= > >= <=> */
static inline bool function_is_comparison(FunctionId id)
{
    return id >= FN_EQ && id <= FN_NULL_SAFE_EQ;
}

typedef enum {
    ARGUMENT_EXPRESSION,
    ARGUMENT_COLUMN,
    ARGUMENT_LITERAL,  /* written as a literal, not folded to one */
    ARGUMENT_VARIABLE, /* a variable with no value: passes for a constant */
} ArgumentForm;

typedef struct Argument {
    const Type *type;
    const Value *constant; /* NULL unless its value is known; not kept after resolving */
    ArgumentForm form;
    Span span;
} Argument;

typedef struct CallRequest {
    const Function *function;
    const Argument *args;
    uint32_t count;
    Span span;
    bool distinct, star; /* f(DISTINCT …); f(*), for which count(*) has no arguments */
    bool windowed;       /* has OVER */
    /* WITHIN GROUP: the last `order_count` arguments are its keys, in these directions. */
    uint32_t order_count;
    const bool *descending, *nulls_first;
    bool rewritten; /* built by a rewrite from checked parts: the strict checks are skipped */
} CallRequest;

typedef struct BoundCall {
    const Function *function;
    /* The result. For a table function, a struct of its output columns. May be unknown. */
    const Type *type;
    /* What each argument must be when the kernels are called. Where that is not type_equal to the
     * argument's own type, the caller converts it with an implicit cast_resolve, which succeeds. */
    const Type *const *params;
    uint32_t count;
    bool strict; /* NULL if any argument is NULL */
    /* Of IN and BETWEEN: no one type does for all, so the caller should compare the first argument
     * with each other one by itself. The call cannot be run. */
    bool pairwise;
    ScalarKernel scalar;
    BatchKernel batch;
    const Aggregate *aggregate;
    TableKernel table;
    int variant;      /* the kernels' own */
    const void *data; /* the kernels' own */
} BoundCall;

/* Checks a call as Hive does. The result lives in cx->arena. Reports and returns NULL if Hive
 * refuses it; a failed strict check is reported, but the call is still returned. */
const BoundCall *function_resolve(Ctx *cx, const CallRequest *request);

typedef enum {
    CAST_IMPLICIT,   /* to a BoundCall's parameter, or to a common type: never fails */
    CAST_ASSIGNMENT, /* to a column of an INSERT's target; if impossible, NULL and no report */
    CAST_EXPLICIT,   /* CAST(… AS …) */
} CastMode;

/* A one-argument call of FN_CAST, whose parameter is the argument's own type. `format` is that of
 * CAST … FORMAT, or absent. Reports and returns NULL like function_resolve. */
const BoundCall *cast_resolve(Ctx *cx, const Argument *from, const Type *to, CastMode mode,
                              Str format, Span span);
