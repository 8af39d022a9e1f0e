/* Functions that choose one of their arguments. */
#include <sys/param.h>

#include "analyzer/catalog/settings.h"
#include "analyzer/functions/convert.h"
#include "analyzer/functions/family.h"
#include "analyzer/types/decimal.h"

static const Type *literal_type(const Resolver *r, uint32_t i, const Type *common)
{
    const Type *type = arg_type(r, i);
    const Value *value = arg_value(r, i);
    if (!r->args[i].constant)
        return type;
    if (!value || common->length)
        return value ? T_STRING : T_VOID;
    return decimal_literal_type(type->kind == TYPE_DECIMAL ? decimal_of(type, *value)
                                                           : (Decimal){value->integer, 0});
}

/* So `CASE WHEN … THEN price ELSE 0 END` keeps the precision of price. */
static const Type *with_plain_literals(Resolver *r, const Type *common, uint32_t first,
                                       uint32_t step, uint32_t last)
{
    const Type *type = last < r->count ? literal_type(r, last, common) : T_VOID;
    for (uint32_t i = first; type && i < r->count; i += step)
        type = type_common(r->cx, type, literal_type(r, i, common));
    return type && type->storage == common->storage ? type : common;
}

static bool constants_shrink(const Resolver *r, const Type *common)
{
    FunctionId id = r->call->function->id;
    if (!(common->kind == TYPE_DECIMAL || (common->length && id != FN_COALESCE)) ||
        r->request->rewritten || !ctx_has(r->cx, BEHAVIOUR_CASE_CONSTANTS_SHRINK) ||
        !setting_bool(r->cx, SETTING_HIVE_CBO_ENABLE))
        return false;
    /* A call that is decided already is folded first. */
    return !r->args[0].constant || (id == FN_CASE && !r->args[1].constant);
}

static bool returns_unified(Resolver *r, uint32_t first, uint32_t step, uint32_t last)
{
    const Type *type = unify_arguments(r, first, step, last);
    if (type && constants_shrink(r, type)) {
        type = with_plain_literals(r, type, first, step, last);
        for (uint32_t i = first; i < r->count; i += step)
            r->params[i] = type;
        r->params[MIN(last, r->count - 1)] = type;
    }
    return type && returns(r, type);
}

KERNEL(when)
{
    uint32_t i = 0, count = site->call->count;
    for (; i + 1 < count; i += 2)
        if (value_is_true(args[i]))
            return args[i + 1];
    return i < count ? args[i] : NULL_VALUE;
}

static bool when_rule(Resolver *r)
{
    for (uint32_t i = 0; i + 1 < r->count; i += 2) {
        if (arg_type(r, i)->kind != TYPE_BOOLEAN && !r->request->rewritten)
            return refuse(r, DIAG_ARGUMENT_TYPE, i,
                          "the condition after WHEN must be a boolean, not %s",
                          arg_type_name(r, i));
        r->params[i] = T_BOOLEAN;
    }
    return returns_unified(r, 1, 2, r->count - 1);
}

KERNEL(simple_case)
{
    uint32_t i = 1, count = site->call->count;
    for (; i + 1 < count; i += 2)
        if (!args[0].is_null && value_equal(site->call->params[0], args[0], args[i]))
            return args[i + 1];
    return i < count ? args[i] : NULL_VALUE;
}

static const Type *case_operand_type(Resolver *r)
{
    bool compares = ctx_has(r->cx, BEHAVIOUR_CASE_COMPARES_WITH_EQUALS);
    const Type *common = compares ? T_VOID : arg_type(r, 0);
    for (uint32_t i = 1; i + 1 < r->count; i += 2) {
        const Type *next = compares ? comparison_type(r, 0, i, true) : arg_type(r, i);
        if (!next)
            return NULL;
        const Type *wider =
            (compares ? type_common_for_comparison : type_common)(r->cx, next, common);
        if (!wider && !compares) {
            refuse(r, DIAG_ARGUMENT_TYPE, i, "CASE cannot compare %s with this %s",
                   type_name(r->cx->arena, common), arg_type_name(r, i));
            return NULL;
        }
        common = wider ? wider : T_DOUBLE;
    }
    return common;
}

static bool case_rule(Resolver *r)
{
    const Type *operand = case_operand_type(r);
    if (!operand)
        return false;
    convert_all(r, operand);
    return returns_unified(r, 2, 2, r->count - 1);
}

