/* The binder's entry points, and how it goes on after an error. */
#include "analyzer/bind/binder.h"

Diag *bind_error(Binder *binder, DiagCode code, Span span, const char *format, ...)
{
    Ctx *cx = binder->cx;
    va_list arguments;
    va_start(arguments, format);
    const char *message = str_vformat(cx->arena, format, arguments).data;
    va_end(arguments);
    binder->failed = true;
    if (!binder->view)
        return diag_report(cx, code, span, "%s", message);
    Diag *diag =
        diag_report(cx, code, span, "in the view `%s`: %s", binder->view->full_name.text, message);
    diag->hive_code = 0;
    return diag;
}

const Expr *bind_failure(Binder *binder, Span span)
{
    binder->failed = true;
    return expr_variable(binder->cx, T_UNKNOWN, STR("?"), span);
}

const Expr *bind_checked(Binder *binder, const Expr *expr, Span span)
{
    return expr ? expr : bind_failure(binder, span);
}

Block block_new(Binder *binder, Block *outer)
{
    return (Block){.binder = binder, .cx = binder->cx, .outer = outer};
}

ParseOptions bind_parse_options(const Ctx *cx)
{
    ParseOptions options = {0};
    if (setting_is(cx, SETTING_HIVE_SUPPORT_QUOTED_IDENTIFIERS, "none"))
        options.quoting = QUOTING_NONE;
    else if (setting_is(cx, SETTING_HIVE_SUPPORT_QUOTED_IDENTIFIERS, "standard"))
        options.quoting = QUOTING_STANDARD;
    return options;
}

bool bind_accepts(const Ast *node)
{
    return node->kind == AST_QUERY || node->kind == AST_INSERT || node->kind == AST_MULTI_INSERT ||
           node->kind == AST_UPDATE || node->kind == AST_DELETE || node->kind == AST_MERGE;
}

static Binder binder_new(Ctx *cx, Span span)
{
    Binder binder = {.cx = cx, .statement = NEW(cx, Statement)};
    binder.statement->span = span;
    binder.statement->bypasses_cbo = !uses_cbo(&binder);
    column_new_range(cx, 0);
    return binder;
}

static Statement *bind_root(Binder *binder, const Ast *node)
{
    if (node->kind == AST_QUERY)
        add_result_sink(binder, bind_any_query(binder, AST_TO(AstQuery, node), NULL), node->span);
    else if (node->kind == AST_INSERT)
        bind_insert(binder, AST_TO(AstInsert, node));
    else if (node->kind == AST_MULTI_INSERT)
        bind_multi_insert(binder, AST_TO(AstMultiInsert, node));
    else if (node->kind == AST_UPDATE)
        bind_update(binder, AST_TO(AstUpdate, node));
    else if (node->kind == AST_DELETE)
        bind_delete(binder, AST_TO(AstDelete, node));
    else
        bind_merge(binder, AST_TO(AstMerge, node));
    check_planner(binder);
    return binder->failed ? NULL : binder->statement;
}

static WalkAction collect_parameter(void *data, const Ast *node)
{
    Binder *binder = data;
    if (node->kind == AST_PARAMETER)
        vec_push(binder->cx->arena, &binder->parameters, node);
    return WALK_CONTINUE;
}

Statement *bind_statement(Ctx *cx, const Ast *node, AstList arguments)
{
    Binder binder = binder_new(cx, node->span);
    binder.arguments = arguments;
    binder.renames_results = true;
    binder.passes_on_columns =
        node->kind == AST_QUERY && only_passes_on_columns(AST_TO(AstQuery, node));
    binder.allows_parameters = arguments.count;
    if (arguments.count)
        ast_walk(cx, node, collect_parameter, &binder);
    if (arguments.count == binder.parameters.count)
        return bind_root(&binder, node);
    bind_error(&binder, DIAG_INVALID_QUERY, arguments.items[0]->span,
               "the prepared statement takes %u values, not %u", binder.parameters.count,
               arguments.count);
    return NULL;
}

