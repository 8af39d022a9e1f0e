/* Expands a macro where it is called. */
#include "analyzer/bind/binder.h"
#include "ast/base/limits.h"

typedef struct MacroFrame {
    const CatalogObject *macro;
    Exprs args;
} MacroFrame;

const Expr *macro_parameter(const Block *block, Name name)
{
    const MacroFrame *frame = block->macro;
    for (uint32_t i = 0; i < frame->args.count; i++)
        if (name_equal(frame->macro->parameters.items[i].name, name))
            return frame->args.items[i];
    return NULL;
}

static const Expr *convert_argument(Block *block, const AstCall *call, const Expr *arg,
                                    const TableColumn *parameter)
{
    Arena *arena = block->cx->arena;
    const Expr *converted = expr_assign(block->cx, arg, parameter->type);
    if (!converted)
        bind_error(block->binder, DIAG_MACRO_ARGUMENT_TYPE, arg->span,
                   "`%s` takes %s for `%s`, not %s", call->name.text,
                   type_name(arena, parameter->type), parameter->name.text,
                   type_name(arena, arg->type));
    return bind_checked(block->binder, converted, arg->span);
}

const Expr *bind_macro(Block *block, const CatalogObject *macro, const AstCall *call)
{
    MacroFrame frame = {macro, bind_arguments(block, call->args)};
    if (frame.args.count != macro->parameters.count) {
        bind_error(block->binder, DIAG_MACRO_ARGUMENT_COUNT, call->span,
                   "the macro `%s` takes %u arguments, not %u", call->name.text,
                   macro->parameters.count, frame.args.count);
        return bind_failure(block->binder, call->span);
    }
    for (uint32_t i = 0; i < frame.args.count; i++)
        frame.args.items[i] =
            convert_argument(block, call, frame.args.items[i], &macro->parameters.items[i]);
    Block body = block_new(block->binder, NULL);
    body.macro = &frame;
    const Expr *expansion = bind_stored_expr(&body, macro->text, call->span);
    if (expansion->size <= LIMIT_EXPRESSION_NODES)
        return expansion;
    bind_error(block->binder, DIAG_LIMIT_EXCEEDED, call->span,
               "the macro `%s` expands to more than %d operations", call->name.text,
               LIMIT_EXPRESSION_NODES);
    return bind_failure(block->binder, call->span);
}
