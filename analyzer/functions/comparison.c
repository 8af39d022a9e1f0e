/* The comparison operators and BETWEEN. */
#include "analyzer/catalog/settings.h"
#include "analyzer/functions/convert.h"
#include "analyzer/functions/family.h"
#include "analyzer/types/decimal.h"

/* An operator's variant is the set of outcomes for which it is true. */
enum { LESS = 1, EQUAL = 2, GREATER = 4 };

ALWAYS_INLINE Value outcome(const CallSite *site, int order)
{
    return value_integer(site->call->variant >> (order + 1) & 1);
}

INLINE_KERNEL(compare_integers)
{
    return outcome(site, ORDER_OF(args[0].integer, args[1].integer));
}
BATCH(compare_integers, TOTAL, INTEGER, 2, INTEGER)

INLINE_KERNEL(compare_reals)
{
    return outcome(site, real_compare(args[0].real, args[1].real));
}
BATCH(compare_reals, TOTAL, INTEGER, 2, REAL)

INLINE_KERNEL(compare_wides)
{
    return outcome(site, ORDER_OF(args[0].wide, args[1].wide));
}
BATCH(compare_wides, TOTAL, INTEGER, 2, WIDE)

INLINE_KERNEL(compare_strings)
{
    int order = str_compare(args[0].string, args[1].string);
    return outcome(site, ORDER_OF(order, 0));
}
BATCH(compare_strings, PARTIAL, INTEGER, 2, STRING)

INLINE_KERNEL(equate_strings)
{
    Str a = args[0].string, b = args[1].string;
    bool equal = a.length == b.length &&
                 (!a.length ||
                  (a.data[0] == b.data[0] && (a.length == 1 || !memcmp(a.data, b.data, a.length))));
    return outcome(site, !equal);
}
BATCH(equate_strings, PARTIAL, INTEGER, 2, STRING)

/* Any type, NULLs for <=>, and decimals that no one type holds. */
KERNEL(compare_values)
{
    const Type *const *types = site->call->params;
    if (types[0]->kind == TYPE_DECIMAL && !args[0].is_null && !args[1].is_null)
        return outcome(
            site, decimal_compare(decimal_of(types[0], args[0]), decimal_of(types[1], args[1])));
    return outcome(site, value_compare(types[0], args[0], args[1]));
}

/* Is it the same number in the other type? */
static bool converts_exactly(Ctx *cx, const Argument *constant, const Type *to)
{
    Eval eval = {.arena = cx->arena, .state_arena = cx->arena, .version = cx->version};
    const Type *from = constant->type;
    Value value = *constant->constant;
    if (from->kind == TYPE_STRING) {
        Decimal number;
        if (!decimal_parse(value.string, &number) || (type_is_integer(to) && number.scale))
            return false;
        if (type_is_integer(to))
            return !value_convert(&eval, from, to, value).is_null;
        from = type_decimal(DECIMAL_MAX_PRECISION, number.scale);
        value = value_wide(number.digits);
    }
    return value_equal(from, value,
                       value_convert(&eval, to, from, value_convert(&eval, from, to, value)));
}

bool constant_adapts(Ctx *cx, const Argument *constant, const Argument *other)
{
    const Type *from = constant->type, *to = other->type;
    if (!constant->constant || constant->constant->is_null || other->constant)
        return false;
    bool column = other->form == ARGUMENT_COLUMN, text = from->kind == TYPE_STRING;
    if (text && to->length) {
        Str given = constant->constant->string, kept = value_parse(to, given, NULL).string;
        bool fits = !str_trim(str_slice(given, kept.length, given.length)).length;
        return kept.length == given.length || (column && to->kind == TYPE_CHAR && fits);
    }
    if (to->kind == TYPE_FLOAT && column)
        return type_is_numeric(from) ||
               (text && !value_parse(to, constant->constant->string, NULL).is_null);
    if (!type_is_integer(to) && to->kind != TYPE_DECIMAL)
        return false;
    /* For other expressions, an exact conversion changes nothing but the cost. */
    bool exact = type_is_integer(from) || from->kind == TYPE_DECIMAL;
    return (exact || (column && (text || type_is_floating(from)))) &&
           converts_exactly(cx, constant, to);
}

static bool loses_digits(const Ctx *cx, const Type *exact, const Type *other)
{
    if (exact->kind == TYPE_BIGINT && other->kind == TYPE_DOUBLE)
        return ctx_has(cx, BEHAVIOUR_BIGINT_WITH_DOUBLE_IS_UNSAFE);
    if (!ctx_has(cx, BEHAVIOUR_WIDE_TYPE_SAFETY))
        return exact->kind == TYPE_BIGINT && other->kind == TYPE_STRING;
    return (exact->kind == TYPE_BIGINT || exact->kind == TYPE_DECIMAL) && type_is_text(other);
}

