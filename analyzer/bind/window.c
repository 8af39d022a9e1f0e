/* Window functions. Calls with the same partitioning and order share one node. */
#include "analyzer/bind/binder.h"

static const AstWindow *find_named(const Block *block, Name name)
{
    for (uint32_t i = 0; block->select && i < block->select->windows.count; i++) {
        const AstNamedWindow *named = AST_AT(AstNamedWindow, block->select->windows, i);
        if (name_equal(named->name->name, name))
            return named->window;
    }
    return NULL;
}

void check_named_windows(Block *block)
{
    AST_FOREACH (AstNamedWindow, named, block->select->windows)
        if (find_named(block, named->name->name) != named->window)
            bind_error(block->binder, DIAG_INVALID_QUERY, named->name->span,
                       "the window `%s` is defined twice", named->name->name.text);
}

/* The window with whatever it leaves out taken from those that it extends. */
static AstWindow with_parents(Block *block, const AstWindow *window)
{
    AstWindow whole = *window;
    for (uint32_t steps = 0; window->parent; steps++) {
        const AstName *name = window->parent;
        window = find_named(block, name->name);
        if (!window || steps > block->select->windows.count) {
            bind_error(block->binder, DIAG_INVALID_QUERY, name->span,
                       window ? "the window `%s` is defined by itself" : "there is no window `%s`",
                       name->name.text);
            break;
        }
        if (!whole.partition_by.count)
            whole.partition_by = window->partition_by;
        if (!whole.order_by.count)
            whole.order_by = window->order_by;
        if (!whole.frame)
            whole.frame = window->frame;
    }
    return whole;
}

static int64_t bind_bound(Block *block, const AstBound *bound)
{
    if (!bound || bound->direction == AST_BOUND_CURRENT_ROW)
        return 0;
    int64_t amount = FRAME_UNBOUNDED;
    if (bound->amount && bound->amount->kind != AST_PLACEHOLDER) {
        int64_t least = !ctx_has(block->cx, BEHAVIOUR_ZERO_FRAME_OFFSET);
        if (!ast_integer(bound->amount, &amount) || amount < least || amount > INT32_MAX) {
            bind_error(block->binder, DIAG_INVALID_QUERY, bound->span,
                       "a frame's offset must be a whole number from %d to %d", (int)least,
                       INT32_MAX);
            amount = 1;
        }
    } else if (bound->amount) {
        amount = 1;
    }
    return bound->direction == AST_BOUND_PRECEDING ? -amount : amount;
}

static bool is_offset(int64_t bound)
{
    return bound && bound != FRAME_UNBOUNDED && bound != -FRAME_UNBOUNDED;
}

static const char *frame_problem(WindowFrame frame, const AstFrame *node, SortKeys order)
{
    if (frame.start == FRAME_UNBOUNDED)
        return "a frame cannot start at UNBOUNDED FOLLOWING";
    if (frame.end == -FRAME_UNBOUNDED)
        return "a frame cannot end at UNBOUNDED PRECEDING";
    bool has_variable =
        (node->start->amount && node->start->amount->kind == AST_PLACEHOLDER) ||
        (node->end && node->end->amount && node->end->amount->kind == AST_PLACEHOLDER);
    if (frame.start > frame.end && !has_variable)
        return "this frame ends before it starts";
    if (!frame.range || (!is_offset(frame.start) && !is_offset(frame.end)))
        return NULL;
    if (order.count != 1)
        return "RANGE with an offset needs exactly one ORDER BY key";
    return type_is_primitive(order.items[0].value->type)
               ? NULL
               : "RANGE with an offset needs a key of a primitive type";
}

static WindowFrame bind_frame(Block *block, const AstWindow *window, const Function *function,
                              SortKeys order)
{
    WindowFrame whole = {false, -FRAME_UNBOUNDED, FRAME_UNBOUNDED};
    const AstFrame *node = window->frame;
    bool takes_frame = !function || !(function->flags & FUNCTION_NO_FRAME);
    if (!node)
        return takes_frame && order.count ? (WindowFrame){true, -FRAME_UNBOUNDED, 0} : whole;
    WindowFrame frame = {node->range, bind_bound(block, node->start), bind_bound(block, node->end)};
    const char *problem = frame_problem(frame, node, order);
    if (problem)
        bind_error(block->binder, DIAG_INVALID_QUERY, node->span, "%s", problem);
    if (!takes_frame && function->id != FN_ROW_NUMBER &&
        (frame.start != whole.start || frame.end != whole.end) && !window->parent)
        bind_error(block->binder, DIAG_INVALID_QUERY, node->span,
                   "`%s` does not take ROWS or RANGE", function->name.data);
    return takes_frame ? frame : whole;
}