static bool if_rule(Resolver *r)
{
    return returns_unified(r, 1, 1, r->count);
}

KERNEL(coalesce)
{
    for (uint32_t i = 0; i < site->call->count; i++)
        if (!args[i].is_null)
            return args[i];
    return NULL_VALUE;
}

static bool coalesce_rule(Resolver *r)
{
    return !r->count ? returns(r, T_VOID) : returns_unified(r, 0, 1, r->count);
}

static bool nvl_rule(Resolver *r)
{
    const Type *type = unify_arguments(r, 0, 1, r->count);
    return type && returns(r, type);
}

KERNEL(null_if)
{
    return value_equal(site->call->type, args[0], args[1]) ? NULL_VALUE : args[0];
}

static bool null_if_rule(Resolver *r)
{
    const Type *a = arg_type(r, 0), *b = arg_type(r, 1);
    bool alike = type_equal(a, b) || (type_is_primitive(a) && b->kind == TYPE_VOID) ||
                 (type_is_numeric(a) && type_is_numeric(b)) ||
                 (type_is_text(a) && type_is_text(b)) ||
                 (type_is_datetime(a) && type_is_datetime(b));
    if (a->kind == TYPE_VOID || a->kind == TYPE_UNION)
        return refuse_type(r, 0, "a value that can be compared");
    if (!alike)
        return refuse_type(
            r, 1, str_format(r->cx->arena, "comparable with %s", arg_type_name(r, 0)).data);
    r->params[1] = a;
    return true;
}

/* The variant is the order that wins. Hive passes over leading strings that do not convert. */
KERNEL(extreme)
{
    const Type *type = site->call->type;
    Value best = NULL_VALUE;
    for (uint32_t i = 0; i < site->call->count; i++) {
        Value next = value_convert(site->eval, site->call->params[i], type, args[i]);
        if (next.is_null && !best.is_null)
            return NULL_VALUE;
        if (best.is_null || value_compare(type, next, best) == site->call->variant)
            best = next;
    }
    return best;
}

static bool extreme_rule(Resolver *r)
{
    const Type *common = arg_type(r, 0);
    if (!type_is_primitive(common))
        return refuse_combination(r);
    for (uint32_t i = 1; common && i < r->count; i++)
        common = type_common_for_comparison(r->cx, common, arg_type(r, i));
    return returns(r, common ? common : T_DOUBLE);
}

static const Function functions[] = {
    SCALAR("when", HIVE_ALL, 0, "? <- any any...", when,
           "CASE WHEN a THEN b … [ELSE c] END: the result of the first true condition",
           .rule = when_rule, .id = FN_WHEN, .spelling = "CASE"),
    SCALAR("case", HIVE_ALL, 0, "? <- any any any...", simple_case,
           "CASE x WHEN a THEN b … [ELSE c] END: the result of the first value equal to x",
           .rule = case_rule, .id = FN_CASE, .spelling = "CASE"),
    SCALAR("if", HIVE_ALL, 0, "? <- boolean|null>boolean any any", when,
           "if(condition, a, b): a if the condition is true, else b", .rule = if_rule, .id = FN_IF),
    SCALAR("coalesce", HIVE_ALL, 0, "? <- [any...", coalesce,
           "coalesce(a, b, …): the first value that is not NULL", .rule = coalesce_rule,
           .id = FN_COALESCE),
    SCALAR("nvl", HIVE_UNTIL_3, 0, "? <- any any", coalesce, "nvl(a, b): a, or b if a is NULL",
           .rule = nvl_rule, .id = FN_COALESCE),
    SCALAR("nvl", HIVE_4, 0, "? <- [any...", coalesce,
           "nvl(a, b, …): the first value that is not NULL", .rule = nvl_rule, .id = FN_COALESCE),
    SCALAR("nullif", HIVE_ALL, 0, "$1 <- any any", null_if,
           "nullif(a, b): a, or NULL if it equals b", .rule = null_if_rule),
    SCALAR("greatest", HIVE_ALL, STRICT, "? <- any primitive...", extreme,
           "greatest(a, b, …): the largest value, or NULL if any is NULL", .rule = extreme_rule,
           .variant = 1),
    SCALAR("least", HIVE_ALL, STRICT, "? <- any primitive...", extreme,
           "least(a, b, …): the smallest value, or NULL if any is NULL", .rule = extreme_rule,
           .variant = -1),
};
DEFINE_FAMILY(conditional, functions);
