/* AND, OR, NOT and the IS tests. */
#include "analyzer/functions/family.h"

/* The variant is the value that decides: false for AND, true for OR. */
KERNEL(connect)
{
    bool saw_null = false;
    for (uint32_t i = 0; i < site->call->count; i++) {
        if (!args[i].is_null && args[i].integer == site->call->variant)
            return args[i];
        saw_null |= args[i].is_null;
    }
    return saw_null ? NULL_VALUE : value_boolean(!site->call->variant);
}

INLINE_KERNEL(negate)
{
    return value_boolean(!args[0].integer);
}
BATCH(negate, TOTAL, INTEGER, 1, INTEGER)

static bool logic_rule(Resolver *r)
{
    bool converts = ctx_has(r->cx, BEHAVIOUR_LOGIC_CONVERTS_OPERANDS);
    for (uint32_t i = 0; i < r->count; i++) {
        const Type *type = arg_type(r, i);
        if (type->kind <= TYPE_BOOLEAN)
            continue;
        if (!converts || (type_is_primitive(type) && !type_can_cast(r->cx, type, T_BOOLEAN)))
            return refuse_type(r, i, "a boolean");
        check_timestamp_conversion(r, i, T_BOOLEAN);
    }
    return true;
}

/* A test's variant is the set of cases in which it is true. */
enum { IF_FALSE = 1, IF_TRUE = 2, IF_NULL = 4 };

KERNEL(test_truth)
{
    return value_boolean(site->call->variant & (args[0].is_null   ? IF_NULL
                                                : args[0].integer ? IF_TRUE
                                                                  : IF_FALSE));
}

KERNEL(test_null)
{
    return value_boolean(args[0].is_null == (site->call->variant == IF_NULL));
}

static Vector test_null_batch(CallSite *site, const Vector *args, size_t rows)
{
    bool inverse = site->call->variant != IF_NULL;
    const uint8_t *nulls = args[0].nulls;
    if (!nulls)
        return vector_constant(site->eval->arena, T_BOOLEAN, value_boolean(inverse));
    Vector out = vector_new(site->eval->arena, T_BOOLEAN, rows);
    for (size_t row = 0; row < rows; row++)
        out.integers[row] = nulls[row] ^ inverse;
    return out;
}

#define TRUTH_TEST(name, id_, spelling_, cases)                                                    \
    SCALAR(name, HIVE_FROM_3, 0, "boolean <- primitive>boolean", test_truth,                       \
           "x " spelling_ ": a test that is never NULL", .id = (id_), .spelling = (spelling_),     \
           .variant = (cases))

static const Function functions[] = {
    SCALAR("and", HIVE_ALL, 0, "boolean <- any>boolean any>boolean...", connect,
           "a AND b: whether all are true", .rule = logic_rule, .id = FN_AND, .spelling = "AND",
           .variant = false),
    SCALAR("or", HIVE_ALL, 0, "boolean <- any>boolean any>boolean...", connect,
           "a OR b: whether any is true", .rule = logic_rule, .id = FN_OR, .spelling = "OR",
           .variant = true),
    SCALAR("not", HIVE_ALL, STRICT, "boolean <- any>boolean", negate, "NOT a: whether a is false",
           .rule = logic_rule, .batch = negate_batch, .id = FN_NOT, .spelling = "NOT"),
    SCALAR("isnull", HIVE_ALL, 0, "boolean <- any", test_null, "x IS NULL: whether x is NULL",
           .batch = test_null_batch, .id = FN_IS_NULL, .spelling = "IS NULL", .variant = IF_NULL),
    SCALAR("isnotnull", HIVE_ALL, 0, "boolean <- any", test_null,
           "x IS NOT NULL: whether x has a value", .batch = test_null_batch, .id = FN_IS_NOT_NULL,
           .spelling = "IS NOT NULL", .variant = IF_FALSE | IF_TRUE),
    TRUTH_TEST("istrue", FN_IS_TRUE, "IS TRUE", IF_TRUE),
    TRUTH_TEST("isnottrue", FN_IS_NOT_TRUE, "IS NOT TRUE", IF_FALSE | IF_NULL),
    TRUTH_TEST("isfalse", FN_IS_FALSE, "IS FALSE", IF_FALSE),
    TRUTH_TEST("isnotfalse", FN_IS_NOT_FALSE, "IS NOT FALSE", IF_TRUE | IF_NULL),
    SYNONYM("!", HIVE_ALL, "not"),
};
DEFINE_FAMILY(logic, functions);
