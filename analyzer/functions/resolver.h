/* Resolving a call, as a function's signature and rule see it.
 *
 * A signature has one of two forms, as Hive has two kinds of function.
 *
 *   "string(string,int) binary(binary,int)"
 *
 * lists overloads. The one that needs the fewest implicit conversions wins, and its position goes
 * to the call's `variant` unless the function has its own.
 *
 *   "string <- text|null>string [int32>int!"
 *
 * gives the result (`$1`: the first argument's type; `?`: the rule's choice) and then, for each
 * parameter, the kinds that it accepts, after `>` the type that it is converted to, and `!` if it
 * must be constant. Parameters from `[` on are optional, and `...` repeats the last. A kind is a
 * type's name or a class from signature.c.
 *
 * The rule runs after the signature and may change all that it chose. It never sees an unknown
 * type, nor a `!` parameter without a value: the signature alone decides such a call. */
#pragma once

#include "analyzer/functions/eval.h"
#include "analyzer/types/coercion.h"

struct Resolver {
    Ctx *cx;
    const CallRequest *request;
    const Argument *args;
    uint32_t count;
    BoundCall *call;     /* starts with the function's own kernels */
    const Type **params; /* start as the arguments' types */
    bool opaque;         /* something is unknown */
};

/* Allocates the call. */
Resolver resolver_start(Ctx *cx, const CallRequest *request);
bool signature_apply(Resolver *r, const char *signature);

enum { WHOLE_CALL = -1 };

/* These report at an argument, or the whole call, and return false. */
bool refuse(Resolver *r, DiagCode code, int64_t argument, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* `wanted` completes "must be": "an array". */
bool refuse_type(Resolver *r, uint32_t argument, const char *wanted);
/* `wanted` completes "takes": "an even number of arguments". */
bool refuse_count(Resolver *r, const char *wanted);
/* No form of the function takes these types together. */
bool refuse_combination(Resolver *r);

/* "`+`" or "`substr`", for messages. */
const char *resolver_name(const Resolver *r);

static inline const Type *arg_type(const Resolver *r, uint32_t index)
{
    return r->args[index].type;
}

static inline const char *arg_type_name(const Resolver *r, uint32_t index)
{
    return type_name(r->cx->arena, r->args[index].type);
}

/* The argument's value, if it is there, constant and not NULL. */
static inline const Value *arg_value(const Resolver *r, uint32_t index)
{
    const Value *value = index < r->count ? r->args[index].constant : NULL;
    return value && !value->is_null ? value : NULL;
}

/* Sets the result's type. Always true. */
static inline bool returns(Resolver *r, const Type *type)
{
    r->call->type = type;
    return true;
}

static inline void convert_all(Resolver *r, const Type *type)
{
    for (uint32_t i = 0; i < r->count; i++)
        r->params[i] = type;
}

/* Fields of one type, called prefix0, prefix1… or from another first number. */
Field *numbered_fields(Ctx *cx, const char *prefix, uint32_t first, uint32_t count,
                       const Type *type);
/* For table functions whose result is a string c0, c1… for each argument after the first. */
bool string_tuple_rule(Resolver *r);

typedef struct Kernels {
    ScalarKernel scalar;
    BatchKernel batch;
} Kernels;

static inline void use_kernels(Resolver *r, Kernels kernels)
{
    r->call->scalar = kernels.scalar;
    r->call->batch = kernels.batch;
}

/* Converts the arguments first, first + step… and then `last` (unless that is past the end) to
 * their common type as CASE finds it, and gives that type. Reports and returns NULL if none. */
const Type *unify_arguments(Resolver *r, uint32_t first, uint32_t step, uint32_t last);

/* The type in which two arguments are compared, after the strict checks of `=` or, without
 * `is_operator`, of BETWEEN. Reports and returns NULL if they cannot be compared. */
const Type *comparison_type(Resolver *r, uint32_t left, uint32_t right, bool is_operator);
/* Joins the types of two comparisons with the first argument, and marks the call `pairwise` if
 * that changes their meaning. */
const Type *widen_comparison(Resolver *r, const Type *so_far, const Type *next);
/* Does Hive read this constant as a value of the other's type, to compare the two? */
bool constant_adapts(Ctx *cx, const Argument *constant, const Argument *other);
/* Records the strict error, if the setting is on, for a date or timestamp taken as a number or a
 * number as a timestamp. */
void check_timestamp_conversion(Resolver *r, uint32_t argument, const Type *to);
