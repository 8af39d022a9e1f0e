/* Diagnostics of DDL. Hive finds some mistakes as it compiles and others only when the task runs;
 * the second kind is held back, since it comes later and EXPLAIN never meets it. */
#include "analyzer/ddl/internal.h"
#include "ast/base/limits.h"

Diag *ddl_refuse(Ddl *ddl, DiagCode code, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(ddl->cx->arena, format, arguments);
    va_end(arguments);
    return diag_report(ddl->cx, code, span, "%s", message.data);
}

Diag *ddl_fail(Ddl *ddl, DiagCode code, Span span, const char *format, ...)
{
    Ctx *cx = ddl->cx;
    va_list arguments;
    va_start(arguments, format);
    Str message = str_vformat(cx->arena, format, arguments);
    va_end(arguments);
    uint32_t mark = cx->diags.count;
    Diag *diag = diag_report(cx, code, span, "%s", message.data);
    diag_rewind(cx, mark);
    if (ddl->task_failures.count < LIMIT_STATEMENT_DIAGNOSTICS)
        vec_push(cx->arena, &ddl->task_failures, diag);
    return diag;
}

bool ddl_is_refused(const Ddl *ddl)
{
    return diag_first_error(ddl->cx, ddl->first_diag) != NULL;
}

const char *ddl_noun(const Table *table)
{
    if (table->kind == TABLE_MATERIALIZED_VIEW)
        return "materialized view";
    return table_is_view(table) ? "view" : "table";
}

void ddl_hint_column(Ddl *ddl, Diag *diag, const Table *table, Name name)
{
    if (table_find_column(table, name) >= (int32_t)table->columns.count) {
        diag_hint(ddl->cx, diag, "`%s` is a partition column, which cannot stand here", name.text);
        return;
    }
    Suggestion suggestion = suggestion_for(name_str(name));
    VEC_FOREACH (column, table->columns)
        suggestion_consider(&suggestion, name_str(column->name));
    suggestion_hint(ddl->cx, &suggestion, diag);
}

void ddl_report_column(Ddl *ddl, DdlReporter *report, DiagCode code, const Table *table,
                       const AstName *name)
{
    Diag *diag = report(ddl, code, name->span, "`%s` has no %scolumn `%s`", table->name.text,
                        table_find_column(table, name->name) < 0 ? "" : "data ", name->name.text);
    ddl_hint_column(ddl, diag, table, name->name);
}