static void check_type_safety(Resolver *r, const Type *a, const Type *b)
{
    if (r->request->rewritten || !(loses_digits(r->cx, a, b) || loses_digits(r->cx, b, a)) ||
        !strict_check_is_on(r->cx, STRICT_TYPE_SAFETY))
        return;
    Diag *diag = diag_report(r->cx, DIAG_UNSAFE_COMPARISON, r->request->span,
                             "%s and %s are compared as doubles, so different values can be equal",
                             type_name(r->cx->arena, a), type_name(r->cx->arena, b));
    diag_hint(r->cx, diag, "cast one side to the other's type (%s makes this an error)",
              setting_name(strict_check_setting(r->cx, STRICT_TYPE_SAFETY)));
}

static const Type *complex_comparison_type(Resolver *r, const Type *a, const Type *b)
{
    FunctionId id = r->call->function->id;
    bool equality = id == FN_EQ || id == FN_NE || id == FN_NULL_SAFE_EQ || id == FN_CASE;
    if (equality && ctx_has(r->cx, BEHAVIOUR_COMPLEX_EQUALITY) && a->kind != TYPE_UNION &&
        type_equal(a, b))
        return a;
    /* The optimizer compares values that Hive only groups or joins by. */
    const Type *common = r->request->rewritten ? type_common_for_comparison(r->cx, a, b) : NULL;
    if (!common)
        refuse(r,
               ctx_has(r->cx, BEHAVIOUR_COMPLEX_EQUALITY) ? DIAG_WRONG_ARGUMENTS
                                                          : DIAG_ARGUMENT_TYPE,
               WHOLE_CALL, "%s cannot compare %s with %s", resolver_name(r),
               type_name(r->cx->arena, a), type_name(r->cx->arena, b));
    return common;
}

const Type *comparison_type(Resolver *r, uint32_t left, uint32_t right, bool is_operator)
{
    const Argument *a = &r->args[left], *b = &r->args[right];
    if (!type_is_primitive(a->type) || !type_is_primitive(b->type))
        return complex_comparison_type(r, a->type, b->type);
    if (type_equal(a->type, b->type))
        return a->type;
    const Type *adapted = constant_adapts(r->cx, b, a)   ? a->type
                          : constant_adapts(r->cx, a, b) ? b->type
                                                         : NULL;
    /* Before Hive 4, a constant gets past the check if it is a string, or beside `=`. */
    bool spared =
        adapted && !ctx_has(r->cx, BEHAVIOUR_WIDE_TYPE_SAFETY) &&
        (type_is_text(a->type) || type_is_text(b->type) || r->call->function->id == FN_EQ);
    if (is_operator && !spared)
        check_type_safety(r, a->type, b->type);
    if (adapted)
        return adapted;
    const Type *common = type_common_for_comparison(r->cx, a->type, b->type);
    if (!common && (type_is_interval(a->type) || type_is_interval(b->type)) && a->constant &&
        b->constant) {
        refuse_combination(r);
        return NULL;
    }
    common = common ? common : T_DOUBLE;
    if (type_is_numeric(common))
        check_timestamp_conversion(r, type_is_datetime(a->type) ? left : right, common);
    return common;
}

static Kernels comparison_kernels(FunctionId id, Storage storage)
{
    switch (id == FN_NULL_SAFE_EQ ? STORAGE_LIST : storage) {
    case STORAGE_INTEGER:
        return KERNELS(compare_integers);
    case STORAGE_REAL:
        return KERNELS(compare_reals);
    case STORAGE_WIDE:
        return KERNELS(compare_wides);
    case STORAGE_STRING:
        return id == FN_EQ || id == FN_NE ? KERNELS(equate_strings) : KERNELS(compare_strings);
    case STORAGE_LIST:
        break;
    }
    return (Kernels){compare_values, NULL};
}

static bool comparison_rule(Resolver *r)
{
    const Type *common = comparison_type(r, 0, 1, true), *a = arg_type(r, 0), *b = arg_type(r, 1);
    if (!common)
        return false;
    if (a->kind == TYPE_DECIMAL && b->kind == TYPE_DECIMAL &&
        (common->scale < a->scale || common->scale < b->scale)) {
        r->call->scalar = compare_values;
        return true;
    }
    convert_all(r, common);
    use_kernels(r, comparison_kernels(r->call->function->id, common->storage));
    return true;
}

/* These four are for constant ends. */

INLINE_KERNEL(between_integers)
{
    return value_boolean((args[0].integer >= args[1].integer) &
                         (args[0].integer <= args[2].integer));
}
BATCH(between_integers, TOTAL, INTEGER, 3, INTEGER)

INLINE_KERNEL(between_wides)
{
    return value_boolean((args[0].wide >= args[1].wide) & (args[0].wide <= args[2].wide));
}
BATCH(between_wides, TOTAL, INTEGER, 3, WIDE)

