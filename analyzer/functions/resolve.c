/* Resolves a call by its function's signature and rule, and words the refusals. */
#include "analyzer/functions/resolver.h"

const char *resolver_name(const Resolver *r)
{
    const Function *function = r->call->function;
    return str_format(r->cx->arena, "`%s`",
                      function->spelling ? function->spelling : function->name.data)
        .data;
}

bool refuse(Resolver *r, DiagCode code, int64_t argument, const char *format, ...)
{
    const Function *function = r->call->function;
    if (function->kind != FUNCTION_SCALAR)
        code = DIAG_CALL_REFUSED;
    va_list rest;
    va_start(rest, format);
    Str message = str_vformat(r->cx->arena, format, rest);
    va_end(rest);
    Span span = argument == WHOLE_CALL || !r->args[argument].span.source ? r->request->span
                                                                         : r->args[argument].span;
    Diag *diag = diag_report(r->cx, code, span, "%s", message.data);
    if (!function->spelling && !(function->flags & FUNCTION_HIDDEN))
        diag_hint(r->cx, diag, "%s", function->description);
    return false;
}

bool refuse_type(Resolver *r, uint32_t argument, const char *wanted)
{
    const Function *function = r->call->function;
    bool plain = function->flags & FUNCTION_PLAIN_TYPE_ERROR ||
                 (function->flags & FUNCTION_PLAIN_PRIMITIVE_ERROR &&
                  type_is_primitive(arg_type(r, argument)));
    DiagCode code = plain ? DIAG_WRONG_ARGUMENTS : DIAG_ARGUMENT_TYPE;
    const char *found =
        arg_type(r, argument)->kind == TYPE_VOID ? "an untyped NULL" : arg_type_name(r, argument);
    if (function->spelling)
        return refuse(r, code, argument, "this operand of %s must be %s, not %s", resolver_name(r),
                      wanted, found);
    return refuse(r, code, argument, "argument %u of %s must be %s, not %s", argument + 1,
                  resolver_name(r), wanted, found);
}

bool refuse_count(Resolver *r, const char *wanted)
{
    bool plain = r->call->function->flags & FUNCTION_PLAIN_COUNT_ERROR;
    return refuse(r, plain ? DIAG_WRONG_ARGUMENTS : DIAG_ARGUMENT_COUNT, WHOLE_CALL,
                  "%s takes %s, not %u", resolver_name(r), wanted, r->count);
}

bool refuse_combination(Resolver *r)
{
    Buf types = buf_new(r->cx->arena);
    for (uint32_t i = 0; i < r->count; i++) {
        buf_text(&types, i == 0 ? "" : i + 1 < r->count ? ", " : " and ");
        type_print(&types, arg_type(r, i));
    }
    return refuse(r, DIAG_WRONG_ARGUMENTS, WHOLE_CALL, "%s cannot be applied to %s",
                  resolver_name(r), r->count ? buf_view(&types).data : "no arguments");
}

static bool unify_one(Resolver *r, uint32_t index, const Type **common)
{
    const Type *wider = type_common(r->cx, arg_type(r, index), *common);
    if (!wider)
        return refuse(
            r, DIAG_ARGUMENT_TYPE, index,
            "the values of %s need a common type, but this one is %s and those before it are %s",
            resolver_name(r), arg_type_name(r, index), type_name(r->cx->arena, *common));
    *common = wider;
    return true;
}

const Type *unify_arguments(Resolver *r, uint32_t first, uint32_t step, uint32_t last)
{
    const Type *common = T_VOID;
    for (uint32_t i = first; i < r->count; i += step)
        if (!unify_one(r, i, &common))
            return NULL;
    if (last < r->count) {
        if (!unify_one(r, last, &common))
            return NULL;
        r->params[last] = common;
    }
    for (uint32_t i = first; i < r->count; i += step)
        r->params[i] = common;
    return common;
}

Field *numbered_fields(Ctx *cx, const char *prefix, uint32_t first, uint32_t count,
                       const Type *type)
{
    Field *fields = NEW_ARRAY(cx, Field, count);
    for (uint32_t i = 0; i < count; i++) {
        Buf name = buf_new(cx->arena);
        buf_text(&name, prefix);
        buf_int(&name, first + i);
        fields[i] = (Field){name_from(buf_view(&name).data), type};
    }
    return fields;
}

bool string_tuple_rule(Resolver *r)
{
    Field *columns = numbered_fields(r->cx, "c", 0, r->count - 1, T_STRING);
    return returns(r, type_complex(r->cx->arena, TYPE_STRUCT, columns, r->count - 1));
}

/* Stands in for the kernels of a call that compiles but cannot be run. */
static Value fail_scalar(CallSite *site, const Value *args)
{
    (void)args;
    const Function *function = site->call->function;
    if (function->flags & FUNCTION_NOT_RUNNABLE)
        return eval_fail(site->eval,
                         "`%s` runs only inside Hive; a macro of that name can stand in for it",
                         function->name.data);
    return eval_fail(site->eval,
                     "`%s` cannot run, since the type or value of an argument is not known",
                     function->name.data);
}

static void fail_table(CallSite *site, const Value *args, RowSink emit, void *data)
{
    (void)emit, (void)data;
    fail_scalar(site, args);
}

static void fail_update(CallSite *site, const Vector *args, size_t rows, char *const *states,
                        size_t offset)
{
    (void)args, (void)rows, (void)states, (void)offset;
    fail_scalar(site, NULL);
}

static void fail_merge(CallSite *site, void *into, const void *from)
{
    (void)into, (void)from;
    fail_scalar(site, NULL);
}

static Value fail_finish(CallSite *site, void *state)
{
    (void)state;
    return fail_scalar(site, NULL);
}

static void make_unrunnable(BoundCall *call)
{
    static const Aggregate failing = {0, fail_update, fail_merge, fail_finish};
    call->scalar = fail_scalar;
    call->batch = NULL;
    call->table = fail_table;
    call->aggregate = &failing;
}

Resolver resolver_start(Ctx *cx, const CallRequest *request)
{
    const Function *function = request->function;
    BoundCall *call =
        arena_alloc_raw(cx->arena, sizeof(BoundCall) + request->count * sizeof(const Type *));
    Resolver r = {cx,   request, request->args, request->count, call, (const Type **)(call + 1),
                  false};
    *call = (BoundCall){.function = function,
                        .type = T_UNKNOWN,
                        .params = r.params,
                        .count = r.count,
                        .strict = function->flags & FUNCTION_STRICT,
                        .scalar = function->scalar,
                        .batch = function->batch,
                        .aggregate = function->aggregate,
                        .table = function->table,
                        .variant = function->variant};
    for (uint32_t i = 0; i < r.count; i++) {
        const Type *type = r.params[i] = r.args[i].type;
        r.opaque |= type_is_primitive(type) ? type_is_unknown(type) : type_has_unknown(type);
    }
    return r;
}

const BoundCall *function_resolve(Ctx *cx, const CallRequest *request)
{
    const Function *function = request->function;
    Resolver r = resolver_start(cx, request);
    if (function->signature && !signature_apply(&r, function->signature))
        return NULL;
    if (function->rule && !r.opaque && !function->rule(&r))
        return NULL;
    if (r.opaque || r.call->pairwise || function->flags & FUNCTION_NOT_RUNNABLE)
        make_unrunnable(r.call);
    return r.call;
}
