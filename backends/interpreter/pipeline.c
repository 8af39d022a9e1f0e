/* Lanes, their memory, and the running of sources. */
#include "backends/interpreter/pipeline.h"

#include <stdio.h>

#include "ast/base/workers.h"
#include "backends/interpreter/meter.h"

/* Below this, starting a thread costs more than it saves. */
enum { ROWS_WORTH_A_LANE = 16384, ROWS_BETWEEN_DRAINS = 65536 };

bool run_fail(Run *run, Span span, const char *format, ...)
{
    if (atomic_exchange(&run->failed, true))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->error, sizeof run->error, format, arguments);
    va_end(arguments);
    run->error_span = span;
    return false;
}

bool run_abandon(Run *run)
{
    run->failed = true;
    return false;
}

bool lane_is_fine(Lane *lane, Span span)
{
    Run *run = lane->run;
    if (lane->eval.error)
        return run_fail(run, span, "%s", lane->eval.error);
    if (run->how->cancelled && *run->how->cancelled)
        return run_fail(run, (Span){0}, "the statement was cancelled");
    return !atomic_load_explicit(&run->failed, memory_order_relaxed);
}

static void release_arena(void *arena)
{
    arena_release(arena);
}

Arena *lane_arenas_new(Run *run)
{
    Arena *arenas = NEW_ARRAY(run->cx, Arena, run->lane_count);
    for (unsigned i = 0; i < run->lane_count; i++) {
        arena_init(&arenas[i], &run->lanes[i].guard);
        arenas[i].budget = run->budget;
        arena_defer(run->cx->arena, release_arena, &arenas[i]);
    }
    return arenas;
}

void lane_arenas_release(Run *run, Arena *arenas)
{
    for (unsigned i = 0; i < run->lane_count; i++)
        arena_release(&arenas[i]);
}

Layout layout_of(Ctx *cx, ColSet columns)
{
    Layout layout = {.columns = columns};
    COLSET_FOREACH (id, columns) {
        column_map_put(cx, &layout.positions, id,
                       arena_copy(cx->arena, &layout.types.count, sizeof(uint32_t)));
        vec_push(cx->arena, &layout.types, column_type(cx, id));
    }
    return layout;
}

uint32_t layout_position(const Layout *layout, ColumnId id)
{
    return *(const uint32_t *)column_map_get(&layout->positions, id);
}

Stage stage_new(Run *run, bool (*push)(Stage *stage, Lane *lane, const Batch *batch), Stage *next,
                Span span)
{
    return (Stage){.push = push, .next = next, .span = span, .scratch = lane_arenas_new(run)};
}

Arena *stage_begin_batch(Stage *stage, Lane *lane)
{
    Arena *scratch = &stage->scratch[lane->index];
    guard_check_depth(&lane->guard);
    arena_reset(scratch);
    return lane->eval.arena = scratch;
}

typedef struct {
    Lane *lane;
    void (*work)(void *data, Lane *lane);
    void *data;
} LaneWork;

static void start_work(void *data)
{
    const LaneWork *work = data;
    work->work(work->data, work->lane);
}

static void run_on_lane(Lane *lane, void (*work)(void *data, Lane *lane), void *data)
{
    Run *run = lane->run;
    GuardResult result = guard_run(&lane->guard, start_work, &(LaneWork){lane, work, data});
    if (result == GUARD_TOO_DEEP)
        run_fail(run, (Span){0}, "the statement is nested too deeply to run");
    else if (result == GUARD_OUT_OF_MEMORY)
        run_fail(run, (Span){0},
                 "the statement needs more than %zu MB of memory; see --memory-limit",
                 run->budget->limit >> 20);
}

bool run_alone(Run *run, void (*work)(void *data, Lane *lane), void *data)
{
    if (!run->failed)
        run_on_lane(&run->lanes[0], work, data);
    return lane_is_fine(&run->lanes[0], (Span){0});
}

/* Some consecutive parts of a source. */
typedef struct {
    Run *run;
    size_t first, count;
    unsigned lanes;
    PartPusher *push;
    void *data;
    Stage *consumer;
    atomic_bool is_satisfied;
} Wave;

