/* Choose the order of each group of inner joins.
 *
 *   Join(Join(dates, items), sales)  =>  Join(Join(sales, dates), items)
 *
 * The group's conditions are pooled, and each goes to the first join that has its columns. Outer
 * and semi joins stay where they are: they are inputs of one group, and hold others. */
#include "optimizer/cost/estimate.h"
#include "optimizer/cost/join_rivals.h"
#include "optimizer/rules/rule.h"
#include "optimizer/strict.h"

typedef struct {
    Optimizer *optimizer;
    Ctx *cx;
    Plans inputs;
    /* For each input, the join that brought it in; NULL for the first. */
    VEC(const PlanJoin *) joins;
    Exprs conjuncts; /* NULL once placed */
} Group;

static bool is_member(const Plan *plan)
{
    const PlanJoin *join = plan_as_join(plan);
    return join && join->kind == JOIN_INNER && !join->condition->varies;
}

static void collect(Group *group, const Plan *plan, const PlanJoin *bringer)
{
    Ctx *cx = group->cx;
    ctx_check_depth(cx);
    if (!is_member(plan)) {
        vec_push(cx->arena, &group->inputs, rule_order_joins(group->optimizer, plan));
        vec_push(cx->arena, &group->joins, bringer);
        return;
    }
    collect(group, plan->inputs[0], bringer);
    collect(group, plan->inputs[1], plan_as_join(plan));
    expr_add_conjuncts(cx, &group->conjuncts, plan_as_join(plan)->condition);
}

/* The input that has all these columns, or the count of inputs. */
static uint32_t owner_of(const Group *group, ColSet columns)
{
    uint32_t index = colset_is_empty(columns) ? group->inputs.count : 0;
    while (index < group->inputs.count &&
           !colset_is_subset(columns, group->inputs.items[index]->output))
        index++;
    return index;
}

/* Keys between the same two inputs are estimated together. */
static void add_edges(const Group *group, JoinGraph *graph)
{
    Ctx *cx = group->cx;
    VEC(JoinKeys) keys = {0};
    VEC_FOREACH (conjunct, group->conjuncts) {
        if (!expr_is_call(*conjunct, FN_EQ) && !expr_is_call(*conjunct, FN_NULL_SAFE_EQ))
            continue;
        const Expr *const *args = (*conjunct)->args;
        uint32_t a = owner_of(group, args[0]->columns), b = owner_of(group, args[1]->columns),
                 at = 0;
        if (a == b || a == group->inputs.count || b == group->inputs.count)
            continue;
        JoinEdge edge = {a < b ? a : b, a < b ? b : a, 1};
        while (at < graph->edges.count &&
               (graph->edges.items[at].a != edge.a || graph->edges.items[at].b != edge.b))
            at++;
        if (at == graph->edges.count) {
            vec_push(cx->arena, &graph->edges, edge);
            vec_push(cx->arena, &keys, (JoinKeys){0});
        }
        vec_push(cx->arena, &keys.items[at], (JoinKey){args[a > b], args[a < b], false});
    }
    for (uint32_t i = 0; i < keys.count; i++) {
        JoinEdge *edge = &graph->edges.items[i];
        edge->selectivity =
            key_selectivity(cx, keys.items[i], graph->rows[edge->a], graph->rows[edge->b]);
    }
}

/* `first` receives the earliest written of the tree's inputs. */
static const Plan *build(Group *group, const JoinTree *tree, uint32_t *first)
{
    Ctx *cx = group->cx;
    ctx_check_depth(cx);
    if (!tree->left)
        return group->inputs.items[*first = tree->input];
    uint32_t left_first, right_first;
    const Plan *left = build(group, tree->left, &left_first),
               *right = build(group, tree->right, &right_first);
    ColSet columns = colset_union(cx->arena, left->output, right->output);
    Exprs condition = {0};
    VEC_FOREACH (conjunct, group->conjuncts) {
        if (*conjunct && colset_is_subset((*conjunct)->columns, columns)) {
            vec_push(cx->arena, &condition, *conjunct);
            *conjunct = NULL;
        }
    }
    *first = left_first < right_first ? left_first : right_first;
    const PlanJoin *like = group->joins.items[left_first < right_first ? right_first : left_first];
    return plan_join_like(cx, like, JOIN_INNER, left, right, expr_and(cx, condition));
}

static WalkAction stop_at_cross_join(void *data, const Plan *plan)
{
    if (!is_member(plan))
        return WALK_SKIP_CHILDREN;
    return stop_at_cross_product(data, plan);
}

static const Plan *keep_order(Optimizer *optimizer, const Plan *plan)
{
    return is_member(plan) ? rewrite_inputs(optimizer, plan, keep_order)
                           : rule_order_joins(optimizer, plan);
}

const Plan *rule_order_joins(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    if (!is_member(plan))
        return rewrite_inputs(optimizer, plan, rule_order_joins);
    /* Where every join has a key already, no order can change a verdict. */
    if (optimizer->options.verdict_only && plan_walk(cx, plan, stop_at_cross_join, cx))
        return keep_order(optimizer, plan);

    Group group = {.optimizer = optimizer, .cx = cx};
    collect(&group, plan, NULL);
    double *rows = NEW_ARRAY(cx, double, group.inputs.count);
    for (uint32_t i = 0; i < group.inputs.count; i++)
        rows[i] = estimate_rows(cx, group.inputs.items[i]);
    JoinGraph graph = {.input_count = group.inputs.count, .rows = rows};
    add_edges(&group, &graph);
    if (optimizer->options.traces && graph.input_count > 2)
        vec_push(cx->arena, &optimizer->join_choices,
                 describe_join_choice(cx, &graph, group.inputs, plan->span));
    uint32_t first;
    return build(&group, search_join_order(cx, &graph, NULL), &first);
}
