/* Hash aggregation. Each lane groups its own rows, and the first lane then takes in the others'.
 * A DISTINCT aggregate gathers its distinct (keys, arguments) in a table of its own, which is fed
 * to the aggregate at the end. */
#include "analyzer/catalog/settings.h"
#include "backends/interpreter/group_table.h"
#include "backends/interpreter/operators.h"
#include "backends/interpreter/sorting.h"

/* Beyond this, Hive would use several reducers, and its order would be no single one either. */
enum { MOST_GROUPS_SORTED = 20000 };

typedef struct {
    const AggregateCall *call;
    const Aggregate *aggregate;
    Programs args;
    CallSite *sites;
    size_t offset;
    GroupTable *distinct; /* for each lane, or NULL */
} Accumulator;

typedef struct {
    Stage base;
    const PlanAggregate *plan;
    Programs keys;
    Types types;        /* of the keys, the grouping id, and then the aggregates */
    uint32_t key_count; /* with the grouping id */
    VEC(Accumulator) accumulators;
    GroupTable *tables;
    bool derives_sets; /* rows are grouped by all keys, and each grouping set is made from groups */
    Arena *memory, *set_scratch;
    SortKeys order_by;
    Batch result;
    const uint32_t *order;
} Aggregation;

static char **states_of(Arena *scratch, GroupTable *table, const Vector *keys, size_t rows)
{
    char **states = arena_alloc_raw(scratch, rows * sizeof *states);
    const uint32_t *groups = group_table_add(table, scratch, keys, table->types.count ? rows : 1);
    for (size_t row = 0; row < rows; row++)
        states[row] = group_state(table, table->types.count ? groups[row] : 0);
    return states;
}

static void add_rows(Aggregation *aggregation, Lane *lane, const Vector *keys, Vector *const *args,
                     size_t rows)
{
    Arena *scratch = lane->eval.arena;
    char **states = states_of(scratch, &aggregation->tables[lane->index], keys, rows);
    for (uint32_t i = 0; i < aggregation->accumulators.count; i++) {
        Accumulator *accumulator = &aggregation->accumulators.items[i];
        if (!accumulator->distinct) {
            accumulator->aggregate->update(&accumulator->sites[lane->index], args[i], rows, states,
                                           accumulator->offset);
            continue;
        }
        Vector *both = arena_alloc_raw(scratch, (aggregation->key_count + accumulator->args.count) *
                                                    sizeof *both);
        memcpy(both, keys, aggregation->key_count * sizeof *both);
        memcpy(both + aggregation->key_count, args[i], accumulator->args.count * sizeof *both);
        group_table_add(&accumulator->distinct[lane->index], scratch, both, rows);
    }
}

static Vector repeated(Arena *arena, const Type *type, Value value, size_t rows)
{
    Vector constant = vector_constant(arena, type, value);
    return vector_flatten(arena, &constant, type->storage, rows);
}

static Vector *keys_of_set(const Aggregation *aggregation, Arena *arena, const Vector *keys,
                           uint64_t set, size_t rows)
{
    uint32_t count = aggregation->key_count - 1;
    Vector *own = arena_alloc_raw(arena, (count + 1) * sizeof *own);
    for (uint32_t k = 0; k < count; k++)
        own[k] = set >> (count - 1 - k) & 1
                     ? repeated(arena, aggregation->types.items[k], NULL_VALUE, rows)
                     : keys[k];
    own[count] = repeated(arena, T_BIGINT, value_integer((int64_t)set), rows);
    return own;
}

static bool push_grouped(Stage *stage, Lane *lane, const Batch *batch)
{
    Aggregation *aggregation = (Aggregation *)stage;
    Arena *scratch = stage_begin_batch(stage, lane);
    const Vector *keys = programs_run(aggregation->keys, lane, batch, true);
    Vector **args = arena_alloc_raw(scratch, aggregation->accumulators.count * sizeof *args);
    for (uint32_t i = 0; i < aggregation->accumulators.count; i++)
        args[i] = programs_run(aggregation->accumulators.items[i].args, lane, batch,
                               aggregation->accumulators.items[i].distinct);
    if (!aggregation->plan->sets.count || aggregation->derives_sets) {
        add_rows(aggregation, lane, keys, args, batch->rows);
        return lane_is_fine(lane, stage->span);
    }
    VEC_FOREACH (set, aggregation->plan->sets) {
        lane->eval.arena = &aggregation->set_scratch[lane->index];
        arena_reset(lane->eval.arena);
        add_rows(aggregation, lane,
                 keys_of_set(aggregation, lane->eval.arena, keys, *set, batch->rows), args,
                 batch->rows);
    }
    return lane_is_fine(lane, stage->span);
}

/* The table's groups from `first` on, a batch of them at most. */
static Batch groups_from(Arena *scratch, const GroupTable *table, size_t first)
{
    size_t left = table->count - first;
    return batch_slice(scratch, &(Batch){table->count, table->keys}, table->types, first,
                       left < BATCH_ROWS ? left : BATCH_ROWS);
}