static void push_share(void *data, Lane *lane)
{
    Wave *wave = data;
    if (lane->index && wave->run->meter)
        meter_start(lane);
    size_t end = wave->first + wave->count * (lane->index + 1) / wave->lanes;
    for (size_t part = wave->first + wave->count * lane->index / wave->lanes; part < end; part++) {
        if (!lane_is_fine(lane, (Span){0}) || !wave->push(wave->data, lane, part, wave->consumer)) {
            wave->is_satisfied = true;
            return;
        }
    }
}

static void run_share(void *data, size_t index, unsigned worker)
{
    (void)worker;
    run_on_lane(&((Wave *)data)->run->lanes[index], push_share, data);
}

static Stage *last_stage(Stage *stage)
{
    while (stage->next)
        stage = stage->next;
    return stage;
}

bool run_source(Run *run, size_t part_count, double rows, PartPusher *push, void *data,
                Stage *consumer)
{
    Stage *last = last_stage(consumer);
    Wave wave = {.run = run, .push = push, .data = data, .consumer = consumer};
    unsigned lanes = rows < ROWS_WORTH_A_LANE ? 1 : run->lane_count;
    size_t most =
        last->drains_often
            ? lanes * (1 + (size_t)(ROWS_BETWEEN_DRAINS * (double)part_count / (rows + 1)))
            : part_count;
    for (; wave.first < part_count && !wave.is_satisfied && !run->failed;
         wave.first += wave.count) {
        wave.count = part_count - wave.first < most ? part_count - wave.first : most;
        wave.lanes = wave.count < lanes ? (unsigned)wave.count : lanes;
        workers_run(wave.lanes, wave.lanes, run_share, &wave);
        if (!run->failed && last->drain && !last->drain(last, run))
            break;
    }
    return !run->failed;
}

typedef struct {
    Replay rows;
    Stage own;
} Replaying;

static bool push_replayed(void *data, Lane *lane, size_t part, Stage *consumer)
{
    Replaying *replaying = data;
    const Replay *rows = &replaying->rows;
    Arena *scratch = stage_begin_batch(&replaying->own, lane);
    size_t first = part * BATCH_ROWS,
           count = rows->count - first < BATCH_ROWS ? rows->count - first : BATCH_ROWS;
    Batch batch = rows->order ? batch_gather(scratch, &rows->rows, rows->types,
                                             (Selection){rows->order + first, count})
                              : batch_slice(scratch, &rows->rows, rows->types, first, count);
    lane->reducer = rows->reducer;
    return consumer->push(consumer, lane, &batch);
}

bool replay(Run *run, Replay rows, Stage *consumer)
{
    Replaying replaying = {rows, stage_new(run, NULL, NULL, (Span){0})};
    bool succeeded =
        run_source(run, (rows.count + BATCH_ROWS - 1) / BATCH_ROWS,
                   rows.on_one_lane ? 0 : (double)rows.count, push_replayed, &replaying, consumer);
    lane_arenas_release(run, replaying.own.scratch);
    return succeeded;
}

static bool collect(Stage *stage, Lane *lane, const Batch *batch)
{
    Collector *collector = (Collector *)stage;
    struct CollectorLane *own = &collector->lanes[lane->index];
    Arena *memory = &collector->memory[lane->index];
    vec_push(memory, &own->batches, batch_keep(memory, batch, collector->types));
    own->rows += batch->rows;
    return !collector->most_rows || collector->rows + own->rows < collector->most_rows;
}

static bool gather_lanes(Stage *stage, Run *run)
{
    Collector *collector = (Collector *)stage;
    for (struct CollectorLane *own = collector->lanes; own < collector->lanes + run->lane_count;
         own++) {
        VEC_FOREACH (batch, own->batches)
            vec_push(run->cx->arena, &collector->batches, *batch);
        collector->rows += own->rows;
        *own = (struct CollectorLane){0};
    }
    return true;
}

Collector *collector_new(Run *run, Types types, Span span)
{
    Collector *collector = NEW(run->cx, Collector);
    collector->base = (Stage){.push = collect, .drain = gather_lanes, .span = span};
    collector->types = types;
    collector->memory = lane_arenas_new(run);
    collector->lanes = NEW_ARRAY(run->cx, struct CollectorLane, run->lane_count);
    return collector;
}

void collector_release(Run *run, Collector *collector)
{
    lane_arenas_release(run, collector->memory);
    collector->batches.count = 0;
    collector->rows = 0;
}
