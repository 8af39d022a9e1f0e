/* Questions about whole statements. */
#include "analyzer/plan/statement.h"

#include "analyzer/catalog/settings.h"

bool outputs_are_open(const Ctx *cx, OutputColumns columns)
{
    VEC_FOREACH (column, columns)
        if (column_is_rest(cx, column->id))
            return true;
    return false;
}

Str output_label(Ctx *cx, const OutputColumn *column)
{
    if (!column->qualifier.text ||
        !setting_bool(cx, SETTING_HIVE_RESULTSET_USE_UNIQUE_COLUMN_NAMES))
        return name_str(column->name);
    return str_format(cx->arena, "%s.%s", column->qualifier.text, column->name.text);
}

bool statement_walk(Ctx *cx, const Statement *statement, PlanVisitor *visit, void *data)
{
    VEC_FOREACH (shared, statement->shared)
        if (!plan_walk(cx, (*shared)->plan, visit, data))
            return false;
    VEC_FOREACH (sink, statement->sinks)
        if (!plan_walk(cx, sink->plan, visit, data))
            return false;
    return true;
}

ColSet sink_reads(Ctx *cx, const Sink *sink)
{
    ColSetBuilder reads = {0};
    VEC_FOREACH (column, sink->columns)
        colset_add_all(cx->arena, &reads, colset_of(column->id));
    return colset_finish(&reads);
}
