/* How operators run. A source pushes batches through a chain of stages, on several lanes at once.
 * Each lane takes a contiguous share of the source, so that joining the lanes' results in order
 * gives the rows as one thread would. */
#pragma once

#include <stdatomic.h>

#include "analyzer/functions/eval.h"
#include "backends/interpreter/interpreter.h"
#include "backends/interpreter/vectors.h"
#include "optimizer/physical/physical.h"

typedef struct Run Run;

/* One thread's part of a run. Only code that runs on the lane may allocate from its arenas. */
typedef struct Lane {
    Run *run;
    unsigned index;
    Guard guard;
    Eval eval;
    uint32_t reducer; /* whose rows are flowing */
    uint64_t join_rows;
    uint64_t last_reading; /* of its stopwatch; see meter.c */
} Lane;

struct Run {
    Ctx *cx; /* for the session's thread only */
    Interpretation *how;
    Lane *lanes;
    unsigned lane_count;
    MemoryBudget *budget;
    ColumnMap shared; /* SharedRows for each SharedPlan.index, plus one */

    struct Meter *meter; /* of the operator that is being produced */

    atomic_bool failed;
    char error[512]; /* empty if the failure has been reported */
    Span error_span;
};

/* Stops every lane. The first failure wins. Returns false. Safe on any thread. */
bool run_fail(Run *run, Span span, const char *format, ...) PRINTF_LIKE(3, 4);
/* The same for a failure that has been reported already. */
bool run_abandon(Run *run);
/* False, after run_fail, if a function has failed on the lane or the run is stopping. */
bool lane_is_fine(Lane *lane, Span span);

/* An arena for each lane, released with the statement or by lane_arenas_release. */
Arena *lane_arenas_new(Run *run);
void lane_arenas_release(Run *run, Arena *arenas);

/* The columns of an operator's batches, in the order of their ids. */
typedef struct Layout {
    ColSet columns;
    Types types;
    ColumnMap positions;
} Layout;

Layout layout_of(Ctx *cx, ColSet columns);
uint32_t layout_position(const Layout *layout, ColumnId id);

typedef struct Stage Stage;
struct Stage {
    /* The batch lasts only for the call, and has at least one row. False: send no more. */
    bool (*push)(Stage *stage, Lane *lane, const Batch *batch);
    /* For the last stage. If given, it is called on the session's thread when a source has ended,
     * and with `drains_often`, also at pauses on the way. */
    bool (*drain)(Stage *stage, Run *run);
    bool drains_often;
    Stage *next;
    Span span;
    Arena *scratch; /* for each lane */
};

Stage stage_new(Run *run, bool (*push)(Stage *stage, Lane *lane, const Batch *batch), Stage *next,
                Span span);
/* Empties the lane's scratch arena, and makes it the one that functions put their results in. */
Arena *stage_begin_batch(Stage *stage, Lane *lane);

static inline bool stage_pass(Stage *stage, Lane *lane, const Batch *batch)
{
    return lane_is_fine(lane, stage->span) &&
           (!batch->rows || stage->next->push(stage->next, lane, batch));
}

/* Pushes part number `part`. False stops the lane. */
typedef bool PartPusher(void *data, Lane *lane, size_t part, Stage *consumer);

/* Runs a pipeline to its end. `rows` is about how many the source has. False after a failure. */
bool run_source(Run *run, size_t part_count, double rows, PartPusher *push, void *data,
                Stage *consumer);
/* Calls work on the first lane, for a step that is not parallel. False after a failure. */
bool run_alone(Run *run, void (*work)(void *data, Lane *lane), void *data);

/* Pushes the rows of a long batch, in the order given if there is one. */
typedef struct Replay {
    Batch rows;
    Types types;
    const uint32_t *order;
    size_t count;
    uint32_t reducer;
    bool on_one_lane;
} Replay;
bool replay(Run *run, Replay rows, Stage *consumer);

/* A stage that keeps what it is given. */
typedef struct Collector {
    Stage base;
    Types types;
    Arena *memory;
    struct CollectorLane {
        Batches batches;
        size_t rows;
    } * lanes;
    Batches batches; /* those of finished pipelines, in order */
    size_t rows;
    size_t most_rows; /* it stops the source once it has that many; or zero */
} Collector;

Collector *collector_new(Run *run, Types types, Span span);
void collector_release(Run *run, Collector *collector);
