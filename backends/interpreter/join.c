/* Hash joins of every kind. One side is held in a table and the other streams past it. Either may
 * be the left: what has to happen to matched and unmatched rows of each follows from the kind. A
 * join without keys is one whose rows all have the same key. */
#include "analyzer/plan/calls.h"
#include "analyzer/types/coercion.h"
#include "backends/interpreter/join_table.h"

typedef enum { KEEP_NONE, KEEP_MATCHED, KEEP_UNMATCHED } Keep;

/* Where a column of a joined batch comes from. */
typedef struct {
    bool is_held;
    uint32_t position;
    const Type *type;
} Provenance;
typedef VEC(Provenance) Provenances;

typedef struct {
    Stage base;
    Stage pairing; /* only its scratch arenas, for each batch of pairs */
    JoinTable table;
    Programs keys;
    Program *residual;
    Provenances outputs, residual_inputs;
    bool emits_pairs, allows_one_match;
    Keep streamed_rows, held_rows; /* which rows come out by themselves */
    atomic_uchar *held_matches;
} Join;

/* Candidate pairs of a streamed batch and the table. */
typedef struct {
    const Batch *batch;
    uint32_t *streamed, *held;
    size_t count;
    uint8_t *matches; /* for each streamed row */
    bool has_padding;
} Pairs;

static Batch assemble(Arena *arena, const Join *join, Provenances origins, const Pairs *pairs)
{
    Batch out = {pairs->count, arena_alloc_raw(arena, origins.count * sizeof(Vector))};
    bool streams_all = pairs->batch && pairs->count == pairs->batch->rows;
    for (size_t i = 0; streams_all && i < pairs->count; i++)
        streams_all = pairs->streamed[i] == i;
    for (uint32_t c = 0; c < origins.count; c++) {
        const Provenance *origin = &origins.items[c];
        const Batch *source = origin->is_held ? &join->table.rows : pairs->batch;
        const uint32_t *rows = origin->is_held ? pairs->held : pairs->streamed;
        Selection selection = {!origin->is_held && streams_all ? NULL : rows, pairs->count};
        if (!rows)
            out.columns[c] = vector_constant(arena, origin->type, NULL_VALUE);
        else if (origin->is_held && pairs->has_padding)
            out.columns[c] = vector_gather_padded(arena, &source->columns[origin->position],
                                                  origin->type->storage, selection);
        else
            out.columns[c] = vector_gather(arena, &source->columns[origin->position],
                                           origin->type->storage, selection);
    }
    return out;
}

static bool emit(Join *join, Lane *lane, const Pairs *pairs)
{
    if (!pairs->count)
        return lane_is_fine(lane, join->base.span);
    Batch out = assemble(stage_begin_batch(&join->pairing, lane), join, join->outputs, pairs);
    lane->join_rows += pairs->count;
    return stage_pass(&join->base, lane, &out);
}

static void apply_residual(Join *join, Lane *lane, Pairs *pairs)
{
    Batch candidates =
        assemble(stage_begin_batch(&join->pairing, lane), join, join->residual_inputs, pairs);
    Selection kept =
        program_select(join->residual, lane, &candidates, (Selection){NULL, pairs->count});
    for (size_t i = 0; kept.rows && i < kept.count; i++) {
        pairs->streamed[i] = pairs->streamed[kept.rows[i]];
        pairs->held[i] = pairs->held[kept.rows[i]];
    }
    pairs->count = kept.count;
}

static bool flush(Join *join, Lane *lane, Pairs *pairs)
{
    if (join->residual && pairs->count)
        apply_residual(join, lane, pairs);
    for (size_t i = 0; pairs->matches && i < pairs->count; i++) {
        if (join->allows_one_match && pairs->matches[pairs->streamed[i]])
            return run_fail(lane->run, join->base.span,
                            "a subquery that stands for one value gave more than one row");
        pairs->matches[pairs->streamed[i]] = true;
    }
    for (size_t i = 0; join->held_matches && i < pairs->count; i++)
        if (pairs->held[i] != NO_ROW)
            atomic_store_explicit(&join->held_matches[pairs->held[i]], true, memory_order_relaxed);
    pairs->count = join->emits_pairs ? pairs->count : 0;
    bool goes_on = emit(join, lane, pairs);
    pairs->count = 0;
    return goes_on;
}

static inline bool add_pair(Join *join, Lane *lane, Pairs *pairs, uint32_t streamed, uint32_t held)
{
    pairs->streamed[pairs->count] = streamed;
    pairs->held[pairs->count++] = held;
    return pairs->count < BATCH_ROWS || flush(join, lane, pairs);
}

