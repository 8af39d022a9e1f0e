/* Builds the tree of descriptions from a logical or a physical plan. */
#include "backends/explain/view.h"

#include "backends/explain/describe.h"

static ViewNode *view_of_plan(Describer *describer, const Plan *plan);

typedef struct {
    Describer *describer;
    ViewNode *parent;
} SubqueryView;

static void add_subqueries(void *data, const Expr *expr)
{
    const SubqueryView *view = data;
    Ctx *cx = view->describer->cx;
    ctx_check_depth(cx);
    for (uint32_t i = 0; expr->has_subquery && i < expr->arg_count; i++)
        add_subqueries(data, expr->args[i]);
    if (expr->kind != EXPR_SUBQUERY)
        return;
    ViewNode *node = NEW(cx, ViewNode);
    *node =
        (ViewNode){.role = ROLE_STEP, .title = "Subquery", .detail = STR(""), .span = expr->span};
    vec_push(cx->arena, &node->children, view_of_plan(view->describer, expr->subquery->plan));
    vec_push(cx->arena, &view->parent->children, node);
}

static ViewNode *view_of_plan(Describer *describer, const Plan *plan)
{
    Ctx *cx = describer->cx;
    ctx_check_depth(cx);
    ViewNode *node = NEW(cx, ViewNode);
    for (uint32_t i = 0; i < plan->input_count; i++)
        vec_push(cx->arena, &node->children, view_of_plan(describer, plan->inputs[i]));
    plan_each_expr(plan, add_subqueries, &(SubqueryView){describer, node});
    return describe_plan(describer, plan, NULL, node) ? node : node->children.items[0];
}

static ViewNode *root_over(Describer *describer, const Plan *plan, PlanView *view)
{
    Arena *arena = describer->cx->arena;
    ViewNode *root = ARENA_NEW(arena, ViewNode);
    vec_push(arena, &root->children, view_of_plan(describer, plan));
    vec_push(arena, &view->roots, root);
    return root;
}

PlanView view_of_statement(Ctx *cx, const Statement *statement)
{
    Describer describer;
    describer_init(&describer, cx);
    PlanView view = {0};
    VEC_FOREACH (shared, statement->shared)
        describe_shared(*shared, root_over(&describer, (*shared)->plan, &view));
    VEC_FOREACH (sink, statement->sinks)
        describe_sink(&describer, sink, root_over(&describer, sink->plan, &view));
    return view;
}

static ViewNode *view_of_operator(Describer *describer, const Physical *physical,
                                  const Operator *op);

/* The input is described all the same, since that gives its columns their names. */
static ViewNode *view_of_repeat(Describer *describer, const Physical *physical,
                                const Operator *exchange)
{
    ViewNode *node = view_of_operator(describer, physical, exchange->inputs.items[0]);
    *node = (ViewNode){.role = ROLE_SOURCE,
                       .title = "Same rows as",
                       /* Within another repeat there are no vertices, and this node is dropped. */
                       .detail = str_from(exchange->vertex ? exchange->vertex->name : ""),
                       .note = STR("shared work"),
                       .span = node->span,
                       .op = exchange->inputs.items[0]};
    return node;
}

static void add_note(Ctx *cx, ViewNode *node, const char *note)
{
    node->note = node->note.data ? str_format(cx->arena, "%.*s; %s", STR_ARG(node->note), note)
                                 : str_from(note);
}

static ViewNode *view_of_operator(Describer *describer, const Physical *physical,
                                  const Operator *op)
{
    Ctx *cx = describer->cx;
    ctx_check_depth(cx);
    ViewNode *node = NEW(cx, ViewNode);
    node->op = op;
    node->is_costliest = op == physical->costliest && !physical->is_fetch_only;
    /* The side of a map join that streams comes first, so that a chain of joins reads downwards. */
    bool is_swapped = op->kind == OPERATOR_STEP && op->plan->kind == PLAN_JOIN &&
                      op->inputs.items[0]->kind == OPERATOR_EXCHANGE &&
                      op->inputs.items[1]->kind != OPERATOR_EXCHANGE &&
                      plan_as_join(op->plan)->kind == JOIN_INNER;
    for (uint32_t i = 0; i < op->inputs.count; i++)
        vec_push(cx->arena, &node->children,
                 op->same_input_as ? view_of_repeat(describer, physical, op)
                                   : view_of_operator(describer, physical,
                                                      op->inputs.items[is_swapped ? 1 - i : i]));
    if (op->kind == OPERATOR_EXCHANGE) {
        describe_exchange(describer, op, node);
        node->span = node->children.items[0]->span;
    } else if (op->sink) {
        describe_sink(describer, op->sink, node);
    } else if (op->shared) {
        describe_shared(op->shared, node);
    } else if (!describe_plan(describer, op->plan, op, node)) {
        node->children.items[0]->is_costliest |= node->is_costliest;
        return node->children.items[0];
    }
    const Vertex *other = op->shares_scan_with ? op->shares_scan_with->vertex : NULL;
    if (other && other != op->vertex)
        add_note(cx, node, str_format(cx->arena, "one read with %s", other->name).data);
    if (op->note)
        add_note(cx, node, op->note);
    return node;
}

PlanView view_of_physical(Ctx *cx, const Physical *physical)
{
    Describer describer;
    describer_init(&describer, cx);
    PlanView view = {.physical = physical};
    VEC_FOREACH (root, physical->roots)
        vec_push(cx->arena, &view.roots, view_of_operator(&describer, physical, *root));
    return view;
}
