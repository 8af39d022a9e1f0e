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
                                  const Operator *op)
{
    Ctx *cx = describer->cx;
    ctx_check_depth(cx);
    ViewNode *node = NEW(cx, ViewNode);
    node->op = op;
    node->is_costliest = op == physical->costliest && !physical->is_fetch_only;
    VEC_FOREACH (input, op->inputs)
        vec_push(cx->arena, &node->children, view_of_operator(describer, physical, *input));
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

/* Three significant digits at most, and the index of the unit. */
static unsigned print_scaled(Buf *out, double number)
{
    enum { LARGEST_UNIT = 6 };
    unsigned unit = 0;
    for (; number >= 999.5 && unit < LARGEST_UNIT; unit++)
        number /= 1000;
    int64_t tenths = (int64_t)((number < 1e15 ? number : 1e15) * 10 + 0.5);
    if (!unit || tenths >= 1000) {
        buf_int(out, (tenths + 4) / 10);
        return unit;
    }
    buf_int(out, tenths / 10);
    buf_char(out, '.');
    buf_int(out, tenths % 10);
    return unit;
}

void print_count(Buf *out, double count)
{
    static const char *const UNITS[] = {"", "K", "M", "G", "T", "P", "E"};
    buf_text(out, UNITS[print_scaled(out, count)]);
}

void print_bytes(Buf *out, double bytes)
{
    static const char *const UNITS[] = {" B", " KB", " MB", " GB", " TB", " PB", " EB"};
    buf_text(out, UNITS[print_scaled(out, bytes)]);
}
