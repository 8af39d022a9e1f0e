/* Frames, and aggregates over them. A frame that only grows adds each row once. One that slides is
 * put together from a tree of partial states, so that its width costs only a logarithm. */
#include "backends/interpreter/window_frames.h"

#include <math.h>

#include "ast/base/bisect.h"
#include "backends/interpreter/group_table.h"

enum { LEAF_ROWS = 32 };

/* How far row `to` lies after row `from` by the ORDER BY key: in days for dates and seconds for
 * timestamps. Values without a distance are infinitely far apart unless they are peers. */
static long double distance(const WindowPartition *partition, size_t from, size_t to)
{
    if (partition->peer_starts[from] == partition->peer_starts[to])
        return 0;
    const Type *type = partition->key->value->type;
    const Vector *values = partition->key_values;
    long double gap;
    if (vector_is_null(values, from) || vector_is_null(values, to) ||
        type->storage >= STORAGE_STRING || type->kind == TYPE_BOOLEAN)
        return to > from ? INFINITY : -INFINITY;
    if (type->storage == STORAGE_INTEGER)
        gap = (long double)values->integers[to] - (long double)values->integers[from];
    else if (type->storage == STORAGE_REAL)
        gap = values->reals[to] - values->reals[from];
    else
        gap = (long double)(values->wides[to] - values->wides[from]) /
              (type->kind == TYPE_DECIMAL ? powl(10, type->scale) : 1e9L);
    if (type->kind == TYPE_DECIMAL) /* Hive drops the fraction */
        gap = truncl(gap);
    return partition->key->descending ? -gap : gap;
}

/* The first row whose distance is at least a negative offset, or more than a positive one, at
 * either end of a frame. So in Hive, a frame that lies wholly on one side lacks its nearer edge. */
static size_t search_offset(const WindowPartition *partition, size_t row, int64_t offset)
{
    return BISECT(other, partition->first, partition->end,
                  offset > 0 ? distance(partition, row, other) <= (long double)offset
                             : distance(partition, row, other) < (long double)offset);
}

/* From a row whose key is NULL, Hive goes by where it presumes the NULLs to be. */
static size_t offset_from_null(const WindowPartition *partition, size_t row, int64_t offset,
                               bool is_end)
{
    if (!partition->presumes_nulls_last && !partition->key->descending)
        return offset < 0 ? partition->first : partition->peer_ends[row];
    return offset < 0 && !is_end ? partition->peer_starts[row] : partition->end;
}

static size_t bound_row(const WindowPartition *partition, bool range, int64_t offset, size_t row,
                        bool is_end)
{
    if (offset == FRAME_UNBOUNDED || offset == -FRAME_UNBOUNDED)
        return offset < 0 ? partition->first : partition->end;
    if (range && !offset)
        return is_end ? partition->peer_ends[row] : partition->peer_starts[row];
    if (range && partition->key && vector_is_null(partition->key_values, row))
        return offset_from_null(partition, row, offset, is_end);
    if (range)
        return search_offset(partition, row, offset);
    int64_t at = (int64_t)row + offset + is_end;
    return at < (int64_t)partition->first ? partition->first
           : at > (int64_t)partition->end ? partition->end
                                          : (size_t)at;
}

RowRange frame_rows(const WindowPartition *partition, WindowFrame frame, size_t row)
{
    size_t first = bound_row(partition, frame.range, frame.start, row, false),
           end = bound_row(partition, frame.range, frame.end, row, true);
    return (RowRange){first, end < first ? first : end};
}

typedef struct {
    const WindowWork *work;
    const Aggregate *aggregate;
    size_t state_size;
    Types types;
    Vector *args;    /* room for a slice of them */
    char **states;   /* room for a batch */
    GroupTable seen; /* for DISTINCT */
    char *tree;      /* node n covers 2n and 2n + 1; the leaves start at `leaves` */
    size_t leaves;
    Eval eval; /* these two put all that the current frame needs into its arena */
    CallSite site;
} Folder;

/* Forgets the frame before, and gives an empty state. */
static char *begin_frame(Folder *folder)
{
    const WindowWork *work = folder->work;
    arena_reset(work->frame);
    folder->eval = *work->site->eval;
    folder->eval.arena = folder->eval.state_arena = work->frame;
    folder->site = (CallSite){&folder->eval, work->site->call, NULL};
    folder->seen = (GroupTable){.arena = work->frame, .types = folder->types};
    return arena_alloc(work->frame, folder->state_size);
}

