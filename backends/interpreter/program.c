/* Evaluates expressions a column at a time. AND, OR, CASE and COALESCE run each operand only on the
 * rows that reach it, which saves work and keeps a guarded call from failing. */
#include "backends/interpreter/program.h"

struct Program {
    const Expr *expr;
    Storage storage;
    uint32_t position;
    Vector constant;
    Programs args;
    CallSite *sites;
};

CallSite *call_sites_new(Run *run, const Expr *call)
{
    CallSite *sites = NEW_ARRAY(run->cx, CallSite, run->lane_count);
    if (call->kind == EXPR_OPAQUE && call->opaque.is_function)
        run_fail(run, call->span,
                 "`%.*s` is a Java function, which hqlc cannot run; a macro of that name can stand "
                 "in for it",
                 STR_ARG(call->opaque.text));
    else if (call->kind != EXPR_CALL && call->kind != EXPR_CAST)
        run_fail(run, call->span, "this value is not known, so the statement cannot run");
    else
        for (unsigned i = 0; i < run->lane_count; i++)
            sites[i] = (CallSite){&run->lanes[i].eval, call->call, NULL};
    return sites;
}

Program *program_new(Run *run, const Expr *expr, const Layout *input)
{
    Ctx *cx = run->cx;
    ctx_check_depth(cx);
    Program *program = NEW(cx, Program);
    program->expr = expr;
    program->storage = expr->type->storage;
    if (expr->kind == EXPR_CONSTANT) {
        program->constant = vector_constant(cx->arena, expr->type, *expr->value);
    } else if (expr->kind == EXPR_COLUMN) {
        program->position = layout_position(input, expr->column);
    } else {
        program->args = programs_new(run, expr_args(expr), input);
        program->sites = call_sites_new(run, expr);
    }
    return program;
}

Programs programs_new(Run *run, Exprs exprs, const Layout *input)
{
    Programs programs = {0};
    VEC_FOREACH (expr, exprs)
        vec_push(run->cx->arena, &programs, program_new(run, *expr, input));
    return programs;
}

Types types_of(Ctx *cx, Exprs exprs)
{
    Types types = {0};
    VEC_FOREACH (expr, exprs)
        vec_push(cx->arena, &types, (*expr)->type);
    return types;
}

/* The rows of a result that are still to be filled: where each is in the batch and in the result.
 */
typedef struct {
    uint32_t *rows, *places;
    size_t count, total;
    Vector result;
} Pending;

static Pending pending_new(Arena *arena, Selection selection, Storage storage)
{
    size_t count = selection.count;
    Pending pending = {rows_new(arena, count),
                       rows_new(arena, count),
                       count,
                       count,
                       {.data = arena_alloc(arena, count * storage_size(storage)),
                        .nulls = arena_alloc_raw(arena, count)}};
    memset(pending.result.nulls, 1, count);
    for (uint32_t i = 0; i < count; i++) {
        pending.rows[i] = selection_row(selection, i);
        pending.places[i] = i;
    }
    return pending;
}

static Selection pending_rows(const Pending *pending)
{
    return (Selection){pending->count == pending->total &&
                               pending->rows[pending->count - 1] == pending->count - 1
                           ? NULL
                           : pending->rows,
                       pending->count};
}

static inline void keep_pending(Pending *pending, size_t *kept, size_t index)
{
    pending->rows[*kept] = pending->rows[index];
    pending->places[(*kept)++] = pending->places[index];
}

static inline void fill(Pending *pending, Storage storage, uint32_t place, Value value)
{
    pending->result.nulls[place] = value.is_null;
    if (storage <= STORAGE_REAL)
        pending->result.integers[place] = value.integer;
    else
        pending->result.wides[place] = value.wide;
}

static Vector run_coalesce(Program *program, Lane *lane, const Batch *batch, Selection selection)
{
    Pending pending = pending_new(lane->eval.arena, selection, program->storage);
    for (uint32_t a = 0; a < program->args.count && pending.count; a++) {
        Vector values = program_run(program->args.items[a], lane, batch, pending_rows(&pending));
        size_t kept = 0;
        for (size_t i = 0; i < pending.count; i++) {
            if (vector_is_null(&values, i))
                keep_pending(&pending, &kept, i);
            else
                fill(&pending, program->storage, pending.places[i],
                     vector_get(&values, program->storage, i));
        }
        pending.count = kept;
    }
    return pending.result;
}

