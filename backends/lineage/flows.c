/* Follows column ids up through the bound plan. Each id gets the set of origins that its values are
 * computed from, where an origin is the id of a table's column. */
#include "backends/lineage/flows.h"

#include "backends/session/compile.h"

/* Whether a view is a source itself, or stands for its own sources. */
typedef enum { STOP_AT_VIEWS, THROUGH_VIEWS } ViewTreatment;

typedef struct {
    ColSet origins;
    bool is_copy;
} Trace;

typedef struct {
    Ctx *cx;
    ColumnMap traces;
    Map named_origins; /* the id for each path that no scan has an id for */
    ColSetBuilder read;
    Map tables; /* that are read, by full name */
} Tracer;

Str column_path(Arena *arena, ColumnPath path)
{
    return str_format(arena, "%s.%s", path.table.text, path.column.text);
}

static ColumnId named_origin(Tracer *tracer, const Table *table, Name column)
{
    Ctx *cx = tracer->cx;
    Str path = column_path(cx->arena, (ColumnPath){table->full_name, column});
    const ColumnId *known = map_get(&tracer->named_origins, path);
    if (known)
        return *known;
    ColumnId id = column_new(cx, column, T_UNKNOWN);
    column_info(cx, id)->table = table;
    map_put(cx->arena, &tracer->named_origins, path, arena_copy(cx->arena, &id, sizeof id));
    return id;
}

static Trace trace_of_column(const Tracer *tracer, ColumnId id)
{
    const Trace *trace = column_map_get(&tracer->traces, id);
    if (trace)
        return *trace;
    return column_info(tracer->cx, id)->table ? (Trace){colset_of(id), true} : (Trace){0};
}

static void set_trace(Tracer *tracer, ColumnId id, Trace trace)
{
    column_map_put(tracer->cx, &tracer->traces, id,
                   arena_copy(tracer->cx->arena, &trace, sizeof trace));
}

static Trace merged(Tracer *tracer, Trace a, Trace b)
{
    return (Trace){colset_union(tracer->cx->arena, a.origins, b.origins), a.is_copy && b.is_copy};
}

static void trace_plan(Tracer *tracer, const Plan *plan);

static Trace trace_of_expr(Tracer *tracer, const Expr *expr)
{
    Ctx *cx = tracer->cx;
    ctx_check_depth(cx);
    if (expr->kind == EXPR_COLUMN)
        return trace_of_column(tracer, expr->column);
    ColSetBuilder origins = {0};
    for (uint32_t i = 0; i < expr->arg_count; i++) {
        ColSet found = trace_of_expr(tracer, expr->args[i]).origins;
        if (expr->kind != EXPR_UNLISTED) {
            colset_add_all(cx->arena, &origins, found);
            continue;
        }
        COLSET_FOREACH (id, found)
            if (column_is_rest(cx, id))
                colset_add_all(
                    cx->arena, &origins,
                    colset_of(named_origin(tracer, column_info(cx, id)->table, expr->unlisted)));
    }
    if (expr->kind == EXPR_SUBQUERY && expr->subquery->column)
        colset_add_all(cx->arena, &origins,
                       trace_of_column(tracer, expr->subquery->column).origins);
    return (Trace){colset_finish(&origins), expr->kind == EXPR_UNLISTED};
}

static Trace trace_of_list(Tracer *tracer, Exprs exprs)
{
    Trace trace = {0};
    VEC_FOREACH (expr, exprs)
        trace = merged(tracer, trace, trace_of_expr(tracer, *expr));
    return trace;
}

static void trace_assignments(Tracer *tracer, Assignments items)
{
    VEC_FOREACH (item, items)
        set_trace(tracer, item->id, trace_of_expr(tracer, item->value));
}

static void trace_all(Tracer *tracer, ColumnIds ids, Trace trace)
{
    VEC_FOREACH (id, ids)
        set_trace(tracer, *id, trace);
}

static void trace_window(Tracer *tracer, const PlanWindow *window)
{
    Trace keys = trace_of_list(tracer, window->partition_by);
    VEC_FOREACH (key, window->order_by)
        keys = merged(tracer, keys, trace_of_expr(tracer, key->value));
    VEC_FOREACH (call, window->calls)
        set_trace(tracer, call->function.id,
                  merged(tracer, keys, trace_of_expr(tracer, call->function.call)));
}