Statement *bind_prepared(Ctx *cx, const Ast *node)
{
    Binder binder = binder_new(cx, node->span);
    binder.allows_parameters = true;
    return bind_root(&binder, node);
}

Statement *bind_query(Ctx *cx, const AstQuery *query)
{
    Binder binder = binder_new(cx, query->span);
    return bind_root(&binder, &query->base);
}

Statement *bind_materialized_view(Ctx *cx, const Table *view, Span use)
{
    uint32_t reported = cx->diags.count;
    Binder binder = binder_new(cx, use);
    add_result_sink(&binder, bind_view_body(&binder, view, use), use);
    diag_rewind(cx, reported);
    return binder.failed ? NULL : binder.statement;
}

/* The query's columns in the table's order. */
static Exprs values_for_new_table(Ctx *cx, OutputColumns columns, const Table *table)
{
    uint32_t count = table_column_count(table);
    Map named = {0};
    for (uint32_t i = table->partition_columns.count ? columns.count : 0; i-- > 0;)
        map_put_name(cx->arena, &named, columns.items[i].name, &columns.items[i]);
    bool by_name = true;
    for (uint32_t i = 0; by_name && i < count; i++)
        by_name = map_get_name(&named, table_column(table, i)->name);
    Exprs values = {0};
    for (uint32_t i = 0; i < columns.count; i++) {
        const OutputColumn *column = by_name && i < count
                                         ? map_get_name(&named, table_column(table, i)->name)
                                         : &columns.items[i];
        vec_push(cx->arena, &values, expr_column(cx, column->id, column->span));
    }
    return values;
}

bool bind_into_new_table(Ctx *cx, Statement *statement, const Table *table)
{
    Binder binder = {.cx = cx, .statement = statement};
    Sink result = statement->sinks.items[--statement->sinks.count];
    Sink sink = {.kind = SINK_INSERT,
                 .span = result.span,
                 .selected = result.columns,
                 .table = table,
                 .dynamic_count = table->partition_columns.count,
                 .overwrite = true};
    add_insert_sink(&binder, sink, result.plan, values_for_new_table(cx, result.columns, table));
    return !binder.failed;
}

typedef struct {
    Ctx *cx;
    Map names;
} Reads;

static WalkAction note_read(void *data, const Plan *plan)
{
    Reads *reads = data;
    const PlanScan *scan = plan_as_scan(plan);
    const PlanReference *reference = plan_as_reference(plan);
    const Table *table = scan ? scan->table : reference ? reference->shared->view : NULL;
    if (table)
        map_put_name(reads->cx->arena, &reads->names, table->full_name, table);
    return WALK_CONTINUE;
}

NameVec statement_reads(Ctx *cx, const Statement *statement)
{
    Reads reads = {cx, {{0}, NULL, 0}};
    VEC_FOREACH (shared, statement->shared)
        if (!(*shared)->view && !(*shared)->in_view)
            plan_walk(cx, (*shared)->plan, note_read, &reads);
    VEC_FOREACH (sink, statement->sinks)
        plan_walk(cx, sink->plan, note_read, &reads);
    NameVec names = {0};
    VEC_FOREACH (entry, reads.names.entries)
        vec_push(cx->arena, &names, ((const Table *)entry->value)->full_name);
    return names;
}

const Expr *bind_standalone(Ctx *cx, const Ast *node, TableColumns columns, ColumnId *first_column)
{
    Binder binder = binder_new(cx, node->span);
    Block block = block_new(&binder, NULL);
    OutputColumns outputs = {0};
    if (first_column)
        *first_column = column_limit(cx);
    VEC_FOREACH (column, columns)
        vec_push(
            cx->arena, &outputs,
            (OutputColumn){.id = column_new(cx, column->name, column->type), .name = column->name});
    add_relation(&block, relation_of_rows(cx, (Name){0}, node->span, outputs));
    const Expr *expr = bind_expr(&block, node);
    return binder.failed ? NULL : expr;
}
