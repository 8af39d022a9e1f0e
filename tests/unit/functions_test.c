/* Properties of every built-in function, on seeded random arguments of every type. */
#include <criterion/criterion.h>
#include <math.h>

#include "analyzer/functions/convert.h"
#include "analyzer/functions/eval.h"

enum { ROWS = 6, MAX_ARGS = 4, TRIES = 400, CALLS = 25 };

static Ctx context;
static uint64_t seed;

static uint32_t below(size_t limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((seed >> 33) % limit);
}

static const Type *random_type(void)
{
    static const char *const names[] = {"string",
                                        "string",
                                        "string",
                                        "string",
                                        "int",
                                        "int",
                                        "int",
                                        "double",
                                        "double",
                                        "bigint",
                                        "tinyint",
                                        "float",
                                        "boolean",
                                        "decimal(7,2)",
                                        "decimal(38,20)",
                                        "char(3)",
                                        "varchar(4)",
                                        "binary",
                                        "date",
                                        "timestamp",
                                        "timestamp with local time zone",
                                        "interval_day_time",
                                        "interval_year_month",
                                        "void",
                                        "array<int>",
                                        "array<string>",
                                        "array<struct<a:int>>",
                                        "map<string,int>",
                                        "struct<a:int>",
                                        "uniontype<int,string>",
                                        "unknown"};
    return type_parse(context.arena, str_from(names[below(COUNT_OF(names))]));
}

static Value random_value(const Type *type)
{
    static const char *const texts[] = {"",           "a",          "0",
                                        "1",          "2",          "3",
                                        "-1",         "17",         "-128",
                                        "0.5",        "-2.25",      "1e300",
                                        "NaN",        "true",       "数据 é",
                                        "\xFF",       "%a_",        "a,b:c",
                                        "(a)|b",      "2024-02-29", "1969-12-31 23:59:59.5",
                                        "yyyy-MM-dd", "$.a[0]",     "{\"a\":[1]}",
                                        "<a>1</a>",   "UTF-8",      "http://h/p?a=1",
                                        "1-2",        "1 02:03:04", "MM",
                                        "%s %d",      "#,##0.0"};
    if (type->kind <= TYPE_VOID || below(8) == 0)
        return NULL_VALUE;
    while (type_is_primitive(type)) {
        Value value = value_parse(type, str_from(texts[below(COUNT_OF(texts))]), NULL);
        if (!value.is_null)
            return value;
    }
    size_t count = type->kind == TYPE_ARRAY ? below(4) : type->field_count;
    Value *items = NEW_ARRAY(&context, Value, count);
    for (size_t i = type->kind == TYPE_UNION; i < count; i++)
        items[i] = random_value(value_item_type(type, (ValueList){items, count}, i));
    return value_list(items, count);
}

typedef struct Trial {
    const BoundCall *call;
    Eval eval;
    Value rows[ROWS][MAX_ARGS];
    Vector columns[MAX_ARGS];
} Trial;

/* Resolves a call of random arguments and, if it is accepted, fills in rows for it. */
static bool prepare(const Function *function, Trial *trial)
{
    Argument args[MAX_ARGS] = {0};
    Value constants[MAX_ARGS];
    CallRequest request = {.function = function, .args = args, .count = below(MAX_ARGS + 1)};
    bool unknown = false;
    for (uint32_t i = 0; i < request.count; i++) {
        args[i].type = i && below(2) ? args[0].type : random_type();
        constants[i] = random_value(args[i].type);
        args[i].constant = below(2) && !type_is_unknown(args[i].type) ? &constants[i] : NULL;
        unknown |= type_is_unknown(args[i].type);
    }
    trial->call = function_resolve(&context, &request);
    cr_assert(trial->call || diag_first_error(&context, 0), "%s refuses in silence",
              function->name.data);
    if (!trial->call || unknown)
        return false;
    eval_init(&trial->eval, &context);
    for (uint32_t i = 0; i < request.count; i++) {
        const Type *param = trial->call->params[i];
        trial->columns[i] = vector_new(context.arena, param, ROWS);
        trial->columns[i].constant = args[i].constant;
        for (size_t row = 0; row < ROWS; row++) {
            Value given = args[i].constant ? constants[i] : random_value(args[i].type);
            trial->rows[row][i] = value_convert(&trial->eval, args[i].type, param, given);
            vector_set(context.arena, &trial->columns[i], param->storage, ROWS, row,
                       trial->rows[row][i]);
        }
    }
    return !trial->eval.error;
}

