/* Read and compute only what is used, in one pass that carries the wanted columns down.
 *
 *   Project(x := f(a), y := g(b), Scan(a, b))  =>  Project(x := f(a), Scan(a))   for x alone
 *
 * Grouping keys stay even if nobody reads them: they decide how many rows there are. */
#include "analyzer/plan/slots.h"
#include "optimizer/rules/rule.h"

/* Keeps the items of a vector whose column is wanted. */
#define KEEP_WANTED(vec, id_field, wanted)                                                         \
    do {                                                                                           \
        uint32_t kept = 0;                                                                         \
        VEC_FOREACH (item, vec)                                                                    \
            if (colset_has(wanted, item->id_field))                                                \
                (vec).items[kept++] = *item;                                                       \
        (vec).count = kept;                                                                        \
    } while (0)

/* Of a table with a row of `columns.count` cells for each of `row_count`, keeps the wanted columns.
 */
static const void *narrow_table(Ctx *cx, ColumnIds *columns, ColSet wanted, const void *cells,
                                uint32_t row_count, size_t cell_size)
{
    ColumnIds old = *columns;
    *columns = (ColumnIds){0};
    VEC_FOREACH (id, old)
        if (colset_has(wanted, *id))
            vec_push(cx->arena, columns, *id);
    char *narrow = arena_alloc_raw(cx->arena, (size_t)row_count * columns->count * cell_size);
    char *next = narrow;
    for (size_t cell = 0; cell < (size_t)row_count * old.count; cell++) {
        if (colset_has(wanted, old.items[cell % old.count])) {
            memcpy(next, (const char *)cells + cell * cell_size, cell_size);
            next += cell_size;
        }
    }
    return narrow;
}

static void narrow_reference(Optimizer *optimizer, PlanReference *reference, ColSet wanted)
{
    Ctx *cx = optimizer->cx;
    const ColumnId *sources = narrow_table(cx, &reference->columns, wanted,
                                           reference->sources.items, 1, sizeof(ColumnId));
    reference->sources = (ColumnIds){(ColumnId *)sources, reference->columns.count, 0};
}

/* Drops the node's own unwanted columns. False if nothing is left of it. */
static bool narrow(Optimizer *optimizer, AnyPlan *node, ColSet wanted)
{
    Ctx *cx = optimizer->cx;
    switch (node->base.kind) {
    case PLAN_SCAN:
        node->scan.columns = colset_intersect(cx->arena, node->scan.columns, wanted);
        break;
    case PLAN_VALUES:
        node->values.cells = narrow_table(cx, &node->values.columns, wanted, node->values.cells,
                                          node->values.row_count, sizeof(Expr *));
        break;
    case PLAN_REFERENCE:
        narrow_reference(optimizer, &node->reference, wanted);
        break;
    case PLAN_SET_OPERATION:
        node->set_operation.sources =
            narrow_table(cx, &node->set_operation.columns, wanted, node->set_operation.sources,
                         node->base.input_count, sizeof(ColumnId));
        break;
    case PLAN_PROJECT:
        KEEP_WANTED(node->project.items, id, wanted);
        return node->project.items.count;
    case PLAN_AGGREGATE:
        KEEP_WANTED(node->aggregate.calls, id, wanted);
        break;
    case PLAN_WINDOW:
        KEEP_WANTED(node->window.calls, function.id, wanted);
        return node->window.calls.count;
    case PLAN_FILTER:
    case PLAN_JOIN:
    case PLAN_SORT:
    case PLAN_LIMIT:
    case PLAN_GENERATE:
    case PLAN_TRANSFORM:
        break;
    }
    return true;
}

static bool defines_unwanted(const Plan *plan, ColSet wanted)
{
    bool defines = plan->kind != PLAN_FILTER && plan->kind != PLAN_JOIN &&
                   plan->kind != PLAN_SORT && plan->kind != PLAN_LIMIT;
    return defines && !colset_is_subset(plan->output, wanted);
}

typedef struct {
    Optimizer *optimizer;
    ColSet wanted;
} Pruning;

static const Plan *prune(void *data, const Plan *plan)
{
    Pruning pruning = *(const Pruning *)data;
    Optimizer *optimizer = pruning.optimizer;
    Ctx *cx = optimizer->cx;
    ctx_check_depth(cx);
    const Plan *shorter = without_needless_step(cx, plan, pruning.wanted);
    if (shorter && rule_is_on(optimizer, RULE_USE_KEYS))
        return prune(data, shorter);
    optimizer->passed_up_rewrite |= shorter != NULL;
    if (defines_unwanted(plan, pruning.wanted)) {
        AnyPlan node;
        plan_detach(cx, plan, &node);
        if (!narrow(optimizer, &node, pruning.wanted))
            return prune(data, plan_input(plan));
        plan = plan_build(cx, &node.base, plan->inputs, plan->input_count);
    }
    const PlanReference *reference = plan_as_reference(plan);
    if (reference)
        colset_add_all(cx->arena, &optimizer->shared[reference->shared->index].needed,
                       colset_from(cx->arena, reference->sources.items, reference->sources.count));
    if (!plan->input_count)
        return plan;
    ColSet read = plan_reads(cx, plan);
    pruning.wanted = plan_passes_input(plan) ? colset_union(cx->arena, pruning.wanted, read) : read;
    return plan_map_inputs(cx, plan, prune, &pruning);
}

const Plan *rule_prune_columns(Optimizer *optimizer, const Plan *plan)
{
    return prune(&(Pruning){optimizer, optimizer->required}, plan);
}

/* A window stops filters, so an unread one must go before they move. Hive 4 sees that too late. */
const Plan *rule_drop_unread_windows(Optimizer *optimizer, const Plan *plan)
{
    if (checks_partitions_in_cbo(optimizer) || predicts_old_planner(optimizer) ||
        optimizer->statement->shared.count ||
        plan_walk(optimizer->cx, plan, plan_stop_at_kind, &(PlanKind){PLAN_WINDOW}))
        return plan;
    return rule_prune_columns(optimizer, plan);
}
