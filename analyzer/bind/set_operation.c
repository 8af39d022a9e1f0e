/* UNION, INTERSECT and EXCEPT. Columns pair by position and take the first input's names. */
#include "analyzer/bind/binder.h"
#include "analyzer/types/coercion.h"

typedef VEC(Rows) Inputs;

static const Type *common_type(Binder *binder, const AstSetOperation *operation, Inputs inputs,
                               uint32_t position)
{
    Ctx *cx = binder->cx;
    const OutputColumn *first = &inputs.items[0].columns.items[position];
    const Type *type = column_type(cx, first->id);
    for (uint32_t i = 1; i < inputs.count; i++) {
        const OutputColumn *column = &inputs.items[i].columns.items[position];
        const Type *other = column_type(cx, column->id);
        bool pairs_null_with_complex =
            (type->kind == TYPE_VOID && other->storage == STORAGE_LIST) ||
            (other->kind == TYPE_VOID && type->storage == STORAGE_LIST);
        const Type *common = type_equal(type, other)   ? type
                             : pairs_null_with_complex ? NULL
                                                       : type_common_for_union(type, other);
        if (!common) {
            Diag *diag =
                bind_error(binder, DIAG_INVALID_QUERY, column->span,
                           "column %u of the %s, `%s`, is %s above and %s here", position + 1,
                           AST_ENUM_TEXT(AstSetOperator, operation->op), first->name.text,
                           type_name(cx->arena, type), type_name(cx->arena, other));
            diag_hint(cx, diag,
                      "CAST one to the other's type; columns pair by position, not by name");
            return T_UNKNOWN;
        }
        type = common;
    }
    return type;
}

static ColumnId converted_source(Ctx *cx, const OutputColumn *column, const Type *type,
                                 Assignments *casts)
{
    const Expr *value = expr_column(cx, column->id, column->span);
    const Expr *converted = type_is_unknown(type) ? value : expr_assign(cx, value, type);
    if (!converted || converted == value)
        return column->id;
    ColumnId id = column_new(cx, column->name, converted->type);
    vec_push(cx->arena, casts, (Assignment){id, converted});
    return id;
}

/* Positions cannot be paired where `*` of an open table stands, so each result may come from any.
 */
static void pair_unknown_columns(Ctx *cx, Inputs inputs)
{
    OutputColumns names = inputs.items[0].columns;
    VEC_FOREACH (input, inputs) {
        Exprs all = {0};
        VEC_FOREACH (column, input->columns)
            vec_push(cx->arena, &all, expr_column(cx, column->id, column->span));
        const Expr *any = expr_unknown_call(cx, STR("any"), all, input->plan->span);
        ColumnId id = column_new(cx, (Name){0}, T_UNKNOWN);
        Assignments items = {0};
        vec_push(cx->arena, &items, (Assignment){id, any});
        input->plan = plan_project(cx, input->plan, items);
        OutputColumns paired = {0};
        VEC_FOREACH (name, names) {
            OutputColumn column = *name;
            column.id = id;
            vec_push(cx->arena, &paired, column);
        }
        input->columns = paired;
    }
}

static bool widths_agree(Binder *binder, const AstSetOperation *operation, Inputs inputs)
{
    Ctx *cx = binder->cx;
    const Rows *closed = NULL;
    bool is_open = false, is_paired = true;
    for (uint32_t i = 0; i < inputs.count; i++) {
        const Rows *input = &inputs.items[i];
        is_paired &= input->columns.count == 1;
        if (outputs_are_open(cx, input->columns)) {
            is_open = true;
        } else if (!closed) {
            closed = input;
        } else if (closed->columns.count != input->columns.count) {
            bind_error(binder, DIAG_INVALID_QUERY, operation->inputs.items[i]->span,
                       "this side of the %s has %u columns, and the one above has %u",
                       AST_ENUM_TEXT(AstSetOperator, operation->op), input->columns.count,
                       closed->columns.count);
            return false;
        }
    }
    if (is_open && !is_paired)
        pair_unknown_columns(cx, inputs);
    return true;
}

static bool names_each_item(const Ast *input)
{
    const AstSelect *select = AST_AS(AstSelect, input);
    for (uint32_t i = 0; select && i < select->items.count; i++) {
        const AstSelectItem *item = AST_AT(AstSelectItem, select->items, i);
        if (!item->alias && item->value->kind != AST_IDENTIFIER && item->value->kind != AST_DOT)
            return false;
    }
    return select;
}

static Inputs bind_inputs(Binder *binder, const AstSetOperation *operation)
{
    Ctx *cx = binder->cx;
    Inputs inputs = {0};
    AST_FOREACH (Ast, input, operation->inputs) {
        Rows rows = bind_query_body(binder, input);
        bool repeats = first_repeated_column(cx, rows.columns);
        if (repeats && !ctx_has(cx, BEHAVIOUR_RENAMES_REPEATED_COLUMNS))
            note_beyond_cbo(binder, "a select list that repeats a name", false);
        /* Hive selects the first input's columns by name if it can, and otherwise with `*`. */
        if (!inputs.count && !binder->nesting && !repeats && names_each_item(input))
            binder->passes_on_columns = false;
        vec_push(cx->arena, &inputs, rows);
    }
    return inputs;
}

Rows bind_set_operation(Binder *binder, const AstSetOperation *operation)
{
    Ctx *cx = binder->cx;
    if (operation->op != SET_UNION)
        note_needs_cbo(binder, DIAG_NEEDS_CBO, operation->span,
                       AST_ENUM_TEXT(AstSetOperator, operation->op));
    Inputs inputs = bind_inputs(binder, operation);
    if (!widths_agree(binder, operation, inputs))
        return failed_rows(binder, operation->span);

    uint32_t width = inputs.items[0].columns.count;
    PlanSetOperation node = {PLAN_BASE(SET_OPERATION, operation->span), .op = operation->op,
                             .all = operation->all};
    Name qualifier = {0};
    if (ctx_has(cx, BEHAVIOUR_QUALIFIES_UNION_COLUMNS))
        qualifier = name_from(str_format(cx->arena, "_u%u", ++binder->set_operation_count).data);
    /* A repeated name gives way to one like _col1, as in FROM. */
    OutputColumns names =
        relation_of_rows(cx, qualifier, operation->span, inputs.items[0].columns).columns;
    Rows rows = {0};
    for (uint32_t c = 0; c < width; c++) {
        OutputColumn column = names.items[c];
        column.id = column_new(cx, column.name, common_type(binder, operation, inputs, c));

        vec_push(cx->arena, &node.columns, column.id);
        vec_push(cx->arena, &rows.columns, column);
    }
    ColumnId *sources = NEW_ARRAY(cx, ColumnId, (size_t)width * inputs.count);
    const Plan **plans = NEW_ARRAY(cx, const Plan *, inputs.count);
    for (uint32_t i = 0; i < inputs.count; i++) {
        Assignments casts = {0};
        for (uint32_t c = 0; c < width; c++)
            sources[(size_t)i * width + c] =
                converted_source(cx, &inputs.items[i].columns.items[c],
                                 column_type(cx, node.columns.items[c]), &casts);
        plans[i] = plan_project(cx, inputs.items[i].plan, casts);
    }
    node.sources = sources;
    rows.plan = plan_build(cx, &node.base, plans, inputs.count);
    return rows;
}
