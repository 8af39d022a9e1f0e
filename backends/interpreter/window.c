/* Window functions: sorts the rows, and computes each call partition by partition. */
#include "analyzer/catalog/settings.h"
#include "backends/interpreter/operators.h"
#include "backends/interpreter/sorting.h"
#include "backends/interpreter/window_frames.h"

typedef struct {
    const PlanWindow *plan;
    Collector *collected; /* the columns that pass, the keys, and each call's arguments */
    uint32_t width;
    SortKeys keys;
    bool presumes_nulls_last;
    CallSite **sites;
    Arena *memory, *scratch, *frame;
    Batch result; /* the columns that pass, and then the calls */
} Windowing;

static Value argument(const WindowWork *work, uint32_t index, size_t row)
{
    return vector_get(&work->args[index], work->call->function.call->args[index]->type->storage,
                      row);
}

static Value ntile_of(int64_t buckets, int64_t rows, int64_t index)
{
    int64_t size = rows / buckets, larger = rows % buckets, in_larger = larger * (size + 1);
    return value_integer(
        1 + (index < in_larger ? index / (size + 1) : larger + (index - in_larger) / size));
}

static void rank_rows(const WindowWork *work, const WindowPartition *partition, FunctionId id)
{
    int64_t rows = (int64_t)(partition->end - partition->first), dense = 0;
    int64_t buckets = id == FN_NTILE ? argument(work, 0, partition->first).integer : 1;
    if (buckets < 1) {
        eval_fail(work->site->eval, "ntile needs a positive number of buckets");
        return;
    }
    for (size_t row = partition->first; row < partition->end; row++) {
        int64_t index = (int64_t)(row - partition->first),
                before = (int64_t)(partition->peer_starts[row] - partition->first);
        dense += before == index;
        Value value = value_integer(id == FN_ROW_NUMBER ? index + 1
                                    : id == FN_RANK     ? before + 1
                                                        : dense);
        if (id == FN_PERCENT_RANK)
            value = value_real(rows > 1 ? (double)before / (double)(rows - 1) : 0);
        else if (id == FN_CUME_DIST)
            value =
                value_real((double)(partition->peer_ends[row] - partition->first) / (double)rows);
        else if (id == FN_NTILE)
            value = ntile_of(buckets, rows, index);
        window_set(work, row, value);
    }
}

/* The rows of the partition that count, and for each row how many of those come before it. */
typedef struct {
    uint32_t *rows, *before;
    size_t count;
} Counted;

static Counted counted_rows(const WindowWork *work, const WindowPartition *partition,
                            bool skips_nulls)
{
    size_t rows = partition->end - partition->first;
    arena_reset(work->scratch);
    Counted counted = {rows_new(work->scratch, rows), rows_new(work->scratch, rows + 1), 0};
    for (size_t i = 0; i < rows; i++) {
        counted.before[i] = (uint32_t)counted.count;
        if (!skips_nulls || !vector_is_null(work->args, partition->first + i))
            counted.rows[counted.count++] = (uint32_t)(partition->first + i);
    }
    counted.before[rows] = (uint32_t)counted.count;
    return counted;
}

static void shift_rows(const WindowWork *work, const WindowPartition *partition, bool leads)
{
    uint32_t arg_count = work->call->function.call->arg_count;
    Counted counted = counted_rows(work, partition, work->call->ignore_nulls);
    for (size_t row = partition->first; row < partition->end; row++) {
        size_t index = row - partition->first;
        int64_t amount = arg_count > 1 ? argument(work, 1, row).integer : 1;
        int64_t at =
            leads ? counted.before[index + 1] + amount - 1 : counted.before[index] - amount;
        Value value = arg_count > 2 ? argument(work, 2, row) : NULL_VALUE;
        if (!amount || (at >= 0 && at < (int64_t)counted.count))
            value = argument(work, 0, amount ? counted.rows[at] : row);
        window_set(work, row, value);
    }
}

static void pick_rows(const WindowWork *work, const WindowPartition *partition, bool picks_first)
{
    bool skips_nulls =
        work->call->ignore_nulls || (work->call->function.call->arg_count > 1 &&
                                     value_is_true(argument(work, 1, partition->first)));
    Counted counted = counted_rows(work, partition, skips_nulls);
    for (size_t row = partition->first; row < partition->end; row++) {
        RowRange range = frame_rows(partition, work->call->frame, row);
        uint32_t first = counted.before[range.first - partition->first],
                 end = counted.before[range.end - partition->first];
        window_set(work, row,
                   first < end ? argument(work, 0, counted.rows[picks_first ? first : end - 1])
                               : NULL_VALUE);
    }
}

static void compute_call(const WindowWork *work, const WindowPartition *partition)
{
    const BoundCall *call = work->call->function.call->call;
    FunctionId id = call->function->id;
    if (id >= FN_ROW_NUMBER && id <= FN_NTILE)
        rank_rows(work, partition, id);
    else if (id == FN_LEAD || id == FN_LAG)
        shift_rows(work, partition, id == FN_LEAD);
    else if (id == FN_FIRST_VALUE || id == FN_LAST_VALUE)
        pick_rows(work, partition, id == FN_FIRST_VALUE);
    else if (call->aggregate)
        window_aggregate(work, partition);
    else
        eval_fail(work->site->eval, "hqlc cannot run `%s` over a window",
                  call->function->name.data);
}

