/* Round trips and identities of types, numbers, decimals and calendars, on seeded random values. */
#include <criterion/criterion.h>
#include <math.h>

#include "analyzer/functions/date_pattern.h"
#include "analyzer/types/decimal.h"
#include "analyzer/types/number_text.h"
#include "analyzer/types/value_text.h"

static Ctx context;
static uint64_t seed;

static void set_up(void)
{
    ctx_init(&context, HIVE_4);
}

static void tear_down(void)
{
    ctx_release(&context);
}

TestSuite(types, .init = set_up, .fini = tear_down);

static uint64_t random_bits(void)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return seed ^ seed >> 32;
}

static Decimal random_decimal(void)
{
    Int128 digits = (Int128)((UInt128)random_bits() << 64 | random_bits());
    return (Decimal){digits % powers_of_ten[1 + random_bits() % 38], (int)(random_bits() % 39)};
}

static void check_text_round_trip(const Type *type, Value value)
{
    Buf text = buf_new(context.arena);
    value_print(&text, type, value, NULL);
    Value back = value_parse(type, buf_view(&text), NULL);
    cr_assert(value_equal(type, value, back), "%s does not read back", text.data);
    cr_assert_eq(value_hash(type, value), value_hash(type, back));
}

Test(types, names_read_back)
{
    const char *name = "struct<a:array<decimal(10,2)>,b:map<char(3),uniontype<int,varchar(9)>>,c:"
                       "timestamp with local time zone>";
    const Type *type = type_parse(context.arena, str_from(name));
    cr_assert_str_eq(type_name(context.arena, type_copy(context.script_arena, type)), name);
    cr_assert_str_eq(
        type_name(context.arena,
                  type_parse(context.arena, STR(" STRUCT< `A b` : Integer , c:NUMERIC >"))),
        "struct<a b:int,c:decimal(10,0)>");
    static const char *const wrong[] = {
        "",     "int>",      "array<int",   "array<int,int>", "map<int>", "struct<int>",
        "char", "char(256)", "decimal(39)", "decimal(2,3)",   "text"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        cr_assert_null(type_parse(context.arena, str_from(wrong[i])), "%s", wrong[i]);
}

Test(types, values_read_back)
{
    for (int i = 0; i < 5000; i++) {
        double real = value_integer((int64_t)random_bits()).real;
        Decimal decimal = random_decimal();
        Int128 nanos = (Int128)(random_bits() % 253402300800) * NANOS_PER_SECOND +
                       random_bits() % NANOS_PER_SECOND;
        check_text_round_trip(T_BIGINT, value_integer((int64_t)random_bits()));
        check_text_round_trip(T_DOUBLE, value_real(real));
        check_text_round_trip(T_DOUBLE, value_real((double)(random_bits() % 1000000) / 1000));
        check_text_round_trip(T_FLOAT, value_real(ldexpf((float)(random_bits() % 16777216),
                                                         (int)(random_bits() % 240) - 140)));
        check_text_round_trip(type_decimal(38, decimal.scale), value_wide(decimal.digits));
        check_text_round_trip(T_TIMESTAMP, value_wide(nanos));
        check_text_round_trip(T_TIMESTAMP_LOCAL, value_wide(nanos));
        check_text_round_trip(T_INTERVAL_DAY_TIME, value_wide(-nanos));
        check_text_round_trip(T_INTERVAL_YEAR_MONTH, value_integer((int32_t)random_bits() / 2));
    }
}

Test(types, decimal_operations_undo_each_other)
{
    int products = 0;
    for (int i = 0; i < 20000; i++) {
        Decimal a = random_decimal(), b = random_decimal(),
                sum = {.scale = a.scale > b.scale ? a.scale : b.scale};
        Decimal product = {.scale = a.scale + b.scale}, rest;
        const Type *type_of_a = type_decimal(38, a.scale);
        Int128 back;
        if (decimal_add(a, b, type_decimal(38, sum.scale), &sum.digits)) {
            cr_assert(decimal_add(sum, (Decimal){-b.digits, b.scale}, type_of_a, &back) &&
                      back == a.digits);
            cr_assert_eq(decimal_compare(sum, a), ORDER_OF(b.digits, 0));
        }
        if (b.digits && product.scale <= 38 &&
            decimal_multiply(a, b, type_decimal(38, product.scale), &product.digits)) {
            cr_assert(decimal_divide(product, b, type_of_a, &back) && back == a.digits);
            products++;
        }
        if (decimal_remainder(a, b, &rest))
            cr_assert_lt(decimal_compare((Decimal){wide_abs(rest.digits), rest.scale},
                                         (Decimal){wide_abs(b.digits), b.scale}),
                         0);
    }
    cr_assert_gt(products, 1000);
}

Test(types, calendars_count_every_day_once)
{
    for (int64_t days = -800000; days < 200000; days += 7 + (int64_t)(random_bits() % 2)) {
        Civil date = civil_of_days(days), hybrid = hybrid_date_of_days(days);
        cr_assert(date.day >= 1 && date.day <= days_in_month(date.year, date.month) &&
                      days_of_date(date.year, date.month, date.day) == days &&
                      days_of_hybrid_date(hybrid.year, hybrid.month, hybrid.day) == days &&
                      week_start(week_of(days, true), true) + day_of_week(days) - 1 == days,
                  "day %ld", (long)days);
    }
}
