/* --trace: what each rule did, and the join orders and strategies that lost. */
#include <math.h>

#include "backends/explain/reasons.h"
#include "backends/explain/view.h"
#include "backends/report/safe_text.h"

typedef struct {
    Ctx *cx;
    Buf *out;
    bool color;
} Tracer;

static void write_heading(const Tracer *tracer, const char *name, const char *summary)
{
    buf_format(tracer->out, tracer->color ? "\033[1;34m== %s\033[0m: %s\n" : "== %s: %s\n", name,
               summary);
}

static void write_state(const Tracer *tracer, const Statement *statement)
{
    PlanView view = view_of_statement(tracer->cx, statement);
    view_write_tree(tracer->cx, tracer->out, &view, tracer->color);
}

static void write_orders(const Tracer *tracer, const JoinChoice *choice)
{
    Buf *out = tracer->out;
    write_heading(tracer, "join orders",
                  str_format(tracer->cx->arena,
                             "line %u; the cost is in rows built, probed and put out",
                             span_locate(&tracer->cx->sources, choice->span).line)
                      .data);
    VEC_FOREACH (order, choice->orders) {
        Buf cost = buf_new(tracer->cx->arena);
        print_count(&cost, order->cost);
        buf_format(out, "%-8s %7s  ",
                   order == choice->orders.items ? "chosen"
                   : order->is_as_written        ? "written"
                                                 : "lost",
                   buf_view(&cost).data);
        terminal_write(out, order->text, false);
        buf_char(out, '\n');
    }
}

static void write_strategies(const Tracer *tracer, const ViewNode *node)
{
    Buf *out = tracer->out;
    ctx_check_depth(tracer->cx);
    VEC_FOREACH (child, node->children)
        write_strategies(tracer, *child);
    if (node->role != ROLE_JOIN)
        return;
    const Operator *op = node->op, *held = op->inputs.items[op->join.build],
                   *streamed = op->inputs.items[1 - op->join.build];
    buf_format(out, "%s ", node->title);
    terminal_write(out, node->detail, false);
    buf_text(out, "\n  a shuffle moves ");
    print_bytes(out, held->bytes + streamed->bytes);
    buf_text(out, "; a map join moves ");
    print_bytes(out, held->bytes * (streamed->vertex ? fmax(1, streamed->vertex->tasks) : 1));
    buf_text(out, ", and each task holds ");
    print_bytes(out, op->join.hash_table_bytes);
    if (op->join.reason) {
        buf_text(out, "\n  no map join: ");
        terminal_write(out, str_from(op->join.reason), false);
    }
    buf_char(out, '\n');
}

void write_trace(Ctx *cx, Buf *out, const Statement *bound, const Optimized *optimized, bool color)
{
    Tracer tracer = {cx, out, color};
    write_heading(&tracer, "bound", "the plan as written");
    write_state(&tracer, bound);
    VEC_FOREACH (step, optimized->steps) {
        write_heading(&tracer, rule_name(step->rule), rule_summary(step->rule));
        write_state(&tracer, step->after);
    }
    VEC_FOREACH (choice, optimized->join_choices)
        write_orders(&tracer, choice);
    size_t before = out->length;
    write_heading(&tracer, "join strategies", "what each would cost");
    size_t start = out->length;
    PlanView view = view_of_physical(cx, optimized->physical);
    VEC_FOREACH (root, view.roots)
        write_strategies(&tracer, *root);
    out->length = out->length == start ? before : out->length;
    write_heading(&tracer, "result", "the plan");
}
