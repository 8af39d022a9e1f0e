/* VALUES. Each column takes the type that all its rows have in common. */
#include "analyzer/bind/binder.h"
#include "analyzer/types/coercion.h"

static bool is_plain_literal(const Ast *node)
{
    const AstUnary *unary = AST_AS(AstUnary, node);
    const AstLiteral *literal = AST_AS(
        AstLiteral, unary && operator_function(unary->op) == FN_NEGATE ? unary->operand : node);
    return literal && literal->type <= LITERAL_NUMBER;
}

static const Expr *bind_cell(Block *block, const Ast *node, uint32_t position)
{
    const Exprs *defaults = block->defaults;
    if (node->kind == AST_DEFAULT && defaults && position < defaults->count)
        return defaults->items[position];
    const Expr *value = bind_in_clause(block, CLAUSE_OTHER, node);
    if (!defaults || ctx_has(block->cx, BEHAVIOUR_TYPED_VALUES) || value->has_opaque)
        return value;
    if (!is_plain_literal(node)) {
        Diag *diag = bind_error(
            block->binder, DIAG_INVALID_QUERY, node->span,
            "before Hive 3, VALUES takes only plain numbers, strings, booleans and NULL");
        diag->hive_code = 10293;
        diag_hint(block->cx, diag, "write INSERT ... SELECT");
        return bind_failure(block->binder, node->span);
    }
    return bind_checked(block->binder, expr_assign(block->cx, value, T_STRING), node->span);
}

static const Type *column_of_cells(Block *block, const Expr **cells, uint32_t row_count,
                                   uint32_t width)
{
    Ctx *cx = block->cx;
    const Type *type = cells[0]->type;
    for (size_t row = 1; row < row_count; row++) {
        const Expr *cell = cells[row * width];
        const Type *common =
            type_equal(type, cell->type) ? type : type_common(cx, type, cell->type);
        if (!common && block->defaults && type_is_primitive(type) && type_is_primitive(cell->type))
            common = T_STRING;
        if (!common) {
            bind_error(block->binder, DIAG_INVALID_QUERY, cell->span,
                       "this value is %s, but the rows above have %s here",
                       type_name(cx->arena, cell->type), type_name(cx->arena, type));
            return T_UNKNOWN;
        }
        type = common;
    }
    for (size_t row = 0; row < row_count && !type_is_unknown(type); row++)
        cells[row * width] = bind_checked(block->binder, expr_assign(cx, cells[row * width], type),
                                          cells[row * width]->span);
    return type;
}

static Name column_name(Ctx *cx, const AstValues *values, uint32_t position)
{
    const AstName *name =
        position < values->names.count ? AST_AT(AstName, values->names, position) : NULL;
    return name && name->name.text ? name->name
                                   : name_from(str_format(cx->arena, "col%u", position + 1).data);
}

Rows bind_values(Block *block, const AstValues *values)
{
    Ctx *cx = block->cx;
    const AstTuple *first = AST_AT(AstTuple, values->rows, 0);
    uint32_t width = first->items.count;
    Exprs cells = {0};
    AST_FOREACH (AstTuple, row, values->rows) {
        if (row->items.count != width) {
            bind_error(block->binder, DIAG_INVALID_QUERY, row->span,
                       "this row has %u values, and the first has %u", row->items.count, width);
            return failed_rows(block->binder, values->span);
        }
        for (uint32_t c = 0; c < width; c++)
            vec_push(cx->arena, &cells, bind_cell(block, row->items.items[c], c));
    }
    PlanValues node = {PLAN_BASE(VALUES, values->span), .row_count = values->rows.count,
                       .cells = cells.items};
    Rows rows = {0};
    for (uint32_t c = 0; c < width; c++) {
        bool is_many = first->items.items[c]->kind == AST_PLACEHOLDER && width == 1;
        Name name = is_many ? name_from("*") : column_name(cx, values, c);
        ColumnId id =
            column_new(cx, name, column_of_cells(block, cells.items + c, node.row_count, width));
        vec_push(cx->arena, &node.columns, id);
        vec_push(cx->arena, &rows.columns,
                 (OutputColumn){.id = id, .name = name, .span = first->items.items[c]->span});
    }
    rows.plan = plan_leaf(cx, &node);
    return rows;
}