static void add_rows(Folder *folder, CallSite *site, char *state, size_t first, size_t end)
{
    const WindowWork *work = folder->work;
    bool is_distinct = work->call->function.distinct;
    for (size_t count; first < end; first += count) {
        count = is_distinct ? 1 : end - first < BATCH_ROWS ? end - first : BATCH_ROWS;
        for (uint32_t i = 0; i < folder->types.count; i++)
            folder->args[i] = vector_slice(work->args[i], folder->types.items[i]->storage, first);
        uint32_t known = folder->seen.count;
        if (is_distinct && *group_table_add(&folder->seen, work->frame, folder->args, 1) < known)
            continue;
        for (size_t i = 0; i < count; i++)
            folder->states[i] = state;
        folder->aggregate->update(site, folder->args, count, folder->states, 0);
    }
}

static void build_tree(Folder *folder, const WindowPartition *partition)
{
    size_t size = folder->state_size;
    for (folder->leaves = 1; folder->leaves * LEAF_ROWS < partition->end - partition->first;)
        folder->leaves *= 2;
    folder->tree = arena_alloc(folder->work->scratch, 2 * folder->leaves * size);
    for (size_t leaf = 0, first = partition->first; first + LEAF_ROWS <= partition->end;
         leaf++, first += LEAF_ROWS)
        add_rows(folder, folder->work->site, folder->tree + (folder->leaves + leaf) * size, first,
                 first + LEAF_ROWS);
    for (size_t node = folder->leaves - 1; node > 0; node--)
        for (size_t child = 2 * node; child <= 2 * node + 1; child++)
            folder->aggregate->merge(folder->work->site, folder->tree + node * size,
                                     folder->tree + child * size);
}

/* Adds the whole leaves [first, end), in their order. */
static void add_leaves(Folder *folder, char *state, size_t first, size_t end)
{
    while (first < end) {
        size_t node = folder->leaves + first, width = 1;
        for (; node % 2 == 0 && first + 2 * width <= end; width *= 2)
            node /= 2;
        folder->aggregate->merge(&folder->site, state, folder->tree + node * folder->state_size);
        first += width;
    }
}

static void add_range(Folder *folder, const WindowPartition *partition, char *state, RowRange range)
{
    bool is_flat = folder->work->call->function.call->type->storage != STORAGE_LIST &&
                   !folder->work->call->function.distinct;
    if (range.end - range.first < 4 * (size_t)LEAF_ROWS || !is_flat) {
        add_rows(folder, &folder->site, state, range.first, range.end);
        return;
    }
    if (!folder->tree)
        build_tree(folder, partition);
    size_t first_leaf = (range.first - partition->first + LEAF_ROWS - 1) / LEAF_ROWS,
           end_leaf = (range.end - partition->first) / LEAF_ROWS;
    add_rows(folder, &folder->site, state, range.first, partition->first + first_leaf * LEAF_ROWS);
    add_leaves(folder, state, first_leaf, end_leaf);
    add_rows(folder, &folder->site, state, partition->first + end_leaf * LEAF_ROWS, range.end);
}

void window_aggregate(const WindowWork *work, const WindowPartition *partition)
{
    const Expr *call = work->call->function.call;
    size_t rows = partition->end - partition->first;
    arena_reset(work->scratch);
    work->site->eval->arena = work->scratch;
    Folder folder = {.work = work,
                     .aggregate = call->call->aggregate,
                     .args = ARENA_ARRAY(work->scratch, Vector, call->arg_count),
                     .states = arena_alloc_raw(
                         work->scratch, (rows < BATCH_ROWS ? rows : BATCH_ROWS) * sizeof(char *))};
    folder.state_size =
        (folder.aggregate->state_size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    for (uint32_t i = 0; i < call->arg_count; i++)
        vec_push(work->scratch, &folder.types, call->args[i]->type);

    char *state = NULL;
    RowRange held = {0};
    Value value = NULL_VALUE;
    for (size_t row = partition->first;
         row < partition->end && lane_is_fine(work->lane, call->span); row++) {
        RowRange range = frame_rows(partition, work->call->frame, row);
        bool grows = state && range.first == held.first && range.end >= held.end;
        if (!grows) {
            state = begin_frame(&folder);
            add_range(&folder, partition, state, range);
        } else {
            add_rows(&folder, &folder.site, state, held.end, range.end);
        }
        if (!grows || range.end > held.end)
            value =
                value_copy(work->arena, call->type, folder.aggregate->finish(&folder.site, state));
        if (folder.eval.error)
            eval_fail(work->site->eval, "%s", folder.eval.error);
        held = range;
        window_set(work, row, value);
    }
}
