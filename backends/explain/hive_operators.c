/* Each operator as Hive names it, with its attributes. */
#include "backends/explain/hive_layout.h"

/* Writes what has been printed to writer->line as the value of an attribute. */
static void attribute(HiveWriter *writer, const char *name)
{
    if (writer->line.length)
        hive_line(writer, "%s%.*s", name, STR_ARG(buf_view(&writer->line)));
    writer->line.length = 0;
}

static void separate(HiveWriter *writer)
{
    buf_text(&writer->line, writer->line.length ? ", " : "");
}

static void add_typed(HiveWriter *writer, const Expr *expr)
{
    separate(writer);
    print_expr(&writer->printer, expr);
    buf_text(&writer->line, " (type: ");
    type_print(&writer->line, expr->type);
    buf_char(&writer->line, ')');
}

static void typed_attribute(HiveWriter *writer, const char *name, Exprs exprs)
{
    VEC_FOREACH (expr, exprs)
        add_typed(writer, *expr);
    attribute(writer, name);
}

static void output_names(HiveWriter *writer, ColSet columns)
{
    COLSET_FOREACH (id, columns) {
        separate(writer);
        writer->printer.write_column(&writer->printer, id);
    }
    attribute(writer, "outputColumnNames: ");
}

static void begin(HiveWriter *writer, const char *name)
{
    hive_line(writer, "%s", name);
    writer->indent += 2;
}

void hive_write_table(HiveWriter *writer, const Table *table)
{
    hive_line(writer, "table:");
    if (table->storage && table->storage->input_format.data) {
        hive_line(writer, "    input format: %.*s", STR_ARG(table->storage->input_format));
        hive_line(writer, "    output format: %.*s", STR_ARG(table->storage->output_format));
        hive_line(writer, "    serde: %.*s", STR_ARG(table->storage->serde));
    }
    hive_line(writer, "    name: %s", table->full_name.text);
}

static void write_scan(HiveWriter *writer, const PlanScan *scan)
{
    begin(writer, "TableScan");
    hive_line(writer, "alias: %s", scan->alias.text);
    if (scan->partitions && scan->partitions->filter)
        typed_attribute(writer, "filterExpr: ", EXPRS(scan->partitions->filter));
    if (!writer->extended)
        return;
    hive_line(writer, "table: %s", scan->table->full_name.text);
    for (uint32_t i = 0; scan->partitions && i < scan->partitions->known.count; i++)
        hive_line(writer, "partition: %.*s", STR_ARG(scan->partitions->known.items[i]->name));
}

static void write_select(HiveWriter *writer, const Operator *op)
{
    Ctx *cx = writer->cx;
    ColumnMap computed = {0};
    VEC_FOREACH (item, plan_as_project(op->plan)->items)
        column_map_put(cx, &computed, item->id, item->value);
    begin(writer, "Select Operator");
    COLSET_FOREACH (id, op->output)
        add_typed(writer, expr_substitute(cx, expr_column(cx, id, op->plan->span), &computed));
    attribute(writer, "expressions: ");
    output_names(writer, op->output);
}

static void write_join(HiveWriter *writer, const Operator *op)
{
    static const char *const KINDS[] = {
        [JOIN_INNER] = "Inner Join",       [JOIN_LEFT] = "Left Outer Join",
        [JOIN_RIGHT] = "Right Outer Join", [JOIN_FULL] = "Full Outer Join",
        [JOIN_SEMI] = "Left Semi Join",    [JOIN_ANTI] = "Anti Join",
        [JOIN_SINGLE] = "Left Outer Join",
    };
    bool is_map_join =
        op->join.strategy == STRATEGY_MAP || op->join.strategy == STRATEGY_BUCKET_MAP;
    begin(writer, is_map_join ? "Map Join Operator" : "Merge Join Operator");
    hive_line(writer, "condition map:");
    hive_line(writer, "     %s 0 to 1", KINDS[plan_as_join(op->plan)->kind]);
    hive_line(writer, "keys:");
    for (int side = 0; side < 2; side++) {
        VEC_FOREACH (key, op->join.keys)
            add_typed(writer, side ? key->right : key->left);
        buf_text(&writer->line, op->join.keys.count ? "" : " ");
        attribute(writer, side ? "  1 " : "  0 ");
    }
    output_names(writer, op->output);
    const Vertex *held = op->inputs.items[op->join.build]->vertex;
    if (is_map_join && held) {
        hive_line(writer, "input vertices:");
        hive_line(writer, "  %u %s", op->join.build, held->name);
    }
    print_conjuncts(&writer->printer, op->join.residual);
    attribute(writer, "residual filter predicates: ");
}

static void write_group_by(HiveWriter *writer, const Operator *op)
{
    static const char *const MODES[] = {
        [PHASE_WHOLE] = "complete", [PHASE_PARTIAL] = "hash", [PHASE_FINAL] = "mergepartial"};
    const PlanAggregate *aggregate = plan_as_aggregate(op->plan);
    begin(writer, "Group By Operator");
    VEC_FOREACH (call, aggregate->calls) {
        separate(writer);
        print_aggregate(&writer->printer, call);
    }
    attribute(writer, "aggregations: ");
    VEC_FOREACH (key, aggregate->keys)
        add_typed(writer, op->phase == PHASE_FINAL
                              ? expr_column(writer->cx, key->id, op->plan->span)
                              : key->value);
    attribute(writer, "keys: ");
    VEC_FOREACH (set, aggregate->sets)
        buf_format(&writer->line, "%s%llu", set == aggregate->sets.items ? "" : ", ",
                   (unsigned long long)*set);
    attribute(writer, "grouping sets: ");
    hive_line(writer, "mode: %s", MODES[op->phase]);
    output_names(writer, op->output);
}

