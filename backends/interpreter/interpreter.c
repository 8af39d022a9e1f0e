/* Runs the sinks of a physical plan one after another, the shared plans first. */
#include <time.h>
#include <unistd.h>

#include "analyzer/catalog/catalog.h"
#include "analyzer/catalog/settings.h"
#include "ast/base/workers.h"
#include "backends/interpreter/meter.h"

bool produce(Run *run, const Operator *op, Demand demand)
{
    static Producer *const PRODUCERS[] = {
        [PLAN_SCAN] = produce_scan,           [PLAN_VALUES] = produce_values,
        [PLAN_REFERENCE] = produce_reference, [PLAN_FILTER] = produce_filter,
        [PLAN_PROJECT] = produce_project,     [PLAN_JOIN] = produce_join,
        [PLAN_AGGREGATE] = produce_aggregate, [PLAN_WINDOW] = produce_window,
        [PLAN_SORT] = produce_sort,           [PLAN_LIMIT] = produce_limit,
        [PLAN_SET_OPERATION] = produce_union, [PLAN_GENERATE] = produce_generate,
        [PLAN_TRANSFORM] = produce_transform,
    };
    ctx_check_depth(run->cx);
    Producer *producer = PRODUCERS[op->plan->kind];
    return !run->failed &&
           (run->how->analyzed ? produce_metered(run, op, demand, producer)
                               : producer(run, op, demand)) &&
           !run->failed;
}

/* Keeps the lanes' batches until the session's thread can hand them over. */
typedef struct {
    Collector collector;
    bool (*gather)(Stage *stage, Run *run);
    uint32_t sink;
} Outlet;

static bool emit_batches(Stage *stage, Run *run)
{
    Outlet *outlet = (Outlet *)stage;
    outlet->gather(stage, run);
    VEC_FOREACH (batch, outlet->collector.batches)
        if (!run->how->emit(run->how->data, outlet->sink, run->lanes[0].reducer, batch))
            return run_abandon(run);
    collector_release(run, &outlet->collector);
    return true;
}

static bool run_sink(Run *run, const Operator *root, uint32_t index)
{
    Ctx *cx = run->cx;
    const Sink *sink = root->sink;
    Exprs columns = {0};
    VEC_FOREACH (column, sink->columns)
        vec_push(cx->arena, &columns, expr_column(cx, column->id, column->span));
    Outlet outlet = {*collector_new(run, types_of(cx, columns), sink->span), NULL, index};
    outlet.gather = outlet.collector.base.drain;
    outlet.collector.base.drain = emit_batches;
    outlet.collector.base.drains_often = true;
    const Operator *input = operator_input(root, 0);
    Stage *consumer =
        compute_stage(run, input->output, columns, &outlet.collector.base, sink->span);
    return produce(run, input, (Demand){.consumer = consumer, .observes_order = true});
}

static bool run_shared(Run *run, const Operator *root)
{
    const Operator *input = operator_input(root, 0);
    SharedRows *shared = NEW(run->cx, SharedRows);
    shared->columns = input->output;
    shared->collector =
        collect_values(run, input, columns_as_exprs(run->cx, input->output, root->shared->span),
                       (Demand){.observes_order = true});
    column_map_put(run->cx, &run->shared, root->shared->index + 1, shared);
    return shared->collector;
}

static Eval session_eval(Ctx *cx)
{
    Eval eval;
    struct timespec now;
    eval_init(&eval, cx);
    clock_gettime(CLOCK_REALTIME, &now);
    /* Hive's clock has milliseconds. */
    if (!eval.now)
        eval.now = ((Int128)now.tv_sec * 1000 + now.tv_nsec / 1000000) * 1000000;
    eval.random = (uint64_t)now.tv_nsec * 0x9E3779B97F4A7C15U ^ (uint64_t)now.tv_sec;
    eval.database = name_str(cx->catalog->current_database);
    Str user = variable_value(cx, STR("system:user.name"));
    eval.user = user.data ? user : STR("hive");
    return eval;
}

static void open_lanes(Run *run)
{
    Ctx *cx = run->cx;
    const Interpretation *how = run->how;
    run->budget = NEW(cx, MemoryBudget);
    run->budget->limit =
        how->memory_limit ? how->memory_limit
                          : (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE) / 4 * 3;
    run->lane_count = how->threads ? how->threads : workers_available();
    run->lanes = NEW_ARRAY(cx, Lane, run->lane_count);
    Arena *states = lane_arenas_new(run);
    Eval eval = session_eval(cx);
    for (unsigned i = 0; i < run->lane_count; i++) {
        Lane *lane = &run->lanes[i];
        *lane = (Lane){.run = run, .index = i, .eval = eval};
        lane->eval.arena = lane->eval.state_arena = &states[i];
        lane->eval.random += i * 0xD6E8FEB86659FD93U;
    }
}

bool interpret_statement(Ctx *cx, const Statement *bound, Interpretation *how)
{
    const Optimized *optimized =
        how->analyzed
            ? how->analyzed
            : optimize_statement(
                  cx, bound,
                  (OptimizerOptions){.profile = how->no_rewrites ? PROFILE_MINIMAL : PROFILE_BEST});
    if (!optimized)
        return false;
    Run run = {.cx = cx, .how = how};
    open_lanes(&run);
    uint32_t sink = 0;
    VEC_FOREACH (root, optimized->physical->roots)
        if (!((*root)->shared ? run_shared(&run, *root) : run_sink(&run, *root, sink++)))
            break;
    for (unsigned i = 0; i < run.lane_count; i++)
        how->join_rows += run.lanes[i].join_rows;
    if (how->analyzed)
        ((Physical *)optimized->physical)->has_run = !run.failed;
    if (run.error[0])
        diag_report(cx, DIAG_RUN_FAILED, run.error_span.source ? run.error_span : bound->span, "%s",
                    run.error);
    return !run.failed;
}
