/* For writing kernels. A function is written once, for one value. call_batch loops over any such
 * kernel; for a hot one, BATCH makes a loop with the kernel inlined. */
#pragma once

#include "analyzer/functions/eval.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))

/* Heads a scalar kernel. A strict one never sees NULL. */
#define KERNEL(name) static Value name(CallSite *site UNUSED, const Value *args UNUSED)
#define INLINE_KERNEL(name)                                                                        \
    ALWAYS_INLINE Value name(CallSite *site UNUSED, const Value *args UNUSED)

static inline Buf result_buffer(const CallSite *site)
{
    return buf_new(site->eval->arena);
}

static inline Value buffer_value(Buf *buf)
{
    return value_string(buf_view(buf));
}

static inline Value *new_values(const CallSite *site, size_t count)
{
    return arena_alloc_raw(site->eval->arena, count * sizeof(Value));
}

static inline Value *null_values(const CallSite *site, size_t count)
{
    Value *values = new_values(site, count);
    for (size_t i = 0; i < count; i++)
        values[i] = NULL_VALUE;
    return values;
}

/* The site's state, zeroed at first. */
static inline void *site_state(CallSite *site, size_t size)
{
    if (!site->state)
        site->state = arena_alloc(site->eval->state_arena, size);
    return site->state;
}

static inline bool site_has(const CallSite *site, Behaviour behaviour)
{
    return site->eval->version & behaviour;
}

/* Enough of a context to read settings with. */
static inline Ctx eval_settings(const Eval *eval)
{
    return (Ctx){.settings = (struct Settings *)eval->settings, .version = eval->version};
}

/* False, with an error recorded, if Java could not hold a result of that many bytes. */
bool check_result_size(CallSite *site, Int128 bytes);

/* The rows in which any argument is NULL; may be an argument's own array, or NULL. */
uint8_t *vectors_nulls(Arena *arena, const Vector *args, uint32_t count, size_t rows);

ALWAYS_INLINE Value vector_load(const Vector *vector, Storage storage, size_t at)
{
    switch (storage) {
    case STORAGE_INTEGER:
        return value_integer(vector->integers[at]);
    case STORAGE_REAL:
        return value_real(vector->reals[at]);
    case STORAGE_STRING:
        return value_string(vector->strings[at]);
    default:
        return value_wide(vector->wides[at]);
    }
}

ALWAYS_INLINE void vector_store(const Vector *vector, Storage storage, size_t at, Value value)
{
    if (storage == STORAGE_INTEGER)
        vector->integers[at] = value.integer;
    else if (storage == STORAGE_REAL)
        vector->reals[at] = value.real;
    else if (storage == STORAGE_STRING)
        vector->strings[at] = value.string;
    else
        vector->wides[at] = value.wide;
}

/* To be ANDed with a row number, so that a constant's one row is read for all. */
ALWAYS_INLINE size_t vector_mask(const Vector *vector)
{
    return vector->constant ? 0 : SIZE_MAX;
}

typedef enum {
    TOTAL,   /* cheap, harmless on any bits, and never NULL: runs on NULL rows too */
    PARTIAL, /* skips NULL rows, and may give NULL */
} Totality;

/* For strict kernels of up to three arguments. Those after the first share a storage class. */
ALWAYS_INLINE Vector kernel_loop(CallSite *site, const Vector *args, size_t rows,
                                 ScalarKernel kernel, Totality totality, Storage result,
                                 uint32_t count, Storage first, Storage rest)
{
    Arena *arena = site->eval->arena;
    const Vector a = args[0], b = args[count > 1], c = args[count - 1];
    size_t a_mask = count == 1 ? SIZE_MAX : vector_mask(&a), b_mask = vector_mask(&b),
           c_mask = vector_mask(&c);
    uint8_t *nulls = vectors_nulls(arena, args, site->call->count, rows), *own_nulls = NULL;
    const Vector out = {.data = arena_alloc_raw(arena, rows * storage_size(result))};
    /* Copies, so that the compiler sees that the stores leave them alone. */
    const BoundCall call = *site->call;
    CallSite local = {site->eval, &call, site->state};
    for (size_t row = 0; row < rows; row++) {
        if (totality == PARTIAL && nulls && nulls[row]) {
            vector_store(&out, result, row, value_wide(0));
            continue;
        }
        Value values[3];
        values[0] = vector_load(&a, first, row & a_mask);
        if (count > 1)
            values[1] = vector_load(&b, rest, row & b_mask);
        if (count > 2)
            values[2] = vector_load(&c, rest, row & c_mask);
        Value value = kernel(&local, values);
        vector_store(&out, result, row, value);
        if (totality == PARTIAL && __builtin_expect(value.is_null, 0)) {
            if (!own_nulls)
                own_nulls = nulls ? arena_copy(arena, nulls, rows) : arena_alloc(arena, rows);
            own_nulls[row] = 1;
        }
    }
    site->state = local.state;
    return (Vector){.data = out.data, .nulls = own_nulls ? own_nulls : nulls};
}

/* Defines kernel##_batch. Storage classes are given without their prefix. */
#define BATCH_MIXED(kernel, totality, result, count, first, rest)                                  \
    static Vector kernel##_batch(CallSite *site, const Vector *args, size_t rows)                  \
    {                                                                                              \
        return kernel_loop(site, args, rows, kernel, totality, STORAGE_##result, count,            \
                           STORAGE_##first, STORAGE_##rest);                                       \
    }
#define BATCH(kernel, totality, result, count, storage)                                            \
    BATCH_MIXED(kernel, totality, result, count, storage, storage)
#define KERNELS(kernel) ((Kernels){kernel, kernel##_batch})

/* Aggregates are written for one row too. `add` is not called if a strict call has a NULL. */
typedef void (*AddRow)(CallSite *site, void *state, const Value *args);
void aggregate_rows(CallSite *site, const Vector *args, size_t rows, char *const *states,
                    size_t offset, AddRow add);

/* The same, inlined, for one argument. */
ALWAYS_INLINE void aggregate_loop(CallSite *site, const Vector *args, size_t rows,
                                  char *const *states, size_t offset, AddRow add, Storage storage)
{
    const Vector arg = args[0];
    size_t mask = vector_mask(&arg);
    for (size_t row = 0; row < rows; row++) {
        if (arg.nulls && arg.nulls[row & mask])
            continue;
        Value value = vector_load(&arg, storage, row & mask);
        add(site, states[row] + offset, &value);
    }
}

#define ADD_ROW(name)                                                                              \
    ALWAYS_INLINE void name(CallSite *site UNUSED, void *memory, const Value *args UNUSED)
#define MERGE(name) static void name(CallSite *site UNUSED, void *into, const void *from)
#define FINISH(name) static Value name(CallSite *site UNUSED, void *memory)

#define UPDATE_HEAD(add)                                                                           \
    static void add##_rows(CallSite *site, const Vector *args, size_t rows, char *const *states,   \
                           size_t offset)
/* Both define add##_rows, an Aggregate's update. */
#define UPDATE(add)                                                                                \
    UPDATE_HEAD(add)                                                                               \
    {                                                                                              \
        aggregate_rows(site, args, rows, states, offset, add);                                     \
    }
#define INLINE_UPDATE(add, storage)                                                                \
    UPDATE_HEAD(add)                                                                               \
    {                                                                                              \
        aggregate_loop(site, args, rows, states, offset, add, STORAGE_##storage);                  \
    }
