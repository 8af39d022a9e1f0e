/* One title and one line of detail for each node. */
#include "backends/explain/describe.h"

enum { MOST_NAMES_SHOWN = 12 };

/* Another column of the join's condition that has the same name, or 0. */
static ColumnId namesake(const Describer *describer, ColumnId id)
{
    Name name = column_info(describer->cx, id)->name;
    uint32_t seen = 0;
    COLSET_FOREACH (other, describer->joined) {
        if (other != id && name.text && name_equal(column_info(describer->cx, other)->name, name))
            return other;
        if (++seen > 4 * MOST_NAMES_SHOWN)
            return 0;
    }
    return 0;
}

static void write_column(const ExprPrinter *printer, ColumnId id)
{
    Describer *describer = printer->data;
    Ctx *cx = printer->cx;
    const ColumnInfo *info = column_info(cx, id);
    ColumnId other = namesake(describer, id);
    if (info->table && (other || !name_equal(info->qualifier, info->table->name))) {
        buf_name(printer->out, info->qualifier);
        buf_char(printer->out, '.');
    }
    if (info->name.text) {
        buf_name(printer->out, info->name);
        if (other && other < id &&
            (info->table ? name_equal(info->qualifier, column_info(cx, other)->qualifier)
                         : !column_info(cx, other)->table))
            buf_text(printer->out, "′");
        return;
    }
    const uint32_t *number = column_map_get(&describer->names, id);
    if (!number) {
        describer->unnamed_count++;
        number = arena_copy(cx->arena, &describer->unnamed_count, sizeof *number);
        column_map_put(cx, &describer->names, id, number);
    }
    buf_char(printer->out, '#');
    buf_int(printer->out, *number);
}

void describer_init(Describer *describer, Ctx *cx)
{
    *describer = (Describer){.cx = cx, .text = buf_new(cx->arena)};
    describer->printer =
        (ExprPrinter){cx, &describer->text, write_column, describer, .shortens = true};
}

static void add(Describer *describer, const char *text)
{
    buf_text(&describer->text, text);
}

static Str take(Describer *describer)
{
    Str text = str_copy(describer->cx->arena, buf_view(&describer->text));
    describer->text.length = 0;
    describer->joined = (ColSet){0};
    return text;
}

/* Starts item `index` of a list. False, after saying how many are left, if it is too far in. */
static bool next_item(Describer *describer, uint32_t index, uint32_t count)
{
    add(describer, index ? ", " : "");
    if (index < MOST_NAMES_SHOWN || index + 1 == count)
        return true;
    buf_format(&describer->text, "… %u more", count - index);
    return false;
}

static void add_ids(Describer *describer, ColumnIds ids)
{
    for (uint32_t i = 0; i < ids.count && next_item(describer, i, ids.count); i++)
        write_column(&describer->printer, ids.items[i]);
}

static void add_target(Describer *describer, ColumnId id)
{
    write_column(&describer->printer, id);
    add(describer, " = ");
}

static bool is_rename(const Ctx *cx, const Assignment *item)
{
    return item->value->kind == EXPR_COLUMN &&
           name_equal(column_info(cx, item->id)->name, column_info(cx, item->value->column)->name);
}

static uint32_t add_assignments(Describer *describer, Assignments items, bool shows_renames)
{
    Assignments shown = {0};
    VEC_FOREACH (item, items) {
        const void *number = item->value->kind == EXPR_COLUMN
                                 ? column_map_get(&describer->names, item->value->column)
                                 : NULL;
        if (number)
            column_map_put(describer->cx, &describer->names, item->id, number);
        if (shows_renames || !is_rename(describer->cx, item))
            vec_push(describer->cx->arena, &shown, *item);
    }
    for (uint32_t i = 0; i < shown.count && next_item(describer, i, shown.count); i++) {
        if (!is_rename(describer->cx, &shown.items[i]))
            add_target(describer, shown.items[i].id);
        print_expr(&describer->printer, shown.items[i].value);
    }
    return shown.count;
}

