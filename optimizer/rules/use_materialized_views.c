/* Read a materialized view in place of the joins and the grouping that it has done already.
 *
 *   Group(year; sum(x), Filter(shop = 1, Join(sales, dates)))
 *       =>  Group(year; sum(total), Filter(shop = 1, Scan(view by year and shop)))
 *
 * The view must read the same tables and filter no more than the query. Like Hive's, the prediction
 * holds while the view is up to date, which only the cluster knows. */
#include "analyzer/bind/bind.h"
#include "analyzer/catalog/catalog.h"
#include "optimizer/rules/rule.h"

/* Scans, filters, projections and inner joins, with every expression in terms of the scans. */
typedef struct {
    Ctx *cx;
    VEC(const PlanScan *) scans;
    Exprs conjuncts;
    ColumnMap values;
} Region;

static const Expr *in_scans(const Region *region, const Expr *expr)
{
    return expr_substitute(region->cx, expr, &region->values);
}

/* The view's scans take the ids of the query's, so that expressions can be compared. */
static bool add_scan(Region *region, const PlanScan *scan, const Region *query)
{
    VEC_FOREACH (known, region->scans)
        if ((*known)->table == scan->table)
            return false;
    vec_push(region->cx->arena, &region->scans, scan);
    for (uint32_t i = 0; query && i < query->scans.count; i++) {
        const PlanScan *twin = query->scans.items[i];
        if (twin->table != scan->table)
            continue;
        COLSET_FOREACH (id, scan->columns)
            column_map_put(region->cx, &region->values, id,
                           expr_column(region->cx, id - scan->first_column + twin->first_column,
                                       scan->base.span));
        return !scan->sample;
    }
    return !query && !scan->sample;
}

static bool gather(Region *region, const Plan *plan, const Region *query)
{
    Ctx *cx = region->cx;
    ctx_check_depth(cx);
    const PlanJoin *join = plan_as_join(plan);
    const PlanFilter *filter = plan_as_filter(plan);
    const PlanProject *project = plan_as_project(plan);
    if (plan->kind == PLAN_SCAN)
        return add_scan(region, plan_as_scan(plan), query);
    if (plan->has_subquery || !(filter || project || (join && join->kind == JOIN_INNER)))
        return false;
    for (uint32_t i = 0; i < plan->input_count; i++)
        if (!gather(region, plan->inputs[i], query))
            return false;
    for (uint32_t i = 0; project && i < project->items.count; i++)
        column_map_put(cx, &region->values, project->items.items[i].id,
                       in_scans(region, project->items.items[i].value));
    if (!project)
        expr_add_conjuncts(cx, &region->conjuncts,
                           in_scans(region, join ? join->condition : filter->predicate));
    return true;
}

typedef struct {
    Ctx *cx;
    Region query;
    ExprSet offered; /* what the view's columns hold */
    Exprs columns;   /* those columns, in the same order */
    const Plan *source;
    bool is_grouped, lacks_column;
} Match;

static const Expr *from_view(void *data, const Expr *expr)
{
    Match *match = data;
    int32_t at = expr_set_find(match->cx, &match->offered, expr);
    match->lacks_column |= at < 0 && expr->kind == EXPR_COLUMN;
    return at >= 0 ? match->columns.items[at] : expr_map_args(match->cx, expr, from_view, match);
}

static bool take_conjunct(Ctx *cx, Exprs *conjuncts, const Expr *wanted)
{
    const Expr *turned =
        expr_is_call(wanted, FN_EQ)
            ? expr_call(cx, FN_EQ, EXPRS(wanted->args[1], wanted->args[0]), wanted->span)
            : wanted;
    VEC_FOREACH (conjunct, *conjuncts) {
        if (expr_equal(cx, *conjunct, wanted) || expr_equal(cx, *conjunct, turned)) {
            *conjunct = conjuncts->items[--conjuncts->count];
            return true;
        }
    }
    return false;
}

static bool gather_view(Region *view, const Plan *plan, Match *match)
{
    Ctx *cx = view->cx;
    const PlanProject *project = plan_as_project(plan);
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    if (project ? !gather_view(view, plan_input(plan), match)
                : !gather(view, aggregate ? plan_input(plan) : plan, &match->query))
        return false;
    Assignments items = project ? project->items : aggregate ? aggregate->keys : (Assignments){0};
    VEC_FOREACH (item, items)
        column_map_put(cx, &view->values, item->id, in_scans(view, item->value));
    for (uint32_t i = 0; aggregate && i < aggregate->calls.count; i++)
        if (!aggregate->calls.items[i].distinct)
            column_map_put(cx, &view->values, aggregate->calls.items[i].id,
                           in_scans(view, aggregate->calls.items[i].call));
    match->is_grouped |= aggregate != NULL;
    return !aggregate || !aggregate->sets.count;
}

