/* The FROM clause: subqueries and joins. Each part adds its relation to the block's scope. */
#include "analyzer/bind/binder.h"

void add_relation(Block *block, Relation relation)
{
    if (relation.alias.text && !name_has_placeholder(relation.alias) &&
        scope_find_relation(&block->scope, relation.alias))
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

/* A column of USING, as some of the relations have it. */
static const Expr *using_column(Block *block, uint32_t first, uint32_t end, const AstName *name,
                                const Relation **owner)
{
    Ctx *cx = block->cx;
    Exprs holders = {0};
    VEC_FOREACH (merged, block->scope.merged)
        if (first == 0 && name_equal(merged->name, name->name))
            return expr_column(cx, merged->id, name->span);
    for (uint32_t i = first; i < end; i++) {
        const Relation *relation = &block->scope.relations.items[i];
        ColumnId id = relation_find(cx, relation, name->name);
        if (id && owner)
            *owner = relation;
        if (id)
            return expr_column(cx, id, name->span);
        relation_add_rest(cx, relation, name->span, &holders);
    }
    if (holders.count)
        return expr_unlisted(cx, name->name, holders, name->span);
    bind_error(block->binder, first ? DIAG_INVALID_COLUMN_REFERENCE : DIAG_INVALID_QUERY,
               name->span, "the %s side of the join has no column `%s`", first ? "right" : "left",
               name->name.text);
    return bind_failure(block->binder, name->span);
}

static const Plan *join_using(Block *block, const AstJoin *join, JoinKind kind,
                              uint32_t first_right, const Plan *left, const Plan *right)
{
    Ctx *cx = block->cx;
    Scope *scope = &block->scope;
    Exprs equalities = {0};
    Assignments merged_values = {0};
    OutputColumns merged = {0};
    AST_FOREACH (AstName, name, join->using) {
        const Relation *owner = &scope->relations.items[0];
        const Expr *a = using_column(block, 0, first_right, name, &owner);
        const Expr *b = using_column(block, first_right, scope->relations.count, name, NULL);
        vec_push(cx->arena, &equalities, bind_operator(block, FN_EQ, EXPRS(a, b), name->span));
        if (a->kind != EXPR_COLUMN || b->kind != EXPR_COLUMN || !join_outputs_right(kind))
            continue;
        scope->merged_sources = colset_union(cx->arena, scope->merged_sources,
                                             colset_union(cx->arena, a->columns, b->columns));
        OutputColumn column = {kind == JOIN_RIGHT ? b->column : a->column,
                               name->name,
                               owner->alias,
                               name->span,
                               true,
                               true};
        if (kind == JOIN_FULL) {
            const Expr *either = bind_operator(block, FN_COALESCE, EXPRS(a, b), name->span);
            column.id = column_new(cx, name->name, either->type);
            vec_push(cx->arena, &merged_values, (Assignment){column.id, either});
        }
        vec_push(cx->arena, &merged, column);
    }
    VEC_FOREACH (earlier, scope->merged) {
        bool is_merged_again = false;
        VEC_FOREACH (column, merged)
            is_merged_again |= name_equal(column->name, earlier->name);
        if (!is_merged_again)
            vec_push(cx->arena, &merged, *earlier);
    }
    scope->merged = merged;
    const Expr *condition = bind_checked(block->binder, expr_and(cx, equalities), join->span);
    return plan_project(cx, plan_join(cx, kind, left, right, condition, join->right->span),
                        merged_values);
}

static void refuse_lateral_view(Block *block, const Ast *side)
{
    if (side->kind == AST_LATERAL_VIEW)
        diag_hint(block->cx,
                  bind_error(block->binder, DIAG_JOIN_WITH_LATERAL_VIEW, side->span,
                             "a LATERAL VIEW cannot be joined directly"),
                  "move it into a subquery, and join that");
}

static const Plan *bind_join(Block *block, const AstJoin *join)
{
    static const JoinKind KINDS[] = {
        [AST_JOIN_INNER] = JOIN_INNER, [AST_JOIN_COMMA] = JOIN_INNER, [AST_JOIN_CROSS] = JOIN_INNER,
        [AST_JOIN_LEFT] = JOIN_LEFT,   [AST_JOIN_RIGHT] = JOIN_RIGHT, [AST_JOIN_FULL] = JOIN_FULL,
        [AST_JOIN_SEMI] = JOIN_SEMI,   [AST_JOIN_ANTI] = JOIN_ANTI,
    };
    Ctx *cx = block->cx;
    JoinKind kind = KINDS[join->type];
    refuse_lateral_view(block, join->left);
    refuse_lateral_view(block, join->right);
    const Plan *left = bind_from(block, join->left);
    uint32_t first_right = block->scope.relations.count;
    const Plan *right = bind_from(block, join->right), *joined;
    if (join->using.count) {
        joined = join_using(block, join, kind, first_right, left, right);
    } else {
        const Expr *condition = join->on ? bind_predicate(block, CLAUSE_ON, join->on)
                                         : expr_boolean(cx, true, join->keyword_span);
        joined = plan_join(cx, kind, left, right, condition, join->right->span);
    }
    if (!join_outputs_right(kind))
        block->scope.relations.count = first_right;
    return joined;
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
        return bind_join(block,
                                                                             AST_TO(AstJoin, node));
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
