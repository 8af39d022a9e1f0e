/* ORDER BY, SORT BY and DISTRIBUTE BY. Rows go to reducers by Hive's hash, and come out reducer by
 * reducer, as Hive's files would be read. */
#include "analyzer/catalog/settings.h"
#include "backends/interpreter/operators.h"
#include "backends/interpreter/sorting.h"

typedef struct {
    const PlanSort *sort;
    Collector *collected; /* the columns, the sort keys, and the distribution keys */
    Arena *memory;
    uint32_t width, reducers;
    bool uses_murmur;
    Batch rows;
    uint32_t *order;
    size_t *ends; /* of each reducer's rows in the order */
} Sorting;

static uint32_t reducer_of(const Sorting *sorting, size_t row)
{
    Exprs keys = sorting->sort->distribute_by;
    const Vector *columns = sorting->rows.columns + sorting->width + sorting->sort->keys.count;
    if (!keys.count)
        return (uint32_t)(row % sorting->reducers);
    uint32_t hash = 0;
    for (uint32_t k = 0; k < keys.count; k++) {
        const Type *type = keys.items[k]->type;
        hash = hash * 31 + (uint32_t)(sorting->uses_murmur ? value_murmur_hash : value_hive_hash)(
                               type, vector_get(&columns[k], type->storage, row));
    }
    return (hash & INT32_MAX) % sorting->reducers;
}

/* A counting sort by reducer, which keeps the order within each. */
static void distribute(Arena *arena, Sorting *sorting)
{
    size_t rows = sorting->rows.rows, *next = ARENA_ARRAY(arena, size_t, sorting->reducers + 1);
    uint32_t *reducers = rows_new(arena, rows), *order = rows_new(arena, rows);
    for (size_t row = 0; row < rows; row++)
        next[(reducers[row] = reducer_of(sorting, row)) + 1]++;
    for (uint32_t r = 0; r < sorting->reducers; r++)
        next[r + 1] += next[r];
    for (size_t i = 0; i < rows; i++)
        order[next[reducers[sorting->order[i]]]++] = sorting->order[i];
    sorting->order = order;
    sorting->ends = next;
}

static void sort_rows(void *data, Lane *lane)
{
    Sorting *sorting = data;
    Arena *arena = &sorting->memory[lane->index];
    sorting->rows = batches_join(arena, sorting->collected->batches, sorting->collected->types);
    size_t rows = sorting->rows.rows, wanted = rows;
    if (sorting->reducers == 1 && sorting->sort->top != NO_LIMIT &&
        (size_t)sorting->sort->top < rows)
        wanted = (size_t)sorting->sort->top;
    sorting->order = ordering_sort(
        arena, &(Ordering){sorting->sort->keys, sorting->rows.columns + sorting->width}, rows,
        wanted);
    sorting->ends = arena_copy(arena, &wanted, sizeof wanted);
    if (sorting->reducers > 1)
        distribute(arena, sorting);
}

/* Under a LIMIT, Hive sorts the reducers' first rows again in one. */
static uint32_t reducer_count(const Ctx *cx, const PlanSort *sort)
{
    enum { MOST_REDUCERS = 1 << 20 };
    int64_t wanted = setting_int(cx, SETTING_MAPREDUCE_JOB_REDUCES);
    return sort->global || sort->top != NO_LIMIT || wanted < 1 ? 1
           : wanted < MOST_REDUCERS                            ? (uint32_t)wanted
                                                               : MOST_REDUCERS;
}

bool produce_sort(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanSort *sort = plan_as_sort(op->plan);
    Exprs values = columns_as_exprs(cx, op->output, sort->base.span);
    Types types = types_of(cx, values);
    VEC_FOREACH (key, sort->keys)
        vec_push(cx->arena, &values, key->value);
    VEC_FOREACH (key, sort->distribute_by)
        vec_push(cx->arena, &values, *key);
    Sorting sorting = {.sort = sort,
                       .collected = collect_values(run, operator_input(op, 0), values,
                                                   (Demand){.observes_order = true}),
                       .memory = lane_arenas_new(run),
                       .width = types.count,
                       .reducers = reducer_count(cx, sort),
                       .uses_murmur = ctx_has(cx, BEHAVIOUR_SHUFFLES_BY_MURMUR)};
    bool succeeded = sorting.collected && run_alone(run, sort_rows, &sorting);
    for (uint32_t r = 0; succeeded && r < sorting.reducers; r++) {
        size_t first = r ? sorting.ends[r - 1] : 0;
        if (sorting.ends[r] > first)
            succeeded = replay(run,
                               (Replay){sorting.rows, types, sorting.order + first,
                                        sorting.ends[r] - first, r, true},
                               demand.consumer);
    }
    if (sorting.collected)
        collector_release(run, sorting.collected);
    lane_arenas_release(run, sorting.memory);
    return succeeded;
}
