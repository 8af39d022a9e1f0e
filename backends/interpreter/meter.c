/* Each lane has a stopwatch, read whenever rows pass from one operator to the next. An operator's
 * time is thus its own, without its inputs' or its consumer's, and is summed over the lanes. */
#include "backends/interpreter/meter.h"

#include <time.h>

typedef struct Meter {
    Stage base;
    struct Meter *consumer;
    _Atomic uint64_t rows, nanoseconds;
    atomic_bool was_stopped;
} Meter;

static void charge(Meter *meter, Lane *lane)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    uint64_t now = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
    if (meter)
        meter->nanoseconds += now - lane->last_reading;
    lane->last_reading = now;
}

void meter_start(Lane *lane)
{
    charge(NULL, lane);
}

static bool count_rows(Stage *stage, Lane *lane, const Batch *batch)
{
    Meter *meter = (Meter *)stage;
    meter->rows += batch->rows;
    charge(meter, lane);
    bool wants_more = stage->next->push(stage->next, lane, batch);
    charge(meter->consumer, lane);
    if (!wants_more)
        meter->was_stopped = true;
    return wants_more;
}

bool produce_metered(Run *run, const Operator *op, Demand demand, Producer *producer)
{
    Meter meter = {{.push = count_rows, .next = demand.consumer}, run->meter, 0, 0, false};
    /* Hive's scans would not drop these rows, and the estimates are of Hive's. */
    demand.filters = NULL;
    demand.predicate = NULL;
    demand.consumer = &meter.base;
    charge(run->meter, run->lanes);
    run->meter = &meter;
    bool succeeded = producer(run, op, demand);
    charge(&meter, run->lanes);
    run->meter = meter.consumer;
    ((Operator *)op)->actual =
        (Actual){true, !meter.was_stopped, (double)meter.rows, (double)meter.nanoseconds / 1e6};
    return succeeded;
}
