/* Operations on the bits of integers. */
#include "analyzer/functions/family.h"
#include "analyzer/types/number_text.h"

KERNEL(bit_and)
{
    return value_integer(args[0].integer & args[1].integer);
}

KERNEL(bit_or)
{
    return value_integer(args[0].integer | args[1].integer);
}

KERNEL(bit_xor)
{
    return value_integer(args[0].integer ^ args[1].integer);
}

KERNEL(bit_not)
{
    return value_integer(~args[0].integer);
}

enum { SHIFT_LEFT = 1, SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED };

/* As in Java, only the low bits of the count matter. */
KERNEL(shift)
{
    TypeKind kind = site->call->type->kind;
    int64_t count = args[1].integer & (kind == TYPE_BIGINT ? 63 : 31);
    uint64_t bits = kind == TYPE_BIGINT ? (uint64_t)args[0].integer : (uint32_t)args[0].integer;
    if (site->call->variant == SHIFT_RIGHT)
        return value_integer(args[0].integer >> count);
    return value_integer(integer_wrap(
        kind, (int64_t)(site->call->variant == SHIFT_LEFT ? bits << count : bits >> count)));
}

/* The first position gives the highest bit of the result. */
KERNEL(grouping)
{
    uint64_t bits = 0;
    for (uint32_t i = 1; i < site->call->count; i++)
        bits = bits << 1 | (args[0].integer >> (args[i].integer & 63) & 1);
    return value_integer((int64_t)bits);
}

static bool grouping_rule(Resolver *r)
{
    if (ctx_has(r->cx, BEHAVIOUR_WIDE_GROUPING_ID))
        return true;
    return r->count == 2
               ? returns(r, T_TINYINT)
               : refuse(r, DIAG_ARGUMENT_TYPE, 2, "before Hive 3, `grouping` takes one column");
}

#define PAIRS                                                                                      \
    "tinyint(tinyint,tinyint) smallint(smallint,smallint) int(int,int) bigint(bigint,bigint)"
#define SHIFTS "int(tinyint,int) int(smallint,int) int(int,int) bigint(bigint,int)"

static const Function functions[] = {
    SCALAR("&", HIVE_ALL, STRICT, PAIRS, bit_and, "a & b: the bits set in both", .id = FN_BIT_AND,
           .spelling = "&"),
    SCALAR("|", HIVE_ALL, STRICT, PAIRS, bit_or, "a | b: the bits set in either", .id = FN_BIT_OR,
           .spelling = "|"),
    SCALAR("^", HIVE_ALL, STRICT, PAIRS, bit_xor, "a ^ b: the bits set in just one",
           .id = FN_BIT_XOR, .spelling = "^"),
    SCALAR("~", HIVE_ALL, STRICT, "tinyint(tinyint) smallint(smallint) int(int) bigint(bigint)",
           bit_not, "~a: every bit turned over", .id = FN_BIT_NOT, .spelling = "~"),
    SCALAR("shiftleft", HIVE_ALL, STRICT, SHIFTS, shift,
           "shiftleft(a, n): the bits moved n places up", .variant = SHIFT_LEFT),
    SCALAR("shiftright", HIVE_ALL, STRICT, SHIFTS, shift,
           "shiftright(a, n): the bits moved n places down, keeping the sign",
           .variant = SHIFT_RIGHT),
    SCALAR("shiftrightunsigned", HIVE_ALL, STRICT, SHIFTS, shift,
           "shiftrightunsigned(a, n): the bits moved n places down, with zeros coming in",
           .variant = SHIFT_RIGHT_UNSIGNED),
    SCALAR(
        "grouping", HIVE_ALL, STRICT, "bigint <- int|bigint integer!...", grouping,
        "grouping(column, …): a bit for each column, set if this row's grouping set leaves it out",
        .rule = grouping_rule, .id = FN_GROUPING),
};
DEFINE_FAMILY(bitwise, functions);
