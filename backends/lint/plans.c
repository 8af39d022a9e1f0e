/* Walks bound plans for the rules, and follows columns back to their tables. */
#include "backends/lint/plans.h"

#include "ast/base/utf8.h"

typedef struct Tour {
    Lint *lint;
    PlanCheck *check_plan;
    ExprCheck *check_expr;
} Tour;

static void visit_expr(void *data, const Expr *expr)
{
    const Tour *tour = data;
    ctx_check_depth(tour->lint->cx);
    tour->check_expr(tour->lint, expr);
    for (uint32_t i = 0; i < expr->arg_count; i++)
        visit_expr(data, expr->args[i]);
}

static WalkAction visit_plan(void *data, const Plan *plan)
{
    const Tour *tour = data;
    if (tour->check_plan)
        tour->check_plan(tour->lint, plan);
    else
        plan_each_expr(plan, visit_expr, data);
    return WALK_CONTINUE;
}

static void tour_written(Tour tour, const Statement *statement)
{
    VEC_FOREACH (shared, statement->shared)
        if ((*shared)->kind != SHARED_VIEW && !(*shared)->in_view)
            plan_walk(tour.lint->cx, (*shared)->plan, visit_plan, &tour);
    VEC_FOREACH (sink, statement->sinks)
        plan_walk(tour.lint->cx, sink->plan, visit_plan, &tour);
}

void each_written_plan(Lint *lint, const Statement *statement, PlanCheck *check)
{
    tour_written((Tour){lint, .check_plan = check}, statement);
}

void each_written_expr(Lint *lint, const Statement *statement, ExprCheck *check)
{
    tour_written((Tour){lint, .check_expr = check}, statement);
}

const Expr *without_conversions(const Expr *expr)
{
    while (expr->kind == EXPR_CAST && !expr->written)
        expr = expr->args[0];
    return expr;
}

const char *quoted_text(Lint *lint, Span span)
{
    enum { LONGEST = 48 };
    Str whole = span_text(&lint->cx->sources, span), text = utf8_prefix(whole, LONGEST);
    for (size_t i = 0; i < text.length; i++)
        if (text.data[i] == '\n' || text.data[i] == '\r')
            text.length = i;
    return str_format(lint->cx->arena, "`%.*s%s`", STR_ARG(text),
                      text.length < whole.length ? "…" : "")
        .data;
}

static void note_source(Lint *lint, ColumnId id, ColumnId source)
{
    if (id != source)
        lint->sources[id] = source;
}

static void note_sources(Lint *lint, const Plan *plan)
{
    const PlanReference *reference = plan_as_reference(plan);
    for (uint32_t i = 0; reference && i < reference->columns.count; i++)
        note_source(lint, reference->columns.items[i], reference->sources.items[i]);
    Assignments items = plan->kind == PLAN_PROJECT     ? plan_as_project(plan)->items
                        : plan->kind == PLAN_AGGREGATE ? plan_as_aggregate(plan)->keys
                                                       : (Assignments){0};
    VEC_FOREACH (item, items)
        if (item->value->kind == EXPR_COLUMN)
            note_source(lint, item->id, item->value->column);
}

ColumnId column_source(Lint *lint, ColumnId id)
{
    if (!lint->sources) {
        lint->sources = NEW_ARRAY(lint->cx, ColumnId, column_limit(lint->cx));
        lint->source_count = column_limit(lint->cx);
        statement_walk(lint->cx, lint->bound, visit_plan,
                       &(Tour){lint, .check_plan = note_sources});
    }
    return id < lint->source_count ? lint->sources[id] : 0;
}

ColumnId scanned_column(Lint *lint, ColumnId id)
{
    while (column_source(lint, id))
        id = column_source(lint, id);
    return column_origin(lint->cx, id) ? id : 0;
}

ColumnId partition_column_of(Lint *lint, const Expr *expr)
{
    ColumnId id = expr->kind == EXPR_COLUMN ? scanned_column(lint, expr->column) : 0;
    const ColumnInfo *info = id ? column_info(lint->cx, id) : NULL;
    return info && info->position >= info->table->columns.count ? id : 0;
}

TableColumns insert_targets(Ctx *cx, const Sink *sink)
{
    TableColumns targets = {0};
    if (sink->kind != SINK_INSERT || !sink->destination || !sink->is_fitted)
        return targets;
    const Table *table = sink->table;
    AstList listed = sink->destination->columns;
    for (uint32_t i = 0; i < (listed.count ? listed.count : table->columns.count); i++) {
        int32_t position =
            listed.count ? table_find_column(table, AST_AT(AstName, listed, i)->name) : (int32_t)i;
        if (position < 0)
            return (TableColumns){0};
        vec_push(cx->arena, &targets, *table_column(table, (uint32_t)position));
    }
    for (uint32_t i = 0; i < sink->dynamic_count && targets.count < sink->selected.count; i++)
        vec_push(cx->arena, &targets,
                 table->partition_columns.items[sink->static_partition.count + i]);
    return targets.count == sink->selected.count ? targets : (TableColumns){0};
}
