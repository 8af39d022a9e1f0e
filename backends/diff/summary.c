/* Reduces a statement's physical plan to the facts that a reviewer cares about. Numbers are rounded
 * as `explain` rounds them, so a change too small to see is none. */
#include <ctype.h>

#include "backends/diff/diff.h"
#include "backends/explain/view.h"
#include "optimizer/cost/estimate.h"

typedef struct Summarizer {
    const RepoFile *file;
    Arena *arena;
    PlanSummaries summaries;
    unsigned failures;

    Ctx *cx;
    PlanSummary summary;
    Map occurrences;
    unsigned shuffles;
    double shuffled_bytes;
} Summarizer;

/* A table may be scanned twice, and a column's name may repeat. */
static void add_fact(Summarizer *s, Str key, Str subject, Str value)
{
    unsigned occurrence = ++*MAP_ENSURE(s->cx->arena, &s->occurrences, key, unsigned);
    vec_push(s->arena, &s->summary.facts,
             (PlanFact){str_format(s->arena, "%.*s %u", STR_ARG(key), occurrence),
                        str_copy(s->arena, subject), str_copy(s->arena, value)});
}

static void add_scan(Summarizer *s, const PlanScan *scan, const ViewNode *node)
{
    const Operator *op = node->op;
    Buf value = buf_new(s->cx->arena);
    buf_format(&value, "%.*s%s", STR_ARG(node->note), node->note.length ? ", " : "");
    /* The values of partition columns are not in the files. */
    ColSet read = colset_minus(s->cx->arena, op->output, scan_partition_columns(s->cx, scan));
    print_bytes(&value, op->rows * estimate_width(s->cx, read));
    Str subject = str_format(s->cx->arena, "scan %s", scan->table->full_name.text);
    add_fact(s, subject, subject, buf_view(&value));
    s->summary.is_assumed |= op->assumed;
}

/* The same whichever side of the join comes first. */
static Str key_of_join(Arena *arena, Str detail)
{
    uint64_t sum = 0;
    for (size_t start = 0, end = 0; start < detail.length; start = ++end) {
        while (end < detail.length && detail.data[end] != ' ' && detail.data[end] != ',')
            end++;
        sum += str_hash(str_slice(detail, start, end));
    }
    return str_format(arena, "join %llx", (unsigned long long)sum);
}

static void add_node(Summarizer *s, const ViewNode *node)
{
    ctx_check_depth(s->cx);
    VEC_FOREACH (child, node->children)
        add_node(s, *child);
    const Operator *op = node->op;
    if (op && op->kind == OPERATOR_STEP && op->plan->kind == PLAN_SCAN) {
        add_scan(s, plan_as_scan(op->plan), node);
    } else if (node->role == ROLE_JOIN && op && op->plan && op->plan->kind == PLAN_JOIN) {
        add_fact(s, key_of_join(s->cx->arena, node->detail),
                 str_trim(str_format(s->cx->arena, "join %.*s", STR_ARG(node->detail))),
                 str_lower(s->cx->arena, str_from(node->title)));
    } else if (op && op->kind == OPERATOR_EXCHANGE && op->exchange.kind != EDGE_BROADCAST &&
               op->exchange.kind != EDGE_CONTAINS) {
        s->shuffles++;
        s->shuffled_bytes += op->bytes;
    }
}

static void add_outputs(Summarizer *s, const Statement *bound)
{
    Ctx *cx = s->cx;
    Buf title = buf_new(cx->arena);
    VEC_FOREACH (sink, bound->sinks) {
        if (sink->table)
            buf_format(&title, "%s%s", title.length ? ", " : "write to ",
                       sink->table->full_name.text);
        if (sink->kind == SINK_DELETE || sink->kind == SINK_CHECK)
            continue;
        Buf order = buf_new(cx->arena);
        VEC_FOREACH (column, sink->columns) {
            Str subject = str_format(cx->arena, "column %s", column->name.text);
            add_fact(s, subject, subject,
                     str_from(type_name(cx->arena, column_type(cx, column->id))));
            buf_format(&order, "%s%s", order.length ? ", " : "", column->name.text);
        }
        add_fact(s, STR("columns"), STR("columns"), buf_view(&order));
    }
    s->summary.title = str_copy(s->arena, title.length ? buf_view(&title) : STR("query"));
}

static void add_plan(Summarizer *s, const Outcome *outcome)
{
    const Physical *physical = outcome->optimized->physical;
    s->summary.cost = physical->cost;
    PlanView view = view_of_physical(s->cx, physical);
    VEC_FOREACH (root, view.roots)
        add_node(s, *root);
    Buf shuffles = buf_new(s->cx->arena);
    buf_format(&shuffles, s->shuffles ? "%u, of " : "none", s->shuffles);
    if (s->shuffles)
        print_bytes(&shuffles, s->shuffled_bytes);
    add_fact(s, STR("shuffles"), STR("shuffles"), buf_view(&shuffles));
    if (outcome->optimized->has_cross_product)
        add_fact(s, STR("cross product"), STR("cross product"), STR("yes"));
    add_outputs(s, outcome->bound);
}

static uint64_t hash_of_words(Arena *arena, Str text)
{
    Buf words = buf_new(arena);
    for (size_t i = 0; i < text.length; i++)
        if (!isspace((unsigned char)text.data[i]))
            buf_char(&words, text.data[i]);
    return str_hash(buf_view(&words));
}

static void summarize(void *data, Session *session, const Outcome *outcome)
{
    Summarizer *s = data;
    Ctx *cx = s->cx = &session->cx;
    bool has_plan = outcome->optimized && outcome->optimized->physical;
    if (session->source_depth || (outcome->ok && !has_plan))
        return;
    s->summary =
        (PlanSummary){s->file, span_locate(&cx->sources, outcome->span).line, STR("statement"),
                      hash_of_words(cx->arena, span_text(&cx->sources, outcome->span)),
                      .is_refused = !outcome->ok};
    s->occurrences = (Map){0};
    s->shuffles = 0;
    s->shuffled_bytes = 0;
    s->failures += !has_plan;
    if (!outcome->ok)
        add_fact(s, STR("refused"), STR("refused"), str_from(diag_first_error(cx, 0)->message));
    if (has_plan)
        add_plan(s, outcome);
    vec_push(s->arena, &s->summaries, s->summary);
}

static void summarize_file(void *data, RepoFile *file, size_t index, RepoWorker *worker)
{
    if (!file->is_selected || !file->text.data || repository_dialect(file, &worker->scratch))
        return;
    unsigned fewest = UINT32_MAX;
    for (HiveVersions version = 0; fewest && (version = repository_next_version(file, version));) {
        Summarizer s = {.file = file, .arena = &worker->lasting};
        repository_run(file, version,
                       &(SessionConfig){.mode = SESSION_COMPILE, .listen = summarize, .data = &s});
        if (s.failures < fewest)
            ((PlanSummaries *)data)[index] = s.summaries;
        fewest = s.failures < fewest ? s.failures : fewest;
    }
}

PlanSummaries *summarize_plans(Repository *repository)
{
    PlanSummaries *files = ARENA_ARRAY(repository->arena, PlanSummaries, repository->files.count);
    repository_each(repository, summarize_file, files);
    return files;
}