static bool same_spec(Ctx *cx, const PlanWindow *a, const PlanWindow *b)
{
    if (a->partition_by.count != b->partition_by.count || a->order_by.count != b->order_by.count)
        return false;
    for (uint32_t i = 0; i < a->partition_by.count; i++)
        if (!expr_equal(cx, a->partition_by.items[i], b->partition_by.items[i]))
            return false;
    for (uint32_t i = 0; i < a->order_by.count; i++) {
        SortKey x = a->order_by.items[i], y = b->order_by.items[i];
        if (x.descending != y.descending || x.nulls_first != y.nulls_first ||
            !expr_equal(cx, x.value, y.value))
            return false;
    }
    return true;
}

static bool same_call(Ctx *cx, const WindowCall *a, const WindowCall *b)
{
    return a->function.distinct == b->function.distinct && a->ignore_nulls == b->ignore_nulls &&
           a->frame.range == b->frame.range && a->frame.start == b->frame.start &&
           a->frame.end == b->frame.end && expr_equal(cx, a->function.call, b->function.call);
}

static ColumnId add_call(Block *block, const PlanWindow *spec, WindowCall call)
{
    Ctx *cx = block->cx;
    PlanWindow *window = NULL;
    /* A call that reads another's result must come in a later node. */
    bool is_nested = colset_overlaps(call.function.call->columns, block->window_columns);
    VEC_FOREACH (candidate, block->windows)
        if (!window && !is_nested && same_spec(cx, candidate, spec))
            window = candidate;
    if (!window) {
        vec_push(cx->arena, &block->windows, *spec);
        window = &block->windows.items[block->windows.count - 1];
    }
    VEC_FOREACH (earlier, window->calls)
        if (same_call(cx, earlier, &call))
            return earlier->function.id;
    call.function.id = column_new(cx, (Name){0}, call.function.call->type);
    vec_push(cx->arena, &window->calls, call);
    block->window_columns =
        colset_union(cx->arena, block->window_columns, colset_of(call.function.id));
    return call.function.id;
}

static bool is_misplaced(Block *block, const AstCall *call)
{
    bool allowed = block->clause == CLAUSE_SELECT || block->clause == CLAUSE_QUALIFY ||
                   block->clause == CLAUSE_ORDER_BY;
    if (allowed && block->select && !block->in_aggregate)
        return false;
    Diag *diag = bind_error(block->binder, DIAG_INVALID_COLUMN_REFERENCE, call->span,
                            "the window function `%s` cannot stand %s", call->name.text,
                            block->in_aggregate ? "inside an aggregate" : "here");
    diag_hint(block->cx, diag, "compute it in a subquery, and use its alias outside");
    return true;
}

const Expr *bind_window_call(Block *block, const AstCall *call, const Function *function,
                             const AstWindow *over)
{
    Ctx *cx = block->cx;
    if (is_misplaced(block, call))
        return bind_failure(block->binder, call->span);
    AstWindow window = with_parents(block, over);
    const AstWindow *enclosing = block->in_window;
    block->in_window = over;
    PlanWindow spec = {PLAN_BASE(WINDOW, call->span)};
    AST_FOREACH (Ast, key, window.partition_by)
        vec_push(cx->arena, &spec.partition_by, bind_expr(block, key));
    AST_FOREACH (AstOrderItem, key, window.order_by)
        vec_push(cx->arena, &spec.order_by, bind_sort_key(block, key));
    WindowCall bound = {
        .function = {.call = bind_plain_call(block, call, function, true),
                     .distinct = call->distinct},
        .frame = bind_frame(block, &window, function, spec.order_by),
        .ignore_nulls = call->nulls == NULL_TREATMENT_IGNORE,
    };
    block->in_window = enclosing;
    block->window_count++;
    return expr_column(cx, add_call(block, &spec, bound), call->span);
}

static const Expr *regroup(void *data, const Expr *expr)
{
    return after_grouping(data, expr);
}

void regroup_windows(Block *block)
{
    block->clause = CLAUSE_SELECT;
    VEC_FOREACH (window, block->windows) {
        VEC_FOREACH (key, window->partition_by)
            *key = after_grouping(block, *key);
        VEC_FOREACH (key, window->order_by)
            key->value = after_grouping(block, key->value);
        VEC_FOREACH (call, window->calls)
            call->function.call = expr_map_args(block->cx, call->function.call, regroup, block);
    }
}

const Plan *build_windows(Block *block, const Plan *input)
{
    VEC_FOREACH (window, block->windows)
        input = plan_over(block->cx, window, input);
    return input;
}
