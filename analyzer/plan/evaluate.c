/* Constant folding, and a tree-walking evaluator for partition values. */
#include "analyzer/plan/evaluate.h"

static bool is_foldable(const Expr *expr)
{
    if ((expr->kind != EXPR_CALL && expr->kind != EXPR_CAST) || expr->varies || expr->is_late)
        return false;
    for (uint32_t i = 0; i < expr->arg_count; i++)
        if (expr->args[i]->kind != EXPR_CONSTANT)
            return false;
    const Function *function = expr->call->function;
    return function->kind == FUNCTION_SCALAR && !expr->call->pairwise &&
           !(function->flags & FUNCTION_NOT_RUNNABLE) && !type_has_unknown(expr->type);
}

const Expr *expr_fold(Ctx *cx, const Expr *expr, const char **error)
{
    if (!is_foldable(expr))
        return expr;
    Value *args = arena_alloc_raw(cx->arena, expr->arg_count * sizeof *args);
    for (uint32_t i = 0; i < expr->arg_count; i++)
        args[i] = *expr->args[i]->value;
    Eval eval;
    eval_init(&eval, cx);
    Value value = call_value(&(CallSite){&eval, expr->call, NULL}, args);
    if (error)
        *error = eval.error;
    return eval.error ? expr : expr_constant(cx, expr->type, value, expr->span);
}

struct RowProgram {
    const Expr *expr;
    uint32_t position;
    CallSite site;
    RowProgram **args;
    Value *values;
};

RowProgram *row_program_new(Ctx *cx, Eval *eval, const Expr *expr, ColumnId first_column)
{
    ctx_check_depth(cx);
    RowProgram *program = NEW(cx, RowProgram);
    program->expr = expr;
    if (expr->kind == EXPR_COLUMN)
        program->position = expr->column - first_column;
    if (expr->kind != EXPR_CALL && expr->kind != EXPR_CAST)
        return program;
    program->site = (CallSite){eval, expr->call, NULL};
    program->args = NEW_ARRAY(cx, RowProgram *, expr->arg_count);
    program->values = NEW_ARRAY(cx, Value, expr->arg_count);
    for (uint32_t i = 0; i < expr->arg_count; i++) {
        if (expr->args[i]->kind == EXPR_CONSTANT)
            program->values[i] = *expr->args[i]->value;
        else
            program->args[i] = row_program_new(cx, eval, expr->args[i], first_column);
    }
    return program;
}

Value row_program_run(RowProgram *program, const Value *row)
{
    const Expr *expr = program->expr;
    if (expr->kind == EXPR_CONSTANT)
        return *expr->value;
    if (expr->kind == EXPR_COLUMN)
        return row[program->position];
    for (uint32_t i = 0; i < expr->arg_count; i++)
        if (program->args[i])
            program->values[i] = row_program_run(program->args[i], row);
    return call_value(&program->site, program->values);
}

Value aggregate_of_no_rows(Ctx *cx, const Expr *call)
{
    const Aggregate *aggregate = call->kind == EXPR_CALL ? call->call->aggregate : NULL;
    if (!aggregate || type_has_unknown(call->type))
        return NULL_VALUE;
    Eval eval;
    eval_init(&eval, cx);
    Value value = aggregate->finish(&(CallSite){&eval, call->call, NULL},
                                    arena_alloc(cx->arena, aggregate->state_size));
    return eval.error ? NULL_VALUE : value;
}
