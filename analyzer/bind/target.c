/* Fits rows to the table that they are written to: types, defaults and constraints. */
#include "analyzer/bind/binder.h"

void add_result_sink(Binder *binder, Rows rows, Span span)
{
    Ctx *cx = binder->cx;
    Sink sink = {.kind = SINK_RESULT,
                 .span = span,
                 .plan = rows.plan,
                 .columns = rows.columns,
                 .selected = rows.columns};
    if (binder->renames_results && ctx_has(cx, BEHAVIOUR_RENAMES_REPEATED_COLUMNS))
        number_repeated_results(cx, sink.columns);
    vec_push(cx->arena, &binder->statement->sinks, sink);
}

const Expr *column_default(Binder *binder, const Table *table, uint32_t position, Span span)
{
    const TableColumn *column = table_column(table, position);
    const Constraint *constraint = table_column_constraint(table, column->name, CONSTRAINT_DEFAULT);
    if (!constraint || !constraint->enabled)
        return expr_null(binder->cx, T_VOID, span);
    Block block = block_new(binder, NULL);
    return bind_stored_expr(&block, constraint->expression, span);
}

/* The position in the table of the sink's nth column. */
static uint32_t target_position(const Sink *sink, uint32_t index)
{
    return index < sink->table->columns.count ? index : index + sink->static_partition.count;
}

static const Expr *convert_value(Binder *binder, const Sink *sink, uint32_t index,
                                 const Expr *value)
{
    Ctx *cx = binder->cx;
    const TableColumn *column = table_column(sink->table, target_position(sink, index));
    bool is_selected_null =
        value->type->kind == TYPE_VOID && value->kind == EXPR_COLUMN && sink->destination;
    if (is_selected_null && column->type->storage == STORAGE_LIST) {
        diag_hint(cx,
                  bind_error(binder, DIAG_INSERT_COLUMN_MISMATCH, value->span,
                             "a bare NULL cannot be written to `%s`, which is %s",
                             column->name.text, type_name(cx->arena, column->type)),
                  "give it the type, as in if(false, array(0), NULL), or leave the column out of a "
                  "column list");
        return bind_failure(binder, value->span);
    }
    const Expr *converted = expr_assign(cx, value, column->type);
    if (converted)
        return converted;
    bind_error(
        binder, type_is_primitive(column->type) ? DIAG_INVALID_QUERY : DIAG_INSERT_COLUMN_MISMATCH,
        value->span, "%s cannot be written to `%s`, which is %s", type_name(cx->arena, value->type),
        column->name.text, type_name(cx->arena, column->type));
    return bind_failure(binder, value->span);
}

static const Expr *constraint_test(Block *block, const Constraint *constraint, Span span)
{
    Ctx *cx = block->cx;
    if (constraint->kind == CONSTRAINT_CHECK)
        return bind_operator(block, FN_IS_NOT_FALSE,
                             EXPRS(bind_stored_expr(block, constraint->expression, span)), span);
    if (constraint->kind != CONSTRAINT_NOT_NULL)
        return NULL;
    ColumnId id = relation_find(cx, &block->scope.relations.items[0], constraint->columns.items[0]);
    return id ? expr_is_not_null(cx, expr_column(cx, id, span)) : NULL;
}

static const Plan *enforce_constraints(Binder *binder, const Sink *sink)
{
    Ctx *cx = binder->cx;
    if (!sink->table->constraints.count ||
        !setting_bool(cx, SETTING_HIVE_CONSTRAINT_NOTNULL_ENFORCE))
        return sink->plan;
    Block block = block_new(binder, NULL);
    add_relation(&block, relation_of_rows(cx, (Name){0}, sink->span, sink->columns));
    Exprs tests = {0};
    VEC_FOREACH (constraint, sink->table->constraints) {
        const Expr *test =
            constraint->enabled ? constraint_test(&block, constraint, sink->span) : NULL;
        if (test)
            vec_push(cx->arena, &tests, test);
    }
    if (!tests.count)
        return sink->plan;
    const Function *enforce = function_find(name_from("enforce_constraint"), HIVE_ALL);
    const Expr *test =
        expr_resolve_call(cx, enforce, EXPRS(expr_and(cx, tests)), (CallSyntax){0}, sink->span);
    return plan_filter(cx, sink->plan, bind_checked(binder, test, sink->span));
}

void add_insert_sink(Binder *binder, Sink sink, const Plan *input, Exprs values)
{
    Ctx *cx = binder->cx;
    bool is_fitted = !sink.table->open && !sink.table->undefined &&
                     !outputs_are_open(cx, sink.selected) &&
                     values.count == sink.table->columns.count + sink.dynamic_count;
    Assignments computed = {0};
    for (uint32_t i = 0; i < values.count; i++) {
        const Expr *value =
            is_fitted ? convert_value(binder, &sink, i, values.items[i]) : values.items[i];
        OutputColumn column = {.span = value->span, .named = true};
        if (is_fitted)
            column.name = table_column(sink.table, target_position(&sink, i))->name;
        else
            column.name = i < sink.selected.count ? sink.selected.items[i].name
                                                  : generated_column_name(cx, i);
        column.id =
            value->kind == EXPR_COLUMN ? value->column : column_new(cx, column.name, value->type);
        if (value->kind != EXPR_COLUMN)
            vec_push(cx->arena, &computed, (Assignment){column.id, value});
        vec_push(cx->arena, &sink.columns, column);
    }
    sink.plan = plan_project(cx, input, computed);
    sink.is_fitted = is_fitted;
    if (is_fitted)
        sink.plan = enforce_constraints(binder, &sink);
    vec_push(cx->arena, &binder->statement->sinks, sink);
}
