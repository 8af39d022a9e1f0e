/* A query: its CTEs, its body, and the ordering that follows. */
#include "analyzer/bind/binder.h"

Rows failed_rows(Binder *binder, Span span)
{
    Ctx *cx = binder->cx;
    ColumnId id = column_new_rest(cx);
    Rows rows = {plan_empty(cx, colset_of(id), span), {0}};
    vec_push(cx->arena, &rows.columns,
             (OutputColumn){.id = id, .name = name_from("*"), .span = span});
    binder->failed = true;
    return rows;
}

Rows order_rows(Binder *binder, const AstQuery *query, Rows rows)
{
    Ctx *cx = binder->cx;
    Block block = block_new(binder, NULL);
    bool has_keys = ast_has_ordering(query);
    for (uint32_t i = 0; has_keys && i < rows.columns.count; i++) {
        OutputColumn column = rows.columns.items[i];
        add_select_item(&block, expr_column(cx, column.id, column.span), column, false);
    }
    if (has_keys)
        add_relation(&block, relation_of_rows(cx, (Name){0}, query->span, rows.columns));
    rows.plan = build_ordering(binder, query, bind_ordering(&block, query), rows.plan);
    return rows;
}

static Rows bind_body(Binder *binder, const AstQuery *query, Block *outer)
{
    const Ast *body = query->body;
    Block block = block_new(binder, outer);
    block.defaults = binder->defaults;
    binder->defaults = NULL;
    switch (body->kind) {
    case AST_SELECT: {
        block.select = AST_TO(AstSelect, body);
        const Plan *input = block.select->from ? bind_from(&block, block.select->from)
                                               : plan_one_row(binder->cx, body->span);
        return bind_select(&block, query, input);
    }
    case AST_SET_OPERATION:
        binder->set_operation_count +=
            query->order_by.count || query->sort_by.count || query->limit;
        return order_rows(binder, query, bind_set_operation(binder, AST_TO(AstSetOperation, body)));
    case AST_VALUES:
        return order_rows(binder, query, bind_values(&block, AST_TO(AstValues, body)));
    case AST_QUERY:
        return order_rows(binder, query, bind_any_query(binder, AST_TO(AstQuery, body), outer));
    default:
        bind_error(binder, DIAG_INSERT_IN_SUBQUERY, body->span,
                   "an INSERT cannot stand inside a query");
        return failed_rows(binder, body->span);
    }
}

Rows bind_any_query(Binder *binder, const AstQuery *query, Block *outer)
{
    ctx_check_depth(binder->cx);
    const CteScope *ctes = binder->ctes;
    enter_ctes(binder, query->with);
    Rows rows = bind_body(binder, query, outer);
    binder->ctes = ctes;
    return rows;
}

Rows bind_nested_query(Binder *binder, const AstQuery *query, Block *outer)
{
    uint32_t nesting = binder->nesting;
    binder->nesting += outer ? 2 : 1;
    Rows rows = bind_any_query(binder, query, outer);
    binder->nesting = nesting;
    if (nesting || outer || !binder->passes_on_columns)
        note_repeated_columns(binder, rows.columns);
    return rows;
}

Rows bind_query_body(Binder *binder, const Ast *body)
{
    const AstQuery *query = AST_AS(AstQuery, body);
    return bind_nested_query(
        binder, query ? query : AST_NEW(binder->cx, AstQuery, body->span, .body = body), NULL);
}
