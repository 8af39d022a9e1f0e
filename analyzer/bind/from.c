/* The FROM clause. Each part adds its relation to the block's scope. */
#include "analyzer/bind/binder.h"

void add_relation(Block *block, Relation relation)
{
    if (relation.alias.text && !name_has_placeholder(relation.alias) &&
        (scope_find_relation(&block->scope, relation.alias) ||
         scope_find_semi_join(&block->scope, relation.alias)))
        diag_hint(block->cx,
                  bind_error(block->binder, DIAG_DUPLICATE_ALIAS, relation.span,
                             "two tables in FROM are called `%s`", relation.alias.text),
                  "give one of them another alias");
    vec_push(block->cx->arena, &block->scope.relations, relation);
}

static const Plan *add_rows(Block *block, Rows rows, const AstName *alias, Span span)
{
    add_relation(block, relation_of_rows(block->cx, alias ? alias->name : (Name){0},
                                         alias ? alias->span : span, rows.columns));
    return rows.plan;
}

static const Plan *bind_values_table(Block *block, const AstValuesTable *table)
{
    Block constants = block_new(block->binder, NULL);
    Rows rows = bind_values(&constants, table->values);
    if (table->columns.count && table->columns.count != rows.columns.count &&
        !block->binder->failed)
        bind_error(block->binder, DIAG_UDTF_ALIAS_COUNT, table->columns.items[0]->span,
                   "the rows have %u values, but there are aliases for %u", rows.columns.count,
                   table->columns.count);
    for (uint32_t i = 0; i < table->columns.count && i < rows.columns.count; i++)
        rows.columns.items[i].name = AST_AT(AstName, table->columns, i)->name;
    return add_rows(block, rows, table->alias, table->span);
}

const Plan *bind_from(Block *block, const Ast *node)
{
    ctx_check_depth(block->cx);
    switch (node->kind) {
    case AST_TABLE:
        return bind_table(block, AST_TO(AstTable, node));
    case AST_SUBQUERY: {
        const AstSubquery *subquery = AST_TO(AstSubquery, node);
        return add_rows(block, bind_nested_query(block->binder, subquery->query, NULL),
                        subquery->alias, node->span);
    }
    case AST_VALUES_TABLE:
        return bind_values_table(block, AST_TO(AstValuesTable, node));
    case AST_JOIN:
        return bind_join(block, AST_TO(AstJoin, node));
    case AST_LATERAL_VIEW: {
        const AstLateralView *view = AST_TO(AstLateralView, node);
        return bind_lateral_view(block, view, bind_from(block, view->input));
    }
    case AST_TABLE_FUNCTION:
        return bind_table_function(block, AST_TO(AstTableFunction, node));
    default:
        return bind_unique_join(block, AST_TO(AstUniqueJoin, node));
    }
}
