/* Finds columns by name. */
#include "analyzer/bind/scope.h"

enum { LONGEST_UNINDEXED = 16 };

Relation relation_of_scan(const PlanScan *scan)
{
    return (Relation){.alias = scan->alias,
                      .span = scan->base.span,
                      .scan = scan,
                      .is_open = scan->table->open || scan->table->undefined};
}

static const OutputColumn *find_listed(const Relation *relation, Name name)
{
    if (relation->index)
        return map_get_name(relation->index, name);
    VEC_FOREACH (column, relation->columns)
        if (name_equal(column->name, name))
            return column;
    return NULL;
}

Relation relation_of_rows(Ctx *cx, Name alias, Span span, OutputColumns columns)
{
    Relation relation = {.alias = alias, .span = span};
    Map *index = columns.count > LONGEST_UNINDEXED ? NEW(cx, Map) : NULL;
    relation.index = index;
    relation.columns.items = NEW_ARRAY(cx, OutputColumn, columns.count);
    for (uint32_t i = 0; i < columns.count; i++) {
        OutputColumn *column = &relation.columns.items[i];
        *column = columns.items[i];
        column->qualifier = alias;
        bool is_rest = column_is_rest(cx, column->id);
        relation.is_open |= is_rest;
        const OutputColumn *twin = is_rest ? NULL : find_listed(&relation, column->name);
        if (twin) {
            map_put_name(cx->arena, &relation.repeated, twin->name, twin);
            column->name = name_from(str_format(cx->arena, "_col%u", i).data);
        }
        if (index)
            map_put_name(cx->arena, index, column->name, column);
        relation.columns.count++;
    }
    return relation;
}

ColumnId relation_find(const Ctx *cx, const Relation *relation, Name name)
{
    const PlanScan *scan = relation->scan;
    if (!scan) {
        const OutputColumn *column = find_listed(relation, name);
        return column ? column->id : 0;
    }
    int32_t position = table_find_column(scan->table, name);
    if (position >= 0)
        return scan->first_column + (uint32_t)position;
    for (VirtualColumn column = VIRTUAL_FILE_NAME; column < VIRTUAL_COUNT; column++)
        if (name_equal(column_info(cx, scan_virtual_column(scan, column))->name, name))
            return scan_virtual_column(scan, column);
    return 0;
}

static void add_listed(Ctx *cx, const Relation *relation, ColumnId id, Span span,
                       OutputColumns *columns)
{
    vec_push(cx->arena, columns,
             (OutputColumn){id, column_info(cx, id)->name, relation->alias, span, true, true});
}

void relation_list(Ctx *cx, const Relation *relation, Span span, OutputColumns *columns)
{
    VEC_FOREACH (column, relation->columns) {
        OutputColumn listed = *column;
        listed.span = span;
        listed.from_star = true;
        vec_push(cx->arena, columns, listed);
    }
    const PlanScan *scan = relation->scan;
    for (uint32_t i = 0; scan && i < table_column_count(scan->table); i++)
        add_listed(cx, relation, scan->first_column + i, span, columns);
    if (scan && relation->is_open)
        add_listed(cx, relation, scan_virtual_column(scan, VIRTUAL_REST), span, columns);
}

void relation_add_rest(Ctx *cx, const Relation *relation, Span span, Exprs *holders)
{
    if (!relation->is_open)
        return;
    if (relation->scan)
        vec_push(cx->arena, holders,
                 expr_column(cx, scan_virtual_column(relation->scan, VIRTUAL_REST), span));
    VEC_FOREACH (column, relation->columns)
        if (column_is_rest(cx, column->id))
            vec_push(cx->arena, holders, expr_column(cx, column->id, span));
}

const Relation *scope_find_relation(const Scope *scope, Name alias)
{
    VEC_FOREACH (relation, scope->relations)
        if (name_equal(relation->alias, alias))
            return relation;
    return NULL;
}

const SemiJoin *scope_find_semi_join(const Scope *scope, Name alias)
{
    VEC_FOREACH (semi, scope->semi_joins)
        if (name_equal(semi->relation.alias, alias))
            return semi;
    return NULL;
}

static bool answers_to(Name own, Name alias)
{
    return !alias.text || name_equal(own, alias);
}

OutputColumns scope_list(Ctx *cx, const Scope *scope, Name alias, Span span)
{
    OutputColumns all = {0}, columns = {0};
    VEC_FOREACH (relation, scope->relations)
        if (answers_to(relation->alias, alias))
            relation_list(cx, relation, span, &all);
    if (!scope->merged.count)
        return all;
    VEC_FOREACH (column, scope->merged)
        if (answers_to(column->qualifier, alias))
            vec_push(cx->arena, &columns, *column);
    VEC_FOREACH (column, all)
        if (!colset_has(scope->merged_sources, column->id))
            vec_push(cx->arena, &columns, *column);
    return columns;
}