static void add_table_name(Describer *describer, const Table *table)
{
    buf_name(&describer->text,
             name_is(table->database, "default") ? table->name : table->full_name);
}

static void add_partitions_read(Describer *describer, const PlanScan *scan)
{
    const ScanPartitions *partitions = scan->partitions;
    uint32_t total = table_partition_count(scan->table);
    if (scan->table->partitions_open || !total) {
        add(describer, partitions->filter ? "partitions where " : "all partitions");
        if (partitions->filter)
            print_expr(&describer->printer, partitions->filter);
        return;
    }
    buf_format(&describer->text, "%s%u of %u partitions", partitions->uncertain ? "at most " : "",
               partitions->known.count, total);
}

static void describe_scan(Describer *describer, const PlanScan *scan, const Operator *op,
                          ViewNode *node)
{
    const Table *table = scan->table;
    if (scan->partitions)
        add_partitions_read(describer, scan);
    if (op && !table->undefined && !table->open) {
        uint32_t read = 0;
        COLSET_FOREACH (id, op->output)
            read += id < scan->first_column + table->columns.count;
        add(describer, describer->text.length ? ", " : "");
        buf_int(&describer->text, read);
        add(describer, " of ");
        buf_int(&describer->text, table->columns.count);
        add(describer, " columns");
    }
    if (table->undefined || (op && op->assumed)) {
        add(describer, describer->text.length ? ", " : "");
        add(describer, table->undefined ? "defined nowhere" : "no statistics");
    }
    if (describer->text.length)
        node->note = take(describer);
    add_table_name(describer, table);
    if (!name_equal(scan->alias, table->name)) {
        add(describer, " ");
        buf_name(&describer->text, scan->alias);
    }
    if (scan->sample)
        buf_format(&describer->text, " sample %g %s", scan->sample->amount,
                   AST_ENUM_TEXT(AstSampleKind, scan->sample->kind));
}

static bool describe_filter(Describer *describer, const PlanFilter *filter)
{
    Exprs shown = {0}, conjuncts = expr_conjuncts(describer->cx, filter->predicate);
    VEC_FOREACH (conjunct, conjuncts)
        if (!(*conjunct)->implied)
            vec_push(describer->cx->arena, &shown, *conjunct);
    print_conjuncts(&describer->printer, shown);
    return shown.count;
}

static const char *describe_join(Describer *describer, const PlanJoin *join, const Operator *op,
                                 ViewNode *node)
{
    static const char *const KINDS[] = {
        [JOIN_INNER] = "",
        [JOIN_LEFT] = "left ",
        [JOIN_RIGHT] = "right ",
        [JOIN_FULL] = "full ",
        [JOIN_SEMI] = "semi ",
        [JOIN_ANTI] = "anti ",
        [JOIN_SINGLE] = "single-row ",
    };
    static const char *const STRATEGIES[] = {
        [STRATEGY_SHUFFLE] = "Shuffle join",
        [STRATEGY_MAP] = "Map join",
        [STRATEGY_BUCKET_MAP] = "Bucket map join",
        [STRATEGY_SORT_MERGE_BUCKET] = "Sorted merge join",
    };
    if (op && op->join.reason)
        node->note = str_format(describer->cx->arena, "not a map join: %s", op->join.reason);
    add(describer, KINDS[join->kind]);
    if (op && !op->join.keys.count)
        add(describer, "cross product ");
    if (!expr_is_true(join->condition)) {
        add(describer, "on ");
        print_expr(&describer->printer, join->condition);
    } else if (describer->text.length) {
        describer->text.length--;
    }
    return op ? STRATEGIES[op->join.strategy] : "Join";
}

static void describe_aggregate(Describer *describer, const PlanAggregate *aggregate, Phase phase)
{
    AggregateCalls calls = aggregate->calls;
    for (uint32_t i = 0;
         phase != PHASE_PARTIAL && i < calls.count && next_item(describer, i, calls.count); i++) {
        add_target(describer, calls.items[i].id);
        print_aggregate(&describer->printer, &calls.items[i]);
    }
    if (aggregate->keys.count) {
        add(describer, describer->text.length ? " by " : "by ");
        add_assignments(describer, aggregate->keys, true);
    }
    if (aggregate->sets.count)
        buf_format(&describer->text, " in %u grouping sets", aggregate->sets.count);
}