static void write_window(HiveWriter *writer, const PlanWindow *window)
{
    begin(writer, "PTF Operator");
    hive_line(writer, "Windowing table definition");
    print_sort_keys(&writer->printer, window->order_by);
    attribute(writer, "  order by: ");
    print_exprs(&writer->printer, window->partition_by);
    attribute(writer, "  partition by: ");
    VEC_FOREACH (call, window->calls) {
        print_aggregate(&writer->printer, &call->function);
        attribute(writer, "  window function: ");
        print_frame(&writer->line, call->frame);
        attribute(writer, "    window frame: ");
    }
}

static void write_limit(HiveWriter *writer, const PlanLimit *limit)
{
    begin(writer, "Limit");
    hive_line(writer, "Number of rows: %.*s",
              STR_ARG(span_text(&writer->cx->sources, limit->base.span)));
    if (limit->offset)
        hive_line(writer, "Offset of rows: %lld", (long long)limit->offset);
}

static void write_step(HiveWriter *writer, const Operator *op)
{
    const Plan *plan = op->plan;
    switch (plan->kind) {
    case PLAN_SCAN:
        write_scan(writer, plan_as_scan(plan));
        break;
    case PLAN_VALUES:
    case PLAN_REFERENCE:
        begin(writer, "TableScan");
        hive_line(writer, "alias: %s",
                  plan->kind == PLAN_VALUES ? "_dummy_table"
                                            : plan_as_reference(plan)->shared->name.text);
        break;
    case PLAN_FILTER:
        begin(writer, "Filter Operator");
        typed_attribute(writer, "predicate: ", EXPRS(plan_as_filter(plan)->predicate));
        break;
    case PLAN_PROJECT:
        write_select(writer, op);
        break;
    case PLAN_JOIN:
        write_join(writer, op);
        break;
    case PLAN_AGGREGATE:
        write_group_by(writer, op);
        break;
    case PLAN_WINDOW:
        write_window(writer, plan_as_window(plan));
        break;
    case PLAN_LIMIT:
        write_limit(writer, plan_as_limit(plan));
        break;
    case PLAN_SORT:
    case PLAN_SET_OPERATION:
        begin(writer, plan->kind == PLAN_SORT ? "Select Operator" : "Union");
        output_names(writer, op->output);
        break;
    case PLAN_GENERATE:
        begin(writer, "UDTF Operator");
        print_expr(&writer->printer, plan_as_generate(plan)->call);
        attribute(writer, "function name: ");
        if (plan_as_generate(plan)->outer)
            hive_line(writer, "outer lateral view: true");
        break;
    case PLAN_TRANSFORM:
        begin(writer, "Transform Operator");
        hive_line(writer, "command: %.*s", STR_ARG(plan_as_transform(plan)->script));
        break;
    }
}

static void write_exchange(HiveWriter *writer, const Operator *op)
{
    SortKeys keys = op->exchange.order_by;
    ColSet values = op->output;
    begin(writer, "Reduce Output Operator");
    VEC_FOREACH (key, keys) {
        add_typed(writer, key->value);
        if (key->value->kind == EXPR_COLUMN)
            values = colset_minus(writer->cx->arena, values, key->value->columns);
    }
    attribute(writer, "key expressions: ");
    VEC_FOREACH (key, keys)
        buf_char(&writer->line, key->nulls_first ? 'a' : 'z');
    attribute(writer, "null sort order: ");
    VEC_FOREACH (key, keys)
        buf_char(&writer->line, key->descending ? '-' : '+');
    attribute(writer, "sort order: ");
    typed_attribute(writer, "Map-reduce partition columns: ", op->exchange.partition_by);
    if (op->exchange.top != NO_LIMIT)
        hive_line(writer, "TopN: %lld", (long long)op->exchange.top);
    COLSET_FOREACH (id, values)
        add_typed(writer, expr_column(writer->cx, id, (Span){0}));
    attribute(writer, "value expressions: ");
}

static void write_sink(HiveWriter *writer, const Operator *op)
{
    begin(writer, writer->is_fetch ? "ListSink" : "File Output Operator");
    if (op->shared)
        hive_line(writer, "name: %s", op->shared->name.text);
    else if (op->sink->table)
        hive_write_table(writer, op->sink->table);
}

void hive_write_operators(HiveWriter *writer, const Operator *last)
{
    ctx_check_depth(writer->cx);
    VEC_FOREACH (input, last->inputs)
        if ((*input)->vertex == last->vertex && !(*input)->same_input_as)
            hive_write_operators(writer, *input);
    if (last->kind == OPERATOR_STEP)
        write_step(writer, last);
    else if (last->kind == OPERATOR_EXCHANGE)
        write_exchange(writer, last);
    else
        write_sink(writer, last);
    if (last->actual.is_known)
        hive_line(writer, "Statistics: Num rows: %.0f/%.0f Data size: %.0f Time: %.1f ms",
                  last->rows, last->actual.rows, last->bytes, last->actual.ms);
    else if (!writer->is_fetch)
        hive_line(writer, "Statistics: Num rows: %.0f Data size: %.0f Basic stats: %s", last->rows,
                  last->bytes, last->assumed ? "NONE" : "COMPLETE");
}