static bool emit_streamed_rows(Join *join, Lane *lane, Pairs *pairs)
{
    Pairs alone = {.batch = pairs->batch, .streamed = pairs->streamed};
    for (uint32_t row = 0; row < pairs->batch->rows; row++) {
        alone.streamed[alone.count] = row;
        alone.count += pairs->matches[row] == (join->streamed_rows == KEEP_MATCHED);
    }
    return emit(join, lane, &alone);
}

static bool push_streamed(Stage *stage, Lane *lane, const Batch *batch)
{
    Join *join = (Join *)stage;
    const JoinTable *table = &join->table;
    Arena *scratch = stage_begin_batch(stage, lane);
    const Vector *keys = programs_run(join->keys, lane, batch, true);
    const uint64_t *hashes;
    const uint32_t *links = join_table_probe(scratch, table, keys, batch->rows, &hashes);
    Pairs pairs = {.batch = batch,
                   .streamed = rows_new(scratch, BATCH_ROWS + 1),
                   .held = rows_new(scratch, BATCH_ROWS)};
    if (join->streamed_rows != KEEP_NONE)
        pairs.matches = arena_alloc(scratch, batch->rows);

    /* Where the keys alone decide, a row without a match can keep its place among the others. */
    pairs.has_padding =
        join->emits_pairs && join->streamed_rows == KEEP_UNMATCHED && !join->residual;
    bool needs_one = !join->emits_pairs && join->held_rows == KEEP_NONE;
    for (uint32_t row = 0; row < batch->rows; row++) {
        if (!links[row] && pairs.has_padding && !add_pair(join, lane, &pairs, row, NO_ROW))
            return false;
        for (uint32_t link = links[row]; link;
             link = join_table_next(table, link, keys, hashes, row)) {
            bool is_known =
                !join->emits_pairs && !needs_one &&
                atomic_load_explicit(&join->held_matches[link - 1], memory_order_relaxed);
            if (!is_known && !add_pair(join, lane, &pairs, row, link - 1))
                return false;
            if (needs_one && (!join->residual || pairs.matches[row]))
                break;
        }
    }
    return flush(join, lane, &pairs) && (!pairs.matches || emit_streamed_rows(join, lane, &pairs));
}

static bool push_held_rows(void *data, Lane *lane, size_t part, Stage *consumer)
{
    (void)consumer;
    Join *join = data;
    Pairs alone = {.held = rows_new(stage_begin_batch(&join->base, lane), BATCH_ROWS)};
    for (size_t row = part * BATCH_ROWS;
         row < join->table.rows.rows && row < (part + 1) * BATCH_ROWS; row++)
        if (atomic_load_explicit(&join->held_matches[row], memory_order_relaxed) ==
            (join->held_rows == KEEP_MATCHED))
            alone.held[alone.count++] = (uint32_t)row;
    return emit(join, lane, &alone);
}

static Keep rows_kept(JoinKind kind, uint32_t side)
{
    if (side == 1)
        return join_pads_left(kind) ? KEEP_UNMATCHED : KEEP_NONE;
    return kind == JOIN_SEMI                            ? KEEP_MATCHED
           : kind == JOIN_ANTI || join_pads_right(kind) ? KEEP_UNMATCHED
                                                        : KEEP_NONE;
}

static Provenances provenances_of(Ctx *cx, ColSet columns, const Layout *streamed,
                                  const Layout *held)
{
    Provenances origins = {0};
    COLSET_FOREACH (id, columns) {
        bool is_held = colset_has(held->columns, id);
        vec_push(cx->arena, &origins,
                 (Provenance){is_held, layout_position(is_held ? held : streamed, id),
                              column_type(cx, id)});
    }
    return origins;
}

/* Equal keys must have equal bits, which decimals of different scales do not. */
static void align_key(Ctx *cx, const Expr **a, const Expr **b)
{
    const Type *x = (*a)->type, *y = (*b)->type;
    if (x->storage == y->storage && x->scale == y->scale && x->storage != STORAGE_LIST)
        return;
    const Type *common = type_equal(x, y) ? NULL : type_common_for_comparison(cx, x, y);
    if (common) {
        *a = expr_convert(cx, *a, common);
        *b = expr_convert(cx, *b, common);
    }
}

typedef struct {
    Join *join;
    Collector *collected;
    Arena *memory;
} Building;