static void add_ordering(Describer *describer, Exprs partition_by, SortKeys order_by)
{
    if (partition_by.count) {
        add(describer, describer->text.length ? " by " : "by ");
        print_exprs(&describer->printer, partition_by);
    }
    if (order_by.count) {
        add(describer, describer->text.length ? " ordered by " : "by ");
        print_sort_keys(&describer->printer, order_by);
    }
}

static void describe_window(Describer *describer, const PlanWindow *window)
{
    for (uint32_t i = 0; i < window->calls.count && next_item(describer, i, window->calls.count);
         i++) {
        const WindowCall *call = &window->calls.items[i];
        add_target(describer, call->function.id);
        print_aggregate(&describer->printer, &call->function);
        add(describer, call->ignore_nulls ? " IGNORE NULLS" : "");
        if (has_own_frame(window, call)) {
            add(describer, " ");
            print_frame(&describer->text, call->frame);
        }
    }
    add_ordering(describer, window->partition_by, window->order_by);
}

static const char *describe_sort(Describer *describer, const PlanSort *sort)
{
    if (sort->top != NO_LIMIT)
        buf_int(&describer->text, sort->top);
    if (sort->distribute_by.count) {
        add_ordering(describer, sort->distribute_by, sort->keys);
    } else {
        add(describer, describer->text.length ? " by " : "by ");
        print_sort_keys(&describer->printer, sort->keys);
    }
    return sort->top != NO_LIMIT       ? "Top"
           : sort->global              ? "Sort"
           : sort->distribute_by.count ? "Distribute"
                                       : "Sort each part";
}

static void describe_limit(Describer *describer, const PlanLimit *limit)
{
    if (limit->unknown) {
        buf_str(&describer->text, span_text(&describer->cx->sources, limit->base.span));
        return;
    }
    buf_int(&describer->text, limit->count);
    if (limit->offset)
        buf_format(&describer->text, " after %lld", (long long)limit->offset);
}

static const char *describe_set_operation(Describer *describer, const PlanSetOperation *set)
{
    static const char *const TITLES[][2] = {[SET_UNION] = {"Union", "Union all"},
                                            [SET_INTERSECT] = {"Intersect", "Intersect all"},
                                            [SET_EXCEPT] = {"Except", "Except all"}};
    add_ids(describer, set->columns);
    return TITLES[set->op][set->all];
}

/* NULL if the node is not worth a line. */
static const char *describe_node(Describer *describer, const Plan *plan, const Operator *op,
                                 ViewNode *node)
{
    Phase phase = op ? op->phase : PHASE_WHOLE;
    switch (plan->kind) {
    case PLAN_SCAN:
        describe_scan(describer, plan_as_scan(plan), op, node);
        return "Scan";
    case PLAN_VALUES:
        add_ids(describer, plan_as_values(plan)->columns);
        return plan_is_empty(plan)                   ? "No rows"
               : plan_as_values(plan)->columns.count ? "Values"
                                                     : "One row";
    case PLAN_REFERENCE:
        buf_name(&describer->text, plan_as_reference(plan)->shared->name);
        return "Read";
    case PLAN_FILTER:
        return describe_filter(describer, plan_as_filter(plan)) ? "Filter" : NULL;
    case PLAN_PROJECT:
        return add_assignments(describer, plan_as_project(plan)->items, false) ? "Compute" : NULL;
    case PLAN_JOIN:
        describer->joined = plan_as_join(plan)->condition->columns;
        return describe_join(describer, plan_as_join(plan), op, node);
    case PLAN_AGGREGATE:
        describe_aggregate(describer, plan_as_aggregate(plan), phase);
        return phase == PHASE_PARTIAL ? "Partial group" : "Group";
    case PLAN_WINDOW:
        describe_window(describer, plan_as_window(plan));
        return "Window";
    case PLAN_SORT:
        return describe_sort(describer, plan_as_sort(plan));
    case PLAN_LIMIT:
        describe_limit(describer, plan_as_limit(plan));
        return phase == PHASE_PARTIAL ? "Partial limit" : "Limit";
    case PLAN_SET_OPERATION:
        return describe_set_operation(describer, plan_as_set_operation(plan));
    case PLAN_GENERATE:
        add_ids(describer, plan_as_generate(plan)->columns);
        add(describer, " = ");
        print_expr(&describer->printer, plan_as_generate(plan)->call);
        return plan_as_generate(plan)->outer ? "Expand outer" : "Expand";
    case PLAN_TRANSFORM:
        break;
    }
    print_exprs(&describer->printer, plan_as_transform(plan)->args);
    buf_format(&describer->text, " through '%.*s'", STR_ARG(plan_as_transform(plan)->script));
    return "Transform";
}