static void check_scalar(Trial *trial)
{
    const BoundCall *call = trial->call;
    CallSite batch_site = {&trial->eval, call, NULL}, row_site = batch_site;
    Vector results = call_batch(&batch_site, trial->columns, ROWS);
    for (size_t row = 0; row < ROWS && function_is_deterministic(call->function); row++) {
        Value one = call_value(&row_site, trial->rows[row]);
        cr_assert(trial->eval.error ||
                      value_equal(call->type, one, vector_get(&results, call->type->storage, row)),
                  "%s differs between a batch and a row", call->function->name.data);
    }
}

static Value aggregate(Trial *trial, size_t first_share)
{
    const Aggregate *kernels = trial->call->aggregate;
    CallSite site = {&trial->eval, trial->call, NULL};
    char *shares[] = {arena_alloc(context.arena, kernels->state_size),
                      arena_alloc(context.arena, kernels->state_size)};
    char *states[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        states[row] = shares[row >= first_share];
    kernels->update(&site, trial->columns, ROWS, states, 0);
    kernels->merge(&site, shares[0], shares[1]);
    return kernels->finish(&site, shares[0]);
}

static void check_aggregate(Trial *trial)
{
    const Type *type = trial->call->type;
    Value whole = aggregate(trial, ROWS), merged = aggregate(trial, below(ROWS));
    /* Later arguments are settings, of which only the first row's count. */
    for (uint32_t i = 1; i < trial->call->count; i++)
        if (!trial->columns[i].constant &&
            strncmp(trial->call->function->name.data, "regr", 4) != 0)
            return;
    if (trial->eval.error || strstr(trial->call->function->description, "histogram"))
        return;
    if (type->kind == TYPE_DOUBLE && !whole.is_null && !merged.is_null)
        cr_assert(!(fabs(whole.real) < 1e9 && fabs(whole.real - merged.real) > 1e-3),
                  "%s changes when merged", trial->call->function->name.data);
    else
        cr_assert(value_equal(type, whole, merged), "%s changes when merged",
                  trial->call->function->name.data);
}

static void print_row(void *data, const Value *row)
{
    const Type *type = data;
    Buf text = buf_new(context.arena);
    value_print(&text, type, value_list(row, type->field_count), NULL);
    cr_assert_gt(text.length, 2);
}

static void check_function(const Function *function)
{
    for (int tries = 0, calls = 0; tries < TRIES && calls < CALLS; tries++) {
        Trial trial;
        ctx_begin_statement(&context);
        if (!prepare(function, &trial))
            continue;
        calls++;
        if (function->kind == FUNCTION_SCALAR)
            check_scalar(&trial);
        else if (function->kind == FUNCTION_AGGREGATE)
            check_aggregate(&trial);
        else if (function->kind == FUNCTION_TABLE)
            call_table(&(CallSite){&trial.eval, trial.call, NULL}, trial.rows[0], print_row,
                       (void *)trial.call->type);
    }
}

Test(functions, batches_rows_and_merges_agree)
{
    for (HiveVersions version = HIVE_2; version <= HIVE_4; version <<= 1) {
        ctx_init(&context, version);
        for (const Function *function = function_next(NULL); function;
             function = function_next(function))
            if (function->versions & version && !function->synonym_of &&
                !(function->flags & FUNCTION_HIDDEN))
                check_function(function);
        ctx_release(&context);
    }
}

Test(functions, each_name_means_one_function_in_each_version)
{
    for (const Function *row = function_next(NULL); row; row = function_next(row)) {
        cr_assert(row->description, "%s has no description", row->name.data);
        for (HiveVersions version = HIVE_2; version <= HIVE_4; version <<= 1) {
            if (!(row->versions & version) || row->flags & FUNCTION_HIDDEN)
                continue;
            const Function *found = function_find(name_from(row->name.data), version);
            cr_assert(row->synonym_of ? found && !found->synonym_of : found == row, "%s is lost",
                      row->name.data);
        }
    }
    for (FunctionId id = FN_EQ; id <= FN_REPLICATE_ROWS; id++)
        cr_assert_eq(function_get(id)->id, id);
}