static void build_table(void *data, Lane *lane)
{
    const Building *building = data;
    Join *join = building->join;
    Arena *arena = &building->memory[lane->index];
    Types types = building->collected->types;
    join->table.rows = batches_join(arena, building->collected->batches, types);
    join->table.keys = join->table.rows.columns + (types.count - join->table.key_types.count);
    join_table_index(arena, &join->table);
    if (join->held_rows != KEEP_NONE)
        join->held_matches = arena_alloc(arena, join->table.rows.rows);
}

/* Only a side whose unmatched rows vanish may lose rows early. */
static const KeyFilter *filters_for_streamed(Ctx *cx, const Join *join, Exprs keys,
                                             const KeyFilter *inherited)
{
    if (join->held_rows != KEEP_NONE)
        inherited = NULL;
    const Expr *key = keys.count == 1 ? keys.items[0] : NULL;
    while (key && key->kind == EXPR_CAST && type_is_integer(key->type) &&
           type_is_integer(key->args[0]->type) && key->args[0]->type->kind < key->type->kind)
        key = key->args[0];
    if (!join->table.present || !join->table.rows.rows || join->streamed_rows == KEEP_UNMATCHED ||
        key->kind != EXPR_COLUMN)
        return inherited;
    return arena_copy(cx->arena, &(KeyFilter){inherited, key->column, &join->table},
                      sizeof(KeyFilter));
}

static void prepare_keys(Ctx *cx, Join *join, JoinKeys keys, Exprs sides[2])
{
    bool *null_safe = NEW_ARRAY(cx, bool, keys.count);
    for (uint32_t k = 0; k < keys.count; k++) {
        JoinKey key = keys.items[k];
        align_key(cx, &key.left, &key.right);
        vec_push(cx->arena, &sides[0], key.left);
        vec_push(cx->arena, &sides[1], key.right);
        null_safe[k] = key.null_safe;
    }
    join->table.null_safe = null_safe;
    join->table.key_types = types_of(cx, sides[0]);
}

static bool stream(Run *run, Join *join, const Operator *streamed, Demand demand)
{
    size_t held_count = join->table.rows.rows;
    if (!produce(run, streamed, demand))
        return false;
    return !join->held_matches || run_source(run, (held_count + BATCH_ROWS - 1) / BATCH_ROWS,
                                             (double)held_count, push_held_rows, join, &join->base);
}

bool produce_join(Run *run, const Operator *op, Demand demand)
{
    Ctx *cx = run->cx;
    Span span = op->plan->span;
    JoinKind kind = plan_as_join(op->plan)->kind;
    uint32_t side = kind == JOIN_SINGLE ? 1 : op->join.smaller;
    const Operator *held = operator_input(op, side), *streamed = operator_input(op, 1 - side);
    Layout held_layout = layout_of(cx, held->output),
           streamed_layout = layout_of(cx, streamed->output);
    Join *join = NEW(cx, Join);
    *join = (Join){.base = stage_new(run, push_streamed, demand.consumer, span),
                   .pairing = stage_new(run, NULL, NULL, span),
                   .outputs = provenances_of(cx, op->output, &streamed_layout, &held_layout),
                   .emits_pairs = join_outputs_right(kind),
                   .allows_one_match = kind == JOIN_SINGLE,
                   .streamed_rows = rows_kept(kind, 1 - side),
                   .held_rows = rows_kept(kind, side)};
    Exprs keys[2] = {{0}, {0}};
    prepare_keys(cx, join, op->join.keys, keys);
    join->keys = programs_new(run, keys[1 - side], &streamed_layout);
    if (op->join.residual.count) {
        const Expr *residual = expr_and(cx, op->join.residual);
        Layout layout = layout_of(cx, residual->columns);
        join->residual = program_new(run, residual, &layout);
        join->residual_inputs =
            provenances_of(cx, residual->columns, &streamed_layout, &held_layout);
    }

    Exprs values = columns_as_exprs(cx, held->output, span);
    VEC_FOREACH (key, keys[side])
        vec_push(cx->arena, &values, *key);
    Demand held_demand = {.filters = join->streamed_rows == KEEP_UNMATCHED || !join->emits_pairs
                                         ? NULL
                                         : demand.filters};
    Building building = {join, collect_values(run, held, values, held_demand),
                         lane_arenas_new(run)};
    if (!building.collected || !run_alone(run, build_table, &building))
        return false;
    demand.consumer = &join->base;
    demand.filters = filters_for_streamed(cx, join, keys[1 - side], demand.filters);
    bool succeeded = stream(run, join, streamed, demand);
    collector_release(run, building.collected);
    lane_arenas_release(run, building.memory);
    lane_arenas_release(run, join->base.scratch);
    lane_arenas_release(run, join->pairing.scratch);
    return succeeded;
}