/* Leaves the filtered scan of the view in match->source. */
static bool match_rows(Match *match, const Table *table, Span span)
{
    Ctx *cx = match->cx;
    const Statement *body = bind_materialized_view(cx, table, span);
    Region view = {.cx = cx};
    if (!body || !gather_view(&view, body->sinks.items[0].plan, match) ||
        view.scans.count != match->query.scans.count)
        return false;
    VEC_FOREACH (conjunct, view.conjuncts)
        if (!take_conjunct(cx, &match->query.conjuncts, *conjunct))
            return false;
    const Plan *scan = plan_scan(cx, table, table->name, span);
    OutputColumns outputs = body->sinks.items[0].columns;
    for (uint32_t i = 0; i < outputs.count; i++) {
        const Expr *value = in_scans(&view, expr_column(cx, outputs.items[i].id, span));
        const Expr *column = expr_column(cx, plan_as_scan(scan)->first_column + i, span);
        if (i < table_column_count(table) && type_equal(value->type, column->type) &&
            expr_set_add(cx, &match->offered, value))
            vec_push(cx->arena, &match->columns, column);
    }
    match->source = plan_filter(cx, scan, from_view(match, expr_and(cx, match->query.conjuncts)));
    return true;
}

static const Expr *rewritten(void *data, const Expr *expr)
{
    return from_view(data, in_scans(&((Match *)data)->query, expr));
}

static const Plan *regroup(Match *match, const PlanAggregate *aggregate)
{
    Ctx *cx = match->cx;
    if (!match->is_grouped)
        return plan_with_input(cx, plan_map_exprs(cx, &aggregate->base, rewritten, match),
                               match->source);
    Assignments keys = {0};
    Exprs partials = {0};
    VEC_FOREACH (key, aggregate->keys)
        vec_push(cx->arena, &keys, (Assignment){key->id, rewritten(match, key->value)});
    VEC_FOREACH (item, aggregate->calls) {
        vec_push(cx->arena, &partials, rewritten(match, item->call));
        if (partials.items[partials.count - 1]->kind != EXPR_COLUMN)
            return NULL;
    }
    return aggregates_can_merge(aggregate)
               ? merge_aggregates(cx, aggregate, keys, partials, match->source)
               : NULL;
}

static const Plan *reproject(Match *match, const Plan *plan, ColSet wanted)
{
    Ctx *cx = match->cx;
    Assignments items = {0};
    COLSET_FOREACH (id, wanted)
        vec_push(cx->arena, &items,
                 (Assignment){id, rewritten(match, expr_column(cx, id, plan->span))});
    return match->is_grouped ? NULL : plan_project(cx, match->source, items);
}

typedef struct {
    Ctx *cx;
    OverlayEntries views;
    ColSet wanted;
} Search;

static const Plan *use_views(void *data, const Plan *plan)
{
    Search search = *(const Search *)data;
    Ctx *cx = search.cx;
    ctx_check_depth(cx);
    const PlanAggregate *aggregate = plan_as_aggregate(plan);
    VEC_FOREACH (entry, search.views) {
        const Table *view = entry->value;
        Match match = {.cx = cx, .query.cx = cx};
        if (!gather(&match.query, aggregate ? plan_input(plan) : plan, NULL))
            break;
        if (!view->rewrite_enabled || view->view_reads.count != match.query.scans.count ||
            !match_rows(&match, view, plan->span))
            continue;
        const Plan *better =
            aggregate
                ? regroup(&match, aggregate)
                : reproject(&match, plan, colset_intersect(cx->arena, search.wanted, plan->output));
        if (better && !match.lacks_column)
            return better;
    }
    search.wanted = colset_union(cx->arena, search.wanted, plan_reads(cx, plan));
    return plan_map_inputs(cx, plan, use_views, &search);
}

const Plan *rule_use_materialized_views(Optimizer *optimizer, const Plan *plan)
{
    Ctx *cx = optimizer->cx;
    if (predicts_old_planner(optimizer) || optimizer->options.will_run ||
        optimizer->options.defines_view ||
        !setting_bool(cx, SETTING_HIVE_MATERIALIZEDVIEW_REWRITING))
        return plan;
    VEC_FOREACH (sink, optimizer->statement->sinks)
        if (sink->table && sink->table->kind == TABLE_MATERIALIZED_VIEW)
            return plan;
    Search search = {cx, overlay_list_unsorted(cx->arena, &cx->catalog->materialized_views),
                     optimizer->required};
    return search.views.count ? use_views(&search, plan) : plan;
}
