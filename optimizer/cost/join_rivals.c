/* The join orders that the search weighed, as text. */
#include "optimizer/cost/join_rivals.h"

static void write_input(Buf *out, const Plan *plan)
{
    bool is_derived = false;
    for (; plan->input_count; plan = plan_input(plan))
        is_derived |= plan->kind != PLAN_FILTER && plan->kind != PLAN_PROJECT;
    const PlanScan *scan = plan_as_scan(plan);
    const PlanReference *reference = plan_as_reference(plan);
    Name name = scan        ? (scan->alias.text ? scan->alias : scan->table->name)
                : reference ? reference->shared->name
                            : (Name){0};
    buf_format(out, is_derived ? "[%s …]" : "%s", name.text ? name.text : "values");
}

static void write_tree(Ctx *cx, Buf *out, const JoinTree *tree, Plans inputs)
{
    ctx_check_depth(cx);
    if (!tree->left) {
        write_input(out, inputs.items[tree->input]);
        return;
    }
    write_tree(cx, out, tree->left, inputs);
    buf_text(out, tree->right->left ? " ⋈ (" : " ⋈ ");
    write_tree(cx, out, tree->right, inputs);
    buf_text(out, tree->right->left ? ")" : "");
}

static void add_order(Ctx *cx, JoinChoice *choice, const JoinTree *tree, Plans inputs,
                      bool is_as_written)
{
    Buf text = buf_new(cx->arena);
    write_tree(cx, &text, tree, inputs);
    VEC_FOREACH (order, choice->orders)
        if (str_equal(order->text, buf_view(&text)))
            return;
    vec_push(cx->arena, &choice->orders, (JoinOrder){buf_view(&text), tree->cost, is_as_written});
}

JoinChoice describe_join_choice(Ctx *cx, const JoinGraph *graph, Plans inputs, Span span)
{
    JoinChoice choice = {.span = span};
    JoinTrees rivals = {0};
    add_order(cx, &choice, search_join_order(cx, graph, &rivals), inputs, false);
    add_order(cx, &choice, join_in_given_order(cx, graph), inputs, true);
    VEC_FOREACH (rival, rivals)
        add_order(cx, &choice, *rival, inputs, false);
    return choice;
}