static Vector run_conditional(Program *program, Lane *lane, const Batch *batch, Selection selection)
{
    Pending pending = pending_new(lane->eval.arena, selection, program->storage);
    Program **args = program->args.items;
    for (uint32_t a = 0; a < program->args.count && pending.count; a += 2) {
        bool is_else = a + 1 == program->args.count;
        Selection taken = is_else ? pending_rows(&pending)
                                  : program_select(args[a], lane, batch, pending_rows(&pending));
        if (!taken.count)
            continue;
        Vector values = program_run(args[is_else ? a : a + 1], lane, batch, taken);
        size_t kept = 0, next = 0, count = pending.count;
        bool takes_all = taken.count == count;
        for (size_t i = 0; i < count; i++) {
            if (takes_all || (next < taken.count && taken.rows[next] == pending.rows[i]))
                fill(&pending, program->storage, pending.places[i],
                     vector_get(&values, program->storage, next++));
            else
                keep_pending(&pending, &kept, i);
        }
        pending.count = kept;
    }
    return pending.result;
}

/* `decisive` is the truth value that settles the result: false for AND. */
static Vector run_logic(Program *program, Lane *lane, const Batch *batch, Selection selection,
                        bool decisive)
{
    Pending pending = pending_new(lane->eval.arena, selection, STORAGE_INTEGER);
    for (size_t i = 0; i < pending.count; i++)
        fill(&pending, STORAGE_INTEGER, (uint32_t)i, value_boolean(!decisive));
    for (uint32_t a = 0; a < program->args.count && pending.count; a++) {
        Vector values = program_run(program->args.items[a], lane, batch, pending_rows(&pending));
        size_t kept = 0;
        for (size_t i = 0; i < pending.count; i++) {
            Value value = vector_get(&values, STORAGE_INTEGER, i);
            bool settles = !value.is_null && (value.integer != 0) == decisive;
            if (settles || value.is_null)
                fill(&pending, STORAGE_INTEGER, pending.places[i], value);
            if (!settles)
                keep_pending(&pending, &kept, i);
        }
        pending.count = kept;
    }
    return pending.result;
}

Vector program_run(Program *program, Lane *lane, const Batch *batch, Selection selection)
{
    const Expr *expr = program->expr;
    Arena *arena = lane->eval.arena;
    if (expr->kind == EXPR_CONSTANT)
        return program->constant;
    if (expr->kind == EXPR_COLUMN)
        return vector_gather(arena, &batch->columns[program->position], program->storage,
                             selection);
    guard_check_depth(&lane->guard);
    FunctionId id = expr->call->function->id;
    if (id == FN_AND || id == FN_OR)
        return run_logic(program, lane, batch, selection, id == FN_OR);
    if (id == FN_WHEN || id == FN_IF)
        return run_conditional(program, lane, batch, selection);
    if (id == FN_COALESCE)
        return run_coalesce(program, lane, batch, selection);
    Vector *args = arena_alloc_raw(arena, program->args.count * sizeof *args);
    for (uint32_t i = 0; i < program->args.count; i++)
        args[i] = program_run(program->args.items[i], lane, batch, selection);
    return call_batch(&program->sites[lane->index], args, selection.count);
}

Vector *programs_run(Programs programs, Lane *lane, const Batch *batch, bool flat)
{
    Arena *arena = lane->eval.arena;
    Vector *vectors = arena_alloc_raw(arena, programs.count * sizeof *vectors);
    for (uint32_t i = 0; i < programs.count; i++) {
        vectors[i] = program_run(programs.items[i], lane, batch, (Selection){NULL, batch->rows});
        if (flat)
            vectors[i] =
                vector_flatten(arena, &vectors[i], programs.items[i]->storage, batch->rows);
    }
    return vectors;
}

Selection program_select(Program *program, Lane *lane, const Batch *batch, Selection selection)
{
    if (expr_is_call(program->expr, FN_AND)) {
        guard_check_depth(&lane->guard);
        for (uint32_t i = 0; i < program->args.count && selection.count; i++)
            selection = program_select(program->args.items[i], lane, batch, selection);
        return selection;
    }
    const Vector truth = program_run(program, lane, batch, selection);
    if (truth.constant)
        return value_is_true(vector_get(&truth, STORAGE_INTEGER, 0)) ? selection : (Selection){0};
    uint32_t *rows = rows_new(lane->eval.arena, selection.count);
    size_t count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        rows[count] = selection_row(selection, i);
        count += (truth.integers[i] != 0) & !(truth.nulls && truth.nulls[i]);
    }
    return count == selection.count ? selection : (Selection){rows, count};
}