static void trace_set_operation(Tracer *tracer, const PlanSetOperation *set)
{
    Arena *arena = tracer->cx->arena;
    for (uint32_t c = 0; c < set->columns.count; c++) {
        ColSetBuilder origins = {0};
        bool is_copy = true;
        for (uint32_t i = 0; i < set->base.input_count; i++) {
            Trace source = trace_of_column(tracer, set->sources[i * set->columns.count + c]);
            colset_add_all(arena, &origins, source.origins);
            is_copy &= source.is_copy;
        }
        ColSet all = colset_finish(&origins);
        colset_add_all(arena, &tracer->read, all);
        set_trace(tracer, set->columns.items[c], (Trace){all, is_copy});
    }
}

static void note_table(Tracer *tracer, const Table *table)
{
    if (table)
        map_put_name(tracer->cx->arena, &tracer->tables, table->full_name, table);
}

static void trace_reference(Tracer *tracer, const PlanReference *reference)
{
    note_table(tracer, reference->shared->view);
    for (uint32_t i = 0; i < reference->columns.count; i++)
        set_trace(tracer, reference->columns.items[i],
                  trace_of_column(tracer, reference->sources.items[i]));
}

static void trace_node(Tracer *tracer, const Plan *plan)
{
    switch (plan->kind) {
    case PLAN_PROJECT:
        trace_assignments(tracer, plan_as_project(plan)->items);
        break;
    case PLAN_AGGREGATE:
        trace_assignments(tracer, plan_as_aggregate(plan)->keys);
        VEC_FOREACH (call, plan_as_aggregate(plan)->calls)
            set_trace(tracer, call->id, trace_of_expr(tracer, call->call));
        break;
    case PLAN_WINDOW:
        trace_window(tracer, plan_as_window(plan));
        break;
    case PLAN_SET_OPERATION:
        trace_set_operation(tracer, plan_as_set_operation(plan));
        break;
    case PLAN_GENERATE:
        trace_all(tracer, plan_as_generate(plan)->columns,
                  trace_of_expr(tracer, plan_as_generate(plan)->call));
        break;
    case PLAN_TRANSFORM:
        trace_all(tracer, plan_as_transform(plan)->columns,
                  trace_of_list(tracer, plan_as_transform(plan)->args));
        break;
    case PLAN_REFERENCE:
        trace_reference(tracer, plan_as_reference(plan));
        break;
    case PLAN_SCAN:
        note_table(tracer, plan_as_scan(plan)->table);
        break;
    case PLAN_VALUES:
    case PLAN_FILTER:
    case PLAN_JOIN:
    case PLAN_SORT:
    case PLAN_LIMIT:
        break;
    }
}

static const Plan *trace_subquery(void *data, const Plan *plan)
{
    trace_plan(data, plan);
    return plan;
}

static void note_read(void *data, const Expr *expr)
{
    Tracer *tracer = data;
    colset_add_all(tracer->cx->arena, &tracer->read, trace_of_expr(tracer, expr).origins);
}

static void trace_plan(Tracer *tracer, const Plan *plan)
{
    ctx_check_depth(tracer->cx);
    for (uint32_t i = 0; i < plan->input_count; i++)
        trace_plan(tracer, plan->inputs[i]);
    plan_map_subqueries(tracer->cx, plan, trace_subquery, tracer);
    plan_each_expr(plan, note_read, tracer);
    trace_node(tracer, plan);
}

static void stop_at_view(Tracer *tracer, const SharedPlan *shared)
{
    VEC_FOREACH (column, shared->outputs)
        set_trace(tracer, column->id,
                  (Trace){colset_of(named_origin(tracer, shared->view, column->name)), true});
}

static Tracer trace_statement(Ctx *cx, const Statement *statement, ViewTreatment views)
{
    Tracer tracer = {.cx = cx};
    VEC_FOREACH (shared, statement->shared) {
        if (views == THROUGH_VIEWS || !((*shared)->view || (*shared)->in_view))
            trace_plan(&tracer, (*shared)->plan);
        else if ((*shared)->view)
            stop_at_view(&tracer, *shared);
    }
    VEC_FOREACH (sink, statement->sinks)
        trace_plan(&tracer, sink->plan);
    return tracer;
}

static ColumnPaths paths_of(Ctx *cx, ColSet origins)
{
    ColumnPaths paths = {0};
    Map seen = {0};
    COLSET_FOREACH (id, origins) {
        const ColumnInfo *info = column_info(cx, id);
        ColumnPath path = {info->table->full_name, info->name};
        Str key = column_path(cx->arena, path);
        if (!map_get(&seen, key))
            vec_push(cx->arena, &paths, path);
        map_put(cx->arena, &seen, key, info);
    }
    return paths;
}