/* For each row, where the run of rows with equal keys around it starts and ends. */
static void find_runs(Arena *arena, const Ordering *ordering, size_t rows, uint32_t **starts,
                      uint32_t **ends)
{
    *starts = rows_new(arena, rows);
    *ends = rows_new(arena, rows);
    for (uint32_t first = 0, end = 1; first < rows; first = end++) {
        while (end < rows && ordering_compare(ordering, first, end) == 0)
            end++;
        for (uint32_t row = first; row < end; row++) {
            (*starts)[row] = first;
            (*ends)[row] = end;
        }
    }
}

static void compute_window(void *data, Lane *lane)
{
    Windowing *windowing = data;
    const PlanWindow *plan = windowing->plan;
    Arena *arena = &windowing->memory[0];
    Types types = windowing->collected->types;
    Batch rows = batches_join(arena, windowing->collected->batches, types);
    uint32_t width = windowing->width, partition_keys = plan->partition_by.count;
    const uint32_t *order = ordering_sort(arena, &(Ordering){windowing->keys, rows.columns + width},
                                          rows.rows, rows.rows);
    rows = batch_gather(arena, &rows, types, (Selection){order, rows.rows});

    uint32_t *starts, *ends, *peer_starts, *peer_ends;
    find_runs(arena, &(Ordering){{windowing->keys.items, partition_keys, 0}, rows.columns + width},
              rows.rows, &starts, &ends);
    find_runs(arena, &(Ordering){windowing->keys, rows.columns + width}, rows.rows, &peer_starts,
              &peer_ends);
    windowing->result = (Batch){rows.rows, ARENA_ARRAY(arena, Vector, width + plan->calls.count)};
    memcpy(windowing->result.columns, rows.columns, width * sizeof(Vector));
    const Vector *args = rows.columns + width + windowing->keys.count;
    for (uint32_t c = 0; c < plan->calls.count; c++) {
        const Expr *call = plan->calls.items[c].function.call;
        WindowWork work = {&plan->calls.items[c], args,      lane,
                           windowing->sites[c],   arena,     &windowing->scratch[0],
                           &windowing->frame[0],  rows.rows, &windowing->result.columns[width + c]};
        *work.result = vector_new(arena, call->type, rows.rows);
        for (size_t first = 0; first < rows.rows && lane_is_fine(lane, call->span);
             first = ends[first])
            compute_call(&work, &(WindowPartition){first, ends[first], peer_starts, peer_ends,
                                                   plan->order_by.items,
                                                   rows.columns + width + partition_keys,
                                                   windowing->presumes_nulls_last});
        args += call->arg_count;
    }
}

bool produce_window(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanWindow *plan = plan_as_window(op->plan);
    const Operator *input = operator_input(op, 0);
    Exprs values = columns_as_exprs(cx, colset_intersect(cx->arena, op->output, input->output),
                                    plan->base.span);
    Types types = types_of(cx, values);
    Windowing windowing = {.plan = plan,
                           .width = values.count,
                           .presumes_nulls_last = setting_bool(cx, SETTING_HIVE_DEFAULT_NULLS_LAST),
                           .sites = NEW_ARRAY(cx, CallSite *, plan->calls.count),
                           .memory = lane_arenas_new(run),
                           .scratch = lane_arenas_new(run),
                           .frame = lane_arenas_new(run)};
    ColumnIds listed = {0};
    VEC_FOREACH (value, values)
        vec_push(cx->arena, &listed, (*value)->column);
    VEC_FOREACH (key, plan->partition_by)
        vec_push(cx->arena, &windowing.keys, (SortKey){*key, false, true});
    VEC_FOREACH (key, plan->order_by)
        vec_push(cx->arena, &windowing.keys, *key);
    VEC_FOREACH (key, windowing.keys)
        vec_push(cx->arena, &values, key->value);
    for (uint32_t c = 0; c < plan->calls.count; c++) {
        const AggregateCall *function = &plan->calls.items[c].function;
        for (uint32_t i = 0; i < function->call->arg_count; i++)
            vec_push(cx->arena, &values, function->call->args[i]);
        windowing.sites[c] = call_sites_new(run, function->call);
        vec_push(cx->arena, &listed, function->id);
        vec_push(cx->arena, &types, function->call->type);
    }
    windowing.collected = collect_values(run, input, values, (Demand){.observes_order = true});
    if (!windowing.collected)
        return false;
    bool succeeded =
        run_alone(run, compute_window, &windowing) &&
        replay(run,
               (Replay){.rows = windowing.result, .types = types, .count = windowing.result.rows},
               arrange_stage(run, listed, op, demand.consumer));
    collector_release(run, windowing.collected);
    lane_arenas_release(run, windowing.memory);
    lane_arenas_release(run, windowing.scratch);
    lane_arenas_release(run, windowing.frame);
    return succeeded;
}
