/* Ranks the advice by the cost of the steps that it is about. */
#include <math.h>
#include <stdlib.h>

#include "backends/explain/reasons.h"
#include "backends/report/safe_text.h"
#include "optimizer/physical/physical.h"

#define LEAST_GAIN 0.1

enum { MOST_RANKED = 50 };

typedef struct {
    Advice advice;
    double cost;
    uint32_t order;
    uint32_t tightest; /* the length of the shortest step around its place, which gives the cost */
} Ranked;
typedef VEC(Ranked) Ranking;

static double cost_with_shuffles(const Operator *op)
{
    double cost = op->cost;
    VEC_FOREACH (input, op->inputs)
        cost += (*input)->kind == OPERATOR_EXCHANGE ? (*input)->cost : 0;
    return cost;
}

static void find_costs(Ctx *cx, const Operator *op, Ranking ranking)
{
    ctx_check_depth(cx);
    Span own = op->plan ? op->plan->span : op->sink ? op->sink->span : (Span){0};
    uint32_t length = own.end - own.start;
    for (uint32_t i = 0; i < ranking.count && i < MOST_RANKED; i++) {
        Ranked *ranked = &ranking.items[i];
        if (length > ranked->tightest || !span_encloses(own, ranked->advice.span))
            continue;
        ranked->cost = fmax(cost_with_shuffles(op), length < ranked->tightest ? 0 : ranked->cost);
        ranked->tightest = length;
    }
    VEC_FOREACH (input, op->inputs)
        find_costs(cx, *input, ranking);
}

static int costliest_first(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    return a->cost != b->cost ? (a->cost < b->cost) - (a->cost > b->cost)
                              : (int)a->order - (int)b->order;
}

Advices ranked_advice(Ctx *cx, const Statement *bound, const Optimized *optimized)
{
    Ranking all = {0};
    Map seen = {0};
    for (AdviceKind kind = 0; kind < ADVICE_KIND_COUNT; kind++) {
        /* A join says for itself why it is no map join. */
        Advices found =
            kind == ADVICE_MISSED_MAP_JOIN ? (Advices){0} : advise(cx, bound, optimized, kind);
        VEC_FOREACH (advice, found) {
            if (map_get(&seen, str_from(advice->message)))
                continue;
            map_put(cx->arena, &seen, str_from(advice->message), advice);
            vec_push(cx->arena, &all, (Ranked){*advice, 0, all.count, UINT32_MAX});
        }
    }
    if (!all.count)
        return (Advices){0};
    VEC_FOREACH (root, optimized->physical->roots)
        find_costs(cx, *root, all);
    qsort(all.items, all.count, sizeof *all.items, costliest_first);
    Advices ordered = {0};
    VEC_FOREACH (ranked, all)
        vec_push(cx->arena, &ordered, ranked->advice);
    return ordered;
}

/* As a sentence; absent if it is next to nothing. */
static Str best_plan_gain(Ctx *cx, const Statement *bound, const Optimized *predicted)
{
    const Optimized *best =
        predicted->may_be_bettered
            ? optimize_statement(cx, bound, (OptimizerOptions){.profile = PROFILE_BEST})
            : NULL;
    double gain = best ? 1 - best->physical->cost / predicted->physical->cost : 0;
    return gain >= LEAST_GAIN
               ? str_format(cx->arena,
                            "--best has a plan that costs %.0f%% less; --format sql prints it",
                            fmin(99, 100 * gain))
               : (Str){0};
}

void write_advice_lines(Ctx *cx, Buf *out, const Statement *bound, const Optimized *optimized,
                        bool color)
{
    const char *label = color ? "\033[1;33madvice\033[0m" : "advice";
    Advices advices = ranked_advice(cx, bound, optimized);
    VEC_FOREACH (advice, advices) {
        buf_format(out, "%s, line %u: ", label, span_locate(&cx->sources, advice->span).line);
        terminal_write(out, str_format(cx->arena, "%s; %s", advice->message, advice->hint), false);
        buf_char(out, '\n');
    }
    Str gain = best_plan_gain(cx, bound, optimized);
    if (gain.data)
        buf_format(out, "%s: %s\n", label, gain.data);
}