static void add_flow(Tracer *tracer, ColumnFlows *flows, const Table *table, Name column,
                     ColumnId id)
{
    Trace trace = trace_of_column(tracer, id);
    vec_push(tracer->cx->arena, flows,
             (ColumnFlow){
                 {table->full_name, column}, paths_of(tracer->cx, trace.origins), trace.is_copy});
}

/* Where columns cannot be paired, the select list's names are the best guess at the table's. */
static void add_sink_flows(Tracer *tracer, ColumnFlows *flows, const Sink *sink)
{
    VEC_FOREACH (column, sink->columns)
        add_flow(tracer, flows, sink->table, column->name, column->id);
}

static ColumnFlows flows_of(Tracer *tracer, const Outcome *outcome)
{
    ColumnFlows flows = {0};
    const Statement *statement = outcome_query(outcome);
    VEC_FOREACH (sink, statement->sinks)
        if (sink->kind == SINK_INSERT)
            add_sink_flows(tracer, &flows, sink);
    const Table *view = outcome->bound ? NULL : outcome->ddl->table;
    OutputColumns columns = view ? statement->sinks.items[0].columns : (OutputColumns){0};
    for (uint32_t i = 0; i < columns.count; i++)
        add_flow(tracer, &flows, view,
                 columns.count == table_column_count(view) ? table_column(view, i)->name
                                                           : columns.items[i].name,
                 columns.items[i].id);
    return flows;
}

ColumnFlows outcome_flows(Ctx *cx, const Outcome *outcome)
{
    const Statement *statement = outcome_query(outcome);
    if (!statement || (outcome->bound && statement->sinks.count == 1 &&
                       statement->sinks.items[0].kind == SINK_RESULT))
        return (ColumnFlows){0};
    Tracer tracer = trace_statement(cx, statement, THROUGH_VIEWS);
    return flows_of(&tracer, outcome);
}

static void note_outputs_read(Tracer *tracer, OutputColumns columns)
{
    VEC_FOREACH (column, columns)
        colset_add_all(tracer->cx->arena, &tracer->read,
                       trace_of_column(tracer, column->id).origins);
}

static StatementFlows finish_flows(Tracer *tracer, ColumnFlows flows)
{
    Ctx *cx = tracer->cx;
    StatementFlows all = {flows, .columns_read = paths_of(cx, colset_finish(&tracer->read))};
    VEC_FOREACH (entry, tracer->tables.entries) {
        const Table *table = entry->value;
        vec_push(cx->arena, &all.tables, table);
        vec_push(cx->arena, &all.tables_read, (ColumnPath){.table = table->full_name});
    }
    return all;
}

StatementFlows statement_flows(Ctx *cx, const Outcome *outcome)
{
    const Statement *statement = outcome_query(outcome);
    Tracer tracer = trace_statement(cx, statement, STOP_AT_VIEWS);
    VEC_FOREACH (sink, statement->sinks)
        note_outputs_read(&tracer, sink->columns);
    return finish_flows(&tracer, flows_of(&tracer, outcome));
}

typedef struct {
    Tracer tracer;
    Map seen;
} ViewTracer;

/* The CTEs and views that a view's plan refers to come first. */
static WalkAction trace_referenced(void *data, const Plan *plan)
{
    ViewTracer *view = data;
    Ctx *cx = view->tracer.cx;
    const PlanReference *reference = plan->kind == PLAN_REFERENCE ? plan_as_reference(plan) : NULL;
    Str key =
        reference ? (Str){(const char *)&reference->shared, sizeof reference->shared} : (Str){0};
    if (!reference || map_get(&view->seen, key))
        return WALK_CONTINUE;
    map_put(cx->arena, &view->seen, key, reference);
    if (reference->shared->view) {
        stop_at_view(&view->tracer, reference->shared);
    } else {
        plan_walk(cx, reference->shared->plan, trace_referenced, view);
        trace_plan(&view->tracer, reference->shared->plan);
    }
    return WALK_CONTINUE;
}

StatementFlows view_flows(Ctx *cx, const SharedPlan *view)
{
    ViewTracer tracing = {.tracer = {.cx = cx}};
    plan_walk(cx, view->plan, trace_referenced, &tracing);
    trace_plan(&tracing.tracer, view->plan);
    note_outputs_read(&tracing.tracer, view->outputs);
    ColumnFlows flows = {0};
    VEC_FOREACH (column, view->outputs)
        add_flow(&tracing.tracer, &flows, view->view, column->name, column->id);
    return finish_flows(&tracing.tracer, flows);
}
