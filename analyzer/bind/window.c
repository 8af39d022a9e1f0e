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
    return order.count == 1 ? NULL : "RANGE with an offset needs exactly one ORDER BY key";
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

static void check_key(Block *block, const Expr *key, bool bounds_frame)
{
    const Type *type = key->type;
    const char *name = type_name(block->cx->arena, type);
    if (type_contains(type, TYPE_MAP))
        bind_error(block->binder, DIAG_INVALID_QUERY, key->span,
                   "a window cannot be partitioned or ordered by %s: maps have no order", name);
    else if (bounds_frame && (!type_is_primitive(type) || type_is_interval(type) ||
                              type->kind == TYPE_BINARY || type->kind == TYPE_VOID))
        bind_error(block->binder, DIAG_INVALID_QUERY, key->span,
                   "a RANGE frame cannot have a key of type %s", name)
            ->hint = "with ORDER BY and no frame, the frame is a RANGE; write one with ROWS";
}

/* Without ORDER BY, the keys of the partitions are those of the order too. */
static void check_keys(Block *block, const PlanWindow *spec, WindowFrame frame)
{
    bool by_values =
        frame.range && (frame.start != -FRAME_UNBOUNDED || frame.end != FRAME_UNBOUNDED);
    VEC_FOREACH (key, spec->partition_by)
        check_key(block, *key, by_values && !spec->order_by.count);
    VEC_FOREACH (key, spec->order_by)
        check_key(block, key->value, by_values);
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

static void refuse_place(Block *block, const AstCall *call, const char *place)
{
    bind_error(block->binder, DIAG_INVALID_COLUMN_REFERENCE, call->span,
               "the window function `%s` cannot stand %s", call->name.text, place)
        ->hint = "compute it in a subquery, and use its alias outside";
}

static bool is_misplaced(Block *block, const AstCall *call)
{
    bool allowed = block->clause == CLAUSE_SELECT || block->clause == CLAUSE_QUALIFY ||
                   block->clause == CLAUSE_ORDER_BY;
    if (allowed && block->select && !block->in_aggregate)
        return false;
    refuse_place(block, call, block->in_aggregate ? "inside an aggregate" : "here");
    return true;
}

/* The old planner computes the windows of a SELECT in groups, each from those before it. */
static bool may_nest(const Block *block, const PlanWindow *spec, bool is_new)
{
    const WindowUse *outer = block->in_window;
    if (!uses_old_planner(block->binder) &&
        !ctx_has(block->cx, BEHAVIOUR_FALLS_BACK_TO_OLD_PLANNER))
        return false;
    return !outer->spec || !is_new ||
           (ctx_has(block->cx, BEHAVIOUR_STACKS_WINDOWS) &&
            !same_spec(block->cx, spec, outer->spec));
}

static PlanWindow bind_keys(Block *block, const AstWindow *window, Span span)
{
    Ctx *cx = block->cx;
    PlanWindow spec = {PLAN_BASE(WINDOW, span)};
    AST_FOREACH (Ast, key, window->partition_by)
        vec_push(cx->arena, &spec.partition_by, bind_expr(block, key));
    AST_FOREACH (AstOrderItem, key, window->order_by)
        vec_push(cx->arena, &spec.order_by, bind_sort_key(block, key));
    bool orders_by_partition =
        !spec.order_by.count && spec.partition_by.count <= 1 && window->frame &&
        window->frame->range &&
        (uses_old_planner(block->binder) || ctx_has(cx, BEHAVIOUR_FALLS_BACK_TO_OLD_PLANNER));
    if (orders_by_partition)
        vec_push(cx->arena, &spec.order_by,
                 (SortKey){spec.partition_by.count ? spec.partition_by.items[0]
                                                   : expr_integer(cx, T_INT, 0, span),
                           false, true});
    return spec;
}

const Expr *bind_window_call(Block *block, const AstCall *call, const Function *function,
                             const AstWindow *over)
{
    Ctx *cx = block->cx;
    if (is_misplaced(block, call))
        return bind_failure(block->binder, call->span);
    AstWindow window = with_parents(block, over);
    const WindowUse *enclosing = block->in_window;
    WindowUse use = {over, NULL};
    block->in_window = &use;
    PlanWindow spec = bind_keys(block, &window, call->span);
    use.spec = &spec;
    WindowCall bound = {
        .function = {.call = bind_plain_call(block, call, function, true),
                     .distinct = call->distinct},
        .frame = bind_frame(block, &window, function, spec.order_by),
        .ignore_nulls = call->nulls == NULL_TREATMENT_IGNORE,
    };
    check_keys(block, &spec, bound.frame);
    block->in_window = enclosing;
    block->window_count += call->over != NULL;
    uint32_t unused = column_limit(cx);
    ColumnId id = add_call(block, &spec, bound);
    if (enclosing && call->over && !may_nest(block, &spec, id >= unused))
        refuse_place(block, call, "inside another");
    return expr_column(cx, id, call->span);
}

void note_aggregate_place(Block *block, const Expr *column)
{
    Grouping *grouping = &block->grouping;
    if (block->in_window && block->in_window->spec)
        vec_push(block->cx->arena, &grouping->in_window_calls, column);
    else
        grouping->elsewhere = colset_union(block->cx->arena, grouping->elsewhere, column->columns);
}

static const Expr *regroup(void *data, const Expr *expr)
{
    return after_grouping(data, expr);
}

void regroup_windows(Block *block)
{
    VEC_FOREACH (column, block->grouping.in_window_calls)
        if (!colset_has(block->grouping.elsewhere, (*column)->column))
            bind_error(block->binder, DIAG_AGGREGATE_MISPLACED, (*column)->span,
                       "before Hive 3, an aggregate in a window function must stand outside it too")
                ->hint = "select the aggregate as well, or group in a subquery";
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