/* Merges some groups into the result, as those of a grouping set if one is given. */
static void merge_groups(Aggregation *aggregation, Lane *lane, const GroupTable *from,
                         RowRange range, const uint64_t *set)
{
    for (size_t first = range.first; first < range.end; first += BATCH_ROWS) {
        Arena *scratch = stage_begin_batch(&aggregation->base, lane);
        group_table_reserve(&aggregation->tables[0], BATCH_ROWS); /* `from` may be that table */
        Batch keys = groups_from(scratch, from, first);
        size_t rows = range.end - first < keys.rows ? range.end - first : keys.rows;
        char **states = states_of(
            scratch, &aggregation->tables[0],
            set ? keys_of_set(aggregation, scratch, keys.columns, *set, rows) : keys.columns, rows);
        VEC_FOREACH (accumulator, aggregation->accumulators)
            for (uint32_t i = 0; !accumulator->distinct && i < rows; i++)
                accumulator->aggregate->merge(
                    &accumulator->sites[0], states[i] + accumulator->offset,
                    group_state(from, (uint32_t)first + i) + accumulator->offset);
    }
}

/* A set comes from the one before if that has all its keys, as in a ROLLUP. */
static void derive_sets(Aggregation *aggregation, Lane *lane)
{
    GroupTable *result = &aggregation->tables[0], finest = *result;
    *result =
        (GroupTable){.arena = finest.arena, .types = finest.types, .state_size = finest.state_size};
    result->types.count++;
    RowRange last = {0};
    VEC_FOREACH (set, aggregation->plan->sets) {
        size_t first = result->count;
        if (last.end > last.first && set[-1] != *set && (set[-1] & *set) == set[-1])
            merge_groups(aggregation, lane, result, last, set);
        else
            merge_groups(aggregation, lane, &finest, (RowRange){0, finest.count}, set);
        last = (RowRange){first, result->count};
    }
}

static void feed_distinct(Aggregation *aggregation, Lane *lane, Accumulator *accumulator)
{
    GroupTable *all = &accumulator->distinct[0];
    for (const GroupTable *other = all + 1; other < all + lane->run->lane_count; other++) {
        for (uint32_t first = 0; first < other->count; first += BATCH_ROWS) {
            Arena *scratch = stage_begin_batch(&aggregation->base, lane);
            Batch rows = groups_from(scratch, other, first);
            group_table_add(all, scratch, rows.columns, rows.rows);
        }
    }
    for (uint32_t first = 0; first < all->count; first += BATCH_ROWS) {
        Arena *scratch = stage_begin_batch(&aggregation->base, lane);
        Batch rows = groups_from(scratch, all, first);
        char **states = states_of(scratch, &aggregation->tables[0], rows.columns, rows.rows);
        accumulator->aggregate->update(&accumulator->sites[0],
                                       rows.columns + aggregation->key_count, rows.rows, states,
                                       accumulator->offset);
    }
}

/* A grouping by nothing has its one group even without rows. */
static void add_total_group(Aggregation *aggregation, Arena *arena)
{
    const PlanAggregate *plan = aggregation->plan;
    if (!aggregation->key_count)
        group_table_add(&aggregation->tables[0], arena, NULL, 1);
    VEC_FOREACH (set, plan->sets)
        if ((uint32_t)__builtin_popcountll(*set) == plan->keys.count)
            group_table_add(&aggregation->tables[0], arena,
                            keys_of_set(aggregation, arena,
                                        ARENA_ARRAY(arena, Vector, plan->keys.count), *set, 1),
                            1);
}

static void finish(void *data, Lane *lane)
{
    Aggregation *aggregation = data;
    GroupTable *table = &aggregation->tables[0];
    for (unsigned i = 1; i < lane->run->lane_count; i++)
        merge_groups(aggregation, lane, &aggregation->tables[i],
                     (RowRange){0, aggregation->tables[i].count}, NULL);
    if (aggregation->derives_sets)
        derive_sets(aggregation, lane);
    VEC_FOREACH (accumulator, aggregation->accumulators)
        if (accumulator->distinct)
            feed_distinct(aggregation, lane, accumulator);
    Arena *arena = lane->eval.arena = table->arena;
    add_total_group(aggregation, arena);
    if (!table->count)
        return;

    aggregation->result =
        (Batch){table->count, ARENA_ARRAY(arena, Vector, aggregation->types.count)};
    memcpy(aggregation->result.columns, table->keys, aggregation->key_count * sizeof(Vector));
    Vector *column = aggregation->result.columns + aggregation->key_count;
    VEC_FOREACH (accumulator, aggregation->accumulators) {
        const Type *type = accumulator->call->call->type;
        *column = vector_new(arena, type, table->count);
        for (uint32_t group = 0; group < table->count; group++)
            vector_set(
                arena, column, type->storage, table->count, group,
                accumulator->aggregate->finish(&accumulator->sites[0],
                                               group_state(table, group) + accumulator->offset));
        column++;
    }
    if (aggregation->order_by.count && table->count <= MOST_GROUPS_SORTED)
        aggregation->order = ordering_sort(arena, &(Ordering){aggregation->order_by, table->keys},
                                           table->count, table->count);
    lane_is_fine(lane, aggregation->base.span);
}

