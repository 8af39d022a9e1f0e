/* Plans the stages of a whole statement. */
#include <math.h>

#include "optimizer/physical/planner.h"

static void add_root(Planner *planner, Operator *input, const Sink *sink, const SharedPlan *shared)
{
    Ctx *cx = planner->cx;
    Operator *root = NEW(cx, Operator);
    *root = (Operator){.kind = OPERATOR_SINK,
                       .sink = sink,
                       .shared = shared,
                       .output = input->output,
                       .rows = input->rows,
                       .bytes = input->bytes,
                       .cost = sink && sink->kind == SINK_RESULT ? 0 : 2 * input->bytes,
                       .assumed = input->assumed};
    vec_push(cx->arena, &root->inputs, input);
    vec_push(cx->arena, &planner->physical->roots, root);
}

static void sum_costs(Ctx *cx, Physical *physical, const Operator *op)
{
    ctx_check_depth(cx);
    physical->cost += op->cost;
    if (!physical->costliest || op->cost > physical->costliest->cost)
        physical->costliest = op;
    for (uint32_t i = 0; !op->same_input_as && i < op->inputs.count; i++)
        sum_costs(cx, physical, op->inputs.items[i]);
}

typedef struct {
    Ctx *cx;
    ColSetBuilder *wanted; /* by SharedPlan.index */
} Wants;

static WalkAction note_wanted(void *data, const Plan *plan)
{
    const Wants *wants = data;
    const PlanReference *reference = plan_as_reference(plan);
    for (uint32_t i = 0; reference && i < reference->sources.count; i++)
        colset_add_all(wants->cx->arena, &wants->wanted[reference->shared->index],
                       colset_of(reference->sources.items[i]));
    return WALK_CONTINUE;
}

static void plan_shared(Planner *planner, const Statement *statement)
{
    Ctx *cx = planner->cx;
    uint32_t limit = 0;
    VEC_FOREACH (shared, statement->shared)
        limit = (*shared)->index >= limit ? (*shared)->index + 1 : limit;
    Wants wants = {cx, NEW_ARRAY(cx, ColSetBuilder, limit)};
    if (limit)
        statement_walk(cx, statement, note_wanted, &wants);
    VEC_FOREACH (shared, statement->shared)
        add_root(planner,
                 lower(planner, (*shared)->plan, colset_finish(&wants.wanted[(*shared)->index])),
                 NULL, *shared);
}

Engine engine_of(const Ctx *cx)
{
    if (setting_is(cx, SETTING_HIVE_EXECUTION_ENGINE, "mr"))
        return ENGINE_MR;
    return setting_is(cx, SETTING_HIVE_EXECUTION_ENGINE, "spark") ? ENGINE_SPARK : ENGINE_TEZ;
}

typedef struct {
    Ctx *cx;
    double bytes, files;
} Input;

static WalkAction add_input(void *data, const Plan *plan)
{
    Input *input = data;
    const PlanScan *scan = plan_as_scan(plan);
    if (scan) {
        input->bytes += estimate_scan_bytes(input->cx, scan);
        input->files += scan->partitions               ? scan->partitions->known.count
                        : scan->table->stats.files > 0 ? (double)scan->table->stats.files
                                                       : 1;
    }
    return WALK_CONTINUE;
}

static void note_how_jobs_run(Ctx *cx, Physical *physical)
{
    Input input = {.cx = cx};
    statement_walk(cx, physical->statement, add_input, &input);
    bool is_small =
        input.bytes <= (double)setting_int(cx, SETTING_HIVE_EXEC_MODE_LOCAL_AUTO_INPUTBYTES_MAX) &&
        input.files <= (double)setting_int(cx, SETTING_HIVE_EXEC_MODE_LOCAL_AUTO_INPUT_FILES_MAX) &&
        setting_int(cx, SETTING_MAPREDUCE_JOB_REDUCES) <= 1;
    if (setting_bool(cx, SETTING_HIVE_EXEC_MODE_LOCAL_AUTO))
        vec_push(cx->arena, &physical->notes,
                 is_small ? STR("local mode: the input is small, so the jobs run on the client")
                          : STR("not in local mode: there is more input than "
                                "hive.exec.mode.local.auto.* allows, or several reducers"));
    else if (is_small)
        vec_push(
            cx->arena, &physical->notes,
            STR("the input is small enough for local mode; SET hive.exec.mode.local.auto=true"));
    uint32_t first_jobs = 0;
    VEC_FOREACH (job, physical->jobs)
        first_jobs += !(*job)->waits_for.count && !(*job)->is_conditional;
    if (first_jobs > 1)
        vec_push(
            cx->arena, &physical->notes,
            str_format(
                cx->arena,
                setting_bool(cx, SETTING_HIVE_EXEC_PARALLEL)
                    ? "%u jobs wait for no other, and run in parallel"
                    : "%u jobs wait for no other, but run in turn; SET hive.exec.parallel=true",
                first_jobs));
}

const Physical *plan_stages(Ctx *cx, const Statement *statement, Profile profile)
{
    Physical *physical = NEW(cx, Physical);
    Planner planner = {.cx = cx,
                       .predicts_hive = profile == PROFILE_HIVE,
                       .engine = engine_of(cx),
                       .physical = physical};
    physical->engine = planner.engine;
    physical->statement = statement;
    physical->is_fetch_only = is_fetch_only(cx, statement);
    plan_shared(&planner, statement);
    VEC_FOREACH (sink, statement->sinks)
        add_root(&planner, lower_sink(&planner, sink), sink, NULL);
    if (planner.predicts_hive && planner.engine == ENGINE_TEZ &&
        setting_bool(cx, SETTING_HIVE_OPTIMIZE_SHARED_WORK))
        find_shared_work(cx, physical);
    VEC_FOREACH (root, physical->roots)
        sum_costs(cx, physical, *root);
    if (physical->is_fetch_only)
        return physical;
    assign_vertices(&planner);
    VEC_FOREACH (root, physical->roots)
        note_files_written(cx, *root);
    if (planner.engine == ENGINE_MR) {
        chain_jobs(cx, physical);
        note_how_jobs_run(cx, physical);
    }
    return physical;
}

const Operator *operator_input(const Operator *op, uint32_t index)
{
    const Operator *input = op->inputs.items[index];
    while (input->kind == OPERATOR_EXCHANGE || input->phase == PHASE_PARTIAL)
        input = input->inputs.items[0];
    return input;
}

double operator_misestimate(const Operator *op)
{
    enum { FAR_OFF = 10, FEW_ROWS = 100 };
    double actual = fmax(1, op->actual.rows), expected = fmax(1, op->rows);
    if (!op->actual.is_whole || fmax(actual, expected) < FEW_ROWS)
        return 0;
    return actual >= FAR_OFF * expected   ? actual / expected
           : expected >= FAR_OFF * actual ? -expected / actual
                                          : 0;
}