INLINE_KERNEL(between_reals)
{
    return value_boolean(real_compare(args[0].real, args[1].real) >= 0 &&
                         real_compare(args[0].real, args[2].real) <= 0);
}
BATCH(between_reals, TOTAL, INTEGER, 3, REAL)

INLINE_KERNEL(between_strings)
{
    return value_boolean(str_compare(args[0].string, args[1].string) >= 0 &&
                         str_compare(args[0].string, args[2].string) <= 0);
}
BATCH(between_strings, PARTIAL, INTEGER, 3, STRING)

KERNEL(between_values)
{
    const Type *type = site->call->params[0];
    if (args[0].is_null || (args[1].is_null && !site_has(site, BEHAVIOUR_BETWEEN_IS_CONJUNCTION)))
        return NULL_VALUE;
    if ((!args[1].is_null && value_compare(type, args[0], args[1]) < 0) ||
        (!args[2].is_null && value_compare(type, args[0], args[2]) > 0))
        return value_boolean(false);
    return args[1].is_null || args[2].is_null ? NULL_VALUE : value_boolean(true);
}

const Type *widen_comparison(Resolver *r, const Type *so_far, const Type *next)
{
    const Type *common = type_common_for_comparison(r->cx, so_far, next);
    bool alike =
        so_far->kind == TYPE_VOID || next->kind == TYPE_VOID || so_far->kind == next->kind ||
        (type_is_text(so_far) && type_is_text(next)) ||
        (type_is_numeric(so_far) && type_is_numeric(next) && !type_is_text(arg_type(r, 0)));
    r->call->pairwise |= !alike || !common;
    return common ? common : T_DOUBLE;
}

static const Type *type_of_all_three(Resolver *r)
{
    const Type *common = arg_type(r, 0);
    for (uint32_t i = 1; common && i <= 2; i++)
        if (!constant_adapts(r->cx, &r->args[i], &r->args[0]))
            common = type_common_for_comparison(r->cx, common, arg_type(r, i));
    for (uint32_t i = 0; common && type_is_numeric(common) && i <= 2; i++)
        if (arg_type(r, i)->kind == TYPE_DATE)
            check_timestamp_conversion(r, i, common);
    return common ? common : T_DOUBLE;
}

static bool between_rule(Resolver *r)
{
    const Type *low = comparison_type(r, 0, 1, false);
    const Type *high = low ? comparison_type(r, 0, 2, false) : NULL;
    if (!high)
        return false;
    const Type *common = widen_comparison(r, low, high);
    if (r->call->pairwise && ctx_has(r->cx, BEHAVIOUR_BETWEEN_IS_CONJUNCTION)) {
        r->call->pairwise = false;
        common = type_of_all_three(r);
    }
    convert_all(r, common);
    for (uint32_t i = 1; i <= 2; i++)
        if (!arg_value(r, i) || common->storage == STORAGE_LIST ||
            (type_is_text(arg_type(r, i)) &&
             value_parse(common, arg_value(r, i)->string, NULL).is_null))
            return true;
    const Kernels kernels[] = {[STORAGE_INTEGER] = KERNELS(between_integers),
                               [STORAGE_REAL] = KERNELS(between_reals),
                               [STORAGE_WIDE] = KERNELS(between_wides),
                               [STORAGE_STRING] = KERNELS(between_strings)};
    use_kernels(r, kernels[common->storage]);
    r->call->strict = true;
    return true;
}

#define COMPARISON(name, id_, flags, outcomes, meaning)                                            \
    SCALAR(name, HIVE_ALL, (flags) | PLAIN_COUNT, "boolean <- any any", NULL,                      \
           "a " name " b: whether " meaning, .rule = comparison_rule, .id = (id_),                 \
           .spelling = (name), .variant = (outcomes))

static const Function functions[] = {
    COMPARISON("=", FN_EQ, STRICT, EQUAL, "a equals b"),
    COMPARISON("<>", FN_NE, STRICT, LESS | GREATER, "a differs from b"),
    COMPARISON("<", FN_LT, STRICT, LESS, "a is less than b"),
    COMPARISON("<=", FN_LE, STRICT, LESS | EQUAL, "a is at most b"),
    COMPARISON(">", FN_GT, STRICT, GREATER, "a is greater than b"),
    COMPARISON(">=", FN_GE, STRICT, GREATER | EQUAL, "a is at least b"),
    COMPARISON("<=>", FN_NULL_SAFE_EQ, 0, EQUAL, "a equals b, or both are NULL"),
    SCALAR("between", HIVE_ALL, 0, "boolean <- any any any", between_values,
           "x BETWEEN low AND high: whether x lies in the range, ends included",
           .rule = between_rule, .id = FN_BETWEEN, .spelling = "BETWEEN"),
    SYNONYM("==", HIVE_ALL, "="),
    SYNONYM("!=", HIVE_ALL, "<>"),
    SYNONYM("is_not_distinct_from", HIVE_4, "<=>"),
};
DEFINE_FAMILY(comparison, functions);