static GroupTable *tables_new(Run *run, Arena *memory, Types types, size_t state_size)
{
    GroupTable *tables = NEW_ARRAY(run->cx, GroupTable, run->lane_count);
    for (unsigned i = 0; i < run->lane_count; i++)
        tables[i] = (GroupTable){.arena = &memory[i], .types = types, .state_size = state_size};
    return tables;
}

static size_t add_accumulators(Run *run, Aggregation *aggregation, Exprs keys, const Layout *input)
{
    Ctx *cx = run->cx;
    size_t state_size = 0;
    VEC_FOREACH (call, aggregation->plan->calls) {
        Accumulator accumulator = {call,
                                   NULL,
                                   programs_new(run, expr_args(call->call), input),
                                   call_sites_new(run, call->call),
                                   state_size,
                                   NULL};
        if (run->failed)
            return 0;
        accumulator.aggregate = call->call->call->aggregate;
        if (!accumulator.aggregate)
            return run_fail(run, call->call->span, "hqlc cannot run the aggregate `%s`",
                            call->call->call->function->name.data);
        Types types = call->distinct ? types_of(cx, keys) : (Types){0};
        for (uint32_t i = 0; call->distinct && i < call->call->arg_count; i++)
            vec_push(cx->arena, &types, call->call->args[i]->type);
        accumulator.distinct =
            call->distinct ? tables_new(run, aggregation->memory, types, 0) : NULL;
        state_size += (accumulator.aggregate->state_size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT *
                      ARENA_ALIGNMENT;
        vec_push(cx->arena, &aggregation->accumulators, accumulator);
        vec_push(cx->arena, &aggregation->types, call->call->type);
    }
    return state_size;
}

/* A filter on a key that keeps its column drops whole groups, so it may act before grouping. */
static Demand demand_of_input(Ctx *cx, Aggregation *aggregation, const KeyFilter *filters)
{
    Demand demand = {.consumer = &aggregation->base};
    for (const KeyFilter *filter = filters; filter && !aggregation->plan->sets.count;
         filter = filter->next)
        VEC_FOREACH (key, aggregation->plan->keys)
            if (key->id == filter->column && key->value->kind == EXPR_COLUMN)
                demand.filters = arena_copy(
                    cx->arena, &(KeyFilter){demand.filters, key->value->column, filter->table},
                    sizeof *filter);
    VEC_FOREACH (call, aggregation->plan->calls)
        demand.observes_order |= call->call->type->storage == STORAGE_LIST;
    return demand;
}

bool produce_aggregate(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    const PlanAggregate *plan = plan_as_aggregate(op->plan);
    const Operator *input = operator_input(op, 0);
    Layout layout = layout_of(cx, input->output);
    Aggregation aggregation = {.base = stage_new(run, push_grouped, NULL, plan->base.span),
                               .plan = plan,
                               .memory = lane_arenas_new(run),
                               .set_scratch = lane_arenas_new(run)};
    Exprs keys = {0};
    ColumnIds listed = {0};
    VEC_FOREACH (key, plan->keys) {
        vec_push(cx->arena, &keys, key->value);
        vec_push(cx->arena, &listed, key->id);
    }
    aggregation.keys = programs_new(run, keys, &layout);
    if (plan->grouping_id) {
        vec_push(cx->arena, &keys, expr_column(cx, plan->grouping_id, plan->base.span));
        vec_push(cx->arena, &listed, plan->grouping_id);
    }
    /* Hive's groups leave the shuffle in the order of their keys, which a LIMIT above can show. */
    for (uint32_t k = 0; demand.observes_order && k < keys.count; k++)
        vec_push(
            cx->arena, &aggregation.order_by,
            (SortKey){keys.items[k], false, !setting_bool(cx, SETTING_HIVE_DEFAULT_NULLS_LAST)});
    VEC_FOREACH (call, plan->calls)
        vec_push(cx->arena, &listed, call->id);
    aggregation.key_count = keys.count;
    aggregation.types = types_of(cx, keys);
    size_t state_size = add_accumulators(run, &aggregation, keys, &layout);
    aggregation.derives_sets = plan->sets.count;
    VEC_FOREACH (call, plan->calls)
        aggregation.derives_sets &= !call->distinct && call->call->type->storage != STORAGE_LIST;
    Types key_types = types_of(cx, keys);
    key_types.count -= aggregation.derives_sets; /* the grouping id comes later */
    aggregation.tables = tables_new(run, aggregation.memory, key_types, state_size);

    bool succeeded = produce(run, input, demand_of_input(cx, &aggregation, demand.filters)) &&
                     run_alone(run, finish, &aggregation) &&
                     replay(run,
                            (Replay){.rows = aggregation.result,
                                     .types = aggregation.types,
                                     .order = aggregation.order,
                                     .count = aggregation.result.rows},
                            arrange_stage(run, listed, op, demand.consumer));
    lane_arenas_release(run, aggregation.memory);
    lane_arenas_release(run, aggregation.set_scratch);
    lane_arenas_release(run, aggregation.base.scratch);
    return succeeded;
}
