/* Calls kernels on single values and on batches, and sees to NULLs and constants for them. */
#include "analyzer/catalog/settings.h"
#include "analyzer/functions/kernel.h"
#include "analyzer/types/zone.h"
#include "ast/base/limits.h"

void eval_init(Eval *eval, Ctx *cx)
{
    *eval = (Eval){.arena = cx->arena,
                   .state_arena = cx->arena,
                   .version = cx->version,
                   .settings = cx->settings,
                   .database = STR("default")};
    Str fixed = setting_text(cx, SETTING_HIVE_TEST_CURRENTTIMESTAMP);
    Scanner s = scanner_on(str_trim(fixed));
    if (timestamp_scan(&s, HIVE_4, &eval->now))
        eval->now = zone_to_instant(eval_zone(eval), eval->now);
}

const Zone *eval_zone(Eval *eval)
{
    if (!eval->zone_found)
        eval->zone = zone_of_session(eval->state_arena, eval->settings, eval->version);
    eval->zone_found = true;
    return eval->zone;
}

Value eval_fail(Eval *eval, const char *format, ...)
{
    va_list rest;
    va_start(rest, format);
    if (!eval->error)
        eval->error = str_vformat(eval->state_arena, format, rest).data;
    va_end(rest);
    return NULL_VALUE;
}

bool check_result_size(CallSite *site, Int128 bytes)
{
    if (bytes > LIMIT_VALUE_BYTES)
        eval_fail(site->eval, "the result of `%s` would be larger than 2 GB",
                  site->call->function->name.data);
    return bytes <= LIMIT_VALUE_BYTES;
}

Value call_value(CallSite *site, const Value *args)
{
    for (uint32_t i = 0; site->call->strict && i < site->call->count; i++)
        if (args[i].is_null)
            return NULL_VALUE;
    return site->call->scalar(site, args);
}

void call_table(CallSite *site, const Value *args, RowSink emit, void *data)
{
    site->call->table(site, args, emit, data);
}

uint8_t *vectors_nulls(Arena *arena, const Vector *args, uint32_t count, size_t rows)
{
    uint8_t *nulls = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *more = args[i].nulls;
        if (!more || args[i].constant)
            continue;
        if (!nulls) {
            nulls = args[i].nulls;
            continue;
        }
        uint8_t *both = arena_alloc_raw(arena, rows);
        size_t row = 0;
        for (uint64_t a, b; row + sizeof a <= rows; row += sizeof a) {
            memcpy(&a, nulls + row, sizeof a);
            memcpy(&b, more + row, sizeof b);
            a |= b;
            memcpy(both + row, &a, sizeof a);
        }
        for (; row < rows; row++)
            both[row] = nulls[row] | more[row];
        nulls = both;
    }
    return nulls;
}

/* Says whether the kernel is to see the row. */
ALWAYS_INLINE bool load_row(const BoundCall *call, const Vector *args, size_t row, Value *values)
{
    bool any_null = false;
    for (uint32_t i = 0; i < call->count; i++) {
        /* Member by member: copying a whole Value just after filling it stalls the processor. */
        size_t at = row & vector_mask(&args[i]);
        any_null |= values[i].is_null = args[i].nulls && args[i].nulls[at];
        if (call->params[i]->storage <= STORAGE_REAL)
            memcpy(&values[i].integer, args[i].integers + at, sizeof values[i].integer);
        else
            memcpy(&values[i].wide, args[i].wides + at, sizeof values[i].wide);
    }
    return !(any_null && call->strict);
}

static Vector call_each_row(CallSite *site, const Vector *args, size_t rows)
{
    const BoundCall *call = site->call;
    Arena *arena = site->eval->arena;
    Vector out = vector_new(arena, call->type, rows);
    Value *values = new_values(site, call->count);
    for (size_t row = 0; row < rows; row++) {
        if (!load_row(call, args, row, values) || site->eval->error) {
            vector_set(arena, &out, call->type->storage, rows, row, NULL_VALUE);
            continue;
        }
        Value result = call->scalar(site, values);
        if (result.is_null)
            vector_set(arena, &out, call->type->storage, rows, row, NULL_VALUE);
        else
            vector_store(&out, call->type->storage, row, result);
    }
    return out;
}

Vector call_batch(CallSite *site, const Vector *args, size_t rows)
{
    const BoundCall *call = site->call;
    bool constant = rows && function_is_deterministic(call->function);
    for (uint32_t i = 0; i < call->count; i++) {
        if (call->strict && args[i].constant && vector_is_null(&args[i], 0))
            return vector_constant(site->eval->arena, call->type, NULL_VALUE);
        constant &= args[i].constant;
    }
    if (!constant)
        return (call->batch ? call->batch : call_each_row)(site, args, rows);
    Vector out = call_each_row(site, args, 1);
    out.constant = true;
    return out;
}

void aggregate_rows(CallSite *site, const Vector *args, size_t rows, char *const *states,
                    size_t offset, AddRow add)
{
    Value *values = new_values(site, site->call->count);
    for (size_t row = 0; row < rows && !site->eval->error; row++)
        if (load_row(site->call, args, row, values))
            add(site, states[row] + offset, values);
}