bool describe_plan(Describer *describer, const Plan *plan, const Operator *op, ViewNode *node)
{
    node->title = describe_node(describer, plan, op, node);
    node->detail = take(describer);
    node->role = !plan->input_count ? ROLE_SOURCE : plan->kind == PLAN_JOIN ? ROLE_JOIN : ROLE_STEP;
    node->span = plan->span;
    return node->title;
}

void describe_exchange(Describer *describer, const Operator *exchange, ViewNode *node)
{
    static const char *const TITLES[] = {
        [EDGE_SHUFFLE] = "Shuffle",     [EDGE_GATHER] = "Shuffle", [EDGE_BROADCAST] = "Broadcast",
        [EDGE_BUCKET] = "Send buckets", [EDGE_CROSS] = "Spread",   [EDGE_CONTAINS] = "Pass",
    };
    EdgeKind kind = exchange->exchange.kind;
    if (exchange->exchange.to_one_reducer)
        add(describer, "to one reducer");
    else if (kind != EDGE_BROADCAST)
        add_ordering(describer, exchange->exchange.partition_by, (SortKeys){0});
    node->role = ROLE_EXCHANGE;
    node->title = TITLES[kind];
    node->detail = take(describer);
}

static void add_table_target(Describer *describer, const Sink *sink)
{
    const Table *table = sink->table;
    add_table_name(describer, table);
    for (uint32_t i = 0; sink->kind == SINK_INSERT && i < table->partition_columns.count; i++) {
        add(describer, i ? ", " : " partition ");
        buf_name(&describer->text, table->partition_columns.items[i].name);
        if (i < sink->static_partition.count)
            buf_format(&describer->text, "=%.*s", STR_ARG(sink->static_partition.items[i]));
    }
}

void describe_sink(Describer *describer, const Sink *sink, ViewNode *node)
{
    static const char *const TITLES[] = {
        [SINK_RESULT] = "Result",
        [SINK_DIRECTORY] = "Write to",
        [SINK_INSERT] = "Insert into",
        [SINK_DELETE] = "Delete from",
        [SINK_CHECK] = "Fail if a row is matched twice in",
    };
    if (sink->kind == SINK_DIRECTORY)
        buf_str(&describer->text, sink->destination->directory->text);
    else if (sink->kind != SINK_RESULT)
        add_table_target(describer, sink);
    for (uint32_t i = 0; sink->kind == SINK_RESULT && i < sink->columns.count &&
                         next_item(describer, i, sink->columns.count);
         i++)
        buf_name(&describer->text, sink->columns.items[i].name);
    node->role = ROLE_SINK;
    node->title = sink->kind == SINK_INSERT && sink->overwrite ? "Overwrite" : TITLES[sink->kind];
    node->detail = take(describer);
    node->span = sink->span;
}

void describe_shared(const SharedPlan *shared, ViewNode *node)
{
    static const char *const TITLES[] = {
        [SHARED_CTE] = "With", [SHARED_VIEW] = "View", [SHARED_SOURCE] = "Shared"};
    node->role = ROLE_SINK;
    node->title = TITLES[shared->kind];
    node->detail = name_str(shared->name);
    node->span = shared->span;
}
