/* MapReduce has no DAG, only a chain of jobs that each map, shuffle once and reduce. So each
 * reducer is a job, with the mappers that feed it; rows that end in a map phase need a map-only
 * job; and a map join after a reducer must wait for the next job's map phase. */
#include "optimizer/physical/planner.h"

static Job *add_job(Ctx *cx, Physical *physical, const char *purpose)
{
    Job *job = NEW(cx, Job);
    job->purpose = purpose;
    vec_push(cx->arena, &physical->jobs, job);
    job->number = physical->jobs.count;
    return job;
}

typedef struct {
    bool has_map_join;
    uint32_t conditional_jobs;
} Survey;

static void survey(Ctx *cx, const Operator *op, const Vertex *vertex, Survey *found)
{
    ctx_check_depth(cx);
    if (op->vertex != vertex)
        return;
    found->has_map_join |= is_map_join(op);
    if (op->kind == OPERATOR_STEP && op->plan->kind == PLAN_JOIN)
        found->conditional_jobs += op->join.conditional_jobs;
    VEC_FOREACH (input, op->inputs)
        survey(cx, *input, vertex, found);
}

static Survey survey_of(Ctx *cx, const Vertex *vertex)
{
    Survey found = {0};
    if (vertex->last)
        survey(cx, vertex->last, vertex, &found);
    return found;
}

typedef struct {
    Ctx *cx;
    Physical *physical;
    VEC(const Edge *) *inputs; /* by vertex number */
} Chain;

static Job *job_ending_in(Chain *chain, Vertex *vertex);

/* Makes the vertex, and whatever streams into it, part of the job's map phase. */
static void map_in(Chain *chain, Vertex *vertex, Job *job)
{
    Ctx *cx = chain->cx;
    ctx_check_depth(cx);
    if (vertex->kind == VERTEX_REDUCER) {
        vec_push(cx->arena, &job->waits_for, job_ending_in(chain, vertex));
        return;
    }
    vertex->job = job;
    VEC_FOREACH (edge, chain->inputs[vertex->number]) {
        Vertex *from = (Vertex *)(*edge)->from;
        bool is_held = (*edge)->kind != EDGE_CONTAINS;
        if (is_held && (from->kind != VERTEX_MAP || survey_of(cx, from).has_map_join))
            vec_push(cx->arena, &job->waits_for, job_ending_in(chain, from));
        else
            map_in(chain, from, job);
    }
}

static Job *job_ending_in(Chain *chain, Vertex *vertex)
{
    Ctx *cx = chain->cx;
    if (vertex->job)
        return vertex->job;
    Job *job = NEW(cx, Job);
    if (vertex->kind != VERTEX_REDUCER)
        map_in(chain, vertex, job);
    vertex->job = job;
    for (uint32_t i = 0; vertex->kind == VERTEX_REDUCER && i < chain->inputs[vertex->number].count;
         i++)
        map_in(chain, (Vertex *)chain->inputs[vertex->number].items[i]->from, job);
    vec_push(cx->arena, &chain->physical->jobs, job);
    job->number = chain->physical->jobs.count;

    Survey found = survey_of(cx, vertex);
    for (uint32_t i = 0; i < found.conditional_jobs; i++)
        add_job(cx, chain->physical,
                "conditional: a map join in place of, or after, the shuffle join")
            ->is_conditional = true;
    bool ends_in_shuffle = vertex->last && vertex->last->kind == OPERATOR_EXCHANGE &&
                           vertex->last->exchange.kind <= EDGE_GATHER;
    if (vertex->kind != VERTEX_REDUCER || !found.has_map_join || ends_in_shuffle)
        return job;
    Job *map_join = add_job(cx, chain->physical, "map-only: the map joins that follow the reducer");
    vec_push(cx->arena, &map_join->waits_for, job);
    return map_join;
}

static void add_merge_jobs(Ctx *cx, Physical *physical, const Operator *root, Job *last)
{
    const Sink *sink = root->sink;
    if (!sink || !merges_small_files(cx, root))
        return;
    FileFormat format =
        sink->table && sink->table->storage ? sink->table->storage->format : FORMAT_TEXT;
    /* Files of these formats are joined block by block, by a task that is no job. */
    for (int i = 0; i < 2 && format != FORMAT_ORC && format != FORMAT_RCFILE; i++) {
        Job *merge = add_job(cx, physical,
                             i ? "conditional: merges only some folders' small files"
                               : "conditional: merges small files");
        merge->is_conditional = true;
        vec_push(cx->arena, &merge->waits_for, last);
    }
}

void chain_jobs(Ctx *cx, Physical *physical)
{
    Chain chain = {cx, physical,
                   arena_alloc(cx->arena, (physical->vertices.count + 1) * sizeof *chain.inputs)};
    VEC_FOREACH (edge, physical->edges)
        vec_push(cx->arena, &chain.inputs[edge->to->number], edge);
    Job *last = NULL;
    VEC_FOREACH (vertex, physical->vertices) {
        if ((*vertex)->next || (*vertex)->job)
            continue;
        /* A branch of a multi-insert that needs no shuffle runs in another branch's mappers. */
        if (last && (*vertex)->kind == VERTEX_MAP && physical->statement->sinks.count > 1) {
            map_in(&chain, *vertex, last);
            continue;
        }
        last = job_ending_in(&chain, *vertex);
        if ((*vertex)->last)
            add_merge_jobs(cx, physical, (*vertex)->last, last);
    }
}
